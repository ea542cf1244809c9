"""Signs of a page's design that can be had without parsing it. Profiles store them, so their spelling is fixed."""

import re

_MARK = re.compile(r"""<(\w+)(?:[^<>]{0,200}?\sclass=(["']?[a-z_-]+))?|>\s*([^\W\d][^<>|\d]{2,24}+)(?=<)""", re.I)
_JOINT = re.compile(r"<(/?\w+)[^<>]{0,300}>(?=(\s*)(?:<(/?\w+))?)|(?<=[^>\s])<(/\w+)")


def marks_in(source: str) -> set[str]:
    """Tags with their first class, and short texts."""
    found = _MARK.findall(source)
    return {" ".join(text.lower().split()) or f"{tag}.{name}".lower().replace('"', "'") for tag, name, text in found}


def joints_in(source: str) -> set[str]:
    """Each tag with the tag or text after it, joined by "_" if white space parts them and by "+" if not."""
    found = _JOINT.findall(source)
    return {f"{tag or 'text'}{'_' if gap else '+'}{after or end or 'text'}".lower() for tag, gap, after, end in found}

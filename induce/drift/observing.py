"""What can be seen of a wrapper's work on a page without knowing the truth, and the profile that sums it up."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from induce.pages import Page
from induce.pages.text import visible_text
from induce.patml import Extraction, Wrapper
from induce.patml.editing.grafting import outline_digest, rule_digest, unit_of
from induce.patml.profile import FieldProfile, Profile
from induce.records import leaves
from induce.schema import dotted

MARKS_KEPT = 24
_MARK = re.compile(r"""<(\w+)(?:[^<>]{0,200}?\sclass=(["']?[a-z_-]+))?|>\s*([^\W\d][^<>|\d]{2,24}+)(?=<)""", re.I)
_CAPTION = re.compile(r"(?:^|>)([^<>]*[^\W\d_]{3}[^<>]*)")
_JOINT = re.compile(r"<(/?\w+)[^<>]{0,300}>(?=(\s*)(?:<(/?\w+))?)|(?<=[^>\s])<(/\w+)")
_NEAR = 400
_VALUES_SEEN = 30


class Value(NamedTuple):
    text: str
    start: int
    caption: str
    """The last words before it."""


def marks_in(source: str) -> set[str]:
    """Tags with their first class, and short texts."""
    found = _MARK.findall(source)
    return {" ".join(text.lower().split()) or f"{tag}.{name}".lower().replace('"', "'") for tag, name, text in found}


def joints_in(source: str) -> set[str]:
    """Each tag with the tag or text after it, joined by "_" if white space parts them and by "+" if not."""
    found = _JOINT.findall(source)
    return {f"{tag or 'text'}{'_' if gap else '+'}{after or end or 'text'}".lower() for tag, gap, after, end in found}


def kind_of(text: str) -> str:
    has_digit, has_letter = any(map(str.isdigit, text)), any(map(str.isalpha, text))
    return "mixed" if has_digit and has_letter else "number" if has_digit else "words" if has_letter else "marks"


@dataclass
class Observation:
    page: Page
    extraction: Extraction

    @classmethod
    def of(cls, wrapper: Wrapper, page: Page) -> "Observation":
        return cls(page, wrapper.run(page, spans=True))

    @cached_property
    def marks(self) -> set[str]:
        return marks_in(self.page.source)

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        found: dict[str, list[Value]] = {}
        starts = [int(edge) for _, edge in leaves(self.extraction.spans)][::2]
        for (path, text), start in zip(leaves(self.extraction.records), starts, strict=True):
            own = found.setdefault(dotted(path), [])
            own.append(Value(text, start, self._caption(start) if len(own) < _VALUES_SEEN else ""))
        return found

    def _caption(self, start: int) -> str:
        texts = (visible_text(text) for text in _CAPTION.findall(self.page.source[max(0, start - _NEAR) : start])[::-1])
        return next((text for text in texts if re.search(r"[^\W\d_]{3}", text)), "").lower().replace("|", "")[-30:]


def profile_of(wrapper: Wrapper, pages: list[Page]) -> Profile:
    seen = [Observation.of(wrapper, page) for page in pages]
    record = wrapper.schema.record
    fields = []
    for path in record.leaves():
        lists = [one.values[dotted(path)] for one in seen if dotted(path) in one.values]
        values = [value for some in lists for value in some]
        captions = Counter(value.caption for value in values if value.caption)
        after = sorted(caption for caption, count in captions.items() if count > 1) if len(captions) <= 3 else []
        kinds = sorted({kind_of(value.text) for value in values})
        longest = max((len(value.text) for value in values), default=0)
        rule = rule_digest(wrapper.nodes, unit_of(record, path))
        fields.append(FieldProfile(dotted(path), len(lists), len(values), longest, (*kinds,), (*after,), rule))
    marks, joints = (_steady([one for one in seen if one.values], signs) for signs in (marks_in, joints_in))
    return Profile(len(pages), tuple(fields), marks, outline_digest(wrapper.nodes), joints)


def _steady(seen: list[Observation], signs: Callable[[str], set[str]]) -> tuple[str, ...]:
    pages_with = Counter(mark for one in seen for mark in signs(one.page.source))
    near: Counter[str] = Counter()
    for one in seen[:10]:
        for values in one.values.values():
            start = values[0].start
            source = one.page.source
            own = signs(source[source.find("<", max(0, start - _NEAR)) : start + (signs is joints_in)])
            near.update(mark for mark in own if pages_with[mark] >= 0.95 * len(seen))
    return tuple(sorted(sorted(near, key=lambda mark: (-near[mark], mark))[:MARKS_KEPT]))


def doubt(value: Value, field: FieldProfile, profile: Profile) -> str | None:
    """Why a value may be wrong, if it differs from all that its rule found when it was learned."""
    if not field.values:
        return None
    if (kind := kind_of(value.text)) not in field.kinds and {kind, *field.kinds} != {"number", "mixed"}:
        return f"holds {'words and numbers' if kind == 'mixed' else kind}, unlike the values it was learned on"
    if len(value.text) > 2 * field.longest + 10:
        return "is much longer than the values it was learned on"
    others = {caption for other in profile.fields for caption in other.after} | set(profile.marks)
    if field.after and value.caption not in field.after and value.caption in others:
        return f'follows "{value.caption}", not "{field.after[0]}"'
    return None


def marks_lost(marks: set[str], profile: Profile) -> float:
    return sum(mark not in marks for mark in profile.marks) / max(1, len(profile.marks))

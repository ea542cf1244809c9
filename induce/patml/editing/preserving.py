"""Writing an edited XML file so that whatever did not change keeps its spelling and its layout."""

import re
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from html import unescape
from itertools import accumulate

from induce.errors import InduceError

_EXPRESSION = "(?:regex|element|row|column|cell|json|except)"
_TOKEN = re.compile(
    r"""(\s*)(<!--.*?-->
    | <EXPRESSION\s*>(?:<!\[CDATA\[.*?\]\]>|.)*?</EXPRESSION\s*>
    | <xs:annotation>.*?</xs:annotation>
    | <(?:"[^"]*"|'[^']*'|[^>"'])*>)""".replace("EXPRESSION", _EXPRESSION),
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DEFAULTS = {("take", "all"), ("minOccurs", "1"), ("maxOccurs", "1"), ("attribute", "false"), ("required", "false")}


def _meaning(token: str) -> object:
    if token.startswith("<!--"):
        return " ".join(token[4:-3].split())
    if unit := re.match(rf"<({_EXPRESSION})\s*>", token):
        parts = re.split(r"<!\[CDATA\[(.*?)\]\]>", token[token.index(">") + 1 : token.rindex("<")], flags=re.DOTALL)
        return unit[1], "".join(part if at % 2 else unescape(part) for at, part in enumerate(parts)).strip()
    if token.startswith("<xs:annotation"):
        return "".join(token.split())
    pairs = {(name, unescape(double or single)) for name, double, single in _ATTRIBUTE.findall(token)} - _DEFAULTS
    # A schema's simple types are all read as text, so they do not tell two fields apart.
    pairs = {pair for pair in pairs if pair[0] != "type" or token.startswith("<data")}
    kept = frozenset((name, value.lower() if name == "encoding" else value) for name, value in pairs)
    return re.split(r"[\s>]|/>", token)[0], token.endswith("/>"), kept


def _deepening(token: str) -> int:
    if token.startswith("</"):
        return -1
    return not (token.startswith(("<!", "<?")) or token.endswith("/>") or "</" in token)


def preserving(original: str, new: str, is_same: Callable[[str], bool], keep_notes: bool = False) -> str:
    """`new` in the original's spelling, if `is_same` accepts that. `keep_notes` keeps the comments that `new` lacks."""
    old, fresh = (_TOKEN.findall(text.replace("\r\n", "\n")) for text in (original, new))
    before, after = ([_meaning(token) for _, token in tokens] for tokens in (old, fresh))
    depths = [list(accumulate(_deepening(token) for _, token in tokens)) for tokens in (old, fresh)]
    pieces: list[tuple[str, str]] = []
    for change, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if change == "equal":
            # What now stands at another depth needs another indent.
            is_level = [one == other for one, other in zip(depths[0][start:end], depths[1][first:last], strict=True)]
            same = zip(old[start:end], fresh[first:last], is_level, strict=True)
            pieces += [(own if stays else gap, token) for (own, token), (gap, _), stays in same]
            continue
        is_note = [keep_notes and (one[1][:4] == "<!--" or "documentation>" in one[1]) for one in old[start:end]]
        pieces += [one for one, kept in zip(old[start:end], is_note, strict=True) if kept]
        gaps = [gap for gap, _ in (old[start:end] if end - start == last - first else fresh[first:last])]
        is_declaration_added = [not start and not end and token.startswith("<?xml") for _, token in fresh[first:last]]
        added = zip(gaps, fresh[first:last], is_declaration_added, strict=True)
        pieces += [(gap, token) for gap, (_, token), is_left_out in added if not is_left_out]
    text = "".join(gap + token for gap, token in pieces).lstrip() + original[len(original.rstrip()) :].replace("\r", "")
    with suppress(InduceError):
        new = text if is_same(text) else new
    return new.replace("\n", "\r\n") if "\r\n" in original else new

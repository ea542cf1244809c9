"""What stands beside a value in the page. A value that was cut short, or came from elsewhere, has odd neighbours.

The quick runtime keeps no places, so a value is looked for by its text, and any one usual occurrence clears it.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from induce.doubts.forms import outline
from induce.records import Located

AFTER, INSIDE = ">", "<"
"""How the two kinds of neighbour begin in a profile: what follows a value, and the tag before it."""

_FOLLOWER = re.compile(r"[^\w<]{0,4}.?", re.DOTALL)
_SMALL_WORD = re.compile(r" [^\W\d_]{1,4}\b")
_SPACE = re.compile(r"(?:\s|&nbsp;)+")
_TAG = re.compile(r"""<(/?\w*)(?:[^<>]*?\bclass=["']?([^\W\d][^\s"'<>|\d]{0,40}))?""")
_LOOKED_AT = 12
_TAG_REACH = 400
_OCCURRENCES = 30
# Each value that is not found costs a search of the whole page.
_MISSES = 3


class Stranger(NamedTuple):
    """A value with a neighbour that the field's known values never had."""

    value: str
    neighbour: str
    following: str


@lru_cache(maxsize=20_000)
def _follower(text: str) -> str:
    """
    >>> _follower(".-O., Kent"), _follower(" </td>"), _follower(" - 1685"), _follower(" and 1685")
    ('>.-A', '><', '> - 9', '> and')
    """
    text = _SPACE.sub(" ", text)
    if (word := _SMALL_WORD.match(text)) and word[0].islower():
        return AFTER + word[0]
    found = _FOLLOWER.match(text)
    return AFTER + outline(found[0] if found else "").replace(" <", "<")


def _tag_before(source: str, start: int) -> str:
    at = source.rfind("<", start - _TAG_REACH if start > _TAG_REACH else 0, start)
    return _tag(source[at:start]) if at >= 0 else INSIDE


@lru_cache(maxsize=5_000)
def _tag(text: str) -> str:
    tag = _TAG.match(text)
    return f"{INSIDE}{tag[1].lower()} {tag[2] or ''}".strip() if tag else INSIDE


def neighbours_of(source: str, values: Iterable[Located]) -> set[str]:
    spans = [value.span for value in values]
    return {_follower(source[end : end + _LOOKED_AT]) for _, end in spans} | {
        _tag_before(source, at) for at, _ in spans
    }


def strangers(source: str, values: list[str], known: frozenset[str]) -> tuple[list[Stranger], int]:
    """The strangers among some values, and the end of the first one that stands as usual, or zero."""
    odd: list[Stranger] = []
    cursor = first = misses = 0
    find = source.find
    for value in values:
        # A list's values come in order, so the next occurrence is nearly always the value itself.
        if (at := find(value, cursor)) >= 0:
            end = at + len(value)
            if _follower(source[end : end + _LOOKED_AT]) in known and _tag_before(source, at) in known:
                cursor, first = end, first or end
                continue
        found = _least_odd(source, value, known)
        if isinstance(found, int):
            cursor, first = found, first or found
            continue
        if found:
            odd.append(found)
        if (misses := misses + 1) == _MISSES:
            break
    return odd, first


def is_misleading(source: str, values: list[Located], known: frozenset[str]) -> bool:
    """Whether looking for values by their text finds a stranger where their true places show none."""
    return bool(strangers(source, list(values), known)[0]) and neighbours_of(source, values) <= known


def _least_odd(source: str, value: str, known: frozenset[str]) -> int | Stranger | None:
    """The end of a usual occurrence, or else what is odd about one that is usual on its other side."""
    stranger, at = None, -1
    for _ in range(_OCCURRENCES):
        if (at := source.find(value, at + 1)) < 0:
            return stranger
        end = at + len(value)
        following = source[end : end + _LOOKED_AT]
        odd = [one for one in (_follower(following), _tag_before(source, at)) if one not in known]
        if not odd:
            return end
        if len(odd) == 1 and not (stranger or following[:1].isalnum() or source[at - 1 : at].isalnum()):
            stranger = Stranger(value, odd[0], source[end : end + 2 * _LOOKED_AT].partition("<")[0])
    return None

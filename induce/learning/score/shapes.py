"""What a text looks like, apart from where it stands."""

import re
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

PIECES = re.compile(r"\d+|[^\W\d]+|\S")
SHORT_NUMBER, LONG_NUMBER = "9", "9999"

_LETTERS_READ = 200


class TextTraits(NamedTuple):
    digits: bool
    letters: bool
    first: str
    last: str
    shape: tuple[str, ...]
    brackets: frozenset[str]


def kind_of(piece: str) -> str:
    """Counts and days are short numbers. Long ones are codes, years and amounts."""
    if piece[0].isdigit():
        return LONG_NUMBER if len(piece) > 3 else SHORT_NUMBER
    if piece[0].isalpha():
        return "a" if piece.islower() else "A"
    return piece


@lru_cache(maxsize=50_000)
def shape(text: str) -> tuple[str, ...]:
    """The kinds of a text's words and marks, with runs of one kind counted once.

    >>> shape("4 Mar 1821, New York")
    ('9', 'A', '9999', ',', 'A')
    """
    return tuple(kind for kind, _ in groupby(map(kind_of, PIECES.findall(text[:_LETTERS_READ]))))


@lru_cache(maxsize=50_000)
def fingerprint(text: str) -> frozenset[object]:
    """The kinds and the pairs of kinds in a text's shape, for measuring how alike two values are."""
    kinds = ("^", *shape(text), "$")
    return frozenset((*kinds, *pairwise(kinds)))


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    return frozenset(piece for piece in PIECES.findall(text[:_LETTERS_READ]) if piece[0].isalpha())


@lru_cache(maxsize=50_000)
def text_traits(text: str) -> TextTraits:
    kinds = shape(text) or ("",)
    return TextTraits(
        digits=SHORT_NUMBER in kinds or LONG_NUMBER in kinds,
        letters="a" in kinds or "A" in kinds,
        first=kinds[0][:1].lower(),
        last=kind_of(text[-1:] or " ").lower(),
        shape=kinds[:6],
        brackets=frozenset(kinds) & set("[]<>|:="),
    )

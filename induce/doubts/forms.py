"""A value's form: the kinds of its words and marks. Profiles store them, so their spelling is fixed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

START, END = "^", "$"
CAPITALISED, WORD, NUMBER, LONG_NUMBER = "A", "a", "9", "#"
NUMBERS = NUMBER + LONG_NUMBER
# A profile keeps "|" for its lists.
BAR = "¦"

# Of a longer text only the ends say anything.
_SHORT = 70
_RUNS = re.compile("(A)[Aa]*|(a)[Aa]*|(9)9*")


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        category = unicodedata.category(letter)
        if category[0] in "LMN":
            kind = NUMBER if category[0] == "N" else CAPITALISED if category in ("Lu", "Lt") else WORD
        elif letter.isspace():
            kind = " "
        elif letter in START + END + LONG_NUMBER or category[0] in "SC":
            kind = BAR if letter == "|" else letter if letter in "<>" else "*"
        else:
            kind = letter
        self[code] = kind
        return kind


_KINDS = _Kinds()


def kind_of(text: str) -> str:
    """All that a version 1 profile says of a form."""
    has_digit, has_letter = any(map(str.isdigit, text)), any(map(str.isalpha, text))
    return "mixed" if has_digit and has_letter else "number" if has_digit else "words" if has_letter else "marks"


def outlines(values: Sequence[str]) -> list[str]:
    """Each value with the kind of each character in its place."""
    return [(value if len(value) <= _SHORT else f"{value[0]}…{value[-1]}").translate(_KINDS) for value in values]


@lru_cache(maxsize=50_000)
def pairs_in(outline: str) -> frozenset[str]:
    """Each kind with the next.

    >>> sorted(pairs_in(outlines(["4 Mar 1821,"])[0]))
    ['#,', ',$', '9A', 'A#', '^9']
    """
    kinds = START + _RUNS.sub(r"\1\2\3", re.sub("9{4,}", LONG_NUMBER, outline)).replace(" ", "") + END
    return frozenset(first + second for first, second in pairwise(kinds) if "…" not in (first, second))


def with_form(values: list[str], form: str) -> list[str]:
    return [value for value, outline in zip(values, outlines(values), strict=True) if form in pairs_in(outline)]


def forms_of(values: Sequence[str]) -> set[str]:
    return set().union(*map(pairs_in, set(outlines(values)))) if values else set()

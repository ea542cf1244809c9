"""A value's form: the kinds of its words and marks. Profiles store them, so their spelling is fixed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from string import punctuation

START, END = "^", "$"
CAPITALISED, WORD, NUMBER, LONG_NUMBER = "A", "a", "9", "#"
BAR = "\\"
"""Stands for "|", which a profile keeps for its lists."""
WORDS = frozenset(CAPITALISED + WORD + NUMBER + LONG_NUMBER)
CLIPPED = "i$"
"""The last word has one or two letters."""
UNPAIRED = "(("
"""A bracket has no partner."""
SEPARATORS = frozenset(",;" + BAR)
STRAY = frozenset({UNPAIRED, *(START + mark for mark in ",;:.)]-" + BAR), *(mark + END for mark in ",;:([" + BAR)})
EDGES = frozenset(form for mark in punctuation + "–—" if mark != LONG_NUMBER for form in (START + mark, mark + END))

# Of a longer text only the ends say anything.
_SHORT = 70
_SHORT_LAST_WORD = re.compile("(?<![Aa9…])[Aa]{1,2}$")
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
_ASCII_KINDS = bytes(ord(_KINDS[code]) for code in range(128)) * 2


def kind_of(text: str) -> str:
    """All that a version 1 profile says of a form."""
    has_digit, has_letter = any(map(str.isdigit, text)), any(map(str.isalpha, text))
    return "mixed" if has_digit and has_letter else "number" if has_digit else "words" if has_letter else "marks"


def outline(value: str) -> str:
    """The value with the kind of each character in its place."""
    if len(value) > _SHORT:
        return f"{outline(value[0])}…{outline(value[-3:])}"
    return value.encode().translate(_ASCII_KINDS).decode() if value.isascii() else value.translate(_KINDS)


@lru_cache(maxsize=50_000)
def forms_in(own: str) -> frozenset[str]:
    """Each kind in an outline with the next.

    >>> sorted(forms_in(outline("4 Mar 1821,")))
    ['#,', ',$', '9A', 'A#', '^9']
    """
    kinds = START + _RUNS.sub(r"\1\2\3", re.sub("9{4,}", LONG_NUMBER, own)).replace(" ", "") + END
    pairs = [first + second for first, second in pairwise(kinds) if "…" not in (first, second)]
    is_unpaired = "…" not in own and any(own.count(opening) != own.count(closing) for opening, closing in ("()", "[]"))
    return frozenset(pairs + [CLIPPED] * bool(_SHORT_LAST_WORD.search(own)) + [UNPAIRED] * is_unpaired)


def opening(text: str) -> str:
    return next((form[1] for form in forms_in(outline(text)) if form[0] == START), "")


def forms_of(values: Sequence[str]) -> frozenset[str]:
    return frozenset().union(*map(forms_in, set(map(outline, values))))

"""How nearly a caption, class or id is a field's own name, in any script."""

import unicodedata
from functools import lru_cache

import regex

# A word ends where a capital follows a small letter. Scripts without case have only \p{Lo}, with their vowel marks.
_WORD = regex.compile(r"[\p{Lu}\p{M}]+[\p{Ll}\p{M}]*|[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+")
_STEM = 5
_SHORTEST_STEM = 4


def _words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", text))]


def _is_in(name: str, word: str) -> bool:
    """A short name turns up inside other words by chance, unless its script packs a word into a letter or two."""
    is_cased = name.upper() != name
    return name == word if is_cased and len(name) < _SHORTEST_STEM else name[:_STEM] in word


@lru_cache(maxsize=50_000)
def resemblance(anchor: str, field: str) -> float:
    """The share of an anchor's words that are in a field's name too.

    >>> resemblance("Цена:", "цена"), resemblance("product-prices", "price"), resemblance("Driving", "VIN")
    (1.0, 0.5, 0.0)
    """
    names, words = _words(field), _words(anchor)
    return sum(any(_is_in(name, word) for name in names) for word in words) / max(1, len(words))


@lru_cache(maxsize=50_000)
def is_spelling_of(text: str, name: str) -> bool:
    """
    >>> is_spelling_of("Birthplace:", "birth place"), is_spelling_of("Birth county", "birth place")
    (True, False)
    """
    return "".join(_words(text)) == "".join(_words(name)) != ""


def is_wording_of(one: str, other: str) -> bool:
    """Whether one text is the start of the other, in whole words.

    >>> is_wording_of("Age", "Age in years"), is_wording_of("Birth place", "Birth county")
    (True, False)
    """
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    return bool(shorter) and longer[: len(shorter)] == shorter

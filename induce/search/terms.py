"""How values are compared: as words without case or accents, by sound, and as numbers."""

import re
import unicodedata
from functools import lru_cache

import jellyfish

MAX_DIGITS = 12
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "'": "", "’": ""}
)
_NUMBER = re.compile(r"(?:\d{1,3}(?:[,.  ]\d{3})+(?!\d)|\d+)(?:[.,]\d+)?(k\b)?", re.IGNORECASE)


@lru_cache(maxsize=50_000)
def words_of(text: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_UNDECOMPOSED)
    return tuple(re.findall(r"[^\W_]+", "".join(one for one in letters if not unicodedata.combining(one))))


@lru_cache(maxsize=50_000)
def sound_of(word: str) -> str:
    """American Soundex. A word in another script sounds only like itself."""
    return str(jellyfish.soundex(word)).lower() if word.isascii() and word.isalpha() else word


def numbers_of(text: str, kind: str) -> list[float]:
    """A date's years, or any other value's numbers."""
    if kind == "date":
        return [
            float(year) for year in re.findall(r"(?<!\d)\d{4}(?!\d)", text) or re.findall(r"(?<!\d)\d{3}(?!\d)", text)
        ]
    found = []
    for match in _NUMBER.finditer(text):
        digits = re.sub(r"[,.  ](?=\d{3}(?!\d))", "", match[0].rstrip("kK")).replace(",", ".")
        found.append(float(digits) * (1000 if match[1] else 1))
    return [number for number in found if number < 10**MAX_DIGITS]

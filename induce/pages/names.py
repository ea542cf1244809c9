"""Which part of a class or an id its author chose, and which part a counter or a build tool added."""

import re
from functools import lru_cache

_STEM_AND_SUFFIX = re.compile(r"(.*[a-zA-Z]{3}.*?(?:__|--|[_-]))([^\W_]{5,12})|(.*[a-zA-Z]__+)([\w-]{5,6})")
_SHORTEST_STEM = 5


def _is_hash(text: str) -> bool:
    """Letters, digits and capitals take turns more often than they do in words."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", text)
    return len(text) >= 5 and len(runs) >= 3 and len(text) < 2.8 * len(runs)


def is_hashed(name: str) -> bool:
    """
    >>> [is_hashed(name) for name in ("VwiC3b", "css-1x2y3z", "recipeTitle", "col-md-6", "h1")]
    [True, True, False, False, False]
    """
    return any(map(_is_hash, re.split(r"[_-]", name)))


@lru_cache(maxsize=20_000)
def generalised(name: str) -> str:
    """The name with "*" for each number, and for a hash that follows a telling stem.

    >>> [generalised(name) for name in ("row-12", "Card_title__x9Kq2", "Card_title__QbEen", "card__title")]
    ['row-*', 'Card_title__*', 'Card_title__*', 'card__title']
    """
    if parts := _STEM_AND_SUFFIX.fullmatch(name):
        stem, suffix = parts[1] or parts[3], parts[2] or parts[4]
        # CSS modules end a name with two underscores and five characters, which may look like a word by chance.
        is_modules = stem.endswith("__") and len(suffix) == 5 and not (suffix.isalpha() and suffix.islower())
        if len(stem) > _SHORTEST_STEM and (is_modules or _is_hash(suffix)):
            return f"{stem}*"
    return name if is_hashed(name) else re.sub(r"\d+", "*", name)

"""What the formats with typed columns share."""

from collections.abc import Collection
from typing import Any

from induce.patml import Extraction
from induce.patml.runtime.conversions import is_unread
from induce.records import leaves
from induce.schema import Field, Type, dotted


def cell(value: Any, field: Field) -> Any:
    """A text that could not be read as its type has no place in the column. The page's remarks quote it."""
    if value is None or is_unread(value, field):
        return None
    return value if field.type in (Type.DECIMAL, Type.INTEGER) else storable(str(value))


def storable(text: str) -> str:
    """A page's JSON may hold half a character, which UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def remarks(extraction: Extraction) -> list[tuple[str, str]]:
    """Each field of a page that may be wrong, with the reason. `*` stands for the whole page."""
    found = [("*", problem) for problem in extraction.problems] + list((extraction.doubts or {}).items())
    guessed = [dotted(path) for path, _ in leaves(extraction.model) if dotted(path) not in (extraction.doubts or {})]
    found += [(name, "no rule found it, and the model did") for name in guessed]
    return [(storable(name), storable(reason)) for name, reason in dict.fromkeys(found)]


def unused(name: str, taken: Collection[str]) -> str:
    """A name that gives way to those that are taken, in any letter case."""
    folded = {one.casefold() for one in taken}
    while name.casefold() in folded:
        name += "_"
    return name

"""`<json>`: a path of keys, such as `[@type=Book].author.name`."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from induce.pages.scripts import Json

_BARE = r'[^\s.\[\]="]+'
_WORD = rf'(?:{_BARE}|"[^"]*")'
_STEP = re.compile(
    rf"\[(?P<index>[0-9]{{1,6}})\]|\[(?P<has>{_WORD})=(?P<value>{_WORD})\]|(?P<dots>^|\.\.?)(?P<key>{_WORD})"
)


class Way(Enum):
    KEY = auto()
    KEY_AT_ANY_DEPTH = auto()
    INDEX = auto()
    OBJECT_WITH = auto()


class Turn(NamedTuple):
    way: Way
    key: str
    value: str = ""


def spelled(word: str) -> str:
    """A key or a value as a path has it."""
    return word if re.fullmatch(_BARE, word) else f'"{word}"'


@lru_cache(maxsize=4096)
def parse_path(text: str) -> tuple[Turn, ...]:
    """Raises ValueError, saying why, if the text is no path."""
    text, at = text.strip(), 0
    turns: list[Turn] = []
    while at < len(text) or not turns:
        step = _STEP.match(text, at)
        if step is None:
            raise ValueError(f"{text[at : at + 10]!r} at position {at} is no step of a path such as shop.items.name")
        if step["index"]:
            turns.append(Turn(Way.INDEX, step["index"]))
        elif step["has"]:
            turns.append(Turn(Way.OBJECT_WITH, step["has"].strip('"'), step["value"].strip('"')))
        else:
            turns.append(Turn(Way.KEY_AT_ANY_DEPTH if step["dots"] == ".." else Way.KEY, step["key"].strip('"')))
        at = step.end()
    return tuple(turns)


def follow(path: tuple[Turn, ...], roots: Iterable[Json]) -> list[Json]:
    """The values at the end of a path. An array there gives each of its entries."""
    found = list(roots)
    for turn in path:
        found = [reached for one in found for reached in _take(turn, one)]
    return [entry for one in found for entry in (one.members.values() if isinstance(one.value, list) else (one,))]


def _take(turn: Turn, one: Json) -> Iterator[Json]:
    is_object = isinstance(one.value, dict)
    if turn.way is Way.INDEX:
        yield from filter(None, [one.members.get(int(turn.key))])
    elif turn.way is Way.OBJECT_WITH and is_object and _is_or_lists(one.value.get(turn.key), turn.value):
        yield one
    elif turn.way is not Way.OBJECT_WITH and is_object and turn.key in one.members:
        yield one.members[turn.key]
    elif turn.way is not Way.KEY or not is_object:
        for member in one.members.values():
            if isinstance(member.value, dict | list):
                yield from _take(turn, member)


def _is_or_lists(found: object, value: str) -> bool:
    return found == value or (isinstance(found, list) and value in found)

"""`<json>`: a path of keys, such as `[@type=Book].author.name`."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from induce.pages.scripts import Json

_BARE = r'[^\s.\[\]="|]+'
_WORD = rf'(?:{_BARE}|"[^"]*")'
_STEP = re.compile(
    rf"\[(?P<index>[0-9]{{1,6}})\]|\[(?P<has>{_WORD})=(?P<value>{_WORD})\]"
    rf"|(?P<dots>^|\.\.?)(?P<keys>{_WORD}(?:\|{_WORD})*)"
)


class Way(Enum):
    KEY = auto()
    KEY_AT_ANY_DEPTH = auto()
    INDEX = auto()
    OBJECT_WITH = auto()


class Turn(NamedTuple):
    way: Way
    keys: tuple[str, ...]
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
            turns.append(Turn(Way.INDEX, (step["index"],)))
        elif step["has"]:
            turns.append(Turn(Way.OBJECT_WITH, (step["has"].strip('"'),), step["value"].strip('"')))
        else:
            keys = tuple(key.strip('"') for key in re.findall(_WORD, step["keys"]))
            turns.append(Turn(Way.KEY_AT_ANY_DEPTH if step["dots"] == ".." else Way.KEY, keys))
        at = step.end()
    return tuple(turns)


def follow(path: tuple[Turn, ...], roots: Iterable[Json]) -> list[Json]:
    """The values at the end of a path. An array there gives each of its entries."""
    found = list(roots)
    for turn in path:
        found = reached(turn, found)
    return spread(found)


def reached(turn: Turn, values: list[Json]) -> list[Json]:
    return [found for one in values for found in _take(turn, one)]


def spread(values: list[Json]) -> list[Json]:
    return [entry for one in values for entry in (one.members.values() if isinstance(one.value, list) else (one,))]


def _take(turn: Turn, one: Json) -> Iterator[Json]:
    way, keys, wanted = turn
    value = one.value
    own: list[str] = []
    if way is Way.INDEX:
        yield from filter(None, [one.members.get(int(keys[0]))])
        return
    if isinstance(value, dict):
        if way is not Way.OBJECT_WITH:
            own = [key for key in keys if key in value]
            yield from map(one.member, _without_abstracts(own, value) if len(own) > 1 else own)
        elif (stated := value.get(keys[0])) == wanted or (isinstance(stated, list) and wanted in stated):
            yield one
            return
        if way is Way.KEY:
            return
    for key in one.branches():
        if key not in own:
            yield from _take(turn, one.member(key))


def _without_abstracts(keys: list[str], entry: dict[str, object]) -> list[str]:
    """A title that only repeats the start of the text beside it is said once."""

    def is_abstract(text: object, later: list[str]) -> bool:
        return isinstance(text, str) and any(str(entry[key]).startswith(text.rstrip(".…")) for key in later)

    return [key for at, key in enumerate(keys) if not is_abstract(entry[key], keys[at + 1 :])]

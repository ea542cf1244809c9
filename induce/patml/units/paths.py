"""`<json>`: a path of keys, such as `[@type=Book].author.name`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from induce.pages.scripts import MAX_DEPTH, Json

Route = tuple[str | int, ...]

_BRANCHES = frozenset((dict, list))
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
    if turn.way is Way.INDEX:
        return filter(None, [one.members.get(int(turn.keys[0]))])
    routes: list[Route] = []
    if isinstance(one.value, dict | list):
        _add_routes(turn, one.value, (), routes)
    return (reduce(Json.member, route, one) for route in routes)


def _add_routes(turn: Turn, value: Any, route: Route, routes: list[Route]) -> None:
    """Most of a page's JSON is on no route, so it is walked as the decoder gave it."""
    way, keys, wanted = turn
    own: Sequence[str] = ()
    if type(value) is dict:
        if way is not Way.OBJECT_WITH:
            own = [key for key in keys if key in value]
            routes += [(*route, key) for key in (_without_abstracts(own, value) if len(own) > 1 else own)]
        elif (stated := value.get(keys[0])) == wanted or (type(stated) is list and wanted in stated):
            routes.append(route)
            return
        if way is Way.KEY:
            return
    if len(route) < MAX_DEPTH:
        for key, member in value.items() if type(value) is dict else enumerate(value):
            if type(member) in _BRANCHES and key not in own:
                _add_routes(turn, member, (*route, key), routes)


def _without_abstracts(keys: Sequence[str], entry: dict[str, object]) -> list[str]:
    """A title that only repeats the start of the text beside it is said once."""

    def is_abstract(text: object, later: Sequence[str]) -> bool:
        return isinstance(text, str) and any(str(entry[key]).startswith(text.rstrip(".…")) for key in later)

    return [key for at, key in enumerate(keys) if not is_abstract(entry[key], keys[at + 1 :])]

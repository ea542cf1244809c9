"""Steps that follow a path in a script's JSON."""

from collections.abc import Iterator

from induce.learning.anchors import Anchor, Kind
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.pages.scripts import Json
from induce.patml import Unit
from induce.patml.units.paths import spelled

TYPE = "@type"

_MOST_KEYS = 3
_TELLING_KEYS = (TYPE, "__typename", "type", "name", "key", "label")
_TITLES = ("name", "title")
_LONGEST_TELLING = 40


def path_steps(region: Fragment, value: Json, move: Move) -> Iterator[Step]:
    """Paths from a region to a value in it, and to its like in the arrays on the way."""
    lineage = value.lineage()
    if region.json in lineage:
        lineage = lineage[lineage.index(region.json) :]
    if any('"' in str(one.key) for one in lineage):
        return
    paths = [*_paths(lineage), *(_with_titles(lineage) if move is Move.EACH_AT_PATH else ())]
    for path, cost in dict(reversed(paths)).items():
        attribute = "address" if value.is_address else ""
        anchors = (Anchor(Kind.PATH, path),)
        yield Step(move=move, unit=Unit.JSON, opening=path, cost=cost, anchors=anchors, attribute=attribute)


def _with_titles(lineage: list[Json]) -> Iterator[tuple[str, float]]:
    """Paths that give a list's texts with the titles over them, as a reader sees both."""
    key = lineage[-1].key
    for path, cost in _paths(lineage) if isinstance(key, str) and isinstance(lineage[-1].value, str) else ():
        if path.endswith(last := f"..{spelled(str(key))}") and path != last:
            yield from (
                (f"{path.removesuffix(last)}..{title}|{last[2:]}", cost + 0.1) for title in _TITLES if title != key
            )


def _keys(below: list[Json]) -> list[str]:
    return [spelled(one.key) for one in below if isinstance(one.key, str)]


def _paths(lineage: list[Json]) -> Iterator[tuple[str, float]]:
    keys = _keys(lineage[1:])
    starts = [("", keys, 0.9)]
    for depth, one in enumerate(lineage[:-1]):
        rest = _keys(lineage[depth + 1 :])
        for key in _TELLING_KEYS if isinstance(one.value, dict) and len(rest) <= _MOST_KEYS else ():
            stated = one.value.get(key)
            stated = stated[0] if isinstance(stated, list) and stated else stated
            if isinstance(stated, str) and 0 < len(stated) < _LONGEST_TELLING and '"' not in stated and key not in rest:
                starts.append((f"[{key}={spelled(stated)}].", rest, 0.6 if key == TYPE else 1.3))
    starts += [("..", keys[-count:], 1.2) for count in range(1, min(len(keys), _MOST_KEYS))]
    for start, rest, cost in starts:
        if rest:
            yield start + ".".join(rest), cost + 0.1 * len(rest)
        if len(rest) > 1:
            # Some pages put a list's entries in sections, and others do not.
            yield f"{start}{rest[0]}..{rest[-1]}", cost + 0.25
    # The entries of an array may differ in meaning, as the cells of a row do.
    if isinstance(last := lineage[-1].key, int) and len(lineage) > 1:
        yield f"{'.'.join(keys)}[{last}]", 1.6 + 0.1 * len(keys)

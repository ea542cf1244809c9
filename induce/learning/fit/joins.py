"""Recognising a list whose items stand in two places, each with the item's key and some of its fields."""

from itertools import pairwise
from typing import Any, NamedTuple

from induce.examples.locating import occurrences
from induce.learning.fit.excerpts import ITEMS_READ
from induce.learning.fit.items import Item, lead_path
from induce.learning.targets import LabelledFragment
from induce.pages.document import Fragment
from induce.records import leaves

_LISTS_READ = 20
_ITEMS_PLACED = 10


class Join(NamedTuple):
    key: str
    sides: list[set[str]]
    """The other fields that stand with the key in each of its places."""


def find_join(labelled: list[LabelledFragment], name: str) -> Join | None:
    """How a list's fields are divided, if no one occurrence of an item's key has them all beside it."""
    items = [Item(fields) for one in labelled for fields in one.fields.get(name, [])[:ITEMS_READ]]
    key, *deeper = lead_path(items)
    if deeper or not isinstance(items[0].fields.get(key, ""), str):
        return None
    found: dict[str, list[set[int]]] = {}
    is_apart = False
    for fragment, fields, _ in labelled[:_LISTS_READ]:
        listed = [item for item in fields.get(name, []) if isinstance(item.get(key), str)][:_ITEMS_PLACED]
        starts = [[place.start for place in occurrences(fragment, item[key])] for item in listed]
        outside = [value for field, value in fields.items() if field != name]
        foreign = (
            [place.start for _, value in leaves(outside) for place in occurrences(fragment, value)] if listed else []
        )
        for item, own in zip(listed, starts, strict=True):
            others = foreign + [start for group in starts if group != own for start in group]
            stretches = _stretches(fragment, sorted(own), others)
            is_apart |= len(stretches) > 1
            for field, value in item.items():
                if field != key:
                    found.setdefault(field, []).append(_holding(stretches, value))
    homes = {field: set.intersection(*places) for field, places in found.items()}
    if not is_apart or not homes or not all(homes.values()) or set.intersection(*homes.values()):
        return None
    sides: list[set[str]] = []
    while homes:
        best = max(sorted(set.union(*homes.values())), key=lambda at: sum(at in places for places in homes.values()))
        sides.append({field for field, places in homes.items() if best in places})
        homes = {field: places for field, places in homes.items() if best not in places}
    return Join(key, sides)


def _stretches(fragment: Fragment, starts: list[int], others: list[int]) -> list[Fragment]:
    """From each occurrence of a key to the next that has other records' values before it."""
    kept = starts[:1] + [later for one, later in pairwise(starts) if any(one < other < later for other in others)]
    return [fragment.at(start, end) for start, end in pairwise([*kept, fragment.end])]


def _holding(stretches: list[Fragment], value: Any) -> set[int]:
    texts = [text for _, text in leaves(value)][:3]
    return {at for at, stretch in enumerate(stretches) if all(occurrences(stretch, text, 1) for text in texts)}

"""Finding a list's labelled items in their page, and pairing them with the fragments that a splitter gives."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from induce.examples.locating import extent, occurrences, rarest
from induce.learning.propose.splitters import PlacedItem
from induce.learning.reader import Reader
from induce.learning.score.traits import Describer, likeness
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.records import Record, leaves
from induce.schema import FieldPath

# After so many items were found nowhere, the split is plainly bad, and each later one is looked for only so far ahead.
_PATIENCE = 5


class Item:
    """One labelled item of a list."""

    def __init__(self, fields: Any, carried: Record | None = None) -> None:
        self.fields = fields
        self.carried = carried or {}
        """Its fields that stand above it."""

    def carrying(self, names: set[str]) -> "Item":
        """With some of its fields set apart, unless it has no others."""
        own = {name: value for name, value in self.fields.items() if name not in names}
        return Item(own, {name: self.fields[name] for name in names & self.fields.keys()}) if own else self

    @property
    def values(self) -> list[str]:
        return [value for _, value in leaves(self.fields)]

    @cached_property
    def squeezed(self) -> list[str]:
        return list(map(squeeze, self.values))

    def lead(self, path: FieldPath) -> str:
        return next((value for its_path, value in leaves(self.fields) if its_path == path), None) or self.values[0]

    def extent(self, region: Fragment, lead: Fragment, lead_value: str) -> PlacedItem:
        others = self.values
        others.remove(lead_value)
        return PlacedItem(lead, extent(region, lead, others))


class Pair(NamedTuple):
    fragment: Fragment
    item: Item


class Pairing(NamedTuple):
    pairs: list[Pair]
    unpaired: list[Fragment]


def lead_path(items: Sequence[Item]) -> FieldPath:
    """The field by which items are found: one that most of them have once, with values that tell them apart."""
    single: dict[FieldPath, list[str]] = {}
    for item in items:
        counts = Counter(path for path, _ in leaves(item.fields))
        for path, value in leaves(item.fields):
            single.setdefault(path, []).extend([value] if counts[path] == 1 else [])

    def merit(path: FieldPath) -> tuple[int, int, int]:
        return len(single[path]), -len(path), round(3 * len(set(single[path])) / len(items))

    return max(single, key=merit)


def place_items(
    describer: Describer, region: Fragment, items: list[Item], path: FieldPath, model: Fragment
) -> list[PlacedItem]:
    """Place a list's items in order, each at the occurrence of its leading value that is most like a model."""
    leads: list[Pair] = []
    for item in items:
        value = item.lead(path)
        rest = region.at(leads[-1].fragment.end, region.end) if leads else region
        found = occurrences(rest, value, 6 if leads else 30) or occurrences(region, value)
        if not leads and model in found:
            found = [model]
        if len(found) > 1:
            found = [max(found, key=lambda place: likeness(describer.traits(model), describer.traits(place)))]
        leads += [Pair(place, item) for place in found]
    leads.sort(key=lambda pair: pair.fragment.span)
    placed: list[PlacedItem] = []
    for index, (lead, item) in enumerate(leads):
        floor = min(placed[-1].extent.end, lead.start) if placed else region.start
        ceiling = max(leads[index + 1].fragment.start, lead.end) if index + 1 < len(leads) else region.end
        placed.append(item.extent(region.at(floor, ceiling), lead, item.lead(path)))
    return placed


def place_last(region: Fragment, item: Item) -> PlacedItem | None:
    """Place an item as near the end of a region as it can stand, without reading all that comes before."""
    reach = 1000
    while True:
        tail = region.at(max(region.start, region.end - reach), region.end)
        if all(occurrences(tail, value, 1) for value in item.values):
            value = rarest(tail, item.values)
            return item.extent(tail, occurrences(tail, value)[-1], value)
        if tail == region:
            return None
        reach *= 2


def pair_items(
    reader: Reader,
    items: list[Item],
    fragments: Sequence[Fragment],
    parts: Callable[[Fragment], list[Fragment]] | None = None,
) -> Pairing:
    """Pair items with the fragments that hold their values, in order. With `parts`, one of those must hold each."""

    def has(part: Fragment, value: str) -> bool:
        if part.json:
            return bool(part.document.find_in_scripts(value, *part.span, 1))
        return value in reader.squeezed(part) or bool(
            part.document.find_attribute(value, *part.span) or part.document.find_in_attribute(value, *part.span, 1)
        )

    def holds(fragment: Fragment, item: Item) -> bool:
        if parts is None:
            return all(has(fragment, value) for value in item.squeezed)
        own = parts(fragment)
        return all(any(has(part, value) for part in own) for value in item.squeezed)

    def order(at: int) -> Iterator[int]:
        if missed >= _PATIENCE:
            return iter(range(at, min(at + _PATIENCE, len(fragments))))
        # People may list items out of order, so the fragments passed over are tried last.
        return chain(range(at, len(fragments)), range(at))

    paired: dict[Fragment, Item] = {}
    at = missed = 0
    for item in items:
        index = next((i for i in order(at) if fragments[i] not in paired and holds(fragments[i], item)), None)
        if index is None:
            missed += 1
        else:
            paired[fragments[index]] = item
            at = index + 1
    may_be_blank = any(map(reader.is_blank, paired))
    unpaired = [one for one in fragments if one not in paired and (may_be_blank or not reader.is_blank(one))]
    return Pairing(list(map(Pair._make, paired.items())), unpaired)

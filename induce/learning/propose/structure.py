"""Rules that the page's structure gives at once, with no search: a value's path, its attribute, its element."""

from collections.abc import Iterator
from itertools import islice, takewhile

from induce.learning.propose.attributes import attribute_holding
from induce.learning.propose.elements import naming
from induce.learning.propose.paths import path_steps
from induce.learning.propose.splitters import PlacedItem
from induce.learning.propose.tags import is_selector
from induce.learning.reader import Reader
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.pages.dom import Element

_WRAPPERS_TRIED = 3


def _ancestors(region: Fragment, place: Fragment) -> Iterator[Element]:
    holder = place.element
    return (one for one in (holder.lineage() if holder else ()) if one.start >= region.start)


def to_value(reader: Reader, region: Fragment, place: Fragment) -> Iterator[Step]:
    """Steps from a region to a place that is the whole of a unit."""
    if value := place.json:
        yield from path_steps(region, value, Move.AT_PATH)
        return
    around = list(islice(_ancestors(region, place), _WRAPPERS_TRIED))
    if not place.is_in_tag:
        for element in around:
            content = place.document.content(element)
            if reader.is_blank(place.at(content.start, place.start)) and reader.is_blank(
                place.at(place.end, content.end)
            ):
                yield from naming(region, element, Move.INSIDE)
    elif (attribute := attribute_holding(place)) and around and is_selector(f"a@{attribute.name}"):
        yield from naming(region, around[0], Move.ATTRIBUTE, attribute=attribute.name)


def to_items(region: Fragment, item: PlacedItem, following: Fragment | None) -> Iterator[Step]:
    """Steps that give each item of a list, from the place of one and that of the next."""

    def holding(place: Fragment) -> list[Element]:
        around = _ancestors(region, place)
        return list(takewhile(lambda one: not (following and one.start <= following.start < one.end), around))

    # Where values repeat from item to item, an extent may have taken in a neighbour's.
    elements = holding(item.extent)[: _WRAPPERS_TRIED + 1] or holding(item.lead)[-_WRAPPERS_TRIED:]
    for element in elements:
        yield from naming(region, element, Move.EACH, whole=element.start < item.extent.start < element.inner_start)


def to_json_items(region: Fragment, lead: Fragment, is_value: bool) -> Iterator[Step]:
    """Steps that give each item of a list in JSON: the value itself, or an object or array around it."""
    if value := lead.json:
        around = [one for one in value.lineage()[1:-1] if isinstance(one.key, int) or isinstance(one.value, dict)]
        for one in [value] if is_value else around[-_WRAPPERS_TRIED:]:
            yield from path_steps(region, one, Move.EACH_AT_PATH)

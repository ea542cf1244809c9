"""What a rule is learned from: labelled fragments, and the places in each where the rule must land."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from induce.examples.locating import group_extents, marked_place, occurrences, unseen_copies
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.records import Record, leaves

_FRAGMENTS_SEARCHED = 20
_COPIES_TRIED = 4
# Neighbours are parted by no more than a mark or a short word, and the markup around it.
_MOST_LETTERS_BETWEEN = 3
_MOST_MARKUP_BETWEEN = 300


class LabelledFragment(NamedTuple):
    fragment: Fragment
    fields: Record
    partial: bool = False
    """Whether its lists may have more items than are labelled."""


@dataclass(frozen=True, eq=False)
class Target:
    """A fragment, and the places where a rule's result may lie. With no such place, the rule should find nothing."""

    fragment: Fragment
    places: tuple[Fragment, ...] = ()
    texts: frozenset[str] = frozenset()
    """The acceptable values, squeezed. Empty where any region that holds a place will do."""
    marked: Fragment | None = None

    def place_in(self, found: Fragment | None) -> Fragment | None:
        return next(filter(found.holds, self.places), None) if found else None


class Neighbour(NamedTuple):
    """A value of another field that directly adjoins an example, as a date does a place."""

    name: str
    place: Fragment
    precedes: bool


def value_target(fragment: Fragment, values: list[str]) -> Target | None:
    """The target of a rule that may yield any of some values. None if the fragment does not hold them."""
    copies = (occurrences(fragment, value) + unseen_copies(fragment, value) for value in values)
    places = tuple(dict.fromkeys(place for own in copies for place in own))
    if values and not places:
        return None
    marked = next(filter(None, (marked_place(fragment, value) for value in values)), None)
    return Target(fragment, places, frozenset(map(squeeze, values)), marked)


def group_target(fragment: Fragment, group: Record | None) -> Target | None:
    """The target of a region that holds all of a group's values. None if the fragment does not hold them."""
    if not any(leaves(group)):
        return Target(fragment)
    extents, is_marked = group_extents(fragment, group)
    return Target(fragment, tuple(extents), marked=extents[0] if is_marked else None) if extents else None


def neighbours(labelled: list[LabelledFragment], name: str) -> tuple[Neighbour, ...]:
    found = []
    having = [one for one in labelled if isinstance(one.fields.get(name), str)]
    for fragment, fields, _ in having[:_FRAGMENTS_SEARCHED]:
        own = occurrences(fragment, fields[name], _COPIES_TRIED)
        for other, value in fields.items():
            places = occurrences(fragment, value, _COPIES_TRIED) if other != name and isinstance(value, str) else []
            for one, two in product(own, places):
                gap = fragment.at(min(one.end, two.end), max(one.start, two.start))
                if 0 <= gap.size < _MOST_MARKUP_BETWEEN and len(squeeze(gap.text)) <= _MOST_LETTERS_BETWEEN:
                    found.append(Neighbour(other, two, precedes=two.span < one.span))
    return tuple(found)

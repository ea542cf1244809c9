"""What the search for a splitter reads of each list.

It tries thousands of splits, so of a long list it reads only the first items, or the surroundings of the labelled ones.
The best few splits are then held against the whole.
"""

from functools import cached_property
from typing import NamedTuple

from induce.examples.locating import group_extents
from induce.learning.fit.items import Item, Pairing, pair_items
from induce.learning.matching import Matcher
from induce.learning.reader import Reader
from induce.pages.document import Fragment

ITEMS_READ = 200

_LONG_FRAGMENT = 100_000
_SURROUNDINGS = 20_000


class ListTarget(NamedTuple):
    """A fragment, and the items that it must be split into. With `partial`, it has others too."""

    fragment: Fragment
    items: list[Item]
    partial: bool = False


class Excerpt:
    def __init__(self, reader: Reader, target: ListTarget) -> None:
        self.reader = reader
        self.target = target
        self.fragment = target.fragment
        self.items = target.items[:ITEMS_READ]
        self.is_abridged = len(self.items) < len(target.items)
        self._pairings: dict[tuple[Fragment, ...], Pairing] = {}

    @cached_property
    def _windows(self) -> list[Fragment]:
        """The surroundings of the labelled items."""
        found = (group_extents(self.fragment, item.fields)[0] for item in self.items)
        windows: list[Fragment] = []
        for place in sorted(min(extents, key=lambda one: one.size) for extents in found if extents):
            start, end = place.start - _SURROUNDINGS, place.end + _SURROUNDINGS
            if windows and start <= windows[-1].end:
                last = windows.pop()
                start, end = last.start, max(last.end, end)
            windows.append(place.at(start, end))
        return windows

    def _split(self, matcher: Matcher, region: Fragment | None) -> tuple[Fragment, ...] | None:
        if not self.target.partial:
            # A split that gives more than this cuts the items up, or takes in the rest of the page.
            most = 3 * len(self.items) + 6
            found = matcher.split(region, most + 1)
            return found if len(found) <= most or self.is_abridged else None
        if region is None or region.size < _LONG_FRAGMENT:
            return matcher.split(region)
        windows = [region.at(max(region.start, one.start), min(region.end, one.end)) for one in self._windows]
        return tuple(found for window in windows if window.size > 0 for found in matcher.split(window))

    def pairing(self, matcher: Matcher, region: Fragment | None) -> Pairing | None:
        """The items that a splitter finds in a region, and what else it finds that should not be there."""
        if (fragments := self._split(matcher, region)) is None:
            return None
        if fragments not in self._pairings:
            pairs, unpaired = pair_items(self.reader, self.items, fragments)
            if self.is_abridged and pairs:
                unpaired = [one for one in unpaired if one.start < pairs[-1].fragment.start]
            self._pairings[fragments] = Pairing(pairs, [] if self.target.partial else unpaired)
        return self._pairings[fragments]

    def surplus(self, matcher: Matcher, region: Fragment | None) -> int:
        """How many more items a splitter finds after the excerpt than are labelled there. Negative if fewer."""
        pairs, unpaired = self.pairing(matcher, region) or Pairing([], [])
        return matcher.count(region) - len(pairs) - len(unpaired) - (len(self.target.items) - len(self.items))

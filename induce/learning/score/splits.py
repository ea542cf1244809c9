"""Ranking the ways to split a list: by their fit, and by how like the labelled items their other items are."""

import math
from statistics import mean

from induce.examples.locating import occurrences
from induce.learning.context import Context
from induce.learning.fit.excerpts import Excerpt
from induce.learning.fit.items import Pair
from induce.learning.fit.splits import Split
from induce.learning.matching import Readings
from induce.learning.steps import cost_of
from induce.pages.document import Fragment

SPLITS_JUDGED = 80
ITEMS_JUDGED = 200

# A split that fits this much worse than the best cannot make it up on the unlabelled pages.
_OUT_OF_REACH = 0.35
# Only a split that fits about as well as any can testify that an item is there.
_AS_GOOD = 0.1
_SURELY_AN_ITEM = 0.96


class SplitScorer:
    def __init__(self, context: Context, excerpts: list[Excerpt], unlabelled: Readings) -> None:
        self.context = context
        self.reader = context.reader
        self.excerpts = excerpts
        self.unlabelled = unlabelled
        self.total = sum(len(excerpt.items) for excerpt in excerpts)

    def rank(self, splits: list[Split]) -> list[Split]:
        for split in splits:
            self._forgive(split)
            split.terms = self._fit(split.missed, len(split.extra), self.total) | {
                "cost": -0.025 * cost_of(split.chain),
                "slip": -0.04 * bool(split.forgotten),
            }
        splits = self._held_against_the_whole(sorted(splits, key=lambda split: -split.score))
        best_fit = splits[0].score if splits else 0.0
        distinct: dict[object, tuple[Split, list[tuple[Fragment, ...]]]] = {}
        for split in splits[: SPLITS_JUDGED * 5]:
            if split.score < best_fit - _OUT_OF_REACH or len(distinct) == SPLITS_JUDGED:
                break
            found = [split.items(self.reader, fragment, ITEMS_JUDGED) for fragment in self.unlabelled]
            distinct.setdefault((tuple(pair.fragment for pair in split.pairs), *found), (split, found))
        likely = {split: self._likely(split, found) for split, found in distinct.values()}
        witnesses = [own for split, own in likely.items() if split.score > best_fit - _AS_GOOD]
        true = sum(map(max, zip(*witnesses, strict=True)))
        for split, found in distinct.values():
            right = min(sum(likely[split]), true)
            split.terms["expected"] = (2 * right + 1) / (sum(map(len, found)) + true + 1)
            split.terms["slack"] = -self._slack(split)
        return sorted(likely, key=lambda split: -split.score)

    def _fit(self, missed: int, extra: int, total: int) -> dict[str, float]:
        return {"fit": -2 * missed / total, "spurious": -0.6 * extra / (total + extra) - 0.05 * bool(extra)}

    def _held_against_the_whole(self, splits: list[Split]) -> list[Split]:
        """Where only the start of a list was read, score the best splits again by how many items they find in all."""
        long = [one for one in self.excerpts if one.is_abridged and not one.target.partial]
        if not long:
            return splits
        total = sum(len(one.target.items) for one in self.excerpts)
        surpluses: dict[object, list[int]] = {}
        counted = []
        for split in splits:
            regions = self.reader.run(split.region, tuple(one.fragment for one in long))
            if (key := (split.splitter, regions)) not in surpluses:
                if len(surpluses) == SPLITS_JUDGED:
                    continue
                matcher = self.reader.matcher(split.splitter.expression)
                surpluses[key] = [one.surplus(matcher, region) for one, region in zip(long, regions, strict=True)]
            lacking, more = (sum(max(0, side * one) for one in surpluses[key]) for side in (-1, 1))
            whole = self._fit(split.missed + lacking, len(split.extra) + more, total)
            # Every labelled item counts, so losing even one must outweigh what a wider splitter costs.
            whole["fit"] -= 0.05 * bool(split.missed + lacking)
            split.terms |= {name: min(term, split.terms[name]) for name, term in whole.items()}
            counted.append(split)
        return sorted(counted, key=lambda split: -split.score)

    def _forgive(self, split: Split) -> None:
        """Fragments that look just like items, all in one example with no list, mean that its list was overlooked."""
        if not split.extra or split.missed or sum(bool(one.items) for one in self.excerpts) < 2:
            return
        first = split.extra[0]
        holders = (one.target for one in self.excerpts if one.fragment.document is first.document)
        target = next((one for one in holders if one.fragment.holds(first)), None)
        if not target or target.items or not set(split.extra) <= set(split.items(self.reader, target.fragment)):
            return
        if min(map(split.profile(self.context).probability, split.extra)) > _SURELY_AN_ITEM:
            split.forgotten, split.extra = target, []

    def _slack(self, split: Split) -> float:
        """Against items that start long before their values or run far past them, since rules inside can leak."""
        lengths = [(fragment.size + 300) / (300 + 60 * len(item.squeezed)) for fragment, item in split.pairs]
        lead_in = min(map(_texts_before_values, split.pairs[:8]))
        return 0.015 * math.log(max(lengths)) + 0.004 * math.log(mean(lengths)) + 0.05 * math.log(max(1, lead_in - 1))

    def _likely(self, split: Split, found: list[tuple[Fragment, ...]]) -> list[float]:
        """For each unlabelled fragment, how many of its parts can be expected to be items."""
        profile = split.profile(self.context)
        return [sum(map(profile.probability, items)) for items in found]


def _texts_before_values(pair: Pair) -> int:
    fragment, item = pair
    starts = [place.start for value in item.values[:6] for place in occurrences(fragment, value, 1)]
    return sum(not token.tag for token in fragment.at(fragment.start, min(starts, default=fragment.start)).tokens)

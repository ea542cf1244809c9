"""Ranking the ways to split a list: by their fit, and by how like the labelled items their other items are."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cache

from induce.examples.locating import occurrences
from induce.learning.context import Context
from induce.learning.fit.excerpts import Excerpt
from induce.learning.fit.items import Pair
from induce.learning.fit.splits import Split
from induce.learning.matching import Readings
from induce.learning.score import expectation
from induce.learning.score.build import against_evidence, build_features, own_object
from induce.learning.steps import cost_of
from induce.models.ranker import weighed
from induce.pages.document import Fragment
from induce.pages.text import squeeze

SPLITS_JUDGED = 80
ITEMS_JUDGED = 200

# A split that fits this much worse than the best cannot make it up on the unlabelled pages.
_OUT_OF_REACH = 0.35
# Only a split that fits about as well as any can testify that an item is there.
_AS_GOOD = 0.1
_SURELY_AN_ITEM = 0.9
_ITEMS_LIKE_A_PAGE = 4
_A_LIST = 3
_BEYOND_DOUBT = 0.8
_LETTERS_COMPARED = 40

Found = list[tuple[Fragment, ...]]
"""What a split gives of each unlabelled fragment."""


def _fit(missed: int, extra: int, total: int) -> dict[str, float]:
    return {
        "missed": missed / total,
        "any_missed": bool(missed),
        "extra": extra / (total + extra),
        "any_extra": bool(extra),
    }


def _promise(split: Split) -> float:
    """A quick guess from the labels alone, which says only which splits are worth scoring."""
    own = split.features
    misfit = 2 * own["missed"] + 0.6 * own["extra"] + 0.05 * (own["any_missed"] + own["any_extra"] + own["slip"])
    return -misfit - 0.025 * cost_of(split.chain)


class SplitScorer:
    def __init__(self, context: Context, excerpts: list[Excerpt], unlabelled: Readings, paths: tuple[str, ...]) -> None:
        self.context = context
        self.reader = context.reader
        self.excerpts = excerpts
        self.unlabelled = unlabelled
        self.paths = paths
        self.weights = context.settings.ranker.split
        self.total = sum(len(excerpt.items) for excerpt in excerpts)
        opening = cache(self._opening)
        self._openings = cache(lambda items: list(map(opening, items)))

    def rank(self, splits: list[Split]) -> list[Split]:
        for split in splits:
            self._forgive(split)
            split.features = _fit(split.missed, len(split.extra), self.total) | {"slip": bool(split.forgotten)}
        splits = self._held_against_the_whole(sorted(splits, key=_promise, reverse=True))
        distinct: dict[object, tuple[Split, Found]] = {}
        for split in splits[: SPLITS_JUDGED * 5]:
            if _promise(split) < _promise(splits[0]) - _OUT_OF_REACH or len(distinct) == SPLITS_JUDGED:
                break
            found = self.found_by(split)
            distinct.setdefault((tuple(pair.fragment for pair in split.pairs), *found), (split, found))
        judged = dict(distinct.values())
        if judged:
            self._describe(judged)
        return sorted(judged, key=lambda split: -split.score)

    def is_beyond_doubt(self, split: Split) -> bool:
        """Whether a search for other splits would be a waste of time."""
        shows_a_list = len(split.pairs) >= _A_LIST * sum(bool(one.items) for one in self.excerpts)
        is_whole = not any(one.is_abridged or one.target.partial for one in self.excerpts)
        is_found = bool(self.unlabelled) and all(self.found_by(split))
        return shows_a_list and is_whole and is_found and split.features["expected"] >= _BEYOND_DOUBT

    def found_by(self, split: Split) -> Found:
        return [split.items(self.reader, fragment, ITEMS_JUDGED) for fragment in self.unlabelled]

    def witnesses(self, splits: list[Split]) -> list[bool]:
        best = max(map(_promise, splits))
        return [_promise(split) > best - _AS_GOOD for split in splits]

    def _describe(self, judged: dict[Split, Found]) -> None:
        name = self.paths[0].rpartition(".")[2]
        counts = [sum(map(len, found)) for found in judged.values()]
        witnesses = self.witnesses(list(judged))
        votes = self.votes(judged)
        likely = [self._likely(*entry, shares) for entry, shares in zip(judged.items(), votes, strict=True)]
        expected = expectation.of_splits(likely, counts, witnesses)
        most = max(count for count, testifies in zip(counts, witnesses, strict=True) if testifies)
        is_always_there = all(one.items and one.fragment.start == 0 for one in self.excerpts)
        for (split, found), own, count, shares in zip(judged.items(), expected, counts, votes, strict=True):
            build = build_features((split.chain,), name, self.context.keywords.get(name, ()))
            build["own_object"] = own_object(self.context, split.chain, split.pairs[0].fragment)
            # A list's items are built alike, so each says less than a page does.
            split.features |= against_evidence(build, most / _ITEMS_LIKE_A_PAGE)
            split.features |= self._slack(split) | {
                "expected": own,
                "exact": self.is_exact(split),
                "agreement": sum(map(sum, shares)) / max(1, count),
                "gaps": found.count(()) / len(found) if is_always_there and found else 0.0,
            }
            split.score = weighed(self.weights, split.features)

    def votes(self, judged: dict[Split, Found]) -> list[list[list[float]]]:
        """For each part that each split gives, the share of the splits that give one with the same opening words."""
        copies = [(split.splitter.unit, split.pairs[0].fragment.start) for split in judged]
        sizes, tallies, total = Counter(copies), [defaultdict[str, float](float) for _ in self.unlabelled], 0.0
        openings = [[self._openings(items) for items in found] for found in judged.values()]
        for copy, testifies, own in zip(copies, self.witnesses(list(judged)), openings, strict=True):
            total += (weight := testifies * sizes[copy] ** (expectation.INDEPENDENCE - 1))
            for tally, texts in zip(tallies, own, strict=True):
                for text in set(texts):
                    tally[text] += weight
        return [
            [[tally[text] / total for text in texts] for tally, texts in zip(tallies, own, strict=True)]
            for own in openings
        ]

    def _opening(self, item: Fragment) -> str:
        if item.json:
            return self.reader.squeezed(item)[:_LETTERS_COMPARED]
        document = item.document
        first, last = (bisect_left(document.text_starts, edge) for edge in item.span)
        texts = "".join(token.text for token in document.texts[first : min(last, first + 6)])
        return squeeze(texts[: 2 * _LETTERS_COMPARED] or self.reader.text(item))[:_LETTERS_COMPARED]

    def is_exact(self, split: Split) -> bool:
        """Whether each item is a value and nothing more."""
        return all([self.reader.squeezed(fragment)] == item.squeezed for fragment, item in split.pairs[:ITEMS_JUDGED])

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
                matcher = self.reader.of(split.splitter)
                surpluses[key] = [one.surplus(matcher, region) for one, region in zip(long, regions, strict=True)]
            lacking, more = (sum(max(0, side * one) for one in surpluses[key]) for side in (-1, 1))
            whole = _fit(split.missed + lacking, len(split.extra) + more, total)
            split.features |= {name: max(value, split.features[name]) for name, value in whole.items()}
            counted.append(split)
        return sorted(counted, key=_promise, reverse=True)

    def _forgive(self, split: Split) -> None:
        """Fragments that look just like items, all in one example with no list, mean that its list was overlooked."""
        if not split.extra or split.missed or sum(bool(one.items) for one in self.excerpts) < 2:
            return
        first = split.extra[0]
        if first.document.name in self.context.corrected:
            return
        holders = (one.target for one in self.excerpts if one.fragment.document is first.document)
        target = next((one for one in holders if one.fragment.holds(first)), None)
        if not target or target.items or not set(split.extra) <= set(split.items(self.reader, target.fragment)):
            return
        if min(map(split.profile(self.context).probability, split.extra)) > _SURELY_AN_ITEM:
            split.forgotten, split.extra = target, []

    def _slack(self, split: Split) -> dict[str, float]:
        """Against items that start long before their values or run far past them, since rules inside can leak."""
        lengths = [(fragment.size + 300) / (300 + 60 * len(item.squeezed)) for fragment, item in split.pairs]
        lead_in = min(map(_texts_before_values, split.pairs[:8]))
        return {"longest": math.log(max(lengths)), "lead_in": math.log(max(1, lead_in - 1))}

    def _likely(self, split: Split, found: Found, votes: list[list[float]]) -> list[float]:
        """For each unlabelled fragment, how many of its parts can be expected to be items."""
        chance = split.profile(self.context).probability
        chances = [list(map(chance, items, shares)) for items, shares in zip(found, votes, strict=True)]
        split.chances = {
            fragment: dict(zip(self._openings(items), own, strict=True))
            for fragment, items, own in zip(self.unlabelled, found, chances, strict=True)
            if fragment
        }
        return list(map(sum, chances))


def _texts_before_values(pair: Pair) -> int:
    fragment, item = pair
    starts = [place.start for value in item.values[:6] for place in occurrences(fragment, value, 1)]
    return sum(not token.tag for token in fragment.at(fragment.start, min(starts, default=fragment.start)).tokens)

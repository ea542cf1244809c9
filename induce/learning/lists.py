"""Learning where a list's items are: a region, and a step that splits it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mean
from typing import Any

from induce.learning import edges
from induce.learning.cases import Case, likeness, varied
from induce.learning.document import Part, holds, squeeze
from induce.learning.pieces import Profile
from induce.learning.placing import Item, lead_path, lead_value, occurrences, place_items
from induce.learning.search import Search
from induce.learning.splitters import splitters
from induce.learning.steps import Chain, Parts, Step, cost_of
from induce.learning.study import Study
from induce.learning.values import skeleton
from induce.records import leaves

REGIONS_TRIED = 14
CANDIDATES_JUDGED = 80
UNLABELLED_ITEMS = 500

Pieces = tuple[Part, ...]


@dataclass(frozen=True, eq=False)
class ListCase:
    part: Part
    items: list[Any]
    partial: bool = False


@dataclass
class Split:
    """A way to split parts into items, and how it fares on the labelled lists."""

    region: Chain
    splitter: Step
    matched: list[tuple[Part, Any]]
    extra: list[Part]
    """Pieces of fully labelled lists that hold no item."""
    missed: int
    score: float = 0.0
    forgotten: ListCase | None = None
    """The one example whose list seems to have been left unlabelled."""

    def profile(self, study: Study) -> Profile:
        some = self.matched[:: len(self.matched) // 40 + 1]
        path = lead_path([item for _, item in some])
        leads = [(piece, occurrences(piece, lead_value(item, path), 1)) for piece, item in some]
        return study.pieces.profile(tuple((piece, spans[0][0] if spans else piece[1]) for piece, spans in leads))

    def pieces(self, study: Study, part: Part | None) -> Pieces:
        return study.site.matcher(self.splitter).split(study.site.run(self.region, (part,))[0])


def learn_splits(study: Study, cases: list[ListCase], unlabelled: Parts) -> list[Split]:
    """The ways to split the labelled lists into their items, from the best."""
    learner = _Learner(study, cases, unlabelled)
    return learner.rank([split for model in learner.models() for split in learner.search(model)])


class _Learner:
    def __init__(self, study: Study, cases: list[ListCase], unlabelled: Parts) -> None:
        self.study = study
        self.site = study.site
        filled = [case for case in cases if case.items]
        self.path = lead_path([item for case in filled for item in case.items])
        # Searching goes by a few lists, the longest first, and judging by all.
        self.shown = sorted(varied(filled, lambda c: (min(len(c.items), 3), skeleton(c.part)), 6), key=_length)
        self.cases = self.shown + varied([case for case in cases if case not in self.shown], _length, 40)
        self.total = sum(len(case.items) for case in self.cases)
        open_ended = tuple(case.part for case in cases if case.partial)
        per_part = 40 if open_ended else self.total / len(self.cases)
        self.unlabelled = open_ended + unlabelled[: max(8, int(UNLABELLED_ITEMS / per_part))]
        self._wanted = {id(item): [squeeze(v) for _, v in leaves(item)] for c in self.cases for item in c.items}
        self._matches: dict[tuple[int, Pieces], tuple[list[tuple[Part, Any]], list[Part]]] = {}

    def models(self) -> list[Part]:
        """The occurrences of the first item's leading value whose like the other items have too."""
        first = self.shown[0]
        document = first.part[0]
        found = [(document, *span) for span in occurrences(first.part, lead_value(first.items[0], self.path), 12)]
        others = [(case.part, item) for case in self.shown for item in case.items[:3]][1:7]
        traits = self.study.traits.of
        places = [[(part[0], *s) for s in occurrences(part, lead_value(item, self.path), 12)] for part, item in others]

        def support(model: Part) -> float:
            return sum(max((likeness(traits(model), traits(p)) for p in parts), default=0) for parts in places)

        distinct = {traits(model)[:6]: model for model in reversed(found)}
        return sorted(distinct.values(), key=support, reverse=True)[:3] if len(found) > 1 else found

    def search(self, model: Part) -> Iterator[Split]:
        placed = [
            (c, items) for c in self.shown if (items := place_items(self.study, c.part, c.items, self.path, model))
        ]
        spans = [(min(i.extent[0] for i in items), max(i.extent[1] for i in items)) for _, items in placed]
        cases = [Case(case.part, (span,)) for (case, _), span in zip(placed, spans, strict=True)]
        cases += [Case(case.part) for case in self.cases if not case.items][:3]
        search = Search(self.study, cases, spans[0], self.unlabelled)
        states = [state for state in search.find_regions(6, limits=True) if not search.lost(state)]
        cheap = sorted(states, key=search.costs.__getitem__)
        goals = list(dict.fromkeys([search.root, *states[:REGIONS_TRIED], *cheap[:REGIONS_TRIED]]))
        steps = self._splitters(placed)
        routes = search.routes(goals, kept=4)
        parts = tuple(case.part for case in self.cases)
        best = self.total
        for route in routes:
            regions = self.site.run(route.chain, parts)
            for step in steps:
                split = self._split(route.chain, step, regions, best + self.total // 4)
                if split:
                    best = min(best, split.missed)
                    yield split

    def _splitters(self, placed: list[tuple[ListCase, list[Item]]]) -> list[Step]:
        around = [(case.part, item.extent) for case, items in placed for item in items[:4] + items[-1:]]
        stops = edges.stops(self.site, around)
        found: dict[Step, None] = {}
        for case, items in placed[:3]:
            for index in dict.fromkeys([0, len(items) // 2] if case is placed[0][0] else [len(items) - 1]):
                found |= dict.fromkeys(splitters(self.site, case.part, items, index, stops))
        return sorted(filter(self.study.allows, found), key=lambda step: step.cost)[:70]

    def _split(self, region: Chain, step: Step, regions: Parts, tolerated: int) -> Split | None:
        split = Split(region, step, [], [], 0)
        matcher = self.site.matcher(step)
        for case, part in zip(self.cases, regions, strict=True):
            pieces = matcher.split(part)
            if not case.partial and len(pieces) > 3 * len(case.items) + 6:
                return None
            matched, extra = self._match(case, pieces)
            split.matched += matched
            split.extra += [] if case.partial else extra
            split.missed += len(case.items) - len(matched)
            if split.missed > tolerated:
                return None
        return split if split.matched else None

    def _match(self, case: ListCase, pieces: Pieces) -> tuple[list[tuple[Part, Any]], list[Part]]:
        if (id(case), pieces) not in self._matches:
            self._matches[id(case), pieces] = match_items(self.study, case.items, pieces, self._wanted)
        return self._matches[id(case), pieces]

    def rank(self, splits: list[Split]) -> list[Split]:
        for split in splits:
            self._forgive(split)
            extra = len(split.extra) / (self.total + len(split.extra))
            cost = cost_of((*split.region, split.splitter))
            split.score = -2 * split.missed / self.total - 0.6 * extra - 0.05 * bool(extra) - 0.025 * cost
            split.score -= 0.04 * bool(split.forgotten) + 0.4 * self._crowding(split)
        splits.sort(key=lambda split: -split.score)
        distinct: dict[object, tuple[Split, list[Pieces]]] = {}
        for split in splits[: CANDIDATES_JUDGED * 5]:
            if split.score < splits[0].score - 0.35 or len(distinct) == CANDIDATES_JUDGED:
                break
            found = [split.pieces(self.study, part)[:200] for part in self.unlabelled]
            distinct.setdefault((tuple(piece for piece, _ in split.matched), *found), (split, found))
        judged = [(split, found, self._likely(split, found)) for split, found in distinct.values()]
        # Only a split that fits the examples as well as any can testify that an item is there.
        witnesses = [likely for split, _, likely in judged if split.score > splits[0].score - 0.1]
        true = sum(map(max, zip(*witnesses, strict=True)))
        for split, found, likely in judged:
            right = min(sum(likely), true)
            split.score += (2 * right + 1) / (sum(map(len, found)) + true + 1) - self._slack(split)
        return sorted((split for split, *_ in judged), key=lambda split: -split.score)

    def _crowding(self, split: Split) -> float:
        """The share of items whose piece has one of their values only inside another, and so lacks its true place."""
        some = split.matched[:: len(split.matched) // 12 + 1]
        crowded = 0
        for piece, item in some:
            text, values = self.site.squeezed(piece), self._wanted[id(item)][:12]
            crowded += any(text.count(one) == 1 and sum(one in other for other in values) > 1 for one in values)
        return crowded / len(some)

    def _forgive(self, split: Split) -> None:
        """Pieces that look just like items, all in one example with no list, mean that its list was overlooked."""
        if not split.extra or split.missed or sum(bool(case.items) for case in self.cases) < 2:
            return
        first = split.extra[0]
        case = next((one for one in self.cases if one.part[0] is first[0] and holds(one.part, first[1:])), None)
        if case and not case.items and set(split.extra) <= set(split.pieces(self.study, case.part)):
            profile = split.profile(self.study)
            if min(map(profile.probability, split.extra)) > 0.96:
                split.forgotten, split.extra = case, []

    def _slack(self, split: Split) -> float:
        """Against pieces that start long before their values or run far past them, since rules inside can leak."""
        lengths = [(piece[2] - piece[1] + 300) / (300 + 60 * len(self._wanted[id(i)])) for piece, i in split.matched]
        lead_in = min(self._lead_in(piece, item) for piece, item in split.matched[:8])
        return 0.015 * math.log(max(lengths)) + 0.004 * math.log(mean(lengths)) + 0.05 * math.log(max(1, lead_in - 1))

    def _lead_in(self, piece: Part, item: Any) -> int:
        """How many texts stand in a piece before its first value."""
        starts = [span[0] for _, value in islice(leaves(item), 6) for span in occurrences(piece, value, 1)[:1]]
        return sum(not token.tag for token in piece[0].tokens_in(piece[1], min(starts, default=piece[1])))

    def _likely(self, split: Split, found: list[Pieces]) -> list[float]:
        """For each unlabelled part, how many of its pieces can be expected to be items."""
        profile = split.profile(self.study)
        return [sum(map(profile.probability, pieces)) for pieces in found]


def _length(case: ListCase) -> int:
    return -min(len(case.items), 8)


def match_items(
    study: Study, items: list[Any], pieces: Pieces, wanted: dict[int, list[str]] | None = None
) -> tuple[list[tuple[Part, Any]], list[Part]]:
    """Pair items with the pieces that hold their values, in order. Also returns the pieces left over."""
    site = study.site

    def fits(piece: Part, values: list[str]) -> bool:
        text = site.squeezed(piece)
        return all(value in text or piece[0].find_attribute(value, piece[1], piece[2]) for value in values)

    matched: dict[Part, Any] = {}
    at = missed = 0
    for item in items:
        values = wanted[id(item)] if wanted else [squeeze(value) for _, value in leaves(item)]
        # People may list items out of order, so the pieces passed over are tried last.
        order = (*range(at, len(pieces)), *range(at)) if missed < 5 else range(at, min(at + 5, len(pieces)))
        index = next((i for i in order if pieces[i] not in matched and fits(pieces[i], values)), None)
        if index is None:
            missed += 1
        else:
            matched[pieces[index]] = item
            at = index + 1
    may_be_blank = any(map(site.is_blank, matched))
    return list(matched.items()), [p for p in pieces if p not in matched and (may_be_blank or not site.is_blank(p))]

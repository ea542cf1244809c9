"""Fitting a list: finding the regions and splitters that give its labelled items."""

from collections.abc import Iterator
from typing import NamedTuple

from induce.examples.locating import occurrences
from induce.learning.context import Context
from induce.learning.fit.excerpts import Excerpt, ListTarget
from induce.learning.fit.items import lead_path, place_items, place_last
from induce.learning.fit.search import Search
from induce.learning.fit.splits import Split
from induce.learning.matching import Readings
from induce.learning.propose import structure
from induce.learning.propose.edges import Placed, worded_stops
from induce.learning.propose.exceptions import excepting
from induce.learning.propose.splitters import PlacedItem, splitters
from induce.learning.sampling import skeleton, varied
from induce.learning.score.splits import SplitScorer
from induce.learning.score.traits import likeness
from induce.learning.steps import MAX_LENGTH, Chain, Step, cost_of
from induce.learning.targets import Target
from induce.pages.document import Fragment

LISTS_SEARCHED = 6
LISTS_JUDGED = 40
REGIONS_TRIED = 14
SPLITTERS_TRIED = 70
UNLABELLED_ITEMS = 500

_MODELS_TRIED = 3
_SPLITS_NARROWED = 6
_COPIES_TRIED = 12
_ITEMS_OF_AN_OPEN_LIST = 40


class PlacedList(NamedTuple):
    fragment: Fragment
    items: list[PlacedItem]
    extent: Fragment
    is_abridged: bool


def fit_splits(
    context: Context, targets: list[ListTarget], unlabelled: Readings, paths: tuple[str, ...]
) -> list[Split]:
    """The ways to split the labelled lists into their items, from the best."""
    lists = _Lists(context, targets, unlabelled)
    models = lists.models()
    scorer = SplitScorer(context, lists.judged, lists.unlabelled, paths)
    splits = list(lists.from_structure(models))
    ranked = scorer.rank([split for split in splits if not (split.missed or split.extra)])
    if not (ranked and scorer.is_beyond_doubt(ranked[0])):
        splits += (split for model in models if not model.json for split in lists.search(model))
        ranked = scorer.rank(splits + lists.with_exceptions(splits))
    if ranked and context.settings.observe:
        context.settings.observe(scorer, ranked)
    return ranked


def _longest_first(excerpt: Excerpt) -> int:
    return -min(len(excerpt.items), 8)


class _Lists:
    def __init__(self, context: Context, targets: list[ListTarget], unlabelled: Readings) -> None:
        self.context = context
        self.reader = context.reader
        excerpts = [Excerpt(self.reader, target) for target in targets]
        filled = [one for one in excerpts if one.items]
        self.path = lead_path([item for one in filled for item in one.items])
        some = varied(filled, lambda one: (min(len(one.items), 3), skeleton(one.fragment)), LISTS_SEARCHED)
        self.searched = sorted(some, key=_longest_first)
        self.judged = self.searched + varied([one for one in excerpts if one not in some], _longest_first, LISTS_JUDGED)
        self.total = sum(len(one.items) for one in self.judged)
        open_ended = tuple(target.fragment for target in targets if target.partial)
        usual_length = _ITEMS_OF_AN_OPEN_LIST if open_ended else self.total / len(self.judged)
        self.unlabelled = open_ended + unlabelled[: max(8, int(UNLABELLED_ITEMS / usual_length))]

    def models(self) -> list[Fragment]:
        """The copies of the first item's leading value whose like the other items have too."""
        traits = self.context.describer.traits
        items = [(one.fragment, item) for one in self.searched for item in one.items[:3]][:7]
        found, *others = (occurrences(fragment, item.lead(self.path), _COPIES_TRIED) for fragment, item in items)

        def support(model: Fragment) -> float:
            return sum(max((likeness(traits(model), traits(one)) for one in copies), default=0) for copies in others)

        if len(found) < 2:
            return found
        distinct = {traits(model).start: model for model in reversed(found)}
        return sorted(distinct.values(), key=support, reverse=True)[:_MODELS_TRIED]

    def _placed(self, excerpt: Excerpt, model: Fragment) -> Iterator[PlacedList]:
        if items := place_items(self.context.describer, excerpt.fragment, excerpt.items, self.path, model):
            last = place_last(excerpt.fragment, excerpt.target.items[-1]) if excerpt.is_abridged else None
            extents = [one.extent for one in (*items, last) if one]
            extent = excerpt.fragment.at(min(one.start for one in extents), max(one.end for one in extents))
            yield PlacedList(excerpt.fragment, items, extent, excerpt.is_abridged)

    def from_structure(self, models: list[Fragment]) -> Iterator[Split]:
        """The splits that one selector or one path gives."""
        first = self.searched[0]
        region, item = first.fragment, first.items[0]
        in_scripts = region.document.find_in_scripts(item.lead(self.path), *region.span, _COPIES_TRIED)
        steps = [step for lead in in_scripts for step in structure.to_json_items(region, lead, len(item.values) == 1)]
        # A list may stand in sections, of which a later one shows a deeper path.
        if in_scripts and len(item.values) == 1:
            last = region.document.find_in_scripts(first.items[-1].values[0], *region.span, _COPIES_TRIED)
            steps += (step for lead in last for step in structure.to_json_items(region, lead, True))
        for placed in (one for model in models if not model.json for one in self._placed(first, model)):
            following = placed.items[1].lead if len(placed.items) > 1 else None
            steps += structure.to_items(region, placed.items[0], following)
        whole = tuple(one.fragment for one in self.judged)
        yield from filter(None, (self._split((), step, whole, self.total // 4) for step in dict.fromkeys(steps)))

    def with_exceptions(self, splits: list[Split]) -> list[Split]:
        """Variants of the best splits that find every item and more."""
        wide = sorted((one for one in splits if one.extra and not one.missed), key=lambda one: cost_of(one.chain))
        distinct = list({(*one.extra, *one.pairs): one for one in reversed(wide)}.values())
        found = []
        for split in sorted(distinct, key=lambda one: (len(one.extra), cost_of(one.chain)))[:_SPLITS_NARROWED]:
            regions = self.reader.run(split.region, tuple(one.fragment for one in self.judged))
            steps = excepting(self.context, split.splitter, [pair.fragment for pair in split.pairs], split.extra)
            found += [self._split(split.region, step, regions, 0) for step in steps]
        return list(filter(None, found))

    def search(self, model: Fragment) -> Iterator[Split]:
        placed = [found for one in self.searched for found in self._placed(one, model)]
        targets = [Target(one.fragment, (one.extent,)) for one in placed]
        targets += [Target(one.fragment) for one in self.judged if not one.items][:3]
        search = Search(self.context, targets, placed[0].extent, self.unlabelled)
        states = [state for state in search.find_regions(expansions=6, with_limits=True) if not search.lost(state)]
        cheap = sorted(states, key=search.costs.__getitem__)
        goals = list(dict.fromkeys([search.root, *states[:REGIONS_TRIED], *cheap[:REGIONS_TRIED]]))
        steps = self._splitters(placed)
        fewest_missed = self.total
        for route in search.routes(goals, kept=4):
            regions = self.reader.run(route.chain, tuple(one.fragment for one in self.judged))
            for step in steps:
                if split := self._split(route.chain, step, regions, fewest_missed + self.total // 4):
                    fewest_missed = min(fewest_missed, split.missed)
                    yield split

    def _splitters(self, placed: list[PlacedList]) -> list[Step]:
        """Those that set apart the first and the middle item of one list, and the last of two others."""
        around = [Placed(one.fragment, item.extent) for one in placed for item in one.items[:4] + one.items[-1:]]
        stops = worded_stops(self.context, around)
        found: dict[Step, None] = {}
        for one in placed[:3]:
            # An excerpt's last item is not its list's last, and is set apart only from the placed ones after it.
            last = max(0, len(one.items) - (3 if one.is_abridged else 1))
            for index in dict.fromkeys([0, len(one.items) // 2] if one is placed[0] else [last]):
                found |= dict.fromkeys(splitters(self.context, one.fragment, one.items, index, stops))
        readable = (step for step in found if len(step.expression) <= MAX_LENGTH)
        return sorted(readable, key=lambda step: step.cost)[:SPLITTERS_TRIED]

    def _split(self, chain: Chain, splitter: Step, regions: Readings, tolerated: int) -> Split | None:
        split = Split(chain, splitter)
        matcher = self.reader.of(splitter)
        for excerpt, region in zip(self.judged, regions, strict=True):
            if (pairing := excerpt.pairing(matcher, region)) is None:
                return None
            split.pairs += pairing.pairs
            split.extra += pairing.unpaired
            split.missed += len(excerpt.items) - len(pairing.pairs)
            if split.missed > tolerated:
                return None
        return split if split.pairs else None

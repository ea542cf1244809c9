"""The search for chains of steps that reproduce the examples.

A state is what a chain leaves of each labelled part. Many chains pass through the same few states, so the search
builds the graph of states on the examples alone, and only then runs the paths that succeed on unlabelled parts.
"""

import heapq
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from induce.learning import edges
from induce.learning.cases import Case, likeness
from induce.learning.document import holds
from induce.learning.regions import Regions
from induce.learning.steps import Chain, Parts, Step
from induce.learning.study import Study
from induce.learning.traits import resemblance
from induce.pages import Span
from induce.pages.dom import attributes

MAX_REGION_STEPS = 4
STATES_EXPANDED = 14
STATES_FINISHED = 16
ROUTES_KEPT = 4


class Route(NamedTuple):
    """A chain, and what it leaves of the labelled and of the unlabelled parts."""

    cost: float
    chain: Chain
    labelled: Parts
    unlabelled: Parts


class Search:
    """Searches for chains that lead to one place in the first case, and to its counterparts in the others."""

    def __init__(self, study: Study, cases: list[Case], seed: Span, unlabelled: Parts) -> None:
        self.study = study
        self.site = study.site
        self.cases = cases
        self.seed = seed
        self.unlabelled = unlabelled
        self.aims = [seed, *(counterpart(study, cases[0], seed, case) for case in cases[1:])]
        self.root: Parts = tuple(case.part for case in cases)
        self.edges: dict[Parts, dict[Step, Parts]] = {self.root: {}}
        self.costs: dict[Parts, float] = {self.root: 0.0}
        placed = self.placed(self.root)
        self.regions = Regions(self.site, cases[0].part, seed, placed[1:], edges.stops(self.site, placed))
        self.guards: list[Step] = []
        """The steps that narrow the whole of the labelled parts and lose no example."""

    def placed(self, state: Parts) -> list[edges.Placed]:
        found = []
        for case, aim, part in zip(self.cases, self.aims, state, strict=True):
            if part and aim and (place := aim if holds(part, aim) else case.place_in(part)):
                found.append((part, place))
        return found

    def lost(self, state: Parts) -> float:
        """The share of the examples that a state no longer holds."""
        return 1 - len(self.placed(state)) / sum(aim is not None for aim in self.aims)

    def follow(self, state: Parts, steps: Iterable[Step]) -> list[Parts]:
        """Add the edges that keep the seed, and return the states that they lead to."""
        reached = []
        known = self.edges[state]
        for step in steps:
            if step in known or not self.study.allows(step):
                continue
            matcher = self.site.matcher(step)
            if not holds(matcher[state[0]], self.seed):
                continue
            after = tuple(map(matcher.__getitem__, state))
            if after != state:
                known[step] = after
                self.edges.setdefault(after, {})
                self.costs[after] = min(self.costs.get(after, math.inf), self.costs[state] + step.cost)
                reached.append(after)
        return list(dict.fromkeys(reached))

    def priority(self, state: Parts) -> float:
        seed_part = state[0]
        assert seed_part
        slack = math.log((seed_part[2] - seed_part[1] + 20) / (self.seed[1] - self.seed[0] + 20))
        return self.costs[state] + 0.45 * slack + 4 * self.lost(state)

    def find_regions(self, expansions: int = STATES_EXPANDED, limits: bool = False) -> list[Parts]:
        """Explore regions around the seed. Returns all that were reached, the most promising first."""
        depths = {self.root: 0}
        queue = [(0.0, 0, self.root)]
        while queue and expansions:
            *_, state = heapq.heappop(queue)
            expansions -= 1
            assert state[0]
            for after in self.follow(state, self.regions.within(state[0], limits or state is self.root)):
                if after not in depths:
                    depths[after] = depths[state] + 1
                    if depths[after] < MAX_REGION_STEPS:
                        heapq.heappush(queue, (self.priority(after), len(depths), after))
        self.guards = [step for step, after in self.edges[self.root].items() if not self.lost(after)]
        return sorted(depths, key=self.priority)

    def find_values(self) -> list[Parts]:
        """Explore down to the seed itself. Returns the states in which it is read exactly."""
        regions = self.find_regions()
        finishing = list(dict.fromkeys([*regions[:STATES_FINISHED], *(s for s in regions if self.edges[s])]))
        if self.cases[0].part[0].in_tag(*self.seed):
            ends = [a for state in finishing for a in self.follow(state, edges.attribute_steps(self.placed(state)[0]))]
            return list(dict.fromkeys(ends))
        started = list(finishing)
        for state in finishing:
            placed = self.placed(state)
            self.follow(state, self._priced(state, edges.whole_texts(placed[0])))
            self.follow(state, self._priced(state, self.study.hints))
            if placed[0][1][0] - placed[0][0][1] < 600:
                started += self.follow(state, self._priced(state, edges.start_cuts(self.site, placed)))
        aligned = [state for state in dict.fromkeys(started) if self._starts_right(state)]
        for state in sorted(aligned, key=self.priority)[: STATES_FINISHED * 2]:
            self.follow(state, self._priced(state, edges.end_cuts(self.site, self.placed(state))))
        return [state for state in self.edges if self._reads_seed(state)]

    def _priced(self, state: Parts, steps: Iterable[Step]) -> Iterable[Step]:
        """A cut that has no anchor of its own is the less safe, the more markup it may stray into."""
        assert state[0]
        tokens = state[0][0].tokens_in(*state[0][1:])
        # Across a row's cells, an empty cell would hand the cut its neighbour's text.
        spans_cells = sum(token.tag in ("td", "dd") for token in tokens[:200]) > 1
        extra = 0.5 * math.log(max(1, len(tokens) / 10)) + 1.1 * spans_cells
        return (replace(step, cost=step.cost + extra) for step in steps) if extra else steps

    def _starts_right(self, state: Parts) -> bool:
        assert state[0]
        return self.site.is_blank((state[0][0], state[0][1], self.seed[0]))

    def _reads_seed(self, state: Parts) -> bool:
        assert state[0]
        return self._starts_right(state) and self.site.is_blank((state[0][0], self.seed[1], state[0][2]))

    def routes(self, goals: list[Parts], kept: int = 12) -> list[Route]:
        """The chains to some states that differ on the unlabelled parts."""
        ordered = sorted(self.edges, key=_size, reverse=True)
        useful = set(goals)
        for state in reversed(ordered):
            if not useful.isdisjoint(self.edges[state].values()):
                useful.add(state)
        arriving: dict[Parts, dict[Parts, Route]] = {
            self.root: {self.unlabelled: Route(0, (), self.root, self.unlabelled)}
        }
        for state in ordered:
            onward = [(step, after) for step, after in self.edges[state].items() if after in useful]
            for route in self._best(arriving.get(state, {}), ROUTES_KEPT) if onward else ():
                for step, after in onward:
                    cost = route.cost + step.cost
                    if cost < self.costs[after] + 2.5:
                        parts = self.site.apply(step, route.unlabelled)
                        others = arriving.setdefault(after, {})
                        if parts not in others or cost < others[parts].cost:
                            others[parts] = Route(cost, (*route.chain, step), after, parts)
        return [route for goal in goals for route in self._best(arriving.get(goal, {}), kept)]

    def _best(self, routes: dict[Parts, Route], count: int) -> list[Route]:
        """The cheapest routes, and those that most often arrive at a place like the examples'."""
        cheapest = sorted(routes.values(), key=lambda route: route.cost)
        if len(cheapest) <= count:
            return cheapest
        at = self.study.traits.at
        known = {at(*part[:2])[0] for part in cheapest[0].labelled if part}

        def familiar(route: Route) -> int:
            return sum(1 if at(*part[:2])[0] in known else -1 for part in route.unlabelled if part)

        return cheapest[: count // 2] + sorted(cheapest[count // 2 :], key=familiar, reverse=True)[: count // 2]


def _size(state: Parts) -> int:
    return sum(part[2] - part[1] for part in state if part)


def counterpart(study: Study, seed_case: Case, seed: Span, case: Case) -> Span | None:
    """The place in a case that is most like the seed."""
    if len(case.places) < 2:
        return case.places[0] if case.places else None
    if case.marked and seed == seed_case.marked:
        return case.marked
    return max(case.places, key=_like(study, seed_case, seed, case))


def _like(study: Study, seed_case: Case, seed: Span, case: Case) -> Callable[[Span], float]:
    model = study.traits.of((seed_case.part[0], *seed))
    return lambda place: likeness(model, study.traits.of((case.part[0], *place)))


def seeds(study: Study, cases: list[Case], count: int, name: str) -> list[Span]:
    """The places in the first case that have the best counterparts in the others."""
    first = cases[0]
    if len(first.places) == 1:
        return list(first.places)

    def support(seed: Span) -> float:
        alike = [max(map(_like(study, first, seed, case), case.places)) for case in cases[1:6] if case.places]
        traits = study.traits.of((first.part[0], *seed))
        whole = sum(str(side).startswith("<") for side in (traits[5], traits[7]))
        document = first.part[0]
        holder = document.dom.around(*seed)
        found = attributes(document.source, holder.start, holder.inner_start) if holder else []
        named = max((resemblance(one.value, name) for one in found if one.name in ("class", "id")), default=0.0)
        prominence = 2 * ("h1" in study.traits.path(holder)[0][:3]) + 2 * bool(named) + 3 * named
        return sum(alike) / max(1, len(alike)) + whole + prominence + (20 if seed == first.marked else 0)

    return sorted(first.places, key=support, reverse=True)[:count]

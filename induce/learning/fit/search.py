"""The search for chains of steps that reproduce the examples.

A state is what a chain leaves of each labelled fragment. Many chains pass through the same few states, so the search
builds the graph of states on the examples alone, and only then runs the paths that succeed on unlabelled fragments.
"""

import heapq
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from induce.learning.context import Context
from induce.learning.fit.seeds import counterpart
from induce.learning.matching import Readings
from induce.learning.propose import cuts
from induce.learning.propose.attributes import attribute_cuts, attribute_steps
from induce.learning.propose.edges import Placed
from induce.learning.propose.forms import by_form
from induce.learning.propose.regions import Regions
from induce.learning.steps import MAX_LENGTH, Chain, Step
from induce.learning.targets import Target
from induce.pages.document import Fragment
from induce.schema.model import Hints

MAX_REGION_STEPS = 4
STATES_EXPANDED = 14
STATES_FINISHED = 16
ROUTES_KEPT = 4

# A route that costs this much more than the cheapest to the same state is not followed.
_DETOUR = 2.5
_LONGEST_CUT = 600

State = Readings


class Route(NamedTuple):
    """A chain, and what it leaves of the labelled and of the unlabelled fragments."""

    cost: float
    chain: Chain
    labelled: Readings
    unlabelled: Readings


class Search:
    """Searches for chains that lead to the seed, a place in the first target, and to its counterparts in the others."""

    def __init__(self, context: Context, targets: list[Target], seed: Fragment, unlabelled: Readings) -> None:
        self.context = context
        self.reader = context.reader
        self.targets = targets
        self.seed = seed
        self.unlabelled = unlabelled
        is_marked = seed == targets[0].marked
        self.aims = [seed, *(counterpart(context.describer, seed, is_marked, target) for target in targets[1:])]
        self.root: State = tuple(target.fragment for target in targets)
        self.edges: dict[State, dict[Step, State]] = {self.root: {}}
        self.costs: dict[State, float] = {self.root: 0.0}
        self.regions = Regions(context, self.placed(self.root))
        self.limits: list[Step] = []
        """The first steps that lose no example, and so may be put before any rule to keep it from straying."""

    def placed(self, state: State) -> list[Placed]:
        """The examples that a state still holds. The seed is always the first."""
        found = []
        for target, aim, region in zip(self.targets, self.aims, state, strict=True):
            if region and aim and (value := aim if region.holds(aim) else target.place_in(region)):
                found.append(Placed(region, value))
        return found

    def around_seed(self, state: State) -> Placed:
        assert state[0], "Only steps that keep the seed are followed."
        return Placed(state[0], self.seed)

    def lost(self, state: State) -> float:
        """The share of the examples that a state no longer holds."""
        return 1 - len(self.placed(state)) / (len(self.aims) - self.aims.count(None))

    def follow(self, state: State, steps: Iterable[Step]) -> list[State]:
        """Add the edges that keep the seed, and return the states that they lead to."""
        reached = []
        known = self.edges[state]
        for step in steps:
            if step in known or len(step.expression) > MAX_LENGTH:
                continue
            matcher = self.reader.of(step)
            if not ((region := matcher[state[0]]) and region.holds(self.seed)):
                continue
            after = tuple(map(matcher.__getitem__, state))
            if after != state:
                known[step] = after
                self.edges.setdefault(after, {})
                self.costs[after] = min(self.costs.get(after, math.inf), self.costs[state] + step.cost)
                reached.append(after)
        return list(dict.fromkeys(reached))

    def priority(self, state: State) -> float:
        """The cost so far, and a guess at the cost of the rest: more for a loose region, and for lost examples."""
        slack = math.log((self.around_seed(state).region.size + 20) / (self.seed.size + 20))
        return self.costs[state] + 0.45 * slack + 4 * self.lost(state)

    def find_regions(self, expansions: int = STATES_EXPANDED, with_limits: bool = False) -> list[State]:
        """Explore regions around the seed. Returns all that were reached, the most promising first."""
        depths = {self.root: 0}
        queue = [(0.0, 0, self.root)]
        while queue and expansions:
            *_, state = heapq.heappop(queue)
            expansions -= 1
            steps = self.regions.within(self.around_seed(state).region, with_limits or state is self.root)
            for after in self.follow(state, steps):
                if after not in depths:
                    depths[after] = depths[state] + 1
                    if depths[after] < MAX_REGION_STEPS:
                        heapq.heappush(queue, (self.priority(after), len(depths), after))
        self.limits = [step for step, after in self.edges[self.root].items() if not self.lost(after)]
        return sorted(depths, key=self.priority)

    def find_values(self, hints: Hints, known_cuts: list[Step]) -> list[State]:
        """Explore down to the seed itself. Returns the states in which it is read exactly."""
        regions = self.find_regions()
        finishing = list(dict.fromkeys([*regions[:STATES_FINISHED], *(one for one in regions if self.edges[one])]))
        if self.seed.is_in_tag:
            ends = [end for state in finishing for end in self.follow(state, attribute_steps(self.around_seed(state)))]
            ends += [cut for end in dict.fromkeys(ends) for cut in self.follow(end, attribute_cuts(self.placed(end)))]
            return [state for state in dict.fromkeys(ends) if state[0] == self.seed]
        started, forms = list(finishing), list(by_form([one.value for one in self.placed(self.root)]))
        for state in finishing:
            self._cut(state, [*cuts.whole_texts(self.around_seed(state)), *known_cuts, *forms])
            if self.around_seed(state).before.size < _LONGEST_CUT:
                started += self._cut(state, cuts.start_cuts(self.context, self.placed(state), hints))
        aligned = [state for state in dict.fromkeys(started) if self.reader.is_blank(self.around_seed(state).before)]
        for state in sorted(aligned, key=self.priority)[: STATES_FINISHED * 2]:
            self._cut(state, cuts.end_cuts(self.context, self.placed(state), hints))
        return [state for state in self.edges if self._reads_seed(state)]

    def _cut(self, state: State, steps: Iterable[Step]) -> list[State]:
        """A cut has no anchor of its own, so it is the less safe, the more markup it may stray into."""
        tokens = self.around_seed(state).region.tokens
        # Across a row's cells, an empty cell would hand the cut its neighbour's text.
        spans_cells = sum(token.tag in ("td", "dd") for token in tokens[:200]) > 1
        extra = 0.5 * math.log(max(1, len(tokens) / 10)) + 1.1 * spans_cells
        return self.follow(state, (replace(step, cost=step.cost + extra) for step in steps) if extra else steps)

    def _reads_seed(self, state: State) -> bool:
        placed = self.around_seed(state)
        return self.reader.is_blank(placed.before) and self.reader.is_blank(placed.after)

    def routes(self, goals: list[State], kept: int = 12) -> list[Route]:
        """The chains to some states that differ on the unlabelled fragments."""
        # Each step makes a state smaller, so this order has every state before those that it leads to.
        ordered = sorted(self.edges, key=lambda state: sum(one.size for one in state if one), reverse=True)
        useful = set(goals)
        for state in reversed(ordered):
            if not useful.isdisjoint(self.edges[state].values()):
                useful.add(state)
        arriving = {self.root: {self.unlabelled: Route(0, (), self.root, self.unlabelled)}}
        for state in ordered:
            onward = [(step, after) for step, after in self.edges[state].items() if after in useful]
            for route in self._best(arriving.get(state, {}), ROUTES_KEPT) if onward else ():
                for step, after in onward:
                    cost = route.cost + step.cost
                    if cost < self.costs[after] + _DETOUR:
                        readings = self.reader.apply(step, route.unlabelled)
                        others = arriving.setdefault(after, {})
                        if readings not in others or cost < others[readings].cost:
                            others[readings] = Route(cost, (*route.chain, step), after, readings)
        return [route for goal in goals for route in self._best(arriving.get(goal, {}), kept)]

    def _best(self, routes: dict[Readings, Route], count: int) -> list[Route]:
        """The cheapest routes, and those that most often arrive at a place like the examples'."""
        cheapest = sorted(routes.values(), key=lambda route: route.cost)
        if len(cheapest) <= count:
            return cheapest
        tags_at = self.context.describer.tags_at
        known = {tags_at(one) for one in cheapest[0].labelled if one}

        def familiar(route: Route) -> int:
            return sum(1 if tags_at(one) in known else -1 for one in route.unlabelled if one)

        return cheapest[: count // 2] + sorted(cheapest[count // 2 :], key=familiar, reverse=True)[: count // 2]

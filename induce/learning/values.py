"""Learning the rule for one value, or for the region that holds one group of values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from induce.learning import polish
from induce.learning.cases import Case, Neighbour, varied
from induce.learning.document import Part
from induce.learning.judging import Candidate, Judge
from induce.learning.search import Search, seeds
from induce.learning.steps import Chain, Parts, Step
from induce.learning.study import Study
from induce.learning.traits import shape

CASES_SEARCHED = 20
SEEDS = 4
MAX_ALTERNATIVES = 4
_CLEAR_LEAD = 0.06


@dataclass(frozen=True)
class Task:
    cases: list[Case]
    unlabelled: Parts
    name: str | None
    """The field's last name, or None for a region."""
    claimed: list[Part]
    """The parts that belong to lists beside this field."""
    paths: tuple[str, ...] = ()
    neighbours: tuple[Neighbour, ...] = ()
    shared: frozenset[Step] = frozenset()
    """The first steps of its siblings' rules. Such a step stands once in the file, so it costs less."""


def skeleton(part: Part | None) -> tuple[str, ...]:
    """A part's tags and small words, by which parts that are built differently can be told apart."""
    if part is None:
        return ()
    tokens = part[0].tokens_in(part[1], part[2])[:60]
    text = part[0].source[part[1] : part[2]] if len(tokens) < 8 else ""
    return (*(token.tag for token in tokens), *shape(re.sub(r"<[^>]*>", "", text))[:10])


def run_chains(study: Study, chains: tuple[Chain, ...], part: Part) -> Part | None:
    found = (study.site.run(chain, (part,))[0] for chain in chains)
    return next((one for one in found if not study.site.is_blank(one)), None)


def misses(study: Study, task: Task, rule: Candidate) -> int:
    cases = [case for case in task.cases if case is not rule.slip]
    return sum(study.site.squeezed(run_chains(study, rule.chains, c.part)) not in (c.texts or ("",)) for c in cases)


def learn_value(study: Study, task: Task) -> list[Candidate]:
    """The rules for a value, from the best. Long lists are learned from a sample, to which its errors are added."""

    def kind(case: Case) -> object:
        return bool(case.places), skeleton(case.part), shape(min(case.texts, default=""))[-2:]

    sample = varied(task.cases, kind, CASES_SEARCHED)
    if not any(case.places for case in sample):
        sample += [case for case in task.cases if case.places][:5]
    best: tuple[int, list[Candidate]] | None = None
    for _ in range(3):
        learner = _Learner(study, task, sample)
        ranked = learner.learn()
        if not ranked:
            break
        judge = learner.judge
        wrong = [c for c in task.cases if not judge.is_right(c, run_chains(study, ranked[0].chains, c.part))]
        if best is None or len(wrong) < best[0]:
            best = len(wrong), ranked
        unseen = [case for case in wrong if case not in sample]
        if not unseen:
            break
        sample += varied(unseen, kind, 8)
    if best:
        _note_disputes(study, task, best[1])
    return best[1] if best else []


def _note_disputes(study: Study, task: Task, ranked: list[Candidate]) -> None:
    name = " or ".join(task.paths[:2])
    reading = study.site.squeezed if task.name else bool
    for rival in ranked[1:10]:
        closeness = 1 - (ranked[0].score - rival.score) / _CLEAR_LEAD
        for part, one, other in zip(task.unlabelled, ranked[0].unlabelled, rival.unlabelled, strict=True):
            if part and closeness > 0 and reading(one) != reading(other):
                study.disputes.setdefault(part[0].name, {}).setdefault(name, closeness)


class _Learner:
    def __init__(self, study: Study, task: Task, cases: list[Case]) -> None:
        self.study = study
        self.site = study.site
        self.task = task
        self.cases = cases
        self.parts: Parts = tuple(case.part for case in cases)
        self.judge = Judge(study, cases, task.name, task.claimed, task.neighbours)
        self.judge.shared = task.shared
        self.guards: dict[Step, None] = {}

    def learn(self) -> list[Candidate]:
        pending = [case for case in self.cases if case.places]
        ranked: list[Candidate] = []
        tried: list[Case] = []
        while pending and len(tried) < MAX_ALTERNATIVES:
            seed = min(pending, key=lambda case: len(case.places))
            tried.append(seed)
            fresh = self.judge.rank(list(self._search(seed, pending)))
            ranked = self.judge.rank([*ranked, *fresh, *self._combined(ranked[:2], fresh, pending)])
            ranked = self._improved(ranked)
            outcomes = zip(self.cases, ranked[0].labelled if ranked else [None] * len(self.cases), strict=True)
            pending = [c for c, part in outcomes if c.places and c not in tried and not self.judge.is_right(c, part)]
        if ranked and self.task.name:
            fitting = [one for one in ranked if one.features[1:3] >= ranked[0].features[1:3]][:30]
            ranked = self.judge.rank([*ranked, *(ranked[0].otherwise(other) for other in fitting[1:])])
        if ranked and self.study.settings.observe:
            self.study.settings.observe(self.task, self.judge, ranked)
        return ranked

    def _search(self, seed: Case, pending: list[Case]) -> Iterator[Candidate]:
        cases = [seed, *(case for case in pending if case is not seed)]
        cases += [case for case in self.cases if not case.places][:6]
        for place in seeds(self.study, cases, SEEDS if self.task.name else 2, self.task.name or ""):
            search = Search(self.study, cases, place, self.task.unlabelled)
            goals = search.find_values() if self.task.name else search.find_regions(5)[:24]
            goals = sorted(goals, key=search.priority)[:24]
            self.guards |= dict.fromkeys(search.guards)
            for route in search.routes(goals):
                if self.task.name or (route.chain and route.chain[-1].closing and route.chain[-1].opening != "^"):
                    yield self.judge.candidate(route.chain, self.site.run(route.chain, self.parts), route.unlabelled)

    def _combined(self, best: list[Candidate], fresh: list[Candidate], pending: list[Case]) -> Iterator[Candidate]:
        """Rules that try a new chain before or after the chains that cover the other examples."""

        def mended(candidate: Candidate) -> int:
            outcomes = list(zip(self.cases, candidate.labelled, strict=True))
            right = sum(self.judge.is_right(case, part) for case, part in outcomes if case in pending)
            return right * len(outcomes) - sum(bool(part) and not self.judge.is_right(c, part) for c, part in outcomes)

        for old in best:
            for new in dict.fromkeys([*fresh[:8], *sorted(fresh, key=mended, reverse=True)[:16]]):
                yield old.otherwise(new)
                yield new.otherwise(old)

    def _improved(self, ranked: list[Candidate]) -> list[Candidate]:
        """Climb from the best rules by putting a guard before them or a finishing step after."""
        done: set[tuple[Chain, ...]] = set()
        for width in (3, 1, 1):
            variants: list[Candidate] = []
            for candidate in ranked[:width]:
                if candidate.chains not in done:
                    done.add(candidate.chains)
                    variants += self._variants(candidate)
            if not variants:
                break
            ranked = self.judge.rank(ranked[:60] + variants)
        return ranked

    def _variants(self, candidate: Candidate) -> Iterator[Candidate]:
        chains = candidate.chains
        options = [tuple((guard, *chain) for chain in chains) for guard in sorted(self.guards, key=_cost)[:60]]
        if self.task.name and not any(step.attribute for chain in chains for step in chain):
            examples = self.study.values[self.task.name]
            found = candidate.unlabelled + candidate.labelled
            for step in [*polish.proposals(self.site, examples, found), *self.study.hints]:
                if self.study.allows(step):
                    options.append(tuple((*chain, step) for chain in chains))
                    options += [(*chains[:at], (*chains[at], step), *chains[at + 1 :]) for at in range(1, len(chains))]
        right = self._right(candidate.labelled)
        for option in options:
            labelled = self._run(option, self.parts)
            if self._right(labelled) >= right:
                yield Candidate(option, labelled, self._run(option, self.task.unlabelled))

    def _right(self, labelled: Parts) -> int:
        return sum(map(self.judge.is_right, self.cases, labelled))

    def _run(self, chains: tuple[Chain, ...], parts: Parts) -> Parts:
        blank = self.site.is_blank
        columns = zip(*(self.site.run(chain, parts) for chain in chains), strict=True)
        return tuple(next((part for part in column if not blank(part)), None) for column in columns)


def _cost(step: Step) -> float:
    return step.cost

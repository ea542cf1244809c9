"""Fitting the rule for one value, or for the region that holds one group of values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from induce.learning.context import Context
from induce.learning.fit import contenders
from induce.learning.fit.search import Search
from induce.learning.fit.seeds import seeds
from induce.learning.propose import structure
from induce.learning.propose.cleaning import cleaning_steps
from induce.learning.rankings import OPTIONS_KEPT, Difference, Option, Ranking, Subject
from induce.learning.rivals import contested
from induce.learning.rules import Emit, Learned, Rule, first_of, value_rules
from induce.learning.sampling import skeleton, spread, varied
from induce.learning.score.chances import terms
from induce.learning.score.features import Claimed
from induce.learning.score.scorer import Candidate, Scorer
from induce.learning.score.shapes import shape
from induce.learning.steps import Chain, Chains, Step
from induce.learning.targets import Target
from induce.learning.tasks import Known, Task
from induce.patml import Unit

TARGETS_SEARCHED = 20
ROUNDS = 3
MAX_ALTERNATIVES = 4

_VALUE_SEEDS, _REGION_SEEDS = 4, 2
_COPIES_NAMED = 8
_GOALS = 24
_VARIANTS_KEPT = 60
_RESERVE_READ = 1500
_ODD_READINGS = 20


@dataclass(frozen=True)
class Fit:
    """The rules for a task, from the best."""

    candidates: list[Candidate]
    scorer: Scorer

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    def apart(self) -> "Fit":
        """Without the rules that read another field's value, if one of the others fits the labels as well."""
        taken, best = Claimed(self.scorer.task.known.taken), self.best.standing[:2]
        kept = [
            one for one in self.candidates if one.standing[:2] == best and not any(map(taken.overlap, one.unlabelled))
        ]
        return replace(self, candidates=kept or self.candidates)

    def of_every_item(self) -> "Fit":
        """If a list's labelled items are just its values, the others are too. A rule may clean one, but not drop it."""
        whole = next((one for one in self.candidates if one.chains == ((),) and not one.errors), None)
        kept = [one for one in self.candidates if whole and one.unlabelled.count(None) <= whole.unlabelled.count(None)]
        return replace(self, candidates=kept or self.candidates)

    def learned(self, repeats: bool = False) -> Learned:
        """The best rule for a value."""
        task, reader, chains = self.scorer.task, self.scorer.reader, self.best.chains
        assert task.name, "A region is no value."
        trusted = [target for target in task.targets if target is not self.best.slip]
        misses = sum(reader.squeezed(reader.read(chains, one.fragment)) not in (one.texts or ("",)) for one in trusted)
        cuts = tuple((task.name, step) for chain in chains for step in chain if step.is_cut)
        known = Known(cuts=cuts, taken=tuple(filter(None, self.best.labelled + self.best.unlabelled)))
        rules = partial(value_rules, task.name, repeats=repeats)
        others = contenders.of_a_value(reader, self.best, self.candidates, rules)
        return Learned(
            contested(rules(chains), others, len(task.unlabelled)), misses, known, (self.ranking(self.best),)
        )

    def enclosing(self, region: Candidate, group: Emit) -> tuple[Rule, ...]:
        """The rule that hands one of the regions to a group."""
        task, rules = self.scorer.task, partial(first_of, children=(group,))
        labelled = [target.fragment for target in self.scorer.targets]
        others = contenders.of_a_region(self.scorer.reader, region, self.candidates, rules, labelled, task.unlabelled)
        return contested(rules(region.chains), others, len(task.unlabelled))

    def ranking(self, chosen: Candidate) -> Ranking:
        task, text = self.scorer.task, self.scorer.reader.text
        answer = self.scorer.reader.squeezed if task.name else bool
        best = [chosen, *(one for one in self.candidates if one is not chosen)][:OPTIONS_KEPT]
        contest = self.scorer.contest(best)

        def option(one: Candidate) -> Option:
            chance = contest.chance(self.scorer.ranker, one.features)
            differences = (
                Difference(page.document.name, text(its), text(own))
                for page, its, own in zip(task.unlabelled, one.unlabelled, chosen.unlabelled, strict=True)
                if page and answer(its) != answer(own)
            )
            own_terms = terms(self.scorer.weights, one.features)
            return Option(one.chains, own_terms, chance, one.errors, one.off_mark, next(differences, None))

        subject = Subject.VALUE if task.name else Subject.REGION
        return Ranking(subject, task.paths, tuple(map(option, best)), len(self.candidates))


def fit_value(context: Context, task: Task) -> Fit | None:
    """Many targets are fitted by a sample, to which the best rule's errors are added for another round."""

    def kind(target: Target) -> object:
        return bool(target.places), skeleton(target.fragment), shape(min(target.texts, default=""))[-2:]

    sample = varied(task.targets, kind, TARGETS_SEARCHED)
    if not any(target.places for target in sample):
        sample += [target for target in task.targets if target.places][:5]
    fits: list[tuple[int, Fit]] = []
    while len(fits) < ROUNDS and any(target.places for target in sample):
        scorer = Scorer(context, task, sample)
        if not (ranked := _Round(scorer).candidates()):
            break
        read = context.reader.read
        wrong = [one for one in task.targets if not scorer.is_right(one, read(ranked[0].chains, one.fragment))]
        fits.append((len(wrong), Fit(ranked, scorer)))
        if not (unseen := [target for target in wrong if target not in sample]):
            break
        sample = sample + varied(unseen, kind, 8)
    return _with_odd_readings(min(fits, key=lambda entry: entry[0])[1]) if fits else None


def _with_odd_readings(fit: Fit) -> Fit:
    """Rank again with the fragments outside the sample in which the best rule reads something odd."""
    scorer = fit.scorer
    task, reader, vocabulary = scorer.task, scorer.reader, scorer.vocabulary
    if vocabulary is None or len(task.reserve) <= len(task.unlabelled):
        return fit
    sampled = set(task.unlabelled)
    others = tuple(one for one in spread(task.reserve, _RESERVE_READ) if one not in sampled)
    texts = dict(zip(others, map(reader.text, reader.read_all(fit.best.chains, others)), strict=True))
    odd = [one for one, text in texts.items() if text and vocabulary.is_odd(text)]
    if not odd:
        return fit
    added = varied(odd, lambda one: shape(texts[one]), _ODD_READINGS)
    wider = Scorer(scorer.context, replace(task, unlabelled=(*task.unlabelled, *added)), scorer.targets)
    return Fit(_Round(wider).again(fit.candidates[:_VARIANTS_KEPT]), wider)


class _Round:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.context, self.reader, self.task, self.targets = scorer.context, scorer.reader, scorer.task, scorer.targets
        self.fragments = tuple(target.fragment for target in self.targets)
        self.limits: dict[Step, None] = {}

    def candidates(self) -> list[Candidate]:
        """Search from one example, and then from each that the best rule so far gets wrong."""
        pending = [target for target in self.targets if target.places]
        ranked: list[Candidate] = []
        tried: list[Target] = []
        while pending and len(tried) < MAX_ALTERNATIVES:
            first = min(pending, key=lambda target: len(target.places))
            tried.append(first)
            fresh = self.scorer.rank(list(self._from_structure(first)))
            if ranked or not self._is_beyond_doubt(fresh):
                fresh = self.scorer.rank([*fresh, *self._search(first, pending)])
            ranked = self._improved(self.scorer.rank([*ranked, *fresh, *self._combined(ranked[:2], fresh, pending)]))
            right = {
                one.target for best in ranked[:1] for one in self.scorer.outcomes(best) if self.scorer.is_right(*one)
            }
            pending = [target for target in self.targets if target.places and target not in (*tried, *right)]
        if ranked and self.task.name:
            ranked = self.scorer.rank([*ranked, *self._with_fallbacks(ranked)])
        if ranked and self.context.settings.observe:
            self.context.settings.observe(self.scorer, ranked)
        return ranked

    def _is_beyond_doubt(self, ranked: list[Candidate]) -> bool:
        """Whether the best rule obeys the labels, and another copy of the value confirms it on every other page."""
        if not (ranked and self.task.unlabelled) or ranked[0].standing[:2] != (0, 0) or ranked[0].slip:
            return False
        best, *others = ranked

        def confirms(other: Candidate) -> bool:
            pairs = zip(best.unlabelled, other.unlabelled, strict=True)
            squeezed = self.reader.squeezed
            return all(one and two and not one.overlaps(two) and squeezed(one) == squeezed(two) for one, two in pairs)

        return any(map(confirms, others))

    def again(self, earlier: list[Candidate]) -> list[Candidate]:
        """Rank and improve the rules of another round."""
        return self._improved(self.scorer.rank([self._candidate(one.chains) for one in earlier]))

    def _candidate(self, chains: Chains) -> Candidate:
        read = self.reader.read_all
        return Candidate(chains, read(chains, self.fragments), read(chains, self.task.unlabelled))

    def _from_structure(self, first: Target) -> Iterator[Candidate]:
        """The rules of one step that read a copy of the first value."""
        if self.task.name and self.scorer.is_right(first, first.fragment):
            yield self._candidate(((),))
        seen = [place for place in first.places if not place.is_in_tag][:_COPIES_NAMED]
        unseen = [place for place in first.places if place.is_in_tag][: 2 * _COPIES_NAMED]
        for place in seen + unseen if self.task.name else ():
            for step in structure.to_value(self.reader, first.fragment, place):
                found = self.reader.of(step)[first.fragment]
                if found and found.holds(place) and self.scorer.is_right(first, found):
                    yield self._candidate(((step,),))

    def _search(self, first: Target, pending: list[Target]) -> Iterator[Candidate]:
        name = self.task.name
        empty = [target for target in self.targets if not target.places]
        targets = [first, *(target for target in pending if target is not first), *empty[:6]]
        for seed in seeds(self.context.describer, targets, name or "", _VALUE_SEEDS if name else _REGION_SEEDS):
            search = Search(self.context, targets, seed, self.task.unlabelled)
            if name:
                goals = search.find_values(self.context.hints[name], self.task.known.cuts_for(name))
            else:
                goals = search.find_regions(expansions=5)
            self.limits |= dict.fromkeys(search.limits)
            routes = search.routes(sorted(goals, key=search.priority)[:_GOALS])
            yield from (self._candidate((route.chain,)) for route in routes if name or _is_enclosed(route.chain))

    def _combined(self, best: list[Candidate], fresh: list[Candidate], pending: list[Target]) -> Iterator[Candidate]:
        """Rules that try a new chain before or after the chains that cover the other examples."""

        def mended(candidate: Candidate) -> tuple[int, int]:
            outcomes = self.scorer.outcomes(candidate)
            right = sum(self.scorer.is_right(*one) for one in outcomes if one.target in pending)
            return right, -sum(bool(one.found) and not self.scorer.is_right(*one) for one in outcomes)

        for old in best:
            for new in dict.fromkeys([*fresh[:8], *sorted(fresh, key=mended, reverse=True)[:16]]):
                yield old.otherwise(new)
                yield new.otherwise(old)

    def _with_fallbacks(self, ranked: list[Candidate]) -> list[Candidate]:
        """The best rule, followed by each that fits as well, for the pages where it finds nothing."""
        best, *others = ranked
        fitting = [one for one in others if one.errors <= best.errors]
        return [best.otherwise(other) for other in fitting[:29]]

    def _improved(self, ranked: list[Candidate]) -> list[Candidate]:
        """Climb from the best rules by putting a limit before them or a cleaning step after."""
        done: set[Chains] = set()
        for width in (3, 1, 1):
            variants: list[Candidate] = []
            for candidate in ranked[:width]:
                if candidate.chains not in done:
                    done.add(candidate.chains)
                    right = self.scorer.count_right(candidate.labelled)
                    variants += (
                        self._candidate(chains)
                        for chains in (*self._limited(candidate), *self._cleaned(candidate))
                        if self.scorer.count_right(self.reader.read_all(chains, self.fragments)) >= right
                    )
            if not variants:
                break
            ranked = self.scorer.rank(ranked[:_VARIANTS_KEPT] + variants)
        return ranked

    def _limited(self, candidate: Candidate) -> Iterator[Chains]:
        is_json = any(step.unit is Unit.JSON for chain in candidate.chains for step in chain)
        for limit in [] if is_json else sorted(self.limits, key=lambda step: step.cost)[:_VARIANTS_KEPT]:
            yield tuple((limit, *chain) for chain in candidate.chains)

    def _cleaned(self, candidate: Candidate) -> Iterator[Chains]:
        name, chains = self.task.name, candidate.chains
        if (
            not name
            or self.fragments[0].is_in_tag
            or any(step.attribute or step.unit is Unit.JSON for chain in chains for step in chain)
        ):
            return
        readings = candidate.unlabelled + candidate.labelled
        for step in [*cleaning_steps(self.context, name, readings), *self.task.known.cuts_for(name)]:
            yield tuple((*chain, step) for chain in chains)
            yield from ((*chains[:at], (*chains[at], step), *chains[at + 1 :]) for at in range(1, len(chains)))


def _is_enclosed(chain: Chain) -> bool:
    """Whether a chain's last step says both where its region starts and where it ends."""
    return bool(chain and chain[-1].anchors and chain[-1].is_closed)

"""Ranking the rules that fit the examples by what they find where there are no labels.

Each reading gets a probability of being right, from how it differs from the examples. Those probabilities give the F1
that the rule can be expected to reach, which is weighed with its fit and its cost.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from induce.learning.context import Context
from induce.learning.matching import Readings
from induce.learning.score.features import Claimed, Profile
from induce.learning.score.names import resemblance
from induce.learning.score.vocabulary import Vocabulary
from induce.learning.steps import Chains, cost_of
from induce.learning.targets import Target
from induce.learning.tasks import Task
from induce.pages.document import Fragment
from induce.pages.text import Token

_MAX_REFERENCES = 40
# The examples count as so many pages that every rule gets right, so that a few odd pages cannot buy a complicated rule.
_PRIOR_PAGES = 6
# Rules that read one copy of the examples are hardly independent, so n of them have n to this power of a vote together.
_INDEPENDENCE = 0.2
# A rule's vote shrinks by this for each example that it misses and another gets.
_VOTE_AFTER_A_MISS = 0.1
# Reading the same text on every page is less odd where the examples all have one text too.
_CONSTANT_LIKE_THE_EXAMPLES = 0.4
_TOKENS_READ = 200


class RuleFeatures(NamedTuple):
    expected: float = 0.0
    """The F1 that it can be expected to have on the unlabelled pages."""
    fit: float = 0.0
    """Its F1 on the examples that have a value."""
    spurious: float = 0.0
    """How often it finds something on those that have none."""
    cost: float = 0.0
    alternatives: float = 0.0
    constant: float = 0.0
    off_mark: float = 0.0
    """How often it reads another copy of a value than the one that was marked."""
    intruders: float = 0.0
    slip: float = 0.0
    """Whether it takes one label for a mistake."""
    in_title: float = 0.0
    named: float = 0.0
    """How nearly the caption, class or id that it anchors on is the field's name."""
    variety: float = 0.0
    gaps: float = 0.0

    @property
    def trust(self) -> float:
        """The log of how far its finding something shows that there is something to find."""
        return 6 * (self.fit - self.spurious) - 2 * self.intruders - 1.5 * self.slip


@dataclass(eq=False)
class Candidate:
    """A rule, and what it reads."""

    chains: Chains
    labelled: Readings
    unlabelled: Readings
    score: float = 0.0
    features: RuleFeatures = field(default=RuleFeatures(), repr=False)
    slip: Target | None = None
    """The example that it takes for mislabelled."""

    @property
    def cost(self) -> float:
        return sum(map(cost_of, self.chains))

    def otherwise(self, other: "Candidate") -> "Candidate":
        def either(first: Readings, second: Readings) -> Readings:
            return tuple(one or two for one, two in zip(first, second, strict=True))

        labelled, unlabelled = either(self.labelled, other.labelled), either(self.unlabelled, other.unlabelled)
        return Candidate(self.chains + other.chains, labelled, unlabelled)


class Outcome(NamedTuple):
    target: Target
    found: Fragment | None


def _start(reading: Fragment | None) -> int | None:
    return reading.start if reading else None


class Scorer:
    """Ranks the candidates for one task, on some of its targets."""

    def __init__(self, context: Context, task: Task, targets: list[Target]) -> None:
        self.context = context
        self.reader = context.reader
        self.task = task
        self.targets = targets
        self.ranker = context.settings.ranker
        texts = [self.reader.text(target.places[0]) for target in targets if target.places]
        rivals = {one.name for one in task.neighbours}
        self.vocabulary = Vocabulary(context, task.name, texts, rivals) if task.name else None
        # Two regions that start at one place are the same answer, wherever they end.
        self.answer: Callable[[Fragment | None], Hashable] = self.reader.squeezed if task.name else _start
        self.varies = len(set(texts)) > 1
        self.is_always_there = bool(task.name) and len(texts) == len(targets) > 2 and targets[0].fragment.start == 0
        self._claimed = Claimed(task.known.claimed)
        self._profiles: dict[object, Profile] = {}

    def is_right(self, target: Target, found: Fragment | None) -> bool:
        if not target.places:
            return found is None
        return self.reader.squeezed(found) in target.texts if target.texts else target.place_in(found) is not None

    def count_right(self, labelled: Readings) -> int:
        return sum(map(self.is_right, self.targets, labelled))

    def outcomes(self, candidate: Candidate) -> list[Outcome]:
        return list(map(Outcome, self.targets, candidate.labelled))

    def profile(self, candidate: Candidate) -> Profile:
        """The profile of the examples that a candidate reproduces."""
        pairs = zip(self.targets, candidate.labelled, strict=True)
        examples = [found for target, found in pairs if found and self.is_right(target, found)][:_MAX_REFERENCES]
        key = tuple((one.document, self.context.describer.traits(one)) for one in examples)
        if key not in self._profiles:
            self._profiles[key] = Profile(self.context, examples, self.vocabulary, self.task.neighbours, self._claimed)
        return self._profiles[key]

    def rank(self, candidates: list[Candidate]) -> list[Candidate]:
        """Score the candidates that differ, and return them from the best. Of those that read alike, the cheapest."""
        distinct: dict[tuple[object, ...], Candidate] = {}
        for one in sorted(candidates, key=lambda candidate: candidate.cost):
            readings = one.labelled + one.unlabelled
            read = map(self.reader.squeezed, readings) if self.vocabulary else readings
            distinct.setdefault((*map(_start, one.labelled), *read), one)
        candidates = list(distinct.values())
        for candidate in candidates:
            if not candidate.features.fit:
                candidate.slip = self.slip(candidate)
                candidate.features = self._features(candidate)
        for candidate, expected in zip(candidates, self._expected(candidates) if candidates else (), strict=True):
            candidate.features = candidate.features._replace(expected=expected)
            candidate.score = sum(self.terms(candidate).values())
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def terms(self, candidate: Candidate) -> dict[str, float]:
        """What each feature adds to a candidate's score."""
        return {name: self.ranker.rule[name] * value for name, value in candidate.features._asdict().items()}

    def votes(self, candidates: list[Candidate]) -> list[list[float]]:
        """For each unlabelled reading of each candidate, the share of the candidates that read the same there."""
        copies = [tuple(map(_start, candidate.labelled)) for candidate in candidates]
        sizes = Counter(copies)
        right = [self.count_right(candidate.labelled) for candidate in candidates]
        best = max(right)
        weights = [
            sizes[copy] ** (_INDEPENDENCE - 1) * _VOTE_AFTER_A_MISS ** (best - own)
            for copy, own in zip(copies, right, strict=True)
        ]
        total = sum(weights)
        columns = []
        for column in zip(*(candidate.unlabelled for candidate in candidates), strict=True):
            answers = list(map(self.answer, column))
            tally = dict.fromkeys(answers, 0.0)
            for answer, weight in zip(answers, weights, strict=True):
                tally[answer] += weight
            columns.append([tally[answer] / total for answer in answers])
        return [[column[row] for column in columns] for row in range(len(candidates))]

    def _odds(self, candidates: list[Candidate]) -> list[list[float]]:
        """For each candidate, the odds that each of its unlabelled readings is right."""
        vote = self.ranker.reading["votes"]
        most_trust = max(candidate.features.trust for candidate in candidates)
        rows = []
        for candidate, shares in zip(candidates, self.votes(candidates), strict=True):
            logit, trust = self.profile(candidate).logit, math.exp(candidate.features.trust - most_trust)
            pairs = zip(candidate.unlabelled, shares, strict=True)
            rows.append([trust * math.exp(logit(found) + vote * share) if found else 0.0 for found, share in pairs])
        return rows

    def _expected(self, candidates: list[Candidate]) -> list[float]:
        """Each candidate's expected F1. The readings of one fragment compete: at most one of them is right."""
        right = [0.0] * len(candidates)
        true = 0.0
        for index, column in enumerate(zip(*self._odds(candidates), strict=True)):
            answers = [self.answer(candidate.unlabelled[index]) for candidate in candidates]
            best = max(column)
            favourite = answers[column.index(best)]
            second = max((odds for odds, answer in zip(column, answers, strict=True) if answer != favourite), default=0)
            true += best / (1 + best)
            for row, (odds, answer) in enumerate(zip(column, answers, strict=True)):
                right[row] += odds / (1 + odds + (second if answer == favourite else best))
        counts = (len(one.unlabelled) - one.unlabelled.count(None) for one in candidates)
        return [(2 * hits + _PRIOR_PAGES) / (n + true + _PRIOR_PAGES) for hits, n in zip(right, counts, strict=True)]

    def _features(self, candidate: Candidate) -> RuleFeatures:
        """All but `expected`, which depends on the other candidates."""
        outcomes = [one for one in self.outcomes(candidate) if one.target is not candidate.slip]
        wanted = [one for one in outcomes if one.target.places]
        right = sum(self.is_right(*one) for one in wanted)
        spurious = sum(found is not None for target, found in outcomes if not target.places)
        texts = [self.reader.squeezed(found) for found in candidate.unlabelled if found] if self.vocabulary else []
        is_constant = len(texts) > 2 and len(set(texts)) == 1
        off_mark = [not one.start < target.marked.end <= one.end for target, one in outcomes if target.marked and one]
        anchors = [step.anchors[0] for step in candidate.chains[0] if step.anchors and not step.is_guard]
        first = outcomes[0].found
        holder = first.document.dom.around(first.start, first.start + 1) if first else None
        return RuleFeatures(
            fit=2 * right / (len(wanted) + sum(one.found is not None for one in wanted)),
            spurious=spurious / (len(wanted) + spurious),
            cost=candidate.cost,
            alternatives=len(candidate.chains) - 1,
            constant=is_constant * (1.0 if self.varies else _CONSTANT_LIKE_THE_EXAMPLES),
            off_mark=sum(off_mark) / max(1, len(off_mark)),
            intruders=0.0 if self.vocabulary else max(map(self._intruders, outcomes)),
            slip=candidate.slip is not None,
            in_title=holder is not None and holder.tag == "title",
            named=max((resemblance(anchor.text, self.task.name or "") for anchor in anchors), default=0.0),
            variety=(len(set(texts)) + 1) / (len(texts) + 1) if self.is_always_there else 1.0,
            gaps=1 - len(texts) / len(candidate.unlabelled) if self.is_always_there and candidate.unlabelled else 0.0,
        )

    def slip(self, candidate: Candidate) -> Target | None:
        """The one example that contradicts a rule, if what the rule finds there stands exactly as the others do."""
        outcomes = self.outcomes(candidate)
        wrong = [one for one in outcomes if not self.is_right(*one)]
        if len(wrong) != 1:
            return None
        ((target, found),) = wrong
        if not found or sum(bool(other.places) for other in self.targets if other is not target) < 2:
            return None
        # A value that overlaps the label shows a bad cut, not a bad label.
        if any(map(found.overlaps, target.places)):
            return None
        # A rule that reads the same text everywhere agrees with the other examples by chance.
        if self.varies and target.places and len({self.reader.squeezed(one) for _, one in outcomes if one}) == 1:
            return None
        profile = self.profile(candidate)
        return target if profile.is_in_place(found) and profile.logit(found) > 0 else None

    def _intruders(self, outcome: Outcome) -> float:
        """How much a region holds that is not its group's: other captions, and any text before the values."""
        region, place = outcome.found, outcome.target.place_in(outcome.found)
        if not (region and place):
            return 0.0
        before = [token.text for token in _whole_texts(region.at(region.start, place.start))]
        after = [token.text for token in _whole_texts(region.at(place.end, region.end))]
        head = region.document.token_at(region.start)
        if head and not head.tag and head.start < region.start and head.end <= place.start:
            before.append(self.reader.text(region.at(region.start, head.end)))
        captions = sum(bool(self.context.template.caption_in(text)) for text in after)
        return math.log1p(sum(len(text) > 2 for text in before) + captions + max(0, len(after) - 4) / 2)


def _whole_texts(fragment: Fragment) -> list[Token]:
    tokens = fragment.document.tokens_in(fragment.start, fragment.end, _TOKENS_READ)
    return [token for token in tokens if not token.tag and fragment.start <= token.start and token.end <= fragment.end]

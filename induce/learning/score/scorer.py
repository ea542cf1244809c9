"""Ranking the rules that fit the examples by what they find where there are no labels.

Each reading gets a probability of being right, from how it differs from the examples. Those probabilities give the F1
that the rule can be expected to reach, which is weighed with how the rule is built. Labels are constraints: a rule that
reproduces more of them, at the places that were marked, comes first whatever its score.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import NamedTuple

from induce.learning.context import Context
from induce.learning.matching import Readings
from induce.learning.rankings import Subject
from induce.learning.score import expectation
from induce.learning.score.build import against_evidence, build_features, own_object
from induce.learning.score.captions import OwnCaptions
from induce.learning.score.chances import Contest
from induce.learning.score.features import Claimed, Profile
from induce.learning.score.vocabulary import Vocabulary
from induce.learning.steps import Chains, cost_of
from induce.learning.targets import Target
from induce.learning.tasks import Task
from induce.models.ranker import weighed
from induce.pages.document import Fragment
from induce.pages.text import Token, squeeze

_MAX_REFERENCES = 40
# A rule's vote shrinks by this for each example that it misses and another gets.
_VOTE_AFTER_A_MISS = 0.1
# Reading the same text on every page is less odd where the examples all have one text too.
_CONSTANT_LIKE_THE_EXAMPLES = 0.4
_CLEARLY_BETTER = 0.1
_LETTERS_OF_AN_OPENING = 4
_TOKENS_READ = 200

Votes = tuple[float, float]
"""The share of the rules that read the same text, and the share that read one which starts the same. A rule that alone
drops a footnote has few of the first and all of the second."""


@dataclass(eq=False)
class Candidate:
    """A rule, and what it reads."""

    chains: Chains
    labelled: Readings
    unlabelled: Readings
    score: float = 0.0
    features: dict[str, float] = field(default_factory=dict, repr=False)
    errors: int = 0
    """How many labels it fails to reproduce."""
    off_mark: int = 0
    """How often it reads another copy of a value than the one that was marked."""
    slip: Target | None = None
    """The example that it takes for mislabelled."""
    is_refuted: bool = False
    """Whether a rule that obeys that example reads the other pages better, which shows that it was no slip."""
    odds: list[float] = field(default_factory=list, repr=False)
    """That each unlabelled reading is right."""
    twin: Chains = ()
    """The cheapest rule that reads the same by other anchors."""

    @property
    def cost(self) -> float:
        return sum(map(cost_of, self.chains))

    @property
    def standing(self) -> tuple[int, int, float]:
        return -self.errors - self.is_refuted, -self.off_mark, self.score

    def otherwise(self, other: "Candidate") -> "Candidate":
        def either(first: Readings, second: Readings) -> Readings:
            return tuple(one or two for one, two in zip(first, second, strict=True))

        labelled, unlabelled = either(self.labelled, other.labelled), either(self.unlabelled, other.unlabelled)
        return Candidate(self.chains + other.chains, labelled, unlabelled)


class Outcome(NamedTuple):
    target: Target
    found: Fragment | None


@lru_cache(maxsize=50_000)
def _opening(answer: Hashable) -> Hashable:
    return (
        "".join(filter(str.isalnum, answer[: 3 * _LETTERS_OF_AN_OPENING]))[:_LETTERS_OF_AN_OPENING]
        if isinstance(answer, str)
        else answer
    )


def _start(reading: Fragment | None) -> int | None:
    return reading.start if reading else None


def _anchors(chains: Chains) -> set[object]:
    """What a rule's first steps go by."""
    return {anchor for chain in chains for step in chain[:1] for anchor in step.anchors or (step.expression,)}


class Scorer:
    """Ranks the candidates for one task, on some of its targets."""

    def __init__(self, context: Context, task: Task, targets: list[Target]) -> None:
        self.context = context
        self.reader = context.reader
        self.task = task
        self.targets = targets
        self.ranker = context.settings.ranker
        self.weights = self.ranker.of_values(len(context.template.documents)) if task.name else self.ranker.region
        texts = [self.reader.text(target.places[0]) for target in targets if target.places]
        rivals = {one.name for one in task.neighbours}
        self.vocabulary = Vocabulary(context, task.name, texts, rivals) if task.name else None
        # Two regions that start at one place are the same answer, wherever they end.
        self.answer: Callable[[Fragment | None], Hashable] = self.reader.squeezed if task.name else _start
        self.varies = len(set(texts)) > 1
        self.is_on_every_page = len(texts) == len(targets) and targets[0].fragment.start == 0
        self._texts = set(map(squeeze, texts))
        self._name = task.name or task.paths[0].rpartition(".")[2]
        self._claimed = Claimed(task.known.claimed)
        self._taken = Claimed(task.known.taken)
        self._captions = cache(partial(OwnCaptions, context, task.paths))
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
            neighbours = self.task.neighbours
            self._profiles[key] = Profile(
                self.context, examples, self.vocabulary, neighbours, self._claimed, self._taken
            )
        return self._profiles[key]

    def rank(self, candidates: list[Candidate]) -> list[Candidate]:
        """Score the candidates that differ, and return them from the best. Of those that read alike, the cheapest."""
        distinct: dict[tuple[object, ...], Candidate] = {}
        for one in sorted(candidates, key=lambda candidate: candidate.cost):
            readings = one.labelled + one.unlabelled
            read = map(self.reader.squeezed, readings) if self.vocabulary else readings
            kept = distinct.setdefault((*map(_start, one.labelled), *read), one)
            if not kept.twin and kept is not one and _anchors(kept.chains).isdisjoint(_anchors(one.chains)):
                kept.twin = one.chains
        candidates = list(distinct.values())
        if not candidates:
            return []
        for candidate in candidates:
            if not candidate.features:
                self._describe(candidate)
        votes = self.votes(candidates)
        for candidate, odds in zip(candidates, self._odds(candidates, votes), strict=True):
            candidate.odds = odds
        expected = expectation.of_values([one.odds for one in candidates], self.answers(candidates))
        obedient = [own for one, own in zip(candidates, expected, strict=True) if not (one.slip or one.errors)]
        for candidate, own, shares in zip(candidates, expected, votes, strict=True):
            candidate.is_refuted = bool(candidate.slip) and own < max(obedient, default=0) - _CLEARLY_BETTER
            candidate.features |= {"expected": own, "agreement": sum(same for same, _ in shares) / max(1, len(shares))}
            candidate.score = weighed(self.weights, candidate.features)
        return sorted(candidates, key=lambda candidate: candidate.standing, reverse=True)

    def contest(self, ranked: list[Candidate]) -> Contest:
        subject, pages = Subject.VALUE if self.task.name else Subject.REGION, len(self.context.template.documents)
        return Contest(subject, sum(bool(one.places) for one in self.targets), pages, [one.features for one in ranked])

    def answers(self, candidates: list[Candidate]) -> list[list[Hashable]]:
        return [list(map(self.answer, candidate.unlabelled)) for candidate in candidates]

    def votes(self, candidates: list[Candidate]) -> list[list[Votes]]:
        """For each unlabelled reading of each candidate, the share of the candidates that agree with it."""
        copies = [tuple(map(_start, candidate.labelled)) for candidate in candidates]
        sizes = Counter(copies)
        right = [self.count_right(candidate.labelled) for candidate in candidates]
        best = max(right)
        weights = [
            sizes[copy] ** (expectation.INDEPENDENCE - 1) * _VOTE_AFTER_A_MISS ** (best - own)
            for copy, own in zip(copies, right, strict=True)
        ]
        total = sum(weights)

        def shares(answers: list[Hashable]) -> list[float]:
            tally = dict.fromkeys(answers, 0.0)
            for answer, weight in zip(answers, weights, strict=True):
                tally[answer] += weight
            return [tally[answer] / total for answer in answers]

        columns = []
        for column in zip(*(candidate.unlabelled for candidate in candidates), strict=True):
            answers = list(map(self.answer, column))
            columns.append(list(zip(shares(answers), shares(list(map(_opening, answers))), strict=True)))
        return [[column[row] for column in columns] for row in range(len(candidates))]

    def distrust(self, candidates: list[Candidate]) -> list[dict[str, float]]:
        """The features that all the readings of a candidate share: how far it falls short of the others."""
        own = [
            {"misfit": one["spurious"] - one["fit"], "intruders": one.get("intruders", 0.0), "slip": one["slip"]}
            for one in (candidate.features for candidate in candidates)
        ]
        best = min(own, key=lambda one: (one["misfit"], one["slip"], one["intruders"]))
        return [{name: value - best[name] for name, value in one.items()} for one in own]

    def _odds(self, candidates: list[Candidate], votes: list[list[Votes]]) -> list[list[float]]:
        """For each candidate, the odds that each of its unlabelled readings is right."""
        weights = self.ranker.reading
        same, alike, rows = weights["votes"], weights["near_votes"], []
        for candidate, shares, distrust in zip(candidates, votes, self.distrust(candidates), strict=True):
            logit, shift = self.profile(candidate).logit, weighed(weights, distrust) - weights["bias"]
            pairs = zip(candidate.unlabelled, (same * one + alike * two for one, two in shares), strict=True)
            rows.append([math.exp(logit(found) + shift + support) if found else 0.0 for found, support in pairs])
        return rows

    def _describe(self, candidate: Candidate) -> None:
        """Set all that does not depend on the other candidates."""
        candidate.slip = self.slip(candidate)
        outcomes = [one for one in self.outcomes(candidate) if one.target is not candidate.slip]
        wanted = [one for one in outcomes if one.target.places]
        right = sum(self.is_right(*one) for one in wanted)
        spurious = sum(found is not None for target, found in outcomes if not target.places)
        # A region where its group is absent breaks no label, so long as the rules inside find nothing there.
        candidate.errors = len(wanted) - right + (spurious if self.vocabulary else 0)
        candidate.off_mark = sum(not one.overlaps(target.marked) for target, one in outcomes if target.marked and one)
        candidate.features = build_features(candidate.chains, self._name, self.context.keywords.get(self._name, ()))
        candidate.features |= {
            "fit": 2 * right / (len(wanted) + sum(one.found is not None for one in wanted)),
            "spurious": spurious / (len(wanted) + spurious),
            "slip": candidate.slip is not None,
        }
        if self.vocabulary:
            candidate.features |= self._value_features(candidate, wanted[0].found)
        else:
            candidate.features["intruders"] = max(map(self._intruders, outcomes))
        candidate.features = against_evidence(candidate.features, len(self.task.unlabelled))

    def _value_features(self, candidate: Candidate, first: Fragment | None) -> dict[str, float]:
        texts = [self.reader.squeezed(found) for found in candidate.unlabelled if found]
        is_constant = len(texts) > 2 and len(set(texts)) == 1
        shown = next((token for token in first.tokens if not token.tag), None) if first else None
        holder = first.document.dom.around(shown.start, shown.end) if first and shown else None
        is_always_there = self.is_on_every_page and len(self.targets) > 2
        return {
            "own_object": own_object(self.context, candidate.chains[0], first),
            "constant": is_constant * (1.0 if self.varies else _CONSTANT_LIKE_THE_EXAMPLES),
            "echo": sum(text in self._texts for text in texts) / max(1, len(texts)),
            "follows_value": any(
                step.names_value(self.reader.text(found))
                for found in candidate.labelled[:_MAX_REFERENCES]
                if found
                for chain in candidate.chains
                for step in chain
            ),
            "in_title": holder is not None and holder.tag == "title",
            "in_heading": holder is not None and holder.nearest("h1") is not None,
            "variety": (len(set(texts)) + 1) / (len(texts) + 1) if is_always_there and self.varies else 1.0,
        } | self._by_presence(candidate, is_always_there)

    def _by_presence(self, candidate: Candidate, is_always_there: bool) -> dict[str, float]:
        """How often a rule finds nothing where it should find something, and the reverse."""
        examples = tuple(filter(None, candidate.labelled[:_MAX_REFERENCES]))
        captions = self._captions(examples)
        total = max(1, len(candidate.unlabelled))
        pairs = zip(self.task.unlabelled, candidate.unlabelled, strict=True)
        empty = [page for page, found in pairs if page and not found and self.is_on_every_page]
        claimed = self.profile(candidate).claimed
        readings = filter(None, candidate.unlabelled)
        strays = sum(one in claimed or (bool(captions) and not captions.are_over(one)) for one in readings) / total
        if not captions:
            return {"gaps" if is_always_there else "sparse": len(empty) / total, "strays": strays}
        # A page that lacks a value's caption has said that it lacks the value.
        unread = sum(map(captions.stand_on_page_of, empty))
        return {"unread": unread / total, "named_gaps": (len(empty) - unread) / total, "strays": strays}

    def slip(self, candidate: Candidate) -> Target | None:
        """The one example that contradicts a rule, if what the rule finds there stands exactly as the others do."""
        outcomes = self.outcomes(candidate)
        wrong = [one for one in outcomes if not self.is_right(*one)]
        if len(wrong) != 1:
            return None
        ((target, found),) = wrong
        if target.fragment.document.name in self.context.corrected:
            return None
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

"""Ranking the rules that fit the examples by what they find where there are no labels.

Each part that a rule finds gets a probability of being right, from how it differs from the examples. Those
probabilities give the F1 that the rule can be expected to reach, which is weighed with its fit and its cost.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from operator import mul

from induce.learning.cases import Case, Neighbour
from induce.learning.document import Part
from induce.learning.steps import Chain, Parts, Step, cost_of
from induce.learning.study import Study
from induce.learning.traits import (
    PLACE_TRAITS,
    TEXT_TRAITS,
    TRAITS,
    fingerprint,
    resemblance,
    surprise,
    text_traits,
    words,
)

PART_FEATURES: tuple[str, ...] = (*TRAITS, "unlike", "rival", "rival_words", "known_words", "longer", "shorter")
PART_FEATURES += ("template", "claimed")
PART_FEATURES += ("new_words", "dangling", "unbalanced", "cut_start", "cut_end", "taken_caption", "taken_tags")
RULE_FEATURES: tuple[str, ...] = (
    "expected",
    "fit",
    "spurious",
    "cost",
    "alternatives",
    "constant",
    "off_mark",
    "intruders",
    "slip",
)
RULE_FEATURES += ("in_title", "named", "variety", "gaps")

_FIRST_TEXT_TRAIT = len(TRAITS) - len(TEXT_TRAITS)
_AT = {name: index for index, name in enumerate(PART_FEATURES)}
_MAX_REFERENCES = 40
_ANCHOR_NAME = re.compile(r'"[^"]*"|(?<=of class )\S+')
_YEAR = re.compile(r"\b(?:1[0-9]|20)[0-9]{2}\b")
# The examples count as so many pages that every rule gets right, so that a few odd pages cannot buy a complicated rule.
_PRIOR = 6
_TRUST = [{"fit": 6, "spurious": -6, "intruders": -2, "slip": -1.5}.get(name, 0) for name in RULE_FEATURES[1:]]


@dataclass(eq=False)
class Candidate:
    """Chains that are tried in order, and what they yield."""

    chains: tuple[Chain, ...]
    labelled: Parts
    unlabelled: Parts
    score: float = 0.0
    features: tuple[float, ...] = field(default=(), repr=False)
    slip: Case | None = None
    """The example that it takes for mislabelled."""

    @property
    def cost(self) -> float:
        return sum(map(cost_of, self.chains))

    def otherwise(self, other: "Candidate") -> "Candidate":
        def either(first: Parts, second: Parts) -> Parts:
            return tuple(one or two for one, two in zip(first, second, strict=True))

        return Candidate(
            self.chains + other.chains, either(self.labelled, other.labelled), either(self.unlabelled, other.unlabelled)
        )


def _alike(text: str, others: list[frozenset[object]]) -> float:
    own = fingerprint(text)
    return max((len(own & other) / len(own | other) for other in others), default=0.0)


def _is_date(text: str) -> bool:
    return len(text) < 32 and bool(_YEAR.search(text)) and len(words(text)) < 4


class Vocabulary:
    """What the values of one field look like, and those of its neighbours, which can take its place."""

    def __init__(self, study: Study, name: str, own: list[str], beside: set[str]) -> None:
        self.site = study.site
        own = list(
            dict.fromkeys([*own, *(value for kin in sorted(study.kin(name) - beside) for value in study.values[kin])])
        )
        self.is_date = 2 * sum(map(_is_date, own)) > len(own)
        rivals = [value for other in sorted(beside) for value in study.values[other]]
        self.dates_are_rivals = not any(map(_YEAR.search, own)) and any(map(_is_date, rivals))
        self.traits = [surprise(list(column)) for column in zip(*map(text_traits, own), strict=True)]
        self.shapes, self.rival_shapes = (list(dict.fromkeys(map(fingerprint, texts)))[:100] for texts in (own, rivals))
        self.words, self.rival_words = (frozenset().union(*map(words, texts)) for texts in (own, rivals))
        self.shortest, self.longest = min(map(len, own)), max(map(len, own))
        self.dangling_starts = set(",;:|=-+*)]/") - {text[0] for text in own}
        self.dangling_ends = set(",;:|=-+*([/") - {text[-1] for text in own}
        self.marks = set("".join(own))
        self.certainty = len(own) / (len(own) + 2)
        self._features: dict[str, tuple[float, ...]] = {}

    def _is_bare(self, text: str) -> bool:
        """Whether a date has no marks or words that belong to what stands beside it."""
        marks = set(re.findall(r"[^\w\s/-]", text))
        ends_right = text[0].isalnum() and bool(re.search(r"\d{4}[-/\d]*$", text))
        is_led_in = re.match(r"[a-z]{1,2} ", text) and text.split()[0] not in self.words
        return (
            marks <= self.marks and ends_right and not is_led_in and not (words(text) - self.words) & self.rival_words
        )

    def features(self, text: str) -> tuple[float, ...]:
        if text not in self._features and self.is_date and _is_date(text) and self._is_bare(text):
            # Dates are written in more ways than a few examples can show: "4 Mar 1821", "abt 1821", "1820/21".
            self._features[text] = (0.0,) * (_AT["cut_start"] - _FIRST_TEXT_TRAIT)
        if text not in self._features:
            pairs = zip(text_traits(text), self.traits, strict=True)
            alike, own = _alike(text, self.shapes), words(text)
            new = own - self.words
            holds_rival = self.dates_are_rivals and bool(_YEAR.search(text))
            is_cut_short = text.endswith(("...", "…"))
            self._features[text] = (
                *(0.0 if trait in seen else odd for trait, (seen, odd) in pairs),
                (1 - alike) * self.certainty,
                max(float(holds_rival), _alike(text, self.rival_shapes) - alike),
                len(new & self.rival_words) / max(1, len(own)),
                len(own & self.words) / max(1, len(own)),
                min(3.0, max(0.0, math.log(len(text) / (self.longest + 3) or 1))),
                min(3.0, max(0.0, math.log(self.shortest / (len(text) + 2)))),
                self.site.share(text) * (self.site.caption_in(text) == text),
                0.0,
                float(any(word.islower() and self.site.is_template_word(word) for word in new)),
                float(text[:1] in self.dangling_starts or text[-1:] in self.dangling_ends or is_cut_short),
                float(text.count("(") != text.count(")") or text.count("[") != text.count("]")),
            )
        return self._features[text]


class Judge:
    """Ranks candidates for one field. With no name, they are for a region, whose text says nothing."""

    def __init__(
        self, study: Study, cases: list[Case], name: str | None, claimed: list[Part], neighbours: tuple[Neighbour, ...]
    ) -> None:
        self.study = study
        self.site = study.site
        self.cases = cases
        self.ranker = study.settings.ranker
        texts = [self.site.text((case.part[0], *case.places[0])) for case in cases if case.places]
        self.vocabulary = Vocabulary(study, name, texts, {one.name for one in neighbours}) if name else None
        self.neighbours = neighbours
        self.shared: frozenset[Step] = frozenset()
        self.name = name or ""
        self.varies = len(set(texts)) > 1
        self.is_always_there = bool(name) and len(texts) == len(cases) > 2 and self.cases[0].part[1] == 0
        self.claimed: dict[object, list[Part]] = {}
        for part in claimed:
            self.claimed.setdefault(part[0], []).append(part)
        self.weights = [self.ranker.part[feature] for feature in PART_FEATURES]
        self.rule_weights = [self.ranker.rule[feature] for feature in RULE_FEATURES]
        self._profiles: dict[object, _Profile] = {}

    def is_right(self, case: Case, part: Part | None) -> bool:
        if not case.places:
            return part is None
        return self.site.squeezed(part) in case.texts if case.texts else case.place_in(part) is not None

    def candidate(self, chain: Chain, labelled: Parts, unlabelled: Parts) -> Candidate:
        blank = self.site.is_blank
        labelled, unlabelled = (tuple(None if blank(p) else p for p in parts) for parts in (labelled, unlabelled))
        return Candidate((chain,), labelled, unlabelled)

    def naming(self, step: Step) -> float:
        """How nearly the caption, class or id that a step anchors on is the field's own name."""
        anchor = _ANCHOR_NAME.search(step.words)
        return resemblance(anchor[0], self.name) if anchor and step.opening != "^" else 0.0

    def is_claimed(self, part: Part) -> bool:
        return any(other[1] <= part[1] < other[2] for other in self.claimed.get(part[0], ()))

    def profile(self, candidate: Candidate) -> "_Profile":
        pairs = zip(self.cases, candidate.labelled, strict=True)
        references = tuple(part for case, part in pairs if part and self.is_right(case, part))[:_MAX_REFERENCES]
        key = tuple((part[0], self.study.traits.of(part)) for part in references)
        if key not in self._profiles:
            self._profiles[key] = _Profile(self, references)
        return self._profiles[key]

    def votes(self, candidates: list[Candidate]) -> list[list[float]]:
        """For each part that each candidate finds, the share of the candidates that read the same there.

        Rules that read one copy of the examples are hardly independent, so many of them count for little more than one.
        """
        reading = self.site.squeezed if self.vocabulary else _start
        copies = [tuple(map(_start, candidate.labelled)) for candidate in candidates]
        sizes = Counter(copies)
        right = [sum(map(self.is_right, self.cases, candidate.labelled)) for candidate in candidates]
        best = max(right)
        weights = [sizes[copy] ** -0.8 * 0.1 ** (best - own) for copy, own in zip(copies, right, strict=True)]
        total = sum(weights)
        columns = []
        for column in zip(*(candidate.unlabelled for candidate in candidates), strict=True):
            texts = list(map(reading, column))
            tally = dict.fromkeys(texts, 0.0)
            for text, weight in zip(texts, weights, strict=True):
                tally[text] += weight
            columns.append([tally[text] / total for text in texts])
        return [[column[row] for column in columns] for row in range(len(candidates))]

    def odds(self, candidates: list[Candidate]) -> list[list[float]]:
        """For each candidate, the odds that each part it finds is right."""
        weight = self.ranker.part["votes"]
        return [
            [
                math.exp(profile.logit(part) + weight * share) if part else 0.0
                for part, share in zip(candidate.unlabelled, shares, strict=True)
            ]
            for candidate, profile, shares in zip(
                candidates, map(self.profile, candidates), self.votes(candidates), strict=True
            )
        ]

    def rank(self, candidates: list[Candidate]) -> list[Candidate]:
        """Score the candidates that differ, and return them from the best."""
        distinct: dict[tuple[object, ...], Candidate] = {}
        reading = self.site.squeezed if self.vocabulary else lambda part: part
        for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
            distinct.setdefault(
                (
                    *map(_start, candidate.labelled),
                    *map(reading, candidate.labelled),
                    *map(reading, candidate.unlabelled),
                ),
                candidate,
            )
        candidates = list(distinct.values())
        if not candidates:
            return []
        features = [self._rule_features(candidate) for candidate in candidates]
        for candidate, own, expected in zip(candidates, features, self._expected(candidates, features), strict=True):
            candidate.features = (expected, *own)
            candidate.score = sum(map(mul, self.rule_weights, candidate.features))
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def _expected(self, candidates: list[Candidate], features: list[tuple[float, ...]]) -> list[float]:
        """Each candidate's expected F1. The readings of one part compete: at most one of them is right.

        The worse a rule fits the examples, the less its finding something shows that there is something to find.
        """
        fits = [sum(map(mul, _TRUST, own)) for own in features]
        trust = [math.exp(fit - max(fits)) for fit in fits]
        odds = [[odd * weight for odd in row] for row, weight in zip(self.odds(candidates), trust, strict=True)]
        reading = self.site.squeezed if self.vocabulary else _start
        right = [0.0] * len(candidates)
        true = 0.0
        for index, column in enumerate(zip(*odds, strict=True)):
            texts = [reading(candidate.unlabelled[index]) for candidate in candidates]
            best = max(range(len(column)), key=column.__getitem__)
            second = max((odd for odd, text in zip(column, texts, strict=True) if text != texts[best]), default=0.0)
            true += column[best] / (1 + column[best])
            for row, (odd, text) in enumerate(zip(column, texts, strict=True)):
                right[row] += odd / (1 + odd + (second if text == texts[best] else column[best]))
        found = [sum(part is not None for part in candidate.unlabelled) for candidate in candidates]
        return [(2 * hits + _PRIOR) / (count + true + _PRIOR) for hits, count in zip(right, found, strict=True)]

    def _rule_features(self, candidate: Candidate) -> tuple[float, ...]:
        slip = candidate.slip = self.slip(candidate)
        pairs = [(case, part) for case, part in zip(self.cases, candidate.labelled, strict=True) if case is not slip]
        wanted = sum(bool(case.places) for case, _ in pairs)
        right = sum(self.is_right(case, part) for case, part in pairs if case.places)
        given = sum(part is not None for case, part in pairs if case.places)
        spurious = sum(part is not None for case, part in pairs if not case.places)
        texts = [self.site.squeezed(part) for part in candidate.unlabelled if part] if self.vocabulary else []
        off_mark = [not part[1] < case.marked[1] <= part[2] for case, part in pairs if case.marked and part]
        return (
            2 * right / (wanted + given),
            spurious / (wanted + spurious),
            candidate.cost - sum(0.8 * one[0].cost for one in candidate.chains if one[1:] and one[0] in self.shared),
            len(candidate.chains) - 1.0,
            (len(texts) > 2 and len(set(texts)) == 1) * (1.0 if self.varies else 0.4),
            sum(off_mark) / max(1, len(off_mark)),
            0.0 if self.vocabulary else max(self._intruders(case, part) for case, part in pairs),
            float(slip is not None),
            float(any(part and self.study.traits.is_in_title(part) for _, part in pairs[:1])),
            max(map(self.naming, candidate.chains[0]), default=0.0),
            (len(set(texts)) + 1) / (len(texts) + 1) if self.is_always_there else 1.0,
            (1 - len(texts) / len(candidate.unlabelled)) if self.is_always_there and candidate.unlabelled else 0.0,
        )

    def slip(self, candidate: Candidate) -> Case | None:
        """The one example that contradicts a rule, if what the rule finds there stands exactly as the others do."""
        pairs = list(zip(self.cases, candidate.labelled, strict=True))
        wrong = [(case, part) for case, part in pairs if not self.is_right(case, part)]
        agreeing = sum(bool(case.places) for case in self.cases) - sum(bool(case.places) for case, _ in wrong)
        if len(wrong) != 1 or agreeing < 2 or not (part := wrong[0][1]):
            return None
        case = wrong[0][0]
        # A value that overlaps the label shows a bad cut, not a bad label.
        if any(start < part[2] and part[1] < end for start, end in case.places):
            return None
        # A rule that reads the same text everywhere agrees with the other examples by chance.
        if self.varies and len({self.site.squeezed(one) for _, one in pairs if one}) == 1 and case.places:
            return None
        profile = self.profile(candidate)
        is_in_place = not any(profile.features(part)[: len(PLACE_TRAITS) - 2])
        return case if is_in_place and profile.logit(part) > 0 else None

    def _intruders(self, case: Case, part: Part | None) -> float:
        """How much a region holds that is not its group's: other captions, and any text before the values."""
        place = case.place_in(part)
        if not (part and place):
            return 0.0
        before, after = (
            [
                token
                for token in part[0].tokens_in(*span)[:200]
                if not token.tag and span[0] <= token.start < token.end <= span[1]
            ]
            for span in ((part[1], place[0]), (place[1], part[2]))
        )
        head = part[0].tokens_in(part[1], part[1] + 1)
        if head and not head[0].tag and head[0].start < part[1] and head[0].end <= place[0]:
            before.append(head[0]._replace(text=self.site.text((part[0], part[1], head[0].end))))
        captions = sum(bool(self.site.caption_in(token.text)) for token in after)
        return math.log1p(sum(len(token.text) > 2 for token in before) + captions + max(0, len(after) - 4) / 2)


def _start(part: Part | None) -> object:
    return part and part[1]


class _Profile:
    """The traits of the examples that a candidate reproduces."""

    def __init__(self, judge: Judge, references: Parts) -> None:
        self.judge = judge
        parts = [part for part in references if part]
        used = _FIRST_TEXT_TRAIT if judge.vocabulary else len(PLACE_TRAITS) - 2
        columns = zip(*(judge.study.traits.of(part)[:used] for part in parts), strict=True)
        self.traits = [surprise(list(column)) for column in columns]
        # Where a neighbour is absent, the value has the neighbour's surroundings on that side.
        for neighbour in judge.neighbours if self.traits else ():
            sides = ("left", "far_left", "whole_start") if neighbour.precedes else ("right", "far_right", "whole_end")
            for at in map(_AT.__getitem__, sides):
                seen, odd = self.traits[at]
                self.traits[at] = seen | {judge.study.traits.of(neighbour.part)[at]}, odd
        self.claims_count = not any(map(judge.is_claimed, parts))
        self.longest = max((part[2] - part[1] for part in parts), default=1)
        self._logits: dict[Part, float] = {}

    def features(self, part: Part) -> list[float]:
        judge = self.judge
        traits = judge.study.traits.of(part)
        features = [0.0 if trait in seen else odd for trait, (seen, odd) in zip(traits, self.traits, strict=False)]
        features += [0.0] * (_FIRST_TEXT_TRAIT - len(features))
        if judge.vocabulary:
            features += judge.vocabulary.features(judge.site.text(part))
        else:
            features += [0.0] * (_AT["cut_start"] - len(features))
            features[_AT["longer"]] = max(0.0, math.log((part[2] - part[1]) / (4 * self.longest + 400)))
        features[_AT["claimed"]] = float(self.claims_count and judge.is_claimed(part))
        # The examples are whole runs of text, and this is only a piece of one.
        features += [
            float(bool(features[_AT[side]]) and not traits[_AT[side]]) for side in ("whole_start", "whole_end")
        ]
        # The labelled pages have such a place too, and it was not labelled as this field.
        labelled_places = judge.study.labelled_places
        for name in ("caption", "tags"):
            is_steady = bool(self.traits) and len(self.traits[_AT[name]][0]) <= 2
            features.append(float(is_steady and bool(features[_AT[name]]) and traits[_AT[name]] in labelled_places))
        return features

    def logit(self, part: Part) -> float:
        if part not in self._logits:
            self._logits[part] = self.judge.ranker.part["bias"] + sum(map(mul, self.judge.weights, self.features(part)))
        return self._logits[part]

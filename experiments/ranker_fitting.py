"""Fitting the ranker's models in turn: readings and items, then the scores of rules, then their chances.

Each is a logistic regression. The hand-set score enters as one more feature, scaled up, so that the penalty draws the
weights to the hand-set ones and not to zero, and a feature that the corpus seldom shows keeps a sensible weight.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from experiments.ranker_evidence import Choice, Features
from induce.learning.rankings import OPTIONS_KEPT, Subject
from induce.learning.score import expectation
from induce.learning.score.chances import Contest
from induce.models.ranker import HAND_SET, Ranker, Weights, probability, weighed

PRIOR_SCALE = 10
# The inverse of each penalty.
C_READINGS, C_RULES, C_CHANCE = 0.03, 0.03, 1.0
# A choice counts as so many readings at most, so that one long list does not outweigh many sites.
READINGS_COUNTED = 20
ROUNDS = 2

Row = tuple[Features, bool, float]
"""Features, the outcome, and how much the row counts."""
Weighted = list[tuple[Choice, float]]


def fitted(sites: list[tuple[str, list[Choice]]]) -> Ranker:
    """From each site's suite and choices. Each suite counts alike, however many sites it has."""
    sizes = Counter(suite for suite, _ in sites)
    usual = len(sites) / len(sizes)
    choices = [(one, usual / sizes[suite]) for suite, own in sites for one in own]
    of = {subject: [entry for entry in choices if entry[0].subject is subject] for subject in Subject}
    hand_set = Ranker.load(HAND_SET)
    ranker = replace(
        hand_set,
        reading=_regression(_readings(of[Subject.VALUE] + of[Subject.REGION]), hand_set.reading, C_READINGS),
        item=_regression(_readings(of[Subject.ITEMS]), hand_set.item, C_READINGS),
    )
    described = {id(one): rule_features(ranker, one) for one, _ in choices}
    ranker = replace(
        ranker,
        value=_scores(of[Subject.VALUE], described, hand_set.value),
        region=_scores(of[Subject.REGION], described, hand_set.region),
        split=_scores(of[Subject.ITEMS], described, hand_set.split),
    )
    chance = _regression(_outcomes(ranker, choices, described), hand_set.chance, C_CHANCE)
    return Ranker(*(_rounded(one) for one in replace(ranker, chance=chance).__dict__.values()))


def chosen(ranker: Ranker, choice: Choice) -> tuple[float, float]:
    """The F1 of the rule that a ranker chooses, and the chance that it states for it."""
    contest, order = _contest(ranker, choice, rule_features(ranker, choice))
    return choice.rules[order[0]].f1, contest.chance(ranker, contest.rules[0])


def rule_features(ranker: Ranker, choice: Choice) -> list[Features]:
    """The features of a choice's rules, with the F1 that a ranker's model of readings expects of each."""
    if choice.subject is Subject.ITEMS:
        logits = [weighed(ranker.item, features) for features, _ in choice.things]
        likely = [[0.0] * choice.columns for _ in choice.rules]
        for row, rule in zip(likely, choice.rules, strict=True):
            for one in rule.readings:
                row[one.column] += probability(logits[one.thing] + ranker.item["votes"] * one.vote)
        counts, witnesses = [len(one.readings) for one in choice.rules], [one.testifies for one in choice.rules]
        expected = expectation.of_splits(likely, counts, witnesses)
    else:
        weights = ranker.reading
        logits = [weighed(weights, features) for features, _ in choice.things]
        odds = [[0.0] * choice.columns for _ in choice.rules]
        answers = [[0] * choice.columns for _ in choice.rules]
        for row, given, rule in zip(odds, answers, choice.rules, strict=True):
            shift = weighed(weights, rule.shared) - weights["bias"]
            for column, thing, vote, answer in rule.readings:
                row[column], given[column] = math.exp(logits[thing] + shift + weights["votes"] * vote), answer
        expected = expectation.of_values(odds, answers)
    return [
        {"agreement": 0.0} | rule.features | {"expected": own} for rule, own in zip(choice.rules, expected, strict=True)
    ]


def _regression(rows: Iterable[Row], prior: Weights, strength: float) -> Weights:
    names = [name for name in prior if name != "bias"]
    features, outcomes, counts = zip(*rows, strict=True)
    columns = {name: at for at, name in enumerate(names)}
    table = np.zeros((len(features), len(names)))
    for row, own in zip(table, features, strict=True):
        row[[columns[name] for name in own]] = list(own.values())
    hand_set = PRIOR_SCALE * np.array([prior[name] for name in names])
    model = LogisticRegression(C=strength, solver="newton-cholesky", fit_intercept="bias" in prior)
    model.fit(np.column_stack([table, table @ hand_set]), outcomes, np.array(counts))
    weights = dict(zip(names, map(float, model.coef_[0][:-1] + model.coef_[0][-1] * hand_set), strict=True))
    return weights | ({"bias": float(model.intercept_[0])} if "bias" in prior else {})


def _readings(choices: Weighted) -> Iterator[Row]:
    for choice, weight in choices:
        votes = defaultdict(list)
        for rule in choice.rules:
            shared = tuple(rule.shared.items())
            for one in rule.readings:
                votes[one.thing, shared].append(one.vote)
        # What many rules read counts for more than what one reads, since one of them is likelier to be chosen.
        total = sum(math.sqrt(len(own)) for own in votes.values())
        for (thing, shared), own in votes.items():
            features, is_right = choice.things[thing]
            vote = {"votes": sum(own) / len(own)} if any(own) else {}
            count = weight * math.sqrt(len(own)) * READINGS_COUNTED / (total + READINGS_COUNTED)
            yield features | dict(shared) | vote, is_right, count


def _scores(choices: Weighted, described: dict[int, list[Features]], prior: Weights) -> Weights:
    """A choice may have several right rules, and only one need win. Which that is depends on the weights."""
    weights = prior
    for _ in range(ROUNDS):
        rows = (row for one, weight in choices for row in _pairs(one, described[id(one)], weights, weight))
        weights = _regression(rows, prior, C_RULES)
    return {name: weight / weights["expected"] for name, weight in weights.items()}


def _pairs(choice: Choice, rules: list[Features], weights: Weights, weight: float) -> Iterator[Row]:
    """The best rule against each of its strongest rivals, both ways round, counted by what choosing that would lose."""
    f1s = [rule.f1 for rule in choice.rules]
    order = sorted(range(len(rules)), key=lambda at: -weighed(weights, rules[at]))
    best = max(order, key=f1s.__getitem__)
    worse = [at for at in order if f1s[at] < f1s[best]][: 2 * OPTIONS_KEPT]
    for rank, rival in enumerate(worse):
        lead = {
            name: rules[best].get(name, 0.0) - rules[rival].get(name, 0.0) for name in {*rules[best], *rules[rival]}
        }
        # A small loss still spoils whole records.
        count = weight * (f1s[best] - f1s[rival]) ** 0.25 / (1 + rank / 2)
        yield lead, True, count
        yield {name: -value for name, value in lead.items()}, False, count


def _contest(ranker: Ranker, choice: Choice, rules: list[Features]) -> tuple[Contest, list[int]]:
    weights = {Subject.VALUE: ranker.value, Subject.REGION: ranker.region, Subject.ITEMS: ranker.split}[choice.subject]
    order = sorted(range(len(rules)), key=lambda at: -weighed(weights, rules[at]))[:OPTIONS_KEPT]
    return Contest(choice.subject, choice.labels, choice.pages, [{"cost": 0.0} | rules[at] for at in order]), order


def _outcomes(ranker: Ranker, choices: Weighted, described: dict[int, list[Features]]) -> Iterator[Row]:
    for choice, weight in choices:
        contest, order = _contest(ranker, choice, described[id(choice)])
        for rank, (at, rule) in enumerate(zip(order, contest.rules, strict=True)):
            features, f1 = contest.features(ranker, rule), choice.rules[at].f1
            count = weight / (OPTIONS_KEPT if rank else 1)
            yield features, True, count * f1
            yield features, False, count * (1 - f1)


def _rounded(weights: Weights) -> Weights:
    return {name: round(weight, 4) for name, weight in weights.items()}

"""Fitting the ranker's models in turn: readings and items, then the scores of rules, then their chances.

Where there are many pages, a rule's score is a ridge regression of its F1. The others are logistic regressions. The
hand-set score enters each as one more feature, scaled up, so that the penalty draws the weights to the hand-set ones
and not to zero, and a feature that the corpus seldom shows keeps a sensible weight.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from experiments.ranker_evidence import Choice, Features
from induce.learning.rankings import OPTIONS_KEPT, Subject
from induce.learning.score import expectation
from induce.learning.score.build import BUILD_FEATURES
from induce.learning.score.chances import Contest, weights_for
from induce.models.ranker import FEW_PAGES, HAND_SET, Ranker, Weights, probability, weighed

PRIOR_SCALE = 10
READING_PENALTY, SCORE_PENALTY, PREFERENCE_PENALTY, CHANCE_PENALTY = 30, 300, 100, 1
# A choice counts as so many readings at most, so that one long list does not outweigh many sites.
READINGS_COUNTED = 20
CONTENDERS = 12
# The hand-set weights of what a split finds are the least sure, and scaling a feature up lessens its penalty.
SPLIT_SHARE_SCALE = 5

Row = tuple[Features, float, float]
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
        reading=_regression(
            _readings(of[Subject.VALUE] + of[Subject.REGION]), hand_set.reading, _logistic(READING_PENALTY)
        ),
        item=_regression(_readings(of[Subject.ITEMS]), hand_set.item, _logistic(READING_PENALTY)),
    )
    described = {id(one): rule_features(ranker, one) for one, _ in choices}
    ranker = replace(
        ranker,
        value=_scores(of[Subject.VALUE], described, hand_set.value),
        region=_scores(of[Subject.REGION], described, hand_set.region),
        split=_scores(of[Subject.ITEMS], described, hand_set.split, SPLIT_SHARE_SCALE),
    )
    few = [one for one, _ in of[Subject.VALUE] if one.pages <= FEW_PAGES]
    ranker = replace(ranker, value_on_few_pages=_preferences(few, described, ranker.value))
    chance = _regression(_outcomes(ranker, choices, described), hand_set.chance, _logistic(CHANCE_PENALTY))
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
                row[one.column] += probability(logits[one.thing] + ranker.item["votes"] * one.votes["votes"])
        counts, witnesses = [len(one.readings) for one in choice.rules], [one.testifies for one in choice.rules]
        expected = expectation.of_splits(likely, counts, witnesses)
    else:
        weights = ranker.reading
        logits = [weighed(weights, features) for features, _ in choice.things]
        odds = [[0.0] * choice.columns for _ in choice.rules]
        answers = [[0] * choice.columns for _ in choice.rules]
        for row, given, rule in zip(odds, answers, choice.rules, strict=True):
            shift = weighed(weights, rule.shared) - weights["bias"]
            for column, thing, votes, answer in rule.readings:
                support = sum(weights[name] * share for name, share in votes.items())
                row[column], given[column] = math.exp(logits[thing] + shift + support), answer
        expected = expectation.of_values(odds, answers)
    return [
        {"agreement": 0.0} | rule.features | {"expected": own} for rule, own in zip(choice.rules, expected, strict=True)
    ]


def _logistic(penalty: float) -> LogisticRegression:
    return LogisticRegression(C=1 / penalty, solver="newton-cholesky")


def _regression(
    rows: Iterable[Row], prior: Weights, model: LogisticRegression | Ridge, share_scale: float = 1
) -> Weights:
    names = [name for name in prior if name != "bias"]
    features, outcomes, counts = zip(*rows, strict=True)
    columns = {name: at for at, name in enumerate(names)}
    table = np.zeros((len(features), len(names)))
    for row, stated in zip(table, features, strict=True):
        row[[columns[name] for name in stated]] = list(stated.values())
    hand_set = PRIOR_SCALE * np.array([prior[name] for name in names])
    scales = np.array([1 if name in BUILD_FEATURES else share_scale for name in names])
    model.fit(np.column_stack([table * scales, table @ hand_set]), outcomes, np.array(counts))
    *own, of_hand_set = np.ravel(model.coef_)
    weights = dict(zip(names, map(float, own * scales + of_hand_set * hand_set), strict=True))
    return weights | ({"bias": float(model.intercept_[0])} if "bias" in prior else {})


def _readings(choices: Weighted) -> Iterator[Row]:
    for choice, weight in choices:
        votes = defaultdict(list)
        for rule in choice.rules:
            shared = tuple(rule.shared.items())
            for one in rule.readings:
                votes[one.thing, shared].append(one.votes)
        # What many rules read counts for more than what one reads, since one of them is likelier to be chosen.
        total = sum(math.sqrt(len(own)) for own in votes.values())
        for (thing, shared), own in votes.items():
            features, is_right = choice.things[thing]
            vote = {name: fmean(one[name] for one in own) for name in own[0]}
            count = weight * math.sqrt(len(own)) * READINGS_COUNTED / (total + READINGS_COUNTED)
            yield features | dict(shared) | vote, is_right, count


def _scores(choices: Weighted, described: dict[int, list[Features]], prior: Weights, share_scale: float = 1) -> Weights:
    rows = (row for one, weight in choices for row in _contenders(one, described[id(one)], prior, weight))
    weights = _regression(rows, prior, Ridge(SCORE_PENALTY, fit_intercept=False), share_scale)
    return {name: weight / weights["expected"] for name, weight in weights.items()}


def _contenders(choice: Choice, rules: list[Features], prior: Weights, weight: float) -> Iterator[Row]:
    """How each of the likeliest rules differs from their mean. How hard the field is does not matter here."""
    order = sorted(range(len(rules)), key=lambda at: -weighed(prior, rules[at]))[:CONTENDERS]
    usual = {name: fmean(rules[at].get(name, 0.0) for at in order) for name in prior}
    usual_f1 = fmean(choice.rules[at].f1 for at in order)
    for at in order:
        apart = {name: rules[at].get(name, 0.0) - value for name, value in usual.items()}
        yield apart, choice.rules[at].f1 - usual_f1, weight / len(order)


def _preferences(choices: list[Choice], described: dict[int, list[Features]], prior: Weights) -> Weights:
    """On a page or two, a rule is simply right or wrong, and only one of the right ones need win.

    Which of them that is depends on the weights, so they are fitted twice.
    """
    weights = prior
    for _ in range(2):
        rows = [row for one in choices for row in _pairs(one, described[id(one)], weights)]
        weights = _regression(rows, prior, _logistic(PREFERENCE_PENALTY).set_params(fit_intercept=False))
    return {name: weight / weights["expected"] for name, weight in weights.items()}


def _pairs(choice: Choice, rules: list[Features], weights: Weights) -> Iterator[Row]:
    """The best rule against each of its strongest rivals, both ways round."""
    f1s = [rule.f1 for rule in choice.rules]
    order = sorted(range(len(rules)), key=lambda at: -weighed(weights, rules[at]))
    best = max(order, key=f1s.__getitem__)
    for rank, rival in enumerate([at for at in order if f1s[at] < f1s[best]][:CONTENDERS]):
        lead = {name: rules[best].get(name, 0.0) - rules[rival].get(name, 0.0) for name in weights}
        yield lead, True, 1 / (1 + rank / 2)
        yield {name: -value for name, value in lead.items()}, False, 1 / (1 + rank / 2)


def _contest(ranker: Ranker, choice: Choice, rules: list[Features]) -> tuple[Contest, list[int]]:
    weights = weights_for(ranker, choice.subject, choice.pages)
    order = sorted(range(len(rules)), key=lambda at: -weighed(weights, rules[at]))[:OPTIONS_KEPT]
    return Contest(choice.subject, choice.labels, choice.pages, [{"cost": 0.0} | rules[at] for at in order]), order


def _outcomes(ranker: Ranker, choices: Weighted, described: dict[int, list[Features]]) -> Iterator[Row]:
    for choice, _ in choices:
        contest, order = _contest(ranker, choice, described[id(choice)])
        for rank, (at, rule) in enumerate(zip(order, contest.rules, strict=True)):
            features, f1 = contest.features(ranker, rule), choice.rules[at].f1
            count = 1 / (OPTIONS_KEPT if rank else 1)
            yield features, True, count * f1
            yield features, False, count * (1 - f1)


def _rounded(weights: Weights) -> Weights:
    return {name: round(weight, 4) for name, weight in weights.items()}

"""Fitting the weights of doubt, by penalised likelihood.

A field is wrong if any of its signs shows a fault, and each sign does so by a logistic model. A weight is the sum of
a part that all signs share, one for second rules or for the other signs, and one of the kind's own, so that a kind
which the corpus seldom shows takes after its like. Nearly all features can only count against a value.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from experiments.doubt_evidence import INFORMED, REDESIGNED, UNLEARNED, Cell, Reading, Trial
from induce.doubts.doubter import record_features
from induce.doubts.panel import RULE
from induce.doubts.weights import Weights, any_of, logistic
from induce.patml.profile import Dissent

NOISE = 0.046
"""The share of a well-taught wrapper's right values that may be doubted."""
MISSING_FACTOR = 5
SHARED_PENALTY, OWN_PENALTY = 0.3, 12.0
# One rule's fault on many pages is one lesson, so its cells count less than as many separate ones.
CELLS_COUNTED = 2
WAY_SHARES = {INFORMED: 1.5, REDESIGNED: 0.2, UNLEARNED: 0.1}

_EITHER_WAY = {"bias", "few_pages", "not_learned", "list", "empty", "values", "caption", "known"}
_SECOND_RULES = {one.name.lower() for one in Dissent} | {"found"}


def _parts(kind: str) -> list[str]:
    return [kind] if kind == RULE else ["all", "second" if kind in _SECOND_RULES else "witness", kind]


def _counted_cells(trials: list[Trial]) -> Iterator[tuple[Cell, float]]:
    for trial in trials:
        cells = [cell for reading in trial.readings for cell in reading.cells if cell.signs]
        sizes = Counter((cell.field, cell.signs[0].kind) for cell in cells)
        share = WAY_SHARES.get(trial.way.split()[0], 1.0)
        yield from (
            (one, share * min(1, math.sqrt(CELLS_COUNTED / sizes[one.field, one.signs[0].kind]))) for one in cells
        )


def _sign_weights(trials: list[Trial]) -> dict[str, dict[str, float]]:
    alike: dict[object, list[Any]] = {}
    for cell, share in _counted_cells(trials):
        key = cell.is_wrong, *((sign.kind, *sign.features.items()) for sign in cell.signs)
        alike.setdefault(key, [cell, 0.0])[1] += share
    cells, counts = zip(*alike.values(), strict=True)
    columns: dict[tuple[str, str], int] = {}
    signs = [(at, sign) for at, cell in enumerate(cells) for sign in cell.signs]
    entries = [
        (value, row, columns.setdefault((part, name), len(columns)))
        for row, (_, sign) in enumerate(signs)
        for name, value in sign.features.items()
        if value
        for part in _parts(sign.kind)
    ]
    values, *places = zip(*entries, strict=True)
    table = csr_array((np.array(values, float), places), (len(signs), len(columns)))
    owner, count = np.array([at for at, _ in signs]), np.array(counts)
    is_wrong = np.array([cell.is_wrong for cell in cells])
    is_shared = [part in ("all", "second", "witness", RULE) for part, _ in columns]
    penalties = np.where(is_shared, SHARED_PENALTY, OWN_PENALTY) * [0.1 if name == "bias" else 1 for _, name in columns]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        hazard = np.bincount(owner, np.logaddexp(0, scores)) + 1e-9
        losses = np.where(is_wrong, -np.log(-np.expm1(-hazard)), hazard)
        slopes = count * np.where(is_wrong, -1 / np.expm1(np.minimum(hazard, 50)), 1)
        gradient = table.T @ (slopes[owner] * expit(scores)) + penalties * weights
        return count @ losses + penalties @ weights**2 / 2, gradient

    bounds = [(None if name in _EITHER_WAY else 0, None) for _, name in columns]
    found = dict(zip(columns, minimize(loss, np.zeros(len(columns)), jac=True, bounds=bounds).x, strict=True))
    named = sorted({(sign.kind, name) for _, sign in signs for name in sign.features})
    weights: dict[str, dict[str, float]] = {}
    for kind, name in named:
        if weight := round(float(sum(found.get((part, name), 0) for part in _parts(kind))), 3):
            weights.setdefault(kind, {})[name] = weight
    return weights


def chances_of_signs(weights: Weights, cell: Cell) -> list[float]:
    return [logistic(weights.score(sign.kind, sign.features)) for sign in cell.signs] or [1.0]


def chance(weights: Weights, cell: Cell) -> float:
    return any_of(chances_of_signs(weights, cell))


def is_doubted(weights: Weights, reading: Reading, cell: Cell) -> bool:
    return not reading.records or weights.doubts(chance(weights, cell), [sign.kind for sign in cell.signs])


def features_of_page(weights: Weights, reading: Reading) -> dict[str, float]:
    def extent(cell: Cell) -> int:
        chances = chances_of_signs(weights, cell)
        return cell.signs[chances.index(max(chances[:-1] or chances))].extent

    return record_features(((chance(weights, one), extent(one)) for one in reading.cells if one.signs), reading.records)


def _record_weights(weights: Weights, trials: list[Trial]) -> dict[str, float]:
    pages = [
        (features_of_page(weights, one), one.wrong_records, min(1, 20 / len(trial.readings)))
        for trial in trials
        for one in trial.readings
        if all(cell.signs for cell in one.cells) and trial.way != UNLEARNED
    ]
    table = [list(features.values()) for features, _, _ in pages]
    counts = [count * wrong for _, wrong, count in pages] + [count * (1 - wrong) for _, wrong, count in pages]
    model = LogisticRegression(fit_intercept=False).fit(table * 2, [True] * len(pages) + [False] * len(pages), counts)
    return {name: round(float(weight), 3) for name, weight in zip(pages[0][0], model.coef_[0], strict=True)}


def fitted(trials: list[Trial]) -> Weights:
    weights = Weights(_sign_weights(trials), {}, 1, 1)
    cells = (cell for trial in trials if trial.way == INFORMED for one in trial.readings for cell in one.cells)
    right = [chance(weights, cell) for cell in cells if cell.has_value and not cell.is_wrong]
    threshold = round(float(np.quantile(right, 1 - NOISE)), 4)
    return Weights(weights.signs, _record_weights(weights, trials), threshold, round(threshold / MISSING_FACTOR, 4))

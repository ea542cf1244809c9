"""The fitted numbers that turn signs into chances, and chances into doubts."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DEFAULT = Path(__file__).with_name("weights.json")


def _logistic(weights: dict[str, float], features: dict[str, float]) -> float:
    score = sum([weights[name] * value for name, value in features.items() if value and name in weights])
    return 1 / (1 + math.exp(-max(score, -30)))


@dataclass(frozen=True)
class Weights:
    signs: dict[str, dict[str, float]]
    """For each kind of sign, a logistic model of the chance that it shows a fault."""
    record: dict[str, float]
    """A logistic model of the share of a page's records that are wrong."""
    threshold: float
    """The chance of being wrong from which a field that has a value is doubted."""
    threshold_if_missing: float
    """Lower, since a missing value leaves no trace that a reader could notice."""

    def chance(self, kind: str, features: dict[str, float]) -> float:
        return _logistic(self.signs.get(kind, {}), features)

    def wrong_records(self, features: dict[str, float]) -> float:
        return _logistic(self.record, features)


@cache
def _load(path: Path) -> Weights:
    return Weights(**json.loads(path.read_text("utf-8")))


def default_weights() -> Weights:
    return _load(DEFAULT)

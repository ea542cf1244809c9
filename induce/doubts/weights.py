"""The fitted numbers that turn signs into chances, and chances into doubts."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

DEFAULT = Path(__file__).with_name("weights.json")
# The signs that an empty field's value is in sight, or that a record lacks a usual field of its own.
_MISSING = frozenset({"found", "uncollected", "missing"})


def _score(weights: dict[str, float], features: dict[str, float]) -> float:
    return sum([weights[name] * value for name, value in features.items() if value and name in weights])


def logistic(score: float) -> float:
    return 1 / (1 + math.exp(-max(score, -30)))


def any_of(chances: list[float]) -> float:
    return 1 - math.prod([1 - one for one in chances])


@dataclass(frozen=True)
class Weights:
    signs: dict[str, dict[str, float]]
    """For each kind of sign, a logistic model of the chance that it shows a fault."""
    record: dict[str, float]
    """A logistic model of the share of a page's records that are wrong."""
    threshold: float
    """The chance of being wrong from which a field is doubted."""
    threshold_if_missing: float
    """Lower, since a missing value leaves no trace that a reader could notice."""
    site: dict[str, float] = field(default_factory=dict)
    """A logistic model of the share of a site's records that are right, with the fields that have no label yet."""
    most_novelty: float = 0.0
    """The labelling loop goes on while a page shows more than this that no labelled page does."""
    most_doubt: float = 0.0
    """And while one page's label would settle more doubt than this."""

    def score(self, kind: str, features: dict[str, float]) -> float:
        return _score(self.signs.get(kind, {}), features)

    def doubts(self, chance: float, kinds: Iterable[str]) -> bool:
        return chance >= (self.threshold if _MISSING.isdisjoint(kinds) else self.threshold_if_missing)

    def right_on_site(self, features: dict[str, float]) -> float:
        return logistic(_score(self.site, features))

    def wrong_records(self, features: dict[str, float]) -> float:
        return logistic(_score(self.record, features))


@cache
def _load(path: Path) -> Weights:
    return Weights(**json.loads(path.read_text("utf-8")))


def default_weights() -> Weights:
    return _load(DEFAULT)

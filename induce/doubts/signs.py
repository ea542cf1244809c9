"""A sign that a field is wrong on a page has a reason in words, and features by which it is weighed."""

import math
from typing import NamedTuple

_QUOTED = 40

Features = dict[str, float]


class Sign(NamedTuple):
    kind: str
    """Names the weights of its features."""
    reason: str
    features: Features
    extent: int = 1
    """How many values it concerns."""
    detail: str = ""

    @property
    def key(self) -> str:
        """Signs with one key are taken to have one cause."""
        return f"{self.kind}:{self.detail}" if self.detail else self.kind


def quoted(value: str) -> str:
    half = _QUOTED // 2
    return f'"{value}"' if len(value) <= _QUOTED else f'"{value[:half]}…{value[-half:]}"'


def log_odds(some: float, others: float) -> float:
    return math.log((some + 0.5) / (max(0, others) + 0.5))

"""The weights by which candidate rules are ranked, stored as plain numbers."""

import json
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Ranker:
    part: dict[str, float]
    """A logistic model of whether one part that a rule finds is right."""
    rule: dict[str, float]
    """A linear score for a whole rule."""

    @classmethod
    def load(cls, name: str = "trained") -> "Ranker":
        weights = json.loads((files("induce.models") / f"{name}.json").read_text("utf-8"))
        return cls(weights["part"], weights["rule"])

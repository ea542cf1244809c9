"""The weights by which candidate rules are ranked, stored as plain numbers."""

import json
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable

DEFAULT = files("induce.models") / "trained.json"
HAND_SET = files("induce.models") / "fixed.json"


@dataclass(frozen=True)
class Ranker:
    reading: dict[str, float]
    """A logistic model of whether one reading of an unlabelled page is right. trained.json has these fitted."""
    rule: dict[str, float]
    """A linear score for a whole rule. These are set by hand, and the same in both files."""

    @classmethod
    def load(cls, file: Traversable | None = None) -> "Ranker":
        weights = json.loads((file or DEFAULT).read_text("utf-8"))
        return cls(weights["reading"], weights["rule"])

"""The weights by which candidate rules are ranked, stored as plain numbers."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib.resources import files
from importlib.resources.abc import Traversable

DEFAULT = files("induce.models") / "trained.json"
HAND_SET = files("induce.models") / "fixed.json"

FEW_PAGES = 5

Weights = dict[str, float]
Features = Mapping[str, float]


@dataclass(frozen=True)
class Ranker:
    reading: Weights
    """A logistic model of whether what a rule reads on an unlabelled page is right."""
    item: Weights
    """The same for whether a part that a splitter gives is an item of its list."""
    value: Weights
    """A linear score by which the rules for one value are compared. Its unit is expected F1."""
    value_on_few_pages: Weights
    """The same for a site of a few pages, where what a rule reads says too little to outweigh how it is built."""
    region: Weights
    split: Weights
    chance: Weights
    """A logistic model of how often a rule is right on other pages, from its score and from the choice it was in."""

    def of_values(self, pages: int) -> Weights:
        return self.value if pages > FEW_PAGES else self.value_on_few_pages

    @classmethod
    def load(cls, file: Traversable | None = None) -> "Ranker":
        weights = json.loads((file or DEFAULT).read_text("utf-8"))
        return cls(*(weights[one.name] for one in fields(cls)))


def weighed(weights: Weights, features: Features) -> float:
    return sum([weights[name] * value for name, value in features.items() if value], weights.get("bias", 0.0))


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(min(50.0, -logit)))

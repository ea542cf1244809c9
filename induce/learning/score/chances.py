"""From a rule's score to the chance that it is right, which also depends on how hard its choice was."""

import math
from typing import NamedTuple

from induce.learning.rankings import Subject
from induce.models.ranker import Features, Ranker, Weights, probability, weighed

# A rule with no rival leads by this much, in expected F1.
_CLEAREST_LEAD = 0.2


def terms(weights: Weights, features: Features) -> dict[str, float]:
    """What each feature adds to a score."""
    return {name: weight * features.get(name, 0.0) for name, weight in weights.items()}


def weights_for(ranker: Ranker, subject: Subject, pages: int) -> Weights:
    return {Subject.VALUE: ranker.of_values(pages), Subject.REGION: ranker.region}.get(subject, ranker.split)


class Contest(NamedTuple):
    """One choice among rules."""

    subject: Subject
    labels: int
    pages: int
    rules: list[Features]
    """The chosen rule's features, and then those of its nearest rivals."""

    def features(self, ranker: Ranker, rule: Features) -> dict[str, float]:
        weights = weights_for(ranker, self.subject, self.pages)
        chosen = self.rules[0]
        first, *others = (weighed(weights, one) for one in self.rules[:2])
        return {
            "behind": math.sqrt(max(0.0, first - weighed(weights, rule))),
            "misses": 1 - rule.get("fit", 1.0) + rule.get("missed", 0.0),
            "doubt": math.sqrt(max(0.0, 1 - chosen["expected"])),
            "agreement": chosen["agreement"],
            "cost": chosen["cost"],
            "lead": max(0.0, min([_CLEAREST_LEAD, *(first - other for other in others)])),
            "labels": math.log(self.labels),
            "pages": math.log(self.pages),
            "is_region": self.subject is Subject.REGION,
            "is_split": self.subject is Subject.ITEMS,
        }

    def chance(self, ranker: Ranker, rule: Features) -> float:
        return probability(weighed(ranker.chance, self.features(ranker, rule)))

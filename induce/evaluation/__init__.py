"""Measuring wrappers on sites whose true records are known."""

from induce.evaluation.metrics import Score, Tally
from induce.evaluation.trial import evaluate

__all__ = ["Score", "Tally", "evaluate"]

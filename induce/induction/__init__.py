"""The whole job of learning: from pages and labels to a checked wrapper."""

from induce.induction.repairing import repair
from induce.induction.suggesting import Suggestion, suggest
from induce.induction.teaching import learn

__all__ = ["Suggestion", "learn", "repair", "suggest"]

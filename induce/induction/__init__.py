"""The whole job of learning: from pages and labels to a checked wrapper."""

from induce.induction.repairing import repair
from induce.induction.suggesting import Suggestion, suggest

__all__ = ["Suggestion", "repair", "suggest"]

"""Telling, with no labels, whether a wrapper still fits its site."""

from induce.drift.checking import Drift, check

__all__ = ["Drift", "check"]

"""Learn a readable web scraper from a few labelled pages. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from induce.errors import InduceError
from induce.extraction import extract, load
from induce.pages import Page
from induce.patml import Extraction, Wrapper
from induce.reporting import Reporter

if TYPE_CHECKING:
    from induce.evaluation import evaluate
    from induce.induction import learn, suggest

__all__ = [
    "Extraction",
    "InduceError",
    "Page",
    "Reporter",
    "Wrapper",
    "evaluate",
    "extract",
    "learn",
    "load",
    "suggest",
]

# Loaded on first use, so that a program which only extracts never imports the learner.
_LAZY = {"evaluate": "induce.evaluation", "learn": "induce.induction", "suggest": "induce.induction"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'induce' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)

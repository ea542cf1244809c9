"""Learn a readable web scraper from a few labelled pages. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from induce.drift import check
from induce.errors import InduceError
from induce.extraction import extract, load
from induce.pages import Page
from induce.patml import Extraction, Wrapper
from induce.reporting import Reporter

if TYPE_CHECKING:
    from induce.evaluation import evaluate
    from induce.workflows.learn import learn
    from induce.workflows.repair import repair
    from induce.workflows.suggest import suggest
    from induce.workflows.train import train

__all__ = [
    "Extraction",
    "InduceError",
    "Page",
    "Reporter",
    "Wrapper",
    "check",
    "evaluate",
    "extract",
    "learn",
    "load",
    "repair",
    "suggest",
    "train",
]

# Loaded on first use, so that a program which only extracts never imports the learner.
_LAZY = {
    "evaluate": "induce.evaluation",
    "learn": "induce.workflows.learn",
    "repair": "induce.workflows.repair",
    "suggest": "induce.workflows.suggest",
    "train": "induce.workflows.train",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'induce' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)

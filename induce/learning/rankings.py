"""What is kept of each choice among rules: enough to explain it, and to say how sure it was."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from induce.learning.steps import Chains

OPTIONS_KEPT = 5


class Subject(Enum):
    VALUE = "value"
    REGION = "region"
    ITEMS = "items"


class Difference(NamedTuple):
    """A page that a rule reads otherwise than the chosen one."""

    page: str
    text: str
    chosen_text: str


class Option(NamedTuple):
    chains: Chains
    terms: dict[str, float]
    """What each feature adds to its score."""
    chance: float
    """The share of other pages on which it can be expected to be right."""
    errors: int = 0
    """How many labels it fails to reproduce."""
    off_mark: int = 0
    difference: Difference | None = None

    @property
    def score(self) -> float:
        return sum(self.terms.values())


@dataclass(frozen=True)
class Ranking:
    subject: Subject
    paths: tuple[str, ...]
    """The dotted fields or groups that the rule serves. The record's is empty."""
    options: tuple[Option, ...]
    """The chosen rule, and then the best of the others."""
    compared: int

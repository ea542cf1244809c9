"""What the learners of all fields share during one run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from induce.learning.pieces import Pieces
from induce.learning.site import Site
from induce.learning.steps import Step
from induce.learning.traits import Traits
from induce.models.ranker import Ranker


@dataclass(frozen=True)
class Settings:
    """The parts of the method that an experiment may replace or turn off."""

    ranker: Ranker = field(default_factory=Ranker.load)
    families: tuple[str, ...] = ("dom", "landmark")
    observe: Callable[..., Any] | None = None
    """Is shown each field's candidates with their features, from which a ranker can be trained."""


@dataclass
class Study:
    site: Site
    settings: Settings
    values: dict[str, list[str]]
    """The labelled values by the last name of their field, so that all dates are judged alike."""
    is_inferred: bool = False
    advance: Callable[[str], object] = str
    hints: list[Step] = field(default_factory=list)
    """Steps that cut the values of the current field's namesakes."""
    tails: dict[str, list[Step]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.traits = Traits(self.site)
        self.pieces = Pieces(self.traits)

    def allows(self, step: Step) -> bool:
        return step.family in self.settings.families

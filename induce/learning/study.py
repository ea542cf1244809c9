"""What the learners of all fields share during one run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from induce.learning.document import Document
from induce.learning.pieces import Pieces
from induce.learning.site import Site, caption_key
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
    labelled: list[Document]
    is_inferred: bool = False
    advance: Callable[[str], object] = str
    hints: list[Step] = field(default_factory=list)
    """Steps that cut the values of the current field's namesakes."""
    disputes: dict[str, dict[str, float]] = field(default_factory=dict)
    """By page and field, how nearly a rule that reads the page differently was chosen."""
    tails: dict[str, list[Step]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.traits = Traits(self.site)
        self.pieces = Pieces(self.traits)

    @cached_property
    def labelled_places(self) -> set[object]:
        """The captions and the paths of tags that the labelled pages have."""
        texts = [(document, token) for document in self.labelled for token in document.texts]
        captions = {(caption_key(caption),) for _, token in texts if (caption := self.site.caption_in(token.text))}
        return captions | {self.traits.path(document.dom.around(*token[:2]))[0] for document, token in texts}

    def allows(self, step: Step) -> bool:
        return step.family in self.settings.families

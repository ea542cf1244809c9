"""What the learners of all fields share during one run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mean
from typing import Any

from induce.learning.document import Document
from induce.learning.pieces import Pieces
from induce.learning.site import Site, caption_key
from induce.learning.steps import Step
from induce.learning.traits import Traits, words
from induce.models.ranker import Ranker


@dataclass(frozen=True)
class Settings:
    """The parts of the method that an experiment may replace or turn off."""

    ranker: Ranker = field(default_factory=Ranker.load)
    families: tuple[str, ...] = ("dom", "landmark")
    uses_unlabelled: bool = True
    runner_up: tuple[str, int] = ("", 0)
    """A dotted field, and how many of its best rules to pass over."""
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

    def kin(self, name: str) -> set[str]:
        """The fields whose values are of one kind with a field's, as a father's name is with a child's."""
        found = {name} & self.values.keys()
        while more := {other for other in self.values.keys() - found for one in found if self._are_kin(one, other)}:
            found |= more
        return found

    def _are_kin(self, one: str, other: str) -> bool:
        """Both hold a few words and no numbers, and they share a capitalised word or a kind of place."""
        pair = [self.values[one][:50], self.values[other][:50]]
        if not all(1 <= mean(len(value.split()) for value in some) <= 5 for some in pair):
            return False
        if any(4 * sum(any(map(str.isdigit, value)) for value in some) > len(some) for some in pair):
            return False
        names = [
            {word for value in some for word in words(value) if word[0].isupper() and len(word) > 3} for some in pair
        ]
        return bool(names[0] & names[1] or self._places(one) & self._places(other))

    def _places(self, name: str) -> set[object]:
        found = (
            (page, page.find(value, *page.whole[1:], 1)) for page in self.labelled for value in self.values[name][:3]
        )
        return {self.traits.at(page, spans[0][0])[:2] for page, spans in found if spans}

    def allows(self, step: Step) -> bool:
        return step.family in self.settings.families

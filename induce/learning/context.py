"""What all the fields share during one run. It holds facts and caches, and nothing that one field's rule changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import mean
from typing import Any

from induce.examples.locating import occurrences
from induce.learning.reader import Reader
from induce.learning.score.items import ItemProfiles
from induce.learning.score.shapes import words
from induce.learning.score.traits import Describer
from induce.models.ranker import Ranker
from induce.pages.captions import caption_key
from induce.pages.document import Document, Fragment
from induce.pages.template import Template
from induce.schema.model import Hints, Sign

_LETTERS_COUNTED = 200


@dataclass(frozen=True)
class Settings:
    ranker: Ranker = field(default_factory=Ranker.load)
    observe: Callable[..., Any] | None = None
    """Is shown each field's candidates with their scorer, from which a ranker can be trained."""


@dataclass
class Context:
    template: Template
    labelled: list[Document]
    values: dict[str, list[str]]
    """The labelled values by the last name of their field, so that all dates are judged alike."""
    hints: dict[str, Hints]
    """By the same names."""
    keywords: dict[str, tuple[str, ...]]
    """The captions that fields and groups of each name are known to have."""
    settings: Settings
    is_schema_inferred: bool = False
    advance: Callable[[str], object] = str
    """Is told of each field as work on it starts."""
    corrected: frozenset[str] = frozenset()
    """The pages that a person went back to, whose labels are therefore no slips."""

    def __post_init__(self) -> None:
        self.reader = Reader()
        self.describer = Describer(self.template, self.reader)
        self.item_profiles = ItemProfiles(self.describer, self.settings.ranker.item)
        self._are_kin = cache(self._compare)
        self.first_place = cache(lambda fragment, value: next(iter(occurrences(fragment, value, 1)), fragment))
        self.share_of_fields_in = cache(self._share_of_fields_in)
        self._count: Callable[[Document, str], int] = cache(lambda document, text: document.source.count(text))
        self._places = cache(self._first_places)

    @cached_property
    def cores(self) -> list[Sign]:
        """What the labelled fields' values are known to hold, such as a year."""
        return list(dict.fromkeys(hints.core for hints in self.hints.values() if hints.core))

    @cached_property
    def endings(self) -> list[Sign]:
        """What they are known to end with."""
        return list(dict.fromkeys(hints.ending or hints.core for hints in self.hints.values() if hints.core))

    @cached_property
    def labelled_captions(self) -> set[str]:
        texts = {token.text for document in self.labelled for token in document.texts}
        return {caption_key(caption) for text in texts if (caption := self.template.caption_in(text))}

    @cached_property
    def labelled_paths(self) -> set[tuple[str, ...]]:
        """The paths of tags that lead to text on the labelled pages."""
        holders = (page.dom.around(token.start, token.end) for page in self.labelled for token in page.texts)
        return {self.describer.path(holder).tags for holder in holders}

    def copies(self, reading: Fragment) -> int:
        """How often a text is written on its page, in tags and scripts too."""
        return self._count(reading.document, self.reader.text(reading)[:_LETTERS_COUNTED])

    def _share_of_fields_in(self, json: Fragment) -> float:
        find = json.document.find_in_scripts
        return mean(any(find(value, *json.span, 1) for value in own[:100]) for own in self.values.values())

    def kin(self, name: str) -> set[str]:
        """The fields whose values are of one kind with a field's, as a father's name is with a child's."""
        found = {name} & self.values.keys()
        while more := {other for other in self.values.keys() - found for one in found if self._are_kin(one, other)}:
            found |= more
        return found

    def _compare(self, one: str, other: str) -> bool:
        """Both hold a few words and no numbers, and they share a capitalised word or a kind of place."""
        first, second = self.values[one][:50], self.values[other][:50]
        if not (_are_like_names(first) and _are_like_names(second)):
            return False
        return bool(_capitalised(first) & _capitalised(second) or self._places(one) & self._places(other))

    def _first_places(self, name: str) -> set[object]:
        found = (page.find(value, *page.whole.span, 1) for page in self.labelled for value in self.values[name][:3])
        places = (self.describer.place(first.document, first.start) for copies in found for first in copies)
        return {(place.tags, place.classes) for place in places}


def _are_like_names(values: list[str]) -> bool:
    with_digits = sum(any(map(str.isdigit, value)) for value in values)
    return 1 <= mean(len(value.split()) for value in values) <= 5 and 4 * with_digits <= len(values)


def _capitalised(values: list[str]) -> set[str]:
    return {word for value in values for word in words(value) if word[0].isupper() and len(word) > 3}

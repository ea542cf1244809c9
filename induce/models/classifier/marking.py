"""Training pages, and what the classifier should say of each of their words."""

from bisect import bisect_left
from dataclasses import dataclass, field

from induce.models.classifier.reading import Word, read_words
from induce.pages import Page, Span
from induce.pages.document import Document
from induce.pages.template import Template
from induce.schema import FieldPath

OUTSIDE, IGNORED = 0, -100


@dataclass
class MarkedPage:
    page: Page
    template: Template
    marks: list[tuple[FieldPath, Span]]
    unsure: list[Span] = field(default_factory=list)
    """Other copies of the values, which may or may not be them."""
    records: int = 1


@dataclass
class MarkedSite:
    name: str
    pages: list[MarkedPage]

    @property
    def fields(self) -> set[FieldPath]:
        """The fields that it labels. A word outside them may still belong to a field that it does not."""
        return {path for page in self.pages for path, _ in page.marks}


def targets(marked: MarkedPage, fields: list[FieldPath]) -> tuple[list[Word], list[int], list[int]]:
    """A page's words, the number of each word's field counting from 1, and whether it begins a value."""
    words = read_words(Document(marked.page), marked.template)
    starts = [word.start for word in words]
    tags, begins = [OUTSIDE] * len(words), [IGNORED] * len(words)
    for start, end in marked.unsure:
        for index in range(bisect_left(starts, start), bisect_left(starts, end)):
            tags[index] = IGNORED
    for path, (start, end) in marked.marks:
        first = bisect_left(starts, start)
        for index in range(first, bisect_left(starts, end)):
            tags[index], begins[index] = fields.index(path) + 1, int(index == first)
    return words, tags, begins

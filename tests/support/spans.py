"""Where a person would select a page's true values."""

from induce.examples.locating import occurrences
from induce.pages import Span
from induce.pages.document import Document, Fragment
from induce.records import Record, leaves
from induce.schema import FieldPath


def true_spans(document: Document, records: list[Record]) -> list[tuple[FieldPath, Span]]:
    """A place for each true value: its first occurrence after the value before it, and not in the page's head."""
    body = max(0, document.source.lower().find("<body"))
    end = len(document.source)
    placed: list[tuple[FieldPath, Span]] = []
    for path, value in leaves(records):
        starts = (placed[-1][1][1] if placed else body, body, 0)
        found = (place.span for start in starts for place in occurrences(Fragment(document, start, end), value))
        if span := next((span for span in found if span not in [taken for _, taken in placed]), None):
            placed.append((path, span))
    return placed

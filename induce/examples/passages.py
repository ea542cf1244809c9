"""A passage is one value that stands in several paragraphs, perhaps with adverts between them."""

from induce.pages.document import Document, Fragment
from induce.pages.text import squeeze

MAX_INTERRUPTION = 50
"""The most paragraphs in a row that may be passed over."""

_SHORTEST_START = 10


def _paragraphs(document: Document) -> list[tuple[str, Fragment]]:
    spans: list[tuple[int, int]] = []
    for run in document.runs:
        spans.append((run.start if run.breaks or not spans else spans.pop()[0], run.end))
    return [(squeeze(one.text), one) for one in (Fragment(document, *span) for span in spans)]


def paragraphs_of(document: Document, value: str) -> list[Fragment]:
    """The whole paragraphs that make up a value, in order. Empty if there are none such."""
    wanted, paragraphs = squeeze(value), _paragraphs(document)
    for start, (opening, _) in enumerate(paragraphs):
        if len(opening) < min(_SHORTEST_START, len(wanted)) or not wanted.startswith(opening):
            continue
        found, at, passed = [], 0, 0
        for index in range(start, len(paragraphs)):
            text, paragraph = paragraphs[index]
            if text and wanted.startswith(text, at):
                found.append(paragraph)
                at, passed = at + len(text), 0
            elif (passed := passed + 1) > MAX_INTERRUPTION:
                break
            if at == len(wanted):
                return found
    return []

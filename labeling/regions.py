"""The regions of one annotation, placed in the page's source."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from induce.errors import ExampleError
from induce.pages import Page, Span
from induce.pages.document import Document, Fragment
from induce.pages.text import squeeze, visible_text
from labeling.offsets import Offsets

Result = dict[str, Any]

_LABEL_KEYS = ("hypertextlabels", "labels")
_PREDICTED_ID = re.compile(r"r[0-9]{1,9}(?:_[0-9]{1,9})+")


@dataclass(frozen=True)
class Region:
    id: str
    label: str
    span: Span
    parent: str | None = None

    @property
    def predicted(self) -> tuple[int, ...]:
        """For a region that was accepted from a prediction: the numbers of its record and of its items within it."""
        return tuple(map(int, self.id.split("_")[1:])) if _PREDICTED_ID.fullmatch(self.id) else ()


def predicted_id(number: int, items: tuple[int, ...]) -> str:
    """An id is the one thing of a predicted region that the editor neither shows nor changes."""
    return "_".join([f"r{number}", *map(str, items)])


@dataclass
class Annotation:
    document: Document
    regions: list[Region]
    relations: list[tuple[str, str]]
    partial: bool
    origin: str

    def text(self, region: Region) -> str:
        return Fragment(self.document, *region.span).text


def read_annotation(results: list[Result], page: Page, readings: list[Offsets], origin: str) -> Annotation:
    """`readings` are the ways in which the editor may have counted. The regions' texts show which it was."""
    document = Document(page)
    values = [(result, result.get("value") or {}) for result in results]
    marked = [(result, value) for result, value in values if any(value.get(key) for key in _LABEL_KEYS)]
    offsets = max(readings, key=lambda one: sum(_agrees(document, one, value) for _, value in marked))
    regions = []
    for number, (result, value) in enumerate(marked):
        labels = [str(label).strip() for key in _LABEL_KEYS for label in value.get(key) or ()]
        span = _span(offsets, value)
        if not _agrees(document, offsets, value) and not _is_placed_as_stated(offsets, value):
            span = _nearest_occurrence(document, span, value, f"{origin}: the region '{labels[0]}'")
        if span:
            whole = _whole_words(page.source, span)
            regions += [Region(str(result.get("id", number)), label, whole, result.get("parentID")) for label in labels]
    relations = [(str(result["from_id"]), str(result["to_id"])) for result in results if "from_id" in result]
    choices = " ".join(str(choice) for _, value in values for choice in value.get("choices", ()))
    partial = bool(re.search(r"some records|partial", choices, re.IGNORECASE))
    return Annotation(document, sorted(regions, key=lambda r: (r.span[0], -r.span[1])), relations, partial, origin)


def _span(offsets: Offsets, value: Result) -> Span | None:
    counted = value.get("globalOffsets")
    return offsets.to_source(_offset(counted["start"]), _offset(counted["end"])) if counted else None


def _offset(written: str | int) -> int:
    """A file's numbers are read as text, and pandas writes 26 as 26.0."""
    return int(str(written).removesuffix(".0"))


def _selected(value: Result) -> str:
    """The editor writes a line break as a backslash and an n."""
    return " ".join(str(value.get("text") or "").replace("\\n", " ").split())


def _is_placed_as_stated(offsets: Offsets, value: Result) -> bool:
    """The editor garbles the text of predictions on some pages, so the offset in the node has the last word."""
    if not _span(offsets, value) or value.get("startOffset") is None:
        return False
    return offsets.within_node(_offset(value["globalOffsets"]["start"])) == _offset(value["startOffset"])


def _agrees(document: Document, offsets: Offsets, value: Result) -> bool:
    """Whether a span reads as the region's text, which has the case that CSS gives and lacks what CSS hides."""
    span = _span(offsets, value)
    selected = _letters(_selected(value))
    if not selected or not span:
        return not selected
    if Fragment(document, *span).is_in_tag:
        return True
    written = _letters(visible_text(document.source[slice(*span)]).replace("\\n", ""))
    letters = iter(written)
    return (written[:1], written[-1:]) == (selected[0], selected[-1]) and all(one in letters for one in selected)


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKC", squeeze(text)).casefold()


def _nearest_occurrence(document: Document, guess: Span | None, value: Result, what: str) -> Span:
    text = _selected(value)
    forms = dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)])
    loosely = "|".join(r"\s*".join(map(re.escape, form.split())) for form in forms)
    spellings = re.findall(loosely, visible_text(document.source), re.IGNORECASE)
    found = [
        place.span
        for one in dict.fromkeys([text, *spellings])
        for place in document.find(one, *document.whole.span, 500)
    ]
    if not found:
        raise ExampleError(f"{what} reads {text!r}, which is not on {document.name}. Label that page again.")
    return min(found, key=lambda span: abs(span[0] - (guess[0] if guess else 0)))


def _whole_words(source: str, span: Span) -> Span:
    """Mend a slip of the mouse: a word that is mostly selected is taken whole, and one barely touched is left."""
    start, end = span
    first, last = _word_across(source, start), _word_across(source, end)
    if first:
        start = first[0] if start - first[0] <= first[1] - start or end <= first[1] else first[1]
    if last:
        end = last[1] if last[1] - end <= end - last[0] or start >= last[0] else last[0]
    text = source[start:end]
    return (start + len(text) - len(text.lstrip()), start + len(text.rstrip())) if text.strip() else span


def _word_across(source: str, offset: int) -> Span | None:
    """Scripts with no letter case often have no spaces either, so a cut inside their runs is taken as meant."""
    pair = source[max(0, offset - 1) : offset + 1]
    is_alike = str.isdigit if pair.isdigit() else _is_cased
    if len(pair) < 2 or not all(map(is_alike, pair)) or (pair[0].islower() and pair[1].isupper()):
        return None
    start, end = offset, offset
    while start and is_alike(source[start - 1]):
        start -= 1
    while end < len(source) and is_alike(source[end]):
        end += 1
    return start, end


def _is_cased(letter: str) -> bool:
    return letter.islower() or letter.isupper()

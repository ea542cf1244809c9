"""Pairing examples with their pages, and checking that each label stands on its page."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from induce.errors import ExampleError, PageError
from induce.examples.labels import Example
from induce.examples.locating import occurrences
from induce.examples.passages import paragraphs_of
from induce.pages import Page
from induce.pages.document import Document, Fragment
from induce.pages.sources.directory import Directory
from induce.pages.text import squeeze, visible_text
from induce.records import Located
from induce.schema import FieldPath, dotted

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_NUMBER = re.compile(r"(?<![\d.])(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
_NEARBY = 5000
# More bad labels than this on one page show that it is the wrong page.
MAX_FAULTS = 20


def pair_with_pages(examples: list[Example], directory: Directory) -> list[tuple[Page, Example]]:
    """Each example with its page. Where a page is labelled twice, the later example counts."""
    paired: dict[str, tuple[Page, Example]] = {}
    for example in examples:
        if example.content:
            found = directory.matches(example.page)
            page = Page(found[0].name if len(found) == 1 else example.page, example.content.source)
        else:
            page = labelled_page(directory, example.page, example.origin)
        paired[page.name] = page, replace(example, page=page.name)
    return list(paired.values())


def labelled_page(directory: Directory, name: str, origin: str) -> Page:
    try:
        return directory.load(name)
    except PageError as error:
        raise ExampleError(f"{origin}: labels a page that cannot be used. {error}") from None


def check_labels(page: Page, example: Example, missing: Callable[[str], None] | None = None) -> Example:
    """The example with each value spelled as its page spells it.

    A value that is not on the page is an error, unless there is a `missing` to tell, and then it is left out.
    """
    finder = _Finder(Document(page))
    faults: list[str] = []

    def checked(node: Any, path: FieldPath) -> Any:
        if isinstance(node, dict):
            return {name: found for name, child in node.items() if (found := checked(child, (*path, name)))}
        if isinstance(node, list):
            return [found for child in node if (found := checked(child, path))]
        if len(faults) < MAX_FAULTS and (found := finder.spelling(node)) is not None:
            return found
        if missing:
            return missing(dotted(path))
        if len(faults) < MAX_FAULTS:
            nearest = _nearest(finder.text, node)
            faults.append(
                f"{example.origin}: '{dotted(path)}' is labelled {node!r}, which is not on {page.name}."
                + (f" The nearest text is {nearest!r}." if nearest else "")
                + " Type the value as the page shows it."
            )
        return None

    records = checked(example.records, ())
    if faults:
        raise ExampleError("\n".join(faults))
    return replace(example, records=records)


class _Finder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._last_found = 0
        self._spellings: dict[str, str | None] = {}

    @cached_property
    def text(self) -> str:
        return visible_text(self.document.source)

    def spelling(self, value: str) -> str | None:
        """A value as the page spells it, or None if the page lacks it."""
        if isinstance(value, Located) and squeeze(Fragment(self.document, *value.span).text) == squeeze(value):
            return value
        # If a marked value is not at its place, the page has changed since, and only the text still counts.
        if (text := str(value)) not in self._spellings:
            self._spellings[text] = self._whole_number(text) or (text if self._has(text) else self._respelled(text))
        return self._spellings[text]

    def _has(self, value: str) -> bool:
        # Labels mostly come in the page's order. Searching a long list from its top for each would take quadratic time.
        start = max(0, self._last_found - _NEARBY)
        found = self.document.find(value, start, start + 2 * _NEARBY, 1)
        if not found and self.document.find_attribute(value, 0, len(self.document.source)):
            return True
        found = found or self.document.find(value, start, len(self.document.source), 1)
        found = found or self.document.find(value, 0, len(self.document.source), 1)
        self._last_found = max(self._last_found, found[0].start) if found and found[0].start >= start else 0
        whole = self.document.whole
        return bool(found or occurrences(whole, value, 1) or paragraphs_of(self.document, value))

    @cached_property
    def _numbers(self) -> dict[str, Decimal]:
        return {found: Decimal(found.replace(",", "")) for found in _NUMBER.findall(self.text)}

    @cached_property
    def _spellings_of_numbers(self) -> dict[Decimal, str]:
        return {number: text for text, number in reversed(self._numbers.items())}

    def _whole_number(self, value: str) -> str | None:
        """A spreadsheet or JSON drops the last zero of 12.50, and the label then must not teach a rule to drop it."""
        if not _NUMBER.fullmatch(value) or value in self._numbers:
            return None
        spelled = self._spellings_of_numbers.get(Decimal(value.replace(",", "")))
        if spelled is None and "." in value and value not in self.text:
            with_comma = re.search(rf"(?<![\d.,]){value.replace('.', ',')}0*(?!\d)", self.text)
            spelled = with_comma[0] if with_comma else None
        return spelled

    @cached_property
    def _unseen(self) -> dict[str, str]:
        """The strings of the page's JSON, by how they read with plain quotes and dashes."""
        return {key.translate(_TYPOGRAPHY): own[0].reading for key, own in self.document.scripts.by_text.items()}

    def _respelled(self, value: str) -> str | None:
        letters = value.translate(_TYPOGRAPHY).replace(" ", "")
        loose = re.search(r"\s?".join(map(re.escape, letters)), self.text.translate(_TYPOGRAPHY), re.IGNORECASE)
        if loose:
            return self.text[loose.start() : loose.end()]
        if unseen := self._unseen.get(squeeze(value.translate(_TYPOGRAPHY))):
            return unseen
        decoded = visible_text(value)
        return decoded if decoded and self._has(decoded) else None


def _nearest(text: str, value: str) -> str:
    words = text.split()[:50_000]
    size = len(value.split())
    phrases = {" ".join(words[at : at + n]) for n in {size, size + 1, max(1, size - 1)} for at in range(len(words))}
    return next(iter(difflib.get_close_matches(value[:200], sorted(phrases), 1, 0.3)), "")

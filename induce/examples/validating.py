"""Pairing examples with their pages, and checking that each label stands on its page."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from induce.errors import ExampleError, PageError
from induce.examples.reading import Example, located
from induce.learning.cases import Label
from induce.learning.document import Document, squeeze
from induce.learning.placing import occurrences
from induce.pages import Page
from induce.pages.sources.directory import Directory
from induce.pages.text import attribute_text, visible_text
from induce.schema import FieldPath, dotted

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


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
    document = Document(page)

    def checked(node: Any, path: FieldPath) -> Any:
        if isinstance(node, dict):
            return {name: found for name, child in node.items() if (found := checked(child, (*path, name)))}
        if isinstance(node, list):
            return [found for child in node if (found := checked(child, path))]
        if (found := _on_page(document, node)) is not None:
            return found
        if missing:
            return missing(dotted(path))
        nearest = _nearest(document, node)
        raise ExampleError(
            f"{example.origin}: '{dotted(path)}' is labelled {node!r}, which is not on {page.name}."
            + (f" The nearest text is {nearest!r}." if nearest else "")
            + " Type the value as the page shows it."
        )

    return replace(example, records=checked(example.records, ()))


def _on_page(document: Document, value: str) -> str | None:
    if isinstance(value, Label):
        read = attribute_text if document.in_tag(*value.span) else visible_text
        if squeeze(read(document.source[slice(*value.span)])) == squeeze(value):
            return located(value, value.span)
        # The page has changed since it was labelled, so only the text still counts.
        value = str(value)
    if occurrences(document.whole, value, 1):
        return value
    letters = value.translate(_TYPOGRAPHY).replace(" ", "")
    text = visible_text(document.source)
    loose = re.search(r"\s?".join(map(re.escape, letters)), text.translate(_TYPOGRAPHY), re.IGNORECASE)
    if loose:
        return text[loose.start() : loose.end()]
    decoded = visible_text(value)
    return decoded if decoded and occurrences(document.whole, decoded, 1) else None


def _nearest(document: Document, value: str) -> str:
    words = visible_text(document.source).split()[:50_000]
    size = len(value.split())
    phrases = {" ".join(words[at : at + n]) for n in {size, size + 1, max(1, size - 1)} for at in range(len(words))}
    return next(iter(difflib.get_close_matches(value[:200], sorted(phrases), 1, 0.3)), "")

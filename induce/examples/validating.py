"""Pairing examples with their pages, and checking that each label stands on its page."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from induce.errors import ExampleError, PageError
from induce.examples.labels import Example
from induce.examples.spellings import Spellings
from induce.pages import Page
from induce.pages.document import Document
from induce.pages.sources.directory import Directory
from induce.schema import FieldPath, dotted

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
    spellings = Spellings(Document(page))
    faults: list[str] = []

    def checked(node: Any, path: FieldPath) -> Any:
        if isinstance(node, dict):
            return {name: found for name, child in node.items() if (found := checked(child, (*path, name)))}
        if isinstance(node, list):
            return [found for child in node if (found := checked(child, path))]
        if len(faults) < MAX_FAULTS and (found := spellings.of(node)) is not None:
            return found
        if missing:
            return missing(dotted(path))
        if len(faults) < MAX_FAULTS:
            nearest = nearest_text(spellings.text, node)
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


def nearest_text(text: str, value: str) -> str:
    words = text.split()[:50_000]
    size = len(value.split())
    phrases = {" ".join(words[at : at + n]) for n in {size, size + 1, max(1, size - 1)} for at in range(len(words))}
    return next(iter(difflib.get_close_matches(value[:200], sorted(phrases), 1, 0.3)), "")

"""Pairing examples with their pages, and checking that each label stands on its page."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from induce.errors import ExampleError, PageError
from induce.learning.cases import Label
from induce.learning.document import Document, squeeze
from induce.learning.examples import Example, located
from induce.learning.placing import occurrences
from induce.pages import Page, PageSource
from induce.pages.text import attribute_text, visible_text
from induce.schema import FieldPath, dotted

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


def _base_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.casefold()


def pair_with_pages(examples: list[Example], sources: list[PageSource]) -> list[tuple[Page, Example]]:
    """Each example with its page. Where a page is labelled twice, the later example counts."""
    by_name = {source.name: source for source in sources}
    by_base: dict[str, list[PageSource]] = {}
    for source in sources:
        by_base.setdefault(_base_name(source.name), []).append(source)
    paired: dict[str, tuple[Page, Example]] = {}
    for example in examples:
        found = [by_name[example.page]] if example.page in by_name else by_base.get(_base_name(example.page), [])
        if len(found) > 1:
            path = "/" + example.page.replace("\\", "/")
            found = [s for s in found if path.endswith("/" + s.name) or s.name.endswith(path)] or found
        if example.content:
            page = Page(found[0].name if len(found) == 1 else example.page, example.content.source)
        elif len(found) == 1:
            try:
                page = found[0].load()
            except PageError as error:
                raise ExampleError(f"{example.origin}: labels a page that cannot be used. {error}") from None
        else:
            near = [s.name for s in found] or difflib.get_close_matches(example.page, list(by_name)[:5000], 1)
            hint = f"Did you mean {' or '.join(near[:3])}?" if near else "Give the folder that holds it."
            raise ExampleError(f"{example.origin}: the page '{example.page}' is not one of the pages. {hint}")
        paired[page.name] = page, replace(example, page=page.name)
    return list(paired.values())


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

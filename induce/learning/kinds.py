"""Telling a site's kinds of page apart, such as its index among its person pages."""

import re
from collections import Counter
from collections.abc import Iterator

from induce.learning import landmarks
from induce.learning.document import Document
from induce.learning.landmarks import Landmark
from induce.learning.site import Site
from induce.learning.steps import Step, any_of
from induce.pages import Span
from induce.pages.dom import Element

# With fewer pages than this, an optional part of the template may be on all of them by chance.
PAGES_FOR_A_GATE = 8

_DIGITS = re.compile(r"\d+")


def template_of(document: Document) -> frozenset[str]:
    """The kinds of element in a page, each with its class and its parent's name and class."""

    def name(element: Element | None) -> str:
        return f"{element.tag}.{element.classes}" if element else ""

    return frozenset(_DIGITS.sub("", pair) for pair in {f"{name(e.parent)}>{name(e)}" for e in document.dom.elements})


def of_the_kind(examples: list[Document], others: list[Document]) -> list[Document]:
    """The pages that are built like the examples.

    What every page has, such as a menu, says nothing about kinds, so the rest decides where there is enough of it.
    """
    templates = {document: template_of(document) for document in examples + others}
    shared = frozenset.intersection(*(templates[document] for document in examples))
    known = frozenset.union(*(templates[document] for document in examples))
    pages_with = Counter(feature for template in templates.values() for feature in template)
    telling = {feature for feature in shared if pages_with[feature] < len(templates)}

    def belongs(template: frozenset[str]) -> bool:
        lacks_the_core = len(telling) >= 5 and len(template & telling) < 0.25 * len(telling)
        lacks_the_core &= len(shared - template) > 0.2 * len(shared)
        is_strange = len(template - known) > max(3, 0.1 * len(template))
        return not (is_strange and lacks_the_core) and len(template & shared) >= 0.3 * min(len(shared), len(template))

    return [document for document in others if belongs(templates[document])]


def gate(site: Site, example: Document, places: list[Span], strangers: list[Document]) -> Step | None:
    """A step that lets through only pages with a mark of the examples' kind, which all of the site's pages have."""
    if len(site.documents) < PAGES_FOR_A_GATE and not strangers:
        return None
    wholes = tuple(document.whole for document in site.documents)
    marks = []
    for mark in {mark.expression: mark for mark in _marks(site, example, places)}.values():
        step = Step(mark.head, "", "", 0, "")
        if all(site.matcher(step)[whole] for whole in wholes):
            marks.append((sum(bool(site.matcher(step)[page.whole]) for page in strangers), mark))
            if len(marks) >= 2 and sum(not passed for passed, _ in marks) >= 2:
                break
    if not marks:
        return None
    fewest = min(passed for passed, _ in marks)
    # Either of two marks will do, so that a page which lacks one of them is not lost.
    chosen = list({mark.start: mark for passed, mark in reversed(marks) if passed == fewest}.values())[::-1][:2]
    words = " or ".join(mark.words for mark in chosen)
    return Step(f"^(?=.*?{any_of(mark.head for mark in chosen)})", ".*", "", 0, f"only pages with {words}", "dom")


def _marks(site: Site, document: Document, places: list[Span]) -> Iterator[Landmark]:
    """Named elements around the values from the nearest, then the page's other landmarks."""
    near = [mark for place in places for mark in landmarks.before(site, document, place, 0)]
    named = [mark for mark in near if mark.element and re.search(r'(class|id|itemprop)="[^"]{4,}"', mark.words)]
    yield from sorted(named, key=lambda mark: -mark.start)
    for token in reversed(document.texts):
        caption = site.caption_in(token.text) or ""
        if 10 < len(caption) < 45 and site.share(caption) == 1 and not _DIGITS.search(caption):
            yield next(landmarks.caption_landmarks(site, document, token, caption))

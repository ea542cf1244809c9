"""The browser's element tree, with the source offsets of each element."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

import turbohtml

from induce.errors import PageError
from induce.pages.page import Page

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())

_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")

MAX_NESTING = 2000
# Elements that need their end tag. Old pages leave thousands of <font> and <b> open, which is no nesting of theirs.
_NESTS = re.compile(r"<(/?)(?:div|span|table|ul|ol|dl|section|article|blockquote|svg|g)[\s>]", re.IGNORECASE)


def check_nesting(page: Page) -> Page:
    """Raises PageError for a page too deep to parse in reasonable time."""
    depth = 0
    for closes in _NESTS.findall(page.source):
        depth = max(0, depth - 1) if closes else depth + 1
        if depth > MAX_NESTING:
            raise PageError(f"{page.name}: nests elements deeper than the limit of {MAX_NESTING}. Leave it out.")
    return page


@dataclass(frozen=True)
class Attribute:
    name: str
    value: str
    """As written, with entities not decoded."""
    quote: str
    start: int
    value_start: int

    @property
    def value_end(self) -> int:
        return self.value_start + len(self.value)


@dataclass(eq=False, slots=True)
class Element:
    """An element that has a start tag in the source. Its content is `inner_start` to `inner_end`."""

    tag: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    closed: bool
    classes: str
    parent: "Element | None" = field(default=None, repr=False)

    def lineage(self) -> Iterator["Element"]:
        """This element, then its ancestors from the nearest."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent

    def nearest(self, *tags: str) -> "Element | None":
        """This element or its nearest ancestor with one of some tags."""
        return next((element for element in self.lineage() if element.tag in tags), None)


def attributes(source: str, start: int, end: int) -> list[Attribute]:
    """The attributes of the start tag between two offsets."""
    found = []
    for match in _ATTRIBUTE.finditer(source, start, end):
        group = match.lastindex or 0
        quote = {2: '"', 3: "'"}.get(group, "")
        found.append(Attribute(match[1].lower(), match[group], quote, match.start(), match.start(group)))
    return found


class Dom:
    """A page's elements in source order."""

    def __init__(self, source: str) -> None:
        self.source = source
        # The parser counts offsets after turning CRLF into LF, so it gets a copy with no CRLF of the same length.
        document = turbohtml.parse(source.replace("\r\n", " \n"), source_locations=True)
        by_node: dict[object, Element | None] = {}
        by_start: dict[int, Element] = {}
        for node in document.select("*"):
            parent = by_node.get(node.parent)
            location = node.source_location
            # The parser implies some elements and clones others; neither kind has a start tag of its own.
            if location is None or (start := location.start_tag.start_offset) in by_start:
                by_node[node] = parent
                continue
            inner_start, closing = location.start_tag.end_offset, location.end_tag
            inner_end, end = (closing.start_offset, closing.end_offset) if closing else (inner_start, inner_start)
            tag, classes = sys.intern(node.tag), sys.intern(node.attr("class") or "")
            by_node[node] = by_start[start] = Element(
                tag, start, inner_start, inner_end, end, bool(closing), classes, parent
            )
        self.starts = sorted(by_start)
        self.elements = [by_start[start] for start in self.starts]
        self._end_unclosed()

    def _end_unclosed(self) -> None:
        """An element with no end tag runs to the next element outside it, or to its parent's end."""
        open_elements: dict[Element, None] = {}
        for element in self.elements:
            while open_elements and next(reversed(open_elements)) is not element.parent:
                finished, _ = open_elements.popitem()
                if not finished.closed:
                    finished.inner_end = finished.end = element.start
            if not element.closed and element.tag in VOID:
                continue
            if not element.closed:
                element.inner_end = element.end = len(self.source)
            open_elements[element] = None
        for element in self.elements:
            if not element.closed and element.parent and element.inner_start <= element.parent.inner_end < element.end:
                element.inner_end = element.end = element.parent.inner_end

    def around(self, start: int, end: int) -> Element | None:
        """The innermost element that holds a span, its own tags included."""
        index = bisect_right(self.starts, start) - 1
        if index < 0:
            return None
        return next((e for e in self.elements[index].lineage() if e.start <= start and end <= e.end), None)

    def within(self, start: int, end: int) -> list[Element]:
        """The elements whose start tags begin in a span."""
        return self.elements[bisect_right(self.starts, start - 1) : bisect_right(self.starts, end - 1)]

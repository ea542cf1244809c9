"""Between a page's source and the copy of it that the browser shows."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from induce.pages import Page, Span
from induce.pages.display import display_copy, pieces, shown_characters
from induce.pages.text import visible_span

Point = tuple[int, int]
"""The offset that names a run's element, and an index into its text in UTF-16 units, as JavaScript counts."""


class Shown:
    def __init__(self, page: Page) -> None:
        self.page = page
        source = page.source
        self.runs = [span for is_text, span in pieces(source) if is_text and source[slice(*span)].strip(" \t\n\r\f")]
        self.starts = [start for start, _ in self.runs]
        self._letters: dict[int, list[Span]] = {}

    @cached_property
    def html(self) -> str:
        return display_copy(self.page.source)

    def _units(self, run: int) -> list[Span]:
        if run not in self._letters:
            letters = shown_characters(self.page.source, self.runs[run])
            self._letters[run] = [(a, b) for letter, a, b in letters for _ in range(1 + (letter > "\uffff"))]
        return self._letters[run]

    def points(self, span: Span) -> tuple[Point, Point] | None:
        """Where the text of a span starts and ends in the copy."""
        first, last = bisect_right(self.starts, span[0]) - 1, bisect_left(self.starts, span[1]) - 1
        first += first < 0 or self.runs[first][1] <= span[0]
        if first > last or not (head := self._units(first)) or not (tail := self._units(last)):
            return None
        return (head[0][0], bisect_left(head, (span[0], 0))), (tail[0][0], bisect_left(tail, (span[1], 0)))

    def span(self, start: Point, end: Point) -> Span | None:
        """The source of a selection, without the white space at its edges."""
        head, tail = (
            self._units(max(0, bisect_right(self.starts, anchor) - 1)) if self.runs else []
            for anchor, _ in (start, end)
        )
        if not head or not tail:
            return None
        first = head[start[1]][0] if 0 <= start[1] < len(head) else head[-1][1]
        last = tail[min(end[1], len(tail)) - 1][1] if end[1] > 0 else tail[0][0]
        left, right = visible_span(self.page.source[first:last])
        return (first + left, first + right) if left < right else None

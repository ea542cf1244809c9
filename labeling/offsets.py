"""Between Label Studio's `globalOffsets` and offsets in a page's source.

Label Studio counts the code points of the text nodes under <body>, and one for each <br>, in the tree that the browser
builds after a sanitiser has removed scripts, comments and frames. So the source is marked at each run of text, parsed
as a browser would, and walked in the same way.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain

import turbohtml

from induce.pages import Span
from induce.pages.display import pieces, shown_characters

_OPEN, _CLOSE = "\U000f0000", "\U000f0001"
_MARKER = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_REMOVED = re.compile(r"<(?:[!?]|(?:script|iframe|template)[\s/>])", re.IGNORECASE)


def counted_nodes(html: str) -> Iterator[turbohtml.Text | None]:
    """The text nodes that Label Studio counts, and None for each line break."""
    body = turbohtml.parse(html, scripting=True, positions=False).find("body")
    for node in body.descendants if body else ():
        if isinstance(node, turbohtml.Text):
            yield node
        elif isinstance(node, turbohtml.Element) and node.tag == "br":
            yield None


class Offsets:
    """The source span of each of a page's global offsets, or None for white space and text that cannot be labelled."""

    def __init__(self, nodes: list[list[Span | None]]) -> None:
        self.nodes = nodes
        self.spans = list(chain.from_iterable(nodes))
        self._node_starts = [0, *accumulate(map(len, nodes))]

    def within_node(self, offset: int) -> int:
        """How far a global offset lies into its text node."""
        return offset - self._node_starts[bisect_right(self._node_starts, offset) - 1]

    @classmethod
    def of_raw_page(cls, source: str, inline: bool = False) -> "Offsets":
        """For a page given to Label Studio as it is. With `inline`, the page is parsed as part of a body."""
        runs: list[list[tuple[str, int, int]]] = []
        # The browser drops a byte-order mark only at the start of a document.
        marked = ["<!DOCTYPE html><body>" if inline else "<!DOCTYPE html>"]
        text = re.sub(f"[{_OPEN}{_CLOSE}]", "\ufffd", source)
        for is_text, (start, end) in pieces(text):
            if is_text and start == 0 and not inline and text[0] == "\ufeff":
                start = 1
            if is_text and (shown := shown_characters(text, (start, end))):
                marked += text[start : shown[0][1]], f"{_OPEN}{len(runs)}{_CLOSE}", text[shown[0][1] : end]
                runs.append(shown)
            elif is_text or not _REMOVED.match(text, start):
                marked.append(text[start:end])
        nodes = []
        for node in counted_nodes("".join(marked)):
            unmarked, *rest = _MARKER.split(node.data if node else "\n")
            spans: list[Span | None] = [None] * len(unmarked)
            for number, shown_text in zip(rest[::2], rest[1::2], strict=True):
                spans += aligned(runs[int(number)], len(shown_text))
            nodes.append(spans)
        return cls(nodes)

    def to_source(self, start: int, end: int) -> Span | None:
        """The span of a region, without the white space at its edges. None if that is all it holds."""
        spans = [span for span in self.spans[max(0, start) : max(0, end)] if span]
        return (min(spans)[0], max(spans)[1]) if spans else None

    @cached_property
    def _in_source_order(self) -> list[tuple[int, int]]:
        return sorted((span[0], offset) for offset, span in enumerate(self.spans) if span)

    def to_global(self, span: Span) -> Span | None:
        order = self._in_source_order
        offsets = [offset for _, offset in order[bisect_left(order, (span[0], 0)) : bisect_left(order, (span[1], 0))]]
        return (min(offsets), max(offsets) + 1) if offsets else None


def aligned(shown: list[tuple[str, int, int]], length: int) -> list[Span | None]:
    spans = [None if letter.isspace() else (start, end) for letter, start, end in shown[:length]]
    return spans + [None] * (length - len(spans))

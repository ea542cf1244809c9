"""The tags that could end a region which starts at an anchor."""

import re

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.edges import Edges
from induce.learning.propose.expressions import tag_head
from induce.pages.document import Fragment
from induce.pages.dom import HEADINGS, Element
from induce.pages.text import BREAKS

_REACH = 3000
_TAGS_TRIED = 3
_MAY_STAY_OPEN = ("li", "dd", "td", "tr")


def closings(opening: PlacedAnchor, value: Fragment) -> list[Edges]:
    """The likeliest first. A tag that stands between the anchor and the value's end cannot be one."""
    document, element = value.document, opening.element
    passed = {token.tag for token in document.tokens_in(opening.end, value.end) if token.end <= value.end}
    if element and element.closed:
        return [] if f"/{element.tag}" in passed else [Edges(tag_head(f"/{element.tag}"), 0.0, ())]
    shared = document.dom.around(max(opening.start + 1, 0), value.end)
    if shared and shared.inner_start > opening.end and shared.parent:
        shared = shared.parent
    tags = [f"/{shared.tag}"] if shared and shared.closed and not element else []
    for token in document.tokens_in(value.end, value.end + _REACH):
        if token.tag.lstrip("/") in BREAKS and token.tag not in passed and token.tag not in tags:
            tags.append(token.tag)
            if len(tags) == _TAGS_TRIED:
                break
    sections = _section_end(opening, value, passed)
    if shared and shared.parent and shared.tag in _MAY_STAY_OPEN and not (shared.closed or element):
        own = f"(?:{tag_head(shared.tag)}|{tag_head(f'/{shared.parent.tag}')}|$)"
        sections.append(Edges(own, -0.02, (Anchor(Kind.TAG, tag=shared.tag),)))
    elif shared and shared.closed and not element and _spans_cells(value, shared):
        sections += _row_end(opening, value, shared)
    # A start tag that ends one region begins the next, and the last region has no next.
    return sections + [
        Edges(tag_head(tag) if tag[0] == "/" else f"(?:{tag_head(tag)}|$)", 0.04 * rank, (Anchor(Kind.TAG, tag=tag),))
        for rank, tag in enumerate(tag for tag in tags if tag not in passed)
    ]


def _spans_cells(value: Fragment, row: Element) -> bool:
    """A value within one cell is ended by that cell, and needs no end of the row."""
    return any(token.tag == f"/{row.tag}" for token in value.document.tokens_in(value.start, value.end))


def _row_end(opening: PlacedAnchor, value: Fragment, row: Element) -> list[Edges]:
    """A row that is built of its namesakes, as <div>s are, ends where two of their end tags meet."""
    twice = rf"{tag_head(f'/{row.tag}')}\s*{tag_head(f'/{row.tag}')}"
    first = re.compile(twice, re.IGNORECASE).search(value.document.source, opening.end, row.end)
    return [Edges(twice, 0.0, (Anchor(Kind.SIGN, "the end of its row"),))] if first and first.end() == row.end else []


def _section_end(opening: PlacedAnchor, value: Fragment, passed: set[str]) -> list[Edges]:
    """What stands under a heading ends at the next heading of its rank."""
    own = value.document.dom.around(opening.start + 1, opening.start + 2) if opening.anchor.is_worded else None
    heading = own.nearest(*HEADINGS) if own else None
    if heading is None or heading.tag in passed or heading.end > value.start:
        return []
    return [Edges(f"(?:{tag_head(heading.tag)}|$)", 0.06, (Anchor(Kind.TAG, tag=heading.tag),))]

"""Offsets in the display copy of a page, which is what `induce label` gives Label Studio.

Each run of text stands in an element named after its offset in the source, such as <x-412>. So a region maps back to
the source whatever Label Studio's sanitiser and the browser make of the markup around it.
"""

import re

from induce.pages import Span
from induce.pages.display import shown_characters
from induce.pages.text import MARKUP
from labeling.offsets import Offsets, aligned, counted_nodes

_ANCHOR = re.compile(r"x-([0-9]+)(?:-([0-9]+))?")


def prepared_offsets(copy: str, source: str) -> Offsets:
    nodes: list[list[Span | None]] = []
    for node in counted_nodes(copy):
        anchor = _ANCHOR.fullmatch(getattr(node.parent, "tag", "")) if node else None
        length = len(node.data) if node else 1
        if not anchor:
            nodes.append([None] * length)
        elif anchor[2]:
            # Any part of an address stands for the whole of it.
            nodes.append([(int(anchor[1]), int(anchor[2]))] * length)
        else:
            markup = MARKUP.search(source, start := int(anchor[1]))
            nodes.append(aligned(shown_characters(source, (start, markup.start() if markup else len(source))), length))
    return Offsets(nodes)

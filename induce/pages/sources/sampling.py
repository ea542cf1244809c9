"""A fair sample of pages that arrive as a stream."""

import random
from collections.abc import Iterable

from induce.pages.sources.source import PageSource


def sample_of(sources: Iterable[PageSource], count: int) -> list[PageSource]:
    """At most `count` sources in their order, the same each time, in memory that does not grow with the stream."""
    draw = random.Random(0)
    kept: list[tuple[int, PageSource]] = []
    for index, source in enumerate(sources):
        if index < count:
            kept.append((index, source))
        elif (slot := draw.randrange(index + 1)) < count:
            kept[slot] = index, source
    return [source for _, source in sorted(kept, key=lambda entry: entry[0])]

"""Reading ahead to settle a format that a wrapper leaves open, since only a late page may prove it."""

from collections.abc import Iterator
from itertools import chain

from induce.extraction.choosing import best_fit
from induce.pages import PageSource, read_pages
from induce.patml import Wrapper
from induce.patml.formats import Evidence
from induce.schema import Field, Type

# Enough pages to show whether a field has ambiguous values at all.
_FEWEST_PAGES = 40
# What is read ahead is held in memory, and nothing is written meanwhile.
MOST_PAGES = 5000
MOST_CHARACTERS = 200_000_000


def settled(wrappers: list[Wrapper], sources: Iterator[PageSource]) -> tuple[list[Field], Iterator[PageSource]]:
    """Each wrapper's record with its formats, and all the sources."""
    evidence = {id(wrapper): Evidence(wrapper) for wrapper in wrappers}
    first: list[PageSource] = []
    size = 0
    # An integer is read alike by either mark.
    is_open = any(kind is not Type.INTEGER for one in evidence.values() for kind in one.open.values())
    for source in sources if is_open else ():
        first.append(source.detached() if callable(source.content) else source)
        for page in read_pages(first[-1:], str):
            size += len(page.source)
            if len(wrappers) == 1:
                evidence[id(wrappers[0])].add(page, wrappers[0].program.run(page).records)
            elif fitting := best_fit(wrappers, page):
                evidence[id(fitting.wrapper)].add(page, fitting.extraction.records)
        is_enough = len(first) >= _FEWEST_PAGES and not any(one.is_wanting for one in evidence.values())
        if is_enough or len(first) >= MOST_PAGES or size > MOST_CHARACTERS:
            break
    return [evidence[id(wrapper)].settled().schema.record for wrapper in wrappers], chain(first, sources)

"""The like rows that stand around a value: a table's lines, a list's entries, a grid's cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from induce.pages.document import Document, Fragment
from induce.pages.dom import Element
from induce.pages.tables import CELLS
from induce.pages.template import Template

_DIGITS = re.compile(r"\d+")
_ANCESTORS_TRIED = 12
_ELEMENTS_COMPARED = 200
# Half of what either of two rows is built of must be in both.
_ALIKE = 0.5


@dataclass(frozen=True)
class Rows:
    own: Fragment
    """The row that holds the value."""
    every: list[Fragment]
    """In the page's order, the value's own included."""
    counterparts: list[Fragment]
    """What stands in each row where the value's element stands in its own, for those that have it."""

    @property
    def has_several_texts(self) -> bool:
        return len(texts_in(self.own)) > 1

    def are_captioned(self, template: Template) -> bool:
        """Whether each row opens with a caption of its own, as "Born" and "Died" do. Such rows are fields."""
        openings = list(dict.fromkeys(texts[0].text for row in self.every if (texts := texts_in(row))))
        common = [one for one in openings if one in template.common_texts and not _DIGITS.search(one)]
        captions = {one for one in openings if one.endswith(":")}.union(common if template.keeps_order(common) else ())
        return len(openings) > 1 and 2 * len(captions) > len(self.every)


def texts_in(fragment: Fragment) -> list[Fragment]:
    return [fragment.at(token.start, token.end) for token in fragment.tokens if not token.tag]


def rows_around(value: Fragment) -> Iterator[Rows]:
    """Each run of like siblings of which one holds a value, from the innermost."""
    document, holder = value.document, value.element
    for row in islice(holder.lineage() if holder else (), _ANCESTORS_TRIED):
        if row.tag in CELLS or not row.parent or not holder:
            continue
        inside = document.dom.within(row.parent.inner_start, row.parent.inner_end)
        build, way = _build(document, row), _way(holder, row)
        alike = [
            other
            for other in inside
            if other.parent is row.parent and other.tag == row.tag and texts_in(document.content(other))
            if len(build & (own := _build(document, other))) >= _ALIKE * len(build | own)
        ]
        rank = next((at for at, one in enumerate(_at(document, row, way)) if one is holder), 0)
        found = (_at(document, other, way)[rank : rank + 1] for other in alike)
        counterparts = [document.content(one) for own in found for one in own]
        if len(counterparts) > 1:
            yield Rows(document.content(row), list(map(document.content, alike)), counterparts)


def _build(document: Document, row: Element) -> set[str]:
    """The row's own class is left out, since it often tells odd from even."""
    inside = document.dom.within(row.inner_start, row.inner_end)[:_ELEMENTS_COMPARED]
    cells = sum(one.parent is row and one.tag in CELLS for one in inside)
    names = {one.tag if cells else _DIGITS.sub("", f"{one.tag}.{one.classes}") for one in inside}
    is_header = cells > 1 and "td" not in names
    return names | ({f"{cells} cells", f"{cells} columns"} if cells and not is_header else set())


def _way(element: Element, row: Element) -> tuple[str, ...]:
    return tuple(one.tag for one in takewhile(lambda one: one is not row, element.lineage()))


def _at(document: Document, row: Element, way: tuple[str, ...]) -> list[Element]:
    if not way:
        return [row]
    inside = document.dom.within(row.inner_start, row.inner_end)
    return [one for one in inside if one.tag == way[0] and _way(one, row) == way]

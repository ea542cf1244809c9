"""The columns of data tables."""

from functools import lru_cache

from induce.learning.document import Document
from induce.learning.site import Site, caption_key
from induce.pages.dom import Element

CELLS = ("td", "th")


def nearest(element: Element | None, *tags: str) -> Element | None:
    return next((e for e in element.lineage() if e.tag in tags), None) if element else None


def cells_of(document: Document, row: Element) -> list[Element]:
    return [e for e in document.dom.within(row.inner_start, row.inner_end) if e.parent is row and e.tag in CELLS]


@lru_cache(maxsize=256)
def headers_of(site: Site, document: Document, table: Element) -> tuple[str, ...]:
    """The texts of a table's first row, if that is its head or made of header cells."""
    start = table.inner_start
    row = next((e for e in document.dom.within(start, min(table.inner_end, start + 2000)) if e.tag == "tr"), None)
    cells = cells_of(document, row) if row else []
    is_head = row and row.parent and row.parent.tag == "thead"
    if len(cells) < 2 or not (is_head or all(cell.tag == "th" for cell in cells)):
        return ()
    return tuple(site.text((document, cell.inner_start, cell.inner_end)) for cell in cells)


def column_header(site: Site, document: Document, element: Element | None) -> str:
    """The key of the header above an element, or nothing if its table has no headers."""
    cell = nearest(element, *CELLS)
    table = nearest(cell, "table")
    if not (cell and table and cell.parent and (headers := headers_of(site, document, table))):
        return ""
    index = cells_of(document, cell.parent).index(cell)
    return caption_key(headers[index]) if index < len(headers) else ""

"""The column that names each row's page. One called `url` or `address` may as well be a field."""

import re
from collections.abc import Callable

from induce.delimited import PAGE, unguarded
from induce.examples.sheets.grids import Cell, trimmed
from induce.examples.sheets.tables import Table
from induce.pages.sources.directory import Directory
from induce.pages.sources.lists.listing import ADDRESS_TITLE
from induce.pages.sources.naming import is_address
from induce.schema import plain_name

_TITLE = re.compile(r"(?:source|page|html)?(?:page|url|link|file|path)(?:name|address)?|source")


def page_column(table: Table, directory: Directory, page_at: Callable[[str], str]) -> tuple[int | None, list[str]]:
    """The column if there is one, and each line's page where it is known. `page_at` is slow, but knows addresses."""
    titled = [at for at, title in table.titles.items() if _may_name_pages(title)]
    for at in sorted(titled, key=lambda at: plain_name(table.titles[at]) != PAGE):
        cells = [line.cells.get(at) for line in table.lines]
        names = {cell: _page_called(cell, directory) for cell in set(cells) if cell}
        if not _are_mostly_known(names):
            addresses = {cell: own for cell in names if is_address(own := cell.link or cell.text)}
            names |= {cell: names[cell] or page_at(own) for cell, own in addresses.items()}
        # A register's records have a page number.
        is_titled = plain_name(table.titles[at]) == PAGE and not all(cell.text.isdigit() for cell in names)
        if is_titled or _are_mostly_known(names):
            strays = [(line, cell) for line, cell in zip(table.lines, cells, strict=True) if cell and not names[cell]]
            table.faults += [
                f"{table.origin}, row {line.number}: {cell.text[:100]!r} is not one of the pages"
                + f" (nor are those of {len(strays) - 1} more rows)" * (len(strays) > 1)
                + ", so the page is sought by the row's values. Check the name."
                for line, cell in strays[:1]
            ]
            return at, [names[cell] if cell else "" for cell in cells]
    return None, [""] * len(table.lines)


def _may_name_pages(title: str) -> bool:
    return "." not in title and bool(ADDRESS_TITLE.fullmatch(title) or _TITLE.fullmatch(plain_name(title)))


def _are_mostly_known(names: dict[Cell, str]) -> bool:
    return 2 * sum(map(bool, names.values())) > len(names)


def _page_called(cell: Cell, directory: Directory) -> str:
    text = trimmed(unguarded(cell.text))
    text = text if is_address(text) else text.replace("\\", "/")
    for name in filter(None, (cell.link, text, f"{text}.html")):
        found = directory.matches(name)
        # Addresses that share only their last slash are different pages.
        if len(found) == 1 and not (name.endswith("/") and not found[0].name.endswith(name.partition("://")[2])):
            return found[0].name
    return ""

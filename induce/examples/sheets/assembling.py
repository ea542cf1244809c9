"""From rows that have their pages to examples."""

from collections.abc import Callable
from typing import Any, NamedTuple

from induce.examples.labels import Example
from induce.examples.sheets.columns import Column, levels
from induce.examples.sheets.fits import Fit
from induce.examples.sheets.grids import Cell
from induce.examples.sheets.splitting import Splitter
from induce.examples.validating import nearest_text
from induce.records import Record, by_field

# With fewer sound rows than this, one that has a wrong cell teaches more than it misleads.
_ENOUGH_ROWS = 2
# Finding the nearest text takes up to a second.
_HINTS = 5


class _Read(NamedTuple):
    fit: Fit
    record: Record
    missing: list[tuple[Column, Cell]]


def examples_of(
    fits: list[Fit], splitter: Splitter, is_whole: bool, lost: set[str], fault: Callable[[str], object]
) -> list[Example]:
    """With `is_whole`, the rows are all of their pages' records, except on the pages that have `lost` one."""
    rows = [_read(fit, splitter) for fit in fits]
    sound = [one for one in rows if not one.missing]
    shown = set(by_field([one.record for one in sound]))
    pages: dict[str, list[_Read]] = {}
    incomplete = set(lost)
    hints = _HINTS
    for one in rows:
        # Without the cell, the row would teach that its page lacks the field.
        is_needed = len(sound) < _ENOUGH_ROWS or not shown.issuperset(by_field(one.record))
        is_kept = not one.missing or (is_needed and len({column for column, _ in one.missing}) == 1)
        for column, cell in one.missing[:1]:
            fault(_wrong_cell(one, column, cell, is_kept, (hints := hints - 1) >= 0))
        if is_kept:
            pages.setdefault(one.fit.page.name, []).append(one)
        else:
            incomplete.add(one.fit.page.name)
    if not is_whole:
        pages = {name: list({str(one.record): one for one in own}.values()) for name, own in pages.items()}
    are_lists = any(len(own) > 1 for own in pages.values())
    if not (are_lists or is_whole):
        are_lists = 2 * sum(own[0].fit.may_have_neighbours for own in pages.values()) > len(pages)
    # Whoever took only some records of most pages did so of all, and a few that fill a section are no whole list.
    filled = {name for name, own in pages.items() if is_whole or (are_lists and _fill_their_list(own))}
    whole = filled - incomplete if 2 * len(filled) > len(pages) else set()
    return [
        Example(
            name,
            [one.record for one in _in_page_order(own)],
            are_lists and name not in whole,
            own[0].fit.row.origin,
        )
        for name, own in pages.items()
    ]


def _wrong_cell(row: _Read, column: Column, cell: Cell, is_kept: bool, with_hint: bool) -> str:
    page = row.fit.page
    nearest = nearest_text(page.spellings.text, cell.text) if with_hint else ""
    others = ", ".join(dict.fromkeys(repr(one.title) for one, _ in row.missing[1:] if one is not column))
    return (
        f"{row.fit.row.origin}: '{column.title}' is {cell.text[:100]!r}, which is not on {page.name}."
        + f" Nor is {others}." * bool(others)
        + f" The nearest text is {nearest!r}." * bool(nearest)
        + f" The {'cell' if is_kept else 'row'} is left out. Type the value as the page shows it."
    )


def _read(fit: Fit, splitter: Splitter) -> _Read:
    record: Record = {}
    missing = []
    columns = list(dict.fromkeys(column for column, *_ in fit.cells))
    before: dict[int, Cell] = {}
    for line in fit.row.lines:
        own: Record = {}
        for column in (one for one in columns if one.at in line):
            # A list that is repeated in each of its record's rows counts once.
            if column.path in splitter.lists and line[column.at] == before.get(column.at):
                continue
            for numbers, cell in splitter.items(column, line[column.at], fit.page):
                if fit.page.is_blank(cell):
                    continue
                if label := fit.page.label(cell):
                    _put(own, column, splitter, list(numbers), label)
                else:
                    missing.append((column, cell))
        _go_on(record, _with_lists(own))
        before = line
    return _Read(fit, record, missing)


def _put(record: Record, column: Column, splitter: Splitter, numbers: list[object], label: str) -> None:
    """A list is held as a dictionary by its items' numbers, since columns may give them in any order."""
    keys = [
        key for one in levels(column.path) for key in ([one[-1], numbers.pop(0)] if one in splitter.lists else one[-1:])
    ]
    home: Any = record
    for key in keys[:-1]:
        home = home.setdefault(key, {})
    home[keys[-1]] = label


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if any(isinstance(key, tuple) for key in node):
        return [_with_lists(node[key]) for key in sorted(node)]
    return {name: _with_lists(child) for name, child in node.items()}


def _go_on(group: Record, more: Record) -> None:
    """Add the next row's items. Its first belongs to the last so far, unless it has a value of its own."""
    for name, value in more.items():
        if name not in group:
            group[name] = value
        elif isinstance(value, dict):
            _go_on(group[name], value)
        elif isinstance(value, list):
            last, first = group[name][-1], value[0]
            if isinstance(first, dict) and all(
                isinstance(one, list) or last.get(key) == one for key, one in first.items()
            ):
                _go_on(last, value.pop(0))
            group[name] += value


def _fill_their_list(rows: list[_Read]) -> bool:
    lists = [one.fit.list_around for one in rows if one.fit.list_around]
    if len(lists) < len(rows) or {own for one in lists for own in one.every} != {one.own for one in lists}:
        return False
    # The list may go on after an advert or a heading, in another element.
    document = rows[0].fit.page.document
    holders = {element for one in lists for own in one.every if (element := own.element)}
    kinds = {(one.tag, one.classes) for one in holders if one.classes}
    return holders.issuperset(
        one for one in document.dom.within(*document.whole.span) if (one.tag, one.classes) in kinds
    )


def _in_page_order(rows: list[_Read]) -> list[_Read]:
    """People sort their sheets. An order that the page can bear out stays, since a value may have several copies."""
    at: int | None = -1
    for one in rows:
        at = next((place.start for place in one.fit.lead if at is not None and place.start > at), None)
    if at is not None or not all(one.fit.lead for one in rows):
        return rows
    return sorted(rows, key=lambda one: (one.fit.list_around.own if one.fit.list_around else one.fit.lead[0]).start)

"""A grid as a table: its header, the columns that name pages, and a row for each record."""

import re
from dataclasses import dataclass, field

from induce.delimited import DOUBTS, FROM_MODEL, PAGE
from induce.errors import ExampleError
from induce.examples.sheets.columns import Column, Columns, levels
from induce.examples.sheets.grids import Cell, Grid, Line, trimmed
from induce.schema import FieldPath, Schema, plain_name

_LINES_ABOVE_HEADER = 50
_LONGEST_TITLE = 100
_NO_TITLE = re.compile(r"[\W\d]*\d[\W\d]*|\w+://.*|.*\.html?", re.IGNORECASE | re.DOTALL)
# What pandas and people put above a count of the rows.
_COUNTER = re.compile(r"#|Unnamed: \d+")


@dataclass(eq=False)
class Row:
    origin: str
    lines: list[dict[int, Cell]]
    """More than one where its lists go on in the rows below."""
    page: str = ""
    is_doubted: bool = False

    def cells(self, columns: list[Column]) -> list[tuple[Column, Cell]]:
        found = ((one, line[one.at]) for line in self.lines for one in columns if one.at in line)
        return list(dict.fromkeys(found))


@dataclass
class Table:
    origin: str
    titles: dict[int, str]
    lines: list[Line]
    is_own: bool
    """Whether `extract` wrote it, so that it has each page's every record."""
    faults: list[str]
    columns: list[Column] = field(default_factory=list)
    lists: set[FieldPath] = field(default_factory=set)

    def column_called(self, title: str) -> int | None:
        return next((at for at, own in self.titles.items() if plain_name(own) == plain_name(title)), None)

    def name_fields(self, page_column: int | None, schema: Schema | None) -> None:
        ours = {page_column}
        if self.column_called(PAGE) is not None:
            last = {plain_name(title): at for at, title in self.titles.items()}
            ours |= {last.get(plain_name(FROM_MODEL)), last.get(DOUBTS)}
        titles = {at: title for at, title in self.titles.items() if at not in ours and not _COUNTER.fullmatch(title)}
        named = Columns(titles, schema, self.origin, not self.is_own)
        self.columns, self.lists = named.known, named.lists
        if not self.columns:
            fields = f" Use these: {schema.field_list()}." if schema else " Add a column for each field."
            raise ExampleError(f"{self.origin}: no column's title names a field.{fields}")
        if schema and named.unknown:
            self.faults.append(
                f"{self.origin}: the schema has no field {', '.join(map(repr, named.unknown))}, so that is not learned."
                f" If it is a field, call it one of: {schema.field_list()}."
            )

    def rows(self, pages: list[str]) -> list[Row]:
        """`pages` has the name of each line's page, where that is known."""
        singles = [one.at for one in self.columns if not self.lists.intersection(levels(one.path))]
        may_go_on = not self.is_own and len(singles) < len(self.columns)
        doubts = self.column_called(DOUBTS) if self.is_own else None
        rows: list[Row] = []
        for line, page in zip(self.lines, pages, strict=True):
            before = rows[-1] if rows and may_go_on and (singles or pages[0]) else None
            if before and page in ("", before.page) and _goes_on(before.lines[0], line.cells, singles):
                before.lines.append(line.cells)
            else:
                rows.append(Row(f"{self.origin}, row {line.number}", [line.cells], page, doubts in line.cells))
        return rows


def _goes_on(first: dict[int, Cell], later: dict[int, Cell], singles: list[int]) -> bool:
    """Whether a row leaves the record's single values empty, has them in merged cells, or repeats them all."""
    return all(at not in later or later[at] is first.get(at) for at in singles) or all(
        later.get(at) == first.get(at) for at in singles
    )


def table_of(grid: Grid, schema: Schema | None) -> Table:
    start = _header_at(grid, schema)
    header, *lines = grid.lines[start:]
    titles = _titles(header)
    if lines and (stacked := _stacked(titles, lines[0])):
        titles, lines = stacked, lines[1:]
    # Joined files repeat their header.
    lines = [line for line in lines if _titles(line) != _titles(header)]
    overfull = [line for line in lines if header.width and max(line.cells) >= header.width]
    faults = [
        f"{grid.origin}, row {line.number}: has more cells than the header, and is left out. Give each column a"
        ' title, and put a cell that holds the separator in "quotes".'
        for line in overfull
    ]
    lines = [line for line in lines if not header.width or max(line.cells) < header.width]
    if not lines:
        raise ExampleError(faults[0] if faults else f"{grid.origin}: has no row below its header. Add a few records.")
    # A first column with no title counts the rows.
    untitled = {at for line in lines for at, cell in line.cells.items() if at or not cell.text.isdigit()} - {*titles}
    faults += [f"{grid.origin}: column {at + 1} has no title, and is not learned. Give it one." for at in untitled]
    names = set(map(plain_name, titles.values()))
    return Table(grid.origin, titles, lines, {PAGE, plain_name(FROM_MODEL)} <= names, faults)


def _header_at(grid: Grid, schema: Schema | None) -> int:
    """The header is the first row that is about as full as those below it, and a title above it is narrower."""
    lines = grid.lines[: 2 * _LINES_ABOVE_HEADER]
    if not lines:
        raise ExampleError(f"{grid.origin}: is empty. Give it a header, and a row for each of a few records.")
    sizes = sorted(len(line.cells) for line in lines)
    usual = sizes[len(sizes) * 3 // 4]
    wide = [at for at, line in enumerate(lines[:_LINES_ABOVE_HEADER]) if 2 * len(line.cells) > usual] or [0]
    worded = [at for at in wide if not any(_is_value(cell.text) for cell in lines[at].cells.values())]

    def named(at: int) -> int:
        titles = [cell.text for cell in lines[at].cells.values()]
        return sum(plain_name(one) == PAGE or "[]" in one or bool(schema and schema.record.find(one)) for one in titles)

    if worded and named(best := max(worded, key=named)):
        above = _titles(lines[best - 1]) if best else {}
        return best - 1 if _stacked(above, lines[best]) else best
    # What is both narrower than the next row and set apart from it is a title too.
    first = next((at for at in wide if not _is_set_apart(lines, at, usual)), wide[0])
    if first and _stacked(_titles(lines[first - 1]), lines[first]):
        return first - 1
    texts = [cell.text for cell in lines[first].cells.values()]
    if values := [text for text in texts if _is_value(text)]:
        if later := [at for at in worded if at == first + 1 and len(lines[at].cells) > len(texts)]:
            return later[0]
        raise ExampleError(
            f"{grid.origin}, row {lines[first].number}: is no header, since it holds {values[0][:40]!r}."
            " Put a row of field names above the values, such as name, birth.date, tags[]."
        )
    return first


def _is_value(text: str) -> bool:
    return len(text) > _LONGEST_TITLE or bool(_NO_TITLE.fullmatch(text))


def _is_set_apart(lines: list[Line], at: int, usual: int) -> bool:
    if at + 2 >= len(lines) or any(_is_value(cell.text) for cell in lines[at + 1].cells.values()):
        return False
    has_gap = lines[at + 1].number > lines[at].number + 1 and lines[at + 2].number == lines[at + 1].number + 1
    return has_gap and (usual == 1 or len(lines[at].cells) < len(lines[at + 1].cells))


def _titles(line: Line) -> dict[int, str]:
    return {at: trimmed(cell.text).removesuffix(":") for at, cell in line.cells.items()}


def _stacked(upper: dict[int, str], line: Line) -> dict[int, str]:
    """The titles of a header in two rows, where `Birth` spans `date` and `place`. Empty if it is no such header."""
    lower = {at: title for at, title in _titles(line).items() if title != upper.get(at)}
    starts = {at: max((one for one in upper if one <= at), default=-1) for at in lower}
    spanning = {start for at, start in starts.items() if at != start and start in lower}
    is_grouped = all(start in spanning or start < 0 for start in starts.values())
    has_plain_title = len(upper) > 1 and (upper.keys() - spanning or len(spanning) > 1)
    if not (spanning and is_grouped and (has_plain_title or 0 not in upper)) or any(map(_is_value, lower.values())):
        return {}
    grouped = {at: f"{upper[starts[at]]}.{title}" if starts[at] >= 0 else title for at, title in lower.items()}
    return dict(sorted((upper | grouped).items()))

"""Reading a sheet as examples: its tables, each row's page, and what could not be used."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from induce.errors import ExampleError, PageError
from induce.examples.labels import Example
from induce.examples.sheets.assembling import examples_of
from induce.examples.sheets.fits import Fit
from induce.examples.sheets.grids import MAX_BYTES, OLD_OFFICE, ZIP, Grid, grid_of_text
from induce.examples.sheets.index import Index
from induce.examples.sheets.lookup import Lookup
from induce.examples.sheets.page_column import page_column
from induce.examples.sheets.placing import fits_of, notes_among, placed, unplaced
from induce.examples.sheets.splitting import Splitter
from induce.examples.sheets.tables import Row, Table, table_of
from induce.files import StrPath, codec_of, first_bytes
from induce.pages.sources.directory import Directory
from induce.records import leaves
from induce.reporting import Reporter
from induce.schema import Schema, plain_name

# More than these add time and no accuracy. The first is the larger, since any row of our own output may be corrected.
MAX_PAGES_NAMED = 500
MAX_ROWS_SOUGHT = 100
_FAULTS_TOLD = 20
_PAGES_KEPT_OPEN = 100
# The fractions of the multiples of this fall evenly between 0 and 1, however few are taken.
_GOLDEN = 0.6180339887


def read_sheet(path: StrPath, directory: Directory, schema: Schema | None, reporter: Reporter) -> list[Example]:
    """Of worksheets with different columns, those count that teach most."""
    sheet = _Sheet(_grids(path), directory, schema, reporter)
    kinds: dict[frozenset[str], list[Table]] = {}
    for table in sheet.tables:
        kinds.setdefault(frozenset(map(plain_name, table.titles.values())), []).append(table)
    results = [(tables, [one for table in tables for one in sheet.examples(table)]) for tables in kinds.values()]
    used, examples = max(
        results, key=lambda one: sum(1 for own in one[1] for _ in leaves(own.records)), default=([], [])
    )
    if not examples:
        faults = [*(fault for table in sheet.tables for fault in table.faults), *sheet.refusals]
        summary = [f"{path}: no row could be placed on a page."] * (len(faults) != 1)
        raise ExampleError("\n".join([*summary, *_some(faults, path), *_guessed_encoding(path)]))
    unused = [
        f"{table.origin}: has other columns than the worksheet that teaches most, and is not used."
        " To learn from it, save it as a file of its own."
        for table in sheet.tables
        if all(table is not one for one in used)
    ]
    faults = _some([*sheet.refusals, *unused, *(fault for table in used for fault in table.faults)], path)
    for fault in faults and faults + _guessed_encoding(path):
        reporter.problem(fault)
    return examples


def _guessed_encoding(path: StrPath) -> list[str]:
    """A few accents are too little to tell one code page from another."""
    data = first_bytes(path, MAX_BYTES)
    if data.isascii() or data.startswith(ZIP) or "utf" in (codec := codec_of(data)).lower():
        return []
    return [f"{path}: was read as {codec.removeprefix('whatwg-')}. If that changes its letters, save it as CSV UTF-8."]


def _grids(path: StrPath) -> list[Grid]:
    if not first_bytes(path, len(ZIP)).startswith((ZIP, OLD_OFFICE)):
        return [grid_of_text(path)]
    # openpyxl takes a third of a second to import.
    from induce.examples.sheets.workbooks import grids_of_workbook

    return [grid for grid in grids_of_workbook(path) if grid.lines] or [Grid(str(path), [])]


def _some(faults: list[str], path: StrPath) -> list[str]:
    more = len(faults) - _FAULTS_TOLD
    return faults if more <= 1 else [*faults[:_FAULTS_TOLD], f"{path}: {more} more rows have faults like these."]


class _Sheet:
    def __init__(self, grids: list[Grid], directory: Directory, schema: Schema | None, reporter: Reporter) -> None:
        self.directory = directory
        self.schema = schema
        self.reporter = reporter
        self.opened = lru_cache(_PAGES_KEPT_OPEN)(self._opened)
        self.tables: list[Table] = []
        self.refusals: list[str] = []
        for grid in grids:
            try:
                self.tables.append(table_of(grid, schema))
            except ExampleError as error:
                self.refusals.append(str(error))

    @cached_property
    def index(self) -> Index:
        cells = (cell for table in self.tables for line in table.lines for cell in line.cells.values())
        return Index(self.directory, cells, self.reporter)

    def _opened(self, name: str) -> Lookup | None:
        try:
            return Lookup(self.directory.load(name))
        except PageError:
            return None

    def examples(self, table: Table) -> list[Example]:
        column, pages = page_column(table, self.directory, lambda address: self.index.page_at(address))
        try:
            table.name_fields(column, self.schema)
        except ExampleError as error:
            table.faults.append(str(error))
            return []
        rows = table.rows(pages)
        filled = [row for row in rows if row.cells(table.columns)]
        options = self._named(table, [row for row in filled if row.page])
        options |= self._sought(table, [row for row in filled if not row.page])
        fits = _placed_without_notes(table, {row: options[row] for row in filled if row in options})
        lost = {row.page for row in options.keys() - {fit.row for fit in fits}}
        is_whole = table.is_own and all(fit.row.page for fit in fits)
        found = examples_of(fits, Splitter(table, fits, bool(self.schema)), is_whole, lost, table.faults.append)
        # A person who clears a page's row and its doubt says that it has no record.
        taught = {row.page for row in filled}
        cleared = [row for row in rows if table.is_own and row.page and not row.is_doubted and row.page not in taught]
        return found + [Example(row.page, [], origin=row.origin) for row in cleared if found]

    def _named(self, table: Table, rows: list[Row]) -> dict[Row, list[Fit]]:
        """Doubted rows are the likeliest to have been corrected."""
        names = list(dict.fromkeys(row.page for row in sorted(_varied(rows), key=lambda row: not row.is_doubted)))
        if len(names) > MAX_PAGES_NAMED:
            table.faults.append(
                f"{table.origin}: names {len(names):,} pages, and only {MAX_PAGES_NAMED} of them are learned from."
                " If you corrected some rows, remove most of the others."
            )
        pages = {name: self.opened(name) for name in names[:MAX_PAGES_NAMED]}
        return {
            row: [Fit(row, page, table.columns) for page in [pages[row.page]] if page]
            for row in rows
            if row.page in pages
        }

    def _sought(self, table: Table, rows: list[Row]) -> dict[Row, list[Fit]]:
        shares = {row: self.index.known_share([cell for _, cell in row.cells(table.columns)]) for row in rows}
        # Where only some rows have their pages here, those come first.
        usual = sorted(shares.values())[-min(len(rows), MAX_ROWS_SOUGHT)] if rows else 0
        rows = sorted(_varied(rows), key=lambda row: -min(shares[row], 1 if usual < 0.5 else usual))
        sought, rest = rows[:MAX_ROWS_SOUGHT], rows[MAX_ROWS_SOUGHT:]
        if rest:
            table.faults.append(
                f"{table.origin}: has {len(rows):,} rows with no page, and {MAX_ROWS_SOUGHT} from all over it are"
                " learned from. To choose others, name their pages in a column 'page'."
            )
        table.faults += [unplaced(row) for row in rest if shares[row] < usual / 2 or not shares[row]]
        return {row: fits_of(row, table.columns, self.index, self.opened) for row in sought}


def _placed_without_notes(table: Table, options: dict[Row, list[Fit]]) -> list[Fit]:
    best = [max(fits, key=lambda fit: fit.score) for fits in options.values() if fits]
    notes = notes_among(table.columns, [fit for fit in best if fit.score])
    if len(notes) in (0, len(table.columns)):
        return placed(options, table.faults.append)
    table.columns = kept = [one for one in table.columns if one not in notes]
    options = {row: [Fit(row, fit.page, kept) for fit in fits] for row, fits in options.items() if row.cells(kept)}
    fits = placed(options, table.faults.append)
    if titles := dict.fromkeys(repr(column.title) for fit in fits for column, _ in fit.row.cells(notes)):
        table.faults.insert(
            0,
            f"{table.origin}: the values under {', '.join(titles)} are not on the pages, so they are taken for notes"
            " and not learned. If they are a field, type them as the pages show them.",
        )
    return fits


def _varied(rows: Sequence[Row]) -> list[Row]:
    """An order of which any first few show each choice of filled cells, and are spread over the sheet."""
    kinds: dict[frozenset[int], list[Row]] = {}
    for _, row in sorted(enumerate(rows), key=lambda one: one[0] * _GOLDEN % 1):
        kinds.setdefault(frozenset(row.lines[0]), []).append(row)
    turns = {row: turn for own in kinds.values() for turn, row in enumerate(own)}
    return sorted(turns, key=turns.__getitem__)

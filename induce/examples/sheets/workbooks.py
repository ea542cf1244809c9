"""The worksheets of an XLSX file, each cell as text."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from induce.errors import ExampleError
from induce.examples.sheets.grids import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    OLD_OFFICE,
    Cell,
    Grid,
    Line,
    too_large,
    trimmed,
)
from induce.examples.sheets.respelling import MONTHS, UNIT
from induce.files import StrPath, read_bytes

# openpyxl makes an object for each cell of a merged or linked range.
MAX_CELLS_IN_RANGES = 500_000

_RANGE = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^>]*?\bref\s*=\s*["']([^"']*)""")
_FILLED_ROW = re.compile(rb"</c>(?:<c [^>]*/>)*+</row>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_LINK_FORMULA = re.compile(r'=HYPERLINK\(\s*"([^"]*)"(?:\s*[,;]\s*"([^"]*)"\s*\))?', re.IGNORECASE)
_NOT_A_CODE = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_DIGITS_KEPT = 15


def grids_of_workbook(path: StrPath) -> list[Grid]:
    """One for each worksheet that is not hidden."""
    data = read_bytes(path, ExampleError, MAX_BYTES)
    try:
        has_formulas = _checked(data, str(path))
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(data), data_only=True, keep_links=False)
            formulas = load_workbook(BytesIO(data), keep_links=False) if has_formulas else book
    except ExampleError:
        raise
    # On a damaged file openpyxl raises whatever its parsers happen to.
    except Exception as cause:
        raise ExampleError(
            f"{path}: is damaged, or is no XLSX file ({str(cause)[:80]}). Save it again as XLSX or CSV."
        ) from None
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    origins = [f"{path}, worksheet '{sheet.title}'" if len(shown) > 1 else str(path) for sheet in shown]
    return [
        Grid(origin, list(_lines(sheet, formulas[sheet.title], origin)))
        for sheet, origin in zip(shown, origins, strict=True)
    ]


def _checked(data: bytes, origin: str) -> bool:
    """Refuse what would be slow to open. Returns whether there are formulas."""
    if data.startswith(OLD_OFFICE):
        raise ExampleError(f"{origin}: is an old .xls file, or has a password. Save it as XLSX or CSV, with none.")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if not any(name.endswith("workbook.xml") for name in archive.namelist()):
            kind = "an OpenDocument file" if "content.xml" in archive.namelist() else "no XLSX file"
            raise ExampleError(f"{origin}: is {kind}. Save the sheet as XLSX or CSV.")
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ExampleError(
                f"{origin}: unpacks to more than the limit of {MAX_BYTES // 1_000_000} MB. Save a few rows as CSV."
            )
        parts = [archive.read(member) for member in archive.infolist()]
    if any(b"<!ENTITY" in part for part in parts):
        raise ExampleError(f"{origin}: declares XML entities, which no spreadsheet does. Save it again as XLSX or CSV.")
    if any(part.count(b"</row>") > MAX_ROWS and len(_FILLED_ROW.findall(part)) > MAX_ROWS for part in parts):
        raise too_large(origin)
    ranges = (range_boundaries(found.decode()) for part in parts for found in _RANGE.findall(part))
    areas = (
        ((right or MAX_COLUMNS) - (left or 1) + 1) * ((bottom or MAX_CELLS_IN_RANGES) - (top or 1) + 1)
        for left, top, right, bottom in ranges
    )
    if sum(map(abs, areas)) > MAX_CELLS_IN_RANGES:
        raise ExampleError(
            f"{origin}: merges or links more than the limit of {MAX_CELLS_IN_RANGES:,} cells. Save it as CSV."
        )
    return any(map(_FORMULA.search, parts))


def _lines(sheet: Any, formulas: Any, origin: str) -> Iterator[Line]:
    rows: dict[int, dict[int, Cell]] = {}
    # The public iterators make every cell up to the last that has a colour, which may be millions.
    for (row, column), own in sorted(sheet._cells.items()):
        source = formulas._cells.get((row, column), own)
        link = _LINK_FORMULA.match(str(source.value)) if source.data_type == "f" else None
        if link and own.value is None:
            cell = Cell(link[2] or link[1])
        elif own.value is None and source.data_type == "f" and own.data_type == "n":
            raise ExampleError(
                f"{origin}, row {row}: the formula in {own.coordinate} has no stored result."
                " Open the file in a spreadsheet and save it again."
            )
        else:
            cell = _cell(own.value, own.number_format)
        if trimmed(cell.text):
            target = link[1] if link else own.hyperlink and own.hyperlink.target
            rows.setdefault(row, {})[column - 1] = cell._replace(link=target or "")
            if len(rows) > MAX_ROWS or column > MAX_COLUMNS:
                raise too_large(origin)
    for merged in sheet.merged_cells.ranges:
        if first := rows.get(merged.min_row, {}).get(merged.min_col - 1):
            for row in rows.keys() & range(merged.min_row, merged.max_row + 1):
                rows[row][merged.min_col - 1] = first
    return (Line(number, dict(sorted(cells.items()))) for number, cells in rows.items())


def _cell(value: Any, form: str) -> Cell:
    codes = _NOT_A_CODE.sub("", form).partition(";")[0].lower()
    if isinstance(value, date):
        return _date(value, codes)
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}"
        texts = [f"{clock}:{seconds:02}", f"{minutes}:{seconds:02}"]
        first, *others = texts if seconds else [clock, *texts]
        return Cell(first, (f"0{first}", *others))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell("" if value is None else unescape(str(value)).strip())
    if "%" in codes:
        return Cell(f"{_plain(value * 100)}%", (_plain(value),))
    if unit := UNIT.search(re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", form)):
        return Cell(f"{_plain(value)} {unit[0]}")
    # A formula's result has more decimals than are shown.
    shown = (f"{value:.{len(decimals[1])}f}",) if (decimals := re.search(r"\.(0+)", codes)) else ()
    return Cell(_plain(value).zfill(len(codes) if set(codes) == {"0"} else 0), shown)


def _plain(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.{_DIGITS_KEPT}g}'):f}"


def _date(value: date, codes: str) -> Cell:
    """Excel makes a whole date of "June 2010" and of "6-5", and only its format tells which parts were typed."""
    day, month = value.isoformat()[:10], MONTHS[value.month - 1][:3]
    if isinstance(value, datetime) and value.time() != time():
        clock = f"{value:%H:%M:%S}"
        return Cell(f"{day} {clock}", (f"{day}T{clock}", f"{day} {clock[:5]}", f"{day}T{clock[:5]}", day))
    if "y" in codes and "d" not in codes:
        return Cell(f"{month}-{value.year}", (day,))
    return Cell(f"{value.day}-{month}", (day,)) if "d" in codes and "y" not in codes else Cell(day)

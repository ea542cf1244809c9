"""Labels from XLSX."""

import io
import zipfile
from datetime import date, time

import pytest
from openpyxl import Workbook

from induce.errors import ExampleError
from tests.support.sheets import ADA, HUGH, PEOPLE, facts, read

ROWS = [
    ["name", "birth.date", "birth.place"],
    ["Ada Müller", "4 Mar 1821", "Hull, York"],
    ["Hugh Gale", "1 Jul 1790", "Ely"],
]
BOTH = {"ada.html": [ADA], "hugh.html": [HUGH]}


def book_of(*sheets):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number + 1}") if number else book.active
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(data, old, new):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


@pytest.mark.parametrize(
    ("value", "form", "shown", "label"),
    [
        (date(2025, 7, 1), "mm-dd-yy", "1 July 2025", "2025-07-01"),
        (date(2010, 6, 1), "mmm-yy", "June 2010", "June 2010"),
        (date(2025, 6, 5), "d-mmm", "6-5", "6-5"),
        (time(9, 5), "h:mm", "09:05", "09:05"),
        (1234.5, "General", "1.234,50 €", "1234.5"),
        (1234.5, "#,##0.00\\ [$€-407]", "1.234,50 €", "1.234,50 €"),
        (9970, '"$"#,##0', "$9,970", "$9,970"),
        (0.07, "0%", "7%", "7%"),
        (10 / 3, "0.00", "3.33", "3.33"),
        (731, "00000", "00731", "00731"),
        (9780312605391, "General", "9780312605391", "9780312605391"),
        (True, "General", "TRUE", "True"),
    ],
)
def test_a_typed_cell_finds_its_text(tmp_path, value, form, shown, label):
    book = book_of([["name", "value"], ["Stool", value]])
    book.active["B2"].number_format = form
    labels = read(tmp_path, saved(book), {"a.html": facts("Stool", Value=shown)})
    assert labels == ({"a.html": [{"name": "Stool", "value": label}]}, [])


def test_worksheets_with_the_same_columns_are_joined_and_others_are_named(tmp_path):
    book = book_of([["About"], ["Typed in by May"]], ROWS[:2], ROWS[::2], [], [["name"], ["Hidden"]])
    book.worksheets[-1].sheet_state = "hidden"
    labels, (problem,) = read(tmp_path, saved(book), PEOPLE)
    assert labels == BOTH and "worksheet 'Sheet': has other columns" in problem


def test_merged_titles_and_values(tmp_path):
    book = book_of(
        [["My family"], ["name", "birth", None, "children[]"], [None, "date", "place"], [*ROWS[2], "Tom"], {4: "Sue"}]
    )
    for cells in ("A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A5", "C4:C5"):
        book.active.merge_cells(cells)
    book.active["XFD1000000"].number_format = "0"
    pages = {"hugh.html": PEOPLE["hugh.html"] + "<a>Tom</a> <a>Sue</a>"}
    assert read(tmp_path, saved(book), pages) == ({"hugh.html": [HUGH | {"children": ["Tom", "Sue"]}]}, [])


def test_a_hyperlink_names_a_page_or_is_a_value(tmp_path):
    book = book_of([["Link", "name", "photo"], ["open", "Ada", '=HYPERLINK("img/ada.jpg","see")']])
    book.active["A2"].hyperlink = "https://tree.test/b.html"
    pages = dict.fromkeys(["a.html", "b.html"], facts("Ada", '<img src="img/ada.jpg">'))
    assert read(tmp_path, saved(book), pages) == ({"b.html": [{"name": "Ada", "photo": "img/ada.jpg"}]}, [])


def test_a_formula_gives_its_stored_result(tmp_path):
    data = saved(book_of([["name", "year"], ["Hugh Gale", "=1700+90"]]))
    with pytest.raises(ExampleError, match="row 2: the formula in B2 has no stored result"):
        read(tmp_path, data, PEOPLE)
    labels, _ = read(tmp_path, edited(data, b"</f><v></v>", b"</f><v>1790</v>"), PEOPLE)
    assert labels == {"hugh.html": [{"name": "Hugh Gale", "year": "1790"}]}


VAST_MERGE = b'</sheetData><mergeCells><mergeCell ref="A9:XFD1000000"/></mergeCells>'


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({"content.xml": ""}), "is an OpenDocument file"),
        (lambda: saved(book_of(ROWS))[:2000], "is damaged"),
        (lambda: edited(saved(book_of(ROWS)), b"</sheetData>", b""), "is damaged"),
        (lambda: zipped({"xl/workbook.xml": bytes(50_000_001)}), "unpacks to more than the limit of 50 MB"),
        (lambda: zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "declares XML entities"),
        (lambda: edited(saved(book_of(ROWS)), b"</sheetData>", VAST_MERGE), "merges or links more than the limit"),
    ],
)
def test_a_workbook_that_cannot_be_used_is_refused(tmp_path, make, message):
    with pytest.raises(ExampleError, match=message):
        read(tmp_path, make(), PEOPLE)

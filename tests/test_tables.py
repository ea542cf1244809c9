import pytest

from induce.pages import Page
from induce.pages.document import Document
from induce.pages.tables import MAX_COLUMNS, tables_in

BODY = "<tr><td>Ada</td><td>York</td></tr><tr><td>Ben</td><td>Hull</td></tr><tr><td>Cora</td><td>Bath</td></tr>"


def read(rows):
    document = Document(Page("page.html", f"<table>{rows}</table>"))
    return document, list(tables_in(document.dom).values())


def grids(rows):
    document, tables = read(rows)
    return [[[cell and document.content(cell).text for cell in row] for row in table.grid] for table in tables]


def test_a_cell_stands_in_every_slot_that_it_spans():
    rows = '<tr><td rowspan="2">a<td>b<td>c<tr><td COLSPAN=2>d<tr><td>e<td>f<td>g'
    assert grids(rows) == [[["a", "b", "c"], ["a", "d", "d"], ["e", "f", "g"]]]


def test_a_rowspan_of_zero_ends_with_its_section():
    rows = '<tbody><tr><td rowspan="0">a<td>b<tr><td>c</tbody><tbody><tr><td>d<td>e</tbody>'
    assert grids(rows) == [[["a", "b"], ["a", "c"], ["d", "e"]]]


def test_a_short_row_has_gaps_before_a_cell_from_above():
    assert grids('<tr><td>a<td>b<td rowspan="2">c<tr><td>d') == [[["a", "b", "c"], ["d", None, "c"]]]


def test_a_table_in_a_cell_is_a_grid_of_its_own():
    outer, inner = grids("<tr><td>a</td><td><table><tr><td>b</td></tr><tr><td>c</td></tr></table></td></tr>")
    assert (outer, inner) == ([["a", "b c"]], [["b"], ["c"]])


def test_vast_spans_make_no_vast_grid():
    ((wide, narrow),) = grids("<tr>" + '<td colspan="99999" rowspan="99999">a' * 300 + "<tr><td>b")
    assert max(len(wide), len(narrow)) <= MAX_COLUMNS + 300


@pytest.mark.parametrize(
    "top",
    [
        "<tr><th>Name</th><th>Town</th></tr>",
        "<thead><tr><td>Name</td><td>Town</td></tr></thead>",
        "<tr><td><b>Name</b></td><td><strong>Town</strong></td></tr>",
        '<tr bgcolor="gray"><td>Name</td><td>Town</td></tr>',
        '<tr><td class="head">Name</td><td class="head">Town</td></tr>',
        '<tr><td colspan="2">Guests</td></tr><tr><th>Name</th><th>Town</th></tr>',
    ],
)
def test_headers_are_told_by_their_tag_or_their_look(top):
    _, (table,) = read(top + BODY)
    assert table.headers == ("Name", "Town")
    assert table.header_of(table.rows[-1].cells[1]) == "Town"


@pytest.mark.parametrize(
    "rows",
    [
        BODY,
        "<tr><th>Name</th><td>Ada</td></tr><tr><th>Town</th><td>York</td></tr>",
        '<tr class="a"><td>Dan<td>Ely<tr class="b"><td>Eve<td>Rye<tr class="a"><td>Finn<td>Looe',
        "<tr><td><b>Dan</b></td><td><b>1821</b></td></tr>" + BODY,
    ],
    ids=["plain", "captions at the left", "stripes", "a bold row of data"],
)
def test_a_first_row_of_data_is_no_header(rows):
    _, (table,) = read(rows)
    assert table.headers == ()


def test_a_header_over_several_columns_names_each():
    _, (table,) = read('<tr><th colspan="2">Born</th><th>Name</th></tr><tr><td>1821</td><td>York</td><td>Ada</td></tr>')
    assert [table.header_of(cell) for cell in table.rows[1].cells] == ["Born", "Born", "Name"]

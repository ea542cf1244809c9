"""Labels from CSV: how a sheet is laid out, and how its cells become records."""

import csv
import io

import pytest
from conftest import DEMO, ROOT, TRUTH

from induce.errors import ExampleError
from induce.examples.reading import read_labels
from induce.examples.store import LabelFile
from induce.output.csv import header, rows
from induce.pages import Page, find_pages
from induce.pages.sources.directory import Directory
from induce.patml import Extraction
from induce.reporting import Quiet
from induce.schema import load_schema
from induce.schema.listed import schema_of_fields
from tests.support.sheets import ADA, HUGH, PEOPLE, facts, read

PLAIN = 'name,birth.date,birth.place\nAda Müller,4 Mar 1821,"Hull, York"\nHugh Gale,1 Jul 1790,Ely\n'
TABBED = PLAIN.replace(",", "\t").replace('"Hull\t York"', "Hull, York")
SEMICOLONS = TABBED.replace("\t", ";")
GENEALOGY = load_schema("genealogy")
DEMO_PAGES = Directory(find_pages(DEMO / "pages"))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        TABBED,
        SEMICOLONS.encode("cp1252"),
        TABBED.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeffsep=;\r\n{SEMICOLONS}",
        f"My family, 2024;;\n;;\n{SEMICOLONS};;\n",
        "\n".join(f";{line};;" for line in SEMICOLONS.splitlines()),
        PLAIN + PLAIN,
        PLAIN + PLAIN.splitlines()[-1],
        "name;birth;\n;date;place\n" + SEMICOLONS.partition("\n")[2],
        PLAIN.replace("4 Mar 1821", "3/4/1821").replace("1 Jul 1790", "1-Jul-1790"),
        "\n".join(map(",".join, zip(["File", "ADA.html", "C:\\saved\\hugh.html"], PLAIN.splitlines(), strict=True))),
        "\n".join(map(",".join, zip(["", "0", "1"], PLAIN.splitlines(), strict=True))),
    ],
)
def test_each_way_to_save_a_sheet_gives_the_same_labels(tmp_path, text):
    assert read(tmp_path, text, PEOPLE) == ({"ada.html": [ADA], "hugh.html": [HUGH]}, [])


def test_with_a_schema_a_title_may_be_spelled_in_any_way(tmp_path):
    text = PLAIN.replace("name,birth.date,birth.place", "NAME,Birth date,BirthPlace:,Checked by")
    labels, (problem,) = read(tmp_path, text, PEOPLE, GENEALOGY)
    assert labels == {"ada.html": [ADA], "hugh.html": [HUGH]} and "no field 'Checked by'" in problem


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("name,born\n", "has no row below its header"),
        ("Ada Müller,1821\nHugh Gale,1790\n", "row 1: is no header, since it holds '1821'"),
        ('name,born\nAda,1821\n"Hugh,1790\n', "row 3: cannot be read .* a quote that is not closed"),
        ("name,birth,birth.date\nAda,x,y\n", "'birth' is a value"),
        ("name,born\nNobody Known,1066\n", "row 2: fits no page"),
        ("<html><table><tr><td>name</td></tr></table>", "is neither CSV nor XLSX"),
        (b"\xd0\xcf\x11\xe0 and so on", "is an old .xls file"),
        ("name\n" + "Ada\n" * 100_000, "more than the limit of 100,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_sheet_that_cannot_be_used_is_refused(tmp_path, text, message):
    with pytest.raises(ExampleError, match=f"sheet.csv.*{message}"):
        read(tmp_path, text, PEOPLE)


def test_a_title_that_may_mean_several_fields_is_refused(tmp_path):
    with pytest.raises(ExampleError, match=r"'Date' may mean birth\.date or christening\.date"):
        read(tmp_path, "Name,Date\nHugh Gale,1 Jul 1790", PEOPLE, GENEALOGY)


def test_a_row_whose_cells_slipped_is_left_out(tmp_path):
    labels, (problem,) = read(tmp_path, PLAIN.replace('"', ""), PEOPLE)
    assert labels == {"hugh.html": [HUGH]} and "row 2: has more cells than the header" in problem


def test_a_column_of_notes_is_named_and_left_out(tmp_path):
    text = "\n".join(map(",".join, zip(PLAIN.splitlines(), ["Notes", "ask Aunt May", "checked"], strict=True)))
    labels, (problem,) = read(tmp_path, text, PEOPLE)
    assert labels == {"ada.html": [ADA], "hugh.html": [HUGH]} and "under 'Notes' are not on the pages" in problem


@pytest.mark.parametrize(
    ("cell", "shown", "label"),
    [
        ("731", "00731", "00731"),
        ('"=""00731"""', "00731", "00731"),
        ("9.78031E+12", "9780312605391", "9780312605391"),
        ("1.5e2", "150", "150"),
        ('"$9,970.00 "', "$9,970", "$9,970"),
        ('"12,5"', "12,50 €", "12,50"),
        ("15.00%", "15 %", "15 %"),
        ("Jun-10", "June 2010", "June 2010"),
        ("5-Jun", "6-5", "6-5"),
        ("4-Mar-21", "4 March 1921", "4 March 1921"),
        ("45839", "1 July 2025", "1 July 2025"),
        ("2025-07-01", "1 July 2025", "2025-07-01"),
        ("'=SUM(A1)", "=SUM(A1)", "=SUM(A1)"),
        ("'Tis", "'Tis", "'Tis"),
        ("male", "Female <i>or</i> Male", "Male"),
        ("-", "-", "-"),
        ("n/a", "well-kept", None),
    ],
)
def test_the_page_settles_what_a_spreadsheet_did_to_a_cell(tmp_path, cell, shown, label):
    labels = read(tmp_path, f"name,value\nOak stool,{cell}", {"a.html": facts("Oak stool", Value=shown)})
    assert labels == ({"a.html": [{"name": "Oak stool"} | ({"value": label} if label else {})]}, [])


TAGS = {"a.html": facts("Stool", Tags="<a>oak</a> <a>red, dark</a> <a>low</a>")}


@pytest.mark.parametrize(
    "text",
    [
        'name,tags[]\nStool,"oak; red, dark; low"',
        'name,tags\nStool,"oak | red, dark | low"',
        'name,tags\nStool,"oak, red, dark, low"',
        'name,tags[]\nStool,"oak\nred, dark\nlow"',
        'name,tags,tags,tags,tags\nStool,oak,"red, dark",low,',
        'name,tags 2,tags 1,tags 3\nStool,"red, dark",oak,low',
        'name,tags,tags.1,tags.2\nStool,oak,"red, dark",low',
        'name,tags[0],tags[1],tags[2]\nStool,oak,"red, dark",low',
        'name,tags[]\nStool,oak\n,"red, dark"\n,low',
        'name,tags[]\nStool,oak\nStool,"red, dark"\nStool,low',
        "name,tags[]\n" + 'Stool,"oak; red, dark; low"\n' * 2,
    ],
)
def test_each_way_to_write_a_list(tmp_path, text):
    assert read(tmp_path, text, TAGS) == ({"a.html": [{"name": "Stool", "tags": ["oak", "red, dark", "low"]}]}, [])


@pytest.mark.parametrize(
    ("title", "value"), [("tags", "oak | red; low"), ("tags[]", ["oak", "red; low"]), ("isbn 13", "oak | red; low")]
)
def test_a_text_that_holds_a_mark_is_a_list_only_if_its_title_says_so(tmp_path, title, value):
    labels, _ = read(tmp_path, f"name,{title}\nStool,oak | red; low", {"a.html": facts("Stool", Tags="oak | red; low")})
    assert labels == {"a.html": [{"name": "Stool", title.removesuffix("[]"): value}]}


WEDDED = {"a.html": facts("Hugh", Wife="Ann <i>1815</i> <a>Tom</a> <a>Sue</a>", Then="Eve <a>Joe</a>")}
MARRIAGES = [{"spouse": "Ann", "date": "1815", "children": ["Tom", "Sue"]}, {"spouse": "Eve", "children": ["Joe"]}]


@pytest.mark.parametrize(
    ("text", "schema"),
    [
        ("name,marriages.spouse,marriages.date,marriages.children\nHugh,Ann | Eve,1815 |,Tom; Sue | Joe", None),
        ('Name,Spouse,Marriage date,Children\nHugh,Ann; Eve,1815,"Tom, Sue; Joe"', GENEALOGY),
        ("Name,Spouse,Marriage date,Child\nHugh,Ann,1815,Tom\n,,,Sue\n,Eve,,Joe", GENEALOGY),
        (
            "Name,Spouse 1,Marriage 1 date,Marriage 1 children,Spouse 2,Marriage 2 children\n"
            "Hugh,Ann,1815,Tom; Sue,Eve,Joe",
            GENEALOGY,
        ),
        (
            "name,marriages.0.spouse,marriages.0.date,marriages.0.children.0,marriages.0.children.1,"
            "marriages.1.spouse,marriages.1.children.0\nHugh,Ann,1815,Tom,Sue,Eve,Joe",
            None,
        ),
    ],
)
def test_each_way_to_write_a_list_of_groups(tmp_path, text, schema):
    assert read(tmp_path, text, WEDDED, schema) == ({"a.html": [{"name": "Hugh", "marriages": MARRIAGES}]}, [])


def own_csv(records, record, doubts=None):
    found = (Extraction(page, own, doubts=(doubts or {}).get(page, {})) for page, own in records.items())
    return header(record, True) + "".join(rows(one, record) for one in found)


@pytest.mark.parametrize("schema", [None, GENEALOGY])
def test_our_own_output_reads_back(tmp_path, schema):
    (tmp_path / "own.csv").write_text(own_csv(TRUTH, GENEALOGY.record, {"index.html": {"*": "no record"}}), "utf-8")
    found = read_labels(tmp_path / "own.csv", DEMO_PAGES, schema)
    assert {one.page: one.records for one in found} == {page: own for page, own in TRUTH.items() if own}
    assert not any(one.partial for one in found)


def test_our_own_marks_are_told_from_those_in_values(tmp_path):
    records = {
        "a.html": [{"name": "=A | B", "tags": ["x | y", "-z; w"]}],
        "b.html": [{"name": "C; D", "tags": ["p", "q"]}],
    }
    pages = {
        name: facts(own[0]["name"], Tags=" | ".join(f"<a>{tag}</a>" for tag in own[0]["tags"]))
        for name, own in records.items()
    }
    assert read(tmp_path, own_csv(records, schema_of_fields("name,tags[]").record), pages) == (records, [])


def test_a_cleared_row_of_our_own_says_that_its_page_has_no_record(tmp_path):
    text = "page,name,from model,doubts\nada.html,Ada Müller,name,\nhugh.html,,,\n"
    assert read(tmp_path, text, PEOPLE) == ({"ada.html": [{"name": "Ada Müller"}], "hugh.html": []}, [])


def test_numbers_are_written_without_an_exponent():
    text = rows(Extraction("a", [{"sizes": [0.00001, -3, 12.5]}]), schema_of_fields("sizes[]").record)
    assert next(csv.reader(io.StringIO(text)))[1] == "0.00001 | -3 | 12.5"


def test_a_sheet_is_copied_into_the_labels_file_and_never_changed(tmp_path):
    directory = Directory(find_pages([Page(*one) for one in PEOPLE.items()]))
    sheet, kept = LabelFile(tmp_path / "a.csv", directory), LabelFile(tmp_path / "a.labels.jsonl", directory)
    sheet.path.write_text(PLAIN, "utf-8")
    kept.path.write_text('{"page": "hugh.html", "records": [{"name": "Hugh Gale"}]}')
    kept.add_sheet(sheet.path, Quiet())
    assert [one.records for one in kept.read().labels] == [[ADA], [{"name": "Hugh Gale"}]]
    for change in (lambda: sheet.update(lambda _: []), sheet.set_aside):
        with pytest.raises(ExampleError, match="is a sheet, which induce never changes"):
            change()
    assert not sheet.is_lines and sheet.path.read_text("utf-8") == PLAIN


def test_the_manuals_example(tmp_path):
    text = (ROOT / "docs/sheets.md").read_text("utf-8")
    (tmp_path / "people.csv").write_text(text.partition("```csv\n")[2].partition("```")[0], "utf-8")
    found = read_labels(tmp_path / "people.csv", DEMO_PAGES, None, reporter := Quiet())
    assert [one.page for one in found] == ["person-02.html", "person-03.html", "person-01.html"]
    assert [len(one["children"]) for one in found[2].records[0]["marriages"]] == [2, 3]
    assert [problem.rpartition("people.csv")[2] in text for problem in reporter.problems] == [True]

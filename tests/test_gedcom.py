"""What becomes of each field in GEDCOM."""

import re

import pytest
from conftest import DEMO, TRUTH, needs_program, run
from hypothesis import given, settings
from hypothesis import strategies as st

from induce import Extraction
from induce.output.gedcom import is_people
from induce.output.gedcom.writing import gedcom_lines, noted_fields
from induce.records import leaves, map_values
from induce.schema import Field, load_schema

GENEALOGY = load_schema("genealogy").record


def text(*extractions):
    return "".join(gedcom_lines(extractions))


def lines_of(record):
    """The first person's lines after their name, and without their page, joined by bars."""
    person = text(Extraction("a.html", [{"name": "Ann Lee"} | record])).split("\r\n0 ")[2]
    return "|".join(line for line in person.splitlines()[2:] if line not in ("1 SEX U", "1 SOUR @S1@"))


@pytest.mark.parametrize(
    ("record", "wanted"),
    [
        ({"Birth Date": "1821", "place_of_birth": "Bath"}, "1 BIRT|2 DATE 1821|2 PLAC Bath"),
        ({"dob": 1821, "sex": "f"}, "1 SEX F|1 BIRT|2 DATE 1821"),
        ({"died": "1890", "causeOfDeath": "Fever"}, "1 DEAT|2 DATE 1890|2 CAUS Fever"),
        ({"death": {"date": "Y"}}, "1 DEAT Y"),
        ({"occupation": "Miller"}, "1 OCCU Miller"),
        (
            {"occupations": ["Miller", "-", {"title": "Baker", "date": "1850-55"}]},
            "1 OCCU Miller|1 OCCU Baker|2 DATE FROM 1850 TO 1855",
        ),
        ({"residence": "Bath"}, "1 RESI|2 PLAC Bath"),
        ({"residences": [{"date": "1851", "place": "Bath"}]}, "1 RESI|2 DATE 1851|2 PLAC Bath"),
        ({"events": [{"type": "Emigration", "date": "1850"}]}, "1 EMIG|2 DATE 1850"),
        ({"events": [{"type": "Occupation", "description": "Miller"}]}, "1 OCCU Miller"),
        ({"events": [{"type": "Shipwreck", "description": "Saved"}]}, "1 EVEN Saved|2 TYPE Shipwreck"),
        ({"notes": ["One.\n\nTwo."]}, "1 NOTE One.|2 CONT|2 CONT Two."),
        ({"sources": ["Register"]}, "1 SOUR @S2@"),
        ({"height": "5 ft", "pet": {"kind": "cat"}}, "1 NOTE height: 5 ft|1 NOTE pet.kind: cat"),
        ({"birth": {"place": "Bath", "midwife": "Eve"}}, "1 BIRT|2 PLAC Bath|2 NOTE birth.midwife: Eve"),
        ({"birth": {"date": ["1821", "1822"]}}, "1 BIRT|2 DATE 1821|2 NOTE birth.date: 1822"),
        ({"birth": ["1821", "1822"]}, "1 BIRT|2 DATE 1821|2 SOUR @S1@|1 BIRT|2 DATE 1822|2 SOUR @S1@"),
        ({"birth": "1821?"}, "1 BIRT|2 DATE EST 1821|2 NOTE birth: 1821?"),
        ({"gender": "Withheld"}, "1 NOTE gender: Withheld"),
        ({"gender": ["Male", "Female"]}, "1 SEX M|1 NOTE gender: Female"),
        ({"name": ["Ann Lee", "Nan Lee"]}, "1 NAME Nan /Lee/"),
        ({"name": "Ann Lee (1821-1890)"}, "1 NOTE name: Ann Lee (1821-1890)"),
        ({"father": ["Tom Lee", "Bob Lee"]}, "1 FAMC @F1@|1 NOTE father: Bob Lee"),
        ({"married": "yes"}, "1 NOTE married: yes"),
    ],
)
def test_a_field_has_a_tag_or_becomes_a_note(record, wanted):
    assert lines_of(record) == wanted


@pytest.mark.parametrize("given", ["Given names", "forename", "name"])
def test_a_name_in_parts(given):
    written = text(Extraction("a", [{given: "Ana", "surname": "García López"}]))
    assert "INDI\r\n1 NAME Ana /García López/\r\n1 SEX" in written


@pytest.mark.parametrize(
    "record",
    [
        {"marriages": [{"spouse": "Tom Gale", "date": "1840", "children": ["Eve"]}]},
        {"marriage": {"spouse": {"name": "Tom Gale"}, "date": "1840"}, "children": [{"name": "Eve"}]},
        {"husband": "Tom Gale", "marriage_date": "1840", "child": "Eve"},
        {"spouses": [{"name": "Tom Gale", "married": "1840", "children": "Eve"}]},
    ],
)
def test_a_marriage_in_any_shape(record):
    family = "0 @F1@ FAM|1 HUSB @I2@|1 WIFE @I1@|1 CHIL @I3@|1 MARR|2 DATE 1840|1 SOUR @S1@|0 @S1@"
    assert family in "|".join(text(Extraction("a", [{"name": "Ann Lee", "sex": "F"} | record])).splitlines())


def test_the_fields_that_become_notes_are_named():
    birth = Field("birth", (Field("date"), Field("county")))
    marriages = Field("marriages", (Field("spouse"), Field("witness")), repeats=True)
    record = Field("record", (Field("name"), Field("Age"), Field("father_occupation"), birth, marriages))
    assert noted_fields(record) == ["Age", "birth.county", "marriages.witness"] and noted_fields(GENEALOGY) == []


@pytest.mark.parametrize(
    ("names", "wanted"),
    [("name birth_date", True), ("surname age", True), ("name gender family price", False), ("birth death", False)],
)
def test_which_records_are_people(names, wanted):
    assert is_people(Field("record", tuple(map(Field, names.split())))) is wanted


NAMES = "name surname given birth date place type events occupation notes sources father spouse marriages children"
SHAPES = st.recursive(
    st.just(""),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from([*NAMES.split(), "sex", "birth_date", "divorce", "odd", ""]), inner, max_size=4
        )
    ),
    max_leaves=12,
)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(SHAPES)
def test_no_value_is_lost_whatever_the_shape(shape):
    words = (f"Word{chr(97 + number // 26)}{chr(97 + number % 26)}" for number in range(600))
    record = map_values(shape, lambda _: next(words))
    written = text(Extraction("a", [record]))
    assert [value for _, value in leaves(record) if value not in written] == []


def test_a_citation_has_the_title_and_the_address():
    written = text(Extraction("ind1.html", [{"name": "Ann"}], address="http://a.test/?id=1", title="Ann Lee"))
    assert "1 SOUR @S1@\r\n2 PAGE Ann Lee, http://a.test/?id=1\r\n" in written
    assert "0 @S1@ SOUR\r\n1 TITL ind1.html\r\n1 PUBL http://a.test/?id=1\r\n" in written


def test_each_site_has_its_own_order_of_day_and_month():
    dates = {"http://a.test/1": "25/12/1820", "http://a.test/2": "4/3/1821", "http://b.test/1": "4/3/1821"}
    written = text(*(Extraction(page, [{"name": "Ann", "birth": date}]) for page, date in dates.items()))
    assert re.findall("DATE (.*)\r", written) == ["25 DEC 1820", "4 MAR 1821", "(4/3/1821)"]


def test_page_text_stays_text():
    record = {"name": "@I1@", "birth": "@#DJULIAN@\n0 TRLR", "notes": "a\r0 TRLR\u20280 TRLR"}
    lines = text(Extraction("a\n0 TRLR", [record], title="b\n0 TRLR")).splitlines()
    assert lines.count("0 TRLR") == 1 and {"1 NAME @@I1@@ //", "2 DATE (@@#DJULIAN@@ 0 TRLR)"} <= set(lines)


def test_only_notes_and_titles_are_continued_and_nothing_is_lost():
    long = " ".join(["é@ab"] * 200)
    written = text(Extraction(long, [{"name": long, "birth": {"date": long, "place": long}, "occupation": long}]))
    assert max(len(line.encode()) for line in written.splitlines(keepends=True)) <= 255
    assert set(re.findall(r"\d (\w+) .*\n(?=\d CONC)", written)) == {"NOTE", "TITL", "CONC"}
    whole = re.sub(r"\r\n\d CONC ", "", written).replace("@@", "@")
    assert all(f"NOTE {name}: {long}\r" in whole for name in ("name", "birth.date", "birth.place", "occupation"))
    assert re.search(r"1 NAME [^/]+ /[^/]*/\r", written) and " \r" not in written


@pytest.mark.gramps
@needs_program("gramps")
def test_gramps_imports_each_person_once_with_their_family_and_reads_every_kind_of_fact(wrapper_file, tmp_path):
    from tests.support.gramps import compare, dates_read, imported

    dates = ["Q2 1874", "до 1821", "5 Feb 1626/1627", "18 brumaire an VIII", "4 Mar 1821 O.S.", "1821?", "44 BC"]
    more = {
        "name": ["Ann Lee", "Nan Lee"],
        "death": {"date": "Y", "cause": "Fever"},
        "occupations": [{"title": "Miller", "date": "1850-55"}],
        "residences": [{"date": "since 1850", "place": "Bath " * 80}],
        "events": [{"type": "Voyage", "description": "Saved", "date": date} for date in [*dates, "4/3/1821"]],
        "marriages": [{"spouse": "Tom", "divorce": "1860", "witness": "Eve", "sources": "Register"}],
        "notes": "One.\nTwo.",
    }
    demo = run("extract", wrapper_file, DEMO / "pages", "--format", "gedcom").stdout.removesuffix("0 TRLR\n")
    own = re.sub(r"@([IFS])(\d+)@", r"@\g<1>9\g<2>0@", text(Extraction("more", [more], address="http://a.test/")))
    (tmp_path / "a.ged").write_text(demo + own[own.index("0 @I") :].replace("\r", ""), "utf-8")
    report, tree = imported(tmp_path / "a.ged")
    assert "No errors detected" in report
    assert compare(tree, TRUTH) == []
    # Gramps 5.1 has no period with an open end, and later versions have.
    assert set(dates_read(tree).unread) - {"FROM 1850"} == {"(4/3/1821)"}

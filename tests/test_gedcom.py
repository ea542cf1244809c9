import re

import pytest
from conftest import DEMO, TRUTH, needs_program, run

from induce import Extraction
from induce.output.gedcom import gedcom_lines


def text(*extractions):
    return "".join(gedcom_lines(extractions))


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("4th March, 1821", "4 MAR 1821"),
        ("March 4, 1821", "4 MAR 1821"),
        ("1821-03-04", "4 MAR 1821"),
        ("4.3.1821", "4 MAR 1821"),
        ("25/3/1821", "25 MAR 1821"),
        ("15 Set 1989", "15 SEP 1989"),
        ("1er août 1850", "1 AUG 1850"),
        ("Abt. 1820", "ABT 1820"),
        ("between 1820 and 1825", "BET 1820 AND 1825"),
        ("17 MAR 1717/8", "17 MAR 1717/18"),
        ("4/3/1821", "(4/3/1821)"),
        ("31 Feb 1821", "(31 Feb 1821)"),
        ("≈1821", "(≈1821)"),
        ("Yes, date unknown", "(Yes, date unknown)"),
    ],
)
def test_dates(written, wanted):
    assert gedcom_date(written) == wanted


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("WALKER, Amos", "Amos /WALKER/"),
        ("Amos J. WALKER Jr.", "Amos J. /WALKER/ Jr."),
        ("Jan van der Berg", "Jan /van der Berg/"),
        ("Amos", "Amos //"),
    ],
)
def test_names(written, wanted):
    assert gedcom_name(written) == wanted


def test_only_a_link_makes_two_mentions_one_person():
    father = Extraction("a.html", [{"name": "Amos Gale"}])
    linked = Extraction("b.html", [{"name": "B", "father": "A. Gale"}], links=[{"father": "/a.html"}])
    namesake = Extraction("c.html", [{"name": "C", "father": "Amos Gale"}])
    assert text(father, linked).count(" INDI") == 2
    assert text(father, namesake).count(" INDI") == 3


def test_page_text_stays_text_in_gedcom():
    lines = text(Extraction("a\n0 TRLR", [{"name": "@I1@", "birth": {"place": "é " * 400}}])).splitlines()
    assert lines.count("0 TRLR") == 1 and "1 NAME @@I1@@ //" in lines
    assert max(len(line.encode()) for line in lines) <= 255


@pytest.mark.gramps
@needs_program("gramps")
def test_gramps_imports_each_person_once_with_their_family(wrapper_file, tmp_path):
    from tests.support.gramps import compare, imported

    assert run("extract", wrapper_file, DEMO / "pages", "--format", "gedcom", "-o", tmp_path / "a.ged").returncode == 0
    report, tree = imported(tmp_path / "a.ged")
    assert "No errors detected" in report
    assert compare(tree, TRUTH) == []


def test_different_pages_at_one_address_are_different_people():
    def people(*names):
        return re.findall("1 NAME (.*/)", text(*(Extraction("a", [{"name": name}]) for name in names)))

    assert people("Ann Lee", "Bob Lee") == ["Ann /Lee/", "Bob /Lee/"] and people("Ann Lee", "Ann Lee") == ["Ann /Lee/"]

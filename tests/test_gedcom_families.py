"""Who is who in GEDCOM. In these records, "Tom>t" is the name Tom with a link to the page t."""

import re

import pytest

from induce import Extraction
from induce.output.gedcom.writing import gedcom_lines
from induce.records import map_values


def page(name, *records):
    links = map_values(list(records), lambda value: f"/{value.partition('>')[2]}" if ">" in value else None)
    return Extraction(name, map_values(list(records), lambda value: value.partition(">")[0]), links=links)


def text(pages):
    return "".join(gedcom_lines(pages))


def families(pages):
    """Each family as "partner+partner: child, child". The second person of one name is "Name'"."""
    records = text(pages).replace("\r", "").split("\n0 ")
    people = {}
    for record in (one for one in records if re.match(r"@I\d+@ INDI", one)):
        name = re.search("NAME (.*)", record)[1].replace("/", "").strip()
        people[record.split()[0]] = name + "'" * sum(one.rstrip("'") == name for one in people.values())

    def members(record, tags):
        return [people[one] for one in re.findall(rf"1 (?:{tags}) (.*)", record)]

    found = (one for one in records if re.match(r"@F\d+@ FAM", one))
    return [
        f"{'+'.join(sorted(members(one, 'HUSB|WIFE')))}: {', '.join(members(one, 'CHIL'))}".strip() for one in found
    ]


def married(name, spouse, *children):
    return {"name": name, "marriages": [{"spouse": spouse, "children": list(children)}]}


def child(name, father, mother=None):
    return {"name": name, "father": father} | ({"mother": mother} if mother else {})


CASES = {
    "a link makes two mentions one person": (
        [page("t", {"name": "Tom Lee"}), page("a", child("Ann", "T. Lee>t"))],
        ["Tom Lee: Ann"],
    ),
    "a name alone does not": ([page("t", {"name": "Tom"}), page("a", child("Ann", "Tom"))], ["Tom': Ann"]),
    "a link finds a page that was saved with .html added": (
        [page("t.php.html", {"name": "Tom"}), page("a", child("Ann", "Tom>t.php"))],
        ["Tom: Ann"],
    ),
    "a link to a list finds the one of that name": (
        [page("l", {"name": "Bob"}, {"name": "Tom"}), page("a", child("Ann", "Tom>l#7"))],
        ["Tom: Ann"],
    ),
    "a link to a page that was not read joins siblings": (
        [page("a", child("Ann", "Tom Lee>t")), page("b", child("Bob", "T. Lee>t"))],
        ["Tom Lee: Ann, Bob"],
    ),
    "a link to a family's page is to either partner": (
        [page(name, child(name, "Tom Lee>f", "Eve Lee>f")) for name in ("Ann", "Bob")],
        ["Eve Lee+Tom Lee: Ann, Bob"],
    ),
    "a page that many names link to is nobody's": (
        [page(f"p{at}", child(f"Kid{name}", f"{name}>x")) for at, name in enumerate(["Al", "Bo", "Cy"])]
        + [page("q", child("Di", "Al>x"))],
        ["Al: KidAl", "Bo: KidBo", "Cy: KidCy", "Al': Di"],
    ),
    "unknown fathers are not one man": (
        [page(name, child(name, "Unknown>u")) for name in ("Ann", "Bob")],
        ["Unknown: Ann", "Unknown': Bob"],
    ),
    "in any language": (
        [page(name, child(name, "Far okänd>u")) for name in ("Ann", "Bob")],
        ["Far okänd: Ann", "Far okänd': Bob"],
    ),
    "or where no man could have had those children": (
        [page(name, child(name, "Teadmata>u") | {"birth": year}) for name, year in (("Ann", "1700"), ("Bob", "1800"))],
        ["Teadmata: Ann", "Teadmata': Bob"],
    ),
    "hidden siblings are several": (
        [page("t", married("Tom", "Eve", "Living>u", "Living>u"))],
        ["Eve+Tom: Living, Living'"],
    ),
    "a joined record is the person of its page, whatever other rows stand there": (
        [
            page("l", {"name": "Tom>t#own"}, child("Tom>s#own", "Tom>t")),
            page("m", child("Tom>s#own", "Tom>t")),
            page("t", child("Ann>a#own", "Tom>t")),
        ],
        ["Tom: Tom', Ann"],
    ),
    "nor when their page was read": (
        [page("u", {"name": "NN"}), page("a", child("Ann", "NN>u", "Eve>e")), page("b", child("Bob", "NN>u", "Ida>i"))],
        ["Eve+NN': Ann", "Ida+NN'': Bob"],
    ),
    "someone hidden is one person to those whom their page links to": (
        [page("l", {"name": "Living", "children": ["Ann>Ann", "Bob>Bob"]})]
        + [page(name, child(name, "Living>l")) for name in ("Ann", "Bob")],
        ["Living: Ann, Bob"],
    ),
    "nobody marries themselves": ([page("t", married("Tom", "Eve>t#notes"))], ["Eve+Tom:"]),
    "nobody is their own parent": ([page("t", child("Tom", "Bob>t", "Eve>e"))], ["Bob+Eve: Tom"]),
    "or child": ([page("t", married("Tom", "Eve>e", "Ann>t", "Bob>e"))], ["Eve+Tom: Ann, Bob"]),
    "both partners' pages give one family": (
        [page("t", married("Tom", "Eve>e", "Jo", "Jo", "Ann")), page("e", married("Eve", "Tom>t", "Jo", "Ann>a"))],
        ["Eve+Tom: Jo, Jo', Ann"],
    ),
    "also when only one of them links": (
        [page("t", married("Tom", "Eve")), page("e", married("Eve", "Tom>t"))],
        ["Eve+Tom:"],
    ),
    "or when neither does, and they link to one child": (
        [page("t", married("Tom", "Eve", "Ann>a", "Jo")), page("e", married("Eve", "Tom", "Ann>a", "Jo", "Bob"))],
        ["Eve+Tom: Ann, Jo, Bob"],
    ),
    "two wives of one name are two": (
        [page("t", {"name": "Tom", "spouse": ["Eve", "Eve"]})],
        ["Eve+Tom:", "Eve'+Tom:"],
    ),
    "a child's page finds its place in its parents' family": (
        [page("t", married("Tom", "Eve", "Ann", "Bob")), page("a", child("Ann", "Tom>t", "Eve"))],
        ["Eve+Tom: Ann, Bob"],
    ),
    "and may name the other parent of a marriage that has only one": (
        [page("t", {"name": "Tom", "marriages": {"children": "Ann>a"}}), page("a", child("Ann", "Tom", "Eve>e"))],
        ["Eve+Tom: Ann"],
    ),
    "a link from a second record of a child tells who its father is": (
        [page("a", child("Ann", "Tom")), page("l", child("Ann>a", "Tom>t"), {"name": "Bob"})],
        ["Tom: Ann"],
    ),
    "another mother is not dropped": (
        [page("t", married("Tom", "Eve", "Ann>a")), page("a", child("Ann", "Tom>t", "Ida"))],
        ["Eve+Tom: Ann", "Ida+Tom: Ann"],
    ),
    "children of several marriages are given no mother": (
        [
            page("t", {"name": "Tom", "spouse": ["Eve>e", "Ida"], "children": ["Ann>a", "Bob"]}),
            page("a", child("Ann", "Tom>t", "Eve>e")),
        ],
        ["Eve+Tom: Ann", "Ida+Tom:", "Tom: Bob"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_families(case):
    pages, wanted = CASES[case]
    assert families(pages) == wanted


def test_different_pages_at_one_address_are_different_people():
    def people(*names):
        return re.findall("1 NAME (.*/)", text(page("a", {"name": name}) for name in names))

    assert people("Ann Lee", "Bob Lee") == ["Ann /Lee/", "Bob /Lee/"] and people("Ann Lee", "Ann Lee") == ["Ann /Lee/"]


def test_pages_that_agree_give_one_event_and_those_that_conflict_give_two():
    own = page("a", {"name": "Ann", "birth": {"date": "1821", "place": "Bath"}, "death": "1890"})
    row = {"name": "Ann>a", "birth": "4 Mar 1821", "death": "1891"}
    wanted = "1 BIRT|2 DATE 4 MAR 1821|2 PLAC Bath|1 DEAT|2 DATE 1890|2 SOUR @S2@|1 DEAT|2 DATE 1891|2 SOUR @S1@"
    assert wanted in "|".join(text([page("list", row, {"name": "Bob"}), own]).splitlines())


def test_nobody_has_hundreds_of_children_whatever_the_name():
    pages = [page(f"p{number}", child("Ann", "Nepoznáno>u")) for number in range(300)]
    assert text(pages).count("NAME Nepoznáno") == 300


def test_links_that_no_longer_fit_corrected_records_are_not_used():
    corrected = Extraction("t", [{"name": "Tom", "children": ["Bob"]}], links=[{"children": ["/a", "/b"]}])
    assert families([page("a", {"name": "Ann"}), corrected]) == ["Tom: Bob"]

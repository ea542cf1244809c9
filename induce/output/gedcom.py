"""GEDCOM 5.5.1, with a source for each page."""

import re
from collections.abc import Iterable, Iterator

from induce.errors import OutputError
from induce.output.family_tree import EVENTS, Family, FamilyTree, Person, text_of
from induce.output.gedcom_values import gedcom_date, gedcom_name
from induce.patml import Extraction, Record
from induce.schema import Field, dotted

_HEAD = (
    "0 HEAD|1 SOUR induce|1 SUBM @U1@|1 GEDC|2 VERS 5.5.1|2 FORM LINEAGE-LINKED|1 CHAR UTF-8|0 @U1@ SUBM|1 NAME induce"
)
# A line may have 255 bytes, and a character takes up to four.
_LINE_BYTES = 230


def is_people(record: Field) -> bool:
    names = {member.name for member in record.children}
    return "name" in names and bool(record.name == "person" or names & {*EVENTS, "father", "mother", "marriages"})


def require_people(record: Field) -> None:
    if not is_people(record):
        raise OutputError("GEDCOM needs the fields of the genealogy schema, and these are others. Use --format csv.")


def noted_fields(record: Field) -> list[str]:
    """The dotted fields that GEDCOM has no tag for."""
    tagged = {*EVENTS, "name", "gender", "father", "mother", "marriages"}
    return [dotted(path) for path in record.leaves() if path[0] not in tagged]


def gedcom_lines(pages: Iterable[Extraction]) -> Iterator[str]:
    lines = [vars(one) for one in pages]
    tree = FamilyTree(lines)
    sources = {name: n for n, name in enumerate(dict.fromkeys(page["page"] for page in lines if page["records"]), 1)}
    yield "".join(f"{line}\r\n" for line in _HEAD.split("|"))
    for own in (*(_person(one, sources) for one in tree.people), *(_family(one, sources) for one in tree.families)):
        yield "".join(f"{line}\r\n" for line in own)
    for name, number in sources.items():
        yield "".join(f"{line}\r\n" for line in (f"0 @S{number}@ SOUR", *_text(1, "TITL", name)))
    yield "0 TRLR\r\n"


def _text(level: int, tag: str, text: str) -> Iterator[str]:
    """Lines for any text: nothing in it can start a line or be read as a pointer."""
    rest = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
    start = f"{level} {tag}"
    while rest:
        cut = min(len(rest), _LINE_BYTES)
        while len(rest[:cut].replace("@", "@@").encode(errors="replace")) > _LINE_BYTES or (
            " " in rest[cut - 1 : cut + 1] and 20 < cut < len(rest)
        ):
            cut -= 1
        yield f"{start} {rest[:cut].replace('@', '@@')}"
        rest, start = rest[cut:], f"{level + 1} CONC"


def _event(tag: str, event: Record) -> Iterator[str]:
    yield f"1 {tag}"
    if "date" in event:
        yield from _text(2, "DATE", gedcom_date(text_of(event["date"])))
    yield from _text(2, "PLAC", text_of(event.get("place")))


def _citations(pages: Iterable[str], sources: dict[str, int]) -> Iterator[str]:
    return (f"1 SOUR @S{sources[page]}@" for page in pages)


def _person(person: Person, sources: dict[str, int]) -> Iterator[str]:
    yield f"0 @I{person.number}@ INDI"
    yield from _text(1, "NAME", gedcom_name(person.name))
    yield f"1 SEX {person.sex or 'U'}"
    for name, event in person.events.items():
        yield from _event(EVENTS[name], event)
    yield from (f"1 FAMC @F{family.number}@" for family in person.child_of)
    yield from (f"1 FAMS @F{family.number}@" for family in person.partner_in)
    yield from _citations(person.pages, sources)


def _family(family: Family, sources: dict[str, int]) -> Iterator[str]:
    yield f"0 @F{family.number}@ FAM"
    partners = sorted(family.partners, key=lambda person: {"M": 0, "": 1, "F": 2}[person.sex])
    roles = ("WIFE",) if [person.sex for person in partners] == ["F"] else ("HUSB", "WIFE")
    yield from (f"1 {role} @I{person.number}@" for role, person in zip(roles, partners, strict=False))
    yield from (f"1 CHIL @I{child.number}@" for child in family.children)
    if family.wedding:
        yield from _event("MARR", family.wedding)
    yield from _citations(family.pages, sources)

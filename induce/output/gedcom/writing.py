"""From records to the lines of a file, with a source for each page."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from induce.output.gedcom.doubles import join_doubles
from induce.output.gedcom.family_tree import FamilyTree
from induce.output.gedcom.fields import Value, members
from induce.output.gedcom.habits import habits_by_page
from induce.output.gedcom.identities import Identities
from induce.output.gedcom.mentions import Mention, Remarks
from induce.output.gedcom.reading import read_person
from induce.output.gedcom.records import Records
from induce.patml import Extraction
from induce.schema import Field, dotted

_HEAD = (
    "0 HEAD|1 SOUR induce|1 SUBM @U1@|1 GEDC|2 VERS 5.5.1|2 FORM LINEAGE-LINKED|1 CHAR UTF-8|0 @U1@ SUBM|1 NAME induce"
)


def noted_fields(record: Field) -> list[str]:
    """The dotted fields that GEDCOM has no tag for, whose values become notes."""
    noted = {value.path for value in _untagged(read_person(members(_specimen(record), None), 0))}
    return [dotted(path) for path in record.leaves() if path in noted]


def gedcom_lines(pages: Iterable[Extraction]) -> Iterator[str]:
    # An archive may hold one page twice, or different pages under one address, such as the answers to a form.
    kept = list({repr((page.page, page.records)): page for page in pages if page.records}.values())
    subjects = [
        read_person(group, number)
        for number, page in enumerate(kept)
        for record, links in zip(page.records, _links(page), strict=True)
        if (group := members(record, links))
    ]
    tree = FamilyTree(subjects, Identities(subjects, kept))
    join_doubles(tree)
    for lines in chain([_HEAD.split("|")], Records(tree, kept, habits_by_page(kept, subjects)), [["0 TRLR"]]):
        yield "".join(f"{line}\r\n" for line in lines)


def _links(page: Extraction) -> list[Any]:
    return page.links if page.links and len(page.links) == len(page.records) else [None] * len(page.records)


def _specimen(field: Field) -> Any:
    """A record with one value in each field."""
    return {member.name: _specimen(member) for member in field.children} or "text"


def _untagged(subject: Mention) -> Iterator[Value]:
    for person in subject.with_relatives():
        holders: list[Remarks] = [person, *person.marriages, *person.all_events()]
        yield from (value for holder in holders for value in holder.untagged)

"""One order for the fields, whatever order their schema and labels have.

A field's rule may build on those before it, and an item is found by its first values. So fields are learned in the
order in which they stand on the page, and the rules are put back in the schema's order at the end.
"""

from dataclasses import replace
from statistics import mean
from typing import Any

from induce.examples.inferring import flattened
from induce.examples.locating import nearest_occurrence, occurrences, rarest
from induce.learning.rules import Either, Emit, Rule, walk
from induce.pages.document import Document, Fragment
from induce.pages.text import squeeze
from induce.records import Record
from induce.schema import Field

_GROUPS_PLACED = 12


def in_page_order(group: Field, labelled: list[tuple[Document, Record]]) -> Field:
    """A group with its fields sorted, at every depth, by where they stand in some labelled instances of it."""
    ranks: dict[str, list[float]] = {}
    # The fullest instances say most. Among equals, the first are found without reading far into a long list.
    some = sorted(labelled, key=lambda entry: -len(entry[1]))[:_GROUPS_PLACED]
    for document, fields in some:
        names = _reading_order(document, fields)
        for index, name in enumerate(names):
            ranks.setdefault(name, []).append((index + 0.5) / len(names))

    def ordered(member: Field) -> Field:
        if not member.children:
            return member
        inner = [(page, one) for page, fields in labelled for one in flattened(fields.get(member.name, []))]
        return in_page_order(member, inner)

    members = sorted(group.children, key=lambda member: (mean(ranks.get(member.name, [1])), member.name))
    return replace(group, children=tuple(map(ordered, members)))


def _reading_order(document: Document, fields: Record) -> list[str]:
    page = document.whole
    firsts = {name: _first_value(page, fields[name]) for name in sorted(fields)}
    lead = next(iter(occurrences(page, rarest(page, list(firsts.values())))), None) if firsts else None
    if lead is None:
        return []
    places = {
        name: lead if squeeze(value) == squeeze(lead.text) else nearest_occurrence(page, value, lead)
        for name, value in firsts.items()
    }
    # An item is told by how its first value stands among the texts, of which an attribute's value says nothing.
    return sorted(firsts, key=lambda name: ((place := places[name] or lead).is_in_tag, place.start))


def _first_value(page: Fragment, node: Any) -> str:
    """A value that says where a field starts: its first item's, and of a group's, the rarest."""
    first = node[0] if isinstance(node, list) else node
    return (
        rarest(page, [_first_value(page, first[name]) for name in sorted(first)]) if isinstance(first, dict) else first
    )


def arranged(node: Any, group: Field) -> Any:
    """Labelled records with their fields in a group's order."""
    if isinstance(node, list):
        return [arranged(item, group) for item in node]
    if isinstance(node, dict):
        return {member.name: arranged(node[member.name], member) for member in group.children if member.name in node}
    return node


def in_schema_order(rules: tuple[Rule, ...], group: Field) -> tuple[Rule, ...]:
    """Rules for some of a group's fields, sorted as the group has them."""
    members = {member.name: member for member in group.children}
    positions = {name: index for index, name in enumerate(members)}

    # Groups that were learned together have each other's fields, which an inferred schema may not list for all.
    def position(rule: Rule) -> tuple[int, str]:
        name = next((one.name for one in walk((rule,)) if isinstance(one, Emit)), "")
        return positions.get(name, len(positions)), name

    def inside(rule: Rule) -> Rule:
        if isinstance(rule, Either):
            return replace(rule, children=tuple(map(inside, rule.children)))
        own = members.get(rule.name, Field(rule.name)) if isinstance(rule, Emit) else group
        return replace(rule, children=in_schema_order(rule.children, own))

    return tuple(map(inside, sorted(rules, key=position)))

"""An interrupted passage is learned as a list of its paragraphs, which one field then joins."""

from dataclasses import replace
from typing import Any

from induce.examples.locating import occurrences
from induce.examples.passages import paragraphs_of
from induce.learning.rules import Emit, Rule, walk
from induce.pages.document import Document
from induce.records import Record, leaves
from induce.schema import Field, FieldPath

# Shorter values are taken to stand in one piece, so that a long list's need not all be looked for.
_SHORTEST_PASSAGE = 20
_VALUES_SOUGHT = 200


def interrupted_fields(record: Field, labelled: list[tuple[Document, Record]]) -> set[FieldPath]:
    long = [
        (page, path, value)
        for page, fields in labelled
        for path, value in leaves(fields)
        if len(value) >= _SHORTEST_PASSAGE
    ]
    longest = sorted(long, key=lambda entry: -len(entry[2]))[:_VALUES_SOUGHT]
    return {
        path for page, path, value in longest if not record.at(path).repeats and not occurrences(page.whole, value, 1)
    }


def as_lists(group: Field, passages: set[FieldPath], path: FieldPath = ()) -> Field:
    children = tuple(as_lists(member, passages, (*path, member.name)) for member in group.children)
    return replace(group, children=children, repeats=group.repeats or path in passages)


def in_paragraphs(page: Document, node: Any, passages: set[FieldPath], path: FieldPath = ()) -> Any:
    if isinstance(node, dict):
        return {name: in_paragraphs(page, child, passages, (*path, name)) for name, child in node.items()}
    if isinstance(node, list):
        return [in_paragraphs(page, child, passages, path) for child in node]
    return ([one.text for one in paragraphs_of(page, node)] or [node]) if path in passages else node


def joined(rules: tuple[Rule, ...], passages: set[FieldPath], path: FieldPath) -> tuple[Rule, ...]:
    """The rules of a group, with those for each passage's paragraphs moved inside one field."""
    kept: list[Rule] = []
    paragraphs: dict[str, list[Rule]] = {}
    for rule in rules:
        fields = {one.name for one in walk((rule,)) if isinstance(one, Emit)}
        if len(fields) == 1 and (*path, name := fields.pop()) in passages:
            paragraphs.setdefault(name, []).extend(_without_fields((rule,)))
        else:
            inner = (*path, rule.name) if isinstance(rule, Emit) else path
            kept.append(replace(rule, children=joined(rule.children, passages, inner)))
    return (*kept, *(Emit(name, tuple(own)) for name, own in paragraphs.items()))


def _without_fields(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(replace(one, children=_without_fields(one.children)) for one in rules if not isinstance(one, Emit))

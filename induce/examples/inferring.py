"""Inferring a schema from examples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from induce.errors import ExampleError, SchemaError
from induce.examples.labels import Correction, Example, Label
from induce.records import Record
from induce.schema import Field, FieldPath, Schema, dotted, plain_name
from induce.schema.listed import with_field
from induce.schema.model import MAX_FIELDS, RECORD


def infer_schema(labels: Sequence[Label]) -> Schema:
    """A field repeats if any example has a list for it. Names that differ only in spelling are one field."""
    records = [(one.origin, record) for one in labels if isinstance(one, Example) for record in one.records]
    record = with_corrected_fields(Field(RECORD, _members(records, ())), labels)
    if sum(1 for _ in record.walk()) > MAX_FIELDS:
        raise ExampleError(f"{labels[0].origin}: has more than the limit of {MAX_FIELDS} fields. Use lists instead.")
    return Schema(None, record)


def covering(record: Field, labels: Sequence[Label]) -> Field:
    """A record with the fields that some labels have and it lacks, as after one was deleted from a schema."""

    def widened(own: Field, inferred: Field) -> Field:
        children = {one.name: one for one in own.children}
        for member in inferred.children:
            paths = own.find(member.name)
            if not paths:
                children[member.name] = member
            elif len(paths[0]) == 1 and member.children and own.at(paths[0]).children:
                children[paths[0][0]] = widened(own.at(paths[0]), member)
        return replace(own, children=tuple(children.values()))

    whole = [one for one in labels if isinstance(one, Example)]
    return with_corrected_fields(widened(record, infer_schema(whole).record), labels)


def with_corrected_fields(record: Field, labels: Sequence[Label]) -> Field:
    for label in labels:
        if isinstance(label, Correction) and label.field:
            try:
                record, _ = with_field(record, label.field)
            except SchemaError as error:
                raise ExampleError(f"{label.origin}: {error}") from None
    return record


def _members(groups: list[tuple[str, Record]], path: FieldPath) -> tuple[Field, ...]:
    found: dict[str, tuple[str, list[tuple[str, Any]]]] = {}
    for origin, group in groups:
        for name, value in group.items():
            if not name.strip():
                raise ExampleError(f"{origin}: has a field with no name. Name it.")
            found.setdefault(plain_name(name) or name, (name.strip(), []))[1].append((origin, value))
    members = []
    for name, values in found.values():
        items = [(origin, item) for origin, value in values for item in flattened(value)]
        odd = next((origin for origin, item in items if isinstance(item, dict) != isinstance(items[0][1], dict)), None)
        if odd:
            raise ExampleError(
                f"{odd}: '{dotted((*path, name))}' is a group in one place and a value in another ({items[0][0]})."
                " Make them alike."
            )
        children = _members(items, (*path, name)) if isinstance(items[0][1], dict) else ()
        members.append(Field(name, children, any(isinstance(value, list) for _, value in values)))
    return tuple(members)


def flattened(value: Any) -> list[Any]:
    return [item for inner in value for item in flattened(inner)] if isinstance(value, list) else [value]

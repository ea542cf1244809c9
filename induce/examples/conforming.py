"""Fitting examples to a schema, or inferring one from them."""

from dataclasses import replace
from typing import Any

from induce.errors import ExampleError
from induce.examples.reading import Example
from induce.patml import Record
from induce.schema import Field, FieldPath, Schema, dotted, plain_name
from induce.schema.model import MAX_FIELDS

RECORD = "record"


def infer_schema(examples: list[Example]) -> Schema:
    """A field repeats if any example has a list for it. Names that differ only in spelling are one field."""
    records = [(example.origin, record) for example in examples for record in example.records]
    record = Field(RECORD, _members(records, ()))
    if sum(1 for _ in record.walk()) > MAX_FIELDS:
        raise ExampleError(f"{examples[0].origin}: has more than the limit of {MAX_FIELDS} fields. Use lists instead.")
    return Schema(None, record)


def _members(groups: list[tuple[str, Record]], path: FieldPath) -> tuple[Field, ...]:
    found: dict[str, tuple[str, list[tuple[str, Any]]]] = {}
    for origin, group in groups:
        for name, value in group.items():
            if not name.strip():
                raise ExampleError(f"{origin}: has a field with no name. Name it.")
            found.setdefault(plain_name(name) or name, (name.strip(), []))[1].append((origin, value))
    members = []
    for name, values in found.values():
        items = [(origin, item) for origin, value in values for item in _flattened(value)]
        odd = next((origin for origin, item in items if isinstance(item, dict) != isinstance(items[0][1], dict)), None)
        if odd:
            raise ExampleError(
                f"{odd}: '{dotted((*path, name))}' is a group in one place and a value in another ({items[0][0]})."
                " Make them alike."
            )
        children = _members(items, (*path, name)) if isinstance(items[0][1], dict) else ()
        members.append(Field(name, children, any(isinstance(value, list) for _, value in values)))
    return tuple(members)


def _flattened(value: Any) -> list[Any]:
    return [item for inner in value for item in _flattened(inner)] if isinstance(value, list) else [value]


def conform(example: Example, schema: Schema) -> Example:
    """The example with the schema's names and nesting, and a list for each field that repeats."""
    return replace(example, records=[_group(record, schema.record, schema, example) for record in example.records])


def _group(given: Record, group: Field, schema: Schema, example: Example) -> Record:
    fields: Record = {}
    for name, value in given.items():
        paths = group.find(name) or group.find(name.strip())
        if len(paths) != 1:
            problem = f"may mean {' or '.join(map(dotted, paths))}" if paths else "is not in the schema"
            raise ExampleError(f"{example.origin}: the field '{name}' {problem}. Use one of: {schema.field_list()}.")
        home = fields
        for depth, step in enumerate(paths[0][:-1], 1):
            home = home.setdefault(step, [{}])[-1] if group.at(paths[0][:depth]).repeats else home.setdefault(step, {})
        member = group.at(paths[0])
        items = _flattened(value)
        if any(isinstance(item, dict) != bool(member.children) for item in items):
            inner = ", ".join(child.name for child in member.children)
            expected = f"an object with {inner}" if member.children else "text"
            raise ExampleError(f"{example.origin}: the field '{name}' must be {expected}. Mend it.")
        if len(items) > 1 and not member.repeats:
            raise ExampleError(
                f"{example.origin}: the field '{name}' has {len(items)} values, and the schema allows one."
                ' Keep one, or give the field maxOccurs="unbounded".'
            )
        items = [_group(item, member, schema, example) if member.children else item for item in items]
        if member.repeats:
            home.setdefault(member.name, []).extend(items)
        elif member.children:
            home.setdefault(member.name, {}).update(items[0])
        else:
            home[member.name] = items[0]
    return fields

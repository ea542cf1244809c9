"""Fitting examples to a schema."""

from dataclasses import replace

from induce.errors import ExampleError
from induce.examples.inferring import flattened
from induce.examples.labels import Example
from induce.patml import Record
from induce.schema import Field, Schema, dotted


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
        items = flattened(value)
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

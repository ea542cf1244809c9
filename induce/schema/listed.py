"""Fields as people type them: `title`, `tags[]` for a list, `birth.date` for a group's member."""

import re
from dataclasses import replace

from induce.errors import SchemaError
from induce.schema.model import MAX_DEPTH, MAX_FIELDS, RECORD, Field, FieldPath, Schema, dotted, plain_name

LIST = "[]"
# The dot of "No. of rooms" parts nothing.
_DOT = re.compile(r"\.(?=[^\s)])")


def schema_of_fields(text: str) -> Schema:
    """The schema of a list such as `title, price, tags[]`."""
    spellings = [one for one in re.split(r"[,;\n]", text) if one.strip()]
    if not 0 < len(spellings) <= MAX_FIELDS:
        raise SchemaError(f"--fields: give from 1 to {MAX_FIELDS} fields, such as title,price,tags[].")
    record = Field(RECORD)
    for spelling in spellings:
        record, _ = with_field(record, spelling)
    return Schema(None, record)


def steps_of(spelling: str) -> list[tuple[str, bool]]:
    """Each name on the way to a field, with whether it is marked as a list."""
    parts = [" ".join(part.split()) for part in _DOT.split(spelling.strip())]
    steps = [(part.removesuffix(LIST).strip(), part.endswith(LIST)) for part in parts]
    if len(steps) > MAX_DEPTH or not all(name and name.isprintable() and LIST not in name for name, _ in steps):
        raise SchemaError(f"{spelling.strip()[:80]!r} is no name for a field. Write title, tags[] or birth.date.")
    return steps


def with_field(record: Field, spelling: str) -> tuple[Field, FieldPath]:
    """A record that has a value of this name, and the value's path. What the record has already stays as it is."""
    if exact := [path for path in record.leaves() if spelling in (dotted(path), spelled(record, path))]:
        return record, exact[0]

    def added(group: Field, steps: list[tuple[str, bool]]) -> tuple[Field, FieldPath]:
        (name, repeats), *rest = steps
        key = plain_name(name) or name
        old = next((one for one in group.children if (plain_name(one.name) or one.name) == key), None)
        if old and bool(old.children) != bool(rest):
            problem = f"is a group. Name a field in it, as {name}.{old.children[0].name}" if old.children else ""
            raise SchemaError(f"'{spelling.strip()}': '{old.name}' {problem or 'is a value. Choose another name'}.")
        new, path = added(old or Field(name, (), repeats), rest) if rest else (old or Field(name, (), repeats), ())
        children = tuple(new if one is old else one for one in group.children) if old else (*group.children, new)
        return replace(group, children=children), (new.name, *path)

    return added(record, steps_of(spelling))


def spelled(record: Field, path: FieldPath) -> str:
    return ".".join(name + LIST * record.at(path[:depth]).repeats for depth, name in enumerate(path, 1))

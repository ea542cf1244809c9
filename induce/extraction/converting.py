"""Reading back the JSON Lines that `extract` wrote, which a person may have corrected since."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from induce.errors import ExampleError
from induce.examples.conforming import conform
from induce.examples.inferring import infer_schema
from induce.examples.labels import Example
from induce.examples.reading import Numeral, json_values, label_of
from induce.files import StrPath
from induce.output.links import Links, in_place, is_sound
from induce.patml import Extraction
from induce.patml.runtime.conversions import is_unread, typed, value_of
from induce.patml.runtime.program import as_problems
from induce.records import items_of, leaves, map_leaves
from induce.reporting import Reporter
from induce.schema import Field, FieldPath, Schema, Type, dotted, load_schema, plain_name

# Beyond this a number is no price or count, and its digits would fill the memory.
_LARGEST_EXPONENT = 300


class Saved:
    """The pages of a file. With no schema, their fields and types are inferred from the values."""

    def __init__(self, path: StrPath, schema: StrPath | None) -> None:
        lines = [(_example(entry, origin), entry) for origin, entry in json_values(path)]
        if not any(example.records for example, _ in lines):
            raise ExampleError(f"{path}: has no record. Give a file that `induce extract` wrote as JSON Lines.")
        named = load_schema(schema) if schema else infer_schema([example for example, _ in lines])
        self.lines = [
            (conform(example, named), {plain_name(key): value for key, value in entry.items()})
            for example, entry in lines
        ]
        self.record = named.record if schema else self._with_inferred_types(named)
        self.has_doubts = any(keys.get("doubts") for _, keys in self.lines)
        self.has_links = any(keys.get("links") for _, keys in self.lines)

    def _with_inferred_types(self, schema: Schema) -> Field:
        values: dict[FieldPath, list[str]] = {}
        for path, value in leaves([example.records for example, _ in self.lines]):
            values.setdefault(path, []).append(value)

        def inferred(field: Field, path: FieldPath) -> Field:
            children = tuple(inferred(child, (*path, child.name)) for child in field.children)
            return replace(field, children=children, type=None if children else _type_of(values.get(path, [])))

        return inferred(schema.record, ())

    def extractions(self, reporter: Reporter, tell_of_links: Callable[[str], None]) -> Iterator[Extraction]:
        for example, keys in self.lines:
            yield self._extraction(example, keys, reporter, tell_of_links)

    def _extraction(
        self, example: Example, keys: dict[str, Any], reporter: Reporter, tell: Callable[[str], None]
    ) -> Extraction:
        def numbered(path: FieldPath, value: str) -> Any:
            field = self.record.at(path)
            if not (isinstance(value, Numeral) and field.type in (Type.DECIMAL, Type.INTEGER)):
                return str(value)
            if (number := _number(value, field.type)) is None:
                raise ExampleError(f"{example.origin}: '{dotted(path)}' is {value[:60]}, no {field.type}. Mend it.")
            return number

        records, unread = typed(map_leaves(example.records, numbered), self.record)
        problems = as_problems(unread)
        for problem in problems:
            reporter.problem(f"{example.origin}: {problem}")
        doubts, model = keys.get("doubts") or {}, keys.get("model")
        texts = {key: keys[key] for key in ("engine", "address", "title") if isinstance(keys.get(key), str)}
        if isinstance(model, list) and len(model) != len(records):
            # Records were added or removed, so any of them may be one that the model's values are in.
            model = [model] * len(records)
        return Extraction(
            example.page,
            records,
            problems=list(dict.fromkeys([*map(str, items_of(keys.get("problems"))), *problems])),
            model=model if isinstance(model, list) else None,
            links=in_place(records, _links(keys, example.origin), lambda text: tell(f"{example.origin}: {text}")),
            doubts=_reasons(doubts) if self.has_doubts else None,
            **texts,
        )


def _example(entry: Any, origin: str) -> Example:
    # Corrections put a value's span out of date.
    label = label_of(entry | {"spans": None} if isinstance(entry, dict) else entry, origin)
    if not isinstance(label, Example):
        raise ExampleError(f"{origin}: is a correction, not a page's records. Give it to `induce learn`, and extract.")
    return label


def _reasons(doubts: Any) -> dict[str, str]:
    return {name: str(reason) for name, reason in doubts.items()} if isinstance(doubts, dict) else {"*": str(doubts)}


def _links(keys: dict[str, Any], origin: str) -> Links:
    links: Links = keys.get("links") or {}
    if not is_sound(links):
        raise ExampleError(f'{origin}: "links" must be like {{"father": {{"Hugh Gale": "/03.html"}}}}. Mend it.')
    return links


def _number(numeral: str, kind: Type) -> Any:
    if len(numeral) > _LARGEST_EXPONENT or len(numeral.lower().partition("e")[2]) > len(str(_LARGEST_EXPONENT)):
        return None
    return value_of(f"{Decimal(numeral):f}", Field("", type=kind, format="."))


def _type_of(values: list[str]) -> Type | None:
    """Most of a field's values must be numbers, since someone may type a year without its quotes."""
    numerals = [value for value in values if isinstance(value, Numeral)]
    if 2 * len(numerals) > len(values):
        kind = Type.INTEGER if all(one.lstrip("-").isdecimal() for one in numerals) else Type.DECIMAL
        return kind if all(_number(one, kind) is not None for one in numerals) else None
    day = Field("", type=Type.DAY)
    return Type.DAY if values and not any(is_unread(value, day) for value in values) else None

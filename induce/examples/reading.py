"""Labelled examples, and the files that hold them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any

from induce.errors import ExampleError
from induce.files import StrPath, read_text
from induce.pages import Page
from induce.pages.sources.directory import Directory
from induce.patml import Record
from induce.records import Located, leaves, map_values
from induce.schema import Schema, plain_name
from induce.schema.model import MAX_DEPTH

MAX_EXAMPLES_BYTES = 500_000_000
# A word processor curls the quotes around keys and values. Those inside a value stay.
_CURLY_STRING = re.compile(
    r'("(?:[^"\\]|\\.)*+")|[“”„]([^"\n]{0,20000}?)[“”](?=\s*(?:[}\]]|:\s*[“”„"\[{\dtf]|,\s*[“”„"]))'
)


@dataclass(frozen=True)
class Example:
    """The records that one page holds. With `partial`, the page may hold others too."""

    page: str
    records: list[Record]
    partial: bool = False
    origin: str = field(default="examples", compare=False, repr=False)
    """Where it was read, for messages."""
    content: Page | None = field(default=None, compare=False, repr=False)
    """The page that was labelled, where the examples carry their own copy."""
    stamp: str | None = field(default=None, compare=False, repr=False)
    """When the annotation that it was copied from was last changed."""

    def to_json(self) -> str:
        line: dict[str, Any] = {"page": self.page, "records": self.records}
        if self.partial:
            line["partial"] = True
        if any(isinstance(value, Located) for _, value in leaves(self.records)):
            line["spans"] = map_values(self.records, lambda value: getattr(value, "span", None))
        if self.stamp:
            line["annotated"] = self.stamp
        return json.dumps(line, ensure_ascii=False)


Examples = StrPath | Iterable[Example | dict[str, Any]]


def read_examples(examples: Examples, directory: Directory, schema: Schema | None = None) -> list[Example]:
    """Read JSON Lines, a JSON array of the same objects, or a format that a plug-in knows."""
    if not isinstance(examples, str) and isinstance(examples, Iterable):
        listed = enumerate(examples, 1)
        return [one if isinstance(one, Example) else _example(one, f"example {number}") for number, one in listed]
    entries = list(_json_values(read_text(examples, ExampleError, MAX_EXAMPLES_BYTES), str(examples)))
    if len(entries) == 1 and isinstance(entries[0][1], list):
        entries = [(f"{examples}, item {number}", item) for number, item in enumerate(entries[0][1], 1)]
    objects = [entry for _, entry in entries]
    if objects and all(isinstance(entry, dict) and "records" not in entry for entry in objects):
        for plug_in in entry_points(group="induce.example_formats"):
            if (found := plug_in.load()(objects, str(examples), directory, schema)) is not None:
                return read_examples(found, directory, schema)
    return [_example(entry, origin) for origin, entry in entries]


def _json_values(text: str, name: str) -> Iterable[tuple[str, Any]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    at, line, is_straightened = 0, 1, False
    while True:
        start = json.decoder.WHITESPACE.match(text, at).end()  # type: ignore[attr-defined]
        if start == len(text):
            return
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if text.startswith(tuple("“”„"), error.pos) and not is_straightened:
                text = text[:start] + _CURLY_STRING.sub(lambda found: found[1] or f'"{found[2]}"', text[start:])
                at, is_straightened = start, True
                continue
            raise ExampleError(
                f"{name}, line {error.lineno}: is not valid JSON ({error.msg}). Examples are JSON Lines such as"
                ' {"page": "01.html", "records": [{"name": "Ada"}]}, or a Label Studio JSON export.'
            ) from None
        except RecursionError:
            raise ExampleError(f"{name}, line {line}: nests more than {MAX_DEPTH} deep. Flatten it.") from None
        yield f"{name}, line {line}", value
        line += text.count("\n", start, at)


def _example(entry: Any, origin: str) -> Example:
    keys = {plain_name(str(key)): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    page, records = keys.get("page"), keys.get("records")
    if not isinstance(page, str) or not page.strip():
        raise ExampleError(f'{origin}: has no "page". Give the name of the page that it labels.')
    if str(keys.get("version", 1)) != "1":
        raise ExampleError(f"{origin}: is version {keys['version']}, and this induce reads version 1. Upgrade induce.")
    records = [records] if isinstance(records, dict) else records
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ExampleError(f'{origin}: "records" must be a list of objects, or [] for a page with nothing. Mend it.')
    partial = str(keys.get("partial")).lower() in ("true", "1", "yes")
    return Example(
        page.strip(), _values(records, keys.get("spans"), origin, 0) or [], partial, origin, stamp=keys.get("annotated")
    )


def _values(node: Any, spans: Any, origin: str, depth: int) -> Any:
    """Records with every value as text, located if its span is given, and with nothing empty."""
    if depth > 2 * MAX_DEPTH:
        raise ExampleError(f"{origin}: nests more than {MAX_DEPTH} deep. Flatten it.")
    if isinstance(node, dict):
        spans = spans if isinstance(spans, dict) else {}
        fields = {str(name): _values(child, spans.get(name), origin, depth + 1) for name, child in node.items()}
        return {name: child for name, child in fields.items() if child}
    if isinstance(node, list):
        spans = spans if isinstance(spans, list) and len(spans) == len(node) else [None] * len(node)
        return list(filter(None, (_values(*pair, origin, depth + 1) for pair in zip(node, spans, strict=True))))
    if node is None or isinstance(node, Located):
        return node
    text = " ".join((json.dumps(node) if isinstance(node, bool) else str(node)).split())
    if isinstance(spans, list) and len(spans) == 2 and all(str(edge).isdecimal() for edge in spans):
        return Located(text, (int(spans[0]), int(spans[1])))
    return text

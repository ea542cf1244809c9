"""Reading the files that hold labels."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from induce.errors import ExampleError, SchemaError
from induce.examples.labels import VERSIONS, Correction, Example, Label
from induce.examples.sheets.grids import is_sheet
from induce.examples.sheets.reading import read_sheet
from induce.files import StrPath, read_text
from induce.pages import Span
from induce.pages.sources.directory import Directory
from induce.records import Located
from induce.reporting import Reporter
from induce.schema import Schema, plain_name
from induce.schema.listed import steps_of
from induce.schema.model import MAX_DEPTH

MAX_EXAMPLES_BYTES = 500_000_000
# A word processor curls the quotes around keys and values. Those inside a value stay.
_CURLY_STRING = re.compile(
    r'("(?:[^"\\]|\\.)*+")|[“”„]([^"\n]{0,20000}?)[“”](?=\s*(?:[}\]]|:\s*[“”„"\[{\dtf]|,\s*[“”„"]))'
)
_NEXT_LINE = re.compile(r"^(?=\{)|\Z", re.MULTILINE)

Examples = StrPath | Iterable[Label | dict[str, Any]]


class Numeral(str):
    """A JSON number, with the digits that its file has."""


class Entry(NamedTuple):
    """One JSON value of a file, as it is written there."""

    origin: str
    text: str
    value: Any
    """An ExampleError if it is not valid JSON."""


def read_labels(
    examples: Examples, directory: Directory, schema: Schema | None = None, reporter: Reporter | None = None
) -> list[Label]:
    """Read JSON Lines, a JSON array of the same objects, a sheet, or a format that a plug-in knows."""
    if not isinstance(examples, str) and isinstance(examples, Iterable):
        listed = enumerate(examples, 1)
        return [one if isinstance(one, Label) else label_of(one, f"example {number}") for number, one in listed]
    if is_sheet(examples):
        return [*read_sheet(examples, directory, schema, reporter or Reporter())]
    entries = json_values(examples)
    objects = [entry for _, entry in entries]
    if objects and all(map(is_foreign, objects)):
        for plug_in in entry_points(group="induce.example_formats"):
            if (found := plug_in.load()(objects, str(examples), directory, schema)) is not None:
                return read_labels(found, directory, schema)
    return [label_of(entry, origin) for origin, entry in entries]


def read_examples(examples: Examples, directory: Directory, schema: Schema | None = None) -> list[Example]:
    """Only the labels of whole pages, for work that needs all of a page's values."""
    return [one for one in read_labels(examples, directory, schema) if isinstance(one, Example)]


def json_values(path: StrPath) -> list[tuple[str, Any]]:
    """The lines of a file, or the items of its one array, each with where it stands."""
    entries = []
    for origin, _, value in json_entries(read_text(path, ExampleError, MAX_EXAMPLES_BYTES), str(path)):
        if isinstance(value, ExampleError):
            raise value
        entries.append((origin, value))
    if len(entries) == 1 and isinstance(entries[0][1], list):
        return [(f"{path}, item {number}", item) for number, item in enumerate(entries[0][1], 1)]
    return entries


def is_foreign(entry: Any) -> bool:
    return isinstance(entry, dict) and "records" not in entry and not {"page", "version"} <= entry.keys()


def json_entries(text: str, name: str) -> Iterator[Entry]:
    """After a value that is not valid, reading goes on at the next line that opens an object."""
    decoder = json.JSONDecoder(parse_int=Numeral, parse_float=Numeral, strict=False)
    at, line, is_straightened = 0, 1, False
    while True:
        start = json.decoder.WHITESPACE.match(text, at).end()  # type: ignore[attr-defined]
        if start == len(text):
            return
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            place = getattr(error, "pos", start)
            if text.startswith(tuple("“”„"), place) and not is_straightened:
                text = text[:start] + _CURLY_STRING.sub(lambda found: found[1] or f'"{found[2]}"', text[start:])
                at, is_straightened = start, True
                continue
            at = next(_NEXT_LINE.finditer(text, start + 1)).start()
            # A missing quote or brace is noticed only on the line after it.
            read = text[start:at].rstrip() if place >= at else text[start:place]
            within = read.count("\n")
            value = _not_json(f"{name}, line {line + within}", error)
        yield Entry(f"{name}, line {line}", text[start:at].rstrip(), value)
        line += text.count("\n", start, at)


def _not_json(origin: str, error: Exception) -> ExampleError:
    if not isinstance(error, json.JSONDecodeError):
        return ExampleError(f"{origin}: nests more than {MAX_DEPTH} deep. Flatten it.")
    return ExampleError(
        f"{origin}: is not valid JSON ({error.msg}). Examples are JSON Lines such as"
        ' {"page": "01.html", "records": [{"name": "Ada"}]}, a CSV or XLSX sheet, or a Label Studio JSON export.'
    )


def label_of(entry: Any, origin: str) -> Label:
    keys = {plain_name(str(key)): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    page, records = keys.get("page"), keys.get("records")
    if not isinstance(page, str) or not page.strip():
        raise ExampleError(f'{origin}: has no "page". Give the name of the page that it labels.')
    if str(keys.get("version", 1)).removesuffix(".0") not in VERSIONS:
        raise ExampleError(
            f"{origin}: is version {keys['version']}, and this induce reads up to {VERSIONS[-1]}. Upgrade induce."
        )
    if records is None and keys.keys() & {"field", "value", "wrong"}:
        return _correction(page.strip(), keys, origin)
    records = [records] if isinstance(records, dict) else records
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ExampleError(f'{origin}: "records" must be a list of objects, or [] for a page with nothing. Mend it.')
    partial = str(keys.get("partial")).lower() in ("true", "1", "yes")
    return Example(
        page.strip(), _values(records, keys.get("spans"), origin, 0) or [], partial, origin, stamp=keys.get("annotated")
    )


def _correction(page: str, keys: dict[str, Any], origin: str) -> Correction:
    given = [key for key in ("value", "wrong") if key in keys]
    value = _values(keys[given[0]], keys.get("span"), origin, 0) if len(given) == 1 else None
    if not value or not isinstance(value, str):
        raise ExampleError(f'{origin}: a correction has one text, as "value" or as "wrong". Mend it.')
    name, row = keys.get("field") or "", _span(keys.get("row"))
    if keys.get("row") and not row:
        raise ExampleError(f'{origin}: "row" must be [start, end] in the page\'s source. Mend it or leave it out.')
    if not isinstance(name, str) or not (name or (row and given == ["wrong"])):
        raise ExampleError(f'{origin}: has no "field". Name the field that it corrects.')
    try:
        if name:
            steps_of(name)
    except SchemaError as error:
        raise ExampleError(f"{origin}: {error}") from None
    return Correction(page, name, value, given == ["wrong"], row, origin)


def _span(edges: Any) -> Span | None:
    is_span = isinstance(edges, list | tuple) and len(edges) == 2 and all(str(edge).isdecimal() for edge in edges)
    return (int(edges[0]), int(edges[1])) if is_span else None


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
    return Located(text, span) if (span := _span(spans)) else node if isinstance(node, Numeral) else text

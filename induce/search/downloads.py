"""Results as a file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.resources import files

from induce.output import Format, formatted
from induce.patml import Extraction
from induce.schema import Field

STYLESHEET = "records.xsl"


def stylesheet() -> str:
    return (files("induce.search") / "static" / STYLESHEET).read_text("utf-8")


def as_text(field: Field) -> Field:
    """An index holds text, whatever types its schema has."""
    return replace(field, type=None, children=tuple(map(as_text, field.children)))


def results_text(found: Iterable[Extraction], record: Field, form: Format) -> Iterator[str]:
    pieces = formatted(found, as_text(record), form)
    if form == Format.XML:
        yield next(pieces).replace("<records>", f'<?xml-stylesheet type="text/xsl" href="{STYLESHEET}"?>\n<records>')
    yield from pieces

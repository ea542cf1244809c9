"""Results as a file."""

from collections.abc import Iterable, Iterator
from importlib.resources import files

from induce.output import Format, formatted
from induce.patml import Extraction
from induce.schema import Field

STYLESHEET = "records.xsl"


def stylesheet() -> str:
    return (files("induce.search") / "static" / STYLESHEET).read_text("utf-8")


def results_text(found: Iterable[Extraction], record: Field, form: Format) -> Iterator[str]:
    pieces = formatted(found, record, form)
    if form == Format.XML:
        yield next(pieces).replace("<records>", f'<?xml-stylesheet type="text/xsl" href="{STYLESHEET}"?>\n<records>')
    yield from pieces

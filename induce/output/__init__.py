"""Writing records in the formats that other programs read."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from induce.output.jsonl import jsonl_lines
from induce.output.xml import xml_lines
from induce.patml import Extraction
from induce.schema import Field


class Format(StrEnum):
    JSONL = "jsonl"
    XML = "xml"


def formatted(extractions: Iterable[Extraction], record: Field, form: Format) -> Iterator[str]:
    """The text of a file, piece by piece."""
    return xml_lines(extractions, record) if form == Format.XML else jsonl_lines(extractions)

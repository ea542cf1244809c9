"""Writing records in the formats that other programs read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from induce.output import csv, gedcom, jsonl, xml
from induce.patml import Extraction
from induce.schema import Field


class Format(StrEnum):
    JSONL = "jsonl"
    XML = "xml"
    CSV = "csv"
    GEDCOM = "gedcom"


@dataclass(frozen=True)
class Writer:
    """Turns each page into a piece of text, wherever it was extracted, and the pieces into a file."""

    form: Format
    record: Field
    doubts: bool = False

    def __post_init__(self) -> None:
        if self.form == Format.GEDCOM:
            gedcom.require_people(self.record)

    @property
    def head(self) -> str:
        if self.form == Format.CSV:
            return csv.header(self.record, self.doubts)
        return xml.HEAD if self.form == Format.XML else ""

    @property
    def tail(self) -> str:
        return xml.TAIL if self.form == Format.XML else ""

    def piece(self, extraction: Extraction) -> str:
        if self.form == Format.XML:
            return xml.page_text(extraction, self.record)
        return csv.rows(extraction, self.record) if self.form == Format.CSV else jsonl.line(extraction)

    def text(self, pieces: Iterable[str]) -> Iterator[str]:
        if self.form == Format.GEDCOM:
            yield from gedcom.gedcom_lines(pieces)
            return
        yield self.head
        yield from pieces
        yield self.tail


def formatted(extractions: Iterable[Extraction], record: Field, form: Format) -> Iterator[str]:
    """The text of a file, piece by piece."""
    writer = Writer(form, record)
    return writer.text(map(writer.piece, extractions))

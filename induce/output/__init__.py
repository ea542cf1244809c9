"""Writing records in the formats that other programs read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from induce.errors import OutputError
from induce.extras import needing
from induce.files import drafting, replacing
from induce.output import csv, gedcom, jsonl, xml
from induce.patml import Extraction
from induce.schema import Field


class Format(StrEnum):
    JSONL = "jsonl"
    XML = "xml"
    CSV = "csv"
    GEDCOM = "gedcom"
    PARQUET = "parquet"
    SQLITE = "sqlite"

    @classmethod
    def of_file(cls, path: Path | None) -> "Format | None":
        """The one that a file's ending names."""
        endings = {f".{form}": form for form in cls} | {".ged": cls.GEDCOM, ".db": cls.SQLITE}
        return endings.get(path.suffix.lower()) if path else None

    @property
    def is_binary(self) -> bool:
        return self in (Format.PARQUET, Format.SQLITE)

    @property
    def is_joined(self) -> bool:
        """Whether a file is just its pages' pieces, one after another."""
        return not self.is_binary and self != Format.GEDCOM


@dataclass(frozen=True)
class Writer:
    """Turns each page into a piece of text, wherever it was extracted, and the pieces into a file."""

    form: Format
    record: Field
    doubts: bool = False

    def __post_init__(self) -> None:
        if self.form == Format.GEDCOM:
            gedcom.require_people(self.record)

    def check(self, path: Path | None) -> None:
        """Raises, before any page is read, if the file could not be written. None is standard output."""
        if self.form.is_binary and (not path or str(path) == "-" or (path.exists() and not path.is_file())):
            raise OutputError(f"The format {self.form} needs a file of its own. Give one with -o.")
        if self.form == Format.PARQUET:
            with needing("parquet"):
                import pyarrow  # noqa: F401
        if path and path.is_file():
            from induce.output.sqlite import refuse_if_edited

            refuse_if_edited(path)

    @property
    def head(self) -> str:
        if self.form == Format.CSV:
            return csv.header(self.record, self.doubts)
        return xml.HEAD if self.form == Format.XML else ""

    @property
    def tail(self) -> str:
        return xml.TAIL if self.form == Format.XML else ""

    def piece(self, extraction: Extraction) -> str:
        if not self.form.is_joined:
            return json.dumps(vars(extraction)) + "\n"
        if self.form == Format.XML:
            return xml.page_text(extraction, self.record)
        return csv.rows(extraction, self.record) if self.form == Format.CSV else jsonl.line(extraction)

    def text(self, pieces: Iterable[str]) -> Iterator[str]:
        if self.form.is_binary:
            self.check(None)
        if self.form == Format.GEDCOM:
            from induce.output.gedcom.writing import gedcom_lines

            yield from gedcom_lines(_extractions(pieces))
            return
        yield self.head
        yield from pieces
        yield self.tail

    def save(self, pieces: Iterable[str], path: Path) -> None:
        """Write a whole file, which takes the place of any old one only when it is complete."""
        if not self.form.is_binary:
            with replacing(path) as file:
                file.writelines(self.text(pieces))
            return
        if self.form == Format.PARQUET:
            from induce.output.parquet import write
        else:
            from induce.output.sqlite import write
        with drafting(path) as draft:
            write(_extractions(pieces), self.record.as_group, draft)


def _extractions(pieces: Iterable[str]) -> Iterator[Extraction]:
    return (Extraction(**json.loads(piece)) for piece in pieces)


def formatted(extractions: Iterable[Extraction], record: Field, form: Format) -> Iterator[str]:
    """The text of a file, piece by piece."""
    writer = Writer(form, record)
    return writer.text(map(writer.piece, extractions))

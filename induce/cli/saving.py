"""Sending records to a file or to standard output."""

from collections.abc import Iterable
from pathlib import Path

from induce.cli.terminal import say, write_out
from induce.output import Format, Writer


def save(writer: Writer, pieces: Iterable[str], output: Path | None) -> None:
    if output and writer.form.is_binary:
        writer.save(pieces, output)
    else:
        is_file = bool(output and (output.is_file() or not output.exists()))
        write_out(writer.text(pieces), output, marked=writer.form == Format.CSV and is_file)


def tell_of_notes(writer: Writer) -> None:
    if writer.form != Format.GEDCOM:
        return
    from induce.output.gedcom.writing import noted_fields

    if names := noted_fields(writer.record):
        say(f"GEDCOM has no tag for these fields, so they are notes: {', '.join(names)}.")

"""Tiny sites, and a sheet read against them."""

from pathlib import Path

from induce.examples.labels import Example
from induce.examples.reading import read_labels
from induce.pages import Page, find_pages
from induce.pages.sources.directory import Directory
from induce.records import Record
from induce.reporting import Quiet
from induce.schema import Schema


def facts(name: str, more: str = "", **values: str) -> str:
    rows = "".join(f"<tr><th>{caption}:</th><td>{value}</td></tr>" for caption, value in values.items())
    return f"<html><h1>{name}</h1><table>{rows}</table>{more}</html>"


ADA = {"name": "Ada Müller", "birth": {"date": "4 Mar 1821", "place": "Hull, York"}}
HUGH = {"name": "Hugh Gale", "birth": {"date": "1 Jul 1790", "place": "Ely"}}
PEOPLE = {
    "ada.html": facts("Ada Müller", Born="4 Mar 1821", In="Hull, York", Father="Hugh Gale"),
    "hugh.html": facts("Hugh Gale", Born="1 Jul 1790", In="Ely"),
}


def examples_in(
    folder: Path, sheet: str | bytes, pages: dict[str, str], schema: Schema | None = None
) -> tuple[list[Example], list[str]]:
    """With the problems that were reported."""
    path, reporter = folder / "sheet.csv", Quiet()
    path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    labels = read_labels(path, Directory(find_pages([Page(*one) for one in pages.items()])), schema, reporter)
    return [one for one in labels if isinstance(one, Example)], reporter.problems


def read(
    folder: Path, sheet: str | bytes, pages: dict[str, str], schema: Schema | None = None
) -> tuple[dict[str, list[Record]], list[str]]:
    examples, problems = examples_in(folder, sheet, pages, schema)
    return {one.page: one.records for one in examples}, problems

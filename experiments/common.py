"""What the experiment scripts share."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from induce.evaluation.sites import LabelledSite
from induce.learning.document import Document
from induce.learning.placing import occurrences
from induce.pages import Span
from induce.patml import Record
from induce.patml.records import leaves
from induce.schema import FieldPath

Item = TypeVar("Item")

SUITES = ("genealogy", "genealogy-lists", "swde", "classic")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of suites, each a folder of sites")
    return parser


def suite_of(site: LabelledSite) -> str:
    return site.folder.parent.name


def in_parallel(work: Callable[..., Item], *inputs: Iterable[Any]) -> list[Item]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, *inputs))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)


def true_spans(document: Document, records: list[Record]) -> list[tuple[FieldPath, Span]]:
    """A place for each true value: its first occurrence after the value before it, and not in the page's head."""
    body = max(0, document.source.lower().find("<body"))
    placed: list[tuple[FieldPath, Span]] = []
    for path, value in leaves(records):
        starts = (placed[-1][1][1] if placed else body, body, 0)
        found = (span for start in starts for span in occurrences((document, start, len(document.source)), value))
        if span := next((span for span in found if span not in [taken for _, taken in placed]), None):
            placed.append((path, span))
    return placed

"""What the experiment scripts share."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from induce.evaluation.sites import LabelledSite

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

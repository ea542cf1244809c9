"""What the experiment scripts share."""

import argparse
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from induce.evaluation.sites import LabelledSite

Item = TypeVar("Item")

SUITES = ("genealogy", "genealogy-lists", "archives", "results", "recipes", "recipes-json", "swde", "classic")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of suites, each a folder of sites")
    return parser


def suite_of(site: LabelledSite) -> str:
    return site.folder.parent.name


def in_parallel(work: Callable[..., Item], *inputs: Iterable[Any]) -> list[Item]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, *inputs))


def measure(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """The seconds and peak megabytes of a process that has just started."""
    started = time.perf_counter()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{process.args!r} failed with status {status}")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)

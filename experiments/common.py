"""What the experiment scripts share."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from induce.doubts import weights
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import informative_pages
from induce.examples.reading import read_examples
from induce.patml import Wrapper

Item = TypeVar("Item")

SUITES = ("genealogy", "genealogy-lists", "archives", "results", "recipes", "recipes-json", "swde", "classic")
PAGES_SHOWN = 40
"""How many pages `score.py` gives the learner."""
# Contenders take turns, and each keeps its best round, so that a busy machine slows them alike.
ROUNDS = 5


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of suites, each a folder of sites")
    return parser


def suite_of(site: LabelledSite) -> str:
    return site.folder.parent.name


def labelled_pages(site: LabelledSite, count: int = 3) -> list[str]:
    """The pages that `score.py` labels."""
    given = site.folder / "examples.jsonl"
    return (
        [one.page for one in read_examples(given, site.directory)] if given.exists() else informative_pages(site, count)
    )


def fitted_without(site: LabelledSite, rankers: Path) -> tuple[Path, Path]:
    """The files of a ranker and of the weights of doubt, from the folder of folds or from one ranker's file."""
    if not rankers.is_dir():
        return rankers, weights.DEFAULT
    name = json.loads((rankers / "folds.json").read_text()).get(site.family, "all.json")
    doubts = rankers / f"doubts-{name}"
    return rankers / name, doubts if doubts.exists() else weights.DEFAULT


def kept_wrappers(corpus: Path, folder: Path) -> Iterator[tuple[LabelledSite, Wrapper]]:
    """The wrappers that `score.py --keep` left in a folder, each with its site."""
    for site in find_sites([corpus / suite for suite in SUITES]):
        if (file := folder / f"{suite_of(site)}-{site.name}.patml").exists():
            yield site, Wrapper.load(file)


def in_parallel(work: Callable[..., Item], *inputs: Iterable[Any]) -> list[Item]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, *inputs))


def per_page(extract: Callable[[bytes], object], pages: list[bytes]) -> float:
    """In microseconds of CPU time."""
    started = time.process_time()
    for page in pages:
        extract(page)
    return (time.process_time() - started) / len(pages) * 1e6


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

"""The same job on Ray Data. Pages travel with their bytes, so the nodes need no shared disk."""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

# Ray reads these as it is imported. The first keeps a cluster that we start on loopback.
if not os.environ.get("RAY_ADDRESS"):
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import ray
import ray.data

from induce.errors import PageError, ServiceError
from induce.extraction.jobs import Job, Result, batches
from induce.pages import PageSource
from induce.pages.sources.source import Content

# Each round is one Dataset. Its size bounds the driver's memory and the work that a killed run repeats.
_ROUND_PAGES = 20_000
_ROUND_BYTES = 200_000_000
_BLOCK_PAGES = 200


def on_ray(job: Job, sources: Iterator[PageSource], workers: int | None) -> Iterator[Result]:
    is_ours = not ray.is_initialized()
    if is_ours:
        _connect(workers)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)

    def work(row: dict[str, Any]) -> dict[str, Any]:
        name, charset, problem = json.loads(row["about"])
        source = PageSource(name, PageError(problem) if problem else Content(row["data"][:-1], charset))
        return {"index": row["index"], "result": json.dumps(job(source))}

    try:
        for batch in batches(sources, _ROUND_PAGES, _ROUND_BYTES, True):
            rows = [_row(index, source) for index, source in enumerate(batch)]
            with redirect_stdout(sys.stderr):
                done = ray.data.from_items(rows, override_num_blocks=len(rows) // _BLOCK_PAGES + 1).map(work).take_all()
            yield from (Result(*json.loads(row["result"])) for row in sorted(done, key=lambda row: row["index"]))
    except ray.exceptions.RayError as error:
        raise ServiceError(f"Ray failed ({str(error).strip().splitlines()[-1]}). Run again to resume.") from None
    finally:
        if is_ours:
            ray.shutdown()


def _connect(workers: int | None) -> None:
    address = os.environ.get("RAY_ADDRESS")
    local: dict[str, Any] = {} if address else {"num_cpus": workers, "include_dashboard": False}
    try:
        with redirect_stdout(sys.stderr):
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (OSError, ValueError, RuntimeError) as error:
        raise ServiceError(f"Ray does not start ({str(error).splitlines()[0]}). Check RAY_ADDRESS.") from None


def _row(index: int, source: PageSource) -> dict[str, Any]:
    content = source.content if isinstance(source.content, Content) else Content(b"")
    problem = str(source.content) if isinstance(source.content, PageError) else None
    # NumPy drops the zero bytes that end a value, as one of UTF-16 may, so another byte follows them.
    return {"index": index, "about": json.dumps([source.name, content.charset, problem]), "data": content.data + b"."}

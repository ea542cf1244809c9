"""Doing one job on a stream of pages, in order and in constant memory: here, on all cores, or on a Ray cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from enum import StrEnum
from itertools import chain, islice

from induce.extraction.jobs import Job, Result, batches
from induce.extras import needing
from induce.pages import PageSource

# Starting workers takes as long as this many pages do.
PAGES_BEFORE_WORKERS = 200
_BATCH_PAGES = 128
_BATCH_BYTES = 4_000_000


class Engine(StrEnum):
    LOCAL = "local"
    RAY = "ray"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_job(job: Job, sources: Iterable[PageSource], engine: Engine, workers: int | None) -> Iterator[Result]:
    if engine == Engine.RAY:
        with needing("ray"):
            from induce.extraction.cluster import on_ray

        return on_ray(job, iter(sources), workers)
    count = workers or cores()
    return map(job, sources) if count == 1 else _on_cores(job, iter(sources), count)


def _on_cores(job: Job, sources: Iterator[PageSource], workers: int) -> Iterator[Result]:
    yield from map(job, islice(sources, PAGES_BEFORE_WORKERS))
    pending: deque[tuple[list[PageSource], Future[list[Result]] | None]] = deque()
    pool = _Pool(job, workers)
    try:
        for batch in chain(batches(sources, _BATCH_PAGES, _BATCH_BYTES, False), [None]):
            if batch:
                pending.append((batch, pool.submit(batch)))
            while len(pending) > (3 * workers if batch else 0):
                yield from pool.results(*pending.popleft())
    finally:
        pool.close()


class _Pool:
    def __init__(self, job: Job, workers: int) -> None:
        self.job = job
        self.workers = workers
        self.executor: ProcessPoolExecutor | None = None

    def submit(self, batch: list[PageSource]) -> Future[list[Result]]:
        context = multiprocessing.get_context("spawn")
        self.executor = self.executor or ProcessPoolExecutor(self.workers, context, _start_worker, (self.job,))
        try:
            return self.executor.submit(_work, batch)
        except BrokenProcessPool:
            self.close()
            return self.submit(batch)

    def results(
        self, batch: list[PageSource], future: Future[list[Result]] | None, is_retry: bool = False
    ) -> list[Result]:
        """If a worker dies, its pages are tried again one by one, and the one that kills another is skipped."""
        try:
            return (future or self.submit(batch)).result()
        except BrokenProcessPool:
            if is_retry:
                return [Result(batch[0].name, "", [f"Skipped {batch[0].name}: its worker died on it. Leave it out."])]
            return [result for source in batch for result in self.results([source], None, True)]

    def close(self) -> None:
        if self.executor:
            self.executor.shutdown(cancel_futures=True)
        self.executor = None


_job: Job | None = None


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(batch: list[PageSource]) -> list[Result]:
    assert _job
    return list(map(_job, batch))

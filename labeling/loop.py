"""The labelling loop: save what is submitted, learn from it in the background, and keep the queue filled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import Protocol

from induce.errors import ExampleError, OutputError
from induce.examples.labels import Example, Label
from induce.examples.store import Stored
from induce.files import keep_a_copy
from induce.workflows.suggest import Suggestion
from labeling.job import Job
from labeling.project import Project
from labeling.queue import Queue
from labeling.readings import Reading, Readings
from labeling.rounds import Lesson, Round, run_round
from labeling.store import merged, stamp_of
from labeling.tasks import PageTask


class Listener(Protocol):
    def problem(self, message: str) -> None: ...

    def learning(self, pages: int) -> None: ...

    def learned(self, latest: Round, queue: list[Suggestion]) -> None: ...


@dataclass(frozen=True)
class State:
    """How things stood at the last poll."""

    tasks: list[PageTask]
    latest: Round | None
    is_learning: bool
    queue: list[Suggestion]


class Loop:
    def __init__(self, job: Job, project: Project, queue_length: int, listener: Listener) -> None:
        self.job, self.project, self.listener = job, project, listener
        self.queue = Queue(job, project, queue_length)
        self.readings = Readings(job)
        self.state = State([], None, True, [])
        self._stored = Stored([], [])
        self._saved_at: object = None
        self._seen: set[str] = set()
        self._warned: set[str | None] = set()
        """The stamps of the annotations whose warnings have been told."""
        self._latest: Round | None = None
        self._running: Future[Round] | None = None

    def catch_up(self) -> None:
        """Poll until the wrapper and the queue are up to date."""
        self.poll()
        while self._running:
            wait([self._running])
            self.poll()

    def poll(self) -> None:
        """Returns without waiting for the learner, since the labeller does not wait for it either."""
        tasks = self.project.tasks()
        pages = [task for task in tasks if task.fingerprint]
        self._save(pages)
        self._seen |= {task.page for task in pages}
        passed_over = self._seen - {task.page for task in pages if task.is_waiting or task.annotation}
        lesson, labels = Lesson.of(self._stored, passed_over), self._stored.labels
        if self._running and self._running.done():
            self._latest, self._running = self._running.result(), None
        latest = self._latest
        if not self._running and not (latest and latest.lesson == lesson):
            if labels and not (latest and latest.lesson.lines == lesson.lines):
                self.listener.learning(len({label.page for label in labels}))
            self._running = _in_background(lambda: run_round(self.job, labels, lesson, latest))
        if latest:
            labelled = {label.page for label in labels if isinstance(label, Example)}
            self.queue.refill(tasks, latest, passed_over | labelled | {one.page for one in pages if not one.is_waiting})
            if latest is not self.state.latest:
                tasks = self.project.tasks()
                if not self._running:
                    self.listener.learned(latest, self.queue.order)
        self.state = State(tasks, latest, bool(self._running), self.queue.order)

    def _save(self, tasks: list[PageTask]) -> None:
        """Whenever an annotation or the file has changed."""
        stamps = {
            task.page: stamp_of(one["updated_at"], self.project.key) for task in tasks if (one := task.annotation)
        }
        file = self.job.labels.stat() if self.job.labels.exists() else None
        now = stamps, file and (file.st_mtime_ns, file.st_size)
        if now == self._saved_at:
            return
        readings = {task.page: self.readings.of(task, one["result"]) for task in tasks if (one := task.annotation)}
        try:
            self._stored = self.job.label_file.update(lambda labels: self._merged(labels, readings, stamps))
            self._saved_at = now
        except (ExampleError, OutputError) as error:
            # The annotations are safe on the server, and the next poll tries again.
            self._stored = Stored(self._stored.labels, [str(error)])

    def _merged(self, labels: list[Label], readings: dict[str, Reading], stamps: dict[str, str]) -> list[Label]:
        examples = [label for label in labels if isinstance(label, Example)]
        annotated = []
        self._warned |= {example.stamp for example in examples}
        for page in sorted(stamps, key=lambda page: stamps[page]):
            for warning in readings[page].warnings if stamps[page] not in self._warned else ():
                self.listener.problem(f"{page}: {warning}")
            if example := readings[page].example:
                annotated.append(replace(example, stamp=stamps[page]))
        self._warned.update(stamps.values())
        after = merged(labels, annotated, set(stamps), self.project.key)
        if gone := {one.page for one in examples} - {one.page for one in after if isinstance(one, Example)}:
            self.listener.problem(
                f"The labels of {', '.join(sorted(gone))} were deleted in Label Studio, so they are forgotten."
                f" {keep_a_copy(self.job.labels)} still has them."
            )
        return after


def _in_background(work: Callable[[], Round]) -> Future[Round]:
    """An executor's threads would make Ctrl+C wait for the learner."""
    future: Future[Round] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future

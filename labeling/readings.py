"""The records that a task's marks give."""

from dataclasses import dataclass

from induce.errors import ExampleError
from induce.examples.labels import Example
from labeling.export import read_results
from labeling.grouping import to_records
from labeling.job import Job
from labeling.regions import Result
from labeling.tasks import PageTask, digest


@dataclass(frozen=True)
class Reading:
    example: Example | None
    """None if the marks cannot be read, and then the warnings say why."""
    warnings: list[str]


class Readings:
    """Tasks are listed every second, and their marks seldom change."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._known: dict[tuple[int, str], Reading] = {}

    def of(self, task: PageTask, results: list[Result]) -> Reading:
        key = task.id, digest(results)
        if key not in self._known:
            self._known[key] = self._read(task, results)
        return self._known[key]

    def _read(self, task: PageTask, results: list[Result]) -> Reading:
        try:
            annotation = read_results(results, task.listed, self.job.directory, f"Label Studio, task {task.id}")
            records, warnings = to_records(annotation, self.job.schema)
        except ExampleError as error:
            return Reading(None, [str(error)])
        return Reading(Example(task.page, records, annotation.partial, annotation.origin), warnings)

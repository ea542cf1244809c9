"""The labelling loop: read the annotations, learn, and queue the pages that would teach most, with predictions."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from induce.errors import ExampleError, InduceError
from induce.examples.reading import Example
from induce.examples.training_set import gather_from
from induce.pages import Page
from induce.pages.display import display_copy
from induce.pages.sources.directory import Directory
from induce.patml import Wrapper
from induce.reporting import Reporter
from induce.schema import Schema, dotted
from induce.workflows.drafting import draft_from_examples
from induce.workflows.learn import LearnResult, finish_into
from induce.workflows.suggest import Advice, Suggestion, advise
from labeling.config import instructions, labelling_config
from labeling.export import Task, chosen_annotation, fingerprint, read_tasks, to_example
from labeling.predictions import to_results
from labeling.prepared import prepared_offsets
from labeling.project import Project
from labeling.server import Server
from labeling.store import merge_and_save

# One page in reserve lets the labeller go straight on while the last one is being learned.
QUEUE_LENGTH = 2

_ADDRESS_FIELD = re.compile(r"url|link|href|src|image|photo|picture", re.IGNORECASE)


@dataclass
class Job:
    directory: Directory
    schema: Schema
    output: Path
    labels: Path
    addresses: bool = False
    force: bool = False
    first_pages: list[str] = field(default_factory=list)
    guessed: Wrapper | None = None
    """What a model gave, whose predictions stand in until the first page is labelled."""

    @property
    def title(self) -> str:
        """The same for the same labels file and fields, by which a second run finds the first one's project."""
        identity = f"{self.labels.resolve()} {self.schema.record.name}"
        return f"induce {self.output.stem[:30]} {hashlib.sha256(identity.encode()).hexdigest()[:8]}"


@dataclass
class Round:
    """How things stand after the annotations have changed."""

    labelled: int
    result: LearnResult | None
    queue: list[tuple[Suggestion, str]]
    """The pages that wait, each with its link."""
    advice: Advice


class Loop:
    def __init__(self, job: Job, server: Server, reporter: Reporter) -> None:
        self.job = job
        self.reporter = reporter
        self.project = Project(server, job.title, labelling_config(job.schema), instructions(job.schema))
        self._state: object = None

    def poll(self) -> Round | None:
        """Do a round if an annotation was submitted, changed or skipped since the last one."""
        tasks = [task for task in self.project.tasks() if "induce_page" in task["data"]]
        state = [(one["id"], one.get("updated_at")) for task in tasks for one in task.get("annotations") or ()]
        if state == self._state:
            return None
        examples = self._examples(tasks)
        result = self._learn(examples)
        done = self._refill(tasks, examples, result)
        self._state = state
        return done

    def _examples(self, tasks: list[Task]) -> list[Example]:
        annotated = []
        for task in tasks:
            try:
                for annotation in read_tasks([task], "Label Studio", self.job.directory):
                    stamp = str((chosen_annotation(task) or {}).get("updated_at"))
                    annotated.append(replace(to_example(annotation, self.job.schema), stamp=stamp))
            except ExampleError as error:
                self.reporter.problem(str(error))
        withdrawn = {task["data"]["name"] for task in tasks if not task.get("annotations")}
        return merge_and_save(self.job.labels, self.job.directory, annotated, withdrawn)

    def _learn(self, examples: list[Example]) -> LearnResult | None:
        if not any(example.records for example in examples):
            return None
        result = None
        try:
            training_set = gather_from(self.job.directory, examples, self.job.schema, self.reporter)
            draft = draft_from_examples(training_set, self.reporter)
            result = finish_into(self.job.output, draft, self.reporter, self.job.force)
        except InduceError as error:
            self.reporter.problem(str(error))
        return result

    def _refill(self, tasks: list[Task], examples: list[Example], result: LearnResult | None) -> Round:
        directory = self.job.directory
        known = {task["data"]["name"] for task in tasks}
        waiting = [
            (Suggestion(task["data"]["name"], task["data"].get("reason", "")), task["id"], task["data"]["html"])
            for task in tasks
            if not task.get("annotations") and task["data"]["name"] in directory.sources
        ]
        asked = [Suggestion(directory.load(name).name, "you asked for it") for name in self.job.first_pages]
        asked = [suggestion for suggestion in asked if suggestion.page not in known]
        queued = [suggestion.page for suggestion, *_ in waiting] + [suggestion.page for suggestion in asked]
        skipped = known - set(queued) - {example.page for example in examples}
        wrapper = result.wrapper if result else None
        advice = advise(directory, examples, wrapper, QUEUE_LENGTH, self.reporter, without=skipped)
        room = (QUEUE_LENGTH if result else 1) - len(queued)
        for suggestion in asked + [one for one in advice.suggestions if one.page not in queued][: max(0, room)]:
            data = self._task_data(directory.load(suggestion.page), suggestion.reason)
            waiting.append((suggestion, self.project.add_task(data), data["html"]))
        if wrapper := wrapper or self.job.guessed:
            for suggestion, task, html in waiting:
                page = directory.load(suggestion.page)
                found = wrapper.run(page, spans=True)
                self.project.predict(task, to_results(found, self.job.schema, prepared_offsets(html, page.source)))
        return Round(len(examples), result, [(one, self.project.link(task)) for one, task, _ in waiting], advice)

    def _task_data(self, page: Page, reason: str) -> dict[str, str]:
        wants_addresses = any(_ADDRESS_FIELD.search(dotted(path)) for path in self.job.schema.record.leaves())
        html = display_copy(page.source, self.job.addresses or wants_addresses)
        return {"name": page.name, "reason": reason, "html": html, "induce_page": fingerprint(page)}

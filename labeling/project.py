"""One Label Studio project."""

import hashlib
from collections.abc import Callable
from typing import Any

import httpx

from induce.errors import ServiceError
from induce.schema import Schema
from labeling.client import Client, Refused
from labeling.config import instructions, labelling_config
from labeling.regions import Result
from labeling.server import Server
from labeling.tasks import MODEL, PageTask

_TITLE_LENGTH = 50
_UNLISTED = """id inner_id total_predictions annotators annotations_results annotations_ids predictions_score
predictions_model_versions predictions_results file_upload storage_filename created_at updated_at updated_by
avg_lead_time draft_exists data.html data.induce_page data.induce_marks""".split()
_UNLISTED_BESIDE_A_PAGE = [*_UNLISTED, "completed_at", "cancelled_annotations", "data.reason"]
_VIEW = {
    "title": "Pages",
    "ordering": ["tasks:predictions_score"],
    "hiddenColumns": {
        "explore": [f"tasks:{column}" for column in _UNLISTED],
        "labeling": [f"tasks:{column}" for column in _UNLISTED_BESIDE_A_PAGE],
    },
}


class Project:
    """The project of a title, which is made if the server has none."""

    def __init__(self, server: Server, title: str) -> None:
        self.server, self.title = server, title
        self._call = Client(server).call
        self._open()

    def _open(self) -> None:
        found = self._call(lambda sdk: [one for one in sdk.projects.list(title=self.title) if one.title == self.title])
        project = found[0] if found else self._call(lambda sdk: sdk.projects.create(title=self.title))
        self.id = int(project.id)
        self.key = hashlib.sha256(f"{self.id} {project.created_at}".encode()).hexdigest()[:8]
        """Unlike its id, no project of another server has it."""

    def set_aside(self) -> str:
        """Go on in a new project. Returns the title under which the old one stays."""
        title = f"old {self.id} {self.title}"[:_TITLE_LENGTH]
        self._call(lambda sdk: sdk.projects.update(self.id, title=title))
        self._open()
        return title

    def configure(self, schema: Schema, panel: str | None = None) -> None:
        settings = {"label_config": labelling_config(schema, panel), "expert_instruction": instructions(schema)}
        # This sampling takes the task whose prediction has the lowest score, which is how the queue is put in order.
        settings["sampling"] = "Uncertainty sampling"
        self._call(lambda sdk: sdk.projects.update(self.id, **settings))

    @property
    def link(self) -> str:
        """Opens the first page that waits, and the next one after each submit."""
        return f"{self.server.url}/projects/{self.id}/data?labeling=1"

    def link_to(self, task: int) -> str:
        return f"{self.server.url}/projects/{self.id}/data?task={task}"

    def tasks(self) -> list[PageTask]:
        """Those that induce made, with their annotations, drafts and predictions."""
        try:
            listed = self._call(lambda sdk: list(sdk.tasks.list(project=self.id, fields="all", page_size=100)))
        except Refused as error:
            if error.status != httpx.codes.NOT_FOUND:
                raise
            raise ServiceError(
                f"The project '{self.title}' was deleted. Run the command again for a new one."
            ) from None
        tasks = [PageTask(task.model_dump(mode="json")) for task in listed if "induce_page" in task.data]
        return sorted(tasks, key=lambda task: task.id)

    def add_task(self, data: dict[str, str], results: list[Result], place: int) -> int:
        # An import would run in the background on some editions, and name no task.
        task = int(self._call(lambda sdk: sdk.tasks.create(project=self.id, data=data)).id)
        self._add_prediction(task, results, place)
        return task

    def predict(self, task: PageTask, data: dict[str, str], results: list[Result], place: int) -> None:
        """A prediction is changed where it stands: an open page names it on submit, and is refused if it is gone."""
        if old := task.prediction:
            self._unless_deleted(
                lambda sdk: sdk.predictions.update(old["id"], task=task.id, result=results, score=place)
            )
        else:
            self._add_prediction(task.id, results, place)
        if data != task.data:
            self._unless_deleted(lambda sdk: sdk.tasks.update(str(task.id), data=data))

    def delete(self, task: PageTask) -> None:
        self._unless_deleted(lambda sdk: sdk.tasks.delete(str(task.id)))

    def present_queue(self) -> None:
        """Show the predictions, and list the tasks by name in the queue's order. Both need a task to exist."""
        self._call(lambda sdk: sdk.projects.update(self.id, model_version=MODEL))
        views = self._call(lambda sdk: sdk.views.list(project=self.id))
        if not views:
            self._call(lambda sdk: sdk.views.create(project=self.id, data=_VIEW))
        elif all((view.data or {}).get("title") != _VIEW["title"] for view in views):
            self._call(lambda sdk: sdk.views.update(str(views[0].id), data=(views[0].data or {}) | _VIEW))

    def _add_prediction(self, task: int, results: list[Result], place: int) -> None:
        self._unless_deleted(
            lambda sdk: sdk.predictions.create(task=task, result=results, score=place, model_version=MODEL)
        )

    def _unless_deleted(self, request: Callable[[Any], object]) -> None:
        """The labeller may have deleted the task since it was listed."""
        try:
            self._call(request)
        except Refused as error:
            if error.status != httpx.codes.NOT_FOUND:
                raise

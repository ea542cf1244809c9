"""One Label Studio project, through the SDK."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from induce.errors import ServiceError
from labeling.export import Task
from labeling.regions import Result
from labeling.server import Server

_MODEL = "induce"


class Unreachable(ServiceError):
    """The server does not answer, which may pass."""


class Project:
    """The project of a title, which is made if the server has none."""

    def __init__(self, server: Server, title: str, config: str, instructions: str) -> None:
        self.server = server
        with self._explained():
            client: Any = LabelStudio
            self.client = client(base_url=server.url, api_key=server.token, timeout=60)
            found = next((one for one in self.client.projects.list(title=title) if one.title == title), None)
            settings: dict[str, Any] = {"label_config": config, "expert_instruction": instructions}
            if found:
                self.id = int(found.id)
                self.client.projects.update(self.id, **settings)
            else:
                self.id = int(self.client.projects.create(title=title, **settings).id)

    def link(self, task: int) -> str:
        return f"{self.server.url}/projects/{self.id}/data?task={task}"

    def tasks(self) -> list[Task]:
        """Every task with its annotations, as an export has them."""
        with self._explained():
            listed = self.client.tasks.list(project=self.id, fields="all", page_size=100)
            return sorted((task.model_dump(mode="json") for task in listed), key=lambda task: task["id"])

    def add_task(self, data: dict[str, str]) -> int:
        with self._explained():
            imported = self.client.projects.import_tasks(self.id, request=[{"data": data}], return_task_ids=True)
            return int(imported.task_ids[0])

    def predict(self, task: int, results: list[Result]) -> None:
        with self._explained():
            stale = self.client.predictions.list(task=task)
            self.client.predictions.create(task=task, result=results, model_version=_MODEL)
            for prediction in stale:
                self.client.predictions.delete(prediction.id)
            # The labelling queue shows only the predictions of the project's model version.
            self.client.projects.update(self.id, model_version=_MODEL)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """The SDK's errors quote request headers, and so the token, which is why none is passed on."""
        url = self.server.url
        try:
            yield
        except ApiError as error:
            if error.status_code in (401, 403):
                raise ServiceError(f"{url} refuses the token. Copy a new one from its Account page.") from None
            kind = Unreachable if (error.status_code or 0) >= 500 else ServiceError
            raise kind(f"{url} answered {error.status_code}. Check that it is a Label Studio server.") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise Unreachable(f"{url} does not answer. Start Label Studio, or check LABEL_STUDIO_URL.") from None

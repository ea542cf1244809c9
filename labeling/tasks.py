"""The tasks that `induce label` makes, as the server lists them."""

import hashlib
import json
import math
from dataclasses import dataclass
from typing import Any

from induce.pages import Page
from labeling.export import Task, chosen_annotation, fingerprint
from labeling.regions import Result

MODEL = "induce"
_DATA_KEYS = ("name", "reason", "html", "induce_page", "induce_marks")

LAST_TASK = dict.fromkeys(_DATA_KEYS, "") | {"name": "No page is left", "html": "<p>Every page has had its turn.</p>"}
"""Label Studio shows no panel once its queue is empty, so this stands after the last page."""


def task_data(page: Page, reason: str, copy: str, predicted: list[Result]) -> dict[str, str]:
    return dict(zip(_DATA_KEYS, (page.name, reason, copy, fingerprint(page), digest(predicted)), strict=True))


def digest(results: list[Result]) -> str:
    return hashlib.sha256(json.dumps(results, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class PageTask:
    listed: Task

    @property
    def id(self) -> int:
        return int(self.listed["id"])

    @property
    def data(self) -> dict[str, str]:
        return dict(self.listed["data"])

    @property
    def page(self) -> str:
        return self.data["name"]

    @property
    def fingerprint(self) -> str:
        """Of the page as it was when the task was made. The last task has none."""
        return self.data["induce_page"]

    @property
    def is_waiting(self) -> bool:
        """Whether it is neither submitted nor skipped."""
        return not self.listed.get("annotations")

    @property
    def is_begun(self) -> bool:
        return bool(self.listed.get("drafts") or self.listed.get("draft_exists"))

    @property
    def annotation(self) -> dict[str, Any] | None:
        return chosen_annotation(self.listed)

    @property
    def prediction(self) -> dict[str, Any] | None:
        own = [one for one in self.listed.get("predictions") or () if one.get("model_version") == MODEL]
        return own[-1] if own else None

    @property
    def place(self) -> float:
        """In the queue. A task that has none goes last."""
        score = (self.prediction or {}).get("score")
        return math.inf if score is None else float(score)

    @property
    def marks(self) -> list[Result]:
        """What the editor shows, as far as the server knows: it is sent a draft every few seconds."""
        drafts = sorted(self.listed.get("drafts") or (), key=lambda draft: str(draft.get("updated_at")))
        shown = drafts[-1] if drafts else self.annotation or self.prediction or {}
        return list(shown.get("result") or ())

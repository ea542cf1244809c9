"""The pages that wait to be labelled, in order, each with the latest wrapper's predictions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from induce.pages import Page
from induce.pages.display import display_copy
from induce.pages.document import Document
from induce.patml import Wrapper, located_records
from induce.schema import dotted
from induce.workflows.suggest import Suggestion
from labeling.export import fingerprint
from labeling.job import Job
from labeling.predictions import to_results
from labeling.prepared import prepared_offsets
from labeling.project import Project
from labeling.regions import Result
from labeling.rounds import SUGGESTIONS, Round
from labeling.tasks import LAST_TASK, PageTask, task_data

_ADDRESS_FIELD = re.compile(r"url|link|href|src|image|photo|picture", re.IGNORECASE)
_LAST_PLACE = 1_000_000


@dataclass
class Queue:
    """Label Studio asks for the next page the moment one is submitted, so `length` of them are kept waiting.

    While the loop runs no task is deleted and no copy is changed, since any of them may be open in a browser.
    """

    job: Job
    project: Project
    length: int

    def __post_init__(self) -> None:
        self.order: list[Suggestion] = []
        self._round: Round | None = None
        self._predicted: dict[str, list[Result]] = {}
        self._is_presented = False

    def resume(self) -> Iterator[str]:
        """Before the first round, make way for pages that have changed or lack their addresses. Yields what to tell."""
        for task in filter(lambda task: task.fingerprint, self.project.tasks()):
            page, is_asked = self._page_of(task), task.page in self.job.first_pages
            lacks_addresses = bool(page and self.job.addresses and task.data["html"] != self._copy(page))
            link = self.project.link_to(task.id)
            is_untouched, is_skipped = task.is_waiting and not task.is_begun, not (task.is_waiting or task.annotation)
            if (is_untouched and (lacks_addresses or not page)) or (is_skipped and is_asked):
                self.project.delete(task)
            elif lacks_addresses and (task.is_waiting or is_asked):
                yield f"{task.page} keeps your marks, and so shows no addresses. To get them, delete its task: {link}"
            elif is_asked and task.annotation:
                yield f"{task.page} is labelled already. Correct it here: {link}"

    def refill(self, tasks: list[PageTask], latest: Round, done: set[str]) -> None:
        """`done` names the pages that are labelled, skipped or deleted."""
        waiting = {task.page: task for task in tasks if task.is_waiting and task.fingerprint}
        order = self._ordered(waiting, {task.page for task in tasks}, done, latest)
        if latest is not self._round:
            self._predicted = {}
        wrapper = latest.result.wrapper if latest.result else self.job.guessed
        # Places go on from those of the pages that are done, so that a submit changes none.
        first = sum(not task.is_waiting for task in tasks)
        for place, suggestion in enumerate(order, first):
            self._offer(suggestion, waiting.get(suggestion.page), place, wrapper)
        is_running_out = len(order) < self.length and len(latest.advice.suggestions) < SUGGESTIONS
        if is_running_out and all(task.fingerprint or not task.is_waiting for task in tasks):
            self.project.add_task(LAST_TASK, [], _LAST_PLACE)
        if order and not self._is_presented:
            self.project.present_queue()
            self._is_presented = True
        self.order, self._round = order, latest

    def _ordered(
        self, waiting: dict[str, PageTask], known: set[str], done: set[str], latest: Round
    ) -> list[Suggestion]:
        """First what was asked for or begun, then the page that is open, and then the latest round's choice."""
        tasks = sorted(waiting.values(), key=lambda task: (not task.is_begun, task.place))
        asked = [name for name in self.job.first_pages if name in waiting or (name not in known and not self._round)]
        reasons = dict.fromkeys(asked, "you asked for it")
        reasons |= {task.page: task.data.get("reason", "") for task in tasks if task.page not in asked}
        order = [Suggestion(*entry) for entry in reasons.items()]
        unlabelled = [one for one in latest.advice.suggestions if one.page not in done]
        if latest is not self._round:
            fixed = max(len({*asked, *(task.page for task in tasks if task.is_begun)}), min(len(order), 1))
            best = [one for one in unlabelled if one.page not in list(reasons)[:fixed]][:1]
            order[fixed:] = [*best, *(one for one in order[fixed:] if one.page not in [first.page for first in best])]
        spare = [one for one in unlabelled if one.page not in [queued.page for queued in order]]
        return order + spare[: max(0, self.length - len(order))]

    def _offer(self, suggestion: Suggestion, task: PageTask | None, place: int, wrapper: Wrapper | None) -> None:
        name = suggestion.page
        if task and name in self._predicted and task.place == place:
            return
        page = self._page_of(task) if task else self.job.page(name)
        if not page:
            return
        copy = task.data["html"] if task else self._copy(page)
        if name not in self._predicted:
            records = located_records(wrapper.program.run(page, spans=True)) if wrapper else []
            results = to_results(records, self.job.schema, Document(page), prepared_offsets(copy, page.source))
        else:
            results = self._predicted[name]
        data = task_data(page, suggestion.reason, copy, results)
        if task:
            self.project.predict(task, data, results, place)
        else:
            self.project.add_task(data, results, place)
        self._predicted[name] = results

    def _page_of(self, task: PageTask) -> Page | None:
        """None unless it is as it was when the task was made."""
        page = self.job.page(task.page)
        return page if page and fingerprint(page) == task.fingerprint else None

    def _copy(self, page: Page) -> str:
        wants_addresses = any(_ADDRESS_FIELD.search(dotted(path)) for path in self.job.schema.record.leaves())
        return display_copy(page.source, self.job.addresses or wants_addresses)

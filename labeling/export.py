"""Reading Label Studio's JSON and JSON_MIN exports as examples."""

import hashlib
import re
from dataclasses import replace
from typing import Any

from induce.errors import ExampleError
from induce.examples.labels import Example
from induce.examples.validating import labelled_page
from induce.pages import Page
from induce.pages.sources.directory import Directory
from induce.reporting import Reporter
from induce.schema import Schema
from labeling.grouping import to_records
from labeling.inference import infer_from_labels
from labeling.offsets import Offsets
from labeling.prepared import prepared_offsets
from labeling.regions import Annotation, Result, read_annotation

Task = dict[str, Any]

_PAGE_NAME = re.compile(r"[^<>\n]+\.[sx]?html?|https?://\S+|/data/\S+", re.IGNORECASE)
_UPLOAD_PREFIX = re.compile(r"^(?:/data/upload/\d+/)?[0-9a-f]{8}-")


def read_export(tasks: list[Task], name: str, directory: Directory, schema: Schema | None) -> list[Example] | None:
    """The examples in an export. None if the objects are not Label Studio's."""
    if not all("annotations" in task or "annotation_id" in task or "data" in task or "id" in task for task in tasks):
        return None
    annotations = read_tasks(tasks, name, directory)
    schema = schema or infer_from_labels(annotations)
    examples = []
    for annotation in annotations:
        page = Page(annotation.document.name, annotation.document.source)
        records, warnings = to_records(annotation, schema)
        for warning in warnings:
            Reporter().problem(f"{annotation.origin}: {warning}")
        examples.append(Example(page.name, records, annotation.partial, annotation.origin, page))
    return examples


def read_tasks(tasks: list[Task], name: str, directory: Directory) -> list[Annotation]:
    """One annotation for each task that has any. Skipped tasks have none."""
    annotations = []
    for number, task in enumerate(_latest_rows(tasks), 1):
        origin = f"{name}, task {task.get('id', number)}"
        try:
            # The task that `induce label` puts after the last page is no page.
            if (results := _results(task)) is not None and task.get("data", task).get("induce_page") != "":
                annotations.append(read_results(results, task, directory, origin))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ExampleError(
                f"{origin}: is not laid out as Label Studio exports it ({error!r}). Export the project as JSON again."
            ) from None
    return annotations


def read_results(results: list[Result], task: Task, directory: Directory, origin: str) -> Annotation:
    return read_annotation(results, *_page(task, directory, origin), origin)


def fingerprint(page: Page) -> str:
    return hashlib.sha256(page.source.encode(errors="replace")).hexdigest()[:16]


def chosen_annotation(task: Task) -> dict[str, Any] | None:
    """The annotation marked as ground truth, or else the latest."""
    done = [annotation for annotation in task.get("annotations") or () if not annotation.get("was_cancelled")]
    done.sort(key=lambda annotation: (bool(annotation.get("ground_truth")), str(annotation.get("updated_at", ""))))
    return done[-1] if done else None


def _latest_rows(tasks: list[Task]) -> list[Task]:
    """JSON_MIN has a row for each annotation of a task, and only the latest counts."""
    rows: dict[object, list[Task]] = {}
    for number, task in enumerate(tasks):
        rows.setdefault(str(task["id"]) if {"id", "annotation_id"} <= task.keys() else number, []).append(task)
    return [max(some, key=lambda row: str(row.get("updated_at", ""))) for some in rows.values()]


def _results(task: Task) -> list[Result] | None:
    if "annotation_id" in task:
        # JSON_MIN keeps only each region's value, under its control's name.
        lists = [value for value in task.values() if isinstance(value, list)]
        regions = [{"value": item} for items in lists for item in items if isinstance(item, dict)]
        choices = [value for value in task.values() if isinstance(value, str) and value.lower().startswith("some rec")]
        return [*regions, {"value": {"choices": choices}}] if regions else None
    annotation = chosen_annotation(task)
    return list(annotation["result"]) if annotation else None


def _page(task: Task, directory: Directory, origin: str) -> tuple[Page, list[Offsets]]:
    data = task.get("data", task)
    if "induce_page" in data:
        page = labelled_page(directory, data["name"], origin)
        # If the page has been saved again since, its offsets mean nothing, and the regions' texts must do.
        is_same = fingerprint(page) == data["induce_page"]
        return page, [prepared_offsets(data["html"], page.source) if is_same else Offsets([])]
    texts = [value for value in data.values() if isinstance(value, str)]
    html = max((text for text in texts if "<" in text), key=len, default=None)
    names = [text for text in (*texts, str(task.get("file_upload") or "")) if _PAGE_NAME.fullmatch(text)]
    names += [_UPLOAD_PREFIX.sub("", name) for name in names]
    name = next((name for name in names if len(directory.matches(name)) == 1), names[0] if names else None)
    if html is None and name is None:
        raise ExampleError(f"{origin}: holds neither a page nor a page's name. Export a project that labels HTML.")
    page = labelled_page(directory, name or "", origin) if html is None else Page(name or origin, html)
    readings = [Offsets.of_raw_page(page.source, inline) for inline in (False, True)]
    if page.source.startswith("\ufeff"):
        # A page read from a file has lost its byte-order mark, and spans count from there.
        page = replace(page, source=page.source[1:])
        readings = [
            Offsets([[span and (max(0, span[0] - 1), span[1] - 1) for span in node] for node in one.nodes])
            for one in readings
        ]
    return page, readings

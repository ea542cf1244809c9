"""The routes that the workbench's page calls. They are not a public interface."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel

from induce.errors import ExampleError, WrapperError
from induce.extraction.choosing import united
from induce.output import Format
from induce.patml import Pattern, Wrapper
from induce.patml.nodes import walk
from induce.records import by_field
from induce.schema import dotted
from induce.serving import SHOWN_PAGE_POLICY, local_app
from induce.workbench import reviewing, running
from induce.workbench.correcting import Correction, Corrector
from induce.workbench.project import ChangedOnDisk, Project, version_of
from induce.workbench.shown import Point, Shown
from induce.workbench.trees import Branch, SchemaBranch, to_branches, to_field, to_nodes, to_schema_branch

PAGES_LISTED = 5000


class Edit(BaseModel):
    nodes: list[Branch] = []
    record: SchemaBranch | None = None
    page: str = ""
    selected: int = 0
    form: Format = Format.JSONL
    field: str = ""
    corrections: list[Correction] = []
    passed_over: int = 0
    version: str = ""
    overwrite: bool = False

    def wrapper(self) -> Wrapper:
        try:
            return running.checked(to_nodes(self.nodes))
        except WrapperError as error:
            raise WrapperError(f"The tree has an error: {running.placed(str(error))[1]}") from None


class Selection(BaseModel):
    page: str
    start: Point
    end: Point


def workbench(project: Project) -> FastAPI:
    app = local_app()
    shown = lru_cache(maxsize=16)(lambda name: Shown(project.directory.load(name)))

    @app.exception_handler(ChangedOnDisk)
    def conflict(_: Request, error: ChangedOnDisk) -> Response:
        return JSONResponse({"error": str(error)}, 409)

    @app.get("/api/project")
    def opened() -> dict[str, Any]:
        project.open()
        return {
            "file": project.path.name,
            "schemaFile": project.schema_path.name,
            "nodes": to_branches(project.saved.nodes) if project.saved else [],
            "record": to_schema_branch(project.schema.record) if project.schema else None,
            "pages": [source.name for source in project.directory.sample(PAGES_LISTED)],
            "version": version_of(project.path),
            "schemaVersion": version_of(project.schema_path),
        }

    @app.get("/api/source")
    def source(page: str) -> dict[str, str]:
        # JavaScript counts a character beyond the basic plane twice, which would shift every offset after it.
        return {"source": re.sub("[\ud800-\udfff\U00010000-\U0010ffff]", "\ufffd", shown(page).page.source)}

    @app.get("/api/shown")
    def rendered(page: str) -> Response:
        return HTMLResponse(shown(page).html, headers={"Content-Security-Policy": SHOWN_PAGE_POLICY})

    @app.post("/api/view")
    def view(edit: Edit) -> Response:
        return JSONResponse(running.view(to_nodes(edit.nodes), edit.selected, shown(edit.page), edit.form))

    @app.post("/api/span")
    def span(selection: Selection) -> dict[str, Any]:
        if found := shown(selection.page).span(selection.start, selection.end):
            return {"span": found}
        raise ExampleError("The selection holds no text. Select a value.")

    @app.post("/api/review")
    def review(edit: Edit) -> dict[str, Any]:
        return reviewing.review(edit.wrapper(), project.saved, list(project.pages.values()), project.labelled)

    @app.post("/api/changes")
    def changes(edit: Edit) -> dict[str, Any]:
        return reviewing.changes(edit.wrapper(), project.saved, list(project.pages.values()), project.labelled)

    @app.post("/api/learn")
    def learn(edit: Edit) -> dict[str, Any]:
        return _relearned(project, edit)

    @app.post("/api/save")
    def save(edit: Edit) -> dict[str, str]:
        project.save_wrapper(edit.wrapper().nodes, edit.version, edit.overwrite)
        return {"version": version_of(project.path)}

    @app.post("/api/save-schema")
    def save_schema(edit: Edit) -> dict[str, str]:
        if edit.record:
            project.save_schema(to_field(edit.record), edit.version, edit.overwrite)
        return {"version": version_of(project.schema_path)}

    return app


def _relearned(project: Project, edit: Edit) -> dict[str, Any]:
    wrapper = replace(edit.wrapper(), profile=project.saved.profile if project.saved else None) if edit.nodes else None
    records = [*([to_field(edit.record)] if edit.record else []), *([wrapper.schema.record] if wrapper else [])]
    if not records:
        raise ExampleError("There are no fields yet. Add them under Schema.")
    record = replace(united(records), name=records[-1].name)
    pages = project.pages | {one.page: project.directory.load(one.page) for one in edit.corrections}
    nodes = Corrector(wrapper, record, pages, project.labelled).relearn(edit.field, edit.corrections, edit.passed_over)
    learned = Wrapper(nodes)
    name = dotted(record.find(edit.field)[0])
    values = [by_field(learned.run(page).records).get(name) for page in pages.values()]
    old = set(_steps(wrapper)) if wrapper else set()
    steps = [words for expression, words in _steps(learned) if (expression, words) not in old]
    return {
        "nodes": to_branches(nodes),
        "field": name,
        "words": ". ".join(steps) or "The rule that is there now",
        "found": f"{sum(map(bool, values))} of {len(values)} pages",
        "samples": list(dict.fromkeys(own[0] for own in values if own))[:3],
    }


def _steps(wrapper: Wrapper) -> Iterator[tuple[str, str]]:
    for node in walk(wrapper.nodes):
        if isinstance(node, Pattern):
            with suppress(IndexError):
                yield node.alternatives[0].text, node.comments[0].partition(". Found on")[0]

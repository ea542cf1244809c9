"""The routes of the search page. They are not a public interface."""

import json
import threading
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.concurrency import iterate_in_threadpool
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import BaseModel

from induce.errors import InduceError, PageError, QueryError
from induce.output import Format
from induce.pages import PageSource
from induce.pages.display import display_copy
from induce.pages.dom import check_nesting
from induce.patml import Extraction
from induce.reporting import Quiet
from induce.schema import Field
from induce.search.answering import search
from induce.search.database import opened
from induce.search.downloads import results_text
from induce.search.query import parse_query
from induce.serving import SHOWN_PAGE_POLICY, local_app

MAX_PAGES_FOUND = 100_000
SEARCHES_KEPT = 10


class Asked(BaseModel):
    id: str
    conditions: list[str] = []
    live: bool = False


@dataclass
class _Search:
    stop: threading.Event = field(default_factory=threading.Event)
    found: list[Extraction] = field(default_factory=list)


def _described(member: Field) -> dict[str, Any]:
    children = list(map(_described, member.children))
    return {"name": member.name, "kind": member.frame.kind, "repeats": member.repeats, "children": children}


def search_app(index: Path) -> FastAPI:
    with opened(index) as database:
        schema = database.schema
    app = local_app()
    searches: dict[str, _Search] = {}

    def known(identity: str) -> _Search:
        if identity not in searches:
            raise QueryError("That search is no longer kept. Search again.")
        return searches[identity]

    @app.get("/api/ontology")
    def ontology() -> dict[str, Any]:
        return _described(schema.record) | {"file": index.name}

    @app.post("/api/search")
    def start(asked: Asked) -> Response:
        parse_query(asked.conditions, schema)
        for old in list(searches)[:-SEARCHES_KEPT]:
            searches.pop(old).stop.set()
        own = searches.setdefault(asked.id, _Search())
        return StreamingResponse(_until_closed(_lines(index, asked, own), own), media_type="application/x-ndjson")

    @app.post("/api/stop")
    def stop(asked: Asked) -> None:
        searches.setdefault(asked.id, _Search()).stop.set()

    @app.get("/api/download")
    def download(search: str, form: Format) -> Response:
        text = "".join(results_text(list(known(search).found), schema.record, form))
        headers = {"Content-Disposition": f'attachment; filename="records.{"ged" if form == Format.GEDCOM else form}"'}
        return Response(text.encode("utf-8-sig" if form == Format.CSV else "utf-8", "replace"), headers=headers)

    @app.get("/api/page")
    def saved_page(name: str) -> Response:
        with opened(index) as database:
            if database.stamp(name) is None:
                raise PageError(f"{name}: is not in the index, so it is not shown.")
        html = display_copy(check_nesting(PageSource(name, name).load()).source)
        return HTMLResponse(html, headers={"Content-Security-Policy": SHOWN_PAGE_POLICY})

    return app


def _lines(index: Path, asked: Asked, own: _Search) -> Iterator[str]:
    reporter = Quiet()
    try:
        results = search(index, asked.conditions, live=asked.live, stop=own.stop, reporter=reporter)
        for found in islice(results, MAX_PAGES_FOUND):
            own.found.append(found)
            yield json.dumps({"page": found.page, "engine": found.engine, "records": found.records}) + "\n"
        if len(own.found) == MAX_PAGES_FOUND:
            reporter.problem(f"Only the first {MAX_PAGES_FOUND} pages are given here. Use `induce search` for all.")
    except InduceError as error:
        reporter.problem(str(error))
    yield json.dumps({"problems": reporter.problems}) + "\n"


async def _until_closed(lines: Iterator[str], own: _Search) -> AsyncIterator[str]:
    """A closed tab stops the work too."""
    try:
        async for line in iterate_in_threadpool(lines):
            yield line
    finally:
        own.stop.set()

"""The panel beside each page in Label Studio: what the marks give, what the last submit gave, and when to stop.

Label Studio loads the next task before induce has seen the submit, so nothing in a task could say this in time.
"""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import httpx
import uvicorn
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from induce.serving import local_app
from labeling.loop import Loop
from labeling.readings import Reading
from labeling.tasks import PageTask

_STATIC = files("labeling") / "static"


def status(loop: Loop, page: str, marks: str) -> dict[str, Any]:
    """For the task whose page has the fingerprint `page`, and which was opened with the predictions `marks`."""
    state = loop.state
    latest = None if state.is_learning else state.latest
    shown: dict[str, Any] = {
        "learning": state.is_learning,
        "enough": bool(latest and latest.is_enough),
        "labelled": latest and latest.labelled,
        "expected": latest and latest.advice.expected,
        "remarks": latest.remarks if latest else [],
        "wrapper": latest and latest.result and str(loop.job.output),
        "next": loop.project.link,
    }
    submitted = [(task, one) for task in state.tasks if task.fingerprint and (one := task.annotation)]
    if submitted:
        last, annotation = max(submitted, key=lambda pair: str(pair[1]["updated_at"]))
        shown["last"] = _shown(loop, last, loop.readings.of(last, annotation["result"]))
    # Two files may hold the same page.
    same = sorted(
        (task for task in state.tasks if page and task.fingerprint == page), key=lambda one: not one.is_waiting
    )
    for task in same[:1]:
        is_outdated = task.is_waiting and not task.is_begun and task.data.get("induce_marks") != marks
        shown["open"] = _shown(loop, task, loop.readings.of(task, task.marks))
        shown["open"] |= {"outdated": is_outdated, "waiting": task.is_waiting, "reason": task.data.get("reason")}
        if state.queue and state.queue[0].page == task.page:
            shown["open"]["link"] = loop.project.link
    return shown


def _shown(loop: Loop, task: PageTask, reading: Reading) -> dict[str, Any]:
    records = reading.example.records if reading.example else []
    return {"page": task.page, "records": records, "warnings": reading.warnings, "link": loop.project.link_to(task.id)}


@contextmanager
def serving_panel(loop: Loop) -> Iterator[str]:
    """Serve the panel on loopback until the block ends. Gives its address."""
    app = local_app()
    studio = httpx.URL(loop.project.server.url)
    framers = f"{studio.scheme}://{studio.netloc.decode()} {studio.scheme}://localhost:{studio.port or '*'}"
    policy = {"Content-Security-Policy": f"default-src 'self'; frame-ancestors {framers}; base-uri 'none'"}

    @app.get("/")
    def index() -> HTMLResponse:
        return HTMLResponse((_STATIC / "panel.html").read_text("utf-8"), headers=policy)

    @app.get("/status")
    def current(page: str = "", marks: str = "") -> dict[str, Any]:
        return status(loop, page, marks)

    app.mount("/", StaticFiles(directory=str(_STATIC)))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()

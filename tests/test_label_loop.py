"""`induce label` with a real Label Studio, which it installs, and a real browser."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from conftest import DEMO, TRUTH, needs_program, read_lines, records_of, run

import induce
from induce.pages import Page
from induce.pages.display import pieces, shown_characters
from induce.pages.document import Document
from induce.records import leaves
from induce.schema import dotted
from labeling.server import Server
from tests.support.editor import Editor, chromium
from tests.support.spans import true_spans

PAGES = DEMO / "pages"


def drag_over(editor, source, label, span):
    runs = [shown_characters(source, run) for is_text, run in pieces(source) if is_text]
    letters = [(run[0][1], at) for run in runs for at, (_, start, _) in enumerate(run) if span[0] <= start < span[1]]
    editor.drag(label, letters[0], letters[-1])


def wait_for(log, expression, count=1):
    deadline = time.monotonic() + 600
    while len(found := re.findall(expression, log.read_text("utf-8"))) < count:
        assert time.monotonic() < deadline and "Error" not in log.read_text("utf-8"), log.read_text("utf-8")
        time.sleep(0.2)
    return found[count - 1]


def label_page(editor, name, predicted):
    """Delete the predictions that are wrong, and add what they lack."""
    page = Page.from_bytes(name, (PAGES / name).read_bytes())
    wanted = true_spans(Document(page), TRUTH[name])
    for number, ((path, _), start, end) in enumerate(predicted):
        if (path, (start, end)) in wanted:
            wanted.remove((path, (start, end)))
        else:
            editor.delete(f"r{number}")
    for path, span in wanted:
        drag_over(editor, page.source, dotted(path), span)
    editor.submit()


@needs_program("chromium")
def test_from_pages_to_a_wrapper_with_the_mouse(tmp_path):
    home = os.environ.get("INDUCE_HOME", str(tmp_path / "home"))
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LABEL_STUDIO")} | {"INDUCE_HOME": home}
    output, log = tmp_path / "site.patml", tmp_path / "log"
    words = ["label", PAGES, "--schema", "genealogy", "-o", output, "--no-browser"]
    with log.open("w") as file:
        process = subprocess.Popen([sys.executable, "-m", "induce", *words], stderr=file, env=environment)
    try:
        url, user, password = wait_for(log, r"Log in at (\S+) as (\S+) with the password (\S+)")
        token = json.loads(Path(home, "label-studio-data", "credentials.json").read_text())[1]
        with chromium() as browser:
            editor = Editor(browser, Server(url, token, (user, password)))
            for done in range(6):
                name, link = wait_for(log, r"Next: (\S+) .*\n\s+(\S+)", done + 1)
                if done > 1 and records_of(output, PAGES) == TRUTH:
                    break
                editor.open(link, regions=done)
                predicted = []
                if done:
                    found = next(induce.extract(output, PAGES / name, spans=True))
                    edges = [edge for _, edge in leaves(found.spans)]
                    predicted = list(zip(leaves(found.records), edges[::2], edges[1::2], strict=True))
                    assert sorted(editor.highlights()) == sorted(value for _, value in leaves(found.records)) != []
                if os.environ.get("INDUCE_SCREENSHOTS"):
                    browser.screenshot(path=f"{os.environ['INDUCE_SCREENSHOTS']}/label-{done}.png")
                label_page(editor, name, predicted)
        assert records_of(output, PAGES) == TRUTH
        saved = read_lines((tmp_path / "site.labels.jsonl").read_text("utf-8"))
        assert saved == {name: TRUTH[name] for name in saved} and len(saved) == done

        def count_tasks():
            project = re.search(r"projects/(\d+)", link)[1]
            return httpx.get(f"{url}/api/projects/{project}", headers={"Authorization": f"Token {token}"}).json()

        before = count_tasks()["task_number"]
        own = environment | {"LABEL_STUDIO_URL": url}
        personal = httpx.post(f"{url}/api/token/", headers={"Authorization": f"Token {token}"}).json().get("token")
        again = run(*words, "--once", env=own | {"LABEL_STUDIO_API_KEY": personal or token})
        assert (again.returncode, count_tasks()["task_number"]) == (0, before)
        assert link in again.stderr
        refused = run(*words, "--once", env=own | {"LABEL_STUDIO_API_KEY": "0" * 40})
        assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
        assert "refuses the token" in refused.stderr
        assert token not in log.read_text("utf-8") + output.read_text("utf-8")
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(30)
    with pytest.raises(httpx.ConnectError):
        httpx.get(url)
    down = run(*words, env=own | {"LABEL_STUDIO_API_KEY": token})
    assert (down.returncode, down.stderr.count("\n")) == (2, 1)
    assert "does not answer" in down.stderr

"""`edit` and `serve` open a release's files, on the port that is asked for and in a browser or not."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.support.commands import command
from tests.support.watching import fake_browser, wait_for

pytestmark = pytest.mark.server
CARDS = "optional-in-cards"


@contextmanager
def served(tmp_path, *words):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}/", tmp_path / "log"
    words = [sys.executable, "-m", "induce", *map(str, words), "--port", str(port)]
    environment = os.environ | fake_browser(tmp_path / "opened")
    with log.open("w") as file, subprocess.Popen(words, stderr=file, env=environment) as process:
        try:
            wait_for(log, address)
            assert "<html" in httpx.get(address, timeout=60).raise_for_status().text
            yield address
        finally:
            process.terminate()
    assert (tmp_path / "opened").read_text() == ("" if "--no-browser" in words else address)


@pytest.mark.parametrize("browser", ["--browser", "--no-browser"])
def test_the_workbench(browser, release, tmp_path):
    files = ["--schema", release / "books.xsd", "--examples", release / f"labels/{CARDS}.jsonl"]
    with served(tmp_path, "edit", release.wrapper(CARDS), release.pages(CARDS), *files, browser) as address:
        shown = httpx.get(f"{address}api/project").text
    only_in_the_schema = "cost, asking"
    assert all(text in shown for text in (f"{CARDS}.patml", only_in_the_schema, "price", *release.records(CARDS)))


def test_the_workbench_reads_the_labels_that_it_is_given(release):
    words = ["edit", release.wrapper(CARDS), release.pages(CARDS), "--no-browser"]
    assert "demo.jsonl" in command(*words, "--examples", release / "labels/demo.jsonl", status=2).stderr


@pytest.mark.parametrize("browser", ["--browser", "--no-browser"])
def test_the_search_form(browser, release, tmp_path):
    with served(tmp_path, "serve", release / "index.db", browser) as address:
        assert "marriages" in httpx.get(f"{address}api/ontology").text

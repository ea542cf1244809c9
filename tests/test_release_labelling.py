"""`induce label` goes on from a release's labels and wrappers, in a real Label Studio."""

import re
import shutil
import signal

import pytest

from tests.support.commands import command
from tests.support.comparing import reproduces
from tests.support.label_studio import labelling
from tests.support.watching import fake_browser, wait_for

pytestmark = [pytest.mark.install, pytest.mark.server]
CARDS = "optional-in-cards"


@pytest.fixture(scope="module")
def folder(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelling")
    shutil.copyfile(release / f"labels/{CARDS}.jsonl", folder / "site.labels.jsonl")
    return folder


@pytest.fixture(scope="module")
def studio(release, folder, label_home):
    words = [release.pages(CARDS), "--schema", release / "books.xsd", "--output", folder / "site.patml", "--browser"]
    with labelling(label_home, folder / "log", *words, **fake_browser(folder / "opened")) as studio:
        yield studio


@pytest.fixture
def label_once(release, studio, tmp_path, monkeypatch):
    """Label the demo's pages on the running server, and give the project's tasks."""

    def tasks(*more, pages=""):
        words = ["label", release.pages() / pages, "--schema", "genealogy", "-o", tmp_path / "site.patml", "--once"]
        return studio.tasks(studio.project_in(command(*words, "--no-browser", *more).stderr))

    for name, value in studio.variables.items():
        monkeypatch.setenv(name, value)
    # The command takes these signals over, which must not outlast it in this process.
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    yield tasks
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_the_labels_beside_the_wrapper_are_learned_and_kept(release, studio, folder):
    link = wait_for(folder / "opened", r"http\S+")
    tasks, labels = studio.tasks(studio.project_in(link)), release.lines(f"labels/{CARDS}.jsonl")
    assert tasks and not tasks.keys() & {line["page"] for line in labels}
    assert reproduces(folder / "site.patml", release.pages(CARDS), labels)
    assert (folder / "site.labels.jsonl").read_bytes() == (release / f"labels/{CARDS}.jsonl").read_bytes()


def test_edits_last_until_force(release, label_once, tmp_path):
    wrapper = shutil.copyfile(release / "edited.patml", tmp_path / "site.patml")
    labels = shutil.copyfile(release / "labels/demo.jsonl", tmp_path / "kept.jsonl")
    tasks = label_once("--examples", labels, "--page", "person-06.html", "--page", "person-07.html")
    assert {"person-06.html", "person-07.html"} <= tasks.keys() and "Mum" in wrapper.read_text("utf-8")
    assert "Rhoda Walker" in str(tasks["person-06.html"]["predictions"])
    label_once("--examples", labels, "--force")
    assert "Mum" not in wrapper.read_text("utf-8")


def test_addresses_are_shown_on_request(label_once):
    plain = label_once("--page", "person-06.html")["person-06.html"]
    shown = label_once("--page", "person-07.html", "--addresses")["person-07.html"]
    texts = [re.sub("<[^>]*>", "", task["data"]["html"]) for task in (plain, shown)]
    assert ["index.html" in text for text in texts] == [False, True]


@pytest.mark.model
@pytest.mark.usefixtures("one_thread")
def test_a_model_predicts_before_any_label(release, label_once):
    (task,) = label_once("--model", release / "model", pages="person-0[1-4].html").values()
    assert task["predictions"][0]["result"]

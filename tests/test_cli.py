import os
import shutil
import subprocess
import sys

import pytest
from conftest import DEMO, ROOT, TRUTH, read_lines, run
from lxml import etree

from induce.cli import app


@pytest.mark.slow
def test_learning_gives_the_same_file_whatever_the_hash_seed(demo_wrapper, tmp_path):
    words = ["learn", DEMO / "pages", "--examples", DEMO / "labels.json", "--schema", "genealogy", "-o", tmp_path / "w"]
    done = run(*words, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert (done.returncode, done.stdout) == (0, "")
    assert "marriages.children" in done.stderr
    assert (tmp_path / "w").read_text("utf-8") == demo_wrapper.to_patml()


def test_xml_records_are_valid_against_the_schema(wrapper_file):
    schema = etree.XMLSchema(file=str(ROOT / "induce" / "schema" / "genealogy.xsd"))
    people = etree.fromstring(run("extract", wrapper_file, DEMO / "pages", "--format", "xml").stdout.encode())
    assert len(people.findall("page/person")) == len(TRUTH) - 1
    for person in people.iter("person"):
        schema.assertValid(person)


def test_bad_pages_are_reported_and_skipped(wrapper_file, tmp_path):
    pages = shutil.copytree(DEMO / "pages", tmp_path / "pages")
    (pages / "empty.html").touch()
    (pages / "photo.html").write_bytes(bytes(range(256)))
    (pages / "gone.html").symlink_to("nowhere")
    done = run("extract", wrapper_file, pages)
    assert (done.returncode, read_lines(done.stdout)) == (1, TRUTH)
    assert all(name in done.stderr for name in ("empty.html", "photo.html", "gone.html"))


def test_extraction_imports_no_learner(wrapper_file):
    command = [sys.executable, "-X", "importtime", "-m", "induce", "extract", wrapper_file, DEMO / "pages"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "induce.patml" in imports
    assert not [name for name in ("induce.learning", "sklearn", "torch", "labeling") if name in imports]


def test_an_input_is_never_the_output(wrapper_file):
    before = wrapper_file.read_bytes()
    assert run("extract", wrapper_file, DEMO / "pages", "-o", wrapper_file).returncode == 2
    assert wrapper_file.read_bytes() == before


def test_evaluate_shows_wrong_values(tmp_path):
    site = shutil.copytree(ROOT / "tests" / "fixtures" / "cases" / "shifting-rows", tmp_path / "site")
    lines = (site / "truth.jsonl").read_text("utf-8").splitlines()
    value = next(iter(next(iter(read_lines(lines[-1]).values()))[0].values()))
    (site / "truth.jsonl").write_text("\n".join([*lines[:-1], lines[-1].replace(value, "Other")]), "utf-8")
    assert f"found {[value]}, expected ['Other']" in run("evaluate", tmp_path).stdout


@pytest.mark.parametrize("command", app.registered_commands, ids=lambda command: command.callback.__name__)
def test_every_command_has_an_example_and_is_in_the_manual(command):
    name = f"induce {command.callback.__name__}"
    assert f"Example: {name}" in command.callback.__doc__
    assert name in (ROOT / "docs" / "commands.md").read_text("utf-8")

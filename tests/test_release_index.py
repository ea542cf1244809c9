"""A release's index answers as it did, and can be brought up to date."""

import shutil
import threading

import pytest
from conftest import run
from lxml import etree

from induce.search import index, search
from tests.support.commands import command
from tests.support.comparing import Listener, by_page, with_keys_of
from tests.support.releases import NEUTRAL_FOLDER, move_index, read_lines

NAME = "person-06.html"


@pytest.fixture
def own(release, tmp_path):
    """A copy of the index and its pages, in which one person has been renamed and one page deleted since."""
    pages = shutil.copytree(release.pages(), tmp_path / "pages")
    move_index(shutil.copyfile(release / "index.db", tmp_path / "db"), str(release.pages()), str(pages))
    (pages / NAME).write_text((pages / NAME).read_text("utf-8").replace("Rhoda Walker", "Una Walker"), "utf-8")
    (pages / "index.html").unlink()
    return tmp_path / "db", pages


def people_now(release):
    people = {page: records for page, records in release.records().items() if records}
    return people | {NAME: [people[NAME][0] | {"name": "Una Walker"}]}


def test_the_same_answers(release):
    answers = read_lines((release / "answers.jsonl").read_text("utf-8").replace(NEUTRAL_FOLDER, str(release.folder)))
    for answer in answers:
        conditions, wanted = answer["conditions"], answer["lines"]
        assert (
            with_keys_of(wanted, read_lines(command("search", release / "index.db", *conditions).stdout))
            == wanted
            != []
        )
        found = search(index=release / "index.db", conditions=conditions)
        assert [(one.page, one.records, one.engine) for one in found] == [
            (line["page"], line["records"], line["engine"]) for line in wanted
        ]


def test_answers_in_each_format(release, tmp_path):
    words = ["search", release / "index.db", "children=Eliza", "gender=Female", "--format"]
    command(*words, "xml", "-o", tmp_path / "found.xml")
    command(*words, "csv", "--output", tmp_path / "found.csv")
    assert etree.parse(tmp_path / "found.xml").xpath("page/person/name/text()") == ["Rhoda Walker"]
    assert (tmp_path / "records.xsl").is_file()
    assert '"Rhoda Walker","Female"' in (tmp_path / "found.csv").read_text("utf-8")
    assert "1 NAME Rhoda /Walker/" in command(*words, "gedcom").stdout
    assert by_page(read_lines(command(*words, "jsonl").stdout)) == {NAME: release.records()[NAME]}


def test_stopping(release):
    found = search(release / "index.db", [], stop=(stop := threading.Event()))
    assert next(found).records
    stop.set()
    assert list(found) == []


def test_a_live_query_runs_the_stored_wrapper(release, own):
    database, listener = own[0], Listener()
    assert by_page(search(database, ["name=Una"])) == {}
    found = by_page(search(database, ["name=Walker"], live=True, reporter=listener))
    assert found[NAME] == people_now(release)[NAME]
    assert ["index.html" in problem for problem in listener.problems] == [True]
    assert by_page(read_lines(command("search", database, "name=Walker", "--live", status=1).stdout)) == found


def test_updating_with_the_function(release, own):
    (database, pages), listener = own, Listener()
    options = {"schema": "genealogy", "wrappers": release.wrapper(), "engine": "local", "workers": 1}
    assert index(sources=pages, output=database, **options, reporter=listener) > 0 and listener.steps
    assert by_page(search(database, [])) == people_now(release)
    assert list(by_page(search(database, ["name=Una"]))) == [NAME] and not list(search(database, ["name=Rhoda Walker"]))
    assert index([pages], database, **options) == 0


@pytest.mark.parametrize("engine", ["local", pytest.param("ray", marks=pytest.mark.ray)])
def test_updating_with_the_command(engine, release, own, tmp_path):
    database, pages = own
    (tmp_path / "wrappers").mkdir()
    shutil.copy(release.wrapper(), tmp_path / "wrappers")
    words = ["index", pages, "--schema", release / "model/schema.xsd", "--wrappers", tmp_path / "wrappers"]
    # Ray outlives a command that runs in this process.
    assert run(*words, "--output", database, "--engine", engine, "--workers", 2).returncode == 0
    assert by_page(search(database, [])) == people_now(release)

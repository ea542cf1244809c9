"""Plug-ins that were written against a release, in both entry point groups."""

import json
import sys

import pytest

import induce
from induce.search import index, search
from tests.support.comparing import by_page
from tests.support.hosts import hosting

ENGINE = """
import re

from induce import Page
from induce.search import Engine, Harvest, Request


def make(schema) -> Engine:
    def read(page: Page) -> Harvest:
        def requests(query):
            (condition,) = query
            form = (("who", condition.text), ("in", schema.name))
            return [Request(f"{page.name}got?who={condition.text}"), Request(address=f"{page.name}posted", form=form)]

        if "ask me" in page.source:
            return Harvest(confidence=1.0, records=[], requests=requests)
        names = re.findall("<q>(.*?)</q>", page.source)
        return Harvest(1.0, [{"name": name} for name in names]) if names else Harvest()

    return read
"""
EXAMPLE_FORMAT = """
from induce.learning.examples import Example


def read(objects, name, directory, schema):
    if not all("sheet" in one for one in objects):
        return None
    assert name.endswith("sheets.json") and schema.name == "genealogy"
    return [Example(directory.load(one["sheet"]).name, [{"name": one["who"]}], partial=False) for one in objects]
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def installed(group, function, source):
        (about := tmp_path / "packages" / "plug_in-1.dist-info").mkdir(parents=True)
        (about / "METADATA").write_text("Name: plug-in\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[{group}]\nmine = plug_in:{function}\n")
        (about.parent / "plug_in.py").write_text(source)
        monkeypatch.syspath_prepend(about.parent)

    yield installed
    sys.modules.pop("plug_in", None)


def test_an_engine_reads_its_pages_and_leaves_the_others(install, release, tmp_path):
    install("induce.engines", "make", ENGINE)
    (tmp_path / "mine.html").write_text("<q>Una Quill</q>")
    pages = [tmp_path / "mine.html", release.pages() / "person-06.html"]
    index(pages, tmp_path / "db", schema="genealogy", wrappers=release.wrapper())
    assert [(one.engine, one.records) for one in search(tmp_path / "db", [])] == [
        ("mine", [{"name": "Una Quill"}]),
        ("patml", release.records()["person-06.html"]),
    ]


@pytest.mark.server
def test_an_engine_makes_requests_of_a_query(install, tmp_path):
    def answer(visit):
        if "who" in visit.fields:
            return f"<q>{visit.method} {' '.join(visit.fields.values())}</q>"
        return "<p>ask me" if visit.path == "/" else None

    install("induce.engines", "make", ENGINE)
    with hosting(answer) as host:
        index(f"{host.url}/", tmp_path / "db", schema="genealogy")
        found = [record["name"] for one in search(tmp_path / "db", ["name=Quill"], live=True) for record in one.records]
    assert sorted(found) == ["GET Quill", "POST Quill genealogy"]


def test_an_example_format(install, release, tmp_path):
    install("induce.example_formats", "read", EXAMPLE_FORMAT)
    names = {page: records[0]["name"] for page, records in release.records().items() if records}
    sheets = [{"sheet": page.upper(), "who": name} for page, name in list(names.items())[:3]]
    (tmp_path / "sheets.json").write_text(json.dumps(sheets))
    wrapper = induce.learn(release.pages(), tmp_path / "sheets.json", schema="genealogy")
    found = by_page(induce.extract(wrapper, release.pages()))
    assert {page: found[page][0]["name"] for page in names} == names

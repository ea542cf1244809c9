"""A release's model folder loads and computes what it did. Its weights are drawn, so what it finds is nonsense."""

import json
import shutil
from pathlib import Path

import pytest

import induce
from induce.search import index, search
from tests.support.commands import command
from tests.support.comparing import by_page
from tests.support.releases import read_lines
from tests.support.weights import LAYOUT, WEIGHTS, write_weights

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("one_thread")]


def confidences(spans, sure, path=()):
    """Each value's confidence, by its field and its span."""
    if isinstance(sure, dict):
        parts = [confidences(spans[name], sure[name], (*path, name)) for name in sure]
    elif isinstance(sure, list):
        parts = [confidences(*pair, path) for pair in zip(spans, sure, strict=True)]
    else:
        return {(*path, *spans): sure}
    return {key: value for part in parts for key, value in part.items()}


def test_the_same_confidences(release):
    old = release.lines("records/model.jsonl")
    pages = [release / line["page"] for line in old]
    printed = read_lines(command("extract", *pages, "--model", release / "model", "--spans").stdout)
    found = list(induce.extract(None, pages, model=release / "model", spans=True))
    assert [(one.records, one.model) for one in found] == [(line["records"], line["model"]) for line in printed]
    then, now = (
        {
            key: sure
            for one in lines
            for key, sure in confidences(one["spans"], one["model"], (Path(one["page"]).name,)).items()
        }
        for lines in (old, printed)
    )
    # A later version may choose better among the network's readings, but the readings must be the same.
    shared = then.keys() & now.keys()
    assert len(shared) > len(then) / 2
    assert {key: now[key] for key in shared} == pytest.approx({key: then[key] for key in shared}, abs=0.005)


def test_it_stands_behind_a_wrapper(release):
    done = command("extract", release.wrapper(), release.pages() / "person-*.html", "--model", release / "model")
    assert by_page(read_lines(done.stdout)) == {page: own for page, own in release.records().items() if own}


def test_it_teaches_a_wrapper(release, tmp_path):
    pages = sorted(release.pages().glob("person-0[1-4].html"))
    command("learn", *pages, "--model", release / "model", "--schema", "genealogy", "-o", tmp_path / "site.patml")
    found = by_page(induce.extract(tmp_path / "site.patml", pages))
    assert any(found.values())
    assert by_page(induce.extract(induce.learn(pages, model=release / "model", schema="genealogy"), pages)) == found


def test_it_is_an_engine_of_the_index(release, tmp_path):
    (page := tmp_path / "page.html").write_text("".join(f"<p>{word}</p>" for word in "one two three four five".split()))
    assert index(page, tmp_path / "a.db", schema="genealogy", model=release / "model") == 1
    command("index", page, "--schema", "genealogy", "--model", release / "model", "-o", tmp_path / "b.db")
    assert [one.engine for name in ("a.db", "b.db") for one in search(tmp_path / name, [])] == ["model"] * 2


def test_a_missing_tensor_is_refused(release, tmp_path):
    """Were it not, a tensor that a later version renamed would be left at random."""
    model = shutil.copytree(release / "model", tmp_path / "model")
    (tmp_path / LAYOUT).write_text(json.dumps(dict(list(release.parsed(LAYOUT).items())[1:])))
    write_weights(tmp_path / LAYOUT, model / WEIGHTS)
    assert command("extract", release.pages(), "--model", model, status=2).stdout == ""

"""A release's labels, Label Studio projects and schemas still teach."""

import shutil

import induce
from tests.support.commands import command
from tests.support.comparing import Listener, by_page, reproduces
from tests.support.releases import read_lines

CARDS = "optional-in-cards"


def test_labels_with_spans(release):
    labels, listener = release / "labels/demo.jsonl", Listener()
    wrapper = induce.learn(
        pages=release.pages(), examples=labels, schema=release / "model/schema.xsd", reporter=listener
    )
    assert isinstance(wrapper, induce.Wrapper) and listener.steps
    assert reproduces(wrapper, release.pages(), release.lines("labels/demo.jsonl"))


def test_a_span_decides_between_two_places_of_a_value(release):
    line = release.lines("labels/demo.jsonl")[0]
    name, source = line["records"][0]["name"], (release.pages() / line["page"]).read_text("utf-8")
    in_heading = line["spans"][0]["name"]
    in_title = [source.index(name), source.index(name) + len(name)]
    assert in_title != in_heading
    for span in (in_heading, in_title):
        example = line | {"records": [{"name": name}], "spans": [{"name": span}]}
        assert induce.learn(release.pages(), [example]).run(source, spans=True).spans == [{"name": span}]


def test_partial_labels_as_a_file_an_export_and_dictionaries(release):
    lines = release.lines(f"labels/{CARDS}.jsonl")
    assert lines[0]["partial"] and len(lines[0]["records"]) < len(release.records(CARDS)[lines[0]["page"]])
    for examples in (release / f"labels/{CARDS}.jsonl", release / f"labels/{CARDS}.export.json", lines):
        listener = Listener()
        wrapper = induce.learn(release.pages(CARDS), examples, schema=release / "books.xsd", reporter=listener)
        assert (by_page(induce.extract(wrapper, release.pages(CARDS))), listener.problems) == (
            release.records(CARDS),
            [],
        )


def test_an_export_with_nested_lists(release, tmp_path):
    export, wrapper = release / "labels/demo.export.json", tmp_path / "site.patml"
    assert command("learn", release.pages(), "--examples", export, "--schema", "genealogy", "-o", wrapper).stdout == ""
    assert reproduces(wrapper, release.pages(), release.lines("labels/demo.jsonl"))


def test_output_serves_as_labels(release, tmp_path):
    site, wrapper = "image-gallery", tmp_path / "site.patml"
    command("learn", release.pages(site), "--examples", release / f"records/{site}.jsonl", "--output", wrapper)
    assert by_page(induce.extract(wrapper, release.pages(site))) == release.records(site)


def test_a_schema_names_the_record_and_its_frames_read_a_table(release, tmp_path):
    schema, wrapper = release / "books.xsd", tmp_path / "site.patml"
    command(
        "learn",
        release.pages(CARDS),
        "--examples",
        release / f"labels/{CARDS}.jsonl",
        "--schema",
        schema,
        "-o",
        wrapper,
    )
    assert "<book>" in command("extract", wrapper, release.pages(CARDS), "--format", "xml").stdout
    rows = "<tr><td>Old Wills<td>$9.00<tr><td>Old Deeds<td>$12.50<tr><td>Old Maps<td>$100.00"
    (tmp_path / "list.html").write_text(f"<table><tr><th>Work<th>Asking{rows}</table>")
    command("index", tmp_path / "list.html", "--schema", schema, "-o", tmp_path / "db")
    found = read_lines(command("search", tmp_path / "db", "price=10..20").stdout)
    assert by_page(found) == {"list.html": [{"title": "Old Deeds", "price": "$12.50"}]}


def test_suggestions(release, tmp_path):
    pages, labels = shutil.copytree(release.pages(CARDS), tmp_path / "pages"), release / f"labels/{CARDS}.jsonl"
    unlabelled = release.records(CARDS).keys() - by_page(release.lines(f"labels/{CARDS}.jsonl")).keys()
    wrapper, listener = release.wrapper(CARDS), Listener()
    printed = command("suggest", pages, "--examples", labels, "--wrapper", wrapper, "--count", 99).stdout
    assert len(induce.suggest(pages)) == 3 and len(command("suggest", pages, "-n", 2).stdout.splitlines()) == 2
    (pages / "empty.html").touch()
    found = induce.suggest(pages=pages, examples=labels, wrapper=induce.load(wrapper), count=99, reporter=listener)
    assert sorted(one.page for one in found) == sorted(unlabelled) and all(one.reason for one in found)
    assert printed == "".join(f"{one.page}\t{one.reason}\n" for one in found)
    assert "empty.html" in listener.problems[0]

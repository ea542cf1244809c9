import json

import pytest
from conftest import FIXTURES, needs_program

from induce.errors import ExampleError
from induce.examples.reading import read_examples
from induce.pages import Page, find_pages
from induce.pages.display import display_copy
from induce.pages.sources.directory import Directory
from induce.records import leaves
from induce.reporting import InduceWarning
from induce.schema import load_schema
from labeling.export import fingerprint, read_export, read_tasks
from labeling.offsets import Offsets
from labeling.predictions import region
from labeling.prepared import prepared_offsets
from labeling.tasks import LAST_TASK
from tests.support.editor import chromium

FOLDER = FIXTURES / "label_studio"
DIRECTORY = Directory(find_pages(FOLDER / "pages"))
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
GENEALOGY = load_schema("genealogy")


def expected_span(entry):
    mark = (FOLDER / "pages" / entry["page"]).read_bytes().startswith(b"\xef\xbb\xbf")
    return entry["start"] - mark, entry["end"] - mark


@pytest.mark.parametrize("name", ["export.json", "export-min.json"])
def test_fifty_mouse_made_regions_map_to_their_source(name):
    annotations = read_tasks(json.loads((FOLDER / name).read_text("utf-8")), name, DIRECTORY)
    found = [(one.document.name, region.label, region.span) for one in annotations for region in one.regions]
    assert len(found) == 50
    assert sorted(found) == sorted((entry["page"], entry["label"], expected_span(entry)) for entry in EXPECTED)


@pytest.mark.parametrize("entry", EXPECTED, ids=lambda entry: entry["region_id"])
def test_spans_survive_the_display_copy(entry):
    source = DIRECTORY.load(entry["page"]).source
    offsets = prepared_offsets(display_copy(source), source)
    assert offsets.to_source(*offsets.to_global(expected_span(entry))) == expected_span(entry)


def test_a_schema_is_inferred_from_boxes_and_repeats():
    record = read_examples(FOLDER / "export.json", DIRECTORY)[4].records[0]
    assert record["Child"] == ["Ann Ashgrove"] * 2
    assert record["Marriage"] == [
        {"Spouse": "Adela Finchley", "Date": "5 June 1851"},
        {"Spouse": "Clara Oakhurst", "Date": "8 July 1866"},
    ]


def test_an_unknown_label_lists_the_fields():
    with pytest.raises(ExampleError, match=r"'Parent' is not in the schema.*birth\.date"):
        read_examples(FOLDER / "export.json", DIRECTORY, GENEALOGY)


def annotation(source, marks, relations=(), **more):
    """Each mark is a label and the text that it covers, searched for after the mark before."""
    offsets, results, at = Offsets.of_raw_page(source), [], 0
    for number, (label, text) in enumerate(marks):
        at = source.index(text, at)
        results.append(region(str(number), label, offsets.to_global((at, at + len(text)))))
        at += len(text)
    results += [{"type": "relation", "from_id": str(one), "to_id": str(other)} for one, other in relations]
    return {"result": results, **more}


def records(source, marks, schema=None, relations=()):
    task = {"data": {"html": source}, "annotations": [annotation(source, marks, relations)]}
    return read_export([task], "export.json", DIRECTORY, schema)[0].records


def test_rows_need_no_boxes_even_when_a_first_field_is_missing():
    source = "<ul><li>Ash 5</li><li>new Elm 7</li><li>Oak</li><li>new Yew 9</li></ul>"
    kinds = {"new": "tag", "Ash": "name", "Elm": "name", "Oak": "name", "Yew": "name"}
    marks = [(kinds.get(text, "price"), text) for text in "Ash 5 new Elm 7 Oak new Yew 9".split()]
    assert records(source, marks) == [
        {"name": "Ash", "price": "5"},
        {"tag": "new", "name": "Elm", "price": "7"},
        {"name": "Oak"},
        {"tag": "new", "name": "Yew", "price": "9"},
    ]


TWO_PLACES = "<p>Ann: Tom</p><p>Bea: Sam</p><div>Ann 1850</div><div>Bea 1860</div>"
CHILDREN = [("Spouse", "Ann"), ("Child", "Tom"), ("Spouse", "Bea"), ("Child", "Sam")]


@pytest.mark.parametrize(
    ("marks", "relations"),
    [
        ([("Spouse", "Ann"), ("Date", "1850"), ("Spouse", "Bea"), ("Date", "1860")], []),
        ([("Marriage date", "1850"), ("Marriage date", "1860")], [(0, 4), (2, 5)]),
        ([("Marriage date", "1850"), ("Marriage date", "1860")], [(5, 2), (4, 0)]),
    ],
    ids=["key", "relation", "relation drawn backwards"],
)
def test_a_group_in_two_places_is_joined(marks, relations):
    assert records(TWO_PLACES, CHILDREN + marks, GENEALOGY, relations)[0]["marriages"] == [
        {"spouse": "Ann", "date": "1850", "children": ["Tom"]},
        {"spouse": "Bea", "date": "1860", "children": ["Sam"]},
    ]


@pytest.mark.parametrize("selected", [" Ann Walker ", "nn Walke", "d Ann Walker o"])
def test_slips_of_the_mouse_are_mended(selected):
    assert records("<p>Named Ann Walker once</p>", [("name", selected)], GENEALOGY) == [{"name": "Ann Walker"}]


def test_the_latest_annotation_counts_and_skips_do_not():
    source = "<p>Ann or Bea</p>"
    newer, older = (annotation(source, [("name", n)], updated_at=t) for n, t in (("Bea", "2"), ("Ann", "1")))
    skipped = {"result": [], "was_cancelled": True, "updated_at": "3"}
    tasks = [{"data": {"html": source}, "annotations": some} for some in ([newer, older, skipped], [skipped], [])]
    assert [one.records for one in read_export(tasks, "e", DIRECTORY, GENEALOGY)] == [[{"name": "Bea"}]]


def test_an_address_can_be_labelled():
    page = Page("p.html", '<p><a href="a?x=1&copy=2">Ann</a></p>')
    html = display_copy(page.source, addresses=True)
    task = {"data": {"name": page.name, "html": html, "induce_page": fingerprint(page)}}
    task["annotations"] = [{"result": [region("r", "link", (2, 5))]}]
    example = read_export([task], "e", Directory(find_pages(page)), None)[0]
    assert [value for _, value in leaves(example.records)] == ["a?x=1&copy=2"]


def test_the_display_copy_runs_and_loads_nothing():
    copy = display_copy(
        '<meta http-equiv=refresh content="0;url=//x"><body onload=go()><object data=x></object><a href=x>a</a>'
        "<img src=x onerror=go()><link href=x><svg><script>go()</script></svg>&lt;script&gt;"
    )
    assert not [word for word in ("refresh", "go()", "<object", "href", "src=", "<link", "<script") if word in copy]
    assert "default-src 'none'" in copy


def read_file(tmp_path, tasks):
    """Through a file, whose numbers are read as text."""
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    return [one.records for one in read_examples(tmp_path / "export.json", DIRECTORY, GENEALOGY)]


@pytest.mark.parametrize(
    ("written", "selected", "shift"),
    [("Rene\u0301e", "Ren\u00e9e", 0), ("Ren\u00e9e", "Rene\u0301e", 0), ("Rene\u0301e", "Ren\u00e9e", 7)],
    ids=["decomposed on the page", "decomposed in the export", "and the offsets are off"],
)
def test_accents_may_be_composed_either_way(tmp_path, written, selected, shift):
    marked = region("r", "name", (6 + shift, 6 + shift + len(written)), selected)
    task = {"data": {"html": f"<p>Named {written}, after her aunt</p>"}, "annotations": [{"result": [marked]}]}
    assert read_file(tmp_path, [task]) == [[{"name": written}]]


def test_an_export_may_have_been_through_a_data_frame(tmp_path):
    task = {"data": {"html": "<p>Named Ann</p>"}, "annotations": [{"result": [region("r", "name", (6.0, 9.0))]}]}
    assert read_file(tmp_path, [task]) == [[{"name": "Ann"}]]


def test_a_region_whose_text_is_not_on_its_page_is_named(tmp_path):
    task = {"data": {"html": "<p>Named Ann</p>"}, "annotations": [{"result": [region("r", "name", (6, 9), "Bea")]}]}
    with pytest.raises(ExampleError, match="the region 'name' reads 'Bea', which is not on"):
        read_file(tmp_path, [task])


@pytest.mark.parametrize("step", [1, -1], ids=["newest first", "oldest first"])
def test_of_a_tasks_rows_in_json_min_the_latest_counts(tmp_path, step):
    source = "<p>Ann or Bea</p>"
    rows = [
        {"id": 1, "html": source, "annotation_id": day, "updated_at": f"2026-01-0{day}"}
        | {"label": [annotation(source, [("name", name)])["result"][0]["value"]]}
        for day, name in ((2, "Bea"), (1, "Ann"))
    ]
    assert read_file(tmp_path, rows[::step]) == [[{"name": "Bea"}]]


def test_a_second_value_in_an_export_is_warned_of():
    with pytest.warns(InduceWarning, match="task 1: 'father' takes one value and has both 'Tom' and 'Sam'"):
        records("<p>Ann: Tom, Sam</p>", [("name", "Ann"), ("father", "Tom"), ("father", "Sam")], GENEALOGY)


def test_the_task_after_the_last_page_is_no_example():
    assert read_export([{"data": LAST_TASK, "annotations": [{"result": []}]}], "e", DIRECTORY, GENEALOGY) == []


@pytest.mark.browser
@needs_program("chromium")
@pytest.mark.parametrize(
    "source",
    [
        "<h1>Ada</h1><div style='position:fixed !important;inset:0'>menu</div>",
        "<style>#menu{margin:-1.7em 0 0}</style><h1>Ada</h1><h1 id=menu>menu</h1>",
        "<style>p::after{content:'';position:absolute;inset:0}</style><h1>Ada</h1><p>menu</p>",
        "<h1 style='height:0;margin:0'>Ada</h1><p style='margin:0;height:9em;position:relative'>menu</p>",
        "<h1>Ada</h1><h1 style='transform:translateY(-1.7em)'>menu</h1>",
    ],
    ids=["fixed", "negative margin", "stretched link", "no height", "transform"],
)
def test_no_box_of_the_display_copy_covers_a_value(source):
    with chromium() as browser:
        browser.set_content(display_copy(source))
        value = browser.get_by_text("Ada").bounding_box()
        centre = [value["x"] + value["width"] / 2, value["y"] + value["height"] / 2]
        assert browser.evaluate("at => document.elementFromPoint(...at).textContent", centre) == "Ada"

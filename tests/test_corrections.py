"""Labels that speak of one value or one row: their file, their meaning, and learning from them."""

import json
import re

import pytest
from conftest import DEMO, TRUTH, demo_examples, records_of, run

import induce
from induce.examples.correcting import latest
from induce.examples.inferring import infer_schema
from induce.examples.labels import Correction
from induce.examples.reading import label_of
from induce.examples.store import LabelFile
from induce.examples.training_set import settled
from induce.pages import find_pages
from induce.pages.sources.directory import Directory
from induce.records import Located
from tests.support.households import Households

PAGES = DEMO / "pages"
FIRST = "house-0.html"
RHODA = TRUTH["person-06.html"][0]


def correction(field, page="person-06.html", **more):
    return {"version": 2, "page": page, "field": field, **more}


def cell(census, header, row=0, key="value"):
    source, record = census.source(), census.truth[FIRST][row]
    start = source.index(f"<td>{record['Surname']}<")
    return correction(header, FIRST, **{key: record[header]}, row=[start, source.index("</tr>", start)])


def settle(pages, *lines):
    labels = [label_of(line, "test") for line in lines]
    return settled(Directory(find_pages(pages)), labels, infer_schema(labels))


def write(path, *lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def test_a_correction_is_read_as_it_is_written():
    line = correction("people[].Given name", wrong="Ada", span=[4, 7], row=[0, 20])
    label = label_of(line, "test")
    assert (label.path, label.is_wrong, label.span, label.row) == (("people", "Given name"), True, (4, 7), (0, 20))
    assert json.loads(label.to_json()) == line
    assert label_of(line | {"version": 2.0}, "test") == label


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (correction("father"), 'one text, as "value" or as "wrong"'),
        (correction("father", value="A", wrong="B"), 'one text, as "value" or as "wrong"'),
        (correction("", value="A"), 'has no "field"'),
        (correction("a[]b", value="A"), "is no name for a field"),
        (correction("father", value="A", row="first"), '"row" must be [start, end]'),
        (correction("father", value="A", version=3), "Upgrade induce"),
        (correction("father", value="Nobody of that name"), "Nobody of that name"),
    ],
)
def test_a_bad_correction_is_named_with_its_line(line, message, tmp_path):
    labels = write(tmp_path / "labels.jsonl", *demo_examples(), line)
    with pytest.raises(induce.InduceError, match=f"(?s)labels.jsonl, line 4.*{re.escape(message)}"):
        induce.learn(PAGES, labels)


def test_adding_a_label_leaves_every_other_line_as_it_was_typed(tmp_path):
    typed = '{ "Page": "a.html",   "records": [{"name": "Ada"}] }\n{"page": "b.html", "records": [{"name: "Bob"}]}\n'
    (path := tmp_path / "site.labels.jsonl").write_text(typed)
    new = Correction("c.html", "name", "Cy")
    labels, faults = LabelFile(path, Directory(())).update(lambda stored: [*stored, new])
    assert path.read_text() == f"{typed}{new.to_json()}\n"
    assert [one.page for one in labels] == ["a.html", "c.html"] and "line 2" in faults[0]


def test_a_later_correction_takes_back_only_what_it_contradicts():
    def said(field, value, start, **more):
        return Correction("a.html", field, Located(value, (start, start + len(value))), **more)

    tags = [said("tags[]", "red", 0), said("tags[]", "blue", 10)]
    rows = [said("age", "31", 22, row=(20, 30)), said("age", "32", 32, row=(30, 40))]
    later = [said("title", "New", 60), said("tags[]", "red", 0, is_wrong=True), said("age", "13", 26, row=(20, 30))]
    assert latest([*tags, *rows, said("title", "Old", 50), *later]) == [tags[1], rows[1], *later]


def test_the_later_of_a_whole_label_and_a_correction_counts():
    whole = {"page": "person-06.html", "records": [{"name": RHODA["name"], "father": RHODA["mother"]}]}
    right = correction("father", value=RHODA["father"])
    assert settle(PAGES, whole, right).labelled[0][1].records[0]["father"] == RHODA["father"]
    assert settle(PAGES, right, whole).labelled[0][1].records[0]["father"] == RHODA["mother"]
    rejected = settle(PAGES, whole, correction("father", wrong=RHODA["mother"]))
    assert rejected.labelled[0][1].records == [{"name": RHODA["name"]}]


def test_a_correction_goes_to_its_own_row(census):
    rows = census.columns("Surname", "Age")[FIRST]
    whole = {"page": FIRST, "records": [rows[0], {"Surname": rows[1]["Surname"]}, rows[3]]}
    no_record = cell(census, "Surname", 3, "wrong") | {"field": ""}
    found = settle(census.pages, whole, cell(census, "Age", 1), cell(census, "Surname", 2), no_record)
    assert found.labelled[0][1].records == [rows[0], rows[1], {"Surname": rows[2]["Surname"]}]


def test_a_new_field_is_not_taken_to_be_absent_from_the_labelled_pages():
    examples = demo_examples()
    for example in examples:
        example["records"][0].pop("gender")
    wrapper = induce.learn(PAGES, [*examples, correction("Sex at birth", value=RHODA["gender"])])
    found = {name: [one.get("Sex at birth") for one in own] for name, own in records_of(wrapper, PAGES).items()}
    assert found == {name: [one.get("gender") for one in own] for name, own in TRUTH.items()}


def test_corrections_outlast_a_page_that_was_saved_again(census):
    lines = [cell(census, header) for header in ("Surname", "Trade")]
    (census.pages / FIRST).write_text(census.source().replace("<h1>", "<p>A new notice on the page.</p><h1>"))
    assert records_of(induce.learn(census.pages, lines), census.pages) == census.columns("Surname", "Trade")


def test_a_rejected_row_is_left_out_on_every_page(tmp_path):
    census = Households(tmp_path, total_row=True)
    start = census.source().index("<td>Persons in all")
    total = correction("", FIRST, wrong="Persons in all", row=[start, census.source().index("</tr>", start)])
    wrapper = induce.learn(census.pages, [cell(census, "Surname"), cell(census, "Age"), total])
    assert records_of(wrapper, census.pages) == census.columns("Surname", "Age")


@pytest.mark.slow
def test_corrections_alone_amend_the_wrapper_that_is_there(wrapper_file, tmp_path):
    wrapper_file.write_text(wrapper_file.read_text().replace(">Father:", ">Vater:", 1))
    labels = write(tmp_path / "one.jsonl", correction("father", value=RHODA["father"]))
    run("learn", PAGES, "--examples", labels, "-o", wrapper_file, "--force")
    assert records_of(wrapper_file, PAGES)["person-06.html"] == [{"father": RHODA["father"]}]
    run("learn", PAGES, "--examples", write(labels, correction("name", value=RHODA["name"])), "-o", wrapper_file)
    assert records_of(wrapper_file, PAGES)["person-06.html"] == [{key: RHODA[key] for key in ("name", "father")}]


def test_repair_keeps_to_the_corrections(demo_wrapper):
    pages = [induce.Page(one.name, one.read_text("utf-8").replace(">Father:", ">Dad:")) for one in PAGES.iterdir()]
    examples = demo_examples()
    for example in examples:
        example["records"][0].pop("father", None)
    right = correction("father", value=RHODA["father"])
    gone = correction("mother", value="A name from before the redesign")
    assert records_of(induce.repair(demo_wrapper, pages, [*examples, right, gone]), pages) == TRUTH
    with pytest.raises(induce.InduceError, match="induce learn --force"):
        induce.repair(demo_wrapper, pages, [right])

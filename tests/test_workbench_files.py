"""What `induce edit` does with its files, through the page alone."""

import shutil

import pytest
from conftest import DEMO, TRUTH, edit_rule, records_of, run
from playwright.sync_api import expect

from induce.schema import load_schema
from tests.support.hosts import serving

pytestmark = pytest.mark.browser
PAGES = DEMO / "pages"


def retype(bench, old, new):
    box = bench.box_with(old)
    box.fill(box.input_value().replace(old, new))


def test_a_draft_outlasts_a_reload_and_merges_with_the_disk(bench, labelled_wrapper):
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address, "person-06.html")
        retype(bench, ">Father:", ">(?:Father|Sire):")
        edit_rule(labelled_wrapper, "*Mother:", "*(?:Mother|Dam):")
        bench.page.reload()
        bench.settle()
        expect(bench.page.get_by_label("Page", exact=True)).to_have_value("person-06.html")
        bench.save()
        expect(bench.status).to_contain_text("merged")
        expect(bench.box_with("Dam")).to_be_visible()
        retype(bench, "Sire", "Papa")
        bench.click("Discard")
        with bench.page.expect_event("load"):
            bench.click("Discard it")
        bench.settle()
        expect(bench.box_with("Sire")).to_be_visible()
    assert all(word in labelled_wrapper.read_text() for word in ("Father|Sire", "Mother|Dam"))
    assert records_of(labelled_wrapper, PAGES) == TRUTH and not list(labelled_wrapper.parent.glob("*.bak"))


def test_both_sides_changed_one_field(bench, labelled_wrapper):
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address)
        retype(bench, ">Father:", ">(?:Father|Sire):")
        edit_rule(labelled_wrapper, ">Father:", ">(?:Father|Papa):")
        theirs = labelled_wrapper.read_text()
        bench.click("Save…")
        bench.click("Save")
        expect(bench.page.locator("dialog")).to_contain_text("both of you changed father")
        bench.page.keyboard.press("Enter")
        expect(bench.status).to_contain_text("The other version is site.patml.1.bak")
    assert "Sire" in labelled_wrapper.read_text()
    assert labelled_wrapper.with_name("site.patml.1.bak").read_text() == theirs


def test_malformed_files_are_named_on_reload(bench, labelled_wrapper):
    labels = labelled_wrapper.with_suffix(".labels.jsonl")
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address)
        labelled_wrapper.write_text(broken := labelled_wrapper.read_text().replace("</pattern>", "</patern>", 1))
        labels.write_text(labels.read_text().replace('"records"', "records", 1))
        bench.page.reload()
        bench.settle()
        expect(bench.page.locator("#problems")).to_contain_text("site.patml, line")
        expect(bench.page.locator("#problems")).to_contain_text("site.labels.jsonl, line 1")
        retype(bench, ">Father:", ">(?:Father|Sire):")
        for name in ("Save…", "Save", "Keep both"):
            bench.click(name)
        expect(bench.status).to_contain_text("Saved")
    assert records_of(labelled_wrapper, PAGES) == TRUTH
    assert labelled_wrapper.with_name("site.patml.1.bak").read_text() == broken


@pytest.mark.parametrize("is_export", [False, True], ids=["lines", "export"])
def test_a_new_name_reaches_rules_and_labels(bench, labelled_wrapper, is_export):
    labels, schema = labelled_wrapper.with_suffix(".labels.jsonl"), labelled_wrapper.with_suffix(".xsd")
    more = ["--examples", shutil.copy(DEMO / "labels.json", labels.parent)] * is_export
    if is_export:
        labels.unlink()
    with serving("edit", labelled_wrapper, PAGES, *more) as address:
        bench.open(address)
        retype(bench, "*Mother:", "*(?:Mother|Dam):")
        bench.click("Schema")
        boxes = bench.page.locator("#schema .name")
        names = boxes.evaluate_all("all => all.map(box => box.value)")
        boxes.nth(names.index("father")).fill("mother")
        boxes.first.click()
        expect(bench.status).to_contain_text("already a field 'mother'")
        for old, new in (("father", "His father"), ("spouse", "partner"), ("marriages", "unions")):
            boxes.nth(names.index(old)).fill(new)
        assert "0 values change" in bench.save()
        expect(bench.status).to_contain_text("site.patml, site.xsd, site.labels.jsonl")
    wanted = str(TRUTH).replace("'father'", "'His father'").replace("'spouse'", "'partner'")
    wanted = wanted.replace("'marriages'", "'unions'")
    assert sorted(str(records_of(labelled_wrapper, PAGES)).split()) == sorted(wanted.split())
    assert ("unions", "partner") in load_schema(schema).record.leaves()
    with serving("edit", labelled_wrapper, PAGES, *more) as address:
        bench.open(address)
        bench.click("Review")
        expect(bench.page.locator("#review h2")).to_be_visible()
        assert "its label is" not in bench.page.locator("body").inner_text()
        expect(bench.page.locator("#problems")).to_be_empty()
    said = run("learn", PAGES, "--examples", labels, "--schema", schema, "-o", labelled_wrapper).stderr
    assert "edited by hand: mother." in said and "Warning" not in said

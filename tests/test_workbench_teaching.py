"""Teaching and correcting in `induce edit`, through the page alone."""

import json
import re

import pytest
from conftest import DEMO, TRUTH, edit_rule, records_of, run
from playwright.sync_api import expect

from tests.support import shop
from tests.support.hosts import serving
from tests.support.households import HEADERS, Households

pytestmark = pytest.mark.browser
PAGES = DEMO / "pages"
FIRST = "house-0.html"


def teach_cells(bench, census, *headers, **options):
    for header in headers:
        bench.teach(census.source(), census.span(census.truth[FIRST][0][header]), **options)


def test_a_table_from_a_folder_in_a_few_clicks(bench, census):
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        bench.point(census.source(), census.span(census.truth[FIRST][0]["Surname"]))
        expect(bench.page.locator("#rows")).to_have_value("each of 4 like rows is a record")
        bench.click("Learn")
        expect(bench.page.locator("#total")).to_have_text("4 records")
        teach_cells(bench, census, *HEADERS[1:4])
        bench.point(census.source(), census.span(census.truth[FIRST][0][HEADERS[4]]))
        expect(bench.page.locator("#field")).to_have_value("Place of birth")
        bench.screenshot("workbench")
        bench.click("Learn")
        expect(bench.status).to_contain_text("Learned Place of birth")
        bench.settle()
        assert bench.table() == [list(HEADERS), *(list(one.values()) for one in census.truth[FIRST])]
        bench.save()
    assert bench.actions <= 15
    assert records_of(census.wrapper, census.pages) == census.truth
    assert not census.wrapper.with_suffix(".xsd").exists()
    again = census.wrapper.with_name("again.patml")
    assert run("learn", census.pages, "--examples", census.labels, "-o", again).returncode == 0
    assert records_of(again, census.pages) == census.truth


def test_review_names_a_taught_column_that_some_pages_lack(bench, census):
    for name in (renamed := ("house-2.html", "house-4.html", "house-5.html", "house-7.html")):
        (census.pages / name).write_text(census.source(name).replace(">Age<", ">Years lived<"))
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        teach_cells(bench, census, "Surname", "Age")
        bench.click("Review")
        doubts = bench.page.locator("#review .doubts tr", has_text=re.compile("Age"))
        expect(doubts).to_have_count(len(renamed))
        doubts.filter(has_text=renamed[0]).click()
        expect(bench.page.get_by_label("Page", exact=True)).to_have_value(renamed[0])
        bench.settle()
        bench.teach(census.source(renamed[0]), census.span(census.truth[renamed[0]][0]["Age"], renamed[0]))
        bench.save()
    assert records_of(census.wrapper, census.pages) == census.columns("Surname", "Age")


def test_a_blank_wrapper_is_taught_without_waiting(bench, census):
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        bench.click("Schema")
        for name in ("Surname", "Age", "Trade"):
            bench.click("+ Field")
            bench.page.keyboard.type(name)
        bench.click("Start a blank wrapper")
        bench.hold("learn")
        teach_cells(bench, census, "Surname", "Age", wait=False, drag=True)
        bench.release()
        expect(bench.status).to_contain_text("Learned Age")
        bench.settle()
        assert bench.page.locator("#tree .name").evaluate_all("all => all.map(box => box.value)")[-1] == "Trade"
        bench.save()
    assert records_of(census.wrapper, census.pages) == census.columns("Surname", "Age")


def test_a_heading_a_row_that_is_no_record_and_a_typed_rule(bench, tmp_path):
    census = Households(tmp_path, total_row=True)
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        teach_cells(bench, census, "Surname", "Age")
        bench.page.locator("textarea").last.fill("Age|Years")
        bench.teach(census.source(), census.span("Mill Lane"), "Name of street")
        bench.point(census.source(), census.span("Persons in all"))
        bench.click("This row is no record")
        expect(bench.page.locator("#total")).to_have_text("4 records")
        teach_cells(bench, census, "Trade")
        bench.save()
    assert "<cell>Age|Years</cell>" in census.wrapper.read_text()
    wanted = census.columns("Surname", "Age", "Trade")
    wanted = {name: [one | {"Name of street": census.streets[name]} for one in own] for name, own in wanted.items()}
    assert records_of(census.wrapper, census.pages) == wanted
    for more in ([], ["--force"]):
        assert run("learn", census.pages, "--examples", census.labels, "-o", census.wrapper, *more).returncode == 0
        assert records_of(census.wrapper, census.pages) == wanted
        assert ("Age|Years" in census.wrapper.read_text()) != bool(more)


def test_lists_inside_one_record(bench, census):
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        bench.teach(census.source(), census.span("Mill Lane"), "street")
        bench.teach(census.source(), census.span(census.remarks[FIRST][0]), "remarks[]")
        for header, name in (("Surname", "people[].surname"), ("Age", "people.age")):
            teach_cells(bench, census, header, name=name)
        bench.save()
    assert records_of(census.wrapper, census.pages) == {
        name: [
            {
                "street": census.streets[name],
                "remarks": census.remarks[name],
                "people": [{"surname": one["Surname"], "age": one["Age"]} for one in own],
            }
        ]
        for name, own in census.truth.items()
    }


@pytest.fixture
def three_layouts(tmp_path):
    """Pages that say "Father", and a few each that say "Sire", or name him after the mother."""
    (pages := tmp_path / "pages").mkdir()
    fathers = [name for name, own in TRUTH.items() if own and "father" in own[0]]
    labelled = fathers[:3]
    captions = dict.fromkeys(fathers[3:5], "Sire:") | dict.fromkeys(fathers[5:7], "Begotten by:")
    for page in PAGES.iterdir():
        source = page.read_text("utf-8")
        if captions.get(page.name) == "Sire:":
            source = source.replace("Father:", "Sire:")
        elif page.name in captions:
            source = re.sub(r"Father:(.*?)<br>\s*(Mother:.*?)</p>", r"\2<br>Begotten by:\1</p>", source)
        (pages / page.name).write_text(source, "utf-8")
    fields = {name: [{k: one[k] for k in ("name", "father") if k in one} for one in own] for name, own in TRUTH.items()}
    lines = "".join(json.dumps({"page": name, "records": fields[name]}) + "\n" for name in labelled)
    (tmp_path / "site.labels.jsonl").write_text(lines)
    return pages, fields, captions


def test_a_fault_found_in_review_stays_fixed(bench, three_layouts, tmp_path):
    pages, truth, captions = three_layouts
    wrapper, labels, page = tmp_path / "site.patml", tmp_path / "site.labels.jsonl", bench.page
    learn = ["learn", pages, "--examples", labels, "-o", wrapper]
    run(*learn)
    before, fixed = labels.read_text(), set()
    for _ in range(2):
        assert records_of(wrapper, pages) != truth
        with serving("edit", wrapper, pages) as address:
            bench.open(address)
            bench.click("Review")
            doubt = page.locator("#review .doubts tr").nth(1)
            expect(doubt).to_contain_text("father")
            bench.screenshot("review")
            name = doubt.locator("td").first.inner_text()
            doubt.click()
            expect(page.get_by_label("Page", exact=True)).to_have_value(name)
            bench.settle()
            source, father = (pages / name).read_text(), truth[name][0]["father"]
            start = source.index(father, source.index(captions[name]))
            bench.teach(source, (start, start + len(father)))
            expect(bench.status).to_contain_text("Learned father")
            bench.save()
        fixed |= {one for one in captions if captions[one] == captions[name]}
        assert all(records_of(wrapper, pages)[one] == truth[one] for one in fixed)
    assert records_of(wrapper, pages) == truth
    assert labels.read_text().startswith(before) and labels.read_text().count("\n") == 5
    assert "edited by hand" not in run(*learn).stderr
    assert records_of(wrapper, pages) == truth
    (first_labels := tmp_path / "first.jsonl").write_text(before)
    run("learn", pages, "--examples", first_labels, "-o", wrapper, "--force")
    assert records_of(wrapper, pages) == truth


def test_a_runner_up_is_taken(bench, labelled_wrapper):
    edit_rule(labelled_wrapper, ">Father:", ">Vater:")
    source, father = (PAGES / "person-06.html").read_text("utf-8"), TRUTH["person-06.html"][0]["father"]
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address, "person-06.html")
        bench.teach(source, (source.index(father), source.index(father) + len(father)), "father", drag=True)
        best = bench.page.locator("textarea").evaluate_all("all => all.map(box => box.value).join()")
        bench.page.locator("#others").get_by_role("button", name="Use").nth(1).click()
        bench.page.wait_for_function(
            "best => [...document.querySelectorAll('textarea')].map(box => box.value).join() !== best", arg=best
        )
        bench.click("Undo")
        bench.save()
    assert records_of(labelled_wrapper, PAGES) == TRUTH


def test_an_edit_made_while_learning_stays_and_learning_can_be_cancelled(bench, census):
    page = bench.page
    with serving("edit", census.wrapper, census.pages) as address:
        bench.open(address)
        teach_cells(bench, census, "Surname")
        bench.hold("learn")
        teach_cells(bench, census, "Age", wait=False)
        page.locator("textarea").last.click()
        page.keyboard.press("End")
        page.keyboard.type("|Family")
        bench.release()
        expect(bench.status).to_contain_text("Learned Age")
        page.keyboard.type(" name")
        bench.settle()
        bench.hold("learn")
        teach_cells(bench, census, "Trade", wait=False)
        bench.click("Cancel learning")
        bench.release()
        bench.settle()
        expect(bench.status).to_contain_text("cancelled")
        teach_cells(bench, census, "Given name")
        bench.save()
    assert "<cell>Surname|Family name</cell>" in census.wrapper.read_text()
    assert records_of(census.wrapper, census.pages) == census.columns("Surname", "Age", "Given name")
    assert "Trade" not in census.labels.read_text()


def test_a_value_of_two_fields_is_rejected_for_the_second(bench, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for name, sale in (("Oak", 0), ("Elm", 7), ("Yew", 4), ("Ash", 0), ("Fir", 3), ("Box", 5)):
        sold = f"<p>Sale: <b class=sale>{sale}.50</b></p>" * bool(sale)
        (pages / f"{name}.html").write_text(f"<h1>{name}</h1>{sold}<p>Price: <b>1{len(sold)}.{ord(name[0])}</b></p>")
    (wrapper := tmp_path / "site.patml").write_text(
        """<patml version="2"><data name="tree">
          <pattern take="first"><regex>Price: (.*?)&lt;/p</regex><data name="price"/></pattern>
          <pattern take="first"><element>b</element><data name="sale"/></pattern>
        </data></patml>"""
    )
    with serving("edit", wrapper, pages) as address:
        bench.open(address, "Oak.html")
        bench.page.frame_locator("#shown").locator("b").click()
        expect(bench.page.locator("#wrong button")).to_have_text(["This price is wrong", "This sale is wrong"])
        bench.click("This sale is wrong")
        expect(bench.status).to_contain_text("Learned sale")
        bench.save()
    found = records_of(wrapper, pages)
    assert (found["Ash.html"], found["Elm.html"][0]["sale"]) == ([{"price": "10.65"}], "7.50")


def test_a_rule_that_misses_the_selection_is_not_called_learned(bench, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    (pages / "a.html").write_text(source := "<p>aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa</p>")
    with serving("edit", tmp_path / "site.patml", pages) as address:
        bench.open(address)
        bench.teach(source, (20, 31), "middle")
        expect(bench.status).to_contain_text("No rule for 'middle' was found")
        bench.save()
    assert not (tmp_path / "site.patml").exists() and '"middle"' in (tmp_path / "site.labels.jsonl").read_text()


def test_a_taught_field_gets_its_schemas_type(bench, tmp_path):
    (tmp_path / "pages").mkdir()
    for page in (pages := shop.pages()):
        (tmp_path / "pages" / page.name).write_text(page.source, "utf-8")
    (tmp_path / "shop.xsd").write_text(shop.SCHEMA)
    with serving("edit", tmp_path / "shop.patml", tmp_path / "pages") as address:
        bench.open(address, pages[1].name)
        for name in ("title", "price"):
            start = pages[1].source.index(text := shop.shown(shop.PRODUCTS[1])[name])
            bench.teach(pages[1].source, (start, start + len(text)), name)
        bench.screenshot("typed")
        bench.save()
    wanted = [[{"title": one["title"], "price": one["price"]}] for one in shop.PRODUCTS]
    assert list(records_of(tmp_path / "shop.patml", tmp_path / "pages").values()) == wanted
    assert (tmp_path / "shop.xsd").read_text() == shop.SCHEMA

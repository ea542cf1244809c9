"""Editing rules in `induce edit`, through the page alone."""

import difflib

import httpx
import pytest
from conftest import DEMO, TRUTH, edit_rule, read_lines, records_of, run
from playwright.sync_api import expect

from induce.schema import load_schema
from tests.support.hosts import hosting, serving

pytestmark = pytest.mark.browser
PAGES = DEMO / "pages"
RHODA = "person-06.html"
FATHER = TRUTH[RHODA][0]["father"]


def test_a_schema_and_a_wrapper_from_nothing(bench, tmp_path):
    page = bench.page
    with serving("edit", tmp_path / "new.patml", PAGES) as address:
        bench.open(address, RHODA)
        bench.click("Schema")
        page.locator("#schema .name").fill("person")
        for name in ("father", "spare", "name", "Place of birth"):
            bench.click("+ Field")
            page.keyboard.type(name)
        rows = page.locator("#schema .row")
        rows.nth(2).locator(".name").click()
        bench.click("Delete")
        rows.nth(2).locator(".name").click()
        bench.click("Move up")
        rows.nth(1).get_by_label("optional").uncheck()
        bench.click("Start a blank wrapper")
        page.locator("textarea").nth(0).press_sequentially("<h1>(.*?)</h1>(?=.*>Sex<)")
        bench.settle()
        assert bench.lit() == [TRUTH[RHODA][0]["name"]]
        assert bench.table() == [["name", TRUTH[RHODA][0]["name"]]]
        page.locator("textarea").nth(1).fill(">Father:.*?<a[^>]*>(.*?)</a>")
        page.locator("#tree .name").first.click()
        bench.click("+ Pattern")
        page.keyboard.type("Occupation: (.*)")
        bench.save()
    fields = load_schema(tmp_path / "new.xsd").record.children
    assert [(one.name, one.required) for one in fields] == [
        ("name", True),
        ("father", False),
        ("Place of birth", False),
    ]
    wanted = {
        name: [{k: v for k, v in one.items() if k in ("name", "father")} for one in own] for name, own in TRUTH.items()
    }
    assert records_of(tmp_path / "new.patml", PAGES) == wanted
    assert "<!-- Unfinished: Occupation: (.*) -->" in (tmp_path / "new.patml").read_text()


def test_a_row_is_dragged_above_another(bench, wrapper_file):
    with serving("edit", wrapper_file, PAGES) as address:
        bench.open(address)
        bench.click("Schema")
        rows = bench.page.locator("#schema .row")
        bench.drag_above(rows.nth(2).locator(".handle"), rows.nth(1))
        expect(rows.nth(1).locator(".name")).to_have_value("gender")


def test_fixing_a_rule_by_typing(bench, labelled_wrapper):
    edit_rule(labelled_wrapper, ">Father:", ">Vater:")
    before, page = labelled_wrapper.read_text(), bench.page
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address, RHODA)
        box = bench.box_with(">Vater:")
        right = box.input_value().replace("Vater", "Father")
        box.fill(right + "(")
        expect(page.locator(".row.selected .error")).to_contain_text("parenthesis")
        expect(page.locator(".row.selected .note")).to_have_count(0)
        box.fill(right)
        expect(bench.preview).to_contain_text(FATHER)
        bench.click("Undo")
        expect(bench.preview).not_to_contain_text(FATHER)
        bench.click("Redo")
        page.get_by_label("XML").check()
        expect(bench.preview).to_contain_text("<father>")
        shown = bench.save()
    assert FATHER in shown and "No labelled example breaks" in shown
    assert records_of(labelled_wrapper, PAGES) == TRUTH
    changed = difflib.ndiff(before.splitlines(), labelled_wrapper.read_text().splitlines())
    assert [(one[0], "<!--" in one) for one in changed if one[0] in "+-"] == [("-", True), ("-", False), ("+", False)]


def test_typing_faster_than_the_answers_come(bench, wrapper_file):
    page = bench.page
    with serving("edit", wrapper_file, PAGES) as address:
        bench.open(address, RHODA)
        box = bench.box_with(">Father:")
        box.fill("")
        bench.settle()
        page.evaluate("""() => {
          const send = window.fetch;
          window.asked = 0;
          window.fetch = async (...words) => {
            window.asked++;
            await new Promise(resolve => setTimeout(resolve, 300));
            return send(...words);
          };
        }""")
        box.press_sequentially(typed := r"(.*.*)*\d{9}x", delay=40)
        expect(page.locator(".row.selected .error")).to_contain_text("ran too long")
        bench.settle()
        asked = page.evaluate("window.asked")
        page.wait_for_timeout(1500)
        assert page.evaluate("window.asked") == asked <= len(typed) + 1


def test_review_clicks_and_keys(bench, labelled_wrapper):
    page = bench.page
    with serving("edit", labelled_wrapper, PAGES) as address:
        bench.open(address, RHODA)
        page.frame_locator("#shown").get_by_text(FATHER, exact=True).first.click()
        expect(page.locator("#wrong")).to_have_text("This father is wrong")
        assert page.locator("#tree .row.selected + .children .name").first.input_value() == "father"
        page.keyboard.press("]")
        expect(page.get_by_label("Page", exact=True)).to_have_value("person-07.html")
        bench.box_with("Mother:").fill(">Born<.*?<td[^>]*>(.*?)</tr>")
        bench.click("Review")
        expect(page.locator("#review .doubts tr").nth(1)).to_contain_text("its label is")
        flagged = page.locator("#review .values tr").nth(1).locator(".doubt").first.bounding_box()
        assert flagged["x"] + flagged["width"] <= 1366
        page.locator("#review .doubts tr").nth(1).click()
        assert page.locator("#tree .row.selected .name").first.input_value() == "mother"
        bench.click("Save…")
        expect(page.locator("dialog")).to_contain_text("Labelled examples break")


def test_every_unit_shows_and_can_be_edited(bench, tmp_path):
    (tmp_path / "shop.html").write_text(
        '<script>var shop = {"name": "Wold Teas"};</script><h2>Green</h2><table><tr><th>Price<th>Tea'
        "<tr><td>4,50 €<td>Sencha<tr><td>9,00 €<td>Advert<tr><td>12,00 €<td>Gyokuro</table>",
        "utf-8",
    )
    (wrapper := tmp_path / "shop.patml").write_text(
        """<patml version="2">
          <pattern><row>Tea</row><data name="tea">
            <pattern take="first"><cell>Price</cell><data name="price"/></pattern>
            <pattern take="first"><regex>kind</regex><data name="kind"/></pattern>
            <pattern take="carry"><regex>shop</regex><data name="shop"/></pattern>
          </data></pattern>
        </patml>"""
    )
    with serving("edit", wrapper, tmp_path / "shop.html") as address:
        bench.open(address, "shop.html")
        page = bench.page
        rows = page.locator("#tree .row")
        expect(rows.nth(0).get_by_label("Unit")).to_have_value("row")
        rows.nth(2).locator("textarea").click()
        bench.settle()
        assert bench.lit() == ["4,50 €", "9,00 €", "12,00 €"]
        rows.nth(0).locator("textarea").click()
        bench.click("+ Except")
        page.get_by_label("Exception").fill("Advert")
        rows.nth(3).locator(".name").click()
        rows.nth(3).get_by_label("Type").select_option("number")
        rows.nth(3).get_by_label("Format").select_option(",")
        rows.nth(4).get_by_label("Unit").select_option("element")
        rows.nth(4).locator("textarea").fill("h2 >")
        expect(rows.nth(4).locator(".error")).to_contain_text("not of the form tag.class")
        rows.nth(4).locator("textarea").fill("h2")
        rows.nth(4).get_by_label("Take").select_option("carry")
        rows.nth(6).get_by_label("Unit").select_option("json")
        rows.nth(6).locator("textarea").fill("name")
        expect(page.locator("#preview")).to_contain_text("Wold Teas")
        bench.save()
    assert read_lines(run("extract", wrapper, tmp_path / "shop.html").stdout) == {
        "shop.html": [{"price": price, "kind": "Green", "shop": "Wold Teas"} for price in ("4.50", "12.00")]
    }
    assert '<pattern take="first"><cell>Price</cell>' in wrapper.read_text()


def test_a_page_runs_nothing_and_the_server_answers_only_itself(bench, wrapper_file, tmp_path):
    with hosting(lambda visit: "") as other:
        (tmp_path / "hostile.html").write_text(
            f'<h1>x</h1><script>parent.document.title="ran"</script><img src="{other.url}/a" onerror="alert(1)">'
            f'<style>@import "{other.url}/b"; h1{{background:url({other.url}/c)}}</style>'
        )
        with serving("edit", wrapper_file, tmp_path / "hostile.html") as address:
            bench.open(address, "hostile.html")
            assert (bench.page.title(), other.visits) == ("induce workbench", [])
            assert httpx.get(address, headers={"Host": "evil.test"}).status_code == 403
            assert httpx.post(f"{address}api/save", json={}, headers={"Origin": other.url}).status_code == 403
            assert httpx.get(f"{address}api/source", params={"page": str(wrapper_file)}).status_code == 400

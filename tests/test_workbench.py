"""`induce edit`, through the page alone."""

import difflib
import os
import shutil

import httpx
import pytest
from conftest import DEMO, TRUTH, edit_rule, needs_program, read_lines, run
from playwright.sync_api import expect

from induce.schema import load_schema
from tests.support.editor import chromium
from tests.support.hosts import hosting, serving

pytestmark = [pytest.mark.browser, needs_program("chromium")]
PAGES = DEMO / "pages"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def page(browser):
    errors = []
    tab = browser.context.browser.new_page(viewport={"width": 1400, "height": 820})
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert not errors


def click(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def settle(page):
    page.locator("#rules[aria-busy=false]").wait_for()


def open_at(page, address, name="person-06.html"):
    page.goto(address)
    settle(page)
    page.get_by_label("Page", exact=True).select_option(name)
    settle(page)


def save(page):
    click(page, "Save…")
    expect(page.locator("dialog")).to_be_visible()
    shown = page.locator("dialog").inner_text()
    click(page, "Save")
    expect(page.locator("#status")).to_contain_text("Saved")
    return shown


def extracted(path):
    return read_lines(run("extract", path, PAGES).stdout)


def lit(page):
    return page.evaluate("""() => [...document.getElementById('shown').contentWindow.CSS.highlights]
        .filter(([name]) => name.startsWith('match')).flatMap(([, all]) => [...all].map(String))""")


def box_with(page, text):
    boxes = page.locator("textarea")
    return boxes.nth([text in value for value in boxes.evaluate_all("all => all.map(box => box.value)")].index(True))


@pytest.fixture
def broken(wrapper_file):
    shutil.copyfile(DEMO / "labels.json", wrapper_file.with_suffix(".labels.jsonl"))
    edit_rule(wrapper_file, ">Father:", ">Vater:")
    return wrapper_file


def test_a_schema_and_a_wrapper_from_nothing(page, tmp_path):
    with serving("edit", tmp_path / "new.patml", PAGES) as address:
        page.goto(address)
        page.locator("#schema .name").fill("person")
        for name in ("father", "spare", "name"):
            click(page, "+ Field")
            page.keyboard.type(name)
        rows = page.locator("#schema .row")
        rows.nth(2).locator(".name").click()
        click(page, "Delete")
        rows.nth(2).locator(".handle").drag_to(rows.nth(1), target_position={"x": 50, "y": 2})
        rows.nth(1).get_by_label("optional").uncheck()
        click(page, "Save schema")
        expect(page.locator("#status")).to_contain_text("Saved new.xsd")
        click(page, "Start a blank wrapper")
        page.get_by_label("Page", exact=True).select_option("person-06.html")
        page.locator("textarea").nth(0).press_sequentially("<h1>(.*?)</h1>(?=.*>Sex<)")
        settle(page)
        assert lit(page) == [TRUTH["person-06.html"][0]["name"]]
        page.locator("textarea").nth(1).fill(">Father:.*?<a[^>]*>(.*?)</a>")
        save(page)
    fields = load_schema(tmp_path / "new.xsd").record.children
    assert [(field.name, field.required) for field in fields] == [("name", True), ("father", False)]
    wanted = {
        name: [{k: v for k, v in one.items() if k in ("name", "father")} for one in own] for name, own in TRUTH.items()
    }
    assert extracted(tmp_path / "new.patml") == wanted


def test_fixing_a_rule_by_typing(page, broken):
    before = broken.read_text()
    with serving("edit", broken, PAGES) as address:
        open_at(page, address)
        box = box_with(page, ">Vater:")
        right = box.input_value().replace("Vater", "Father")
        box.fill(right + "(")
        expect(page.locator(".row.selected .error")).to_contain_text("parenthesis")
        box.fill(r"(.*.*)*\d{9}x")
        expect(page.locator(".row.selected .error")).to_contain_text("ran too long")
        box.fill(right)
        expect(page.locator("#preview")).to_contain_text('"father"')
        click(page, "Undo")
        expect(page.locator("#preview")).not_to_contain_text('"father"')
        click(page, "Redo")
        page.get_by_label("XML").check()
        expect(page.locator("#preview")).to_contain_text("<father>")
        shown = save(page)
    assert TRUTH["person-06.html"][0]["father"] in shown and "No labelled example breaks" in shown
    assert extracted(broken) == TRUTH
    assert sum(line[0] in "+-" for line in difflib.ndiff(before.splitlines(), broken.read_text().splitlines())) == 2


def test_fixing_a_rule_by_example(page, broken):
    father = TRUTH["person-06.html"][0]["father"]
    with serving("edit", broken, PAGES) as address:
        open_at(page, address)
        box = page.frame_locator("#shown").get_by_text(father, exact=True).first.bounding_box()
        page.mouse.click(box["x"] + 1, box["y"] + box["height"] / 2)
        page.keyboard.down("Shift")
        page.mouse.click(box["x"] + box["width"] - 1, box["y"] + box["height"] / 2)
        page.keyboard.up("Shift")
        page.get_by_label("Field", exact=True).select_option("father")
        click(page, "Learn")
        expect(page.locator("#preview")).to_contain_text('"father"')
        expect(page.locator("#others").get_by_role("button", name="Use").nth(1)).to_be_visible()
        if folder := os.environ.get("INDUCE_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/workbench.png")
        save(page)
    assert extracted(broken) == TRUTH


def test_review_clicks_keys_and_a_file_that_changed(page, wrapper_file):
    shutil.copyfile(DEMO / "labels.json", wrapper_file.with_suffix(".labels.jsonl"))
    with serving("edit", wrapper_file, PAGES) as address:
        open_at(page, address)
        page.frame_locator("#shown").get_by_text(TRUTH["person-06.html"][0]["father"], exact=True).first.click()
        expect(page.locator("#wrong")).to_have_text("This father is wrong")
        assert page.locator("#tree .row.selected + .children .name").first.input_value() == "father"
        page.keyboard.press("]")
        expect(page.get_by_label("Page", exact=True)).to_have_value("person-07.html")
        box_with(page, ">Father:").fill(">Born<.*?<td[^>]*>(.*?)</tr>")
        click(page, "Review")
        expect(page.locator("#review .doubts tr").nth(1)).to_contain_text("its label is")
        expect(page.locator("#review .values tr").nth(1).locator(".doubt").first).to_be_visible()
        page.locator("#review .doubts tr").nth(1).click()
        assert page.locator("#tree .row.selected .name").first.input_value() == "father"
        wrapper_file.write_text(theirs := wrapper_file.read_text() + "<!-- theirs -->\n")
        click(page, "Save…")
        expect(page.locator("dialog")).to_contain_text("Labelled examples break")
        click(page, "Save")
        expect(page.locator("dialog")).to_contain_text("changed on disk")
        click(page, "Cancel")
    assert wrapper_file.read_text() == theirs


def test_every_unit_shows_and_can_be_edited(page, tmp_path):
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
        open_at(page, address, "shop.html")
        rows = page.locator("#tree .row")
        expect(rows.nth(0).get_by_label("Unit")).to_have_value("row")
        rows.nth(2).locator("textarea").click()
        settle(page)
        assert lit(page) == ["4,50 €", "9,00 €", "12,00 €"]
        rows.nth(0).locator("textarea").click()
        click(page, "+ Except")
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
        if folder := os.environ.get("INDUCE_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/units.png")
        save(page)
    assert read_lines(run("extract", wrapper, tmp_path / "shop.html").stdout) == {
        "shop.html": [{"price": price, "kind": "Green", "shop": "Wold Teas"} for price in ("4.50", "12.00")]
    }
    assert '<pattern take="first"><cell>Price</cell>' in wrapper.read_text()


def test_a_page_runs_nothing_and_the_server_answers_only_itself(page, wrapper_file, tmp_path):
    with hosting(lambda visit: "") as other:
        (tmp_path / "hostile.html").write_text(
            f'<h1>x</h1><script>parent.document.title="ran"</script><img src="{other.url}/a" onerror="alert(1)">'
            f'<style>@import "{other.url}/b"; h1{{background:url({other.url}/c)}}</style>'
        )
        with serving("edit", wrapper_file, tmp_path / "hostile.html") as address:
            open_at(page, address, "hostile.html")
            assert (page.title(), other.visits) == ("induce workbench", [])
            assert httpx.get(address, headers={"Host": "evil.test"}).status_code == 403
            assert httpx.post(f"{address}api/save", json={}, headers={"Origin": other.url}).status_code == 403
            assert httpx.get(f"{address}api/source", params={"page": str(wrapper_file)}).status_code == 400

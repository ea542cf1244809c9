"""Finding each row's page by its values."""

from unittest.mock import patch

import pytest
from conftest import records_of

import induce
from induce.examples.sheets import reading
from induce.examples.sheets.lookup import Lookup
from induce.pages import Page
from induce.reporting import InduceWarning, Quiet
from induce.workbench.project import Project
from induce.workflows.training_sites import TrainingSite
from tests.support.commands import command
from tests.support.sheets import examples_in, facts, read

GOODS = {"Oak stool": "$12.50", "Tin box": "$3.10", "Wool rug": "$88.00", "Desk lamp": "$19.99", "Glass jar": "$4.25"}
SHOP = {f"{name[:3].lower()}.html": facts(name, Price=price) for name, price in GOODS.items()}
LABELS = {f"{name[:3].lower()}.html": [{"name": name, "price": price}] for name, price in GOODS.items()}


def listing(goods):
    return "<ul>" + "".join(f"<li><a>{name}</a> <b>{price}</b></li>" for name, price in goods) + "</ul>"


def sheet(goods):
    return "name,price\n" + "".join(f"{name},{price}\n" for name, price in goods)


def without(pages, name):
    return {key: value for key, value in pages.items() if key != name}


RIVALS = {
    "a list of everything": {"all.html": listing(GOODS.items())},
    "a box of related goods": {"bag.html": facts("Bag", listing(list(GOODS.items())[:2]), Price="$7.00")},
    "a mention": {"bag.html": facts("Bag", "<p>Goes with Tin box, only $3.10</p>", Price="$7.00")},
}


@pytest.mark.parametrize("rival", [*RIVALS.values(), {"zz-copy.html": SHOP["tin.html"]}], ids=[*RIVALS, "a copy"])
def test_a_row_goes_to_its_own_page(tmp_path, rival):
    examples, problems = examples_in(tmp_path, sheet(GOODS.items()), rival | SHOP)
    assert {one.page: one.records for one in examples} == LABELS
    assert not problems and not any(one.partial for one in examples)


@pytest.mark.parametrize("rival", RIVALS.values(), ids=RIVALS)
def test_a_row_whose_page_is_missing_is_not_put_on_another(tmp_path, rival):
    labels, (problem,) = read(tmp_path, sheet(GOODS.items()), rival | without(SHOP, "tin.html"))
    assert labels == without(LABELS, "tin.html") and f"row 3: is only mentioned on {next(iter(rival))}" in problem


def test_the_other_rows_show_where_a_value_must_stand(tmp_path):
    pages = SHOP | {"sale.html": facts("Tin box", Price="$2.00", Was="$3.10")}
    assert read(tmp_path, sheet(GOODS.items()), pages) == (LABELS, [])


def test_a_row_that_fits_pages_that_differ_is_reported(tmp_path):
    labels, (problem,) = read(tmp_path, sheet(GOODS.items()).replace("$3.10", ""), SHOP | {"b.html": facts("Tin box")})
    assert labels == without(LABELS, "tin.html") and "row 3: fits several pages equally (b.html, tin.html)" in problem


def test_a_mistyped_cell_is_named_and_its_row_does_not_teach_that_the_field_is_absent(tmp_path):
    pages = {name: page.replace("</table>", "</table><p>In stock</p>") for name, page in SHOP.items()}
    text = "name,price,state\n" + "".join(f"{name},{price},In stock\n" for name, price in GOODS.items())
    labels, (problem,) = read(tmp_path, text.replace("Tin box", "Tin bo"), pages)
    assert labels.keys() == without(LABELS, "tin.html").keys()
    assert "row 3: 'name' is 'Tin bo', which is not on tin.html. The nearest text is 'Tin box'" in problem


@pytest.mark.parametrize("title", ["page", "URL", "Address"])
def test_a_column_may_hold_the_address_that_a_page_came_from(tmp_path, title):
    pages = {name: f'<link rel="canonical" href="https://shop.test/{name[:3]}/">{page}' for name, page in SHOP.items()}
    rows = (f"http://www.shop.test/{name[:3]},{own[0]['name']},{own[0]['price']}" for name, own in LABELS.items())
    assert read(tmp_path, "\n".join([f"{title},name,price", *rows]), pages) == (LABELS, [])


def test_a_column_called_address_may_be_a_field(tmp_path):
    labels = read(tmp_path, "name,address\nAda,1 High St", {"a.html": facts("Ada", At="1 High St")})
    assert labels == ({"a.html": [{"name": "Ada", "address": "1 High St"}]}, [])


def test_a_page_that_was_renamed_is_found_by_its_values(tmp_path):
    labels, (problem,) = read(tmp_path, "page,name,price\nold-7.html,Tin box,$3.10", SHOP)
    assert labels == {"tin.html": LABELS["tin.html"]} and "row 2: 'old-7.html' is not one of the pages" in problem


WORDS = "Oak Tin Wool Desk Glass Iron Silk Clay".split()
LISTS = {
    f"{kind}.html": [(f"{word} {kind}", f"${7 * at + 10}.{page}5") for at, word in enumerate(WORDS)]
    for page, kind in enumerate(["stool", "box", "rug", "lamp"])
}
LIST_PAGES = {name: f"<h1>Results</h1>{listing(goods)}<p>The end</p>" for name, goods in LISTS.items()}


@pytest.mark.parametrize(
    ("goods", "partial"),
    [
        (LISTS["box.html"], False),
        (sorted(LISTS["box.html"]), False),
        (LISTS["box.html"][1:4], True),
        ([goods[2] for goods in LISTS.values()], True),
    ],
    ids=["all", "sorted by name", "a few", "one from each page"],
)
def test_rows_of_a_list_teach_the_whole_list(tmp_path, goods, partial):
    examples, problems = examples_in(tmp_path, sheet(goods), LIST_PAGES)
    assert not problems and {one.partial for one in examples} == {partial}
    wrapper = induce.learn([Page(*one) for one in LIST_PAGES.items()], tmp_path / "sheet.csv")
    for name, page in LIST_PAGES.items():
        assert [tuple(one.values()) for one in wrapper.run(page).records] == LISTS[name]


def test_rows_that_fill_one_section_are_not_the_whole_list(tmp_path):
    goods = LISTS["box.html"]
    page = f"{listing(goods[:3])}<p>Advert</p>{listing(goods[3:])}".replace("<li>", '<li class="hit">')
    (example,), _ = examples_in(tmp_path, sheet(goods[:3]), {"a.html": page})
    assert example.partial


def test_a_list_that_has_the_values_in_different_records_does_not_fit(tmp_path):
    mixed = listing([("Tin box", "$1.00"), ("Old hat", "$17.15"), ("New hat", "$2.00")])
    labels, _ = read(tmp_path, sheet([("Tin box", "$17.15")]), {"a.html": mixed} | LIST_PAGES)
    assert list(labels) == ["box.html"]


def test_a_long_sheet_opens_few_pages_and_finds_the_rows_that_have_one(tmp_path):
    goods = [(f"{WORDS[at % 8]} model X{at}", f"${at}.50") for at in range(3000)]
    pages = {f"{at}.html": facts(goods[at][0], Price=goods[at][1]) for at in range(0, 3000, 6)}
    with patch.object(reading, "Lookup", wraps=Lookup) as opened:
        labels, problems = read(tmp_path, sheet(goods), pages)
    assert len(labels) == reading.MAX_ROWS_SOUGHT and opened.call_count <= 3 * reading.MAX_ROWS_SOUGHT
    assert all(own[0]["name"].endswith(f"X{name[:-5]}") for name, own in labels.items())
    assert "has 3,000 rows" in problems[0] and "fits no page" in problems[1] and "more rows" in problems[-1]


def test_the_commands_learn_suggest_and_repair_from_a_sheet(tmp_path):
    rows, wrapper = tmp_path / "goods.csv", tmp_path / "site.patml"
    rows.write_text(sheet([*list(GOODS.items())[:3], ("Old hat", "$1.00")]))
    old, new = tmp_path / "old", tmp_path / "new"
    for folder, caption in ((old, "<th>Price:</th>"), (new, "<th>Code:</th><td>A</td></tr><tr><th>Cost:</th>")):
        folder.mkdir()
        for name, page in SHOP.items():
            (folder / name).write_text(page.replace("<th>Price:</th>", caption))
    assert "row 5: fits no page" in command("learn", old, "--examples", rows, "-o", wrapper).stderr
    assert records_of(wrapper, old) == LABELS
    assert command("suggest", old, "--examples", rows, "-n", 1).stdout.split()[0] in ("des.html", "gla.html")
    with pytest.warns(InduceWarning, match="row 5: fits no page"):
        assert records_of(induce.repair(wrapper, new, rows), new) == LABELS


def test_training_and_the_workbench_read_a_sheet(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for name, page in SHOP.items():
        (pages / name).write_text(page)
    (rows := tmp_path / "truth.csv").write_text(sheet(GOODS.items()))
    assert {page.name: one.records for page, one in TrainingSite.at(tmp_path, Quiet()).labelled} == LABELS
    project = Project(tmp_path / "site.patml", pages, None, rows, Quiet())
    assert {one.page: one.records for one in project.exported} == LABELS
    assert project.store.path == tmp_path / "site.labels.jsonl"

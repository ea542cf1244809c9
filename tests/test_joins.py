"""A list's records with those of the pages that they link to, and what `extract` says where it finds none."""

import json

import pytest
from conftest import data, patml, pattern, run

import induce
from induce.errors import WrapperError
from induce.extraction.joining import Joiner
from induce.extraction.reader import prepare
from induce.pages import find_pages
from induce.pages.sources.directory import Directory

ROW = '<li><i><a href="{maker}">Wold</a></i><b><a href="{link}">{title}</a></b><u>{shelf}</u></li>'
TITLE = pattern("<b><a[^>]*>(.*?)</a>", data("title"))
ADDRESS = pattern('<b><a href="(.*?)"', data("link", attributes='attribute="true"'))
DETAIL = patml(data("r", pattern("<h1>(.*?)</h1>", data("title")) + pattern("<p>(.*?)</p>", data("price"))))


def listing(rules):
    others = pattern("<i><a[^>]*>(.*?)</a>", data("maker")) + rules + pattern("<u>(.*?)</u>", data("shelf"))
    return patml(pattern("<li>(.*?)</li>", data("r", others), "all"))


def site(folder=""):
    rows = [("1.html#top", "Sencha gr…"), ("2/", "Keemun"), ("gone.html", "Assam")]
    source = "".join(
        ROW.format(maker="wold.html", link=link, title=title, shelf=n) for n, (link, title) in enumerate(rows)
    )
    sources = {
        "list.html": source,
        "1.html": "<h1>Sencha green</h1><p>12</p>",
        "2/index.html": "<h1>Oolong</h1><p>7</p>",
        "wold.html": "<h1>Wold & Sons</h1>",
    }
    return [induce.Page(folder + name, text) for name, text in sources.items()]


def joiner(wrapper, pages, on=None):
    readers = [prepare(one, pages, None, False, doubts=True)[0] for one in (wrapper, DETAIL)]
    return Joiner(*readers, Directory(find_pages(pages)), on, False)


@pytest.mark.parametrize("folder", ["", "https://teas.test/shop/"])
def test_rows_gain_their_pages_values_and_what_is_amiss_is_doubted(folder):
    pages = site(folder)
    found = joiner(listing(TITLE), pages).read(pages[0])
    assert [(one["title"], one["shelf"], one.get("price")) for one in found.records] == [
        ("Sencha green", "0", "12"),
        ("Oolong", "1", "7"),
        ("Assam", "2", None),
    ]
    assert "it is 'Oolong', and the list has 'Keemun' (and 1 more)" in found.doubts["title"]


def test_a_box_of_related_records_adds_only_those_that_no_list_has():
    related = "".join(ROW.format(maker="", link=link, title="Tea", shelf=9) for link in ("2/", "3.html", "3.html"))
    pages = [*site(), induce.Page("3.html", "<h1>Tea</h1><p>3</p>")]
    pages[1] = induce.Page("1.html", pages[1].source + related)
    assert [one["price"] for one in joiner(listing(TITLE), pages).read(pages[1]).records] == ["3"]


def test_a_row_that_stands_in_two_lists_is_given_once():
    pages = site()
    pages.append(induce.Page("sorted.html", pages[0].source))
    assert [one["title"] for one in joiner(listing(TITLE), pages).read(pages[-1]).records] == ["Assam"]


def test_the_link_may_be_an_address_or_a_field_that_is_named():
    pages = site()
    found = joiner(listing(ADDRESS), pages).read(pages[0])
    assert [one.get("price") for one in found.records] == ["12", "7", None]
    assert "'gone.html' links to none of the other pages" in found.doubts["link"]
    assert {one["title"] for one in joiner(listing(ADDRESS), pages, "Maker").read(pages[0]).records} == {"Wold & Sons"}
    with pytest.raises(WrapperError, match="Use one of: maker, link, shelf"):
        joiner(listing(ADDRESS), pages, "title")
    with pytest.raises(WrapperError, match="Give the linked pages too"):
        joiner(listing(ADDRESS), pages[:1])


@pytest.mark.slow
def test_the_command_joins_and_points_to_crawl(tmp_path):
    (tmp_path / "pages/2").mkdir(parents=True)
    for page in site():
        (tmp_path / "pages" / page.name).write_text(page.source, "utf-8")
    listing(TITLE).save(tmp_path / "list.patml")
    DETAIL.save(tmp_path / "detail.patml")
    done = run("extract", "list.patml", "pages", "--join", "detail.patml", cwd=tmp_path)
    (line,) = (line for line in map(json.loads, done.stdout.splitlines()) if line["records"])
    assert line["records"][0] == {"maker": "Wold", "title": "Sencha green", "shelf": "0", "price": "12"}
    assert "links" not in line and "links of 'title'" in done.stderr and "crawl" not in done.stderr
    assert "induce crawl ADDRESS -o" in run("extract", "detail.patml", "pages/list.html", cwd=tmp_path).stderr
    (tmp_path / "app.html").write_text('<div id="root"></div><script src="app.js"></script>')
    assert "--render" in run("extract", "detail.patml", "pages", "app.html", cwd=tmp_path).stderr

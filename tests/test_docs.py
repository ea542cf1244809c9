"""The manual's examples run, and its links lead somewhere."""

import json
import re

import pytest
from conftest import ROOT, TRUTH, run
from scrapy.http import HtmlResponse

import induce
from induce.schema.xsd import parse_schema
from tests.support import shop

DOCS = ROOT / "docs"


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / name).read_text("utf-8"), re.DOTALL)


@pytest.mark.slow
def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("demo", ".").returncode == 0
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)
    response = HtmlResponse("http://example.test/", body=(tmp_path / "pages/person-06.html").read_bytes())
    assert next(names["People"]().parse(response)) == TRUTH["person-06.html"][0]
    assert len(names["people"]) == len(TRUTH) - 1 and names["born_in"].iloc[0] > 1


def test_the_public_names_are_listed():
    import induce.search

    text = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in (*induce.__all__, *induce.search.__all__) if f"`{name}" not in text] == []


def test_the_patml_and_schema_examples():
    examples = list(zip(*(blocks("patml.md", language) for language in ("xml", "html", "json")), strict=True))
    assert len(examples) == 2
    for wrapper, page, records in examples:
        assert induce.Wrapper.parse(wrapper).run(page).records == json.loads(records)
    assert parse_schema(blocks("examples.md", "xml")[0], DOCS / "book.xsd").field_list() == "title, authors"


def test_the_shop_example(tmp_path):
    for name, language in (("shop.xsd", "xml"), ("teas.csv", "csv")):
        (tmp_path / name).write_text(blocks("shop.md", language)[0], "utf-8")
    pages = shop.pages("https://teas.test/")
    wrapper = induce.learn(pages, tmp_path / "teas.csv", schema=tmp_path / "shop.xsd")
    assert [wrapper.run(page).records[0] for page in pages] == shop.PRODUCTS
    assert json.loads(blocks("shop.md", "json")[0]) in shop.PRODUCTS


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda path: path.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""`induce convert`, on JSON Lines as `extract` wrote them and as people correct them."""

import json

import pyarrow.parquet
import pytest
from conftest import DEMO, run

from induce.errors import ExampleError
from induce.extraction.converting import Saved
from induce.output.links import by_text, in_place
from induce.reporting import Quiet
from induce.schema import Type
from tests.support import shop

FAMILY = [{"father": "Hugh Gale", "children": ["John", "Ann", "John"], "born": "1821"}]
LINKS = [{"father": "/h", "children": ["/j1", "/a", None], "born": None}]


@pytest.mark.parametrize(
    ("corrected", "wanted", "told"),
    [
        (FAMILY[0], LINKS[0], ""),
        ({"children": ["Ann", "John", "Tom", "John"]}, {"children": ["/a", "/j1", None, None]}, ""),
        ({"father": "Hugh Gayle"}, {"father": "/h"}, "keeps the link of 'Hugh Gale'"),
        ({"father": "John Gale"}, {"father": None}, "has no link"),
        ({"children": ["John", "Ann"]}, {"children": [None, "/a"]}, "cannot be told apart"),
        ({"mother": "Hugh Gale"}, {"mother": "/h"}, ""),
        (FAMILY[0] | {"born": "1822"}, LINKS[0], ""),
    ],
)
def test_links_outlast_corrections(corrected, wanted, told):
    heard = []
    assert in_place([corrected], json.loads(json.dumps(by_text(FAMILY, LINKS))), heard.append) == [wanted]
    assert [told in one for one in heard] == [True] * bool(told)


def test_namesakes_keep_their_links_when_their_groups_change_places():
    records = [{"marriages": [{"spouse": name, "children": ["Nils"]} for name in ("Eve", "Ida")]}]
    links = [{"marriages": [{"spouse": None, "children": [link]} for link in ("/1", "/2")]}]
    stated = by_text(records, links)
    for one in (records, links):
        one[0]["marriages"].reverse()
    assert in_place(records, stated, pytest.fail) == links


def saved(tmp_path, text, schema=None):
    (tmp_path / "in.jsonl").write_text(text, "utf-8")
    found = Saved(tmp_path / "in.jsonl", schema)
    return found.record, list(found.extractions(Quiet(), print))


def test_types_are_inferred_and_text_that_was_kept_is_not_guessed(tmp_path):
    rows = [
        '{"price": 1.234, "count": 0, "day": "2025-07-01", "born": 1821, "tags": "one"}',
        '{"price": 1e-05, "count": 3, "day": "2025-07-02", "born": "Mar 1821", "tags": ["a", "b"]}',
        '{"price": "1.234", "count": "1,500", "born": "about 1800"}',
    ]
    record, (found,) = saved(tmp_path, f'{{"page": "a", "records": [{", ".join(rows)}]}}')
    assert [one.type for one in record.children] == [Type.DECIMAL, Type.INTEGER, Type.DAY, None, None]
    assert found.records[0] == {"price": 1.234, "count": 0, "day": "2025-07-01", "born": "1821", "tags": ["one"]}
    assert found.records[2] == {"price": "1.234", "count": 1500, "born": "about 1800"}
    assert ["'price': '1.234' may be" in one for one in found.problems] == [True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no record"),
        (
            '{"page": "a", "records": [{"title": "x"}]}\n{"page": "b", "records": [{"title" "y"}]}',
            "line 2: is not valid",
        ),
        ('{"page": "a", "records": [{"colour": "x"}]}', "line 1: the field 'colour' is not in the schema"),
        ('{"page": "a", "records": [{"stock": 1.5}]}', "line 1: 'stock' is 1.5, no integer"),
        ('{"page": "a", "records": [{"price": 1e999999999}]}', "no decimal"),
        ('{"page": "a", "records": [{"title": "x"}], "links": [1]}', 'line 1: "links" must be'),
        ('{"version": 2, "page": "a", "field": "title", "value": "x"}', "is a correction"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "shop.xsd").write_text(shop.SCHEMA)
    with pytest.raises(ExampleError, match=message):
        saved(tmp_path, text, tmp_path / "shop.xsd")


@pytest.mark.slow
def test_converting_gives_what_extract_would_have(wrapper_file, tmp_path):
    extract, lines = ("extract", wrapper_file, DEMO / "pages"), tmp_path / "people.jsonl"
    run(*extract, "-o", lines)
    assert run("convert", lines, "--format", "gedcom").stdout == run(*extract, "--format", "gedcom").stdout
    assert run("convert", lines, "--format", "jsonl").stdout == lines.read_text("utf-8")
    assert run("convert", lines, "-o", tmp_path / "people.parquet").returncode == 0
    names = [record["name"] for line in lines.read_text("utf-8").splitlines() for record in json.loads(line)["records"]]
    assert pyarrow.parquet.read_table(tmp_path / "people.parquet")["name"].to_pylist() == names
    assert "is one of the inputs" in run("convert", lines, "-o", lines).stderr
    run(*extract, "--no-links", "-o", lines)
    assert "has no links" in run("convert", lines, "--format", "gedcom").stderr

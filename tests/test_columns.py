"""Parquet and SQLite keep nesting and types."""

import sqlite3
from contextlib import closing
from datetime import date

import pyarrow.parquet
import pytest
from conftest import DEMO, TRUTH, run

from induce import Extraction
from induce.errors import OutputError
from induce.output import Format, Writer
from induce.schema import Field, Type

OFFER = Field("offers", (Field("price", type=Type.DECIMAL), Field("sizes", repeats=True, type=Type.INTEGER)), True)
PRODUCT = Field("product", (Field("Page"), Field("sale", (Field("ends", type=Type.DAY), OFFER))))
FOUND = [
    Extraction(
        "a.html",
        [
            {"Page": "x'); DROP TABLE product; \ud83d", "sale": {"ends": "2025-07-01"}},
            {"sale": {"ends": "01/07/2025", "offers": [{"price": 0, "sizes": [38, 40]}, {"price": "1.234"}]}},
        ],
        doubts={"sale.ends": "may be either"},
    ),
    Extraction("b.html", [], doubts={"*": "it gave no record"}),
]


def saved(form, path, found=FOUND, record=PRODUCT):
    writer = Writer(form, record)
    writer.check(path)
    writer.save(map(writer.piece, found), path)
    return path


def query(path, text):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(text).fetchall()


def test_parquet(tmp_path):
    table = pyarrow.parquet.read_table(saved(Format.PARQUET, tmp_path / "out.parquet"))
    assert table.column_names == ["page_", "Page", "sale", "doubts"]
    assert table["sale"].to_pylist() == [
        {"ends": date(2025, 7, 1), "offers": None},
        {"ends": None, "offers": [{"price": 0.0, "sizes": [38, 40]}, {"price": None, "sizes": None}]},
        None,
    ]
    assert table["doubts"].to_pylist()[2] == [{"field": "*", "reason": "it gave no record"}]
    assert pyarrow.parquet.read_table(saved(Format.PARQUET, tmp_path / "out.parquet", [])).schema == table.schema


def test_sqlite(tmp_path):
    path = saved(Format.SQLITE, tmp_path / "out.db")
    assert query(path, "SELECT id, page_, Page, sale_ends FROM product") == [
        (1, "a.html", "x'); DROP TABLE product; \\ud83d", "2025-07-01"),
        (2, "a.html", None, None),
    ]
    assert query(path, "SELECT parent, position, typeof(price) FROM product_sale_offers") == [
        (2, 1, "real"),
        (2, 2, "null"),
    ]
    assert query(path, "SELECT parent, value FROM product_sale_offers_sizes") == [(1, 38), (1, 40)]
    assert query(path, "SELECT page, field FROM doubts") == [("a.html", "sale.ends"), ("b.html", "*")]
    assert query(path, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("name", ["doubts", "sqlite_master", 'a"b', "select"])
def test_sqlite_takes_any_name(name, tmp_path):
    record = Field(name, (Field(name), Field("id"), Field("ID")))
    path = saved(Format.SQLITE, tmp_path / "out.db", [Extraction("a", [{name: "x", "id": "y", "ID": "z"}])], record)
    table = query(path, "SELECT name FROM sqlite_master WHERE type = 'table'")[1][0]
    assert query(path, f'SELECT * FROM "{table}"') == [(1, "a", "x", "y", "z")]


def test_a_database_is_replaced_only_until_someone_changes_it(tmp_path):
    path = saved(Format.SQLITE, tmp_path / "out.db")
    query(path, "SELECT * FROM product")
    query(saved(Format.SQLITE, path), "UPDATE product SET Page = 'mine'")
    with pytest.raises(OutputError, match="was changed or made elsewhere"):
        saved(Format.SQLITE, path)
    assert query(path, "SELECT Page FROM product") == [("mine",), ("mine",)]


@pytest.mark.slow
def test_extract_writes_them_to_a_file_only(wrapper_file, tmp_path):
    extract = ("extract", wrapper_file, DEMO / "pages", "--format")
    assert "Give one with -o" in run(*extract, "parquet").stderr
    assert run(*extract, "sqlite", "-o", tmp_path / "out.db", "--workers", "2").returncode == 0
    wanted = [(page, record["name"]) for page, records in sorted(TRUTH.items()) for record in records]
    assert query(tmp_path / "out.db", "SELECT page, name FROM person") == wanted
    assert sorted(one.name for one in tmp_path.iterdir()) == ["out.db", "site.patml"]

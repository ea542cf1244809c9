"""Merging, renaming and half-built trees, and the rows that stand around a value."""

from pathlib import Path

import pytest
from conftest import DEMO, TRUTH, data, patml, pattern, records_of

from induce.errors import SchemaError
from induce.pages import Page
from induce.pages.document import Document
from induce.pages.rows import rows_around
from induce.pages.template import Template
from induce.patml import Wrapper
from induce.patml.editing.merging import Merger, merged_fields
from induce.patml.editing.preserving import preserving
from induce.schema import to_xsd
from induce.schema.listed import schema_of_fields, spelled
from induce.schema.xsd import parse_schema
from induce.workflows.edits import edited_units
from induce.workflows.renaming import Renaming


def listing(row="<tr>(.*?)</tr>", **rules):
    fields = "".join(pattern(expression, data(name)) for name, expression in rules.items())
    return patml(pattern(row, data("person", fields), "all")).nodes


def spellings(record):
    return [spelled(record, path) for path in record.leaves()]


def test_changes_to_different_fields_of_one_list_are_all_kept():
    merger = Merger()
    base, mine = listing(a="a", b="b", c="c"), listing(a="mine", b="b", c="c")
    theirs = listing("<li>(.*)", a="a", b="theirs", d="d")
    assert merger.nodes(base, mine, theirs) == listing("<li>(.*)", a="mine", b="theirs", d="d")
    assert not merger.conflicts


@pytest.mark.parametrize(("mine_wins", "kept"), [(True, "mine"), (False, "theirs")])
def test_a_field_that_both_changed_is_named(mine_wins, kept):
    merger = Merger(mine_wins)
    merged = merger.nodes(listing(a="a", b="b"), listing(a="mine", b="b"), listing(a="theirs", b="new"))
    assert (merged, merger.conflicts) == (listing(a=kept, b="new"), [("person", "a")])


def test_a_schemas_field_that_one_deleted_and_the_other_changed_stays():
    sides = (schema_of_fields(one).record for one in ("a,b,c", "a,mine", "a,b[],c,theirs"))
    assert sorted(spellings(merged_fields(*sides))) == ["a", "b[]", "mine", "theirs"]


def test_a_renamed_rule_is_still_the_learners(demo_wrapper):
    renamed = Renaming(("birth",), "When born").in_wrapper(demo_wrapper)
    assert records_of(renamed, DEMO / "pages")["person-06.html"][0]["When born"] == TRUTH["person-06.html"][0]["birth"]
    assert not edited_units(renamed)
    assert "When born.date" in [one.name for one in renamed.profile.standards]


def test_a_list_of_fields_as_people_type_it():
    record = schema_of_fields(" Title ,No. of rooms; tags [],\nkids[].name, Kids.age,,title").record
    assert spellings(record) == ["Title", "No. of rooms", "tags[]", "kids[].name", "kids[].age"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(" , ", "give from 1"), ("a,a.b", "'a' is a value"), ("a.b,a", "is a group"), ("[]", "no name for a field")],
)
def test_a_list_of_fields_that_makes_no_schema(text, message):
    with pytest.raises(SchemaError, match=message):
        schema_of_fields(text)


@pytest.mark.parametrize(("fields", "version"), [("title,tags[]", 1), ("Given name,Price (€),1st[].a b", 2)])
def test_a_schema_keeps_names_that_xml_does_not_allow(fields, version):
    text = to_xsd(schema_of_fields(fields))
    assert spellings(parse_schema(text, Path("test.xsd")).record) == fields.split(",")
    assert f'version="{version}">' in text


def test_the_rows_around_a_value_leave_out_what_is_built_otherwise():
    cards = "".join(f"<div class=r{n % 2}><b>Tea {n}</b><i>{n}.50</i></div>" for n in range(3))
    source = f"<div><div><h2>Offers</h2></div>{cards}<div><a href=/>Next</a></div></div>"
    start = source.index("1.50")
    (rows,) = rows_around(Document(Page("a", source)).whole.at(start, start + 4))
    assert [one.text for one in rows.counterparts] == ["0.50", "1.50", "2.50"] and len(rows.every) == 3


def test_a_rule_that_loses_a_level_is_indented_anew():
    inner = pattern("b", data("c"))
    deep, flat = (Wrapper(patml(data("record", rule)).nodes).to_patml() for rule in (pattern("a", inner), inner))
    assert preserving(deep, flat, lambda _: True) == flat


@pytest.mark.parametrize(("orders", "are_captions"), [(["abc"] * 4, True), (["abc", "cab", "bca", "acb"], False)])
def test_common_texts_open_rows_as_captions_only_in_a_fixed_order(orders, are_captions):
    rows = ("".join(f"<tr><td>{word * 4}<td>{number}{word}" for word in order) for number, order in enumerate(orders))
    documents = [Document(Page(own, f"<table>{own}</table>")) for own in rows]
    start = documents[0].source.index("aaaa")
    assert next(rows_around(documents[0].whole.at(start, start + 4))).are_captioned(Template(documents)) == are_captions

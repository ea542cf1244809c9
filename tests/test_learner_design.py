"""What must make no difference to the rules, and what must not be hidden."""

import json
from dataclasses import replace

import pytest
from conftest import DEMO, FIXTURES, demo_examples

import induce
from induce.examples.labels import Example
from induce.examples.training_set import TrainingSet
from induce.learning.matching import Matcher, RegexMatcher
from induce.learning.ordering import in_page_order
from induce.learning.score.names import resemblance
from induce.pages.document import Document
from induce.patml import Pattern
from induce.patml.nodes import walk
from induce.patml_export import wording
from induce.reporting import Quiet
from induce.schema import Field, Schema, load_schema, to_xsd
from induce.workflows.drafting import draft_from_examples
from tests.support.tiny_sites import NAMES, Site

CASES = sorted((FIXTURES / "cases").iterdir())


def expressions(wrapper):
    return sorted(one.text for node in walk(wrapper.nodes) if isinstance(node, Pattern) for one in node.alternatives)


def backwards(node):
    if isinstance(node, list):
        return list(map(backwards, node))
    return {key: backwards(node[key]) for key in reversed(node)} if isinstance(node, dict) else node


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_order_of_a_labels_fields_makes_no_difference(case):
    examples = list(map(json.loads, (case / "examples.jsonl").read_text("utf-8").splitlines()))
    wrappers = [induce.learn(case / "pages", one, reporter=Quiet()) for one in (examples, backwards(examples))]
    assert expressions(wrappers[0]) == expressions(wrappers[1])


def test_the_order_of_a_schemas_fields_makes_no_difference(tmp_path):
    def turned(field):
        return replace(field, children=tuple(map(turned, reversed(field.children))))

    schema = load_schema("genealogy")
    (tmp_path / "turned.xsd").write_text(to_xsd(replace(schema, record=turned(schema.record))), "utf-8")
    wrappers = [
        induce.learn(DEMO / "pages", demo_examples(), schema=one) for one in ("genealogy", tmp_path / "turned.xsd")
    ]
    assert expressions(wrappers[0]) == expressions(wrappers[1])


def test_rewording_the_comments_changes_no_rule(demo_wrapper, monkeypatch):
    for table in (wording.ANCHORS, wording.MOVES):
        for key in table:
            monkeypatch.setitem(table, key, "somewhere")
    reworded = induce.learn(DEMO / "pages", DEMO / "labels.json", schema="genealogy")
    assert "Somewhere." in reworded.to_patml()
    assert expressions(reworded) == expressions(demo_wrapper)


def test_every_kind_of_anchor_and_move_has_words():
    assert (set(wording.ANCHORS), set(wording.MOVES)) == (set(wording.Kind), set(wording.Move))


@pytest.mark.parametrize("name", ["Цена", "Größe", "VIN", "τιμή", "价格", "मूल्य", "السعر", "birthDate"])
def test_a_caption_resembles_the_field_of_its_name_in_any_script(name):
    assert resemblance(f"{name}:", name) == resemblance(name.upper() if name.istitle() else name, name) == 1
    assert resemblance("Weight", name) == 0


def test_an_expression_that_ran_too_long_is_reported(monkeypatch):
    first = Matcher.__missing__

    def overrunning(matcher, fragment):
        matcher.overruns.add("5.html")
        return first(matcher, fragment)

    for kind in (Matcher, RegexMatcher):
        monkeypatch.setattr(kind, "__missing__", overrunning)
    site = Site([(f"<h1>{name}</h1><p>Notes</p>", {"who": name}) for name in NAMES])
    with pytest.warns(UserWarning, match=r"ran too long to be tried on 5\.html"):
        induce.learn(site.pages, site.examples)


@pytest.mark.parametrize("count", [1, 3])
def test_a_record_that_a_correction_emptied_is_no_item(count):
    people = [NAMES[n : n + count] for n in range(4)]
    pages = [
        ("<h1>Guests</h1>" + "".join(f"<li>{one}</li>" for one in own), [{"who": one} for one in own]) for own in people
    ]
    site = Site([*pages, ("<h1>Guests</h1>", [])])
    given = {"0.html": site.truth["0.html"], "1.html": site.truth["1.html"], "4.html": [{}]}
    labelled = [(page, Example(page.name, given[page.name])) for page in site.pages if page.name in given]
    schema = Schema(None, Field("record", (Field("who"),)))
    assert site.read(draft_from_examples(TrainingSet(labelled, site.pages[2:4], schema), Quiet()).wrapper) == site.truth


def test_fields_are_learned_as_they_stand_with_attributes_last():
    page = Document(induce.Page("page.html", '<a href="/ada.html">Ada Gale</a> <i>York</i>'))
    labels = {"town": "York", "link": "/ada.html", "name": "Ada Gale"}
    ordered = in_page_order(Field("record", tuple(map(Field, labels))), [(page, labels)])
    assert [field.name for field in ordered.children] == ["name", "town", "link"]

"""A correction mends its own fault, and leaves the other pages as they were."""

from dataclasses import replace

import pytest

from induce import Wrapper
from induce.examples.inferring import infer_schema
from induce.examples.labels import Correction, Example
from induce.examples.training_set import gather_from
from induce.pages import Page, find_pages
from induce.pages.sources.directory import Directory
from induce.records import Located
from induce.reporting import Quiet, Reporter
from induce.workbench.teaching import Teacher
from induce.workflows.amending.choosing import amendments
from induce.workflows.drafting import draft_from_examples
from induce.workflows.edits import edited_units
from tests.support.households import Households

TOWNS = "Skelby Marwick Otterby Carrow Denholm Thorne Alnby Harwick Belford Norham".split()
# Its second step knows what no label shows: that a year may stand alone.
RULES = r"""<patml version="2"><data name="record"><pattern take="first"><regex>Born(.*?)&lt;/p</regex>
  <pattern take="first"><regex>^[\s\d:]*+(.+)</regex><data name="town"/></pattern>
</pattern></data></patml>"""
USUAL = [f"Born: {1800 + 7 * number} {town}" for number, town in enumerate(TOWNS)] + ["Born: 1790", "Born: 1871"]


def site(odd, value, lines=USUAL):
    """The last pages have the odd lines, and the first of those is corrected."""
    pages = [
        Page(f"{number}.html", f"<h1>No. {number}</h1><p>{line}</p><p>Died: 1900 Leeds</p>")
        for number, line in enumerate([*lines, *odd])
    ]
    page = pages[len(lines)]
    start = page.source.index(value)
    labels = [Example(f"{number}.html", [{"town": TOWNS[number]}]) for number in range(3)]
    labels.append(Correction(page.name, "town", Located(value, (start, start + len(value)))))
    return pages, gather_from(Directory(find_pages(pages)), labels, infer_schema(labels), Quiet())


def towns(wrapper, pages):
    return [next((one["town"] for one in wrapper.run(page).records), None) for page in pages]


def test_a_value_is_trimmed_after_the_old_steps():
    pages, labels = site(["Born: 1850 Eston [4]", "Born: 1852 Yarm [12]"], "Eston")
    new = next(amendments(Wrapper.parse(RULES), labels, ("town",)))
    assert towns(new.wrapper, pages) == [*TOWNS, None, None, "Eston", "Yarm"]
    assert not new.side_effects and r"^[\s\d:]*+(.+)" in new.wrapper.to_patml()


def test_a_typed_rule_that_was_mended_is_still_an_edit():
    _, labels = site(["Born: 1850 Eston [4]"], "Eston")
    taught = Teacher().teach(typed := Wrapper.parse(RULES), labels, ("town",), labels.corrections[0][1])
    assert edited_units(replace(typed, nodes=taught.nodes, profile=taught.profile)) == [("town",)]


@pytest.mark.parametrize("value", ["Newport, Salop", "Newport, Salop--East"])
def test_a_value_that_no_rule_tells_apart_becomes_an_exception(value):
    pages, labels = site([f"Born: 1850 {value}"], value, [f"Born: 1801 {town}, Salop" for town in TOWNS])
    new = next(amendments(Wrapper.parse(RULES.replace(".+", "[^,]+")), labels, ("town",)))
    written = Wrapper.parse(new.wrapper.to_patml())
    assert towns(written, pages) == [*TOWNS, value]
    assert "As corrected" in written.to_patml()


def test_other_changes_that_cannot_be_avoided_are_named():
    value = "Saint Mary by the Long Water in the Parish of Upper Thorne"
    pages, labels = site([value, "Who knows where?", "See overleaf!"], value, USUAL[:10])
    with pytest.warns(UserWarning, match="Correcting 'town' also changed other values, on 1[12].html"):
        draft = draft_from_examples(labels, Reporter())
    assert towns(draft.wrapper, pages)[:11] == [*TOWNS, value]


def test_a_first_rule_divides_the_page_where_whole_labels_do(tmp_path):
    census = Households(tmp_path)
    wanted, directory = census.columns("Surname"), Directory(find_pages(census.pages))
    labels = [Example(name, wanted[name]) for name in ("house-0.html", "house-1.html")]
    labels.append(latest := Correction("house-2.html", "Surname", wanted["house-2.html"][1]["Surname"]))
    new = next(amendments(None, gather_from(directory, labels, infer_schema(labels), Quiet()), ("Surname",), latest))
    assert {name: new.wrapper.run(directory.load(name)).records for name in wanted} == wanted

"""What the learner knows of a domain comes from the schema's frames."""

import pytest

from induce.errors import SchemaError
from induce.examples.hints import hints_by_name
from induce.schema import load_schema, to_xsd
from induce.schema.model import Hints
from tests.support.tiny_sites import DATES, NAMES, Site

SCHEMA = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
<xs:element name="part"><xs:complexType><xs:sequence>
  <xs:element name="batch" type="xs:string" minOccurs="0"/>
  <xs:element name="maker" type="xs:string" minOccurs="0">
    <xs:annotation><xs:appinfo><frame>{}</frame></xs:appinfo></xs:annotation>
  </xs:element>
</xs:sequence></xs:complexType></xs:element></xs:schema>"""
COMPANY = r'<shape name="a company"><![CDATA[[^<\d]* GmbH]]></shape>'


@pytest.fixture
def schema_with(tmp_path):
    def write(frame):
        (tmp_path / "parts.xsd").write_text(SCHEMA.format(frame), "utf-8")
        return tmp_path / "parts.xsd"

    return write


def parts():
    """On the last page, the maker stands alone in the batch's cell."""
    batches, makers = ["4417", "5120", "6033", "7981", ""], ["Alba GmbH", "Birk GmbH", "", "Dorn GmbH", "Esch GmbH"]
    pages = []
    for batch, maker in zip(batches, makers, strict=True):
        cells = f'<td class="batch">{batch or maker}</td>' + f'<td class="maker">{maker}</td>' * bool(batch and maker)
        record = {name: value for name, value in {"batch": batch, "maker": maker}.items() if value}
        pages.append(
            (f"<table><tr><td>{NAMES[len(pages)]}</td>{cells}<td>{NAMES[-len(pages) - 1]}</td></tr></table>", record)
        )
    return Site(pages)


def test_a_frames_shape_tells_a_value_from_its_neighbour(schema_with):
    site = parts()
    assert site.read(site.learn(schema=schema_with(""))) != site.truth
    wrapper = site.learn(schema=schema_with(COMPANY))
    assert site.read(wrapper) == site.truth
    assert "If it is a company" in wrapper.to_patml()


def test_hints_survive_writing(schema_with, tmp_path):
    schema = load_schema(schema_with(COMPANY + '<core name="a form">GmbH</core><leads>von, bei</leads>'))
    assert schema.record.at(("maker",)).frame.hints.leads == ("von", "bei")
    (tmp_path / "copy.xsd").write_text(to_xsd(schema), "utf-8")
    assert load_schema(tmp_path / "copy.xsd").record == schema.record


@pytest.mark.parametrize(("expression", "cause"), [("[a-", "not valid"), ("(GmbH)", "captures a group")])
def test_a_bad_hint_is_explained(schema_with, expression, cause):
    with pytest.raises(SchemaError, match=rf"schema 'parts'.*'maker'.*<shape>.*{cause}"):
        parts().learn(schema=schema_with(f'<shape name="a company">{expression}</shape>'))


def test_a_field_with_no_hints_borrows_those_that_its_values_fit(schema_with):
    hints = hints_by_name(load_schema(schema_with("")), {"batch": DATES, "maker": NAMES})
    assert hints == {"batch": load_schema("genealogy").record.at(("birth", "date")).frame.hints, "maker": Hints()}

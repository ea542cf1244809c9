import pytest
from lxml import etree

from induce.errors import SchemaError
from induce.schema import BUILT_IN, load_schema, to_xsd


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_schema_survives_writing(name, tmp_path):
    schema = load_schema(name)
    (tmp_path / "copy.xsd").write_text(to_xsd(schema))
    etree.XMLSchema(file=str(tmp_path / "copy.xsd"))
    assert load_schema(tmp_path / "copy.xsd").record == schema.record


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ("BirthDate", ("birth", "date")),
        ("birth.date", ("birth", "date")),
        ("Birth date", ("birth", "date")),
        ("Child", ("marriages", "children")),
        ("MARRIAGE_PLACE", ("marriages", "place")),
    ],
)
def test_labels_map_whatever_the_spelling(label, path):
    assert load_schema("genealogy").record.find(label) == [path]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<xs:include schemaLocation="other.xsd"/>', "xs:include is not supported"),
        ('<xs:element name="r" type="xs:string"/>', "has no fields"),
        (
            '<xs:element name="r" type="t"/><xs:complexType name="t"><xs:sequence><xs:element name="a" type="t"/>'
            "</xs:sequence></xs:complexType>",
            "contains itself",
        ),
    ],
)
def test_unusable_schemas_are_explained(content, message, tmp_path):
    (tmp_path / "s.xsd").write_text(f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{content}</xs:schema>')
    with pytest.raises(SchemaError, match=message):
        load_schema(tmp_path / "s.xsd")

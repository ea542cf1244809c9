"""Reading and writing the subset of XML Schema that describes a domain."""

import re
from functools import lru_cache
from importlib.resources import as_file, files
from pathlib import Path
from xml.etree import ElementTree

from lxml import etree

from induce.errors import SchemaError
from induce.files import StrPath, parse_xml, read_xml
from induce.schema.frames import add_frame, read_frame
from induce.schema.model import MAX_DEPTH, MAX_FIELDS, Field, Schema, Type

BUILT_IN = ("genealogy", "cars")
XS = "{http://www.w3.org/2001/XMLSchema}"
OWN = "urn:induce"
_TRUE_NAME = f"{{{OWN}}}name"

_UNSUPPORTED = "include import redefine override attribute attributeGroup any group complexContent".split()
# The first of each is the one that is written.
_BUILT_IN_TYPES = {
    Type.DECIMAL: "decimal double float".split(),
    Type.INTEGER: (
        "integer int long short byte positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger"
        " unsignedInt unsignedLong unsignedShort unsignedByte"
    ).split(),
    Type.DAY: ["date"],
    Type.ADDRESS: ["anyURI"],
}


def load_schema(schema: StrPath | Schema) -> Schema:
    """Load a built-in schema by name, or an XSD file."""
    if isinstance(schema, Schema):
        return schema
    if (name := str(schema).lower()) in BUILT_IN:
        with as_file(files("induce.schema") / f"{name}.xsd") as path:
            return _Reader(path).schema()
    if not Path(schema).is_file():
        raise SchemaError(f"{schema}: no such schema. Give an XSD file or one of: {', '.join(BUILT_IN)}.")
    return _Reader(Path(schema)).schema()


def parse_schema(text: str, path: Path) -> Schema:
    """Read XSD text that has, or will have, a path."""
    return _Reader(path, text).schema()


class _Reader:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.root = read_xml(path, SchemaError) if text is None else parse_xml(text, str(path), SchemaError)
        self.elements = {node.get("name"): node for node in self.root.findall(f"{XS}element")}
        self.types = {node.get("name"): node for node in self.root.findall(f"{XS}complexType")}
        self.simple_types = {node.get("name"): node for node in self.root.findall(f"{XS}simpleType")}
        self.fields_read = 0

    def error(self, node: etree._Element, message: str) -> SchemaError:
        return SchemaError(f"{self.path}, line {node.sourceline}: {message}")

    def schema(self) -> Schema:
        if self.root.tag != f"{XS}schema":
            raise self.error(self.root, "is not an XML Schema. Its root must be <xs:schema>.")
        if self.root.get("targetNamespace"):
            raise self.error(self.root, "records have no namespace. Remove targetNamespace.")
        # Checked before compiling the schema, which would follow an include.
        for node in self.root.iter(*(XS + tag for tag in _UNSUPPORTED)):
            tag = etree.QName(node).localname
            raise self.error(node, f"xs:{tag} is not supported. Describe each field as a nested xs:element.")
        referred = {node.get("ref") for node in self.root.iter(f"{XS}element")}
        records = [node for name, node in self.elements.items() if name not in referred]
        if len(records) != 1:
            raise self.error(self.root, f"has {len(records)} outermost elements. Keep one, for the record.")
        record = self.field(records[0], 0)
        if not record.children:
            raise self.error(records[0], f"'{record.name}' has no fields. Nest an xs:element for each.")
        try:
            etree.XMLSchema(self.root)
        except etree.XMLSchemaParseError as cause:
            raise SchemaError(f"{self.path}: is not a valid XML Schema: {cause}") from None
        return Schema(self.path.stem, Field(record.name, record.children, frame=record.frame))

    def field(self, node: etree._Element, depth: int, optional: bool = False, repeats: bool = False) -> Field:
        self.fields_read += 1
        if depth > MAX_DEPTH or self.fields_read > MAX_FIELDS:
            limit = f"the limit is {MAX_FIELDS} fields, {MAX_DEPTH} deep"
            raise self.error(node, f"the schema contains itself or is too large ({limit}). Flatten it.")
        declared = self.elements.get(node.get("ref"), node)
        content = declared.find(f"{XS}complexType")
        if content is None:
            content = self.types.get(declared.get("type"))
        children = () if content is None else tuple(self.members(content, depth + 1, False, False))
        if len({child.name for child in children}) < len(children):
            raise self.error(node, f"'{declared.get('name')}' has two fields of one name. Use maxOccurs instead.")
        required = not optional and node.get("minOccurs") != "0"
        try:
            frame = read_frame([self.simple_types.get(declared.get("type")), declared], node.get("maxOccurs", "1"))
        except ValueError as cause:
            raise self.error(
                declared, f"the frame of '{declared.get('name')}' {cause}. See docs/examples.md."
            ) from None
        name = declared.get(_TRUE_NAME) or declared.get("name") or ""
        return Field(name, children, repeats or _many(node), required, frame, self.type_of(declared))

    def type_of(self, node: etree._Element) -> Type | None:
        """By the built-in type that an element has, or that its own type narrows."""
        for _depth in range(MAX_DEPTH):
            prefix, _, name = (node.get("type") or node.get("base") or "").rpartition(":")
            if name and node.nsmap.get(prefix or None) == XS.strip("{}"):
                return next((kind for kind, names in _BUILT_IN_TYPES.items() if name in names), None)
            simple = self.simple_types.get(name) if name else node.find(f"{XS}simpleType")
            if simple is None or (restriction := simple.find(f"{XS}restriction")) is None:
                return None
            node = restriction
        return None

    def members(self, group: etree._Element, depth: int, optional: bool, repeats: bool) -> list[Field]:
        fields = []
        for node in group.iterchildren(f"{XS}element", f"{XS}sequence", f"{XS}all", f"{XS}choice"):
            if node.tag == f"{XS}element":
                fields.append(self.field(node, depth, optional, repeats))
            else:
                skippable = optional or node.tag == f"{XS}choice" or node.get("minOccurs") == "0"
                fields += self.members(node, depth, skippable, repeats or _many(node))
        return fields


def _many(node: etree._Element) -> bool:
    return node.get("maxOccurs", "1") not in ("0", "1")


def to_xsd(schema: Schema) -> str:
    """Version 2 has a field whose name XML does not allow, and states that name beside its element's."""
    is_plain = all(element_name(field.name) == field.name for _, field in Field("", (schema.record,)).walk())
    namespaces = {"xs": XS.strip("{}")} | ({} if is_plain else {"induce": OWN})
    root = etree.Element(f"{XS}schema", {"version": "1" if is_plain else "2"}, nsmap=namespaces)
    _add_members(_element(root, schema.record), schema.record)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)


def _element(parent: etree._Element, field: Field) -> etree._Element:
    element = etree.SubElement(parent, f"{XS}element", name=element_name(field.name))
    if element.get("name") != field.name:
        element.set(_TRUE_NAME, field.name)
    return element


def _add_members(element: etree._Element, group: Field) -> None:
    add_frame(element, group.frame)
    sequence = etree.SubElement(etree.SubElement(element, f"{XS}complexType"), f"{XS}sequence")
    for field in group.children:
        child = _element(sequence, field)
        if field.children:
            _add_members(child, field)
        else:
            add_frame(child, field.frame)
            child.set("type", f"xs:{_BUILT_IN_TYPES[field.type][0] if field.type in _BUILT_IN_TYPES else 'string'}")
        if not field.required:
            child.set("minOccurs", "0")
        if field.repeats:
            child.set("maxOccurs", str(field.frame.maximum or "unbounded"))


@lru_cache(maxsize=4096)
def element_name(name: str) -> str:
    """Inferred fields are named by people, who use spaces and marks that XML does not allow."""
    legal = "".join(letter if _is_name(f"a{letter}") else "_" for letter in re.sub(r"[{}:]", "_", name))
    return legal if _is_name(legal) else f"_{legal}"


def _is_name(name: str) -> bool:
    """lxml takes names, such as one with €, that its own schemas and most other parsers refuse."""
    try:
        return ElementTree.fromstring(f"<{name}/>").tag == name
    except (ElementTree.ParseError, UnicodeError):
        return False

"""XML: a <page> for each page, holding records that are each valid against the schema."""

import re
from typing import Any
from urllib.parse import quote

from lxml import etree

from induce.patml import Extraction
from induce.patml.runtime.conversions import is_unread
from induce.patml.writer import NOT_XML
from induce.records import items_of, leaves, written
from induce.schema import Field, Type, dotted
from induce.schema.xsd import OWN, element_name

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<records>\n'
TAIL = "</records>\n"
_HOST = re.compile(r"\w+://[^/?#]*")
_NOT_IN_ADDRESSES = re.compile(r"[][#]|%(?![\dA-Fa-f]{2})")


def page_text(extraction: Extraction, record: Field) -> str:
    page = etree.Element("page", name=NOT_XML.sub("", extraction.page))
    if extraction.engine:
        page.set("engine", NOT_XML.sub("", extraction.engine))
    if guessed := dict.fromkeys(dotted(path) for path, _ in leaves(extraction.model)):
        page.set("from-model", NOT_XML.sub("", " ".join(guessed)))
    for name, reason in (extraction.doubts or {}).items():
        # A record has any name but no namespace, so none can be taken for a doubt.
        doubt = etree.SubElement(page, f"{{{OWN}}}doubt", field=NOT_XML.sub("", name), nsmap={"induce": OWN})
        doubt.text = NOT_XML.sub("", reason)
    for index, values in enumerate(extraction.records):
        spans = extraction.spans[index] if extraction.spans else None
        if record.children:
            _add(page, record, values, spans)
        else:
            _add(page, record, values[record.name], spans and spans[record.name])
    etree.indent(page, level=1)
    return f"  {etree.tostring(page, encoding='unicode')}\n"


def _text(value: Any, field: Field) -> str:
    """A schema's address is stricter than a browser's."""
    text = NOT_XML.sub("", written(value))
    if field.type is not Type.ADDRESS:
        return text
    start = host.end() if (host := _HOST.match(text)) else 0
    parts = text[start:].split("#", 1)
    return text[:start] + "#".join(_NOT_IN_ADDRESSES.sub(lambda found: quote(found[0]), part) for part in parts)


def _add(parent: etree._Element, field: Field, content: Any, spans: Any) -> bool:
    """False if it is left out: a text that is not of its type, or a group that requires such a value."""
    if not field.children and is_unread(content, field):
        return False
    element = etree.SubElement(parent, element_name(field.name))
    if not field.children:
        element.text = _text(content, field)
        if spans:
            element.attrib.update({"start": str(spans[0]), "end": str(spans[1])})
    for member in (member for member in field.children if member.name in content):
        values, places = content[member.name], spans and spans.get(member.name)
        is_list = isinstance(values, list)
        added = [
            _add(element, member, value, places[index] if places and is_list else places)
            for index, value in enumerate(items_of(values))
        ]
        if member.required and not any(added):
            parent.remove(element)
            return False
    return True

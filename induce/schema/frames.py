"""Data frames: the annotations that make a schema an ontology."""

from dataclasses import replace

import regex
from lxml import etree

from induce.schema.model import KINDS, STANDINGS, Frame

XS = "{http://www.w3.org/2001/XMLSchema}"


def read_frame(declarations: list[etree._Element | None], max_occurs: str) -> Frame:
    """The frame of a field, from its type and then its element. Raises ValueError, saying what is wrong."""
    frame = Frame(maximum=int(max_occurs) if max_occurs.isdecimal() and int(max_occurs) > 1 else None)
    for declared in declarations:
        node = None if declared is None else declared.find(f"{XS}annotation/{XS}appinfo/frame")
        if node is None:
            continue
        keywords = [
            " ".join(word.split()) for listed in node.findall("keywords") for word in (listed.text or "").split(",")
        ]
        typical = node.get("typical", str(frame.typical)).replace(",", ".")
        if not regex.fullmatch(r"\d*\.?\d+", typical):
            raise ValueError(f"has typical={typical!r}, which is not a number")
        frame = replace(
            frame,
            kind=_one_of(node, "kind", frame.kind, KINDS),
            stands=_one_of(node, "stands", frame.stands, STANDINGS),
            typical=float(typical),
            keywords=(*frame.keywords, *filter(None, keywords)),
            values=(*frame.values, *((value.text or "").strip() for value in node.findall("value"))),
        )
    return frame


def _one_of(node: etree._Element, name: str, default: str, allowed: tuple[str, ...]) -> str:
    value = node.get(name, default).lower()
    if value not in allowed:
        raise ValueError(f"has {name}={value!r}, which is not one of {', '.join(allowed)}")
    return value


def add_frame(element: etree._Element, frame: Frame) -> None:
    plain = Frame(maximum=frame.maximum)
    if frame == plain:
        return
    holder = etree.SubElement(etree.SubElement(element, f"{XS}annotation"), f"{XS}appinfo")
    stated = [name for name in ("kind", "stands", "typical") if getattr(frame, name) != getattr(plain, name)]
    node = etree.SubElement(holder, "frame", {name: str(getattr(frame, name)) for name in stated})
    if frame.keywords:
        etree.SubElement(node, "keywords").text = ", ".join(frame.keywords)
    for value in frame.values:
        etree.SubElement(node, "value").text = etree.CDATA(value)

"""Importing GEDCOM into a real Gramps, and comparing its tree with the records."""

import gzip
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from induce.records import Record, by_field


def imported(gedcom: Path) -> tuple[str, etree._Element]:
    """What Gramps says of the file, and its own XML of the tree."""
    with tempfile.TemporaryDirectory() as home:
        exported = Path(home, "tree.gramps")
        environment = os.environ | {"GRAMPSHOME": home, "LANG": "C.UTF-8", "LANGUAGE": "en"}
        done = subprocess.run(
            ["gramps", "-i", gedcom, "-e", exported], env=environment, capture_output=True, text=True, check=True
        )
        return done.stdout + done.stderr, etree.fromstring(
            re.sub(rb' xmlns="[^"]*"', b"", gzip.decompress(exported.read_bytes()))
        )


class DatesRead(NamedTuple):
    read: int
    unread: list[str]
    """Those that Gramps keeps as text though they hold a year, or any number of three or four figures."""


def dates_read(tree: etree._Element) -> DatesRead:
    read = sum(len(tree.findall(f"events/event/{tag}")) for tag in ("dateval", "daterange", "datespan"))
    texts = (one.get("val", "") for one in tree.iterfind("events/event/datestr"))
    return DatesRead(read, [text for text in texts if re.search(r"\d{3}", text)])


def _words(text: str) -> list[str]:
    return sorted(re.findall(r"\w+", text))


def compare(tree: etree._Element, records: dict[str, list[Record]]) -> list[str]:
    """What is missing or doubled. A subject is the person of its name who cites its page."""
    nodes = {node.get("handle"): node for node in tree.iterfind(".//*[@handle]")}

    def linked(holders: list[etree._Element], *tags: str) -> list[etree._Element]:
        return [nodes[link.get("hlink")] for holder in holders for link in holder.iterchildren(*tags)]

    def name(person: etree._Element) -> list[str]:
        return _words(" ".join(part.text or "" for part in person.iterfind("name/*")))

    differences = []
    for page, (record,) in ((page, own) for page, own in records.items() if own):
        citing = [
            one
            for one in tree.iterfind("people/person")
            if page in [s.findtext("stitle") for s in linked(linked([one], "citationref"), "sourceref")]
        ]
        # A relative may have the subject's name, and the subject is written first.
        person = [one for one in citing if name(one) == _words(record["name"])]
        families, parents = linked(person, "parentin"), linked(person, "childof")
        events = {(one.findtext("type") or "").lower() for one in linked([*person, *families], "eventref")}
        has = {"father": linked(parents, "father"), "mother": linked(parents, "mother")}
        has |= {
            "marriages.spouse": linked(families, "father", "mother"),
            "marriages.children": linked(families, "childref"),
        }
        fields = by_field(record)
        differences += [] if person else [f"{page}: no such person"]
        for role, people in has.items():
            differences += [
                f"{page}: {role} {value}" for value in fields.get(role, []) if _words(value) not in map(name, people)
            ]
        wanted = {field.split(".")[0].removesuffix("s") for field in fields if field.endswith((".date", ".place"))}
        differences += [f"{page}: {event}" for event in wanted - events]
        if len(person) > 1 + sum(values.count(record["name"]) for field, values in fields.items() if field != "name"):
            differences.append(f"{page}: the subject stands {len(person)} times")
    return differences

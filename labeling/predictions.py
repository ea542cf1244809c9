"""A wrapper's values as Label Studio regions."""

from typing import Any

from induce.pages import Span
from induce.patml import Extraction, Record
from induce.schema import Field, FieldPath, Schema
from labeling.config import CONTROL, OBJECT, label_name
from labeling.offsets import Offsets
from labeling.regions import Result


def region(identifier: str, label: str, counted: Span, text: str = "") -> Result:
    # With empty paths the editor goes by the global offsets, and fills in the rest.
    value: dict[str, Any] = {"start": "", "end": "", "startOffset": 0, "endOffset": 0}
    value |= {"globalOffsets": {"start": counted[0], "end": counted[1]}, "hypertextlabels": [label]}
    if text:
        value["text"] = text
    return {"id": identifier, "from_name": CONTROL, "to_name": OBJECT, "type": "hypertextlabels", "value": value}


def to_results(found: Extraction, schema: Schema, offsets: Offsets) -> list[Result]:
    """A region for each value that the copy shows. In a list, an item's values hang from its first.

    That keeps the wrapper's grouping when the regions are accepted, even for an item that stands in two places.
    """
    results: list[Result] = []

    def add(group: Field, path: FieldPath, content: Record, spans: Record, lead: list[str] | None) -> None:
        for member in (member for name in content for member in group.children if member.name == name):
            is_list = isinstance(content[member.name], list)
            items, places = (one[member.name] if is_list else [one[member.name]] for one in (content, spans))
            inner = (*path, member.name)
            for item, place in zip(items, places, strict=True):
                if isinstance(item, dict):
                    add(member, inner, item, place, [] if member.repeats and len(items) > 1 else lead)
                elif counted := offsets.to_global((place[0], place[1])):
                    results.append(region(f"r{len(results)}", label_name(schema, inner), counted, item))
                    if lead:
                        results[-1]["parentID"] = lead[0]
                    elif lead is not None:
                        lead.append(results[-1]["id"])

    for record, spans in zip(found.records, found.spans or (), strict=True):
        add(schema.record, (), record, spans, [] if len(found.records) > 1 else None)
    return results

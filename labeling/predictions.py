"""A wrapper's values as Label Studio regions."""

from typing import Any

from induce.pages import Span
from induce.pages.document import Document
from induce.records import Located, Record
from induce.schema import Field, FieldPath, Schema
from labeling.config import CONTROL, OBJECT, label_name
from labeling.offsets import Offsets
from labeling.regions import Result, predicted_id

_PLACES_SOUGHT = 200


def region(identifier: str, label: str, counted: Span, text: str = "") -> Result:
    # With empty paths the editor goes by the global offsets, and fills in the rest.
    value: dict[str, Any] = {"start": "", "end": "", "startOffset": 0, "endOffset": 0}
    value |= {"globalOffsets": {"start": counted[0], "end": counted[1]}, "hypertextlabels": [label]}
    if text:
        value["text"] = text
    return {"id": identifier, "from_name": CONTROL, "to_name": OBJECT, "type": "hypertextlabels", "value": value}


def to_results(records: list[Record], schema: Schema, document: Document, offsets: Offsets) -> list[Result]:
    """A region for each located value that the copy shows. Its id keeps the grouping that the wrapper gave it."""
    results: list[Result] = []

    def add(group: Field, path: FieldPath, content: Record, items: tuple[int, ...]) -> None:
        for member in (member for name in content for member in group.children if member.name == name):
            own, inner = content[member.name], (*path, member.name)
            for number, item in enumerate(own if isinstance(own, list) else [own]):
                if isinstance(item, dict):
                    add(member, inner, item, (*items, number) if member.repeats else items)
                elif not member.children and (counted := _shown_at(item, document, offsets)):
                    results.append(region(predicted_id(len(results), items), label_name(schema, inner), counted, item))

    for number, record in enumerate(records):
        add(schema.record, (), record, (number,))
    return results


def _shown_at(value: Located, document: Document, offsets: Offsets) -> Span | None:
    """A value from an attribute or a script is marked where the page's text has it, or accepting would drop it."""
    if counted := offsets.to_global(value.span):
        return counted
    places = document.find(value, *document.whole.span, _PLACES_SOUGHT, whole=True)
    nearest = sorted(places, key=lambda place: abs(place.start - value.span[0]))
    return next(filter(None, (offsets.to_global(place.span) for place in nearest)), None)

"""The two kinds of label: a page's records, and a correction of one value."""

import json
from dataclasses import dataclass
from dataclasses import field as option
from typing import Any

from induce.pages import Page, Span
from induce.records import Located, Record, leaves, map_values
from induce.schema import FieldPath
from induce.schema.listed import steps_of

VERSIONS = ("1", "2")


@dataclass(frozen=True)
class Example:
    """The records that one page holds. With `partial`, the page may hold others too."""

    page: str
    records: list[Record]
    partial: bool = False
    origin: str = option(default="examples", compare=False, repr=False)
    """Where it was read, for messages."""
    content: Page | None = option(default=None, compare=False, repr=False)
    """The page that was labelled, where the examples carry their own copy."""
    stamp: str | None = option(default=None, compare=False, repr=False)
    """When the annotation that it was copied from was last changed."""
    unknown: frozenset[str] = option(default=frozenset(), compare=False, repr=False)
    """The dotted fields of which it says nothing, since only corrections have them."""

    def to_json(self) -> str:
        line: dict[str, Any] = {"page": self.page, "records": self.records}
        if self.partial:
            line["partial"] = True
        if any(isinstance(value, Located) for _, value in leaves(self.records)):
            line["spans"] = map_values(self.records, lambda value: getattr(value, "span", None))
        if self.stamp:
            line["annotated"] = self.stamp
        return json.dumps(line, ensure_ascii=False)


@dataclass(frozen=True)
class Correction:
    """One value that a field has on a page, or must not have. It says nothing of the rest of the page."""

    page: str
    field: str
    """As people type it, with its lists marked. A wrong value of no field stands in a row that is no record."""
    value: str
    is_wrong: bool = False
    row: Span | None = None
    """The record, or the item of a list of groups, that it speaks of, where there may be several."""
    origin: str = option(default="the corrections", compare=False, repr=False)

    @property
    def path(self) -> FieldPath:
        return tuple(name for name, _ in steps_of(self.field)) if self.field else ()

    @property
    def span(self) -> Span | None:
        return self.value.span if isinstance(self.value, Located) else None

    def to_json(self) -> str:
        line = {"version": 2, "page": self.page, "field": self.field, "wrong" if self.is_wrong else "value": self.value}
        line |= {"span": self.span, "row": self.row}
        return json.dumps({key: value for key, value in line.items() if value}, ensure_ascii=False)


Label = Example | Correction

"""What a correction means for a page's records: whether they agree with it, and how they read once they do."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from induce.examples.labels import Correction, Example
from induce.examples.locating import group_extents, marked_place, occurrences
from induce.examples.validating import check_labels
from induce.pages import Span
from induce.pages.document import Document, Fragment
from induce.pages.rows import rows_around
from induce.pages.text import squeeze
from induce.records import Located, Record, leaves, located_leaves, map_values, select
from induce.schema import Field, FieldPath, dotted
from induce.schema.listed import spelled, with_field


def overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])


def checked(document: Document, correction: Correction, record: Field) -> Correction | None:
    """A correction as the schema and today's page spell it. None for a wrong value that the page no longer has."""
    name = spelled(*with_field(record, correction.field)) if correction.field else ""
    correction = replace(correction, page=document.name, field=name)
    if correction.span and squeeze(document.whole.at(*correction.span).text) == squeeze(correction.value):
        return correction
    value = str(correction.value)
    if not correction.is_wrong:
        key = dotted(correction.path)
        example = Example(document.name, [{key: value}], origin=correction.origin)
        value = check_labels(document.page, example).records[0][key]
    if not (places := occurrences(document.whole, value)):
        return None if correction.is_wrong else replace(correction, value=value, row=None)
    if not (near := correction.span or correction.row):
        return replace(correction, value=value)
    # The page may have been saved anew, so that the value and its row have moved.
    place = min(places, key=lambda one: abs(one.start - near[0]))
    row = correction.row
    if row:
        size = row[1] - row[0]
        alone = document.whole.at(*row) if overlap(row, place.span) and not correction.span else place
        row = min((one.own for one in rows_around(place)), key=lambda one: abs(one.size - size), default=alone).span
    return replace(correction, value=Located(value, place.span), row=row)


def latest(corrections: Iterable[Correction]) -> list[Correction]:
    """Without those that a later one takes back."""
    kept: list[Correction] = []
    for one in corrections:
        kept = [*(earlier for earlier in kept if not _takes_back(one, earlier)), one]
    return kept


def _takes_back(later: Correction, earlier: Correction) -> bool:
    if later.page != earlier.page:
        return False
    if not (later.field and earlier.field):
        return later.is_wrong != earlier.is_wrong and overlap(later.row, earlier.row)
    if later.path != earlier.path:
        return False
    is_placed = bool(later.span and earlier.span)
    if later.is_wrong or earlier.is_wrong:
        return later.value == earlier.value and (overlap(later.span, earlier.span) or not is_placed)
    if overlap(later.span, earlier.span):
        return True
    if later.field.endswith("[]"):
        return False
    if later.row and earlier.row:
        return overlap(later.row, earlier.row)
    return "[]" not in later.field


def agrees(records: list[Record], correction: Correction) -> bool:
    """Whether located records are as a correction says."""
    found = list(located_leaves(records))
    if not correction.field:
        return not any(overlap(value.span, correction.row) for _, value in found)
    place = (correction.span or correction.row) if correction.is_wrong else correction.row
    same = (value for path, value in found if path == correction.path and squeeze(value) == squeeze(correction.value))
    return any(not place or overlap(value.span, place) for value in same) != correction.is_wrong


def corrected(document: Document, records: list[Record], record: Field, correction: Correction) -> list[Record]:
    """A copy of a page's records, which need not be located, with a correction made."""
    holder: Record = {"": map_values(records, lambda value: value)}
    page = Field("", (replace(record, name="", repeats=True),))
    _Corrector(document, correction).put(holder, page, ("", *correction.path))
    return list(select(holder[""], lambda *_: True))


class _Corrector:
    def __init__(self, document: Document, correction: Correction) -> None:
        self.page = document.whole
        self.correction = correction
        self.start = next((one.start for one in occurrences(self.page, correction.value, 1)), 0)

    def put(self, content: Record, group: Field, path: FieldPath) -> None:
        member, rest = group.at(path[:1]), path[1:]
        if not member.children:
            self._set(content, member)
        elif not member.repeats:
            self.put(content.setdefault(member.name, {}), member, rest)
        else:
            items = content.setdefault(member.name, [])
            is_innermost = not any(member.at(rest[:depth]).repeats for depth in range(1, len(rest)))
            item = self._in_row(items, rest) if self.correction.row and is_innermost else self._nearest(items, member)
            if item is None:
                items.insert(sum(self._start(one) < self.start for one in items), item := {})
            if rest:
                self.put(item, member, rest)
            else:
                item.clear()

    def _set(self, content: Record, member: Field) -> None:
        new = self.correction.value
        old = content.get(member.name, []) if member.repeats else [content.get(member.name, "")]

        def is_meant(value: str) -> bool:
            if isinstance(value, Located) and isinstance(new, Located):
                return overlap(value.span, new.span)
            return squeeze(value) == squeeze(new)

        kept = [value for value in old if not is_meant(value)]
        if not self.correction.is_wrong:
            kept.insert(sum(self._start(one) < self.start for one in kept) if member.repeats else 0, new)
        content[member.name] = kept if member.repeats else next(filter(None, kept), None)

    def _in_row(self, items: list[Record], path: FieldPath) -> Record | None:
        """The item whose values stand in the row. The corrected one may have come from anywhere, and breaks ties."""
        row = self.page.at(*self.correction.row or (0, 0))

        def share(values: list[str]) -> float:
            return sum(_stands_in(row, value) for value in values) / len(values) if values else 0.0

        def merit(item: Record) -> tuple[float, float]:
            own = share([value for at, value in leaves(item) if at == path])
            others = [value for at, value in leaves(item) if at != path]
            return share(others) if others else own, own

        best = max(items, key=merit, default=None)
        return best if best is not None and merit(best)[0] >= 0.5 else None

    def _nearest(self, items: list[Record], group: Field) -> Record | None:
        """A value joins the item that starts before it, unless it is a list's first field, which opens one."""
        path = self.correction.path
        if self.correction.is_wrong:
            having = [one for one in items if squeeze(self.correction.value) in (squeeze(v) for _, v in leaves(one))]
            items = having or items
        elif group.name and path[-2:] == (group.name, group.children[0].name):
            row = self.page.at(*self.correction.span or (0, 0))
            lacking = [one for one in items if path[-1] not in one or _stands_in(row, one[path[-1]])]
            return min(lacking, key=lambda one: abs(self._start(one) - self.start), default=None)
        earlier = [one for one in items if self._start(one) <= self.start] if len(items) > 1 else items
        return earlier[-1] if earlier else next(iter(items), None)

    def _start(self, node: Any) -> int:
        if starts := [value.span[0] for _, value in located_leaves(node)]:
            return min(starts)
        extents = group_extents(self.page, node)[0] if any(leaves(node)) else []
        return min(extents, key=lambda one: one.size).start if extents else 0


def _stands_in(row: Fragment, value: Any) -> bool:
    if isinstance(value, Located):
        return bool(marked_place(row, value))
    return isinstance(value, str) and bool(occurrences(row, value, 1))

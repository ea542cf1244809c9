"""Dividing an annotation's values among records, or among the items of a list of groups.

Values are joined two at a time, the surest evidence first: what the labeller drew, how the wrapper grouped its
predictions, the name beside a value, and last of all nearness on the page. As in Kruskal's algorithm, a join is
refused if it breaks a rule, which here is that an item has room for one value of each single field.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from induce.pages import Span
from induce.records import Located
from induce.schema import FieldPath
from labeling.regions import Annotation, Region

_LINE_BREAK = re.compile(r"</?(?:br|p|div|li|tr|h[1-6r]|d[dlt]|[ou]l|table|section|blockquote)\b", re.IGNORECASE)
_MENTIONS_SOUGHT = 50


@dataclass(frozen=True, eq=False)
class Placed:
    """A region and its field. A region of a group, or of the record, is a box around values."""

    region: Region
    path: FieldPath
    value: Located

    @classmethod
    def of(cls, annotation: Annotation, region: Region, path: FieldPath) -> "Placed":
        return cls(region, path, Located(annotation.text(region), region.span))


def contains(outer: Region, inner: Region) -> bool:
    return outer is not inner and _holds(outer.span, inner.span)


@dataclass(frozen=True)
class Level:
    """The record, or one list of groups, as the schema has it."""

    path: FieldPath
    lead: FieldPath
    """The field that names an item, as its spouse names a marriage."""
    singles: frozenset[FieldPath]
    depth: int
    """How many lists of groups lie around it, the page's records included."""

    def predicted_item(self, one: Placed) -> int | None:
        return one.region.predicted[self.depth] if self.depth < len(one.region.predicted) else None


@dataclass(eq=False)
class _Item:
    members: list[Placed]
    singles: dict[FieldPath, Located]
    predicted: set[int] = field(default_factory=set)


class Division:
    """With `as_predicted`, values that were accepted from a prediction stay in the items that it gave them."""

    def __init__(self, annotation: Annotation, level: Level, found: Sequence[Placed], as_predicted: bool) -> None:
        self.annotation, self.level = annotation, level
        self.values = [one for one in found if one.path != level.path]
        self.leads = [one for one in self.values if one.path == level.lead]
        self._item = {one: _Item([one], {one.path: one.value} if one.path in level.singles else {}) for one in found}
        unboxed = self._join_drawn(found)
        if as_predicted:
            self._join_predicted(unboxed)
        has_rivals = bool(level.path) and len({one.value for one in self.leads}) > 1
        loose = [one for one in unboxed if has_rivals and level.lead not in self._item[one].singles]
        named = self._named(loose)
        apart = self._apart(loose, named)
        placed = self._join_apart(apart, named)
        self._join_neighbours([one for one in unboxed if one not in placed])
        if level.path:
            self._join_by_lead()
        self.guessed = [one for one in apart if one not in placed]
        """The values that only their order ties to an item, though they stand apart or beside another's name."""
        self.guessed += [one for one, lead in named.items() if self._item[one] is not self._item[lead]]

    @property
    def items(self) -> list[list[Placed]]:
        members: dict[_Item, list[Placed]] = {}
        for one in self.values:
            members.setdefault(self._item[one], []).append(one)
        return list(members.values())

    def _join(self, one: Placed, other: Placed, may: Callable[[_Item, _Item], bool] | None = None) -> bool:
        smaller, larger = sorted((self._item[one], self._item[other]), key=lambda item: len(item.members))
        if smaller is not larger and (not may or may(smaller, larger)):
            larger.members += smaller.members
            larger.singles |= smaller.singles
            larger.predicted |= smaller.predicted
            self._item.update(dict.fromkeys(smaller.members, larger))
        return self._item[one] is self._item[other]

    def _join_drawn(self, found: Sequence[Placed]) -> list[Placed]:
        """Follow boxes, relations and parents. Returns the values that are in no box."""
        by_id = {one.region.id: one for one in found}
        boxes = [one for one in reversed(found) if one.path == self.level.path]
        unboxed = []
        for one in self.values:
            named = (box for box in boxes if box.region.id == one.region.parent)
            around = (box for box in boxes if contains(box.region, one.region))
            if box := next(named, None) or next(around, None):
                self._join(one, box)
            else:
                unboxed.append(one)
        for start, end in self.annotation.relations:
            if start in by_id and end in by_id:
                self._join(by_id[start], by_id[end])
        for one in found:
            if one.region.parent in by_id:
                self._join(one, by_id[one.region.parent], _agree)
        return unboxed

    def _join_predicted(self, unboxed: list[Placed]) -> None:
        heads: dict[int | None, Placed] = {}
        for one in (*self.leads, *unboxed):
            heads.setdefault(self.level.predicted_item(one), one)
        for one in unboxed:
            if (number := self.level.predicted_item(one)) is not None and self._join(one, heads[number], _agree):
                self._item[one].predicted.add(number)

    def _join_apart(self, apart: list[Placed], named: dict[Placed, Placed]) -> set[Placed]:
        """These go by the name beside them, or else one to each lead in turn. Returns those that found a place."""
        placed = {one for one in apart if one in named and self._join(one, named[one], _fit)}
        for path in sorted(self.level.singles):
            own = [one for one in apart if one.path == path]
            if own and len(own) == len(self.leads):
                placed |= {one for one, lead in zip(own, self.leads, strict=True) if self._join(one, lead, _fit)}
        return placed

    def _apart(self, loose: list[Placed], named: dict[Placed, Placed]) -> list[Placed]:
        """Those outside the leads' element, those named above the first lead, and those that stand in a run."""
        if not loose:
            return []
        holder = self.annotation.document.dom.around(self.leads[0].region.span[0], self.leads[-1].region.span[1])
        apart = {one for one in loose if holder and not _holds((holder.start, holder.end), one.region.span)}
        apart |= {one for one in named if one.region.span < self.leads[0].region.span}
        for is_lead, run in groupby(self.values, lambda one: one.path == self.level.lead):
            between = list(run)
            paths = [one.path for one in between]
            if not is_lead and any(paths.count(path) >= len(self.leads) for path in self.level.singles):
                apart.update(one for one in between if one.path in self.level.singles)
        return [one for one in loose if one in apart]

    def _named(self, loose: list[Placed]) -> dict[Placed, Placed]:
        mentions = sorted(self._mentions(), key=lambda mention: mention[0]) if loose else []
        return {one: lead for one in loose if (lead := self._named_beside(one, mentions))}

    def _mentions(self) -> Iterator[tuple[Span, Placed]]:
        """Where the page repeats a lead's text outside every labelled value."""
        document = self.annotation.document
        for lead in {one.value: one for one in reversed(self.leads)}.values():
            for place in document.find(lead.value, *document.whole.span, _MENTIONS_SOUGHT, whole=True):
                if not any(_holds(one.region.span, place.span) for one in self.values):
                    yield place.span, lead

    def _named_beside(self, one: Placed, mentions: list[tuple[Span, Placed]]) -> Placed | None:
        """The only lead that is mentioned on a value's line, or else the last one above it, if no label is as near."""
        own = one.region.span
        holder = self.annotation.document.dom.around(*own)
        for element in holder.lineage() if holder else ():
            near = [(span, lead) for span, lead in mentions if _holds((element.start, element.end), span)]
            labelled = [lead for lead in self.leads if _holds((element.start, element.end), lead.region.span)]
            if any(self._on_one_line(lead.region.span, own) for lead in labelled):
                return None
            if beside := {lead for span, lead in near if self._on_one_line(span, own)}:
                return beside.pop() if len(beside) == 1 else None
            if labelled:
                return None
            if near:
                return next((lead for span, lead in reversed(near) if span < own), near[0][1])
        return None

    def _join_neighbours(self, values: list[Placed]) -> None:
        """Those that share a smaller element go first, then those on one line, and the rest from the page's top."""
        dom = self.annotation.document.dom

        def distance(pair: tuple[Placed, Placed]) -> tuple[int, bool]:
            one, other = pair[0].region.span, pair[1].region.span
            holder = dom.around(one[0], max(one[1], other[1]))
            return -sum(1 for _ in holder.lineage()) if holder else 0, not self._on_one_line(one, other)

        for one, other in sorted(pairwise(values), key=distance):
            self._join(one, other, _fit)

    def _join_by_lead(self) -> None:
        """Items that share their lead's value, and no other field, are one item that stands in two places."""

        def complement(one: _Item, other: _Item) -> bool:
            fields = [{member.path for member in item.members} - {self.level.path} for item in (one, other)]
            is_shared = fields[0] & fields[1] == {self.level.lead}
            return is_shared and not _were_predicted_apart(one, other)

        earlier: dict[str, list[Placed]] = {}
        for lead in self.leads:
            namesakes = earlier.setdefault(lead.value, [])
            if not any(self._join(lead, other, complement) for other in namesakes):
                namesakes.append(lead)

    def _on_one_line(self, one: Span, other: Span) -> bool:
        return not _LINE_BREAK.search(self.annotation.document.source, min(one[1], other[1]), max(one[0], other[0]))


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _agree(one: _Item, other: _Item) -> bool:
    return all(other.singles.get(path, value) == value for path, value in one.singles.items())


def _fit(one: _Item, other: _Item) -> bool:
    """Two rows may hold equal values, so only two regions at one place count as one value."""
    is_free = all(other.singles.get(path, value).span == value.span for path, value in one.singles.items())
    return is_free and not _were_predicted_apart(one, other)


def _were_predicted_apart(one: _Item, other: _Item) -> bool:
    return bool(one.predicted and other.predicted) and one.predicted.isdisjoint(other.predicted)

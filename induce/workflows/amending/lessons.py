"""Sharing the labels out among the parts of pages that one group receives."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from induce.doubts.doubter import Doubter
from induce.examples.correcting import corrected, overlap
from induce.examples.labels import Correction
from induce.examples.locating import occurrences
from induce.examples.picking import most_informative
from induce.learning.fit.items import Item, pair_items
from induce.learning.reader import Reader
from induce.learning.targets import LabelledFragment
from induce.pages.document import Document, Fragment
from induce.pages.rows import rows_around
from induce.patml import Data, Pattern
from induce.patml.editing.grafting import Nodes
from induce.patml.nodes import fields_in
from induce.records import Located, Record, leaves, located_leaves, select
from induce.schema import Field, FieldPath, dotted
from induce.schema.listed import spelled
from induce.workflows.amending.site import Holding, Site, holdings, items_at, nested

_STAND_INS = 3
_ROWS_OF_A_STAND_IN = 20
_ELEMENTS_COMPARED = 3


@dataclass
class Lessons:
    """What is known of one member of a group: a value, a list of values or a list of groups."""

    site: Site
    nodes: Nodes
    home: FieldPath
    node: Data | None
    """One of the group's nodes. None for the page."""
    member: FieldPath
    """From the group."""

    @cached_property
    def group(self) -> Field:
        return self.site.page.at(self.home)

    @cached_property
    def taught(self) -> Field:
        """The member, within the groups that lead to it and with none of their other fields."""
        field = self.group.at(self.member)
        for depth in reversed(range(1, len(self.member))):
            field = replace(self.group.at(self.member[:depth]), children=(field,))
        return field

    @cached_property
    def parts(self) -> dict[Document, list[Holding]]:
        return {one: holdings(self.nodes, self.node, one) for one in self.site.labelled + self.site.unlabelled}

    @cached_property
    def corrections(self) -> dict[Holding, list[Correction]]:
        found: dict[Holding, list[Correction]] = {}
        for one in self.site.corrections:
            if own := self.holding_of(one):
                found.setdefault(own, []).append(one)
        return found

    def holding_of(self, correction: Correction) -> Holding | None:
        parts = self.parts[self.site.documents[correction.page]]
        inside = [part for part in parts if part.has(correction.value)]
        in_row = (part for part in inside or parts if any(overlap(one.span, correction.row) for one in part.pieces))
        return next(in_row, None) or min(inside, key=lambda part: part.fragment.size, default=None)

    def corrected_only(self) -> list[LabelledFragment]:
        return [self._corrected(part, own) for part, own in self.corrections.items()]

    def labelled(self) -> list[LabelledFragment]:
        found = {one.fragment: one for one in self._whole}
        whole = {one.document for one in found}
        found |= {
            part.fragment: self._corrected(part, own)
            for part, own in self.corrections.items()
            if part.fragment.document not in whole
        }
        return [*found.values(), *(() if whole else self._stand_ins())]

    def _own(self, item: Record) -> Record:
        return dict(select(item, lambda path, _: path[: len(self.member)] == self.member))

    def _instances(self, records: list[Record]) -> list[Any]:
        return items_at([{self.site.record.name: records}], self.home)

    @cached_property
    def _whole(self) -> list[LabelledFragment]:
        reader, found = Reader(), []
        ruled = {data.name for data, _ in fields_in(_not_carried(self.node.children if self.node else ()))}
        for page, example in self.site.training_set.labelled:
            if dotted(self.site.path) in example.unknown or not example.records:
                continue
            parts = {one.fragment: one.pieces for one in self.parts[self.site.documents[page.name]]}
            instances = self._instances(example.records)
            if len(parts) == len(instances) == 1:
                found.append(LabelledFragment(next(iter(parts)), self._own(instances[0]), example.partial))
                continue
            # An item is known by the values that this node reads, since a list may stand in two places.
            known = [(Item({name: one[name] for name in ruled & one.keys()} or one), one) for one in instances]
            pairs, unpaired = pair_items(reader, [item for item, _ in known], list(parts), parts.__getitem__)
            whole_of = {id(item): one for item, one in known}
            found += [LabelledFragment(fragment, self._own(whole_of[id(item)])) for fragment, item in pairs]
            if len(pairs) == len(known) and not example.partial:
                found += [LabelledFragment(fragment, {}) for fragment in unpaired]
        return found

    def _read_in(self, part: Holding) -> Record:
        """What the rules now read for the member."""
        instances = self._instances(self.site.found(part.fragment.document))
        if len(self.parts[part.fragment.document]) > 1:
            instances = [one for one in instances if any(part.has(value) for _, value in leaves(one))]
        return self._own(instances[0]) if instances else {}

    def _corrected(self, part: Holding, corrections: list[Correction]) -> LabelledFragment:
        document, member = part.fragment.document, self.group.at(self.member)
        records = [self._read_in(part)] if member.repeats else [{}]
        added = [one.value for one in corrections if not one.is_wrong]
        is_whole = len(added) < len(corrections)
        if member.repeats and not member.children and added and not is_whole:
            if not any(_stand_alike(document, old, new) for _, old in leaves(records) for new in added):
                records = [{}]
            if not records[0] and (siblings := _siblings(part.fragment, added[0])):
                corrections, is_whole = [*(replace(corrections[0], value=one) for one in siblings), *corrections], True
        for one in corrections:
            path = (self.site.record.name, *one.path)[len(self.home) :]
            name, row = spelled(self.group, path), one.row if self.group.at(self.member).children else None
            records = corrected(document, records, self.group, replace(one, field=name, row=row))
        if member.children and added and (touched := self._with_a_new_field(records)):
            return LabelledFragment(part.fragment, touched, True)
        # One item and any number of unknown others would fit nearly any pattern, unless whole labels show the list.
        is_shown = member.repeats and any(one.fields for one in self._whole)
        is_open = not is_whole and (is_shown or len(items_at(records, self.member)) > 1)
        return LabelledFragment(part.fragment, records[0] if records else {}, is_open)

    def _with_a_new_field(self, records: list[Record]) -> Record | None:
        """Only the items that have the field, where the rules read it in no other. The rest may have it too."""
        path = (self.site.record.name, *self.site.path)[len(self.home) + len(self.member) :]
        items = items_at(records, self.member)
        having = [item for item in items if items_at([item], path)]
        if len(items) < 2 or len(having) > len(self.site.corrections):
            return None
        return dict(nested(self.member, having))

    def _stand_ins(self) -> list[LabelledFragment]:
        """A rule that only misses a value, or reads one too many, is trusted where nothing casts doubt on it."""
        wrapper, name = self.site.wrapper, dotted(self.site.path)
        for part, corrections in self.corrections.items():
            added = {one.value for one in corrections if not one.is_wrong}
            read = {value for _, value in leaves(self._read_in(part))}
            if added and (len(added) < len(corrections) or (read and not read & added)):
                return []
        if not wrapper or self.site.path not in wrapper.schema.record.leaves():
            return []
        doubter = Doubter(wrapper)
        found = {one: self.site.found(one) for one in self.site.unlabelled}
        trusted = {
            one.name: select(records, lambda path, _: path == self.site.path)
            for one, records in found.items()
            if name not in doubter.verdict(one.page, records).doubts
        }
        pages = [self.site.documents[page] for page in most_informative(trusted, _STAND_INS)]
        parts = (part for page in pages for part in self.parts[page][:_ROWS_OF_A_STAND_IN])
        return [LabelledFragment(part.fragment, fields) for part in parts if (fields := self._read_in(part))]

    def taken(self) -> tuple[Fragment, ...]:
        """What the other fields read."""
        return tuple(
            document.whole.at(*value.span)
            for document in self.parts
            for path, value in located_leaves(self.site.found(document))
            if path != self.site.path
        )


def _not_carried(nodes: Nodes) -> Nodes:
    return tuple(node for node in nodes if not (isinstance(node, Pattern) and node.carry))


def _stand_alike(document: Document, one: str, other: str) -> bool:
    def build(value: str) -> list[tuple[str, str]]:
        holder = next((place.element for place in occurrences(document.whole, value, 1)), None)
        return [(element.tag, element.classes) for element in (holder.lineage() if holder else ())][:_ELEMENTS_COMPARED]

    return build(one) == build(other)


def _siblings(part: Fragment, value: str) -> list[Located]:
    """The values that stand as one does in the like rows around it."""
    for place in occurrences(part, value, 1):
        for rows in rows_around(place):
            if part.holds(rows.every[0]) and any(one.holds(place) and one.text == value for one in rows.counterparts):
                return [Located(one.text, one.span) for one in rows.counterparts if one.text]
            break
    return []

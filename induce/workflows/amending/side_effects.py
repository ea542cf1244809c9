"""What a new rule changes where nobody corrected the old one.

A rule that gave every whole label is right on most pages, and may owe that to its sibling fields' examples. So a change
elsewhere is welcome only if it is the corrected one over again.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from induce.doubts.forms import forms_of
from induce.doubts.neighbours import neighbours_of
from induce.examples.correcting import overlap
from induce.examples.labels import Correction
from induce.pages.document import Document, Fragment
from induce.patml import Wrapper, located_records
from induce.patml.editing.grafting import Nodes
from induce.records import Located, by_field, located_leaves
from induce.schema import dotted
from induce.schema.listed import LIST
from induce.workflows.amending.site import Site


class _Change(NamedTuple):
    """A value that was gained, lost, or cut otherwise."""

    place: Fragment
    old: Located | None
    new: Located | None

    @property
    def manner(self) -> Hashable:
        source = self.place.document.source
        return tuple(one and frozenset(neighbours_of(source, [one])) for one in (self.old, self.new))

    def is_asked_by(self, correction: Correction) -> bool:
        if correction.page != self.place.document.name:
            return False
        if correction.value in (self.old, self.new):
            return True
        is_replaced = not (self.new or correction.is_wrong or correction.field.endswith(LIST))
        return is_replaced and (not correction.row or overlap(correction.row, self.place.span))


@dataclass
class SideEffects:
    site: Site

    def of(self, nodes: Nodes) -> list[str]:
        """The page of each value that a tree reads otherwise, in a way that no correction asked for."""
        wrapper = Wrapper(nodes)
        differing = (one for one, texts in self._before.items() if self._texts(wrapper, one) != texts)
        changes = [change for one in differing for change in self._changes(one, wrapper)]
        asked = {one.manner for one in changes if any(map(one.is_asked_by, self.site.corrections))}
        return [
            one.place.document.name
            for one in changes
            if one.manner not in asked or (one.new and not one.old and not forms_of([one.new]) <= self._forms)
        ]

    def _texts(self, wrapper: Wrapper, document: Document) -> list[str]:
        """A run without spans is several times as quick, and most pages do not change."""
        return by_field(wrapper.program.run(document.page).records).get(dotted(self.site.path), [])

    @cached_property
    def _before(self) -> dict[Document, list[str]]:
        old = Wrapper(self.site.nodes)
        return {one: self._texts(old, one) for one in self.site.labelled + self.site.unlabelled}

    @cached_property
    def _forms(self) -> frozenset[str]:
        taught = (one.value for one in self.site.corrections if not one.is_wrong)
        return forms_of([*taught, *(text for texts in self._before.values() for text in texts)])

    def _changes(self, document: Document, wrapper: Wrapper) -> Iterator[_Change]:
        records = located_records(wrapper.program.run(document.page, spans=True))
        before = self.site.values(document)
        after = [value for path, value in located_leaves(records) if path == self.site.path]
        # Texts are compared, since a rule may read another copy of the same one.
        same = set(before) & set(after)
        lost, gained = ([one for one in own if one not in same] for own in (before, after))
        for old in lost:
            new = next((one for one in gained if overlap(old.span, one.span)), None)
            gained = [one for one in gained if one is not new]
            yield _Change(document.whole.at(*old.span), old, new)
        yield from (_Change(document.whole.at(*new.span), None, new) for new in gained)

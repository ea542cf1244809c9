"""A wrapper that is being amended, with the labels and pages that it is held to.

Its tree is taken to hang from a nameless group, the page, so that a list of records is a list like any other. A *home*
is the path from there to a group whose parts of the page a field is learned in.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from induce.examples.hints import hints_by_name, keywords_by_name
from induce.examples.inferring import flattened
from induce.examples.labels import Correction
from induce.examples.locating import occurrences
from induce.examples.training_set import TrainingSet
from induce.learning.context import Context, Settings
from induce.learning.rankings import Ranking
from induce.pages import Page
from induce.pages.document import Document, Fragment
from induce.pages.kinds import of_the_kind
from induce.pages.rows import texts_in
from induce.pages.template import Template
from induce.patml import Node, Pattern, Unit, Wrapper, located_records
from induce.patml.editing.grafting import Nodes, gate_of, ungated
from induce.patml.editing.members import routes
from induce.patml.profile import SecondOpinion
from induce.patml.runtime.engines import Run
from induce.patml.runtime.finding import Finder
from induce.patml.units.grids import Line
from induce.records import Located, Record, leaves, located_leaves
from induce.schema import Field, FieldPath


@dataclass(frozen=True, eq=False)
class Holding:
    """A part of a page that a group receives."""

    fragment: Fragment
    line: tuple[Fragment, Line] | None = None

    @property
    def pieces(self) -> list[Fragment]:
        """A column stands in as many places as it has cells."""
        if self.line:
            table, line = self.line
            cells = [table.at(table.start + at[0], table.start + at[1]) for at in line.cells if at]
            return cells if cells[0] == self.fragment else [self.fragment]
        return [self.fragment]

    def has(self, value: str) -> bool:
        if span := getattr(value, "span", None):
            return any(piece.start <= span[0] and span[1] <= piece.end for piece in self.pieces)
        return any(occurrences(piece, value, 1) for piece in self.pieces)


class Variant(NamedTuple):
    """A tree without its gate, and what the learner knew of its new rules."""

    nodes: Nodes
    rankings: tuple[Ranking, ...] = ()
    opinions: tuple[SecondOpinion, ...] = ()
    runners_up: tuple["Variant", ...] = ()
    is_patch: bool = False
    """Whether it keeps steps of the old rule, so that what was known of that still holds."""


def items_at(records: list[Record], path: FieldPath) -> list[Any]:
    """The instances of a field or group in some records, in order."""
    items: list[Any] = records
    for name in path:
        items = [one for item in items if name in item for one in flattened(item[name])]
    return items


def nested(path: FieldPath, value: Any) -> Any:
    """A value within the groups that lead to it."""
    return {path[0]: nested(path[1:], value)} if path else value


def holdings(nodes: Nodes, group: Node | None, document: Document) -> list[Holding]:
    """What the children of one node receive on a page. With no node, that is the page."""
    finder = Finder(Run("", document.page))
    parts = [finder.page]
    for node in next(routes(nodes, group)) if group else ():
        if isinstance(node, Pattern):
            parts = [found for part in parts for found in finder.parts(node, part)]
            for part in parts if any(one.unit is Unit.JSON for one in node.alternatives) else ():
                document.scripts.place_at(part.span)
    page = document.whole
    return [Holding(page.at(*one.span), one.line and (page.at(*one.line[0].span), one.line[1])) for one in parts]


@dataclass
class Site:
    wrapper: Wrapper | None
    training_set: TrainingSet
    path: FieldPath
    """The field, from the record. It is empty where a row was rejected."""
    corrections: list[Correction]
    """Those of the field, the latest last."""
    settings: Settings
    document_of: Callable[[Page], Document]

    def __post_init__(self) -> None:
        self.found = cache(self._found)

    @cached_property
    def record(self) -> Field:
        own = self.training_set.schema.record
        return replace(own, name=self.wrapper.schema.record.name if self.wrapper else own.name, repeats=True)

    @property
    def page(self) -> Field:
        return Field("", (self.record,))

    @cached_property
    def nodes(self) -> Nodes:
        return ungated(self.wrapper.nodes) if self.wrapper else ()

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {page.name: self.document_of(page) for page in self.training_set.pages}

    @cached_property
    def labelled(self) -> list[Document]:
        """The pages that are known to have records."""
        names = [page.name for page, example in self.training_set.labelled if example.records]
        names += [one.page for _, one in self.training_set.corrections] + [one.page for one in self.corrections]
        return [self.documents[name] for name in dict.fromkeys(names)]

    @cached_property
    def unlabelled(self) -> list[Document]:
        """The other pages of their kind."""
        others = [one for page in self.training_set.others if (one := self.documents[page.name]) not in self.labelled]
        if self.wrapper and gate_of(self.wrapper.nodes):
            return [one for one in others if self.is_let_in(one)]
        alike = of_the_kind(self.labelled, others)
        return [one for one in others if one in alike or self.found(one)]

    def is_let_in(self, document: Document) -> bool:
        gate = gate_of(self.wrapper.nodes) if self.wrapper else None
        finder = Finder(Run("", document.page))
        return not gate or bool(finder.parts(gate, finder.page))

    @cached_property
    def _open(self) -> Wrapper | None:
        return Wrapper(self.nodes) if self.nodes else None

    def _found(self, document: Document) -> list[Record]:
        """What the rules read now, located."""
        return located_records(self._open.program.run(document.page, spans=True)) if self._open else []

    def values(self, document: Document) -> list[Located]:
        """What the rules read now for the field."""
        return [value for path, value in located_leaves(self.found(document)) if path == self.path]

    def records_of(self, document: Document) -> list[Record]:
        """A page's whole label, or else what the rules read."""
        own = (example.records for page, example in self.training_set.labelled if page.name == document.name)
        return next(own, None) or self.found(document)

    def context(self, taught: Sequence[tuple[FieldPath, str]] = ()) -> Context:
        """For learning from some values. The other fields' values tell the pages' data from their template."""
        others = (one for one in leaves([self.records_of(one) for one in self.labelled]) if one[0] != self.path)
        rejected = ((self.documents[one.page], one.row) for one in self.corrections if one.row and not one.field)
        no_values = {text.text for document, row in rejected for text in texts_in(document.whole.at(*row))}
        values: dict[str, list[str]] = {}
        for path, value in (*taught, *(one for one in others if one[1] not in no_values)):
            values.setdefault(path[-1], []).append(value)
        schema = self.training_set.schema
        template = Template(self.labelled + self.unlabelled, (value for some in values.values() for value in some))
        hints, keywords = hints_by_name(schema, values), keywords_by_name(schema)
        corrected = self.training_set.corrected
        return Context(template, self.labelled, values, hints, keywords, self.settings, not schema.name, str, corrected)

    def homes(self) -> Iterator[FieldPath]:
        """The lists of groups around the field, from the innermost out to the page."""
        full = (self.record.name, *self.path)
        for depth in reversed(range(len(full) + (not self.path))):
            if not depth or self.page.at(full[:depth]).repeats:
                yield full[:depth]

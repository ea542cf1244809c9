"""What a selection in a page may mean: which field it is, and which row it stands in."""

from dataclasses import dataclass
from functools import cached_property

from induce.examples.correcting import overlap
from induce.pages import Span
from induce.pages.captions import is_marked_as_caption
from induce.pages.document import Fragment
from induce.pages.rows import Rows, rows_around
from induce.pages.tables import CELLS, MAX_HEADER
from induce.pages.template import Template
from induce.patml import Wrapper
from induce.patml.editing.members import data_at
from induce.records import Located
from induce.schema import Field, FieldPath
from induce.workflows.amending.rows import is_list
from induce.workflows.amending.site import Holding, holdings

# Two like things stand side by side on most pages.
_ROWS_OF_A_LIST = 3


@dataclass
class Pointed:
    value: Fragment
    template: Template
    wrapper: Wrapper | None

    @cached_property
    def around(self) -> list[Rows]:
        """The runs of like rows that hold the value, from the likeliest to be records."""
        return sorted(rows_around(self.value), key=lambda one: (not self._may_be_records(one), -len(one.every)))

    def _may_be_records(self, rows: Rows) -> bool:
        return rows.has_several_texts and not rows.are_captioned(self.template)

    @property
    def proposal(self) -> Rows | None:
        """The rows that are taken for records unless the user says otherwise."""
        best = self.around[0] if self.around and not self.wrapper else None
        if best and self._may_be_records(best) and (len(best.every) >= _ROWS_OF_A_LIST or self._header):
            return best
        return None

    def items(self, path: FieldPath) -> list[Holding] | None:
        """What the rules give the record, or a list in it. None if they do not divide it into items."""
        nodes = self.wrapper.nodes if self.wrapper else ()
        groups = data_at(nodes, (self.wrapper.schema.record.name, *path)) if self.wrapper else []
        lists = [group for group in groups if path or is_list(nodes, group)]
        return [one for group in lists for one in holdings(nodes, group, self.value.document)] if lists else None

    def row(self, record: Field, path: FieldPath, chosen: Span | None) -> Span | None:
        """The row that a correction of a field speaks of. `chosen` is what the user says is a record."""
        home = next((path[:end] for end in range(len(path) - 1, 0, -1) if record.at(path[:end]).repeats), ())
        items = self.items(home)
        if items is None:
            likely = (one.own.span for one in self.around if self._may_be_records(one))
            return chosen if not home else None if record.at(path).repeats else next(likely, None)
        value = Located(self.value.text, self.value.span)
        if holding := [piece for item in items if item.has(value) for piece in item.pieces if piece.holds(self.value)]:
            return min(holding, key=lambda one: one.size).span
        # The rules miss this row, if they find its like, or nothing on this page.
        for rows in () if record.at(path).repeats and path else self.around:
            met = [row for row in rows.every[:200] if any(overlap(row.span, one.fragment.span) for one in items[:200])]
            if (met and rows.own not in met) or (not items and self._may_be_records(rows)):
                return rows.own.span
        return None

    @cached_property
    def _header(self) -> str:
        document, holder = self.value.document, self.value.element
        cell = holder.nearest(*CELLS) if holder else None
        above = document.cell_above(cell)
        text = document.content(above).text if above and above is not cell else ""
        is_header = above and (above.tag == "th" or text in self.template.common_texts)
        return text if is_header and len(text) <= MAX_HEADER else ""

    @property
    def name(self) -> str:
        """The column's header or the caption before the value, which is what most people call the field."""
        before = [run for run in self.value.document.runs if run.start < self.value.start][-1:]
        row = self.value.element.nearest("tr") if self.value.element else None
        opens_row = row and all(run.start < row.inner_start for run in before)
        text = self._header if self.proposal or opens_row or self.items(()) else ""
        for run in before if not text else ():
            own = self.value.at(run.start, min(run.end, self.value.start)).text
            if own.endswith(":") or (is_marked_as_caption(run) and run.end <= self.value.start):
                text = own if len(own) <= MAX_HEADER else ""
        return (text or self._header).strip(" :.")

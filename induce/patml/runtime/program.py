"""The standard runtime: from a page to its records."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from induce.pages import Page
from induce.patml.nodes import Data, Node
from induce.patml.runtime import pcre
from induce.patml.runtime.cleaning import SEPARATOR
from induce.patml.runtime.compiler import compile_tree
from induce.patml.runtime.conversions import typed
from induce.patml.runtime.engines import Run
from induce.patml.runtime.finding import Finder
from induce.patml.runtime.interpreter import Interpreter, Watcher
from induce.records import Record, map_values, with_spans
from induce.schema import Field


@dataclass
class Extraction:
    """What a wrapper finds on one page."""

    page: str
    records: list[Record]
    spans: list[Record] | None = None
    """On request: `records` again, with `[start, end]` in the page's source in place of each value."""
    problems: list[str] = field(default_factory=list)
    model: list[Record] | None = None
    """Where a model was used: `records` again, with its confidence in place of each value, or None for a rule's."""
    links: list[Record] | None = None
    """For GEDCOM: `records` again, with the page that each value links to."""
    engine: str | None = None
    """What read the page, where there was a choice."""
    doubts: dict[str, str] | None = None
    """On request: why a dotted field may be wrong. The key `*` stands for the whole page."""
    address: str | None = None
    """For GEDCOM: where the page came from, if that is known and is not its name."""
    title: str | None = None
    """For GEDCOM: the page's own title."""


def located_records(extraction: Extraction) -> list[Record]:
    """The records of an extraction that has spans, with each value located."""
    return list(with_spans(extraction.records, extraction.spans or []))


def with_types(extraction: Extraction, record: Field, page: Page | None = None) -> Extraction:
    """The last step. Labels, drift and doubts come before it, since they speak of the page's own text."""
    if not record.has_types:
        return extraction
    records, unread = typed(extraction.records, record, page)
    return with_reasons(replace(extraction, records=records), unread)


def with_reasons(extraction: Extraction, reasons: dict[str, str]) -> Extraction:
    """A reason against a dotted field is a doubt where doubts were asked for, and else a problem."""
    if extraction.doubts is not None:
        return replace(extraction, doubts=extraction.doubts | reasons)
    return replace(extraction, problems=[*extraction.problems, *as_problems(reasons)])


def as_problems(reasons: dict[str, str]) -> list[str]:
    return [f"'{name}': {reason}." for name, reason in reasons.items()]


def stopped_in(extraction: Extraction) -> list[str]:
    """The problems that name an expression which was stopped."""
    return [problem for problem in extraction.problems if "ran too long" in problem]


class Program:
    """Finds each value as the page's text, whatever its type."""

    def __init__(self, nodes: tuple[Node, ...], record: Field, name: str) -> None:
        self.nodes = nodes
        self.name = name
        self.record = record
        self.page = Field("", (Field(record.name, record.children, repeats=True),))
        self.has_required = any(member.required for _, member in record.walk())

    @cached_property
    def _compiled(self) -> Any:
        return compile_tree(self.nodes, self.page)

    def _quickly(self, run: Run) -> Record | None:
        """None where only the interpreter can say. It also names an expression that runs too long."""
        subject = run.utf8
        if not self._compiled or subject is None or SEPARATOR[:1] in subject:
            return None
        try:
            found: Record = self._compiled(subject, run)
        except pcre.Error:
            run.problems.clear()
            run.stopped.clear()
            return None
        return found

    def run(self, page: Page, spans: bool = False, watch: Watcher | None = None) -> Extraction:
        run = Run(self.name, page)
        found = None if spans or watch else self._quickly(run)
        if is_careful := found is None:
            interpreter = Interpreter(finder := Finder(run), watch)
            found = interpreter.content(Data("", self.nodes), self.page, finder.page)
        records = (found or {}).get(self.record.name, [])
        if self.has_required:
            records = _complete(records, self.record, run)
        if not self.record.children:
            records = [{self.record.name: value} for value in records]
        places = map_values(records, lambda value: list(value.span)) if spans else None
        problems = [*page.problems, *run.problems]
        return Extraction(page.name, map_values(records, str) if is_careful else records, places, problems)


def _complete(items: list[Any], group: Field, run: Run) -> list[Any]:
    """Drop the elements that lack a required field, since the schema allows no such element."""
    kept = []
    for item in items:
        for member in group.children:
            if member.children and member.name in item:
                inner = _complete(item[member.name] if member.repeats else [item[member.name]], member, run)
                if inner:
                    item[member.name] = inner if member.repeats else inner[0]
                else:
                    del item[member.name]
        missing = [member.name for member in group.children if member.required and member.name not in item]
        if missing:
            run.problems.append(
                f"dropped a '{group.name}' that lacks the required field '{missing[0]}'."
                " Make the field optional to keep it."
            )
        elif item:
            kept.append(item)
    return kept

"""Learning one field again from corrections made in the page. The other fields' rules stay as they are."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from induce.doubts.doubter import Doubter
from induce.errors import ExampleError
from induce.examples.labels import Example
from induce.examples.picking import most_informative
from induce.examples.training_set import PAGES_SAMPLED, TrainingSet
from induce.learning.context import Settings
from induce.pages import Page, Span
from induce.pages.text import visible_text
from induce.patml import Node, Record, Wrapper, located_records
from induce.patml.editing.grafting import grafted, unit_of
from induce.records import Located, by_field, located_leaves, select
from induce.reporting import Quiet
from induce.schema import Field, FieldPath, Schema, dotted
from induce.workflows.drafting import draft_from_examples


class Correction(BaseModel):
    page: str
    field: str
    span: Span
    is_wrong: bool = False


@dataclass
class Corrector:
    wrapper: Wrapper | None
    record: Field
    pages: dict[str, Page]
    labelled: list[tuple[Page, Example]]

    def relearn(self, name: str, corrections: list[Correction], passed_over: int) -> tuple[Node, ...]:
        paths = self.record.find(name)
        if len(paths) != 1 or self.record.at(paths[0]).children:
            raise ExampleError(f"'{name}' is not a field. Use one of: {Schema(None, self.record).field_list()}.")
        path, unit = paths[0], unit_of(self.record, paths[0])
        examples = {page.name: example for page, example in self.labelled if example.records}
        own = [one for one in corrections if self.record.find(one.field) == paths and one.page in self.pages]
        for page in dict.fromkeys(one.page for one in own):
            records = self._corrected(self.pages[page], path, [one for one in own if one.page == page])
            examples[page] = Example(page, records, origin="the corrections")
        if not any(dotted(path) in by_field(example.records) for example in examples.values()):
            examples = self._trusted(path) | examples
        # On a list page the other fields show where each record is.
        is_list = any(len(example.records) > 1 for example in examples.values())
        labelled = [
            (self.pages[page], replace(one, records=one.records if is_list else [_only(one.records, unit)]))
            for page, one in examples.items()
        ]
        if not any(dotted(path) in by_field(example.records) for _, example in labelled):
            raise ExampleError(f"Nothing shows what '{name}' should be. Select a right value in a page first.")
        others = [page for page in self.pages.values() if page.name not in examples][:PAGES_SAMPLED]
        training_set = TrainingSet(labelled, others, Schema(None, self.record))
        learned = draft_from_examples(training_set, Quiet(), Settings(passed_over={dotted(path): passed_over})).wrapper
        nodes = grafted(self.wrapper.nodes, learned.nodes, [unit], self.record) if self.wrapper else learned.nodes
        if nodes is None or path not in learned.schema.record.leaves():
            raise ExampleError(f"No rule for '{name}' fits here. Correct it on another page, or type its expression.")
        return nodes

    def _found(self, page: Page) -> list[Record]:
        return located_records(self.wrapper.run(page, spans=True)) if self.wrapper else []

    def _corrected(self, page: Page, path: FieldPath, corrections: list[Correction]) -> list[Record]:
        records = self._found(page)
        for one in corrections:

            def is_kept(its_path: FieldPath, value: Any, span: Span = one.span) -> bool:
                return bool(its_path != path or value.span[1] <= span[0] or span[1] <= value.span[0])

            records = (
                select(records, is_kept) if one.is_wrong or len(records) < 2 else [select(r, is_kept) for r in records]
            )
            if not one.is_wrong:
                label = Located(visible_text(page.source[slice(*one.span)]), one.span)
                holder: Record = {"": records}
                _put(holder, Field("", (replace(self.record, name="", repeats=True),)), ("", *path), label)
        return records

    def _trusted(self, path: FieldPath) -> dict[str, Example]:
        """With no labels, the wrapper's own values stand in for them, where nothing casts doubt on them."""
        found = {}
        if self.wrapper:
            doubter = Doubter(self.wrapper)
            for page in list(self.pages.values())[:PAGES_SAMPLED]:
                records = self._found(page)
                if dotted(path) in by_field(records) and dotted(path) not in doubter.verdict(page, records).doubts:
                    found[page.name] = records
        return {name: Example(name, found[name], origin="the wrapper") for name in most_informative(found, 3)}


def _only(records: list[Record], unit: FieldPath) -> Record:
    return dict(select(records[0], lambda path, _: path[: len(unit)] == unit)) if records else {}


def _start(node: Any) -> int:
    return min((value.span[0] for _, value in located_leaves(node)), default=0)


def _put(content: Record, group: Field, path: FieldPath, label: Any) -> None:
    """Set a value. In a list it joins the item that starts before it, unless it is an item's first field."""
    member = group.at(path[:1])
    if not member.children:
        content[member.name] = sorted([*content.get(member.name, []), label], key=_start) if member.repeats else label
    elif not member.repeats:
        _put(content.setdefault(member.name, {}), member, path[1:], label)
    else:
        items = content.setdefault(member.name, [])
        earlier = [item for item in items if _start(item) <= label.span[0]] or items[:1]
        is_lead = path[1:] == (member.children[0].name,) and (bool(member.name) or len(items) > 1)
        if is_lead:
            lacking = [item for item in items if path[1] not in item]
            earlier = sorted(lacking, key=lambda item: -abs(_start(item) - label.span[0]))
        item = earlier[-1] if earlier else {}
        items += [] if earlier else [item]
        _put(item, member, path[1:], label)
        items.sort(key=_start)

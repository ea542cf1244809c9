"""A wrapper's values over many pages: what is doubtful, and what an edit changes."""

from collections.abc import Iterator
from typing import Any

from induce.doubts.columns import differences
from induce.doubts.doubter import WHOLE_PAGE, Doubter
from induce.doubts.signs import quoted
from induce.drift.observing import Observation
from induce.errors import WrapperError
from induce.examples.labels import Example
from induce.examples.training_set import TrainingSet
from induce.pages import Page
from induce.patml import Wrapper
from induce.patml.runtime.program import stopped_in
from induce.records import by_field
from induce.schema import dotted
from induce.schema.listed import LIST
from induce.workbench.running import placed
from induce.workflows.edits import known_from, sealed
from induce.workflows.summary import agrees_on, fault_in, missed_corrections, wrong_fields

CHANGES_SHOWN = 300
_VALUES_SHOWN = 20
_ABSENCES_SHOWN = 5
# A broken label is no doubt but a known fault, so it ranks above any chance.
_KNOWN = 2.0

Doubts = dict[str, tuple[float, str]]
"""By field, a rank and a reason."""


def _observed(wrapper: Wrapper, pages: list[Page]) -> Iterator[Observation]:
    for page in pages:
        seen = Observation.of(wrapper, page)
        # A runaway expression would cost its whole time limit on every page.
        if stopped := next(iter(stopped_in(seen.extraction)), None):
            raise WrapperError(f"On {page.name}, {placed(stopped)[1]}")
        yield seen


def labelled_fields(labels: TrainingSet) -> set[str]:
    return labels.fields_labelled_whole | {dotted(one.path) for _, one in labels.corrections if one.field}


def review(wrapper: Wrapper, pages: list[Page], labels: TrainingSet) -> dict[str, Any]:
    """A row for each page, and a list of the doubted cells. What is likeliest to be wrong comes first in both."""
    seen = list(_observed(wrapper, pages))
    doubter = Doubter(_with_standards(wrapper, labels))
    examples = {page.name: example for page, example in labels.labelled}
    taught, missed = labelled_fields(labels), missed_corrections(wrapper, labels)
    names = list(dict.fromkeys([*map(dotted, wrapper.schema.record.leaves()), *sorted(taught)]))
    absences = _unchecked_absences(seen, labels)
    doubts, rows = [], {}
    for one in seen:
        page, values = one.page, by_field(one.extraction.records)
        example = examples.get(page.name)
        own = _against_labels(wrapper, page, example, taught) if example else _doubted(doubter, one)
        own = absences.get(page.name, {}) | own
        for _, settled in labels.corrections:
            # A person has seen to a single value. A list may have other faults.
            if settled.page == page.name and not (settled.is_wrong or settled.row or LIST in settled.field):
                own.pop(dotted(settled.path), None)
        own |= {dotted(it.path) or WHOLE_PAGE: (_KNOWN, fault_in(it)) for it in missed if it.page == page.name}
        doubts += [
            (-chance, page.name, name, reason, values.get(name, [])[:_VALUES_SHOWN])
            for name, (chance, reason) in own.items()
        ]
        reasons = {name: reason for name, (_, reason) in own.items()}
        cells = {name: {"values": values.get(name, [])[:_VALUES_SHOWN], "doubt": reasons.get(name)} for name in names}
        rows[page.name] = {"page": page.name, "doubt": reasons.get(WHOLE_PAGE), "cells": cells}
    doubts.sort()
    names = list(dict.fromkeys([*(one[2] for one in doubts if one[2] in names), *names]))
    return {
        "fields": names,
        "coverage": [sum(name in one.values for one in seen) for name in names],
        "rows": [rows[page] for page in dict.fromkeys([*(one[1] for one in doubts), *rows])],
        "doubts": [dict(zip(("page", "field", "reason", "values"), one[1:], strict=True)) for one in doubts],
    }


def _unchecked_absences(seen: list[Observation], labels: TrainingSet) -> dict[str, Doubts]:
    """By page. Pointing at values never says where a field is absent, so a few such pages are worth a look."""
    given = [(page.name, dotted(one.path), one.is_wrong) for page, one in labels.corrections if one.field]
    absences: dict[str, Doubts] = {}
    for name in sorted({name for _, name, is_wrong in given if not is_wrong} - labels.fields_labelled_whole):
        lacking = [one.page.name for one in seen if one.extraction.records and name not in one.values]
        lacking = [page for page in lacking if (page, name, True) not in given]
        reason = f"it is missing on {len(lacking)} of {len(seen)} pages, and no label says that it may be"
        for page in lacking[:_ABSENCES_SHOWN]:
            absences.setdefault(page, {})[name] = (0.0, reason)
    return absences


def _with_standards(wrapper: Wrapper, labels: TrainingSet) -> Wrapper:
    """A wrapper that sets no standard, or none for a new rule, is held to its labels or else to its own values."""
    if wrapper.profile and wrapper.profile.standards and all(one.holders for one in wrapper.profile.standards):
        return wrapper
    return sealed(wrapper, labels.pages, wrapper, known_from(labels, wrapper))


def _doubted(doubter: Doubter, seen: Observation) -> Doubts:
    verdict = doubter.verdict(seen.page, seen.extraction.records)
    return {
        name: (1.0 if name == WHOLE_PAGE else verdict.findings[name].chance, reason)
        for name, reason in verdict.doubts.items()
    }


def _against_labels(wrapper: Wrapper, page: Page, example: Example, taught: set[str]) -> Doubts:
    return {
        name: (_KNOWN, f"its label is {quoted(missed[0])}" if missed else f"{quoted(extra[0])} is not labelled")
        for name, (missed, extra) in wrong_fields(wrapper, page, example).items()
        if name in taught
    }


def changes(wrapper: Wrapper | None, saved: Wrapper | None, pages: list[Page], labels: TrainingSet) -> dict[str, Any]:
    def fields(one: Wrapper | None, page: Page) -> dict[str, list[str]]:
        return by_field(one.program.run(page).records) if one else {}

    changed = []
    for seen in _observed(wrapper, pages) if wrapper else ():
        before, after = fields(saved, seen.page), by_field(seen.extraction.records)
        for name in before | after:
            if before.get(name) != after.get(name):
                changed.append([seen.page.name, name, before.get(name, [])[:10], after.get(name, [])[:10]])
    broken, labelled = [], labels.labelled
    for page, example in labelled:
        before, after, wanted = fields(saved, page), fields(wrapper, page), by_field(example.records)
        for name in wanted | after:
            errors = [_errors(one.get(name, []), wanted.get(name, []), example.partial) for one in (before, after)]
            if errors[1] > errors[0] and any(name in by_field(other.records) for _, other in labelled):
                broken.append([page.name, name, wanted.get(name, [])[:10], after.get(name, [])[:10]])
    for page, one in labels.corrections:
        if wrapper and not agrees_on(wrapper, page, one):
            found = fields(wrapper, page).get(dotted(one.path), [])
            broken.append([page.name, dotted(one.path), ["not " * one.is_wrong + one.value], found[:10]])
    return {
        "changed": changed[:CHANGES_SHOWN],
        "total": len(changed),
        "broken": broken,
        "labelled": len({page for page, _ in labelled} | {page for page, _ in labels.corrections}),
        "pages": len(pages),
    }


def _errors(found: list[str], labelled: list[str], partial: bool) -> int:
    return sum(map(len, differences(found, labelled, partial)))

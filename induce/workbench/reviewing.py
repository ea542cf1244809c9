"""A wrapper's values over many pages: what is doubtful, and what an edit changes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from induce.doubts.columns import differences
from induce.doubts.doubter import WHOLE_PAGE, Doubter
from induce.doubts.signs import quoted
from induce.doubts.standards import Known
from induce.drift.observing import Observation
from induce.errors import WrapperError
from induce.examples.labels import Example
from induce.examples.training_set import PAGES_SAMPLED
from induce.pages import Page
from induce.patml import Wrapper
from induce.records import by_field
from induce.schema import dotted
from induce.workbench.running import placed
from induce.workflows.edits import sealed
from induce.workflows.summary import wrong_fields

CHANGES_SHOWN = 300
_VALUES_SHOWN = 20

Doubts = dict[str, tuple[float, str]]
"""By field, a rank and a reason."""


def _observed(wrapper: Wrapper, pages: list[Page]) -> Iterator[Observation]:
    for page in pages:
        seen = Observation.of(wrapper, page)
        # A runaway expression would cost its whole time limit on every page.
        if stopped := next((problem for problem in seen.extraction.problems if "ran too long" in problem), None):
            raise WrapperError(f"On {page.name}, {placed(stopped)[1]}")
        yield seen


def review(
    wrapper: Wrapper, saved: Wrapper | None, pages: list[Page], labelled: list[tuple[Page, Example]]
) -> dict[str, Any]:
    """A row for each page, and a list of the doubted cells. In both, what is likeliest to be wrong comes first."""
    seen = list(_observed(wrapper, pages))
    doubter = Doubter(_with_standards(wrapper, saved, pages, labelled))
    examples = {page.name: example for page, example in labelled}
    taught = {name for example in examples.values() for name in by_field(example.records)}
    names = list(dict.fromkeys([*map(dotted, wrapper.schema.record.leaves()), *sorted(taught)]))
    doubts, rows = [], {}
    for one in seen:
        page, values = one.page, by_field(one.extraction.records)
        example = examples.get(page.name)
        own = _against_labels(wrapper, page, example, taught) if example else _doubted(doubter, one)
        doubts += [
            (-chance, page.name, name, reason, values.get(name, [])[:_VALUES_SHOWN])
            for name, (chance, reason) in own.items()
        ]
        reasons = {name: reason for name, (_, reason) in own.items()}
        cells = [{"values": values.get(name, [])[:_VALUES_SHOWN], "doubt": reasons.get(name)} for name in names]
        rows[page.name] = {"page": page.name, "doubt": reasons.get(WHOLE_PAGE), "cells": cells}
    doubts.sort()
    return {
        "fields": names,
        "coverage": [sum(name in one.values for one in seen) for name in names],
        "rows": [rows[page] for page in dict.fromkeys([*(one[1] for one in doubts), *rows])],
        "doubts": [dict(zip(("page", "field", "reason", "values"), one[1:], strict=True)) for one in doubts],
    }


def _with_standards(
    wrapper: Wrapper, saved: Wrapper | None, pages: list[Page], labelled: list[tuple[Page, Example]]
) -> Wrapper:
    """A wrapper whose file sets no standard is held to its labels, or else to its own values on the other pages."""
    wrapper = replace(wrapper, profile=saved.profile if saved else None)
    if wrapper.profile and wrapper.profile.standards:
        return wrapper
    known = [Known(page, example.records, example.partial) for page, example in labelled]
    return sealed(wrapper, pages[:PAGES_SAMPLED], wrapper, known)


def _doubted(doubter: Doubter, seen: Observation) -> Doubts:
    verdict = doubter.verdict(seen.page, seen.extraction.records)
    return {
        name: (1.0 if name == WHOLE_PAGE else verdict.findings[name].chance, reason)
        for name, reason in verdict.doubts.items()
    }


def _against_labels(wrapper: Wrapper, page: Page, example: Example, taught: set[str]) -> Doubts:
    """These are no doubts but known faults, so they stand above all."""
    return {
        name: (2.0, f"its label is {quoted(missed[0])}" if missed else f"{quoted(extra[0])} is not labelled")
        for name, (missed, extra) in wrong_fields(wrapper, page, example).items()
        if name in taught
    }


def changes(
    wrapper: Wrapper, saved: Wrapper | None, pages: list[Page], labelled: list[tuple[Page, Example]]
) -> dict[str, Any]:
    def fields(one: Wrapper | None, page: Page) -> dict[str, list[str]]:
        return by_field(one.run(page).records) if one else {}

    changed = []
    for seen in _observed(wrapper, pages):
        before, after = fields(saved, seen.page), by_field(seen.extraction.records)
        for name in before | after:
            if before.get(name) != after.get(name):
                changed.append([seen.page.name, name, before.get(name, [])[:10], after.get(name, [])[:10]])
    broken = []
    for page, example in labelled:
        before, after, wanted = fields(saved, page), fields(wrapper, page), by_field(example.records)
        for name in wanted | after:
            errors = [_errors(one.get(name, []), wanted.get(name, []), example.partial) for one in (before, after)]
            if errors[1] > errors[0] and any(name in by_field(other.records) for _, other in labelled):
                broken.append([page.name, name, wanted.get(name, [])[:10], after.get(name, [])[:10]])
    return {
        "changed": changed[:CHANGES_SHOWN],
        "total": len(changed),
        "broken": broken,
        "labelled": len(labelled),
        "pages": len(pages),
    }


def _errors(found: list[str], labelled: list[str], partial: bool) -> int:
    return sum(map(len, differences(found, labelled, partial)))

"""A wrapper's values over many pages: what is doubtful, and what an edit changes."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any

from induce.drift.observing import Observation, doubt, kind_of
from induce.errors import WrapperError
from induce.examples.reading import Example
from induce.pages import Page
from induce.pages.text import squeeze
from induce.patml import Wrapper
from induce.records import by_field
from induce.schema import dotted
from induce.workbench.running import placed

CHANGES_SHOWN = 300


def _observed(wrapper: Wrapper, pages: list[Page]) -> Iterator[Observation]:
    for page in pages:
        seen = Observation.of(wrapper, page)
        # A runaway expression would cost its whole time limit on every page.
        if stopped := next((problem for problem in seen.extraction.problems if "ran too long" in problem), None):
            raise WrapperError(f"On {page.name}, {placed(stopped)[1]}")
        yield seen


def review(wrapper: Wrapper, saved: Wrapper | None, pages: list[Page]) -> dict[str, Any]:
    """A row for each page, those with the most doubts first."""
    seen = list(_observed(wrapper, pages))
    names = list(map(dotted, wrapper.schema.record.leaves()))
    profile = saved.profile if saved else None
    rows: list[dict[str, Any]] = [{"page": one.page.name, "cells": []} for one in seen]
    coverage = []
    for name in names:
        values = [str(value.text) for one in seen for value in one.values.get(name, ())]
        kinds = Counter(map(kind_of, values))
        usual_length = median(map(len, values or [""]))
        coverage.append(sum(name in one.values for one in seen))
        field = profile.field(name) if profile else None
        for row, one in zip(rows, seen, strict=True):
            own = one.values.get(name, [])
            doubts = [doubt(value, field, profile) for value in own] if profile and field else []
            doubts += ["is unlike this field's other values" for v in own if 12 * kinds[kind_of(v.text)] < len(values)]
            doubts += ["is much longer than the others" for value in own if len(value.text) > 3 * usual_length + 15]
            doubts += ["has a stray mark at its edge" for value in own if {value.text[0], value.text[-1]} & set(",;:|")]
            if not own and one.values and coverage[-1] >= 0.96 * len(seen):
                doubts.append("is missing, though nearly every page has it")
            row["cells"].append(
                {"values": [value.text for value in own][:20], "doubt": next(filter(None, doubts), None)}
            )
    rows.sort(key=lambda row: -sum(bool(cell["doubt"]) for cell in row["cells"]))
    return {"fields": names, "coverage": coverage, "rows": rows}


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
    got, wanted = (Counter(map(squeeze, values)) for values in (found, labelled))
    return (wanted - got).total() + (0 if partial else (got - wanted).total())

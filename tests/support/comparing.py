"""Comparisons that let a later version add to what a release gave, and take nothing away."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import induce


def by_page(found: Iterable[Any]) -> dict[str, Any]:
    """The records of extractions, or of JSON lines, by the file name of their page."""
    pairs = ((one["page"], one["records"]) if isinstance(one, dict) else (one.page, one.records) for one in found)
    return {Path(page).name: records for page, records in pairs}


def with_keys_of(old: list[Any], new: list[Any]) -> list[Any]:
    """The new lines, without the keys that have been added since the old ones were written."""
    return [{key: line.get(key) for key in model} for model, line in zip(old, new, strict=True)]


def reproduces(wrapper: induce.Wrapper | Path, pages: Path, examples: list[Any]) -> bool:
    """Whether a wrapper gives its own examples back, which any learner must achieve."""
    found = by_page(induce.extract(wrapper, pages))
    return bool(examples) and all(
        found[one["page"]][: len(one["records"]) if one.get("partial") else None] == one["records"] for one in examples
    )


@dataclass
class Listener(induce.Reporter):
    problems: list[str] = field(default_factory=list)
    steps: list[tuple[str, int, int | None]] = field(default_factory=list)

    def problem(self, message: str) -> None:
        self.problems.append(message)

    def progress(self, task: str, done: int, total: int | None) -> None:
        self.steps.append((task, done, total))

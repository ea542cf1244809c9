"""Learning a wrapper, and checking it with the runtime that will run it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from induce.errors import ExampleError
from induce.examples.training_set import TrainingSet
from induce.files import StrPath
from induce.learning.learner import learn_rules
from induce.learning.study import Settings
from induce.patml import Wrapper
from induce.patml_export import export
from induce.reporting import Reporter
from induce.schema import dotted
from induce.workflows.edits import HEADING, edited_units, sealed, with_edits, wrapper_to_update
from induce.workflows.summary import FieldSummary, summarise


@dataclass
class LearnResult:
    wrapper: Wrapper
    fields: list[FieldSummary]
    disputes: dict[str, dict[str, float]] = field(default_factory=dict)
    """For unlabelled pages, the fields whose best rules disagree there, each with a weight up to 1."""
    kept: list[str] = field(default_factory=list)
    """The fields whose rules a person edited."""


def learn_from_examples(
    training_set: TrainingSet, reporter: Reporter, settings: Settings | None = None, edited: Wrapper | None = None
) -> LearnResult:
    """Learn, keep whatever a person changed in `edited`, and check the result on the examples."""
    taught = draft_wrapper(training_set, reporter, settings)
    wrapper = with_edits(taught.wrapper, edited, training_set.schema.record) if edited else taught.wrapper
    taught.wrapper = sealed(wrapper, training_set.pages, edited)
    taught.fields = summarise(taught.wrapper, training_set)
    by_hand = set(map(dotted, edited_units(edited))) if edited else set()
    for summary in taught.fields:
        if (summary.has_rule or summary.name not in by_hand) and (problem := summary.problem()):
            reporter.problem(problem)
    return taught


def learn_into(path: StrPath, teacher: Callable[[Wrapper | None], LearnResult], force: bool = False) -> LearnResult:
    """Learn and save. Unless forced, the teacher is given the file's wrapper if a person has edited it."""
    edited = None if force else wrapper_to_update(path)
    taught = teacher(edited)
    # The file may have been edited while the learner ran.
    if not force and (latest := wrapper_to_update(path)) != edited:
        taught = teacher(edited := latest)
    taught.kept = [dotted(unit) for unit in edited_units(edited)] if edited else []
    taught.wrapper.save(path, overwrite=True)
    return taught


def draft_wrapper(training_set: TrainingSet, reporter: Reporter, settings: Settings | None = None) -> LearnResult:
    schema = training_set.schema
    started = count()

    def advance(name: str) -> None:
        total = len(schema.record.leaves())
        reporter.progress("Learning", min(next(started), total - 1), total)

    with no_collection():
        rules = learn_rules(training_set.labelled, training_set.others, schema, settings, advance)
        nodes = export(rules.tree, rules.site, schema.record)
    if not nodes:
        raise ExampleError(
            f"{training_set.labelled[0][1].origin}: no rule fits these labels. Check that each field marks the same"
            " thing on every page."
        )
    return LearnResult(Wrapper(nodes, schema.name, (_heading(training_set),)), [], rules.disputes)


def _heading(training_set: TrainingSet) -> str:
    return (
        f"{HEADING}{len(training_set.labelled)} labelled and {len(training_set.others)} other pages."
        " A <pattern> hands the first group of its <regex> to its children, and a <data> names what it receives."
    )


@contextmanager
def no_collection() -> Iterator[None]:
    """The search makes millions of tuples that live to its end, and scanning them would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

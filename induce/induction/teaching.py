"""Learning a wrapper, and checking it with the runtime that will run it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from induce.errors import ExampleError
from induce.files import StrPath
from induce.induction.edits import HEADING, edited_units, sealed, with_edits, wrapper_to_update
from induce.induction.material import Material
from induce.induction.summary import FieldSummary, summarise
from induce.learning.learner import learn_rules
from induce.learning.study import Settings
from induce.patml import Wrapper
from induce.patml_export import export
from induce.reporting import Reporter
from induce.schema import dotted


@dataclass
class Taught:
    wrapper: Wrapper
    fields: list[FieldSummary]
    disputes: dict[str, dict[str, float]] = field(default_factory=dict)
    """For unlabelled pages, the fields whose best rules disagree there, each with a weight up to 1."""
    kept: list[str] = field(default_factory=list)
    """The fields whose rules a person edited."""


def teach(
    material: Material, reporter: Reporter, settings: Settings | None = None, edited: Wrapper | None = None
) -> Taught:
    """Learn, keep whatever a person changed in `edited`, and check the result on the examples."""
    taught = rules_for(material, reporter, settings)
    wrapper = with_edits(taught.wrapper, edited, material.schema.record) if edited else taught.wrapper
    taught.wrapper = sealed(wrapper, material.pages, edited)
    taught.fields = summarise(taught.wrapper, material)
    by_hand = set(map(dotted, edited_units(edited))) if edited else set()
    for summary in taught.fields:
        if (summary.has_rule or summary.name not in by_hand) and (problem := summary.problem()):
            reporter.problem(problem)
    return taught


def teach_into(path: StrPath, teacher: Callable[[Wrapper | None], Taught], force: bool = False) -> Taught:
    """Learn and save. Unless forced, the teacher is given the file's wrapper if a person has edited it."""
    edited = None if force else wrapper_to_update(path)
    taught = teacher(edited)
    # The file may have been edited while the learner ran.
    if not force and (latest := wrapper_to_update(path)) != edited:
        taught = teacher(edited := latest)
    taught.kept = [dotted(unit) for unit in edited_units(edited)] if edited else []
    taught.wrapper.save(path, overwrite=True)
    return taught


def rules_for(material: Material, reporter: Reporter, settings: Settings | None = None) -> Taught:
    schema = material.schema
    started = count()

    def advance(name: str) -> None:
        total = len(schema.record.leaves())
        reporter.progress("Learning", min(next(started), total - 1), total)

    with no_collection():
        rules = learn_rules(material.labelled, material.others, schema, settings, advance)
        nodes = export(rules.tree, rules.site, schema.record)
    if not nodes:
        raise ExampleError(
            f"{material.labelled[0][1].origin}: no rule fits these labels. Check that each field marks the same"
            " thing on every page."
        )
    return Taught(Wrapper(nodes, schema.name, (_heading(material),)), [], rules.disputes)


def _heading(material: Material) -> str:
    return (
        f"{HEADING}{len(material.labelled)} labelled and {len(material.others)} other pages."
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

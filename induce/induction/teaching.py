"""Learning a wrapper, and checking it with the runtime that will run it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from induce.errors import ExampleError
from induce.files import StrPath
from induce.induction.edits import HEADING, edited_units, sealed, with_edits, wrapper_to_update
from induce.induction.material import Material, gather
from induce.induction.summary import FieldSummary, summarise
from induce.learning.examples import Examples
from induce.learning.learner import learn_rules
from induce.learning.study import Settings
from induce.pages import Pages
from induce.patml import Wrapper
from induce.patml_export import export
from induce.reporting import Quiet, Reporter
from induce.schema import dotted


@dataclass
class Taught:
    wrapper: Wrapper
    fields: list[FieldSummary]
    disputes: dict[str, dict[str, float]] = field(default_factory=dict)
    """For unlabelled pages, the fields whose best rules disagree there, each with a weight up to 1."""
    kept: list[str] = field(default_factory=list)
    """The fields whose rules a person edited."""


def learn(
    pages: Pages, examples: Examples, *, schema: StrPath | None = None, reporter: Reporter | None = None
) -> Wrapper:
    """Learn a wrapper for a site's pages from a few examples. Fields that it cannot learn are reported."""
    reporter = reporter or Reporter()
    return teach(gather(pages, examples, schema, reporter), reporter).wrapper


def teach(
    material: Material, reporter: Reporter, settings: Settings | None = None, edited: Wrapper | None = None
) -> Taught:
    """Learn, keep whatever a person changed in `edited`, and check the result on the examples."""
    taught = rules_for(material, reporter, settings)
    wrapper = with_edits(taught.wrapper, edited, material.schema.record) if edited else taught.wrapper
    taught.wrapper = sealed(wrapper, material.pages, edited)
    taught.fields = summarise(taught.wrapper, material)
    for summary in taught.fields:
        if problem := summary.problem():
            reporter.problem(problem)
    return taught


def teach_into(path: StrPath, material: Material, reporter: Reporter, force: bool = False) -> Taught:
    """Learn and save. Unless forced, the rules that a person edited in the file stay."""
    edited = None if force else wrapper_to_update(path)
    taught = teach(material, reporter, edited=edited)
    # The file may have been edited while the learner ran.
    if not force and (latest := wrapper_to_update(path)) != edited:
        taught = teach(material, Quiet(), edited=latest)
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

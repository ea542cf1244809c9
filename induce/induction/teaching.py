"""Learning a wrapper, and checking it with the runtime that will run it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

from induce.errors import ExampleError
from induce.files import StrPath
from induce.induction.material import Material, gather
from induce.induction.summary import FieldSummary, summarise
from induce.learning.examples import Examples
from induce.learning.learner import learn_rules
from induce.learning.study import Settings
from induce.pages import Pages
from induce.patml import Wrapper
from induce.patml.wrapper import checksum_of
from induce.patml_export import export
from induce.reporting import Reporter


@dataclass
class Taught:
    wrapper: Wrapper
    fields: list[FieldSummary]
    disputes: dict[str, dict[str, float]] = field(default_factory=dict)
    """For unlabelled pages, the fields whose best rules disagree there, each with a weight up to 1."""


def learn(
    pages: Pages, examples: Examples, *, schema: StrPath | None = None, reporter: Reporter | None = None
) -> Wrapper:
    """Learn a wrapper for a site's pages from a few examples. Fields that it cannot learn are reported."""
    reporter = reporter or Reporter()
    return teach(gather(pages, examples, schema, reporter), reporter).wrapper


def teach(material: Material, reporter: Reporter, settings: Settings | None = None) -> Taught:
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
    wrapper = sealed(Wrapper(nodes, schema.name, (_heading(material),)))
    fields = summarise(wrapper, material)
    for summary in fields:
        if problem := summary.problem():
            reporter.problem(problem)
    return Taught(wrapper, fields, rules.disputes)


def sealed(wrapper: Wrapper) -> Wrapper:
    """The wrapper as it reads back from its file, marked as not edited."""
    text = replace(wrapper, checksum=None).to_patml()
    return Wrapper.parse(replace(wrapper, checksum=checksum_of(text)).to_patml())


def _heading(material: Material) -> str:
    return (
        f"Learned from {len(material.labelled)} labelled and {len(material.others)} other pages."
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

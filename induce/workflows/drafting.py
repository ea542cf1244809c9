"""A draft: the wrapper that the learner writes, before a person's edits are put back and it is checked."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from math import prod

from induce.doubts.standards import Beliefs
from induce.errors import ExampleError
from induce.examples.training_set import TrainingSet
from induce.learning.context import Settings
from induce.learning.learner import learn_rules
from induce.learning.rankings import Ranking
from induce.patml import Wrapper
from induce.patml.profile import SecondOpinion
from induce.patml_export import export, export_bare
from induce.reporting import Reporter
from induce.schema import dotted
from induce.workflows.edits import HEADING


@dataclass(frozen=True)
class Draft:
    wrapper: Wrapper
    training_set: TrainingSet
    rankings: tuple[Ranking, ...] = ()
    opinions: tuple[SecondOpinion, ...] = ()
    is_from_model: bool = False
    """Whether its labels are a model's guesses, which it need not reproduce."""

    @property
    def beliefs(self) -> Beliefs:
        """A field is right where its own rule is, and those that find its record and its group."""
        chances = {}
        for name in map(dotted, self.wrapper.schema.record.leaves() if self.rankings else ()):
            serving = [one for one in self.rankings if any(f"{name}.".startswith(at and f"{at}.") for at in one.paths)]
            chances[name] = prod(one.options[0].chance for one in serving)
        return Beliefs(chances, self.opinions)


def try_draft(training_set: TrainingSet, reporter: Reporter, settings: Settings | None = None) -> Draft | None:
    """None if no rule fits the labels."""
    schema = training_set.schema
    started, total = count(), len(schema.record.leaves())

    def advance(_: str) -> None:
        reporter.progress("Learning", min(next(started), total - 1), total)

    with no_collection():
        rules = learn_rules(training_set, settings or Settings(), advance)
        nodes = export(rules.tree, rules.context, schema.record, rules.documents)
        opinions = tuple(
            SecondOpinion(export_bare(one.pruned(), rules.context), {dotted(at): own for at, own in one.trust.items()})
            for one in rules.opinions
        )
        rankings, overruns = rules.rankings, rules.overruns
        # The learner's caches are freed by the first collection only if nothing still holds them then.
        del rules
    for expression, pages in overruns.items():
        reporter.problem(f"The expression {expression[:80]!r} ran too long to be tried on {pages[0]}. Check that page.")
    heading = (
        f"{HEADING}{len(training_set.labelled)} labelled and {len(training_set.others)} other pages."
        " A <pattern> hands what it finds to its children, and a <data> names what it receives."
    )
    return Draft(Wrapper(nodes, schema.name, (heading,)), training_set, rankings, opinions) if nodes else None


def draft_from_examples(training_set: TrainingSet, reporter: Reporter, settings: Settings | None = None) -> Draft:
    if draft := try_draft(training_set, reporter, settings):
        return draft
    _, example = training_set.labelled[0]
    raise ExampleError(
        f"{example.origin}: no rule fits these labels. Check that each field marks the same thing on every page."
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

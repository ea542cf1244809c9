"""What doubts are fitted to: the signs that learned wrappers show on other pages, with what they really get wrong."""

import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from experiments.common import PAGES_SHOWN, labelled_pages, suite_of
from induce.doubts.panel import Panel
from induce.errors import ExampleError
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite
from induce.evaluation.trial import Protocol, examples_of
from induce.examples.inferring import infer_schema
from induce.examples.picking import most_informative
from induce.examples.training_set import gather_from
from induce.learning.context import Settings
from induce.models.ranker import Ranker
from induce.pages import find_pages
from induce.pages.sources.directory import Directory
from induce.patml import Wrapper
from induce.records import by_field
from induce.reporting import Quiet
from induce.workflows.drafting import Draft, draft_from_examples
from induce.workflows.learn import finished
from tests.support.redesigns import CHANGES, Redesign

INFORMED = "informed"
"""The way of labelling that `score.py` uses by default."""
UNLEARNED = "unlearned"
REDESIGNED = "redesigned"


class Shown(NamedTuple):
    kind: str
    features: dict[str, float]
    extent: int


class Cell(NamedTuple):
    field: str
    signs: list[Shown]
    """The rule's own comes last. A field with no rule has none, and is always doubted."""
    has_value: bool
    is_wrong: bool


class Reading(NamedTuple):
    """One wrapper on one page."""

    page: str
    cells: list[Cell]
    records: int
    wrong_records: float


class Trial(NamedTuple):
    site: LabelledSite
    way: str
    readings: list[Reading]


def ways_to_label(site: LabelledSite) -> dict[str, list[str]]:
    """Wrappers are seldom wrong when well taught, so most of what can be learned comes from teaching them badly."""
    ways = {INFORMED: labelled_pages(site)}
    pages = sorted(site.truth)
    if len(ways[INFORMED]) == 1:
        return ways | {"another": [page for page in pages if page not in ways[INFORMED]][:1]}
    counts = {1: 3, 2: 3, 3: 6} if suite_of(site).startswith("genealogy") else {2: 2}
    drawn = {f"random {seed}": random.Random(seed).sample(pages, min(n, len(pages) - 1)) for seed, n in counts.items()}
    halves = {seed: random.Random(seed).sample(pages, (len(pages) + 1) // 2) for seed in (4, 5)}
    records = {seed: {page: site.truth[page].records for page in half} for seed, half in halves.items()}
    return (
        ways
        | {REDESIGNED: ways[INFORMED]}
        | drawn
        | {f"{INFORMED} {seed}": most_informative(records[seed], 3) for seed in halves}
    )


def partly_redesigned(site: LabelledSite, names: list[str], folder: Path) -> LabelledSite:
    """A copy in which some unlabelled pages have a second layout, which real sites have more often than the corpus."""
    chance = random.Random(site.name)
    change, share = chance.choice(sorted(CHANGES)), chance.choice((0.1, 0.3, 0.6))
    copy = Path(shutil.copytree(site.folder, folder / suite_of(site) / site.name, copy_function=shutil.copyfile))
    for page in Redesign(site, 1).pages(change):
        if page.name not in names and chance.random() < share:
            (copy / "pages" / page.name).write_text(page.source, "utf-8-sig")
    return LabelledSite(copy)


def draft_on(site: LabelledSite, names: list[str], ranker: Path) -> Draft | None:
    shown = (names + [page for page in site.truth if page not in names])[:PAGES_SHOWN]
    directory = Directory(find_pages([site.folder / "pages" / page for page in sorted(shown)]))
    examples = [
        replace(one, page=str(site.folder / "pages" / one.page)) for one in examples_of(site, names, Protocol())
    ]
    try:
        training_set = gather_from(directory, examples, infer_schema(examples), Quiet())
        return draft_from_examples(training_set, Quiet(), Settings(Ranker.load(ranker)))
    except ExampleError:
        return None


def trials_of(site: LabelledSite, way: str, names: list[str], draft: Draft) -> Iterator[Trial]:
    """The wrapper as learned, and as if a person had written it: with no beliefs, or with a version 1 profile."""
    wrapper = finished(draft).wrapper
    others = [name for name in site.truth if name not in names]
    yield Trial(site, way, readings(site, wrapper, others))
    if wrapper.profile and not way.startswith(INFORMED):
        standards = tuple(replace(one, chance=0.0) for one in wrapper.profile.standards if way != "random 2")
        profile = replace(wrapper.profile, standards=standards, slots=wrapper.profile.slots if standards else ())
        yield Trial(site, UNLEARNED, readings(site, replace(wrapper, profile=profile), others))


def readings(site: LabelledSite, wrapper: Wrapper, names: list[str]) -> list[Reading]:
    panel = Panel(wrapper)
    found = []
    for name in names:
        page, score = site.page(name), Score(site.name)
        records = wrapper.run(page).records
        score.add(name, records, site.records(name, records))
        wrong, values = {mistake.field for mistake in score.mistakes}, by_field(records)
        if records:
            signs = panel.signs(page, records)[1]
        else:
            signs = {field: [sign] for field in panel.witnesses} if (sign := panel.no_record(page)) else {}
        cells = [Cell(field, [], False, field in wrong) for field in panel.unlearned]
        for field, own in signs.items():
            every = [*own, panel.rule_sign(field, len(values.get(field, ())))]
            shown = [Shown(one.kind, one.features | panel.context(field, one), one.extent) for one in every]
            cells.append(Cell(field, shown, field in values, field in wrong))
        found.append(Reading(name, cells, len(records), 1 - score.records.f1))
    return found

"""Learning from some of a site's pages and scoring on the others."""

import random
import time
from collections.abc import Iterable
from dataclasses import dataclass

from induce.errors import ExampleError
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite, find_sites
from induce.examples.inferring import infer_schema
from induce.examples.labels import Example
from induce.examples.picking import most_informative
from induce.examples.training_set import gather_from
from induce.files import StrPath
from induce.learning.context import Settings
from induce.patml import Record, Wrapper
from induce.records import by_field
from induce.reporting import Quiet, Reporter
from induce.workflows.drafting import draft_from_examples
from induce.workflows.learn import LearnResult, finished
from induce.workflows.suggest import advise

ROWS_WHEN_PARTIAL = 3


@dataclass(frozen=True)
class Protocol:
    """Which pages are labelled, and how fully."""

    examples: int = 3
    seed: int | None = None
    partial: bool = False
    guided: bool = False
    settings: Settings | None = None


def evaluate(
    sites: StrPath | Iterable[StrPath],
    *,
    examples: int = 3,
    seed: int | None = None,
    partial: bool = False,
    guided: bool = False,
    reporter: Reporter | None = None,
) -> list[Score]:
    """Score each site under some folders. The pages to label are drawn by `seed`, or by `suggest` if `guided`."""
    reporter = reporter or Reporter()
    found = find_sites(sites)
    scores = []
    for done, site in enumerate(found):
        reporter.progress("Evaluating", done, len(found))
        scores.append(try_site(site, Protocol(examples, seed, partial, guided), reporter)[0])
    return scores


def try_site(site: LabelledSite, protocol: Protocol, reporter: Reporter) -> tuple[Score, Wrapper | None]:
    """A site's score and its wrapper. A site that cannot be learned is reported, and scores nothing."""
    if not 0 < protocol.examples < len(site.truth):
        raise ExampleError(f"{site.folder}: has {len(site.truth)} pages. Label at least one and leave one to score.")
    if protocol.guided:
        names = _guided_pages(site, protocol)
    elif protocol.seed is None:
        names = informative_pages(site, protocol.examples)
    else:
        names = random.Random(protocol.seed).sample(list(site.truth), protocol.examples)
    started = time.perf_counter()
    try:
        wrapper = learn_site(site, examples_of(site, names, protocol), protocol).wrapper
    except ExampleError as error:
        reporter.problem(str(error))
        return Score(site.name), None
    seconds = time.perf_counter() - started
    score = score_wrapper(wrapper, site, [name for name in site.truth if name not in names])
    score.seconds = seconds
    return score, wrapper


def _guided_pages(site: LabelledSite, protocol: Protocol) -> list[str]:
    names: list[str] = []
    unknown = site.directory.sources.keys() - site.truth.keys()
    for _ in range(protocol.examples):
        examples = examples_of(site, names, protocol)
        wrapper = learn_site(site, examples, protocol).wrapper if any(one.records for one in examples) else None
        names += [one.page for one in advise(site.directory, examples, wrapper, 1, Quiet(), unknown).suggestions]
    return names


def examples_of(site: LabelledSite, names: list[str], protocol: Protocol) -> list[Example]:
    examples = []
    for name in names:
        records = site.records(name)
        kept = _first_rows(records) if protocol.partial else records
        examples.append(Example(name, kept, len(kept) < len(records), site.truth[name].origin))
    return examples


def learn_site(site: LabelledSite, examples: list[Example], protocol: Protocol) -> LearnResult:
    if not any(example.records for example in examples):
        raise ExampleError(f"{site.folder}: the pages chosen hold no record. Label more of them.")
    training_set = gather_from(site.directory, examples, infer_schema(examples), Quiet())
    return finished(draft_from_examples(training_set, Quiet(), protocol.settings))


def score_wrapper(wrapper: Wrapper, site: LabelledSite, names: Iterable[str]) -> Score:
    score = Score(site.name)
    for name in names:
        found = wrapper.run(site.page(name)).records
        score.add(name, found, site.records(name, found))
        score.add_hits(found, site.truth[name].records)
    return score


def informative_pages(site: LabelledSite, count: int) -> list[str]:
    """The pages that someone who knows the site would label: they show each field, and each list as a list."""
    return most_informative({name: example.records for name, example in site.truth.items()}, count)


def _first_rows(records: list[Record]) -> list[Record]:
    kept = records[:ROWS_WHEN_PARTIAL]
    for record in records[ROWS_WHEN_PARTIAL:]:
        if not by_field(record).keys() <= by_field(kept).keys():
            kept.append(record)
    return kept

"""Measuring the classifier on sites that it was not trained on. A family never stands on both sides of a split."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from induce.errors import ExampleError
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite
from induce.examples.labels import Example
from induce.models.classifier.fallback import extract_with_model
from induce.models.classifier.marking import MarkedSite
from induce.models.classifier.tagger import Classifier, load_model
from induce.patml import Record
from induce.records import leaves, select
from induce.reporting import Quiet, Reporter
from induce.schema import Schema
from induce.workflows.from_model import draft_from_classifier
from induce.workflows.train import Recipe, fit_and_save
from induce.workflows.training_sites import TrainingSite, schema_for

# The classifier is slow on long pages, and this many are enough for its score.
PAGES_TAGGED = 40
Trainer = Callable[[list[MarkedSite], Schema], Classifier]


@dataclass(frozen=True)
class Fold:
    trained: list[LabelledSite]
    tested: list[LabelledSite]


def folds(sites: list[LabelledSite], seeds: int | None = None, seed: int = 0) -> Iterator[Fold]:
    """Each family is tested once: against all the other sites, or against `seeds` of them drawn at random."""
    for family in dict.fromkeys(site.family for site in sites):
        others = [site for site in sites if site.family != family]
        if len(others) < (seeds or 1):
            raise ExampleError(f"Leaving out '{family}' leaves {len(others)} sites to train on. Give more families.")
        trained = random.Random(f"{seed} {family}").sample(others, seeds) if seeds else others
        yield Fold(trained, [site for site in sites if site.family == family])


def training_site_of(site: LabelledSite) -> TrainingSite:
    examples = (Example(name, site.records(name), origin=one.origin) for name, one in site.truth.items())
    return TrainingSite(site.name, [(site.page(example.page), example) for example in examples])


def neural(recipe: Recipe, reporter: Reporter) -> Trainer:
    def trained(sites: list[MarkedSite], schema: Schema) -> Classifier:
        with tempfile.TemporaryDirectory() as folder:
            fit_and_save(sites, schema, Path(folder), recipe, reporter)
            return load_model(folder)

    return trained


def held_out_scores(splits: list[Fold], trainer: Trainer, reporter: Reporter) -> Iterator[tuple[Score, Score]]:
    """For each tested site, the score of the classifier and of the wrapper that it teaches."""
    sites = {site.folder: site for fold in splits for site in fold.trained}
    training_site = cache(lambda folder: training_site_of(sites[folder]))
    marked = cache(lambda folder, schema: training_site(folder).marked(schema, reporter))
    for done, fold in enumerate(splits):
        reporter.progress("Splits", done, len(splits))
        schema = schema_for([training_site(site.folder) for site in fold.trained])
        started = time.perf_counter()
        model = trainer([marked(site.folder, schema) for site in fold.trained], schema)
        seconds = time.perf_counter() - started
        for site in fold.tested:
            yield score_model(model, site, reporter, seconds)


def score_model(model: Classifier, site: LabelledSite, reporter: Reporter, seconds: float = 0.0) -> tuple[Score, Score]:
    sampled = {source.name for source in site.directory.sample(PAGES_TAGGED)}
    pages = [site.page(name) for name in site.truth if name in sampled]
    tagged = {one.page: one.records for one in extract_with_model(None, model, pages, False)}
    started = time.perf_counter()
    try:
        wrapper = draft_from_classifier(site.directory, model, Quiet()).wrapper
        ruled = {name: wrapper.program.run(site.page(name)).records for name in site.truth}
    except ExampleError as error:
        reporter.problem(f"{site.name}: {error}")
        ruled = {name: [] for name in site.truth}
    learning = time.perf_counter() - started
    return score_found(site, tagged, f"{site.name}, model", seconds), score_found(
        site, ruled, f"{site.name}, wrapper", learning
    )


def score_found(site: LabelledSite, found: dict[str, list[Record]], name: str, seconds: float = 0.0) -> Score:
    """Only the fields that the site's truth labels are scored, since others may rightly be found."""
    labelled = {path for example in site.truth.values() for path, _ in leaves(example.records)}
    score = Score(name, seconds=seconds)
    for page, records in found.items():
        kept = select(records, lambda path, _: path in labelled)
        score.add(page, kept, site.records(page, kept))
        score.add_hits(kept, site.truth[page].records)
    return score

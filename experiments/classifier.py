"""The token classifier on sites that it has not seen, and as a fallback, beside a linear tagger.

    python -m experiments.classifier CORPUS MODELS [genealogy] [auto] [book] [fallback] [timing]

MODELS is a folder that keeps the trained models, so that a second run only scores.
"""

import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import mean

import induce
from experiments.common import arguments, print_table
from experiments.linear_tagger import LinearTagger
from induce.evaluation.held_out import folds, held_out_scores, score_found
from induce.evaluation.report import html_report
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site
from induce.models.classifier.fallback import extract_with_model
from induce.models.classifier.marking import MarkedSite
from induce.models.classifier.tagger import Classifier, load_model
from induce.pages import Page
from induce.patml import Wrapper
from induce.reporting import Quiet
from induce.schema import Schema
from induce.workflows.train import Recipe, fit_and_save
from induce.workflows.training_sites import TrainingSite, schema_for
from tests.support.redesigns import Redesign

REDESIGN = ("reordered rows", "renamed classes", "tables to divs")
PAGES_HELD_BACK = 30


def kept_model(models: Path, sites: list[MarkedSite], schema: Schema) -> Classifier:
    folder = models / "+".join(site.name for site in sites)
    if not (folder / "tagger.json").exists():
        fit_and_save(sites, schema, folder, Recipe(), Quiet())
    return load_model(folder)


def unseen(name: str, sites: list[LabelledSite], models: Path) -> None:
    splits = list(folds(sites))
    neural = list(held_out_scores(splits, partial(kept_model, models), Quiet()))
    (models / f"{name}.html").write_text(html_report([score for pair in neural for score in pair]), "utf-8")
    linear = list(held_out_scores(splits, LinearTagger, Quiet()))
    measure = "value_f1" if name == "genealogy" else "page_hit_f1"
    rows = [[getattr(score, measure) for score in (*one, *other)] for one, other in zip(neural, linear, strict=True)]
    names = [site.name for fold in splits for site in fold.tested]
    headers = (measure, "classifier", "its wrapper", "linear tagger", "its wrapper")
    print_table(
        headers,
        [*((n, *row) for n, row in zip(names, rows, strict=True)), ("mean", *map(mean, zip(*rows, strict=True)))],
    )


def fallback(sites: list[LabelledSite], models: Path) -> None:
    """One model learns from each site's wrapper and unlabelled pages. Other pages are then redesigned and scored."""
    wrappers, training_sites, held = [], [], []
    for site in sites:
        names = informative_pages(site, 3)
        wrappers.append(learn_site(site, examples_of(site, names, Protocol()), Protocol()).wrapper)
        held.append([name for name in site.truth if name not in names][::3][:PAGES_HELD_BACK])
        pages = [site.page(name) for name in site.truth if name not in held[-1]]
        training_sites.append(TrainingSite.of_wrapper(f"{site.name[:6]}-rules", wrappers[-1], pages))
    schema = schema_for(training_sites)
    marked = [training_site.marked(schema, Quiet()) for training_site in training_sites]
    neural, linear = kept_model(models, marked, schema), LinearTagger(marked, schema)

    def score(site: LabelledSite, wrapper: Wrapper, pages: list[Page], model: Classifier | None) -> float:
        found = extract_with_model(wrapper, model, pages, False) if model else map(wrapper.run, pages)
        records = {one.page: one.records for one in found}
        own = score_found(site, records, site.name)
        return mean(tally.f1 for tally in own.fields.values())

    rows = []
    for site, wrapper, names in zip(sites, wrappers, held, strict=True):
        same = [site.page(name) for name in names]
        changed = [page for page in Redesign(site, 1).pages(*REDESIGN) if page.name in names]
        runs = ((same, None), (same, neural), (changed, None), (changed, neural), (changed, linear))
        rows.append([score(site, wrapper, pages, model) for pages, model in runs])
    headers = ("value F1", "rules", "with fallback", "redesigned: rules", "with fallback", "with linear fallback")
    named = [(site.name, *row) for site, row in zip(sites, rows, strict=True)]
    print_table(headers, [*named, ("mean", *map(mean, zip(*rows, strict=True)))])


def timing(sites: list[LabelledSite]) -> None:
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        induce.train([site.folder for site in sites[:5]], folder)
    print(f"Training on five sites: {(time.perf_counter() - started) / 60:.1f} minutes\n")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("parts", nargs="*", default=["genealogy", "auto", "book", "fallback", "timing"])
    options = parser.parse_args()
    english = [site for site in find_sites(options.corpus / "genealogy") if site.about["language"] == "en"]
    for part in options.parts:
        if part == "fallback":
            fallback(english, options.models)
        elif part == "timing":
            timing(english)
        else:
            vertical = [site for site in find_sites(options.corpus / "swde") if site.name.startswith(f"{part}-")]
            unseen(part, english if part == "genealogy" else vertical, options.models)


if __name__ == "__main__":
    main()

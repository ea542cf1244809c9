"""Fit when the labelling loop says stop, and measure that with each fold of families left out.

    python -m experiments.stopping CORPUS RANKERS

RANKERS is the folder of experiments.train_ranker and experiments.train_doubts. Its doubts-*.json gain `site` and two
limits. The loop is fed true labels. Its choice of pages does not depend on its stopping, so one run serves all.
"""

import json
from dataclasses import asdict, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from sklearn.linear_model import LogisticRegression

from experiments.common import arguments, fitted_without, in_parallel, print_table, suite_of
from induce.doubts import weights
from induce.doubts.weights import Weights
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, learn_site, score_wrapper
from induce.learning.context import Settings
from induce.models.ranker import Ranker
from induce.reporting import Quiet
from induce.workflows.suggest import Advice, advise

MOST_PAGES = {"genealogy-lists": 10, "genealogy": 10, "archives": 6, "results": 4, "swde": 4}
GOOD = 0.95
WITHIN = 6
STOPS_WANTED, GOOD_STOPS_WANTED = 0.8, 0.9


class Round(NamedTuple):
    advice: Advice
    value_f1: float
    record_f1: float


def rounds_on(rankers: Path, site: LabelledSite) -> list[Round]:
    ranker, weights.DEFAULT = fitted_without(site, rankers)
    protocol = Protocol(settings=Settings(Ranker.load(ranker)))
    names: list[str] = []
    rounds: list[Round] = []
    advice = advise(site.directory, [], None, 1, Quiet())
    while len(names) < min(MOST_PAGES[suite_of(site)], len(site.truth) - 1):
        names.append(advice.suggestions[0].page)
        examples = examples_of(site, names, protocol)
        wrapper = learn_site(site, examples, protocol).wrapper
        advice = advise(site.directory, examples, wrapper, 1, Quiet())
        score = score_wrapper(wrapper, site, [name for name in site.truth if name not in names])
        rounds.append(Round(advice, score.value_f1, score.record_f1))
    return rounds


def stop_in(run: list[Round], own: Weights) -> Round | None:
    return next((one for one in run if one.advice.says_stop(own)), None)


def fitted(runs: list[list[Round]], own: Weights) -> Weights:
    rounds = [one for run in runs for one in run if one.advice.features]
    table = [list(one.advice.features.values()) for one in rounds]
    counts = [one.record_f1 for one in rounds] + [1 - one.record_f1 for one in rounds]
    model = LogisticRegression(C=10, fit_intercept=False)
    model.fit(table * 2, [True] * len(rounds) + [False] * len(rounds), counts)
    site = {
        name: round(float(weight), 3) for name, weight in zip(rounds[0].advice.features, model.coef_[0], strict=True)
    }

    def margin(candidate: Weights) -> float:
        # A run that was cut off early cannot show that a stricter rule would have stopped later.
        whole = [run for run in runs if len(run) > WITHIN]
        stops = [stop for run in whole if (stop := stop_in(run, candidate))]
        good = sum(one.record_f1 >= GOOD for one in stops)
        return min(len(stops) / len(whole) / STOPS_WANTED, good / (len(stops) or 1) / GOOD_STOPS_WANTED)

    limits = product((quarters / 4 for quarters in range(-6, 7)), (tenths / 10 for tenths in range(1, 16)))
    return max((replace(own, site=site, most_novelty=one, most_doubt=other) for one, other in limits), key=margin)


def report(sites: list[LabelledSite], runs: list[list[Round]], rankers: Path) -> None:
    files = [fitted_without(site, rankers)[1] for site in sites]
    fits = {}
    for file in sorted(rankers.glob("doubts-*.json")):
        others = [run for run, own in zip(runs, files, strict=True) if own != file]
        fits[file] = fitted(others, Weights(**json.loads(file.read_text())))
        file.write_text(json.dumps(asdict(fits[file]), indent=2) + "\n")
    stops = [stop_in(run, fits[file]) for run, file in zip(runs, files, strict=True)]
    rows = [
        (site.name, last.advice.labelled, bool(stop), fits[file].right_on_site(last.advice.features), last.record_f1)
        for site, run, file, stop in zip(sites, runs, files, stops, strict=True)
        for last in [stop or run[-1]]
    ]
    print_table(("site", "pages labelled", "says stop", "expected", "record F1"), rows)
    totals = []
    for suite in MOST_PAGES:
        own = [stop for site, stop in zip(sites, stops, strict=True) if suite_of(site) == suite]
        said = [one for one in own if one]
        early, good = sum(one.advice.labelled <= WITHIN for one in said), sum(one.record_f1 >= GOOD for one in said)
        totals.append((suite, MOST_PAGES[suite], len(own), len(said), early, good))
    print_table(
        ("suite", "most pages", "sites", "says stop", f"within {WITHIN}", f"and has record F1 of {GOOD}"), totals
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    options = parser.parse_args()
    sites = find_sites([options.corpus / suite for suite in MOST_PAGES])
    report(sites, in_parallel(partial(rounds_on, options.rankers), sites), options.rankers)


if __name__ == "__main__":
    main()

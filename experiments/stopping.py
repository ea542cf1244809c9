"""The labelling loop, fed true labels: when it says stop, and how right the wrapper then is.

    python -m experiments.stopping CORPUS RANKERS [--suite NAME]...

RANKERS is the folder of experiments.train_ranker and experiments.train_doubts.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from experiments.common import arguments, fitted_without, in_parallel, print_table
from induce.doubts import weights
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, learn_site, score_wrapper
from induce.learning.context import Settings
from induce.models.ranker import Ranker
from induce.reporting import Quiet
from induce.workflows.suggest import Advice, advise

MOST_PAGES = 10
GOOD = 0.95


class Round(NamedTuple):
    advice: Advice
    value_f1: float
    record_f1: float


def rounds_on(rankers: Path, site: LabelledSite, to_the_end: bool = False) -> list[Round]:
    ranker, weights.DEFAULT = fitted_without(site, rankers)
    protocol = Protocol(settings=Settings(Ranker.load(ranker)))
    names: list[str] = []
    rounds: list[Round] = []
    advice = advise(site.directory, [], None, 1, Quiet())
    while advice.suggestions and len(names) < MOST_PAGES and (to_the_end or not advice.is_enough):
        names.append(advice.suggestions[0].page)
        examples = examples_of(site, names, protocol)
        wrapper = learn_site(site, examples, protocol).wrapper
        advice = advise(site.directory, examples, wrapper, 1, Quiet())
        score = score_wrapper(wrapper, site, [name for name in site.truth if name not in names])
        rounds.append(Round(advice, score.value_f1, score.record_f1))
    return rounds


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    parser.add_argument("--suite", action="append")
    options = parser.parse_args()
    sites = find_sites([options.corpus / suite for suite in options.suite or ("genealogy", "genealogy-lists")])
    runs = in_parallel(partial(rounds_on, options.rankers), sites)
    rows = (
        (site.name, len(run), "yes" if last.advice.is_enough else "no", last.advice.expected, last.record_f1)
        for site, run in zip(sites, runs, strict=True)
        for last in run[-1:]
    )
    print_table(("site", "pages labelled", "says stop", "expected", "record F1"), rows)
    stopped = [run for run in runs if run[-1].advice.is_enough]
    good, early = sum(run[-1].record_f1 >= GOOD for run in stopped), sum(len(run) <= 6 for run in stopped)
    print(f"Says stop on {len(stopped)} of {len(runs)} sites, {early} within 6 pages. {good} have record F1 of {GOOD}.")


if __name__ == "__main__":
    main()

"""Fit the weights of doubt, on all families and with each fold of them left out, and draw their calibration.

    python -m experiments.train_doubts CORPUS RANKERS [--plot FILE]

RANKERS is the folder that experiments.train_ranker wrote. It gains doubts-all.json, which can replace
induce/doubts/weights.json, and a file for each fold.
"""

import json
import tempfile
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from experiments.common import SUITES, arguments, fitted_without, in_parallel, print_table
from experiments.doubt_evidence import (
    INFORMED,
    REDESIGNED,
    UNLEARNED,
    Trial,
    draft_on,
    partly_redesigned,
    trials_of,
    ways_to_label,
)
from experiments.doubt_fitting import chance, features_of_page, fitted, is_doubted
from induce.doubts.weights import Weights
from induce.evaluation.sites import LabelledSite, find_sites

BINS = (0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1)

Judged = list[tuple[Trial, Weights]]
"""Each trial, with the weights that were fitted without its family."""


def trials_on(rankers: Path, site: LabelledSite) -> list[Trial]:
    trials: list[Trial] = []
    for way, names in ways_to_label(site).items():
        with tempfile.TemporaryDirectory() as scratch:
            shown = partly_redesigned(site, names, Path(scratch)) if way == REDESIGNED else site
            if draft := draft_on(shown, names, fitted_without(site, rankers)[0]):
                trials += [one._replace(site=LabelledSite(site.folder)) for one in trials_of(shown, way, names, draft)]
    return trials


def doubted_shares(judged: Judged) -> tuple[str, ...]:
    """Of the wrong cells, the right values, and the cells that are rightly empty."""
    cells = [
        (cell, is_doubted(own, one, cell)) for trial, own in judged for one in trial.readings for cell in one.cells
    ]
    groups = (
        [doubted for cell, doubted in cells if cell.is_wrong],
        *(
            [doubted for cell, doubted in cells if not cell.is_wrong and cell.has_value == kind]
            for kind in (True, False)
        ),
    )
    return tuple(f"{fmean(group or [0]):.1%} of {len(group)}" for group in groups)


def calibration(outcomes: list[tuple[float, float]]) -> list[tuple[float, float]]:
    bins = ([one for one in outcomes if low < one[0] <= high] for low, high in pairwise(BINS))
    return [(fmean(said for said, _ in own), fmean(true for _, true in own)) for own in bins if len(own) >= 20]


def draw(judged: Judged, path: Path) -> None:
    pages = [
        (own, reading)
        for trial, own in judged
        if trial.way not in (UNLEARNED, REDESIGNED)
        for reading in trial.readings
    ]
    curves = {
        "a field on a page": [(chance(own, cell), float(cell.is_wrong)) for own, one in pages for cell in one.cells],
        "a whole record": [(own.wrong_records(features_of_page(own, one)), one.wrong_records) for own, one in pages],
    }
    figure = Figure(figsize=(5, 4.5), layout="tight")
    axes = figure.subplots()
    axes.plot([0.001, 1], [0.001, 1], color="grey", linestyle=":", label="perfect")
    for label, outcomes in curves.items():
        axes.plot(*zip(*calibration(outcomes), strict=True), marker="o", label=label)
    axes.set(xscale="log", yscale="log", xlabel="stated chance of being wrong", ylabel="share that was wrong")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.legend()
    figure.savefig(path, dpi=110)


def report(trials: list[Trial], rankers: Path, plot: Path | None) -> None:
    folds = json.loads((rankers / "folds.json").read_text())
    names = [*sorted(set(folds.values())), "all.json"]
    subsets = [[trial for trial in trials if folds[trial.site.family] != name] for name in names]
    weights = dict(zip(names, in_parallel(fitted, subsets), strict=True))
    for name, own in weights.items():
        (rankers / f"doubts-{name}").write_text(json.dumps(asdict(own), indent=2) + "\n")
    judged = [(trial, weights[folds[trial.site.family]]) for trial in trials]
    ways = sorted({trial.way for trial in trials}, key=lambda way: (way != INFORMED, way))
    rows = ((way, *doubted_shares([one for one in judged if one[0].way == way])) for way in ways)
    print_table(("labelled", "wrong cells doubted", "right values", "rightly empty cells"), rows)
    if plot:
        draw(judged, plot)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    sites = find_sites([options.corpus / suite for suite in SUITES])
    trials = [trial for own in in_parallel(partial(trials_on, options.rankers), sites) for trial in own]
    report(trials, options.rankers, options.plot)


if __name__ == "__main__":
    main()

"""Accuracy of learned wrappers, each site's with a ranker that was fitted without its family.

    python -m experiments.accuracy CORPUS RANKERS [main] [choice] [random] [partial] [ablation] [curve]

RANKERS is the folder that experiments.train_ranker wrote. `curve` draws docs/images/learning-curve.png.
"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean, median

from experiments.common import SUITES, arguments, in_parallel, print_table, suite_of
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, try_site
from induce.learning.study import Settings
from induce.models.ranker import Ranker
from induce.patml import Pattern
from induce.patml.nodes import walk
from induce.reporting import Quiet

PLAIN = Protocol()
TWO_SUITES = ("genealogy", "swde")
SEEDS = (1, 2, 3)
Outcome = tuple[Score, list[int]]


def trial(rankers: Path | None, protocol: Protocol, site: LabelledSite) -> Outcome:
    """A site's score, and the lengths of its expressions."""
    ranker = Ranker.load("fixed")
    if rankers:
        weights = json.loads((rankers / f"{site.family}.json").read_text("utf-8"))
        ranker = Ranker(weights["part"], weights["rule"])
    settings = replace(protocol.settings or Settings(), ranker=ranker)
    score, wrapper = try_site(site, replace(protocol, settings=settings), Quiet())
    patterns = [node for node in walk(wrapper.nodes if wrapper else ()) if isinstance(node, Pattern)]
    return score, [len(expression.text) for pattern in patterns for expression in pattern.alternatives]


class Bench:
    def __init__(self, corpus: Path, rankers: Path) -> None:
        self.sites = find_sites([corpus / suite for suite in SUITES])
        self.rankers = rankers

    def run(self, protocol: Protocol, suites: tuple[str, ...] = SUITES, fitted: bool = True) -> list[list[Outcome]]:
        sites = [site for site in self.sites if suite_of(site) in suites]
        outcomes = in_parallel(partial(trial, self.rankers if fitted else None, protocol), sites)
        return [[one for site, one in zip(sites, outcomes, strict=True) if suite_of(site) == suite] for suite in suites]

    def main(self) -> None:
        suites = self.run(PLAIN)
        print_table(("value F1 / record F1", *SUITES), [("induce", *map(cell, suites))])
        scores = [score for suite in suites for score, _ in suite]
        print_table(
            ("site", "value F1", "record F1"), [(s.site, s.value_f1, s.record_f1) for s in scores if s.mistakes]
        )
        lengths = [length for suite in suites for _, own in suite for length in own]
        print(f"Expressions: median {median(lengths):.0f} characters, longest {max(lengths)}\n")

    def choice(self) -> None:
        protocols = {"suggest": Protocol(5, guided=True)} | {f"random, seed {s}": Protocol(5, s) for s in SEEDS}
        rows = [(name, cell(self.run(protocol, ("genealogy",))[0])) for name, protocol in protocols.items()]
        print_table(("five pages chosen by", "genealogy"), rows)

    def random(self) -> None:
        print_table(("three at random", *SUITES), [(s, *map(cell, self.run(Protocol(3, s)))) for s in SEEDS])

    def partial(self) -> None:
        suites = ("genealogy-lists", "classic")
        print_table(("", *suites), [("a few rows of each list", *map(cell, self.run(Protocol(partial=True), suites)))])

    def ablation(self) -> None:
        settings = {
            "DOM rules only": Settings(families=("dom",)),
            "landmarks only": Settings(families=("landmark",)),
            "no unlabelled pages": Settings(uses_unlabelled=False),
        }
        rows = [(name, *map(cell, self.run(Protocol(settings=one), TWO_SUITES))) for name, one in settings.items()]
        print_table(("", *TWO_SUITES), [*rows, ("fixed weights", *map(cell, self.run(PLAIN, TWO_SUITES, False)))])

    def curve(self) -> None:
        from matplotlib.figure import Figure

        counts, suites = range(1, 6), TWO_SUITES
        rows = [[mean(score.value_f1 for score, _ in suite) for suite in self.run(Protocol(n), suites)] for n in counts]
        print_table(("labelled pages", *suites), [(count, *row) for count, row in zip(counts, rows, strict=True)])
        figure = Figure((6, 3.6), layout="constrained")
        axes = figure.subplots()
        axes.plot(counts, rows, marker="o", label=suites)
        axes.set(xlabel="labelled pages", ylabel="value F1", xticks=counts)
        axes.grid(alpha=0.3)
        axes.legend()
        figure.savefig(Path(__file__).parent.parent / "docs" / "images" / "learning-curve.png", dpi=110)


def cell(suite: list[Outcome]) -> str:
    return f"{mean(score.value_f1 for score, _ in suite):.3f} / {mean(score.record_f1 for score, _ in suite):.3f}"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    parser.add_argument("tables", nargs="*", default=["main"])
    options = parser.parse_args()
    bench = Bench(options.corpus, options.rankers)
    for table in options.tables:
        getattr(bench, table)()


if __name__ == "__main__":
    main()

"""The independent scorer's figures, each site's with weights that were fitted without its family.

    python -m experiments.left_out CORPUS RANKERS --scorer score.py [--suite NAME]... [-- SCORER OPTIONS]

RANKERS is the folder that experiments.train_ranker wrote, or one ranker's file, such as induce/models/fixed.json.
Doubts are weighed by the files that experiments.train_doubts added to that folder, or else by the package's own.
"""

import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from experiments.bench import Doubted, SiteScore, score_folder
from experiments.common import SUITES, arguments, fitted_without, print_table
from induce.evaluation.sites import LabelledSite, find_sites

_WITH_WEIGHTS = """
import pathlib, sys
from induce.cli import main
from induce.doubts import weights
from induce.models import ranker
ranker.DEFAULT = pathlib.Path(sys.argv.pop(1))
weights.DEFAULT = pathlib.Path(sys.argv.pop(1))
main()
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--suite", action="append")
    own, _, passed = shlex.join(sys.argv[1:]).partition(" -- ")
    options = parser.parse_args(shlex.split(own))

    cells: list[Doubted] = []

    def score(site: LabelledSite) -> SiteScore:
        command = [sys.executable, "-c", _WITH_WEIGHTS, *map(str, fitted_without(site, options.rankers))]
        (only,) = score_folder(options.scorer, site.folder, command, shlex.split(passed), cells)[0].values()
        print(f"{site.name:40}{only.values:.3f} {only.records:.3f}  {only.remark}", file=sys.stderr)
        return only

    rows = []
    for suite in options.suite or SUITES:
        with ThreadPoolExecutor(2) as pool:
            scores = list(pool.map(score, find_sites(options.corpus / suite)))
        rows.append((suite, mean(one.values for one in scores), mean(one.records for one in scores)))
    print_table(("suite", "value F1", "record F1"), rows)
    if cells:
        caught, wrong, noise, right = map(sum, zip(*cells, strict=True))
        print(f"doubted: {caught / (wrong or 1):.2%} of {wrong} wrong cells, {noise / right:.2%} of {right} right ones")


if __name__ == "__main__":
    main()

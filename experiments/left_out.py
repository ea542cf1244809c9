"""The independent scorer's figures, each site's with a ranker that was fitted without its family.

    python -m experiments.left_out CORPUS RANKERS --scorer score.py [--suite NAME]... [-- SCORER OPTIONS]

RANKERS is the folder that experiments.train_ranker wrote, or one ranker's file, such as induce/models/fixed.json.
"""

import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from experiments.bench import SiteScore, score_folder
from experiments.common import SUITES, arguments, print_table
from induce.evaluation.sites import LabelledSite, find_sites

_WITH_RANKER = """
import pathlib, sys
from induce.cli import main
from induce.models import ranker
ranker.DEFAULT = pathlib.Path(sys.argv.pop(1))
main()
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("rankers", type=Path)
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--suite", action="append")
    own, _, passed = shlex.join(sys.argv[1:]).partition(" -- ")
    options = parser.parse_args(shlex.split(own))

    folds = json.loads((options.rankers / "folds.json").read_text()) if options.rankers.is_dir() else {}

    def score(site: LabelledSite) -> SiteScore:
        ranker = options.rankers / folds.get(site.family, "all.json") if folds else options.rankers
        command = [sys.executable, "-c", _WITH_RANKER, str(ranker)]
        (only,) = score_folder(options.scorer, site.folder, command, shlex.split(passed))[0].values()
        print(f"{site.name:40}{only.values:.3f} {only.records:.3f}  {only.remark}", file=sys.stderr)
        return only

    rows = []
    for suite in options.suite or SUITES:
        with ThreadPoolExecutor(2) as pool:
            scores = list(pool.map(score, find_sites(options.corpus / suite)))
        rows.append((suite, mean(one.values for one in scores), mean(one.records for one in scores)))
    print_table(("suite", "value F1", "record F1"), rows)


if __name__ == "__main__":
    main()

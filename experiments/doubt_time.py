"""The time of `induce extract --doubts` against plain `induce extract`, start to finish.

    python -m experiments.doubt_time CORPUS WRAPPERS [--suite NAME]...

WRAPPERS is the folder of `score.py --keep`. Each site's pages are run as they are, and then repeated up to a large run.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median

from experiments.common import SUITES, arguments, kept_wrappers, print_table, suite_of

PAGES, BYTES = 10_000, 200_000_000
ROUNDS = 1
SITES_OF_A_SUITE = 6


def ratio(wrapper: str, pages: Path) -> float:
    def seconds(*options: str) -> float:
        started = time.perf_counter()
        words = ["extract", wrapper, str(pages), "--no-links", *options]
        subprocess.run([sys.executable, "-m", "induce", *words], capture_output=True)
        return time.perf_counter() - started

    plain, doubting = zip(*((seconds(), seconds("--doubts")) for _ in range(ROUNDS)), strict=True)
    return float(min(doubting) / min(plain))


def ratio_on_many(wrapper: str, pages: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        files = list(Path(shutil.copytree(pages, Path(scratch, "own"))).iterdir())
        (many := Path(scratch, "many")).mkdir()
        count = min(PAGES, int(BYTES / fmean(file.stat().st_size for file in files)))
        for number, file in enumerate(islice(cycle(files), count)):
            (many / f"{number}.html").hardlink_to(file)
        return ratio(wrapper, many)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("wrappers", type=Path)
    parser.add_argument("--suite", action="append")
    options = parser.parse_args()
    kept = list(kept_wrappers(options.corpus, options.wrappers))
    rows = []
    for suite in options.suite or SUITES:
        runs = [(wrapper.name, site.folder / "pages") for site, wrapper in kept if suite_of(site) == suite]
        own, many = ([measure(*run) for run in runs[:SITES_OF_A_SUITE]] for measure in (ratio, ratio_on_many))
        rows.append((suite, *(f"{pick(ratios):.1f}" for ratios in (own, many) for pick in (median, max))))
        print(suite, *(f"{one:.1f}" for one in many), file=sys.stderr)
    print_table(("suite", "own pages: median", "worst", "large run: median", "worst"), rows)


if __name__ == "__main__":
    main()

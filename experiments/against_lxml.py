"""Time each suite's wrappers on one core, from bytes to records, against lxml's parse of the same bytes.

    python -m experiments.against_lxml CORPUS WRAPPERS [--command SITE]...

WRAPPERS is the folder that `score.py --keep` filled. With --command, the whole of `induce extract` is timed instead, on
copies of a site's pages.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from lxml import html

from experiments.common import ROUNDS, SUITES, arguments, kept_wrappers, per_page, print_table, suite_of
from induce.evaluation.sites import LabelledSite
from induce.patml import Wrapper

PAGES_TIMED = 20
COPIES = 3000


def times(site: LabelledSite, wrapper: Wrapper) -> tuple[float, float]:
    files = sorted((site.folder / "pages").iterdir())
    pages = [file.read_bytes() for file in files[:: len(files) // PAGES_TIMED or 1]]
    rounds = [(per_page(wrapper.run, pages), per_page(html.fromstring, pages)) for _ in range(ROUNDS)]
    return min(own for own, _ in rounds), min(parse for _, parse in rounds)


def whole_command(site: LabelledSite, wrapper: Wrapper) -> tuple[str, int, float, float, float]:
    with tempfile.TemporaryDirectory(dir=site.folder.parent.parent.parent) as folder:
        copies = [Path(folder, f"{number}.html") for number in range(COPIES)]
        for copy, file in zip(copies, cycle(sorted((site.folder / "pages").iterdir()))):
            copy.hardlink_to(file)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-m", "induce", "extract", wrapper.name, folder, "-o", os.devnull], check=True)
        own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        started = time.process_time()
        for copy in copies:
            html.fromstring(copy.read_bytes())
        parse = time.process_time() - started
        return site.name, sum(copy.stat().st_size for copy in copies) // COPIES // 1000, own, parse, own / parse


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("wrappers", type=Path)
    parser.add_argument("--command", action="append", metavar="SITE")
    options = parser.parse_args()
    kept = list(kept_wrappers(options.corpus, options.wrappers))
    if options.command:
        rows = (whole_command(site, wrapper) for site, wrapper in kept if site.name in options.command)
        print_table((f"{COPIES} pages of", "kB", "CPU seconds of extract", "of lxml's parse", "share"), rows)
        return
    timed = {suite: [times(site, wrapper) for site, wrapper in kept if suite_of(site) == suite] for suite in SUITES}
    medians = (
        (suite, f"{median(one for one, _ in own):.0f}", f"{median(parse / one for one, parse in own):.1f}x")
        for suite, own in timed.items()
        if own
    )
    print_table(("suite", "median µs a page", "median times as fast as lxml's parse"), medians)


if __name__ == "__main__":
    main()

"""Time learning beside autoscraper on one core, and score the peers on the same examples.

python -m experiments.learning_time CORPUS [--every N]
"""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean, median

import induce
from experiments.common import SUITES, arguments, in_parallel, labelled_pages, print_table, suite_of
from experiments.peers import teach_autoscraper, teach_scrapely
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site

PAGES_SCORED = 10
PEERS = {"autoscraper": teach_autoscraper, "scrapely": teach_scrapely}


def measure(site: LabelledSite) -> dict[str, tuple[float, float]]:
    """For each tool, its seconds of learning and, for a peer, its value F1."""
    names = labelled_pages(site)
    started = time.process_time()
    learn_site(site, examples_of(site, names, Protocol()), Protocol())
    results = {"induce": (time.process_time() - started, 0.0)}
    for tool, teach in PEERS.items():
        started = time.process_time()
        seconds, score = 0.0, Score(site.name)
        # Beautiful Soup fails on some attributes' names. The peer then finds nothing more.
        with suppress(ValueError):
            extract = teach(site, names)
            seconds = time.process_time() - started
            for name in [name for name in site.truth if name not in names][:PAGES_SCORED]:
                found = [{field: values for field, values in extract(site.page(name).source).items() if values}]
                score.add(name, found, site.records(name, found))
        results[tool] = seconds, score.value_f1
    return results


def from_a_folder_of(count: int, site: LabelledSite) -> float:
    names = list(site.truth)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(site.folder / "pages", folder, dirs_exist_ok=True)
        for index in range(count - len(names)):
            Path(folder, f"copy-{index:05}.html").hardlink_to(Path(folder, names[index % len(names)]))
        started = time.process_time()
        induce.learn(folder, examples_of(site, informative_pages(site, 3), Protocol()))
        return time.process_time() - started


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth site")
    options = parser.parse_args()
    every_site = find_sites([options.corpus / suite for suite in SUITES])
    sites = every_site[1 % options.every :: options.every]
    results = in_parallel(measure, sites)
    seconds = {tool: [one[tool][0] for one in results] for tool in results[0]}
    print_table(("", "median s", "longest s"), [(tool, median(own), max(own)) for tool, own in seconds.items()])
    by_suite = [[one for site, one in zip(sites, results, strict=True) if suite_of(site) == suite] for suite in SUITES]
    print_table(("value F1", *SUITES), [(t, *(mean(one[t][1] for one in some) for some in by_suite)) for t in PEERS])
    site = next(site for site in every_site if len(site.truth) == 100)
    print_table(("pages in the folder", "s"), [(count, from_a_folder_of(count, site)) for count in (100, 10_000)])


if __name__ == "__main__":
    main()

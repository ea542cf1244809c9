"""Time extraction on one core, from bytes in memory to records, beside hand-written scrapers and the peers.

python -m experiments.speed CORPUS [--no-peers]
"""

from collections.abc import Callable
from functools import partial

from experiments.baselines import BASELINES
from experiments.common import ROUNDS, arguments, per_page, print_table
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site
from induce.patml import Record, Wrapper

PEER_PAGES = 10


def decoded(extract: Callable[[str], object], page: bytes) -> object:
    return extract(page.decode("utf-8", "replace"))


def records_of(wrapper: Wrapper, page: bytes) -> list[Record]:
    return wrapper.run(page).records


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    rows = []
    for folder, (with_lxml, with_selectolax) in BASELINES.items():
        site = LabelledSite(options.corpus / folder)
        pages = [(site.folder / "pages" / name).read_bytes() for name in site.truth]
        names = informative_pages(site, 3)
        wrapper = learn_site(site, examples_of(site, names, Protocol()), Protocol()).wrapper
        contenders: dict[str, Callable[[bytes], list[Record]]] = {"induce": partial(records_of, wrapper)}
        contenders |= {"lxml": with_lxml, "selectolax": with_selectolax}
        rounds = [{name: per_page(one, pages) for name, one in contenders.items()} for _ in range(ROUNDS)]
        times = {name: min(one[name] for one in rounds) for name in contenders}
        if not options.no_peers:
            from experiments.peers import teach_autoscraper, teach_scrapely

            for name, teach in (("scrapely", teach_scrapely), ("autoscraper", teach_autoscraper)):
                peer = partial(decoded, teach(site, names))
                times[name] = min(per_page(peer, pages[:: len(pages) // PEER_PAGES or 1]) for _ in range(2))
        scores = []
        for extract in contenders.values():
            score = Score(site.name)
            for name, page in zip(site.truth, pages, strict=True):
                score.add(name, found := extract(page), site.records(name, found))
            scores.append(f"{score.value_f1:.2f}")
        ratios = [f"{spent / times['induce']:.1f}x" for spent in list(times.values())[1:]]
        size = f"{sum(map(len, pages)) / len(pages) / 1000:.0f}"
        rows.append((site.name, size, f"{times['induce']:.0f}", *ratios, " / ".join(scores)))
    print_table(("site", "kB", "induce, µs a page", *list(times)[1:], "value F1 of the first three"), rows)


if __name__ == "__main__":
    main()

"""Drift and repair on seeded redesigns of every site.

    python -m experiments.drift CORPUS [--no-repair]

A wrapper is learned from half of a site's pages. The other half, unchanged or redesigned, is then checked and scored.
Repair is given the redesigned first half, and the wrapper's earlier output for it.
"""

from functools import partial
from statistics import mean
from typing import NamedTuple

import induce
from experiments.common import SUITES, arguments, in_parallel, print_table
from induce.evaluation.held_out import score_found
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, informative_pages
from induce.pages import Page
from induce.reporting import Quiet
from tests.support.redesigns import CHANGES, Redesign

PAGES_OF_A_HALF = 40
HARM = 0.1
FEWEST_PAGES = 20


class Outcome(NamedTuple):
    site: str
    change: str
    is_harmful: bool
    has_alarm: bool
    restored: float | None = None


def try_site(repairs: bool, site: LabelledSite) -> list[Outcome]:
    labelled = informative_pages(site, 3)
    others = [name for name in site.truth if name not in labelled]
    known, fresh = {*labelled, *others[1::2][: PAGES_OF_A_HALF - 3]}, set(others[::2][:PAGES_OF_A_HALF])
    redesign = Redesign(site, 1)

    def halves(*changes: str) -> tuple[list[Page], list[Page]]:
        pages = redesign.pages(*changes, only=known | fresh)
        return [page for page in pages if page.name in known], [page for page in pages if page.name in fresh]

    def score(wrapper: induce.Wrapper, pages: list[Page]) -> Score:
        return score_found(site, {page.name: wrapper.run(page).records for page in pages}, site.name)

    first, second = halves()
    wrapper = induce.learn(first, examples_of(site, labelled, Protocol()), reporter=Quiet())
    output = [{"page": page.name, "records": wrapper.run(page).records} for page in first]
    before = score(wrapper, second)
    outcomes = [Outcome(site.name, "unchanged", False, bool(induce.check(wrapper, second)))]
    for change in CHANGES:
        first, second = halves(change)
        after = score(wrapper, second).fields
        is_harmful = any(tally.f1 - after[name].f1 > HARM for name, tally in before.fields.items() if name in after)
        restored = None
        if is_harmful and repairs:
            mended = induce.repair(wrapper, first, output, reporter=Quiet())
            restored = min(1.0, score(mended, second).value_f1 / before.value_f1)
        outcomes.append(Outcome(site.name, change, is_harmful, bool(induce.check(wrapper, second)), restored))
    return outcomes


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--no-repair", action="store_true")
    options = parser.parse_args()
    every = find_sites([options.corpus / one for one in SUITES])
    # A site that has been read holds a lock, and cannot be sent to a worker.
    sites = [LabelledSite(site.folder) for site in every if len(site.truth) >= FEWEST_PAGES]
    outcomes = [one for own in in_parallel(partial(try_site, not options.no_repair), sites) for one in own]

    def row(name: str, own: list[Outcome]) -> tuple[object, ...]:
        harmful, harmless = ([one.has_alarm for one in own if one.is_harmful == kind] for kind in (True, False))
        restored = [one.restored for one in own if one.restored is not None]
        return (
            name,
            f"{sum(harmful)} of {len(harmful)}",
            f"{sum(harmless)} of {len(harmless)}",
            mean(restored) if restored else "",
        )

    rows = [row(change, [one for one in outcomes if one.change == change]) for change in ("unchanged", *CHANGES)]
    rows.append(row("all redesigns", [one for one in outcomes if one.change != "unchanged"]))
    print_table(("redesign", "harmful, and caught", "harmless, with an alarm", "share of F1 restored"), rows)
    for one in outcomes:
        is_false_alarm = one.change == "unchanged" and one.has_alarm
        if (
            is_false_alarm
            or (one.is_harmful and not one.has_alarm)
            or (one.restored is not None and one.restored < 0.9)
        ):
            print(one)


if __name__ == "__main__":
    main()

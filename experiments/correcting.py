"""What pointing teaches the workbench, and what one correction costs beside learning the site.

python -m experiments.correcting CORPUS [--suite NAME]... [--only pointing|correcting]

It sends the requests that the workbench's page sends, with the values taken from each site's truth.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

import httpx

from experiments.common import arguments, labelled_pages, print_table, suite_of
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, learn_site, score_wrapper
from induce.examples.inferring import infer_schema
from induce.examples.locating import nearest_occurrence, occurrences, rarest
from induce.examples.store import LabelFile
from induce.pages import Span
from induce.pages.document import Document
from induce.pages.text import squeeze
from induce.patml import Wrapper
from induce.patml.editing.members import without
from induce.records import Record, by_field, leaves
from induce.schema import Field, FieldPath, dotted
from induce.schema.listed import spelled
from induce.workbench.drafts import Draft
from induce.workbench.shown import Shown
from induce.workbench.trees import to_branches
from tests.support.hosts import serving

SUITES = ("genealogy", "genealogy-lists", "archives", "results", "swde", "classic")
CORRECTIONS = 3


class Tab:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        project = client.get("api/project").json()
        self.draft: dict[str, Any] = {name: project[name] for name in ("nodes", "record", "profile", "opened")}
        self.draft["corrections"] = []

    def ask(self, route: str, **more: object) -> Any:
        return self.client.post(f"api/{route}", json=self.draft | more).json()

    def teach(self, page: str, field: str, span: Span, row: Span | None = None) -> bool:
        answer = self.ask("learn", page=page, field=field, span=span, row=row)
        if "nodes" not in answer:
            return False
        self.draft |= {"nodes": answer["nodes"], "profile": answer["profile"]}
        self.draft["corrections"] = [*self.draft["corrections"], answer["correction"]]
        return True


@contextmanager
def opened(site: LabelledSite, wrapper: Path) -> Iterator[Tab]:
    with serving("edit", wrapper, site.folder / "pages") as url, httpx.Client(base_url=url, timeout=600) as client:
        yield Tab(client)


def visible_places(document: Document, record: Record) -> Iterator[tuple[FieldPath, str, Span]]:
    """Where a reader sees each of a record's values."""
    body = document.whole.at(max(0, document.source.lower().find("<body")), len(document.source))
    seen = [(path, one) for path, one in leaves(record) if document.find(one, *body.span, 1)]
    lead = occurrences(body, rarest(body, [one for _, one in seen[:8]]))[0] if seen else body
    for path, value in seen:
        place = lead if squeeze(lead.text) == squeeze(value) else nearest_occurrence(body, value, lead)
        if place and not place.is_in_tag:
            yield path, value, place.span


def record_of(site: LabelledSite) -> Field:
    return infer_schema(examples_of(site, list(site.truth), Protocol())).record


class Pointing(NamedTuple):
    is_list: bool
    is_proposed: bool
    own_page: float
    other_pages: float


def pointing(site: LabelledSite, wrapper: Path) -> Pointing:
    """From nothing, each field's first value in the first record of one page. A wrong proposal is overruled."""
    name, record = labelled_pages(site)[0], record_of(site)
    page, records = site.page(name), site.records(name)
    firsts = {path: span for path, _, span in reversed(list(visible_places(Document(page), records[0])))}
    proposals = []
    with opened(site, wrapper) as tab:
        for path, span in reversed(firsts.items()):
            start, end = Shown(page).points(span) or ((0, 0), (0, 0))
            offered = tab.ask("point", page=name, start=start, end=end).get("rows", [])
            proposals.append(any(one["proposed"] for one in offered))
            row = min(offered, key=lambda one: abs(one["count"] - len(records)), default={"span": span})["span"]
            tab.teach(name, spelled(record, path), span, row if len(records) > 1 else None)
        tab.ask("save")
    if not wrapper.exists():
        return Pointing(len(records) > 1, any(proposals[:1]), 0.0, 0.0)
    scores = (score_wrapper(Wrapper.load(wrapper), site, names) for names in ([name], site.truth.keys() - {name}))
    own, others = (mean(one.fields[dotted(at)].f1 for at in firsts if dotted(at) in one.fields) for one in scores)
    return Pointing(len(records) > 1, proposals[0], own, others)


class Correcting(NamedTuple):
    share: float
    """Of the time that learning the site takes."""
    was_wrong: bool
    is_accepted: bool
    gain: float


def correcting(site: LabelledSite, wrapper: Path) -> Iterator[Correcting]:
    """A few fields are each corrected once, on their own: first those that miss a value, and then others whose
    rules are deleted for it, since a rule that is right is not learned again.
    """
    names, record = labelled_pages(site), record_of(site)
    examples = examples_of(site, names, Protocol())
    started = time.perf_counter()
    learned = learn_site(site, examples, Protocol()).wrapper
    seconds = time.perf_counter() - started
    learned.save(wrapper)
    LabelFile(LabelFile.path_beside(wrapper), site.directory).update(lambda _: [*examples])
    others = [name for name in site.truth if name not in names]
    before = score_wrapper(learned, site, others)
    chosen: dict[FieldPath, tuple[str, Span, bool]] = {}
    for name in [*dict.fromkeys(one.page for one in before.mistakes if one.missed)][:10] + others[:1]:
        found = by_field(learned.run(site.page(name)).records)
        for one in site.records(name)[:30]:
            for path, value, span in visible_places(Document(site.page(name)), one):
                is_missed = squeeze(value) not in map(squeeze, found.get(dotted(path), ()))
                if path not in chosen or is_missed > chosen[path][2]:
                    chosen[path] = name, span, is_missed
    for path in sorted(chosen, key=lambda path: not chosen[path][2])[:CORRECTIONS]:
        name, span, is_missed = chosen[path]
        with opened(site, wrapper) as tab:
            if not is_missed:
                nodes = without(learned.nodes, (learned.schema.record.name, *path))
                tab.draft["nodes"] = [one.model_dump(mode="json") for one in to_branches(nodes)]
            # A person takes longer to find the fault than the pages take to be parsed.
            tab.ask("runners-up")
            started = time.perf_counter()
            is_accepted = tab.teach(name, spelled(record, path), span)
            share = (time.perf_counter() - started) / seconds
            after = Draft.model_validate(tab.draft).wrapper() or learned
        yield Correcting(share, is_missed, is_accepted, score_wrapper(after, site, others).value_f1 - before.value_f1)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--suite", action="append")
    parser.add_argument("--only", choices=("pointing", "correcting"))
    given = parser.parse_args()
    pointed: dict[str, list[Pointing]] = {}
    corrected: dict[str, list[Correcting]] = {}
    for site in find_sites([given.corpus / suite for suite in given.suite or SUITES]):
        suite = suite_of(site)
        with tempfile.TemporaryDirectory() as scratch:
            if given.only != "correcting":
                pointed.setdefault(suite, []).append(one := pointing(site, Path(scratch, "pointed.patml")))
                print(site.name, one, flush=True)
            if given.only != "pointing":
                corrected.setdefault(suite, []).extend(some := list(correcting(site, Path(scratch, "site.patml"))))
                print(site.name, *(f"{it.share:.2f} {it[1:3]} {it.gain:+.3f};" for it in some), flush=True)
    print_table(
        ("pointing", "sites", "lists", "proposed", "proposed wrongly", "value F1: its page", "other pages"),
        (
            (
                suite,
                len(own),
                sum(one.is_list for one in own),
                sum(one.is_list and one.is_proposed for one in own),
                sum(one.is_proposed and not one.is_list for one in own),
                mean(one.own_page for one in own),
                mean(one.other_pages for one in own),
            )
            for suite, own in pointed.items()
        ),
    )
    print_table(
        (
            "correcting",
            "corrections",
            "median share",
            "longest",
            "over half",
            "of faults",
            "accepted",
            "better",
            "worse",
        ),
        (
            (
                suite,
                len(own),
                median(one.share for one in own),
                max(one.share for one in own),
                sum(one.share > 0.5 for one in own),
                sum(one.was_wrong for one in own),
                sum(one.was_wrong and one.is_accepted for one in own),
                sum(one.was_wrong and one.gain > 0 for one in own),
                sum(one.was_wrong and one.gain < 0 for one in own),
            )
            for suite, own in corrected.items()
        ),
    )


if __name__ == "__main__":
    main()

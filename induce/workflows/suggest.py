"""Choosing the pages whose labels would teach most."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from induce.examples.inferring import infer_schema
from induce.examples.reading import Example, Examples, read_examples
from induce.examples.training_set import gather_from
from induce.examples.validating import pair_with_pages
from induce.files import StrPath
from induce.learning.novelty import Novelty
from induce.learning.rankings import Ranking
from induce.learning.score.shapes import text_traits
from induce.pages import Page, Pages, find_pages, read_pages
from induce.pages.document import Document
from induce.pages.kinds import largest_kind, of_the_kind
from induce.pages.sources.directory import Directory
from induce.pages.template import Template
from induce.patml import Record, Wrapper
from induce.records import by_field, leaves
from induce.reporting import Quiet, Reporter
from induce.workflows.drafting import draft_from_examples, no_collection

PAGES_CONSIDERED = 200
# About the worth of one caption that a tenth of the pages have.
_WORTHWHILE = 0.3


@dataclass(frozen=True)
class Suggestion:
    page: str
    reason: str
    is_worthwhile: bool = field(default=True, repr=False)
    """False if labelling it is unlikely to improve the wrapper."""


def suggest(
    pages: Pages,
    examples: Examples = (),
    *,
    wrapper: Wrapper | StrPath | None = None,
    count: int = 3,
    reporter: Reporter | None = None,
) -> list[Suggestion]:
    """The unlabelled pages that would teach most, best first, each chosen as if those before it were labelled."""
    reporter = reporter or Reporter()
    directory = Directory(find_pages(pages))
    loaded = wrapper if wrapper is None or isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    given = read_examples(examples, directory)
    rankings: tuple[Ranking, ...] = ()
    if any(example.records for example in given):
        # A wrapper holds only the rules that won, so their rivals must be learned again.
        draft = draft_from_examples(gather_from(directory, given, infer_schema(given), Quiet()), Quiet())
        loaded, rankings = loaded or draft.wrapper, draft.rankings
    return choose_pages(directory, given, loaded, rankings, count, reporter)


def choose_pages(
    directory: Directory,
    examples: list[Example],
    wrapper: Wrapper | None,
    rankings: tuple[Ranking, ...],
    count: int,
    reporter: Reporter,
    without: Iterable[str] = (),
) -> list[Suggestion]:
    paired = pair_with_pages(examples, directory)
    done = [*(page.name for page, _ in paired), *without]
    sample = directory.sample(max(PAGES_CONSIDERED, count), done)
    disputed = [directory.sources[name] for ranking in rankings for name in ranking.disputes if name not in done]
    pages = list(read_pages(dict.fromkeys(sample + disputed), reporter.problem))
    with no_collection():
        labelled = [(Document(page), example.records) for page, example in paired if example.records]
        documents = [Document(page) for page in pages]
        candidates = of_the_kind([one for one, _ in labelled], documents) if labelled else largest_kind(documents)
        values = (value for _, records in labelled for _, value in leaves(records))
        novelty = Novelty(Template([one for one, _ in labelled] + candidates, values), labelled) if candidates else None
    doubts = _doubts(wrapper, rankings, pages, [records for _, records in labelled]) if wrapper else {}
    suggestions = _greedy(novelty, candidates, doubts, count) if novelty else []
    others = [Suggestion(one.name, "is another kind of page", False) for one in documents if one not in candidates]
    return (suggestions + others)[:count]


def _greedy(
    novelty: Novelty, candidates: list[Document], doubts: dict[str, dict[str, float]], count: int
) -> list[Suggestion]:
    settled: set[str] = set()
    suggestions: list[Suggestion] = []
    remaining = list(candidates)

    def open_doubts(document: Document) -> dict[str, float]:
        return {doubt: weight for doubt, weight in doubts.get(document.name, {}).items() if doubt not in settled}

    def gain(document: Document) -> float:
        # Rounding keeps the order of a sum over a set from deciding between equals.
        return round(sum(map(novelty.worth, novelty.shown[document])) + sum(open_doubts(document).values()), 6)

    while remaining and len(suggestions) < count:
        best = max(remaining, key=gain)
        own = open_doubts(best)
        reasons = sorted(own, key=own.__getitem__, reverse=True)[:1] + novelty.reasons(novelty.shown[best])
        if not novelty.known:
            reasons = [f"is the fullest page of the main kind, which {len(candidates)} of the pages sampled share"]
        suggestions.append(Suggestion(best.name, "; ".join(reasons) or "shows nothing new", gain(best) > _WORTHWHILE))
        novelty.known |= novelty.shown[best]
        settled |= own.keys()
        remaining.remove(best)
    return suggestions


def _outline(value: str) -> object:
    traits = text_traits(value)
    return traits.digits, traits.letters, traits.first, traits.last


def _doubts(
    wrapper: Wrapper, rankings: tuple[Ranking, ...], pages: list[Page], labelled: list[list[Record]]
) -> dict[str, dict[str, float]]:
    """For each page, the reasons to doubt the wrapper there. A doubt weighs more the more pages share it."""
    known = {name: {_outline(value) for value in values} for name, values in by_field(labelled).items()}
    always = [name for name in known if all(name in by_field(records) for records in labelled)]
    found = {page.name: by_field(wrapper.run(page).records) for page in pages}
    usual = [name for name in always if sum(name in fields for fields in found.values()) > 0.85 * len(found)]
    doubts: dict[str, dict[str, float]] = {}
    for page, fields in found.items():
        own = {
            f"rules for {' or '.join(ranking.paths[:2])} disagree": ranking.disputes[page]
            for ranking in rankings
            if page in ranking.disputes
        }
        for name, values in fields.items():
            if name in known and any(_outline(value) not in known[name] for value in values):
                own[f"its {name} is unlike the labelled ones"] = 0.5
        own |= {f"the wrapper finds no {name}": 0.4 for name in usual if name not in fields}
        doubts[page] = own if fields else {"the wrapper finds nothing": 3.0}
    shares = {
        doubt: sum(doubt in own for own in doubts.values()) / len(doubts) for own in doubts.values() for doubt in own
    }
    return {page: {one: 2 * weight * shares[one] ** 0.5 for one, weight in own.items()} for page, own in doubts.items()}

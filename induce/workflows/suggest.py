"""Choosing the pages whose labels would teach most."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from induce.doubts.doubter import Doubter
from induce.doubts.forecast import HIGH, Cause, Forecast, Question
from induce.doubts.weights import Weights, default_weights
from induce.examples.inferring import infer_schema
from induce.examples.labels import Example, Label
from induce.examples.reading import Examples, read_labels
from induce.examples.training_set import gather_from, has_lessons, settled
from induce.examples.validating import pair_with_pages
from induce.files import StrPath
from induce.learning.novelty import Novelty
from induce.pages import Pages, find_pages, read_pages
from induce.pages.document import Document
from induce.pages.kinds import largest_kind, of_the_kind
from induce.pages.sources.directory import Directory
from induce.pages.template import Template
from induce.patml import Wrapper, located_records
from induce.records import leaves
from induce.reporting import Quiet, Reporter
from induce.workflows.drafting import draft_from_examples, no_collection
from induce.workflows.learn import finished
from induce.workflows.summary import wrong_fields

PAGES_CONSIDERED = 200


@dataclass(frozen=True)
class Suggestion:
    page: str
    reason: str
    is_worthwhile: bool = field(default=True, repr=False)
    """False if labelling it is unlikely to improve the wrapper."""


@dataclass(frozen=True)
class Advice:
    suggestions: list[Suggestion]
    failed: list[str]
    """The labelled pages that the wrapper gets wrong."""
    labelled: int
    features: dict[str, float]
    """From which its accuracy is expected. Empty if there is no wrapper, or no page is left."""
    has_new_layout: bool = False
    """Whether a field goes missing wherever a caption stands that no labelled page has."""
    doubt: float = 0.0
    """The most that one more label would settle."""

    @property
    def expected(self) -> float | None:
        """The share of the other pages' records that can be expected to be right in every field."""
        return default_weights().right_on_site(self.features) if self.features else None

    @property
    def is_enough(self) -> bool:
        return self.says_stop(default_weights())

    def says_stop(self, weights: Weights) -> bool:
        # One page cannot show which of its parts vary.
        if self.labelled < 2 or self.failed or self.has_new_layout or not self.features:
            return False
        is_settled = self.features["novelty"] <= weights.most_novelty and self.doubt <= weights.most_doubt
        return is_settled and weights.right_on_site(self.features) >= HIGH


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
    given = read_labels(examples, directory, None, reporter)
    if not loaded and has_lessons(given):
        draft = draft_from_examples(gather_from(directory, given, infer_schema(given), Quiet()), Quiet())
        loaded = finished(draft).wrapper
    return advise(directory, given, loaded, count, reporter).suggestions


def advise(
    directory: Directory,
    labels: Sequence[Label],
    wrapper: Wrapper | None,
    count: int,
    reporter: Reporter,
    without: Iterable[str] = (),
) -> Advice:
    examples = [one for one in labels if isinstance(one, Example)]
    if len(examples) == len(labels):
        paired = pair_with_pages(examples, directory)
    else:
        paired = settled(directory, labels, infer_schema(labels)).labelled
    done = [*(page.name for page, _ in paired), *without]
    pages = list(read_pages(directory.sample(max(PAGES_CONSIDERED, count), done), reporter.problem))
    forecast = Forecast.on(Doubter(wrapper), pages) if wrapper else None
    questions = forecast.questions if forecast else {}
    with no_collection():
        labelled = [(Document(page), example.records) for page, example in paired if example.records]
        documents = [Document(page) for page in pages]
        alike = set(of_the_kind([one for one, _ in labelled], documents) if labelled else largest_kind(documents))
        # A page of another build that gives records may give wrong ones.
        read = {name for name, verdict in forecast.verdicts.items() if verdict.records} if forecast else set()
        candidates = [one for one in documents if one in alike or one.name in read]
        values = (value for _, records in labelled for _, value in leaves(records))
        every = [one for one, _ in labelled] + candidates
        located = (
            {one.name: located_records(wrapper.program.run(one.page, spans=True)) for one in every} if wrapper else {}
        )
        novelty = Novelty(Template(every, values), labelled, located) if candidates else None
    novel = max((_novelty_of(novelty, one) for one in candidates), default=0.0) if novelty else 0.0
    missing = map(forecast.pages_missing, forecast.doubter.panel.witnesses) if forecast else ()
    has_new_layout = bool(novelty and any(map(novelty.has_caption_only_among, missing)))
    suggestions = _greedy(novelty, candidates, questions, count) if novelty else []
    others = [Suggestion(one.name, "is another kind of page", False) for one in documents if one not in candidates]
    failed = [page.name for page, example in paired if wrapper and wrong_fields(wrapper, page, example)]
    features = {}
    if forecast and forecast.records is not None:
        features = {
            "bias": 1.0,
            "forecast": math.log((forecast.records + 0.005) / (1.005 - forecast.records)),
            "novelty": math.log(novel + 0.1),
            "labelled": math.log(len(labelled) or 1),
            "fields": math.log(len(forecast.doubter.panel.witnesses)),
            "failed": len(failed) / len(paired or "1"),
        }
    doubt = max(map(forecast.settled_by, questions), default=0.0) if forecast else 0.0
    advice = Advice((suggestions + others)[:count], failed, len(labelled), features, has_new_layout, doubt)
    advice.suggestions[: len(suggestions)] = [replace(one, is_worthwhile=not advice.is_enough) for one in suggestions]
    return advice


def _novelty_of(novelty: Novelty, document: Document) -> float:
    return sum(map(novelty.worth, novelty.shown[document]))


def _greedy(
    novelty: Novelty, candidates: list[Document], questions: dict[str, dict[Cause, Question]], count: int
) -> list[Suggestion]:
    settled: set[Cause] = set()
    suggestions: list[Suggestion] = []
    remaining = list(candidates)

    def unsettled(document: Document) -> dict[Cause, Question]:
        return {cause: one for cause, one in questions.get(document.name, {}).items() if cause not in settled}

    def gain(document: Document) -> float:
        # Rounding keeps the order of a sum over a set from deciding between equals.
        return round(_novelty_of(novelty, document) + sum(one.weight for one in unsettled(document).values()), 6)

    while remaining and len(suggestions) < count:
        best = max(remaining, key=gain)
        own = unsettled(best)
        reasons = [one.reason for one in sorted(own.values(), reverse=True) if one.reason][:1]
        reasons += novelty.reasons(novelty.shown[best])
        if not novelty.known:
            reasons = [f"is the fullest page of the main kind, which {len(candidates)} of the pages sampled share"]
        suggestions.append(Suggestion(best.name, "; ".join(reasons) or "shows nothing new"))
        novelty.known |= novelty.shown[best]
        settled |= own.keys()
        remaining.remove(best)
    return suggestions

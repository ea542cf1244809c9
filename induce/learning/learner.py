"""From examples and a sample of a site's other pages to a tree of rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from induce.examples.reading import Example
from induce.learning import kinds
from induce.learning.cases import Lesson
from induce.learning.document import Document
from induce.learning.lists import ListCase, learn_splits
from induce.learning.placing import group_case, occurrences
from induce.learning.rules import Emit, Narrow, Rule
from induce.learning.siblings import share_cleaning
from induce.learning.site import Site
from induce.learning.steps import Parts
from induce.learning.structure import Level
from induce.learning.study import Settings, Study
from induce.pages import Page
from induce.records import leaves
from induce.schema import Field, Schema


@dataclass
class Rules:
    tree: tuple[Rule, ...]
    site: Site
    disputes: dict[str, dict[str, float]]


def learn_rules(
    examples: list[tuple[Page, Example]],
    others: list[Page],
    schema: Schema,
    settings: Settings | None = None,
    advance: Callable[[str], object] = str,
) -> Rules:
    """Learn from pages with their checked examples. `advance` is told of each field as work on it starts."""
    labelled = [(Document(page), example) for page, example in examples]
    filled = [document for document, example in labelled if example.records]
    settings = settings or Settings()
    candidates = [Document(page) for page in others if settings.uses_unlabelled]
    unlabelled = kinds.of_the_kind(filled, candidates)
    values: dict[str, list[str]] = {}
    for path, value in leaves([example.records for _, example in labelled]):
        values.setdefault(path[-1], []).append(value)
    site = Site(filled + unlabelled, (value for some in values.values() for value in some))
    study = Study(site, settings, values, filled, schema.name is None, advance)
    parts = tuple(document.whole for document in unlabelled)
    record = replace(schema.record, repeats=True)
    lists = [Lesson(document.whole, {record.name: one.records}, one.partial) for document, one in labelled]
    tree: tuple[Rule, ...] = ()
    if _has_many_records(study, record, lists, parts):
        tree = Level(study, lists, parts, ()).records(record).rules
    if not tree:
        pages = [Lesson(d.whole, one.records[0] if one.records else {}, one.partial) for d, one in labelled]
        inside = Level(study, [page for page in pages if page.fields], parts, ((),)).fields(record.children).rules
        if not inside:
            return Rules((), site, {})
        tree = (Emit(record.name, inside),)
    tree = share_cleaning(study, tree)
    first = next(example for _, example in labelled if example.records)
    places = [span for _, value in list(leaves(first.records))[:3] for span in occurrences(filled[0].whole, value)[:3]]
    strangers = [d for d in candidates if d not in unlabelled] + [d for d, one in labelled if not one.records]
    gate = kinds.gate(site, filled[0], places, strangers)
    return Rules((Narrow(gate, tree),) if gate else tree, site, study.disputes)


def _has_many_records(study: Study, record: Field, lessons: list[Lesson], parts: Parts) -> bool:
    """Whether pages list records. Examples of one record each may come from short lists, as other pages then show."""
    lists = [lesson.fields[record.name] for lesson in lessons]
    if any(len(records) > 1 for records in lists):
        return True
    cases = [ListCase(lesson.part, records, lesson.partial) for lesson, records in zip(lessons, lists, strict=True)]
    if not any(case.partial for case in cases) and not _is_compact(cases):
        return False
    for split in learn_splits(study, cases, parts)[:1]:
        profile = split.profile(study)
        everywhere = [*parts, *(case.part for case in cases if case.partial)]
        counts = [sum(profile.probability(piece) > 0.8 for piece in split.pieces(study, p)) for p in everywhere]
        return not split.missed and not split.extra and sum(count > 1 for count in counts) * 4 >= max(1, len(counts))
    return False


def _is_compact(cases: list[ListCase]) -> bool:
    """Whether each record takes up so little of its page that others could stand beside it."""
    groups = [group_case(case.part, case.items[0]) for case in cases if case.items]
    return all(group and group.places and min(end - start for start, end in group.places) < 1500 for group in groups)

"""What a ranker is fitted to: the choices that the learner faces on a labelled site, with what each rule gets right."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from induce.errors import ExampleError
from induce.evaluation.sites import LabelledSite
from induce.evaluation.trial import Protocol, examples_of, learn_site
from induce.learning.context import Settings
from induce.learning.fit.items import Item, Pair, pair_items
from induce.learning.fit.splits import Split
from induce.learning.rankings import Subject
from induce.learning.score.scorer import Candidate, Scorer
from induce.learning.score.splits import Found, SplitScorer
from induce.models.ranker import HAND_SET, Ranker
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.records import leaves

RULES_SEEN = 40

Features = dict[str, float]


class Reading(NamedTuple):
    """What a rule finds in one unlabelled fragment."""

    column: int
    thing: int
    """Its number among the contest's things."""
    votes: Features
    answer: int = 0


@dataclass
class Rule:
    features: Features
    readings: list[Reading]
    f1: float
    """On the unlabelled pages, against all that any of the rules gets right."""
    shared: Features = field(default_factory=dict)
    """The features that all its readings have."""
    testifies: bool = True


@dataclass
class Choice:
    """One contest among rules that fit the labels equally well."""

    subject: Subject
    labels: int
    pages: int
    columns: int
    things: list[tuple[Features, bool]] = field(default_factory=list)
    """Each distinct value, region or item that a rule finds, with whether it is right."""
    rules: list[Rule] = field(default_factory=list)


def choices_on(site: LabelledSite, names: list[str]) -> list[Choice]:
    """The learner runs with the hand-set weights, so that what it meets depends on no other site."""
    found: list[Choice] = []

    def observe(scorer: Scorer | SplitScorer, ranked: list[Any]) -> None:
        choice = _of_values(site, scorer, ranked) if isinstance(scorer, Scorer) else _of_splits(site, scorer, ranked)
        found.extend([choice] * bool(choice.things))

    protocol = Protocol(settings=Settings(Ranker.load(HAND_SET), observe=observe))
    try:
        learn_site(site, examples_of(site, names, protocol), protocol)
    except ExampleError:
        return []
    return found


def _truth(site: LabelledSite, fragment: Fragment, paths: tuple[str, ...]) -> list[Any]:
    """The true values or groups of some fields on a fragment's page, in any spelling."""

    def under(node: Any, names: list[str]) -> Iterator[Any]:
        if isinstance(node, list):
            yield from (found for one in node for found in under(one, names))
        elif not names:
            yield node
        elif isinstance(node, dict) and names[0] in node:
            yield from under(node[names[0]], names[1:])

    records = site.truth[fragment.document.name].records
    return [found for path in paths for found in under(records, path.split(".") if path else [])]


def _f1(right: int, found: int, true: int) -> float:
    return 2 * right / (found + true) if found + true else 1.0


def _of_values(site: LabelledSite, scorer: Scorer, ranked: list[Candidate]) -> Choice:
    task, squeezed = scorer.task, scorer.reader.squeezed
    seen = sum(one.standing[:2] == ranked[0].standing[:2] for one in ranked[:RULES_SEEN])
    contest = scorer.contest(ranked)
    choice = Choice(contest.subject, contest.labels, contest.pages, len(task.unlabelled))
    truths: dict[object, list[list[str]]] = {}

    def true_on(found: Fragment) -> list[list[str]]:
        if found.document not in truths:
            own = _truth(site, found, task.paths)
            truths[found.document] = [[squeeze(value) for _, value in leaves(one)] for one in own]
        return truths[found.document]

    def is_right(found: Fragment) -> bool:
        text = squeezed(found)
        return (
            [text] in true_on(found) if task.name else any(all(map(text.__contains__, one)) for one in true_on(found))
        )

    columns = zip(*(one.unlabelled for one in ranked[:seen]), strict=True)
    right = [{one for one in set(column) if one and is_right(one)} for column in columns]
    if not task.name:
        right = [{one for one in own if _is_tight(one, min(two.size for two in own))} for own in right]
    things: dict[object, int] = {}
    answers: dict[Hashable, int] = {}
    for candidate, votes, shared in list(zip(ranked, scorer.votes(ranked), scorer.distrust(ranked), strict=True))[
        :seen
    ]:
        profile, readings = scorer.profile(candidate), []
        for column, found in enumerate(candidate.unlabelled):
            if found:
                if (key := (id(profile), found)) not in things:
                    things[key] = len(things)
                    choice.things.append((_stated(profile.features(found)), found in right[column]))
                answer = answers.setdefault(scorer.answer(found), len(answers) + 1)
                readings.append(
                    Reading(column, things[key], dict(zip(("votes", "near_votes"), votes[column], strict=True)), answer)
                )
        f1 = _f1(sum(choice.things[one.thing][1] for one in readings), len(readings), sum(map(bool, right)))
        choice.rules.append(Rule(_stated(candidate.features), readings, f1, _stated(shared)))
    return choice


def _of_splits(site: LabelledSite, scorer: SplitScorer, ranked: list[Split]) -> Choice:
    all_votes = scorer.votes({split: scorer.found_by(split) for split in ranked})
    reader, ranked = scorer.reader, ranked[:RULES_SEEN]
    choice = Choice(Subject.ITEMS, len(ranked[0].pairs), len(scorer.context.template.documents), len(scorer.unlabelled))
    lists = [[Item(one) for one in _truth(site, page, scorer.paths)] if page else [] for page in scorer.unlabelled]
    things: dict[object, int] = {}
    hits: list[Counter[int]] = []
    found = {split: scorer.found_by(split) for split in ranked}
    columns = [_items_held(scorer, items, [own[at] for own in found.values()]) for at, items in enumerate(lists)]
    for split, testifies, votes in zip(ranked, scorer.witnesses(ranked), all_votes, strict=False):
        profile, readings, is_exact = split.profile(scorer.context), [], scorer.is_exact(split)
        hits.append(Counter())
        for column, (items, parts) in enumerate(zip(lists, found[split], strict=True)):
            if is_exact:
                values = {one.squeezed[0] for one in items}
                right = {part for part in parts if reader.squeezed(part) in values}
            else:
                right = columns[column][parts]
            for part, vote in zip(parts, votes[column], strict=True):
                if part not in right and reader.is_blank(part):
                    continue
                if (key := (id(profile), part, part in right)) not in things:
                    things[key] = len(things)
                    choice.things.append((_stated(profile.features(part)), part in right))
                readings.append(Reading(column, things[key], {"votes": vote}))
            hits[-1][column] = min(len(right), len(items))
        choice.rules.append(Rule(_stated(split.features), readings, 0.0, testifies=testifies))
    true = sum(max(own[column] for own in hits) for column in range(choice.columns))
    for at, (rule, split, own) in enumerate(zip(choice.rules, ranked, hits, strict=True)):
        given = len(rule.readings) + len(split.pairs) + len(split.extra)
        choice.rules[at] = replace(rule, f1=_f1(own.total() + len(split.pairs), given, true + scorer.total))
    return choice


def _items_held(scorer: SplitScorer, items: list[Item], splits: Found) -> dict[tuple[Fragment, ...], set[Fragment]]:
    """For each way to split one fragment, the parts that hold a true item and are not far wider than it needs."""
    paired = {parts: list(_holding(scorer, items, parts)) for parts in splits}
    smallest: dict[Item, int] = {}
    for part, item in (pair for own in paired.values() for pair in own):
        smallest[item] = min(part.size, smallest.get(item, part.size))
    return {parts: {part for part, item in own if _is_tight(part, smallest[item])} for parts, own in paired.items()}


def _is_tight(part: Fragment, smallest: int) -> bool:
    """A part that is far wider than it need be holds its own values, but others too."""
    return part.size < 200 + 3 * smallest


def _holding(scorer: SplitScorer, items: list[Item], parts: tuple[Fragment, ...]) -> Iterator[Pair]:
    """Of a page's many items, those that no part could hold are not tried."""
    texts = "".join(map(scorer.reader.squeezed, parts))
    near = [item for item in items if any(value in texts for value in item.squeezed[:2])] if len(items) > 20 else items
    rest = list(parts)
    for item in near:
        for pair in pair_items(scorer.reader, [item], rest).pairs:
            rest.remove(pair.fragment)
            yield pair


def _stated(features: Features) -> Features:
    return {name: float(value) for name, value in features.items() if value}

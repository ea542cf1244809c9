"""New rules for one member of a group, within the parts that the group receives."""

from collections.abc import Iterator
from dataclasses import replace

from induce.examples.labels import Correction
from induce.learning.context import Context
from induce.learning.fit.items import Item, Pair
from induce.learning.fit.tables import add_unlabelled_headers, headers_of_fields
from induce.learning.levels import Level
from induce.learning.listing import Lists
from induce.learning.rankings import Subject
from induce.learning.rivals import opinions
from induce.learning.rules import Emit, Learned, Rule, value_rules
from induce.learning.targets import LabelledFragment
from induce.learning.tasks import Known
from induce.patml import Choice, Data
from induce.patml.editing.grafting import Nodes
from induce.patml.editing.members import data_at, only, swapped, with_data, with_rules, without
from induce.patml.profile import SecondOpinion
from induce.patml_export import export_bare, export_within
from induce.records import leaves
from induce.schema import dotted
from induce.workflows.amending.lessons import Lessons
from induce.workflows.amending.site import Holding, Variant, holdings, nested

RUNNERS_UP = 3


def within(lessons: Lessons, labelled: list[LabelledFragment] | None = None) -> Variant | None:
    """The member is learned in each part, and in a table's line under its header."""
    labelled = lessons.labelled() if labelled is None else labelled
    if not any(one.fields for one in labelled):
        return None
    level = _level(lessons, labelled)
    learned = Learned(misses=1)
    if all(one.fragment in level.context.reader.shared.lines for one in labelled):
        learned = _under_headers(lessons, level)
    if learned.misses or not learned.rules:
        plain = level.fields((lessons.taught,))
        learned = plain if plain.misses < learned.misses or not learned.rules else learned
    return _variant(lessons, level.context, learned)


def beside_the_old(lessons: Lessons) -> Iterator[Variant]:
    """Where no one rule fits all the labels, a rule for the corrections alone is tried after the old one, or before."""
    old = only(lessons.node.children, lessons.member) if lessons.node else ()
    if len(old) != 1 or lessons.group.at(lessons.member).repeats:
        return
    if variant := within(lessons, lessons.corrected_only()):
        at = [one is lessons.node for one in data_at(lessons.nodes, lessons.home)].index(True)
        new = only(data_at(variant.nodes, lessons.home)[at].children, lessons.member)
        tried = old[0].children if isinstance(old[0], Choice) else old
        for rules in ((*tried, *new), (*new, *tried)):
            yield Variant(_put(lessons, (Choice(rules),)), variant.rankings)


def carried(lessons: Lessons) -> Variant | None:
    """A value that stands above the items belongs to each of them."""
    pairs = []
    for one in lessons.site.corrections:
        parts = lessons.parts[lessons.site.documents[one.page]]
        after = (part.fragment for part in parts if not one.span or one.span[1] <= part.fragment.start)
        if not one.is_wrong and (first := next(after, None)) and _heads(one, parts):
            value = [one.value] if lessons.group.at(lessons.member).repeats else one.value
            pairs.append(Pair(first, Item({}, nested(lessons.member, value))))
    if not pairs:
        return None
    level = _level(lessons, [LabelledFragment(fragment, item.carried) for fragment, item in pairs])
    return _variant(lessons, level.context, Lists(level).carried(lessons.taught, pairs))


def _heads(correction: Correction, items: list[Holding]) -> bool:
    """Whether a value stands above all items, or is built as few others are. Else each item is followed by its own."""
    first = items[0].fragment
    if not correction.span or correction.span[1] <= first.start:
        return True
    runs = first.document.runs
    own = next((run for run in runs if run.end > correction.span[0]), runs[-1])
    build, *builds = ([(one.tag, one.classes) for one in run.lineage] for run in (own, *runs))
    return builds.count(build) < len(items)


def _level(lessons: Lessons, labelled: list[LabelledFragment]) -> Level:
    context = lessons.site.context(list(leaves([one.fields for one in labelled])))
    parts = [part for own in lessons.parts.values() for part in own]
    context.reader.shared.lines |= {part.fragment: part.line for part in parts if part.line}
    taught = {one.fragment for one in labelled}
    others = (part.fragment for part in parts if part.fragment not in taught)
    lists = [one for one in lessons.group.children if one.repeats and one.children and one.name != lessons.member[0]]
    claimed = tuple(
        part.fragment
        for one in lists
        for node in data_at(lessons.nodes, (*lessons.home, one.name))
        for document in lessons.parts
        for part in holdings(lessons.nodes, node, document)
    )
    known = Known(claimed, taken=() if lessons.group.at(lessons.member).repeats else lessons.taken())
    return Level.of(context, labelled, others, (lessons.home[1:],) if lessons.home else (), known)


def _under_headers(lessons: Lessons, level: Level) -> Learned:
    context = level.context
    group = replace(lessons.group, children=(lessons.taught,))
    pairs = [Pair(one.fragment, Item(one.fields)) for one in level.labelled]
    headers = headers_of_fields(context, group, pairs)
    lines = [one for one in level.unlabelled if one and one in context.reader.shared.lines]
    add_unlabelled_headers(context, headers, pairs, lines)
    return Lists(level).cells(group, (), headers)


def _variant(lessons: Lessons, context: Context, learned: Learned) -> Variant | None:
    if not learned.rules:
        return None
    fragments = [part.fragment for own in lessons.parts.values() for part in own]

    def tree(rules: tuple[Rule, ...]) -> Nodes:
        return _put(lessons, export_within(rules, context, lessons.group, fragments, len(lessons.parts)))

    runners_up = []
    ranking = learned.rankings[-1]
    if ranking.subject is Subject.VALUE and not lessons.group.at(lessons.member).children:
        best, *others = ranking.options
        name, repeats = lessons.member[-1], lessons.group.at(lessons.member).repeats
        for option in [one for one in others if one.errors <= best.errors][:RUNNERS_UP]:
            old, new = (value_rules(name, one.chains, repeats) for one in (best, option))
            rankings = (*learned.rankings[:-1], replace(ranking, options=(option,)))
            runners_up.append(Variant(tree(_with(learned.rules, old, new)), rankings))
    second = tuple(_opinions(lessons, context, learned))
    return Variant(tree(learned.rules), learned.rankings, second, tuple(runners_up))


def _with(rules: tuple[Rule, ...], old: tuple[Rule, ...], new: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return new if rules == old else tuple(replace(rule, children=_with(rule.children, old, new)) for rule in rules)


def _put(lessons: Lessons, rules: Nodes) -> Nodes:
    """The tree with the member's new rules. The other place of a list that stands in two loses its rule for it."""
    node, member = lessons.node, lessons.member
    if node is None:
        return rules
    new = replace(node, children=with_rules(node.children, member, rules))

    def cleared(path: tuple[str, ...], other: Data) -> Data:
        is_partner = path == lessons.home and other.key and (other.key,) != member and other != new
        return replace(other, children=without(other.children, member) or other.children) if is_partner else other

    return with_data(swapped(lessons.nodes, node, (new,)), cleared)


def _opinions(lessons: Lessons, context: Context, learned: Learned) -> Iterator[SecondOpinion]:
    # A list in two places cannot be read without its key.
    if lessons.node is None or lessons.node.key:
        return
    for opinion in opinions((Emit(lessons.group.name, learned.rules),)):
        rules = export_bare(opinion.pruned()[0].children, context, lessons.group.name)
        nodes = _bare(only(_put(lessons, rules), (*lessons.home, *lessons.member)))
        yield SecondOpinion(nodes, {dotted((*lessons.home[1:], *at)): own for at, own in opinion.trust.items()})


def _bare(nodes: Nodes) -> Nodes:
    plain = (replace(node, required=False, order=()) if isinstance(node, Data) else node for node in nodes)
    return tuple(replace(node, comments=(), closing_comments=(), children=_bare(node.children)) for node in plain)

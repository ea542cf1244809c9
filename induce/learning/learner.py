"""From examples and a sample of a site's other pages to a tree of rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from induce.examples.hints import hints_by_name, keywords_by_name
from induce.examples.labels import Example
from induce.examples.locating import group_extents, occurrences
from induce.examples.training_set import TrainingSet
from induce.learning.admitting import where_rules_work, without_other_sections
from induce.learning.context import Context, Settings
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.items import Item
from induce.learning.fit.lists import fit_splits
from induce.learning.fit.passages import as_lists, in_paragraphs, interrupted_fields, joined
from induce.learning.fit.siblings import share_cleaning
from induce.learning.levels import Level
from induce.learning.listing import Lists
from induce.learning.ordering import arranged, in_page_order, in_schema_order
from induce.learning.propose.gates import gate
from induce.learning.rankings import Ranking
from induce.learning.rivals import Opinion, opinions
from induce.learning.rules import Emit, Learned, Narrow, Rule, walk
from induce.learning.score.splits import ITEMS_JUDGED
from induce.learning.targets import LabelledFragment
from induce.pages.document import Document, Fragment
from induce.pages.kinds import of_the_kind
from induce.pages.template import Template
from induce.records import Record, leaves
from induce.schema import Field

# A record that spans more source than this fills its page.
_COMPACT = 1500
_LIKELY_ITEM = 0.8
_VALUES_READ, _FIELDS_PLACED = 200, 6
# The share of the unlabelled pages that must have been misjudged.
_WORTH_LEARNING_AGAIN = 0.2
_STRANGERS_TRIED = 3


@dataclass(frozen=True)
class Rules:
    tree: tuple[Rule, ...]
    """Empty if no rule fits."""
    rankings: tuple[Ranking, ...]
    context: Context
    opinions: tuple[Opinion, ...]
    documents: list[Document]
    """All the pages, of which the context holds only those of the labelled kind."""

    @property
    def overruns(self) -> dict[str, list[str]]:
        """The chosen expressions that could not be tried on some pages, since they ran too long there."""
        steps = (rule.step for rule in walk(self.tree) if isinstance(rule, Narrow))
        matchers = (self.context.reader.of(step) for step in steps)
        return {matcher.expression: sorted(matcher.overruns) for matcher in matchers if matcher.overruns}


def learn_rules(training_set: TrainingSet, settings: Settings, advance: Callable[[str], object]) -> Rules:
    """`advance` is told of each field as work on it starts."""
    schema = training_set.schema
    examples = [(Document(page), example) for page, example in training_set.labelled]
    if passages := interrupted_fields(schema.record, _with_pages(examples)):
        examples = [(page, replace(one, records=in_paragraphs(page, one.records, passages))) for page, one in examples]
    record = replace(in_page_order(as_lists(schema.record, passages), _with_pages(examples)), repeats=True)
    pages = [
        LabelledFragment(document.whole, {record.name: arranged(example.records, record)}, example.partial)
        for document, example in examples
    ]
    filled = [document for document, example in examples if example.records]
    values: dict[str, list[str]] = {}
    for path, value in leaves([page.fields for page in pages]):
        values.setdefault(path[-1], []).append(value)
    hints, keywords = hints_by_name(schema, values), keywords_by_name(schema)

    def learned_with(unlabelled: list[Document]) -> tuple[Context, Learned]:
        template = Template(filled + unlabelled, (value for some in values.values() for value in some))
        context = Context(
            template, filled, values, hints, keywords, settings, schema.name is None, advance, training_set.corrected
        )
        return context, _records(Level.of(context, pages, (one.whole for one in unlabelled), paths=()), record)

    others = [Document(page) for page in training_set.others]
    alike = of_the_kind(filled, others)
    # Rules that met no other page may hold by chance, and would then admit none.
    tried = alike or others[:_STRANGERS_TRIED]
    context, learned = learned_with(tried)
    admitted = where_rules_work(context, learned.rules, [one for one in others if one not in alike])
    alike = without_other_sections(context, learned.rules, alike)
    alike = [one for one in others if one in alike or one in admitted]
    if len(set(alike) ^ set(tried)) > _WORTH_LEARNING_AGAIN * len(alike):
        context, learned = learned_with(alike)

    def finished(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        whole = joined(share_cleaning(context, rules), {(record.name, *path) for path in passages}, ())
        return in_schema_order(whole, Field("", (schema.record,)))

    tree = finished(learned.rules)
    strangers = [one for one in others if one not in alike] + [one for one, _ in examples if one not in filled]
    if tree and (step := gate(context, filled + alike, strangers, _first_places(pages))):
        tree = (Narrow(step, tree),)
    second = tuple(replace(one, rules=finished(one.rules)) for one in opinions(learned.rules))
    return Rules(tree, learned.rankings, context, second, filled + alike + strangers)


def _with_pages(examples: list[tuple[Document, Example]]) -> list[tuple[Document, Record]]:
    return [(document, one) for document, example in examples for one in example.records]


def _records(site: Level, record: Field) -> Learned:
    """Rules for a list of records on each page, or else for one."""
    # An empty record says that its page lacks the fields. It has no place, and so is no item of a list.
    filled = [
        page._replace(fields={record.name: list(filter(None, page.fields[record.name]))}) for page in site.labelled
    ]
    lists = replace(site, labelled=filled)
    if _has_many_records(lists, record.name) and (learned := Lists(lists).records(record)).rules:
        return learned
    labelled = [page._replace(fields=own[0]) for page in site.labelled if (own := page.fields[record.name])]
    learned = replace(site, labelled=labelled, paths=((),)).fields(record.children)
    return replace(learned, rules=(Emit(record.name, learned.rules),) if learned.rules else ())


def _has_many_records(site: Level, name: str) -> bool:
    """Whether pages list records. Examples of one record each may come from short lists, as other pages then show."""
    if any(len(page.fields[name]) > 1 for page in site.labelled):
        return True
    targets = [ListTarget(page.fragment, list(map(Item, page.fields[name])), page.partial) for page in site.labelled]
    open_ended = [target.fragment for target in targets if target.partial]
    if not open_ended and not all(_is_compact(one.fragment, one.items[0]) for one in targets if one.items):
        return False
    for split in fit_splits(site.context, targets, site.unlabelled, ("",))[:1]:
        probability = split.profile(site.context).probability
        found = [split.items(site.context.reader, page, ITEMS_JUDGED) for page in (*site.unlabelled, *open_ended)]
        lists = sum(sum(probability(item) > _LIKELY_ITEM for item in items) > 1 for items in found)
        return not split.missed and not split.extra and 4 * lists >= max(1, len(found))
    return False


def _is_compact(page: Fragment, record: Item) -> bool:
    """Whether a record takes up so little of its page that others could stand beside it."""
    extents, _ = group_extents(page, record.fields)
    return any(extent.size < _COMPACT for extent in extents)


def _first_places(pages: list[LabelledFragment]) -> list[Fragment]:
    """Where the first value of each of a few fields may stand on the first labelled page."""
    page = next(page for page in pages if any(leaves(page.fields)))
    firsts = list(dict(reversed(list(islice(leaves(page.fields), _VALUES_READ)))).values())[::-1]
    return [place for value in firsts[:_FIELDS_PLACED] for place in occurrences(page.fragment, value, 3)]

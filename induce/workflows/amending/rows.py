"""New patterns that divide a list into its items, around the rules that an item already has."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from induce.examples.correcting import overlap
from induce.examples.labels import Correction
from induce.learning.context import Context
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.items import Item
from induce.learning.fit.lists import fit_splits
from induce.learning.fit.splits import Split, split_ranking
from induce.learning.fit.tables import fit_lines
from induce.learning.propose.exceptions import excepting
from induce.learning.rules import Emit, Narrow, narrowed
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.pages.rows import rows_around, texts_in
from induce.patml import Data, Expression, Node, Pattern
from induce.patml.editing.grafting import Nodes, with_insides
from induce.patml.editing.members import data_at, routes, swapped, with_rules
from induce.patml_export import export_within
from induce.records import Located, leaves
from induce.schema import Field, dotted
from induce.workflows.amending.lessons import Lessons
from induce.workflows.amending.site import Variant, holdings

SPLITS_TRIED = 4
_SPLITS_COMPARED = 25
_ROWS_SHOWN = 6
_ROWS_COMPARED = 200
_TEXTS_SHOWN = 4
_ROW = Field("row", tuple(Field(f"text {number}") for number in range(_TEXTS_SHOWN)), repeats=True)


def is_list(nodes: Nodes, group: Data) -> bool:
    """Whether a pattern directly around a group hands on every match."""
    return splitter_of(nodes, group) is not None


def splitter_of(nodes: Nodes, group: Data) -> Pattern | None:
    for node in reversed(next(routes(nodes, group))[:-1]):
        if isinstance(node, Data):
            break
        if isinstance(node, Pattern) and not node.first:
            return node
    return None


def without_rejected(lessons: Lessons) -> Iterator[Variant]:
    """The list's own pattern, with an exception for what only the rejected rows hold."""
    splitter = splitter_of(lessons.nodes, lessons.node) if lessons.node else None
    rejected = [part.fragment for part in lessons.corrections]
    if not (splitter and rejected):
        return
    pages = {one.document for one in rejected}
    kept = [part.fragment for page in pages for part in lessons.parts[page] if part.fragment not in rejected]
    own = splitter.alternatives[0]
    step = Step(move=Move.EACH, opening=own.text, unit=own.unit, cost=0)
    for new in excepting(lessons.site.context(), step, kept, rejected):
        marks = tuple(Expression(mark.expression) for mark in new.exceptions)
        first = own if marks else replace(own, text=new.expression)
        changed = replace(
            splitter, alternatives=(first, *splitter.alternatives[1:]), exceptions=splitter.exceptions + marks
        )
        yield Variant(swapped(lessons.nodes, splitter, (changed,)))


def outlines(lessons: Lessons) -> Iterator[Variant]:
    """Ways to find the rows that were pointed at, their like, and those found so far. The member is the list."""
    site, path = lessons.site, (*lessons.home, *lessons.member)
    olds = data_at(lessons.nodes, path)
    if len(olds) > 1:
        return
    old = olds[0] if olds else None
    was_list = bool(old and is_list(lessons.nodes, old))
    rows = {
        part.fragment: _rows(part.fragment, own, lessons.nodes, old if was_list else None)
        for part, own in lessons.corrections.items()
    }
    rejected = [one for one in site.corrections if not one.field]
    targets = [
        ListTarget(
            fragment, list(map(_item, own if rejected else _from_the_pointed(own, site.corrections))), not rejected
        )
        for fragment, own in rows.items()
        if own
    ]
    if not targets:
        return
    context = site.context(list(leaves([item.fields for one in targets for item in one.items])))
    fragments = [part.fragment for own in lessons.parts.values() for part in own]
    others = tuple(one for one in fragments if one not in rows)
    insides = () if not old else old.children if was_list else tuple(map(_carrying, old.children))
    member = lessons.group.at(lessons.member)
    splits = _splits(context, targets, others, rows, dotted(path[1:]))
    for split in islice(splits, SPLITS_TRIED):
        rule = Emit(member.name, repeats=True)
        rules = narrowed(split.region, (Narrow(split.splitter, (rule,), every=True),))
        nodes = export_within(rules, context, replace(lessons.group, children=(member,)), fragments, len(lessons.parts))
        nodes = with_insides(nodes, iter([insides]))
        for name in reversed(lessons.member[:-1]):
            nodes = (Data(name, nodes),)
        if lessons.node:
            children = with_rules(lessons.node.children, lessons.member, nodes)
            nodes = swapped(lessons.nodes, lessons.node, (replace(lessons.node, children=children),))
        rankings = (split_ranking(context, split, [split], (dotted(path[1:]),)),) if split.features else ()
        yield Variant(nodes, rankings)


def _rows(part: Fragment, corrections: list[Correction], nodes: Nodes, group: Data | None) -> list[Fragment]:
    """The rows of one list, as far as is known."""
    rows: dict[Fragment, None] = {}
    for one in corrections:
        if one.row and not one.is_wrong:
            own = part.at(*one.row)
            around = rows_around(part.at(*one.span or one.row))
            rows |= dict.fromkeys(next((alike.every for alike in around if alike.own == own), [own]))
    found = [one.fragment for one in holdings(nodes, group, part.document)] if group else []
    rows |= dict.fromkeys(one for one in found if not any(map(one.overlaps, list(rows))))
    rejected = [one.row for one in corrections if not one.field]
    kept = (row for row in rows if part.holds(row) and texts_in(row))
    return sorted((row for row in kept if not any(overlap(row.span, at) for at in rejected)), key=lambda row: row.span)


def _from_the_pointed(rows: list[Fragment], corrections: list[Correction]) -> list[Fragment]:
    """A row above the one pointed at may be a header that is built like the rest, so it teaches nothing."""
    own = [one.row for one in corrections if one.page == rows[0].document.name]
    pointed = [at for at, row in enumerate(rows) if any(overlap(row.span, span) for span in own)] or [0]
    return [row for at, row in enumerate(rows) if at in pointed or 0 < at - pointed[0] < _ROWS_SHOWN]


def _item(row: Fragment) -> Item:
    """The first texts and the last stand for a row's fields, so that an item takes in the whole row."""
    texts = texts_in(row)
    shown = texts[: _TEXTS_SHOWN - 1] + texts[_TEXTS_SHOWN - 1 :][-1:]
    return Item({field.name: Located(one.text, one.span) for field, one in zip(_ROW.children, shown, strict=False)})


def _splits(
    context: Context,
    targets: list[ListTarget],
    others: tuple[Fragment, ...],
    rows: dict[Fragment, list[Fragment]],
    name: str,
) -> Iterator[Split]:
    def misfit(split: Split) -> tuple[int, int]:
        """How many rows it misses or cuts up, and how many it does not give just as they are."""
        wrong = inexact = 0
        for fragment, every in rows.items():
            own = every[:_ROWS_COMPARED]
            extent = fragment.at(own[0].start, own[-1].end) if own else fragment
            found = [one for one in split.items(context.reader, fragment) if one.overlaps(extent)]
            met = {next((one for one in found if one.overlaps(row)), None) for row in own} - {None}
            wrong += len(own) + len(found) - 2 * len(met)
            inexact += len(set(own) - set(found)) if len(own) > 1 else 0
        return wrong, inexact

    if lines := fit_lines(context, _ROW, targets, others):
        table = Split((), lines.step)
        # A first row of data also passes for a header, and no other page has it.
        if 4 * sum(bool(table.items(context.reader, one, 1)) for one in others) >= len(others) - 3:
            yield table
    splits = [one for one in fit_splits(context, targets, others, (name,)) if not one.missed][:_SPLITS_COMPARED]
    yield from sorted(splits, key=misfit)


def _carrying(node: Node) -> Node:
    """What was read once on the page now belongs to each row below it."""
    if isinstance(node, Pattern):
        return replace(node, first=True, carry=True) if node.first else node
    return replace(node, children=tuple(map(_carrying, node.children)))

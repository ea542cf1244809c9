"""Turning rules into PatML nodes, each with a comment on what it anchors on and what it finds."""

from dataclasses import replace

from induce.learning.context import Context
from induce.learning.rules import Either, Emit, Narrow, Rule
from induce.learning.steps import Move, Step
from induce.pages.document import Document, Fragment
from induce.patml import Choice, Data, Expression, Node, Pattern
from induce.patml.nodes import fields_in
from induce.patml_export.tidying import tidy
from induce.patml_export.wording import step_words
from induce.schema import Field

_SAMPLE_LENGTH = 50
_FRAGMENTS_FOLLOWED = 400


def export(rules: tuple[Rule, ...], context: Context, record: Field, documents: list[Document]) -> tuple[Node, ...]:
    fragments = [document.whole for document in documents]
    return _Exporter(context, len(documents)).nodes(tidy(rules), fragments, Field("", (record,)), False)


def export_within(
    rules: tuple[Rule, ...], context: Context, group: Field, fragments: list[Fragment], pages: int
) -> tuple[Node, ...]:
    """Nodes for the inside of a group, which receives some fragments of so many pages."""
    return _Exporter(context, pages).nodes(tidy(rules), fragments, group, False)


def export_bare(rules: tuple[Rule, ...], context: Context, group: str = "") -> tuple[Node, ...]:
    """Nodes that are only ever run: with no comments, no order, and no field required."""

    def bare(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple(replace(node, comments=(), children=bare(node.children)) for node in nodes)

    return bare(_Exporter(context, 0).nodes(tidy(rules), [], Field(group), False))


def _ways_to_one_group(rule: Either) -> list[Step]:
    """The steps of alternatives that all lead to the same group, which then needs writing only once."""
    ways = [child for child in rule.children if isinstance(child, Narrow) and not (child.every or child.step.carries)]
    inner = {way.children for way in ways}
    is_group = len(inner) == 1 and all(isinstance(one, Emit) and one.children for one in ways[0].children)
    return [way.step for way in ways] if is_group and len(ways) == len(rule.children) else []


class _Exporter:
    def __init__(self, context: Context, pages: int) -> None:
        self.reader = context.reader
        self.pages = pages

    def nodes(self, rules: tuple[Rule, ...], fragments: list[Fragment], parent: Field, many: bool) -> tuple[Node, ...]:
        return tuple(self.node(rule, fragments, parent, many) for rule in rules)

    def node(self, rule: Rule, fragments: list[Fragment], parent: Field, many: bool) -> Node:
        match rule:
            case Either() if steps := _ways_to_one_group(rule):
                return self.pattern(steps, rule.children[0], fragments, parent, many)
            case Either():
                return Choice(self.nodes(rule.children, fragments, parent, many))
            case Emit():
                return self.data(rule, fragments, parent, many)
            case Narrow():
                return self.pattern([rule.step], rule, fragments, parent, many)

    def pattern(self, steps: list[Step], rule: Rule, fragments: list[Fragment], parent: Field, many: bool) -> Pattern:
        assert isinstance(rule, Narrow)
        matchers = [self.reader.of(step) for step in steps]
        if rule.every:
            share = _FRAGMENTS_FOLLOWED // max(1, len(fragments)) + 20
            found = [item for fragment in fragments for item in matchers[0].split(fragment, share)]
        else:
            found = [
                item
                for fragment in fragments
                if (item := next(filter(None, (one[fragment] for one in matchers)), None))
            ]
        children = self.nodes(rule.children, found, parent, many or rule.every)
        comment = self.comment(rule, "; or else ".join(step_words(step) for step in steps), found)
        expressions = tuple(Expression(step.expression, step.unit) for step in steps)
        exceptions = tuple(Expression(one.expression) for one in rule.step.exceptions)
        return Pattern(expressions, children, not rule.every, rule.step.carries, exceptions, comments=(comment,))

    def data(self, rule: Emit, fragments: list[Fragment], parent: Field, many: bool) -> Data:
        own = next((member for member in parent.children if member.name == rule.name), Field(rule.name))
        children = self.nodes(rule.children, fragments, own, False)
        repeats = None if rule.repeats == many or not parent.name else rule.repeats
        data = Data(rule.name, children, repeats, rule.attribute, own.required, rule.key)
        written = list(dict.fromkeys(member.name for member, _ in fields_in(children)))
        order = tuple(member.name for member in own.children if member.name in written or rule.key)
        is_needed = rule.key or written[: len(order)] != list(order)
        return replace(data, order=order) if is_needed and not any(" " in name for name in order) else data

    def comment(self, rule: Narrow, words: str, found: list[Fragment]) -> str:
        is_value = any(isinstance(child, Emit) and not child.children for child in rule.children)
        filled = [fragment for fragment in found if not self.reader.is_blank(fragment)] if is_value else found
        pages = len({fragment.document for fragment in filled})
        text = f"{words[0].upper()}{words[1:]}. Found on {pages} of {self.pages} pages"
        samples = (
            self.reader.text(fragment.at(fragment.start, min(fragment.end, fragment.start + 3000)))
            for fragment in filled
        )
        sample = "" if rule.step.move is Move.GATE else next(filter(None, samples), "")
        if len(sample) > _SAMPLE_LENGTH:
            sample = sample[: _SAMPLE_LENGTH - 1].rstrip() + "…"
        return f'{text}, as in "{sample}".' if sample else f"{text}."

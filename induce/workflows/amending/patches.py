"""Mending a rule from the step at which it loses a corrected value, so that the steps before it stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from induce.learning.levels import Level
from induce.learning.propose.expressions import MAX_LITERAL, bounded, literal
from induce.learning.targets import LabelledFragment
from induce.pages.document import Document, Fragment
from induce.patml import Choice, Data, Expression, Node, Pattern
from induce.patml.editing.grafting import Nodes
from induce.patml.editing.members import data_at, only, routes, swapped, with_rules
from induce.patml_export import export_within
from induce.records import Located, leaves
from induce.schema import FieldPath
from induce.workflows.amending.site import Site, Variant, holdings, nested

_LAST_TOKEN = re.compile(r"(?:^|>|&\w+;|\w+|\S)\s*$")
_LOOKED_BACK = 60


@dataclass
class Patch:
    site: Site
    route: Nodes
    """To the field's data node."""
    depth: int
    """Of the last node in it whose children still receive the value."""
    part: Fragment
    value: Fragment

    @classmethod
    def at_latest(cls, site: Site) -> "Patch | None":
        latest = site.corrections[-1]
        if latest.is_wrong or not latest.span:
            return None
        value = site.documents[latest.page].whole.at(*latest.span)
        every = (
            cls(site, route, depth, part, value)
            for leaf in data_at(site.nodes, (site.record.name, *site.path))
            for route in routes(site.nodes, leaf)
            for depth in _depths(route)
            for part in _parts(site, route[depth], value.document)
            if part.holds(value)
        )
        return min(every, key=lambda one: (one.part.size, -one.depth), default=None)

    @property
    def node(self) -> Node:
        return self.route[self.depth]

    @property
    def member(self) -> FieldPath:
        return tuple(node.name for node in self.route[self.depth + 1 :] if isinstance(node, Data))

    @property
    def keeps_a_step(self) -> bool:
        """Whether a pattern narrows the record, or the list's item, before the node."""
        return any(
            isinstance(one, Pattern) and one.first for one in self.route[_depths(self.route)[0] : self.depth + 1]
        )

    def relearned(self) -> Iterator[Variant]:
        """New steps from there on, which fit the corrections and what the old ones read on the labelled pages."""
        site, member = self.site, self.member
        documents = site.labelled + site.unlabelled
        parts = [part for document in documents for part in _parts(site, self.node, document)]
        whole = {page.name for page, _ in site.training_set.labelled}
        wanted = {part: _within(part, site.values(part.document)) for part in parts if part.document.name in whole}
        for one in site.corrections:
            for part in parts:
                if one.page == part.document.name and (value := _within(part, [one.value])):
                    wanted[part] = None if one.is_wrong else value
        labelled = [LabelledFragment(part, nested(member, value) if value else {}) for part, value in wanted.items()]
        context = site.context(list(leaves([one.fields for one in labelled])))
        above = site.path[: -len(member)]
        group = site.record.at(above)
        taught = replace(group.at(member), repeats=False)
        for depth in reversed(range(1, len(member))):
            taught = replace(group.at(member[:depth]), children=(taught,), repeats=False)
        learned = Level.of(context, labelled, (one for one in parts if one not in wanted), (above,)).fields((taught,))
        if learned.rules:
            rules = export_within(learned.rules, context, replace(group, children=(taught,)), parts, len(documents))
            yield Variant(self._with(rules), learned.rankings, is_patch=True)

    def excepted(self) -> Iterator[Variant]:
        """The old steps as they are, after one that reads only the corrected text, with any numbers or with its own."""
        source, (start, end) = self.value.document.source, self.value.span
        token = _LAST_TOKEN.search(source[max(self.part.start, start - _LOOKED_BACK) : start])
        old = only(self.node.children, self.member)
        if not token or len(old) != 1 or self.value.size > MAX_LITERAL:
            return
        before, text = token[0].strip(), source[start:end]
        groups = [node for node in self.route[self.depth + 1 :] if isinstance(node, Data)]
        data = reduce(lambda inner, outer: replace(outer, children=(inner,)), reversed(groups))
        for is_exact in (False, True) if re.search(r"\d", text) else (True,):
            ending = r"\b" * (text[-1].isalnum() and text[-1].isascii())
            opening = bounded(literal(before), before).removesuffix(r"\b") if before else "^"
            expression = Expression(rf"{opening}\s*({literal(text, is_exact)}){ending}")
            comment = f'As corrected: "{self.value.text}"{"" if is_exact else ", with any numbers"}.'
            rule = Pattern((expression,), (data,), first=True, comments=(comment,))
            rules = (rule, *(old[0].children if isinstance(old[0], Choice) else old))
            yield Variant(self._with((Choice(rules),)), is_patch=True)

    def _with(self, rules: Nodes) -> Nodes:
        new = replace(self.node, children=with_rules(self.node.children, self.member, rules))
        return swapped(self.site.nodes, self.node, (new,))


def _depths(route: Nodes) -> list[int]:
    """Where a route has a node inside the record, below which it reads one value."""
    record = next(at for at, node in enumerate(route) if isinstance(node, Data))
    lists = [at for at, node in enumerate(route) if isinstance(node, Pattern) and not node.first]
    return [at for at in range(max([record, *lists]), len(route) - 1) if not isinstance(route[at], Choice)]


def _parts(site: Site, node: Node, document: Document) -> list[Fragment]:
    return [one.fragment for one in holdings(site.nodes, node, document)]


def _within(part: Fragment, values: list[Any]) -> Located | None:
    return next((one for one in values if isinstance(one, Located) and part.holds(part.at(*one.span))), None)

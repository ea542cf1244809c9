"""Taking one field's rules out of a tree, and putting another tree's in their place.

A *unit* is what can be moved alone: a single value, or a whole list with all that is in it.
The *outline* is what stands outside the record: a gate for the kind of page, and the patterns that split a list.
"""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from induce.patml.nodes import Data, Node, Pattern, fields_in, is_group
from induce.patml.writer import node_lines
from induce.schema import Field, FieldPath

Nodes = tuple[Node, ...]


def unit_of(record: Field, path: FieldPath) -> FieldPath:
    return next((path[:depth] for depth in range(1, len(path)) if record.at(path[:depth]).repeats), path)


def units_of(record: Field) -> list[FieldPath]:
    return list(dict.fromkeys(unit_of(record, path) for path in record.leaves()))


def _pruned(nodes: Nodes, keep: Callable[[FieldPath], bool], path: FieldPath = (), many: bool = False) -> Nodes:
    kept: list[Node] = []
    for node in nodes:
        if not isinstance(node, Data):
            children = _pruned(node.children, keep, path, many or (isinstance(node, Pattern) and not node.first))
        elif is_group(node) and not (many if node.repeats is None else node.repeats):
            children = _pruned(node.children, keep, (*path, node.name))
        else:
            kept += [node] if keep((*path, node.name)) else []
            continue
        kept += [replace(node, children=children)] if children else []
    return tuple(kept)


def _records(nodes: Nodes) -> list[Data]:
    return [data for data, _ in fields_in(nodes)]


def with_insides(nodes: Nodes, insides: Iterator[Nodes]) -> Nodes:
    """The nodes with new children for each outermost data node in turn."""
    return tuple(
        replace(node, children=next(insides) if isinstance(node, Data) else with_insides(node.children, insides))
        for node in nodes
    )


def _digest(nodes: Nodes) -> str:
    lines = (line.partition(' order="')[0].rstrip("/>") for node in nodes for line in node_lines(node, 0))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]


def rule_digest(nodes: Nodes, unit: FieldPath) -> str:
    return _digest(tuple(node for record in _records(nodes) for node in _pruned(record.children, unit.__eq__)))


def outline_digest(nodes: Nodes) -> str:
    return _digest(with_insides(nodes, (() for _ in _records(nodes))))


def gate_of(nodes: Nodes) -> Pattern | None:
    if len(nodes) != 1 or not isinstance(first := nodes[0], Pattern):
        return None
    text = first.alternatives[0].text
    return first if text.startswith("^(?=.*?") and text.endswith(").*") else None


def behind(gate: Pattern | None, nodes: Nodes) -> Nodes:
    return (replace(gate, children=nodes),) if gate else nodes


def ungated(nodes: Nodes) -> Nodes:
    return nodes[0].children if gate_of(nodes) else nodes


def regated(nodes: Nodes, donor: Nodes) -> Nodes:
    """The nodes behind the donor's gate, in place of their own."""
    return behind(gate_of(donor), ungated(nodes))


def grafted(base: Nodes, donor: Nodes, units: Collection[FieldPath], record: Field) -> Nodes | None:
    """The base with the donor's rules for some units. None if their records cannot be paired, or nothing is left."""
    own, given = _records(base), _records(donor)
    if len(given) not in (1, len(own)):
        return None
    insides = [_mixed(one.children, given[at % len(given)].children, units) for at, one in enumerate(own)]
    return ordered(with_insides(base, iter(insides)), Field("", (record,))) if all(insides) else None


def _mixed(base: Nodes, donor: Nodes, units: Collection[FieldPath]) -> Nodes:
    """Each new rule stands where the old one stood, so that the diff is small."""
    waiting = list(units)
    mixed: list[Node] = []
    for node in base:
        here = [unit for unit in waiting if _pruned((node,), unit.__eq__)]
        waiting = [unit for unit in waiting if unit not in here]
        mixed += _pruned((node,), lambda unit: unit not in units) + _pruned(donor, here.__contains__)
    return (*mixed, *_pruned(donor, waiting.__contains__))


def ordered(nodes: Nodes, parent: Field) -> Nodes:
    """State the schema's order wherever the rules now stand in another."""

    def fixed(node: Node) -> Node:
        if not isinstance(node, Data):
            return replace(node, children=ordered(node.children, parent))
        own = next((member for member in parent.children if member.name == node.name), None)
        if own is None or not own.children or node.key:
            return node
        written = list(dict.fromkeys(data.name for data, _ in fields_in(node.children)))
        names = tuple(member.name for member in own.children)
        is_plain = written == list(names[: len(written)]) or any(" " in name for name in names)
        return replace(node, children=ordered(node.children, own), order=node.order if is_plain else names)

    return tuple(map(fixed, nodes))

"""Changing the rules of one field, however deep in lists it stands. A path counts from the nodes that are given."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from induce.patml.editing.grafting import Nodes
from induce.patml.nodes import Data, Node, fields_in
from induce.schema import FieldPath


def data_at(nodes: Nodes, path: FieldPath) -> list[Data]:
    """Every data node of a field. There are several where it has several layouts, or stands in two places."""
    own = [data for data, _ in fields_in(nodes) if data.name == path[0]]
    return [inner for data in own for inner in data_at(data.children, path[1:])] if path[1:] else own


def routes(nodes: Nodes, target: Node) -> Iterator[Nodes]:
    """The nodes that lead to one node, itself the last."""
    for node in nodes:
        if node is target:
            yield (node,)
        else:
            yield from ((node, *rest) for rest in routes(node.children, target))


def swapped(nodes: Nodes, target: Node, new: Nodes) -> Nodes:
    return tuple(
        one
        for node in nodes
        for one in (new if node is target else (replace(node, children=swapped(node.children, target, new)),))
    )


def _kept(nodes: Nodes, path: FieldPath, wanted: bool) -> Nodes:
    """The rules of a field, or else all the others. A pattern that leads to no field yet is one of the others."""
    kept: list[Node] = []
    for node in nodes:
        if not isinstance(node, Data):
            inner = path
        elif node.name == path[0] and path[1:]:
            inner = path[1:]
        else:
            kept += [node] * ((node.name == path[0]) == wanted)
            continue
        children = _kept(node.children, inner, wanted)
        if children or not (node.children or wanted):
            kept.append(node if children == node.children else replace(node, children=children))
    return tuple(kept)


def only(nodes: Nodes, path: FieldPath) -> Nodes:
    return _kept(nodes, path, True)


def without(nodes: Nodes, path: FieldPath) -> Nodes:
    return _kept(nodes, path, False)


def with_rules(nodes: Nodes, path: FieldPath, rules: Nodes) -> Nodes:
    """New rules for a field stand where the old ones stood, so that the diff is small."""
    groups = [node for node in (*nodes, *rules) if isinstance(node, Data) and node.name == path[0]]
    if path[1:] and len(groups) == 2 and rules == (groups[1],) and len(data_at(nodes, path[:1])) == 1:
        old, new = groups
        return swapped(nodes, old, (replace(old, children=with_rules(old.children, path[1:], new.children)),))
    at = next((index for index, node in enumerate(nodes) if only((node,), path)), len(nodes))
    return (*without(nodes[: at + 1], path), *rules, *without(nodes[at + 1 :], path))


def with_data(nodes: Nodes, change: Callable[[FieldPath, Data], Data], path: FieldPath = ()) -> Nodes:
    """Each data node is changed after those inside it, and its path has the old names."""

    def changed(node: Node) -> Node:
        if not isinstance(node, Data):
            return replace(node, children=with_data(node.children, change, path))
        own = (*path, node.name)
        return change(own, replace(node, children=with_data(node.children, change, own)))

    return tuple(map(changed, nodes))

"""The part of a half-built tree that can run."""

from dataclasses import replace

from induce.patml.editing.grafting import Nodes
from induce.patml.nodes import Choice, Data, Node, Pattern, fields_in, walk


def is_blank(node: Node) -> bool:
    return isinstance(node, Pattern) and not any(one.text for one in node.alternatives)


def finished(nodes: Nodes, in_value: bool = False) -> Nodes:
    """Without the patterns that have no expression or lead to no field, and the groups that this empties."""
    kept: list[Node] = []
    for node in nodes:
        is_value = isinstance(node, Data) and not any(fields_in(node.children))
        children = finished(node.children, is_value or in_value)
        is_end = is_value or (in_value and not isinstance(node, Choice))
        if is_blank(node) or not (children or (is_end and not node.children)):
            continue
        if isinstance(node, Pattern):
            alternatives, exceptions = (
                [one for one in own if one.text] for own in (node.alternatives, node.exceptions)
            )
            node = replace(node, alternatives=(*alternatives,), exceptions=(*exceptions,))
        kept.append(replace(node, children=children))
    return tuple(kept)


def notes_on_the_rest(nodes: Nodes) -> tuple[str, ...]:
    """A comment for each expression that was typed and cannot run yet, so that saving loses none."""

    def expressions(tree: Nodes) -> list[str]:
        return [one.text for node in walk(tree) if isinstance(node, Pattern) for one in node.alternatives if one.text]

    running = set(expressions(finished(nodes)))
    return tuple(f"Unfinished: {text}" for text in expressions(nodes) if text not in running)

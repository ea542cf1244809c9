"""The careful way to run a tree: node by node, keeping each part's place in the page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from induce.pages import Span
from induce.pages.text import attribute_text, visible_span, visible_text
from induce.patml.nodes import Choice, Data, Node, fields_in
from induce.patml.runtime.engines import Run
from induce.records import Located, Record, join, merge
from induce.schema import Field

Watcher = Callable[[Node, Span], object]


@dataclass
class Interpreter:
    source: str
    run: Run
    watch: Watcher | None = None
    """Is told of each part that a pattern hands on, and of each value."""

    def content(self, node: Data, own: Field, span: Span) -> Any:
        content: Any = {} if own.children else []
        if not self._all(node.children, own, span, content, node.attribute):
            return None
        if not own.children:
            edges = [edge for text in content for edge in text.span]
            value = Located(" ".join(content), (min(edges), max(edges)))
            if self.watch:
                self.watch(node, value.span)
            return value
        for member, _ in fields_in(node.children):
            if member.key and id(member) in content:
                join(content.setdefault(member.name, []), content.pop(id(member)), member.key)
        return content

    def _all(self, nodes: tuple[Node, ...], parent: Field, span: Span, into: Any, attribute: bool) -> bool:
        if not nodes:
            return self._text(span, into, attribute)
        return sum(self._node(node, parent, span, into, attribute) for node in nodes) > 0

    def _node(self, node: Node, parent: Field, span: Span, into: Any, attribute: bool) -> bool:
        if isinstance(node, Data):
            return self._data(node, parent.at((node.name,)), span, into)
        if isinstance(node, Choice):
            return any(self._node(child, parent, span, into, attribute) for child in node.children)
        found = False
        for start, end in self.run.search(node.alternatives, self.source[slice(*span)], node.first, spans=True):
            if start < end:
                piece = span[0] + start, span[0] + end
                if self.watch:
                    self.watch(node, piece)
                found |= self._all(node.children, parent, piece, into, attribute)
        return found

    def _text(self, span: Span, into: list[Located], attribute: bool) -> bool:
        part = self.source[slice(*span)]
        if text := attribute_text(part) if attribute else visible_text(part):
            start, end = (0, len(part)) if attribute else visible_span(part)
            into.append(Located(text, (span[0] + start, span[0] + end)))
        return bool(text)

    def _data(self, node: Data, own: Field, span: Span, into: dict[Any, Any]) -> bool:
        content: Record | Located | None = self.content(node, own, span)
        if content and own.repeats:
            # A list with a key waits under its node's identity until its siblings are done, and is then joined.
            into.setdefault(id(node) if node.key else node.name, []).append(content)
        elif content:
            merge(into, {node.name: content})
        return bool(content)

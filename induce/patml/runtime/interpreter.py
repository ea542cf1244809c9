"""The careful way to run a tree: node by node, keeping each part's place in the page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from induce.pages import Span
from induce.pages.text import attribute_text, visible_span, visible_text
from induce.patml.nodes import Choice, Data, Node, fields_in
from induce.patml.runtime.finding import Finder, Part
from induce.records import Located, Record, join, merge
from induce.schema import Field

Watcher = Callable[[Node, Span], object]


@dataclass
class Interpreter:
    finder: Finder
    watch: Watcher | None = None
    """Is told of each part that a pattern hands on, and of each value."""

    def content(self, node: Data, own: Field, part: Part) -> Any:
        content: Any = {} if own.children else []
        if not self._all(node.children, own, part, content, node.attribute):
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

    def _all(self, nodes: tuple[Node, ...], parent: Field, part: Part, into: Any, attribute: bool) -> bool:
        if not nodes:
            return self._text(part, into, attribute)
        return sum(self._node(node, parent, part, into, attribute) for node in nodes) > 0

    def _node(self, node: Node, parent: Field, part: Part, into: Any, attribute: bool) -> bool:
        if isinstance(node, Data):
            return self._data(node, parent.at((node.name,)), part, into)
        if isinstance(node, Choice):
            return any(self._node(child, parent, part, into, attribute) for child in node.children)
        found = False
        for piece in self.finder.parts(node, part):
            if self.watch:
                self.watch(node, piece.span)
            found |= self._all(node.children, parent, piece, into, attribute)
        return found

    def _text(self, part: Part, into: list[Located], attribute: bool) -> bool:
        if text := attribute_text(part.text) if attribute else visible_text(part.text):
            into.append(Located(text, part.span if attribute else part.place_of(visible_span(part.text))))
        return bool(text)

    def _data(self, node: Data, own: Field, part: Part, into: dict[Any, Any]) -> bool:
        content: Record | Located | None = self.content(node, own, part)
        if content and own.repeats:
            # A list with a key waits under its node's identity until its siblings are done, and is then joined.
            into.setdefault(id(node) if node.key else node.name, []).append(content)
        elif content:
            merge(into, {node.name: content})
        return bool(content)

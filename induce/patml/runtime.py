"""The standard runtime: a PatML tree compiled once into nested functions."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from induce.pages import Page, Span
from induce.pages.text import attribute_text, visible_span, visible_text
from induce.patml.dialect import compile_expression
from induce.patml.nodes import Choice, Data, Node, Pattern, Regex, fields_in
from induce.patml.records import Record, map_values
from induce.schema import Field

TIMEOUT_SECONDS = 1.0


@dataclass
class Extraction:
    """What a wrapper finds on one page."""

    page: str
    records: list[Record]
    spans: list[Record] | None = None
    """On request: `records` again, with `[start, end]` in the page's source in place of each value."""
    problems: list[str] = field(default_factory=list)


class Located(str):
    """A value that knows where it came from."""

    span: Span


@dataclass
class _Run:
    problems: list[str] = field(default_factory=list)
    stopped: set[Regex] = field(default_factory=set)


# Takes a part, its offset in the page, the element being filled and the run. Says whether it found anything.
_Step = Callable[[str, int, Any, _Run], bool]


class Program:
    def __init__(self, nodes: tuple[Node, ...], record: Field, name: str, spans: bool) -> None:
        self.name = name
        self.spans = spans
        self.record = record
        page = Field("", (Field(record.name, record.children, repeats=True),))
        self.root = self._data(Data("", nodes), Field("", (page,)), False)

    def run(self, page: Page) -> Extraction:
        found: Record = {}
        run = _Run()
        self.root(page.source, 0, found, run)
        records = found.get("", {}).get(self.record.name, [])
        records = _complete(records, self.record, run)
        if not self.record.children:
            records = [{self.record.name: value} for value in records]
        if not self.spans:
            return Extraction(page.name, records, None, run.problems)
        return Extraction(page.name, map_values(records, str), map_values(records, _span), run.problems)

    def _all(self, nodes: tuple[Node, ...], parent: Field, attribute: bool) -> _Step:
        if not nodes:
            return self._text(attribute)
        steps = [self._node(node, parent, attribute) for node in nodes]
        if len(steps) == 1:
            return steps[0]

        def each(part: str, offset: int, into: Any, run: _Run) -> bool:
            found = False
            for step in steps:
                found |= step(part, offset, into, run)
            return found

        return each

    def _node(self, node: Node, parent: Field, attribute: bool) -> _Step:
        if isinstance(node, Data):
            return self._data(node, parent, node.attribute)
        if isinstance(node, Choice):
            options = [self._node(child, parent, attribute) for child in node.children]
            return lambda part, offset, into, run: any(option(part, offset, into, run) for option in options)
        return self._pattern(node, self._all(node.children, parent, attribute))

    def _text(self, attribute: bool) -> _Step:
        def read(part: str, offset: int, into: list[str], run: _Run) -> bool:
            text = attribute_text(part) if attribute else visible_text(part)
            if text and self.spans:
                start, end = (0, len(part)) if attribute else visible_span(part)
                text = Located(text)
                text.span = offset + start, offset + end
            if text:
                into.append(text)
            return bool(text)

        return read

    def _pattern(self, node: Pattern, children: _Step) -> _Step:
        alternatives = [(expression, compile_expression(expression.text)) for expression in node.alternatives]

        def search(part: str, offset: int, into: Any, run: _Run) -> bool:
            for expression, compiled in alternatives:
                if run.stopped and expression in run.stopped:
                    continue
                try:
                    if node.first:
                        match = compiled.search(part, timeout=TIMEOUT_SECONDS)
                        matches = [match] if match else []
                    else:
                        matches = list(compiled.finditer(part, timeout=TIMEOUT_SECONDS))
                except (TimeoutError, MemoryError):
                    run.stopped.add(expression)
                    run.problems.append(
                        f"{self.name}, line {expression.line}: the expression {expression.text[:80]!r} ran too long"
                        " and was stopped. Remove its nested or overlapping repeats."
                    )
                    continue
                if matches:
                    group = min(compiled.groups, 1)
                    found = False
                    for match in matches:
                        if text := match[group]:
                            found |= children(text, offset + match.start(group), into, run)
                    return found
            return False

        return search

    def _data(self, node: Data, parent: Field, attribute: bool) -> _Step:
        own = parent.at((node.name,))
        children = self._all(node.children, own, attribute)
        joins = [(data.name, id(data), data.key) for data, _ in fields_in(node.children) if data.key]
        slot: Any = id(node) if node.key and own.repeats else node.name

        def wrap(part: str, offset: int, into: dict[Any, Any], run: _Run) -> bool:
            content: Any = {} if own.children else []
            if not children(part, offset, content, run):
                return False
            if not own.children:
                content = _joined(content)
            for name, waiting, key in joins:
                if waiting in content:
                    _join(content.setdefault(name, []), content.pop(waiting), key)
            if own.repeats:
                into.setdefault(slot, []).append(content)
            else:
                _merge(into, {slot: content})
            return True

        return wrap


def _joined(texts: list[str]) -> str:
    if len(texts) == 1 or not isinstance(texts[0], Located):
        return texts[0] if len(texts) == 1 else " ".join(texts)
    text = Located(" ".join(texts))
    text.span = min(_span(t)[0] for t in texts), max(_span(t)[1] for t in texts)
    return text


def _merge(into: Record, more: Record) -> None:
    """Groups merge, lists lengthen, and a single value keeps the first that was found."""
    for name, value in more.items():
        if name not in into:
            into[name] = value
        elif isinstance(value, dict):
            _merge(into[name], value)
        elif isinstance(value, list):
            into[name] += value


def _join(items: list[Record], more: list[Record], key: str) -> None:
    unpaired: dict[str | None, deque[Record]] = {}
    for item in items:
        unpaired.setdefault(item.get(key), deque()).append(item)
    for item in more:
        if partners := unpaired.get(item.get(key)):
            _merge(partners.popleft(), item)
        else:
            items.append(item)


def _complete(items: list[Any], group: Field, run: _Run) -> list[Any]:
    """Drop the elements that lack a required field, since the schema allows no such element."""
    if not any(member.required for _, member in group.walk()):
        return items
    kept = []
    for item in items:
        for member in group.children:
            if member.children and member.name in item:
                inner = _complete(item[member.name] if member.repeats else [item[member.name]], member, run)
                if inner:
                    item[member.name] = inner if member.repeats else inner[0]
                else:
                    del item[member.name]
        missing = [member.name for member in group.children if member.required and member.name not in item]
        if missing:
            run.problems.append(
                f"dropped a '{group.name}' that lacks the required field '{missing[0]}'."
                " Make the field optional to keep it."
            )
        elif item:
            kept.append(item)
    return kept


def _span(value: Any) -> list[int]:
    return list(value.span)

"""Records are plain data: text, numbers, lists and dictionaries. A value may also know its place in its page."""

from collections import deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, Self

from induce.pages import Span
from induce.schema import FieldPath, dotted

Record = dict[str, Any]


class Located(str):
    """A value with its place in the page's source. One that a model found has the model's confidence."""

    span: Span
    confidence: float | None

    def __new__(cls, text: str, span: Span, confidence: float | None = None) -> Self:
        value = super().__new__(cls, text)
        value.span, value.confidence = span, confidence
        return value

    def __getnewargs__(self) -> tuple[str, Span, float | None]:  # type: ignore[override]
        return str(self), self.span, self.confidence


def located_leaves(node: Any) -> Iterator[tuple[FieldPath, Located]]:
    """The values that know their places, in order, each with the path of its field."""
    return ((path, value) for path, value in leaves(node) if isinstance(value, Located))


def with_spans(node: Any, spans: Any) -> Any:
    """A copy of records with each value located, by a copy that has `[start, end]` in place of each."""
    if isinstance(node, dict):
        return {name: with_spans(child, spans[name]) for name, child in node.items()}
    if isinstance(node, list):
        return [with_spans(child, span) for child, span in zip(node, spans, strict=True)]
    return Located(node, tuple(spans))


def leaves(node: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, str]]:
    """Every value, in order, with the path of its field."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from leaves(child, (*path, name))
    elif isinstance(node, list):
        for child in node:
            yield from leaves(child, path)
    elif node is not None:
        yield path, node


def items_of(value: Any) -> list[Any]:
    """A field's values, whether it has a list, one value or none."""
    return value if isinstance(value, list) else [] if value is None else [value]


def written(value: Any) -> str:
    """A value as text. Python would write 0.00001 with an exponent, which a schema's decimal may not have."""
    return f"{Decimal(str(value)):f}" if isinstance(value, float | Decimal) else str(value)


def value_at(node: Any, path: FieldPath) -> Any:
    """A field's content, on a path that leads through no list. None if it is absent."""
    for name in path:
        node = (node or {}).get(name)
    return node


def by_field(node: Any) -> dict[str, list[str]]:
    """The values under each dotted field name."""
    fields: dict[str, list[str]] = {}
    for path, value in leaves(node):
        fields.setdefault(dotted(path), []).append(value)
    return fields


def map_values(node: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of records with each value changed."""
    if isinstance(node, dict):
        return {name: map_values(child, change) for name, child in node.items()}
    if isinstance(node, list):
        return [map_values(child, change) for child in node]
    return change(node)


def map_leaves(node: Any, change: Callable[[FieldPath, Any], Any], path: FieldPath = ()) -> Any:
    """The same, where the change depends on the value's field."""
    if isinstance(node, dict):
        return {name: map_leaves(child, change, (*path, name)) for name, child in node.items()}
    if isinstance(node, list):
        return [map_leaves(child, change, path) for child in node]
    return change(path, node)


def select(node: Any, keep: Callable[[FieldPath, str], object], path: FieldPath = ()) -> Any:
    """A copy of records with only some values, and without the groups and lists that are left empty."""
    if isinstance(node, dict):
        return {name: kept for name, child in node.items() if (kept := select(child, keep, (*path, name)))}
    if isinstance(node, list):
        return [kept for child in node if (kept := select(child, keep, path))]
    return node if keep(path, node) else None


def merge(into: Record, more: Record) -> None:
    """Groups merge, lists lengthen, and a single value keeps the first that was found."""
    for name, value in more.items():
        if name not in into:
            into[name] = value
        elif isinstance(value, dict):
            merge(into[name], value)
        elif isinstance(value, list):
            into[name] += value


def join(items: list[Record], more: list[Record], key: str) -> None:
    """Merge each of more items into the first unpaired one that has its key, or else add it."""
    unpaired: dict[str | None, deque[Record]] = {}
    for item in items:
        unpaired.setdefault(item.get(key), deque()).append(item)
    for item in more:
        if partners := unpaired.get(item.get(key)):
            merge(partners.popleft(), item)
        else:
            items.append(item)

"""The nodes of a PatML tree. docs/patml.md gives their meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Commented:
    comments: tuple[str, ...] = ()
    """The comments that stand before the node."""
    closing_comments: tuple[str, ...] = ()
    """The comments that stand before its end tag."""
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Regex(Commented):
    text: str


@dataclass(frozen=True)
class Pattern(Commented):
    alternatives: tuple[Regex, ...]
    children: tuple["Node", ...] = ()
    first: bool = False


@dataclass(frozen=True)
class Choice(Commented):
    children: tuple["Node", ...]


@dataclass(frozen=True)
class Data(Commented):
    name: str
    children: tuple["Node", ...] = ()
    repeats: bool | None = None
    """None leaves it to the patterns above: the field repeats if one of them takes all matches."""
    attribute: bool = False
    required: bool = False
    key: str | None = None
    order: tuple[str, ...] = ()


Node = Pattern | Choice | Data


def fields_in(nodes: tuple[Node, ...], many: bool = False) -> Iterator[tuple[Data, bool]]:
    """The outermost data nodes under some nodes, each with whether it repeats."""
    for node in nodes:
        if isinstance(node, Data):
            yield node, many if node.repeats is None else node.repeats
        else:
            yield from fields_in(node.children, many or (isinstance(node, Pattern) and not node.first))


def is_group(data: Data) -> bool:
    return any(fields_in(data.children))


def walk(nodes: tuple[Node, ...]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)

"""The nodes of a PatML tree. docs/patml.md gives their meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from induce.schema import Type


@dataclass(frozen=True, kw_only=True)
class Commented:
    comments: tuple[str, ...] = ()
    """The comments that stand before the node."""
    closing_comments: tuple[str, ...] = ()
    """The comments that stand before its end tag."""
    line: int = field(default=0, compare=False)


class Unit(StrEnum):
    """What an expression finds. Each is the name of its XML element."""

    REGEX = "regex"
    ELEMENT = "element"
    ROW = "row"
    COLUMN = "column"
    CELL = "cell"
    JSON = "json"


@dataclass(frozen=True)
class Expression(Commented):
    text: str
    unit: Unit = Unit.REGEX


@dataclass(frozen=True)
class Pattern(Commented):
    alternatives: tuple[Expression, ...]
    children: tuple["Node", ...] = ()
    first: bool = False
    """Whether it hands on one part at most."""
    carry: bool = False
    """Whether that part is the page's last match before the text that it receives."""
    exceptions: tuple[Expression, ...] = ()
    """A part in which one of these regular expressions matches is dropped."""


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
    type: Type | None = None
    format: str | None = None
    """How the site writes values of the type."""


Node = Pattern | Choice | Data


def fields_in(nodes: tuple[Node, ...], many: bool = False) -> Iterator[tuple[Data, bool]]:
    """The outermost data nodes under some nodes, each with whether it repeats."""
    for node in nodes:
        if isinstance(node, Data):
            yield node, many if node.repeats is None else node.repeats
        else:
            yield from fields_in(node.children, many or (isinstance(node, Pattern) and not node.first))


def version_of(nodes: tuple[Node, ...]) -> int:
    """The lowest version of PatML that can say a tree, so that an older release reads all that it can."""
    patterns = [node for node in walk(nodes) if isinstance(node, Pattern)]
    has_units = any(one.unit is not Unit.REGEX for pattern in patterns for one in pattern.alternatives)
    has_types = any(isinstance(node, Data) and node.type for node in walk(nodes))
    return 2 if has_units or has_types or any(pattern.carry or pattern.exceptions for pattern in patterns) else 1


def is_group(data: Data) -> bool:
    return any(fields_in(data.children))


def walk(nodes: tuple[Node, ...]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)

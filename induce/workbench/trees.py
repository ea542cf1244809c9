"""Wrappers and schemas as the browser holds them. A node's `id` stands in for its line, so errors name their node."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Literal

from pydantic import BaseModel

from induce.errors import SchemaError
from induce.patml import Choice, Data, Expression, Node, Pattern, Unit
from induce.patml.nodes import walk
from induce.schema import Field, Frame, Type


class Text(BaseModel):
    text: str
    unit: Unit = Unit.REGEX
    comments: tuple[str, ...] = ()


class Branch(BaseModel):
    id: int
    kind: Literal["pattern", "data", "choice"]
    children: list["Branch"] = []
    comments: tuple[str, ...] = ()
    closing_comments: tuple[str, ...] = ()
    expressions: list[Text] = []
    exceptions: list[Text] = []
    first: bool = True
    carry: bool = False
    name: str = ""
    repeats: bool | None = None
    attribute: bool = False
    required: bool = False
    key: str | None = None
    order: tuple[str, ...] = ()
    type: Type | None = None
    format: str | None = None


class SchemaBranch(BaseModel):
    id: int
    name: str
    children: list["SchemaBranch"] = []
    repeats: bool = False
    required: bool = False
    frame: Frame = Frame()
    type: Type | None = None
    known: str = ""
    """The name that the rules and labels have for it, while another is being typed."""


def to_branches(nodes: tuple[Node, ...]) -> list[Branch]:
    """A node keeps its id where it can, so that the browser keeps its selection and its caret."""
    free = {node.line for node in walk(nodes)} - {0}
    fresh = count(max(free, default=0) + 1)

    def id_of(node: Node) -> int:
        own = node.line if node.line in free else next(fresh)
        free.discard(own)
        return own

    return _branches(nodes, id_of)


def _branches(nodes: tuple[Node, ...], id_of: Callable[[Node], int]) -> list[Branch]:
    branches = []
    for node in nodes:
        own = {name: value for name, value in vars(node).items() if name not in ("children", "alternatives", "line")}
        if isinstance(node, Pattern):
            own |= {"expressions": _texts(node.alternatives), "exceptions": _texts(node.exceptions)}
        kind = type(node).__name__.lower()
        branches.append(
            Branch.model_validate(own | {"id": id_of(node), "kind": kind, "children": _branches(node.children, id_of)})
        )
    return branches


def _texts(expressions: tuple[Expression, ...]) -> list[Text]:
    return [Text(text=one.text, unit=one.unit, comments=one.comments) for one in expressions]


def _expressions(texts: list[Text], line: int) -> tuple[Expression, ...]:
    return tuple(Expression(one.text, one.unit, comments=one.comments, line=line) for one in texts)


def to_nodes(branches: list[Branch]) -> tuple[Node, ...]:
    return tuple(map(_node, branches))


def _node(one: Branch) -> Node:
    children = to_nodes(one.children)
    common: dict[str, Any] = {"comments": one.comments, "closing_comments": one.closing_comments, "line": one.id}
    if one.kind == "pattern":
        expressions = _expressions(one.expressions or [Text(text="")], one.id)
        exceptions = _expressions(one.exceptions, one.id)
        return Pattern(expressions, children, one.first or one.carry, one.carry, exceptions, **common)
    if one.kind == "choice":
        return Choice(children, **common)
    common |= {"type": one.type, "format": one.format or None}
    return Data(
        one.name.strip(), children, one.repeats, one.attribute, one.required, one.key or None, one.order, **common
    )


def to_schema_branch(field: Field, ids: Iterator[int] | None = None) -> SchemaBranch:
    ids = ids or count(1)
    own = vars(field) | {"id": next(ids), "known": field.name}
    own |= {"children": [to_schema_branch(child, ids) for child in field.children]}
    return SchemaBranch.model_validate(own)


def to_field(branch: SchemaBranch) -> Field:
    if not branch.name.strip():
        raise SchemaError("A field has no name. Name it under Schema.")
    names = [child.name.strip() for child in branch.children]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SchemaError(f"'{branch.name}' has two fields named '{twice}'. Rename one, or mark one as repeated.")
    children = tuple(map(to_field, branch.children))
    kind = None if children else branch.type
    return Field(branch.name.strip(), children, branch.repeats, branch.required, branch.frame, kind)

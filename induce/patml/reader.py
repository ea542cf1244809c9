"""From PatML's XML to nodes."""

from functools import cache
from importlib.resources import files
from typing import Any

from lxml import etree

from induce.errors import WrapperError
from induce.patml.nodes import Choice, Data, Expression, Node, Pattern, Unit
from induce.schema import Type

VERSIONS = ("1", "2")
MAX_NESTING = 60


@cache
def _format() -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring((files("induce.patml") / "patml.xsd").read_bytes()))


def validate(root: etree._Element, name: str) -> None:
    if root.tag != "patml":
        raise WrapperError(f"{name}, line {root.sourceline}: is not a wrapper. Its root must be <patml>.")
    if root.get("version", "1") not in VERSIONS:
        raise WrapperError(
            f"{name}, line {root.sourceline}: is PatML version {root.get('version')}, and this induce reads"
            f" up to version {VERSIONS[-1]}. Upgrade induce."
        )
    try:
        _format().assertValid(root)
    except etree.DocumentInvalid as error:
        first = error.error_log[0]
        raise WrapperError(f"{name}, line {first.line}: {first.message} See docs/patml.md.") from None
    for element in root.iter("pattern", "data", "choice"):
        if sum(1 for _ in element.iterancestors()) > MAX_NESTING:
            raise WrapperError(f"{name}, line {element.sourceline}: nests more than {MAX_NESTING} deep. Flatten it.")


def comment_texts(elements: Any) -> tuple[str, ...]:
    return tuple((element.text or "").strip() for element in elements if element.tag is etree.Comment)


def read_children(parent: etree._Element) -> tuple[tuple[Expression, ...], tuple[Node, ...], tuple[str, ...]]:
    """An element's expressions, its nodes, and the comments after the last of them."""
    expressions: list[Expression] = []
    nodes: list[Node] = []
    comments: tuple[str, ...] = ()
    for element in parent:
        if not isinstance(element.tag, str):
            comments += comment_texts([element])
            continue
        if element.tag == "profile":
            comments += comment_texts(element)
            continue
        if element.tag in (*Unit, "except"):
            text = (element.text or "") + "".join(child.tail or "" for child in element)
            line = element.sourceline or 0
            unit = Unit.REGEX if element.tag == "except" else Unit(element.tag)
            expressions.append(
                Expression(_unindented(text), unit, comments=comments + comment_texts(element), line=line)
            )
        else:
            nodes.append(_read_node(element, comments))
        comments = ()
    return tuple(expressions), tuple(nodes), comments


def _unindented(text: str) -> str:
    """An expression set on a line of its own does not include the line breaks and indentation around it."""
    head, _, rest = text.partition("\n")
    body, _, tail = rest.rpartition("\n")
    return body.strip() if body and not head.strip() and not tail.strip() else text


def _read_node(element: etree._Element, comments: tuple[str, ...]) -> Node:
    expressions, children, closing = read_children(element)
    common: dict[str, Any] = {"comments": comments, "closing_comments": closing, "line": element.sourceline or 0}
    if element.tag == "pattern":
        take, kept = element.get("take", "all"), len(expressions) - len(element.findall("except"))
        return Pattern(expressions[:kept], children, take != "all", take == "carry", expressions[kept:], **common)
    if element.tag == "choice":
        return Choice(children, **common)
    flags: dict[str, Any] = {
        name: value.strip() in ("true", "1")
        for name in ("repeats", "attribute", "required")
        if (value := element.get(name)) is not None
    }
    order = tuple(element.get("order", "").split())
    flags |= {"type": Type(kind) if (kind := element.get("type")) else None, "format": element.get("format")}
    return Data(element.get("name", ""), children, key=element.get("key"), order=order, **flags, **common)

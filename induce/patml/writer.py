"""From nodes to PatML's XML, laid out one way so that a diff shows only what changed."""

import re
from collections.abc import Iterator, Mapping

from induce.patml.nodes import Choice, Data, Expression, Node, Pattern, Unit

INDENT = "  "
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# xml.sax.saxutils would do this, but it imports an HTTP client, which slows the start of every command.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def start_tag(tag: str, attributes: Mapping[str, str | None]) -> str:
    """A start tag without its closing bracket."""
    pairs = (f' {name}="{NOT_XML.sub("", value).translate(_ENTITIES)}"' for name, value in attributes.items() if value)
    return f"<{tag}{''.join(pairs)}"


def comment_lines(comments: tuple[str, ...], depth: int) -> Iterator[str]:
    for comment in comments:
        # Comments quote pages, and "--" would let a page's text out of the comment.
        text = re.sub(r"-(?=-)", "- ", NOT_XML.sub("", comment))
        yield f"{INDENT * depth}<!-- {text} -->"


def node_lines(node: Node, depth: int) -> Iterator[str]:
    yield from comment_lines(node.comments, depth)
    tag, attributes = _tag(node)
    inner: list[str] = []
    if isinstance(node, Pattern):
        inner += (line for one in node.alternatives for line in _expression_lines(one.unit, one, depth + 1))
        inner += (line for one in node.exceptions for line in _expression_lines("except", one, depth + 1))
    for child in node.children:
        inner += node_lines(child, depth + 1)
    inner += comment_lines(node.closing_comments, depth + 1)
    yield f"{INDENT * depth}{start_tag(tag, attributes)}{'>' if inner else '/>'}"
    if inner:
        yield from inner
        yield f"{INDENT * depth}</{tag}>"


def _expression_lines(tag: str, expression: Expression, depth: int) -> Iterator[str]:
    yield from comment_lines(expression.comments, depth)
    text = expression.text.replace("]]>", "]]]]><![CDATA[>").replace("\r", r"\r")
    text = NOT_XML.sub(lambda character: rf"\x{ord(character[0]):02x}", text)
    is_plain = tag != Unit.REGEX and not re.search("[<&]", text)
    yield f"{INDENT * depth}<{tag}>{text if is_plain else f'<![CDATA[{text}]]>'}</{tag}>"


def _tag(node: Node) -> tuple[str, dict[str, str | None]]:
    match node:
        case Pattern():
            return "pattern", {"take": "carry" if node.carry else "first" if node.first else "all"}
        case Choice():
            return "choice", {}
        case Data():
            return "data", {
                "name": node.name,
                "repeats": None if node.repeats is None else str(node.repeats).lower(),
                "attribute": "true" if node.attribute else None,
                "required": "true" if node.required else None,
                "type": node.type,
                "format": node.format,
                "key": node.key,
                "order": " ".join(node.order),
            }

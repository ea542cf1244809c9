"""Steps that read the attribute which holds a value."""

from collections.abc import Iterator

from induce.learning.anchors import Kind
from induce.learning.propose.edges import Placed
from induce.learning.propose.tags import tag_anchors
from induce.learning.steps import Move, Step
from induce.pages.dom import attributes
from induce.patml.dialect import escape


def attribute_steps(placed: Placed) -> Iterator[Step]:
    region, value = placed
    token = value.document.token_at(value.start)
    if token is None or token.start < region.start:
        return
    for attribute in attributes(value.document.source, token.start, token.end):
        if attribute.value_start != value.start:
            continue
        quote = attribute.quote
        for one in tag_anchors(value.document, token):
            # The value cannot be its own anchor.
            if one.anchor.attribute != attribute.name or one.anchor.kind is Kind.CLASS:
                # Attributes stand in any order, so the anchor's is only looked ahead for.
                tag = one.head if one.anchor.kind in (Kind.TAG, Kind.HEADING) else f"(?={one.head})<"
                yield Step(
                    move=Move.ATTRIBUTE,
                    opening=rf"{tag}[^>]*?\s{escape(attribute.name)}={quote}",
                    body=f"([^{quote}]*)" if quote else r"([^\s>]*)",
                    cost=one.cost,
                    anchors=one.anchors,
                    attribute=attribute.name,
                )

"""The gate: a first step that lets through only pages of the labelled kind."""

from collections.abc import Iterator

from induce.learning.anchors import Kind, PlacedAnchor
from induce.learning.context import Context
from induce.learning.propose import nearby
from induce.learning.propose.captions import caption_anchors
from induce.learning.steps import Move, Step, any_of
from induce.pages.document import Document, Fragment
from induce.pages.template import Caption, Template

# With fewer pages than this, an optional part of the template may be on all of them by chance.
PAGES_FOR_A_GATE = 8
# Either of two anchors will do, so that a page which lacks one of them is not lost.
_ANCHORS = 2


def gate(context: Context, example: Document, values: list[Fragment], strangers: list[Document]) -> Step | None:
    """A step on anchors that all of the site's pages have, and as few of the strangers as may be."""
    documents = context.template.documents
    if len(documents) < PAGES_FOR_A_GATE and not strangers:
        return None
    let_in: dict[PlacedAnchor, int] = {}
    for placed in {one.expression: one for one in _anchors(context.template, example, values)}.values():
        matcher = context.reader.matcher(placed.head)
        if all(matcher[document.whole] for document in documents):
            let_in[placed] = sum(bool(matcher[stranger.whole]) for stranger in strangers)
            if list(let_in.values()).count(0) == _ANCHORS:
                break
    if not let_in:
        return None
    fewest = min(let_in.values())
    on_each_tag = {one.start: one for one in reversed(let_in) if let_in[one] == fewest}
    chosen = list(reversed(on_each_tag.values()))[:_ANCHORS]
    opening = f"^(?=.*?{any_of(one.head for one in chosen)})"
    return Step(move=Move.GATE, opening=opening, body=".*", cost=0, anchors=tuple(one.anchor for one in chosen))


def _anchors(template: Template, document: Document, values: list[Fragment]) -> Iterator[PlacedAnchor]:
    """Named elements around the values from the nearest, then the page's captions from the last."""
    around = [one for value in values for one in nearby.before(template, value, 0) if one.element]
    named = [
        one
        for one in around
        if one.anchor.attribute in ("class", "id", "itemprop")
        and one.anchor.kind is not Kind.CLASS
        and len(one.anchor.text) > 3
    ]
    yield from sorted(named, key=lambda one: -one.start)
    for token in reversed(document.texts):
        text = template.caption_in(token.text) or ""
        if 10 < len(text) < 45 and template.share(text) == 1 and not any(map(str.isdecimal, text)):
            yield caption_anchors(template, document, Caption(text, token)).opening

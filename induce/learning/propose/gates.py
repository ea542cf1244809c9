"""The gate: a first step that lets through only pages of the labelled kind."""

import re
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
# Any of a few anchors will do, so that a page which lacks some of them is not lost.
_ANCHORS = 3
# Classes that only lay a page out stand on other sites' pages too, and change with a page's sidebar.
_LAYOUT = re.compile(r"\s|\*|\b(?:col|columns?|row|grid|flex|container|wrapper|clearfix|left|right|center)\b", re.I)
_LONGEST = 100
_MENUS = ("a", "button", "footer", "nav", "option")


def gate(context: Context, documents: list[Document], strangers: list[Document], values: list[Fragment]) -> Step | None:
    """A step on anchors near some values that all pages of the kind have, and as few of the strangers as may be."""
    if len(documents) < PAGES_FOR_A_GATE and not strangers:
        return None
    let_in: dict[PlacedAnchor, int] = {}
    for placed in {one.expression: one for one in _anchors(context.template, documents[0], values)}.values():
        matcher = context.reader.matcher(placed.head)
        if all(matcher[document.whole] for document in documents):
            let_in[placed] = sum(bool(matcher[stranger.whole]) for stranger in strangers)
            if len({one.start for one in let_in if not let_in[one]}) == _ANCHORS:
                break
    if not let_in:
        return None
    fewest = min(let_in.values())
    on_each_tag = {one.start: one for one in reversed(let_in) if let_in[one] == fewest}
    chosen = sorted(on_each_tag.values(), key=list(let_in).index)[:_ANCHORS]
    while len(chosen) > 1 and sum(len(one.head) for one in chosen) > _LONGEST:
        chosen.pop()
    opening = f"^(?=.*?{any_of(one.head for one in chosen)})"
    return Step(move=Move.GATE, opening=opening, body=".*", cost=0, anchors=tuple(one.anchor for one in chosen))


def _anchors(template: Template, document: Document, values: list[Fragment]) -> Iterator[PlacedAnchor]:
    """What the field rules go by: the values' own named elements and captions. Then the page's other captions."""
    for placed in sorted(_near(template, values), key=lambda entry: entry[0]):
        yield placed[1]
    for token in reversed(document.texts):
        text = template.caption_in(token.text) or ""
        if 10 < len(text) < 45 and template.share(text) == 1 and not any(map(str.isdecimal, text)):
            holder = document.dom.around(token.start, token.end)
            if not (holder and holder.nearest(*_MENUS)):
                yield caption_anchors(template, document, Caption(text, token)).opening


def _near(template: Template, values: list[Fragment]) -> Iterator[tuple[int, PlacedAnchor]]:
    """Each value's named elements, with how many of them stand nearer to it."""
    for value in values:
        named = [
            one
            for one in nearby.before(template, value, 0)
            if one.element
            and one.anchor.kind is Kind.NAME
            and len(one.anchor.text) > 3
            and not _LAYOUT.search(one.anchor.text.replace("_", "-"))
        ]
        yield from enumerate(sorted(named, key=lambda one: -one.start))

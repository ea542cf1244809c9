"""All the anchors that stand before a value or after it. A new kind of anchor is added to `before`."""

from collections.abc import Iterable, Iterator
from itertools import islice

from induce.learning.anchors import Kind, PlacedAnchor
from induce.learning.propose.captions import caption_anchors
from induce.learning.propose.tags import plain_tag, tag_anchors
from induce.learning.propose.words import comment_anchors, word_anchors
from induce.pages.document import Document, Fragment
from induce.pages.dom import HEADINGS, Element
from induce.pages.template import Caption, Template
from induce.pages.text import BREAKS, COMMENT, Token

_REACH = 20_000
_NEAR_ANCESTORS = 7
_NEAR_TAGS = 5
_NEAR_CAPTIONS = 3
_TEXTS_SEARCHED = 150
_HEADINGS_TRIED = 2


def before(template: Template, value: Fragment, floor: int) -> list[PlacedAnchor]:
    """The anchors that stand between `floor` and a value. Each costs more, the further off it is."""
    document, holder = value.document, value.element
    ancestors = [element for element in (holder.lineage() if holder else ()) if element.start >= floor]
    starts = {element.start for element in ancestors}
    earlier = [
        one for one in document.tokens_in(max(floor, value.start - _REACH), value.start) if one.start not in starts
    ]
    markup = [token for token in reversed(earlier) if token.tag and token.end <= value.start]
    sentences = [token for token in [one for one in earlier if not one.tag][-2:] if " " in token.text]
    found = [
        *_around(document, ancestors),
        *_just_before(document, markup[:_NEAR_TAGS]),
        *(one.dearer(0.35) for one in _named(document, markup, 4)),
        *_captions(template, value, floor),
        *(one for token in sentences for one in word_anchors(template, document, token, value.start)),
    ]
    # A caption's anchor starts on the ">" before it.
    return [one for one in found if one.start >= floor - 1]


def after(template: Template, value: Fragment, ceiling: int) -> list[PlacedAnchor]:
    """The anchors that follow a value, which may mark where its section ends."""
    document = value.document
    later = [one for one in document.tokens_in(value.end, min(ceiling, value.end + _REACH)) if one.start >= value.end]
    found = list(_named(document, later, 8))
    breaks = {token.tag: token for token in reversed(later) if token.tag.lstrip("/") in BREAKS}
    found += map(plain_tag, sorted(breaks.values())[:10])
    captions = (Caption(text, token) for token in later if not token.tag and (text := template.caption_in(token.text)))
    for caption in islice(captions, 4):
        placed = caption_anchors(template, document, caption).opening
        # Cutting at the ">" would leave half a tag at the end of the region.
        found.append(placed._replace(expression="(?<=>)" + placed.expression.removeprefix(">"), cost=1.4))
    return found


def _around(document: Document, ancestors: list[Element]) -> Iterator[PlacedAnchor]:
    for depth, element in enumerate(ancestors):
        if element.tag not in ("html", "body"):
            placed = tag_anchors(document, Token(element.start, element.inner_start, element.tag), element)
            yield from (one for one in placed if depth < _NEAR_ANCESTORS or one.anchor.is_name)


def _just_before(document: Document, markup: list[Token]) -> Iterator[PlacedAnchor]:
    for distance, token in enumerate(markup):
        yield from (one.dearer(0.3 + 0.05 * distance) for one in _on(document, token) if not one.anchor.is_incidental)


def _on(document: Document, token: Token) -> Iterator[PlacedAnchor]:
    return comment_anchors(document, token) if token.tag == COMMENT else tag_anchors(document, token)


def _named(document: Document, tokens: Iterable[Token], count: int) -> Iterator[PlacedAnchor]:
    """The first few distinct anchors that set a part of the page apart: a name, a heading, a rule or a comment."""
    seen: set[str] = set()
    for token in tokens:
        if token.tag and not token.tag.startswith("/"):
            best = min(_on(document, token), key=lambda one: one.cost, default=None)
            divides = best and (best.anchor.is_name or best.anchor.kind is Kind.COMMENT or token.tag == "hr")
            if best and divides and best.expression not in seen:
                seen.add(best.expression)
                yield best.dearer(0.05 * len(seen))
                if len(seen) == count:
                    return


def _captions(template: Template, value: Fragment, floor: int) -> Iterator[PlacedAnchor]:
    """The nearest captions, and the nearest headings however far."""
    document = value.document
    headings = 0
    for distance, caption in enumerate(template.captions_before(document, value.start, _TEXTS_SEARCHED)):
        if caption.token.end <= floor or headings == _HEADINGS_TRIED:
            break
        own = document.dom.around(caption.token.start, caption.token.end)
        is_heading = bool(own) and any(one.tag in (*HEADINGS, "caption", "legend") for one in _nearest(own, 2))
        headings += is_heading
        if distance < _NEAR_CAPTIONS or is_heading:
            tokens_between = document.index_at(value.start) - document.index_at(caption.token.start)
            extra = 0.35 * min(distance, 1 if is_heading else 3) + 0.03 * min(max(0, tokens_between - 6), 15)
            extra += _strangeness(caption.token, own, value.element)
            yield from (one.dearer(extra) for one in caption_anchors(template, document, caption))


def _nearest(element: Element | None, count: int) -> list[Element]:
    return list(islice(element.lineage(), count)) if element else []


def _strangeness(caption: Token, own: Element | None, holder: Element | None) -> float:
    """Against text that only happens to precede a value: a link in a menu, an option, or anything before a title."""
    if own is None or holder is None:
        return 0.0
    lineage = set(holder.lineage())
    apart = [element.tag for element in own.lineage() if element not in lineage]
    shared = next((element.tag for element in own.lineage() if element in lineage), "")
    is_title = any(element.tag in HEADINGS[:3] and element.start > caption.start for element in _nearest(holder, 3))
    is_control = "option" in apart or ("a" in apart and shared not in ("tr", "td", "li", "p", "dl"))
    return 0.7 * is_control + 0.6 * is_title

"""Steps that name an element: by its own tag, or by that and a named element around it."""

from collections.abc import Iterator
from itertools import islice

from induce.learning.anchors import Kind, PlacedAnchor
from induce.learning.propose.tags import tag_anchors
from induce.learning.steps import Move, Step
from induce.pages.document import Document, Fragment
from induce.pages.dom import Element
from induce.pages.text import Token
from induce.patml import Unit

_OWN_NAMES = 4
_ANCESTORS_TRIED = 5
_NAMES_OF_AN_ANCESTOR = 3
# Two words in one selector read more easily than two patterns.
_FOR_AN_ANCESTOR = 0.7


def element_step(
    placed: PlacedAnchor, move: Move, *, inside: PlacedAnchor | None = None, whole: bool = False, attribute: str = ""
) -> Step:
    selector = placed.selector + (f"@{attribute}" if attribute else ":whole" if whole else "")
    return Step(
        move=move,
        unit=Unit.ELEMENT,
        opening=f"{inside.selector} {selector}" if inside else selector,
        cost=placed.cost + (_FOR_AN_ANCESTOR * inside.cost if inside else 0),
        anchors=placed.anchors,
        within=inside.anchors if inside else (),
        attribute=attribute,
    )


def names_of(document: Document, element: Element) -> list[PlacedAnchor]:
    """The selectors for an element, from the likeliest."""
    found = tag_anchors(document, Token(element.start, element.inner_start, element.tag), element)
    return sorted((one for one in found if one.selector), key=lambda one: one.cost)


def naming(region: Fragment, element: Element, move: Move, whole: bool = False, attribute: str = "") -> Iterator[Step]:
    """Steps that lead from a region straight to an element in it, and to its like."""
    # A value cannot be its own anchor.
    own = [one for one in names_of(region.document, element) if not attribute or one.anchor.attribute != attribute]
    yield from (element_step(one, move, whole=whole, attribute=attribute) for one in own)
    inner = [one for one in own if one.anchor.kind is Kind.TAG or one.anchor.is_name][:_OWN_NAMES]
    inner = list(dict.fromkeys([*inner[:2], *(one for one in own if one.anchor.kind in (Kind.TAG, Kind.HEADING))]))
    for outer in _named_ancestors(region, element):
        yield from (element_step(one, move, inside=outer, whole=whole, attribute=attribute) for one in inner)


def _named_ancestors(region: Fragment, element: Element) -> Iterator[PlacedAnchor]:
    around = (one for one in element.lineage() if one is not element and one.start >= region.start)
    names = (names_of(region.document, one) for one in around if one.tag not in ("html", "body"))
    telling = ([one for one in own if one.anchor.kind not in (Kind.DETAIL, Kind.BARE_TAG)] for own in names)
    for depth, own in enumerate(
        islice((own for at, own in enumerate(telling) if len(own) > 1 or not at), _ANCESTORS_TRIED)
    ):
        kept = [one for one in own if one.anchor.kind is not Kind.TAG or not depth]
        yield from (one.dearer(0.03 * depth) for one in kept[:_NAMES_OF_AN_ANCESTOR])

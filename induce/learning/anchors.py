"""An anchor is what a step recognises in a page: a tag, a caption, a word."""

from enum import Enum, auto
from typing import NamedTuple

from induce.pages.dom import VOID, Element


class Kind(Enum):
    TAG = auto()
    """Any tag of one name."""
    BARE_TAG = auto()
    """A tag with no attributes."""
    HEADING = auto()
    NAME = auto()
    """A tag's id, class, itemprop or property."""
    CLASS = auto()
    """One of a tag's classes."""
    KEY = auto()
    """An attribute that scripts and forms go by, or a whole string of classes."""
    LINK = auto()
    """A tag that has an address, whatever it is."""
    ADDRESS = auto()
    """The start of a tag's address."""
    DETAIL = auto()
    """An attribute that may well differ on other pages: a style, or a name with its exact number."""
    HASHED = auto()
    """A class or id that a build tool made up, and that the next build may change."""
    PATH = auto()
    """A path in a script's JSON."""
    CAPTION = auto()
    """A caption that opens an element's text."""
    CAPTION_TEXT = auto()
    """A caption, wherever in a text it stands."""
    WORD = auto()
    COMMENT = auto()
    COLUMN = auto()
    """A column's header."""
    TEXT = auto()
    """The marks, small words or tag that touch a value."""
    SIGN = auto()
    """Something that a value holds, named in words, such as "a digit"."""


class Anchor(NamedTuple):
    kind: Kind
    text: str = ""
    """The caption, word or attribute's value."""
    tag: str = ""
    attribute: str = ""
    preceded_by: tuple["Anchor", ...] = ()
    """What must stand directly before it."""

    @property
    def is_name(self) -> bool:
        """Whether the page's author set the element apart on purpose."""
        return self.kind in (Kind.HEADING, Kind.NAME, Kind.CLASS)

    @property
    def is_plain(self) -> bool:
        """Whether it is how a person would first describe a tag."""
        return self.is_name or self.kind in (Kind.TAG, Kind.KEY)

    @property
    def is_incidental(self) -> bool:
        return self.kind in (Kind.ADDRESS, Kind.DETAIL, Kind.HASHED)

    @property
    def is_in_prose(self) -> bool:
        """Whether it may stand anywhere in a text, so that no element says where its value ends."""
        return self.kind in (Kind.CAPTION_TEXT, Kind.WORD, Kind.COMMENT)

    @property
    def is_worded(self) -> bool:
        return self.is_in_prose or self.kind is Kind.CAPTION


class PlacedAnchor(NamedTuple):
    """An anchor where it stands in one page, with the expression that finds it."""

    anchor: Anchor
    expression: str
    start: int
    end: int
    cost: float
    """How unlikely a person is to anchor on it. A caption or an id costs about 1."""
    element: Element | None = None
    """The element that it opens, if that holds the value."""
    alternatives: tuple[Anchor, ...] = ()
    """Other anchors that the expression finds as well."""
    selector: str = ""
    """The same start tag, for an <element>."""

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return self.anchor, *self.alternatives

    @property
    def head(self) -> str:
        """As much of the expression as is needed to find where it starts."""
        return self.expression.removesuffix("[^>]*>")

    @property
    def opens_closed_element(self) -> bool:
        return self.element is not None and self.element.closed

    @property
    def is_element(self) -> bool:
        """Whether an <element> can hand on what it opens."""
        return bool(self.selector) and self.element is not None and self.element.tag not in VOID

    def dearer(self, extra: float) -> "PlacedAnchor":
        return self._replace(cost=self.cost + extra)

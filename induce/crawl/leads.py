"""An address to visit, and how soon."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """The highest goes first."""

    VIEW = 0
    """It may sort or filter a list, which shows only once the list itself has been read."""
    DOUBTFUL = 1
    """Only pages with nothing new link to it."""
    USUAL = 2
    UNTRIED = 3
    """With a wrapper: the first of its sort."""
    PROMISING = 4
    """With a wrapper: others of its sort gave records, or led to some."""
    SITEMAP = 5
    START = 6


class Viewed(NamedTuple):
    """The list that an address may only sort or filter."""

    name: str
    layout: int
    texts: Sequence[int]
    """Their hashes, packed, since one is kept for each such page."""


@dataclass(frozen=True, slots=True)
class Lead:
    address: str
    rank: Rank
    referrer: str | None = None
    encoding: str = "utf-8"
    is_guess: bool = False
    """Nothing says that it exists."""
    view_of: Viewed | None = None

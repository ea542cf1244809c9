"""An address to visit, and how soon."""

from dataclasses import dataclass
from enum import IntEnum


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


@dataclass(frozen=True, slots=True)
class Lead:
    address: str
    rank: Rank
    referrer: str | None = None
    encoding: str = "utf-8"
    is_guess: bool = False
    """Nothing says that it exists."""
    view_of: tuple[str, int] | None = None
    """The name and the layout of the list that it may be a view of."""

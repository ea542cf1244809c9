"""Telling a site that goes on from one that only goes round: by what its pages show, since their addresses look alike.

Every link of a page with something new is followed, however long the list. Other links are followed on patience.
"""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from enum import Enum
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from induce.crawl.leads import Viewed
from induce.crawl.reading import CLOCK, Reading
from induce.pages.kinds import shape_of

# A counter changes one or two numbers on a page, and a list's rows change more.
_NEW_NUMBERS = 3
# A trap may make up a new sort of address at each step, so all sorts together have the patience of this many.
_SORTS = 20
# A colour, a size, a price and a code.
_VARYING = 4
_WORD = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_NAMES = [*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr]
_DATE_OR_TOKEN = re.compile(
    rf"{CLOCK.pattern}|\b(?:\d+[-/.]\d+[-/.]\d+|\d{{4}}[-/]\d\d?|[12]\d{{3}}|(?=[a-f]*\d)[\da-f-]{{12,}})\b"
    rf"|(?:\b\d\d?\w{{0,2}}\.? )?\b(?:{'|'.join(filter(None, _NAMES)).lower()})\b(?: \d\d?\b)?"
)
_MONTH = re.compile(r"(?<!\d)(\d{4})[-/][01]?\d(?!\d)|[?&]y(?:ear)?=(\d{4})(?!\d)")
_DATE_PARAMETER = re.compile(r"[?&](?:date|day|week|month)=")
# Nothing is announced further ahead, so whatever a calendar shows then is made up.
_YEARS_AHEAD = 5
# A calendar with a visitor counter is likelier than measurements that only link from day to day.
_DATED_FIGURES_COST = 0.1
_ORDERING = re.compile(r"sort|order|per_?page|page_?size|limit", re.IGNORECASE)


class News(Enum):
    """How much a page shows that is new. The value is the patience that it uses up."""

    WORDS = 0.0
    FIGURES = 0.01
    """A number or two, or known texts in a new combination: a page of measurements, or a visitor counter."""
    NOTHING = 1.0


class Novelty:
    def __init__(self) -> None:
        self._seen: set[int] = set()

    def judge(self, reading: Reading) -> tuple[News, bool]:
        """What is new among the pages of its layout, and whether any one text is.

        Dates and the words of its own address do not count: a calendar has a new heading for each month.
        """
        address = set(_WORD.findall(own := _past_the_host(reading.page.name)))
        numbers = {int(word) for word in address if word.isdecimal() and len(word) < 20}
        address |= {f"{number + step:0{width}}" for number in numbers for step in (-1, 0, 1) for width in (1, 2)}
        bare = {
            text: [word for word in _WORD.findall(_DATE_OR_TOKEN.sub(" ", text.lower())) if word not in address]
            for text in reading.texts
        }
        is_worded, numbered = False, 0
        for text, words in bare.items():
            # Each of these is noted, whatever the others say.
            is_new = self._is_new(reading, text), self._is_new(reading, tuple(words))
            has_words = self._is_new(reading, None, *(word for word in words if not _DIGIT.search(word)))
            if all(is_new) and words:
                is_worded |= has_words
                numbered += 1
        is_combined = self._is_new(reading, frozenset(map(tuple, bare.values())))
        if any(int("".join(year)) > date.today().year + _YEARS_AHEAD for year in _MONTH.findall(own)):
            return News.NOTHING, bool(numbered)
        if is_worded or numbered >= _NEW_NUMBERS:
            return News.WORDS, True
        return News.FIGURES if numbered or is_combined else News.NOTHING, bool(numbered)

    def _is_new(self, reading: Reading, *parts: object) -> bool:
        before = len(self._seen)
        self._seen.add(hash((reading.layout, parts)))
        return len(self._seen) > before


def _past_the_host(address: str) -> str:
    return unquote_plus(address).lower().split("/", 3)[-1]


def is_dated(address: str) -> bool:
    return bool(_MONTH.search(own := _past_the_host(address)) or _DATE_PARAMETER.search(own))


def sorts_of(address: str) -> tuple[str, ...]:
    """The sorts of address that one belongs to. There is one for each parameter, and none for their combinations."""
    shape = shape_of(address)
    return shape, *(f"{shape}?{name}" for name, _ in parse_qsl(urlsplit(address).query, keep_blank_values=True))


def may_be_view(link: str, page: str) -> bool:
    """Whether a link looks as if it sorts or filters its own page. A number more likely turns the page.

    >>> [may_be_view(f"http://a.test/list?{query}", "http://a.test/list") for query in ("hue=red", "sort=2", "page=2")]
    [True, True, False]
    """
    one, other = urlsplit(link), urlsplit(page)
    if one.path != other.path:
        return False
    before = dict(parse_qsl(other.query))
    return any(
        before.get(name) != value if _ORDERING.search(name) else name not in before and not _DIGIT.search(value)
        for name, value in parse_qsl(one.query)
    )


def is_variant(reading: Reading, of: Viewed) -> bool:
    """Whether a page has a few texts in place of another's, as a product has in another colour. A list has more."""
    texts, theirs = set(map(hash, reading.texts)), set(of.texts)
    is_ordered = any(_ORDERING.search(name) for name, _ in parse_qsl(urlsplit(reading.page.name).query))
    return not is_ordered and 0 < len(texts - theirs) <= _VARYING and len(theirs - texts) <= _VARYING


class Patience:
    """For each sort of address, how many pages in a row have shown nothing new."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._spent: dict[str, float] = defaultdict(float)
        self._spent_on_all = 0.0

    def lasts_for(self, sorts: Iterable[str]) -> bool:
        return self._spent_on_all < _SORTS * self.limit and any(self._spent[sort] < self.limit for sort in sorts)

    def spend(self, sorts: Iterable[str], news: News, is_next_date: bool) -> None:
        cost = max(news.value, _DATED_FIGURES_COST * is_next_date)
        self._spent_on_all += cost
        for sort in sorts:
            self._spent[sort] += cost

    def renew(self, sorts: Iterable[str], wholly: bool) -> None:
        self._spent |= dict.fromkeys(sorts, 0.0)
        self._spent_on_all *= not wholly

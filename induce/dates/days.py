"""One date, in words or in figures."""

import calendar
import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from induce.dates.words import FILLERS, folded, languages_of_year, month_named, weekdays

_LONGEST = 120
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()
# With no day beside them these are as likely other words: "in", "married", "about", "for" and "middle".
_ALSO_WORDS = {"i", "v", "x", "kol", "pro", "сер"}
_OFFSET = r"[+-]\d\d?(?::?\d\d)?"
_TIME = re.compile(
    r"(?:(?<=\d)t|(?:^|,? |(?<=日))(?:(?:at|um|a|a las|alle|ore|om|kl\.?|klo|o|v|в|[-@|·]) )?)"
    r"(?:\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?| ?(?:uhr|uur|h)\b)?"
    r"|\d\d?(?:\.\d\d)? ?(?:[ap]\.?m\b\.?|uhr))"
    rf"(?: ?(?:z\b|(?:utc|gmt)?{_OFFSET}|\(?(?:utc|msk|[ecmp]t|gmt|[a-z]{{1,3}}[sd]t|[cew]et)\b\)?))*(?![\d:])"
    r"|(?<=\d)(?:z|[+-]\d\d:\d\d| utc| gmt)$"
)
_ORDINAL = re.compile(r"(?<!\d)(\d\d?)[-:]?(?:st|nd|rd|th|er|en?|den?|s?ten?|o|°|о?го|е)(?!\w)")
# Registers shorten September to December by the numbers in their names.
_COUNTED = re.compile(r"\b(7|8|9|10|x) ?(?:bre|ber|bris|br)\b")
_COUNTED_MONTHS = {"7": "sep", "8": "oct", "9": "nov", "10": "dec", "x": "dec"}
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?)?(?: ?\([月火水木金土日]\))?")
_YEAR = r"\d{3,4}(?:/\d{1,4})?"
_PART = r"\d\d?|[?x_]{1,2}|--"
_YEAR_FIRST = re.compile(rf"(\d{{3,4}}(?=-)|\d{{4}})([./-]) ?({_PART})(?:\2 ?({_PART}))?")
# In the Nordic "4/3 1821" a space stands before the year.
_YEAR_LAST = re.compile(
    rf"(?:({_PART})([./ -]) ?)?({_PART})(?(2)(?:\2|(?<=/\d) |(?<=/\d\d) )|[./-]) ?(?=\d{{4}})({_YEAR})"
)


class Order(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class Day(NamedTuple):
    """A part that is not stated is 0."""

    year: int
    month: int
    day: int
    second_year: str
    """The "21" of "1720/21", from when the year began in March."""


def day_in(written: str, order: Order | None = None, languages: Collection[str] = ()) -> Day | None:
    """None unless the whole text is one date that exists, and it is certain which.

    `languages` are those of the site, for a month's name that means different months in different ones.
    """
    if len(text := folded(written)) > _LONGEST:
        return None
    text, times = _TIME.subn(" ", text)
    text = _ORDINAL.sub(r"\1 ", _COUNTED.sub(lambda found: f" {_COUNTED_MONTHS[found[1]]} ", text)).strip()
    # "Mar" is a month before it is a Tuesday.
    found = _read(text, order, languages) or _with_weekday(text, order, languages)
    return found if found and (found.day or not times) else None


def has_time(written: str) -> bool:
    return bool(_TIME.search(folded(written)))


def order_shown(written: str) -> Order | None:
    """The order of day and month that a date in figures proves, as 25/12/2024 does."""
    possible = [order for order in Order if (found := day_in(written, order)) and found.day]
    return possible[0] if len(possible) == 1 else None


def settled_order(dates: Iterable[str]) -> Order | None:
    """The order of a site's dates. None if no date proves one, or if they contradict each other."""
    shown = set(filter(None, map(order_shown, set(dates))))
    return shown.pop() if len(shown) == 1 else None


def _with_weekday(text: str, order: Order | None, languages: Collection[str]) -> Day | None:
    for named in re.finditer(r"\(?([^\W\d]+)[.)]?", text):
        if (weekday := weekdays().get(named[1])) is None:
            continue
        found = _read(f"{text[: named.start()]} {text[named.end() :]}", order, languages)
        # Two letters may be another word, as "do" is "until" in Polish, so the calendar must bear them out.
        if found and found.day and (len(named[1]) > 2 or calendar.weekday(*found[:3]) == weekday):
            return found
    return None


def _read(text: str, order: Order | None, languages: Collection[str]) -> Day | None:
    languages = languages_of_year(re.findall(r"[^\W\d]+", text)) or languages
    text = re.sub(r"([^\W\d]+)\.?", lambda word: " " if word[1] in FILLERS else word[0], text)
    # Two dots, like a dash or a slash at either end, stand for the open end of a span.
    if ".." in text:
        return None
    text = " ".join(text.strip(" .,").split())
    if found := _EAST_ASIAN.fullmatch(text):
        return _existing(found[1], int(found[2] or 0), int(found[3] or 0))
    return _year_first(text) or _year_last(text, order) or _in_words(text, languages)


def _number(part: str | None) -> int:
    """0 for a part that is left out, or whose place is held by signs."""
    return int(part) if part and part.isdecimal() else 0


def _year_first(text: str) -> Day | None:
    if not (found := _YEAR_FIRST.fullmatch(text)):
        return None
    year, mark, month, day = int(found[1]), found[2], _number(found[3]), found[4]
    # 1810-11 and 2004/08 may be spans of years, and 1821.5 is a number.
    is_month = {"-": month != (year + 1) % 100, "/": 0 < month <= year % 100, ".": False}[mark] and len(found[3]) == 2
    return _existing(found[1], month, _number(day)) if day or is_month else None


def _year_last(text: str, order: Order | None) -> Day | None:
    if not (found := _YEAR_LAST.fullmatch(text)):
        return None
    first, second = _number(found[1]), _number(found[3])
    day_first, month_first = _existing(found[4], second, first), _existing(found[4], first, second)
    if not found[1] or order is Order.DAY_FIRST:
        return day_first
    if order or not day_first:
        # "25.??.1821" has a day and no month, but "05.??.1821" may have either.
        return month_first if order or second else None
    return day_first if month_first in (None, day_first) or found[2] == "." else None


def _in_words(text: str, languages: Collection[str]) -> Day | None:
    if not re.fullmatch(r"[^\W_](?:[\w .,:/-]*[\w:])?", text):
        return None
    tokens = re.findall(rf"{_YEAR}(?!\d)|\d+|[^\W\d]+", text)
    kinds = "".join("M" if not one[0].isdecimal() else "D" if len(one) < 3 else "Y" for one in tokens)
    parts = dict(zip(kinds, tokens, strict=True))
    # A transcript may put the year of the register's page first, with or without the entry's own.
    is_transcript = re.match(r"\d+,", text) and (
        kinds == "YDM" or (kinds in ("YDMY", "YMDY") and parts["Y"] == tokens[0])
    )
    if not (kinds in ("Y", "MY", "YM", "DMY", "MDY", "YMD") or is_transcript):
        return None
    word = parts.get("M", "")
    month = _ROMAN.index(word) + 1 if word in _ROMAN else month_named(word, languages)
    if (word and not month) or (word in _ALSO_WORDS and "D" not in parts):
        return None
    return _existing(parts["Y"], month, int(parts.get("D", 0)))


def _existing(years: str, month: int, day: int) -> Day | None:
    first, _, second = years.partition("/")
    year = int(first)
    if not 0 < year < 10_000 or not first.isascii() or month > 12 or (day and not month):
        return None
    if second and not f"{year + 1:04}".endswith(second.removeprefix("00") or "00"):
        return None
    if month and day > calendar.monthrange(year + bool(second), month)[1]:
        return None
    return Day(year, month, day, f"{(year + 1) % 100:02}" if second else "")

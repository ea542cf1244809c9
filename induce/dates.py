"""Reading a day, a month or a year as pages write it."""

import calendar
import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

# English, French, German, Spanish, Portuguese, Italian and Dutch, without accents.
_MONTH_NAMES = (
    "january janvier januar enero janeiro gennaio januari",
    "february fevrier februar febrero fevereiro febbraio februari",
    "march mars marz marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juin juni junio junho giugno",
    "july juillet juli julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october octobre oktober octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dezembro dicembre",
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


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode().strip(" .,")


def day_in(written: str, order: Order | None = None) -> Day | None:
    """None unless the whole text is one date that exists, and it is certain which."""
    if not all(letter.isascii() or without_accents(letter) or letter.isspace() for letter in written):
        return None
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|,|\.(?!\d)", " ", without_accents(written))
    text = " ".join(text.split())
    if found := re.fullmatch(r"(\d{3,4})-(\d\d)(?:-(\d\d)(?:[t ]\d\d:[\d:.+z-]+)?)?", text):
        year, month, day = found[1], int(found[2]), int(found[3] or 0)
    elif found := re.fullmatch(r"(\d\d?)([./-])(\d\d?)\2(\d{4})", text):
        year, day, month = found[4], int(found[1]), int(found[3])
        if not order and day <= 12 and month <= 12 and day != month and found[2] != ".":
            return None
        day, month = (month, day) if order is Order.MONTH_FIRST or (month > 12 and not order) else (day, month)
    elif found := re.fullmatch(r"(?:(?:(\d\d?)[ -])?([a-z]{3,})[ -](?:(\d\d?) )?)?(\d{3,4}(?:/\d\d?)?)", text):
        named = [n for n, names in enumerate(_MONTH_NAMES, 1) if found[2] and f" {found[2]}" in f" {names}"]
        if (found[2] and len(named) != 1) or (found[1] and found[3]):
            return None
        year, month, day = found[4], sum(named), int(found[1] or found[3] or 0)
    else:
        return None
    number, _, second = year.partition("/")
    following = f"{(int(number) + 1) % 100:02}"
    if not int(number) or month > 12 or (day and not month) or not following.endswith(second):
        return None
    if month and day > calendar.monthrange(int(number) + bool(second), month)[1]:
        return None
    return Day(int(number), month, day, following if second else "")


def order_shown(written: str) -> Order | None:
    """The order of day and month that a date in figures proves, by being a date in that order alone."""
    possible = [order for order in Order if day_in(written, order)]
    return possible[0] if len(possible) == 1 else None


def settled_order(dates: Iterable[str]) -> Order | None:
    """The order of a site's dates. None if no date proves one, or if they contradict each other."""
    shown = set(filter(None, map(order_shown, dates)))
    return shown.pop() if len(shown) == 1 else None

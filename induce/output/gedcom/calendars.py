"""One unqualified date as GEDCOM spells it, in any of its calendars."""

import re
from collections.abc import Collection
from typing import NamedTuple

from induce.dates import Day, Order, day_in
from induce.output.gedcom import date_words as words

MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
# Britain and its colonies were the last to begin the year on 25 March.
_LAST_DUAL_YEAR = 1752
# A larger number is an entry's, or a year of another era.
_LAST_YEAR = 2100
_FRENCH_YEARS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv".split()
_MARKED = re.compile(
    rf"(?:(?:({words.JULIAN})|{words.GREGORIAN}) )?(.+?)(?:,? \(?(?:({words.JULIAN})|{words.GREGORIAN})\)?)?"
)


class Point(NamedTuple):
    text: str
    day: Day | None = None
    """None in a calendar whose dates cannot be compared with others."""


def point(text: str, order: Order | None, languages: Collection[str]) -> Point | None:
    """The date that a folded text is, if that is certain."""
    if other := _french(text) or _hebrew(text):
        return Point(other)
    if found := re.fullmatch(rf"([1-9]\d{{0,3}}) ?(?:{words.BEFORE_CHRIST})", text):
        return Point(f"{found[1]} B.C.", Day(-int(found[1]), 0, 0, ""))
    marked = _MARKED.fullmatch(text)
    if not marked or not (day := day_in(marked[2], order, languages)) or day.year > _LAST_YEAR:
        return None
    is_julian = bool(marked[1] or marked[3])
    if day.second_year and (day.month > 3 or day.year > _LAST_DUAL_YEAR):
        return None
    year = f"{day.year}/{day.second_year}".rstrip("/")
    # Only the Gregorian form has a dual year, which says of itself that it is in the old style.
    parts = ("@#DJULIAN@" * (is_julian and not day.second_year), day.day, day.month and MONTHS[day.month - 1], year)
    return Point(" ".join(str(part) for part in parts if part), day)


def _french(text: str) -> str | None:
    found = re.fullmatch(r"(?:le )?(?:([012]?\d|30)(?:er)? )?([a-z]{4,})\.?,? (?:(?:de )?(?:l')?an )?(\w+)", text)
    if not found or not (codes := [code for name, code in words.FRENCH_MONTHS.items() if name.startswith(found[2])]):
        return None
    years = {spelling: n for n, roman in enumerate(_FRENCH_YEARS, 1) for spelling in (roman, str(n), f"{n:02}")}
    return _escaped("FRENCH R", found[1], codes[0], years[found[3]]) if found[3] in years else None


def _hebrew(text: str) -> str | None:
    found = re.fullmatch(r"(?:([012]?\d|30) )?([a-z ]+),? (5\d{3})", text)
    code = found and words.HEBREW_MONTHS.get(found[2])
    return _escaped("HEBREW", found[1], code, int(found[3])) if found and code else None


def _escaped(calendar: str, day: str | None, month: str, year: int) -> str:
    return " ".join(str(part) for part in (f"@#D{calendar}@", int(day or 0), month, year) if part)

"""A date as GEDCOM 5.5.1 spells it. One with a word that is not understood stays a phrase."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from induce.dates import Order, day_in, folded, has_time, languages_shown, settled_order
from induce.output.gedcom import date_words as words
from induce.output.gedcom.calendars import MONTHS, Point, point

_LONGEST = 120
_IN_FIGURES = re.compile(r"(?<![\d./-])\d\d?([./-]) ?\d\d?(?:\1 ?| )\d{4}")
_YEAR_AND_TWO = re.compile(r"(\d{4})-(\d\d)")
_LEADING = re.compile(rf"({words.QUALIFIER}):? ?(.+)")
_TRAILING = re.compile(rf"(.+?)(?<![^\W\d]),? ?[(\[]?(?=ca|\w{{3}})({words.QUALIFIER})[)\]]?")
_OPENING = re.compile(rf"(?:({words.BETWEEN})|({words.FROM}))? ?(.+)")
_JOINT = re.compile(rf" (?:({words.TO})|({words.AND})|({words.OR})) | ?(?:-|/|\.\.+) ?")
_BOUNDS = re.compile(rf"({words.QUALIFIER}) ?(.+?),? (?:(?:{words.AND}|but) )?({words.QUALIFIER}) ?(.+)")
_QUARTER = re.compile(
    rf"(?:{words.QUARTER}) ?(?P<after>[1-4])|(?P<before>[1-4])(?:st|nd|rd|th|er|e|\.)? ?(?:{words.QUARTER})"
    rf"|(?P<month>mar|jun|sep|dec)(?:ch|e|t|tember|ember)?\.? (?:{words.QUARTER})|(?P<initials>jfm|amj|jas|ond)"
    r"|(?P<first>jan(?=.feb.mar)|apr(?=.may.jun)|jul(?=.aug.sep)|oct(?=.nov.dec))[-/ ]\w{3}[-/ ]\w{3}"
)
# These mean "before", and are also a German and a Dutch weekday.
_BEFORE_OR_WEEKDAY = re.compile(r"(?:do|vr)\b")
_QUARTER_NAMES = ("1 mar jan jfm", "2 jun apr amj", "3 sep jul jas", "4 dec oct ond")


@dataclass(frozen=True)
class DateHabits:
    """What all of a site's dates prove of how it writes them."""

    order: Order | None = None
    languages: frozenset[str] = frozenset()
    writes_months: bool | None = None
    """Whether 1810-11 is a month, or else a span of years."""
    says_before: frozenset[str] = frozenset()
    """Those of "do" and "vr" that stand before some date which is not that weekday."""

    @classmethod
    def of(cls, dates: Iterable[str]) -> Self:
        texts = [folded(text) for text in set(dates) if len(text) <= _LONGEST]
        order = settled_order(found[0] for text in texts for found in _IN_FIGURES.finditer(text))
        pairs = [found for text in texts if (found := _YEAR_AND_TWO.fullmatch(text))]
        has_months = any(_can_be_month(one) and not _can_be_span(one) for one in pairs)
        has_months |= any(re.search(r"\d{4}-\d\d-\d\d\b", text) for text in texts)
        has_spans = any(_can_be_span(one) and not _can_be_month(one) for one in pairs)
        starts = (found for text in texts if (found := _BEFORE_OR_WEEKDAY.match(text)))
        before = frozenset(one[0] for one in starts if day_in(one.string[2:], order) and not day_in(one.string, order))
        return cls(order, languages_shown(texts), None if has_months == has_spans else has_months, before)


class Date(NamedTuple):
    text: str
    is_whole: bool = True
    """Whether it says all that the page did."""

    @property
    def is_phrase(self) -> bool:
        return self.text.startswith("(")


def gedcom_date(written: str, habits: DateHabits | None = None, lasts: bool = False) -> Date:
    """`lasts` is for a state such as a residence, of which "1820-1825" gives the duration and not the bounds."""
    if len(written) <= _LONGEST:
        # A small "i" is the Nordic "in", and a capital one may be January.
        text = folded(written.removeprefix("i "))
        reader = _Reader(habits or DateHabits(), lasts)
        if found := reader.read(text):
            return Date(found, not has_time(text))
        if found := next(filter(None, reader.loose_readings(text)), None):
            return Date(found, False)
    return Date(f"({written.replace('(', '[').replace(')', ']')})")


def _can_be_month(pair: re.Match[str]) -> bool:
    return int(pair[2]) <= 12


def _can_be_span(pair: re.Match[str]) -> bool:
    return int(pair[2]) > int(pair[1]) % 100


def _tag(qualifier: str) -> str:
    return words.QUALIFIERS[qualifier.rstrip(".")]


@dataclass
class _Reader:
    habits: DateHabits
    lasts: bool

    def read(self, text: str) -> str | None:
        # Gramps reads a dual year only after a month, and the two years are bounds in any case.
        if re.fullmatch(r"\d{4}/\d+", text) and (found := day_in(text)) and found.second_year:
            return f"BET {found.year} AND {found.year + 1}"
        if self.habits.languages == {"fr"}:
            text = re.sub(r"^apr\b\.?", "apres", text)
        qualified, plain = self._qualified(text), self._plain(text)
        if qualified and plain and _BEFORE_OR_WEEKDAY.match(text):
            is_before = text[:2] in self.habits.says_before
            return plain if re.match(r"do\.|..\.?,", text) else qualified if is_before else None
        return qualified or plain or self._period(text) or self._range(text)

    def loose_readings(self, text: str) -> Iterator[str | None]:
        """The nearest that GEDCOM comes to a date in doubt, in brackets, or qualified twice."""
        if found := re.fullmatch(r"\? ?(.+)|(.+?) ?(?:\?+|\(\?\))", text):
            # The mark in "182?" stands for a figure.
            if digits := re.fullmatch(r"([12]\d\d)\?", text):
                yield f"BET {digits[1]}0 AND {digits[1]}9"
            plain = self._plain(found[1] or found[2])
            yield f"EST {plain}" if plain else self.read(found[1] or found[2])
        if found := re.fullmatch(r"[(\[](.+)[)\]]", text):
            yield self.read(found[1])
        if (found := re.fullmatch(r"(?:by|on or before) (.+)", text)) and (plain := self._plain(found[1])):
            yield f"BEF {plain}"
        if (found := _LEADING.fullmatch(text)) and _tag(found[1]) in ("ABT", "EST", "CAL"):
            yield self.read(found[2])

    def _point(self, text: str) -> Point | None:
        if (pair := _YEAR_AND_TWO.fullmatch(text)) and _can_be_span(pair):
            if not (self.habits.writes_months and _can_be_month(pair)):
                return None
            text = f"{pair[2]}/{pair[1]}"
        return point(text, self.habits.order, self.habits.languages)

    def _plain(self, text: str) -> str | None:
        found = self._point(text)
        return found.text if found else None

    def _qualified(self, text: str) -> str | None:
        if (found := _LEADING.fullmatch(text)) and (plain := self._plain(found[2])):
            return f"{_tag(found[1])} {plain}"
        if (found := _TRAILING.fullmatch(text)) and (plain := self._plain(found[1])):
            # "1821 to" has lost its end, whereas Finnish puts its "until" last.
            return f"{_tag(found[2])} {plain}" if _tag(found[2]) != "TO" or found[2] == "asti" else None
        if (found := _BOUNDS.fullmatch(text)) and (_tag(found[1]), _tag(found[3])) == ("AFT", "BEF"):
            return self._joined("BET {} AND {}", found[2], found[4])
        return None

    def _period(self, text: str) -> str | None:
        """A decade, or a quarter of a year, by which civil registers are indexed."""
        if found := re.fullmatch(
            r"(?:in )?(?:the )?([12]\d[1-9])0(?:'?s|er|-talet|-tallet|-е(?: гг?\.?| годы)?)", text
        ):
            return f"BET {found[1]}0 AND {found[1]}9"
        found = re.fullmatch(r"(?:in )?(?:the )?(?:(.+?)(?: of|,)?[ /-](\d{4})|(\d{4})[ ,/-]*(\D.*))", text)
        if not found or not (quarter := _QUARTER.fullmatch(found[1] or found[4])):
            return None
        name, year = quarter[quarter.lastgroup or 0], found[2] or found[3]
        start = next(3 * at for at, names in enumerate(_QUARTER_NAMES) if name in names.split())
        return f"BET {MONTHS[start]} {year} AND {MONTHS[start + 2]} {year}"

    def _range(self, text: str) -> str | None:
        pair, opening = _YEAR_AND_TWO.fullmatch(text), _OPENING.fullmatch(text)
        if not opening or (pair and _can_be_month(pair) and self.habits.writes_months is not False):
            return None
        rest, readings = opening[3], set()
        for joint in _JOINT.finditer(rest):
            first, last = rest[: joint.start()], rest[joint.end() :]
            is_choice = joint[3] or (joint[2] and not opening[1] and not opening[2])
            # "1820 or 1825" leaves out the years between.
            if is_choice and not (joint[3] and first.isdecimal() and last == str(int(first) + 1)):
                continue
            # "4/16 March" is one day, in two calendars.
            if "/" in joint[0] and first.isdecimal() and len(first) < 3:
                continue
            # Italian "fra" is "between", and Danish "fra" is "from".
            is_from = opening[2] or (opening[1] == "fra" and joint[1])
            is_period = is_from or (self.lasts and not opening[1] and not is_choice and "/" not in joint[0])
            readings.add(self._joined("FROM {} TO {}" if is_period else "BET {} AND {}", first, last))
        readings.discard(None)
        return readings.pop() if len(readings) == 1 else None

    def _joined(self, form: str, first: str, last: str) -> str | None:
        """Either end may leave out what the other says, as in "1821-25" and "4-6 March 1821"."""
        if re.fullmatch(r"\d{4}", first) and re.fullmatch(r"(?:00)?\d\d", last):
            last = first[:2] + last[-2:]
        start, end = self._point(first), self._point(last)
        if not start and end and end.day and end.day.month and re.search(r"[^\W\d]{3}", last):
            month = MONTHS[end.day.month - 1] if re.fullmatch(r"\d\d?\w{0,2}\.?", first) and end.day.day else ""
            start = self._point(f"{first} {month.lower()} {end.day.year}")
            start = start if start and start.day and start.day.month else None
        if not start or not end:
            return None
        is_in_order = not (start.day and end.day) or start.day[:3] < tuple(part or 99 for part in end.day[:3])
        return form.format(start.text, end.text) if is_in_order else None

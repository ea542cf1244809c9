"""What may have been typed into a cell before a spreadsheet took it for a number or a date. The page then decides."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from induce.examples.spellings import Spellings
from induce.numerals import readings
from induce.patml.runtime.conversions import meanings
from induce.schema import Type

MONTHS = "January February March April May June July August September October November December".split()
UNIT = re.compile(r"[$€£¥₹₽₩%]|(?<![A-Za-z])(?:kr|zł|Kč|CHF|EUR|USD|GBP)(?![A-Za-z])")
AMOUNT = re.compile(rf"-?(?:{UNIT.pattern})?\s?-?\d[\d.,'’\s]*(?:{UNIT.pattern})?")
ROUNDED = re.compile(r"\d(?:[.,]\d+)?E[-+]?\d\d?|\d{15}0{1,25}", re.IGNORECASE)

_MONTH = "|".join(name[:3] for name in MONTHS)
_MONTH_AND_YEAR = re.compile(rf"({_MONTH})[- ](\d\d|\d{{4}})", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(rf"(\d\d?)[-. ]+({_MONTH})", re.IGNORECASE)
_DAY = re.compile(r"(\d{1,4}[-/. ]+\w{1,9}[-/. ]+)(\d{1,4})(?:[ T]0?0:00(?::00)?)?")
_CENTURIES = ("20", "19", "18", "17", "16")
_FIRST_SERIAL_DAY = date(1899, 12, 30)
_DIGITS_KEPT = 15


def respellings(text: str, page: Spellings) -> Iterator[str]:
    if (narrow := unicodedata.normalize("NFKC", text)) != text:
        yield (text := narrow)
    if ROUNDED.fullmatch(text):
        yield from _unrounded(text, page)
    if AMOUNT.fullmatch(text):
        yield from _amounts(text, page)
    yield from (spelled for day in _days(text) for spelled in page.of_plain(day))
    if found := _MONTH_AND_YEAR.fullmatch(text):
        number, name = _month(found[1])
        for year in (*_years(found[2]), found[2][-2:]):
            yield from (f"{name} {year}", f"{name[:3]} {year}", f"{year}-{number:02}", *_pairs(number, year))
    elif found := _DAY_AND_MONTH.fullmatch(text):
        number, name = _month(found[2])
        day = int(found[1])
        yield from (f"{day} {name}", f"{name} {day}", f"{day} {name[:3]}", f"{name[:3]} {day}")
        yield from (*_pairs(number, str(day)), *_pairs(day, str(number)))


def _unrounded(text: str, page: Spellings) -> list[str]:
    """The one number on the page that rounds to 9.78031E+12."""
    number = Decimal(text.replace(",", "."))
    if (exact := page.of_plain(f"{number:f}")) or number < 1:
        return exact
    slack = Decimal(10) ** (number.adjusted() + 1 - min(_DIGITS_KEPT, len(number.as_tuple().digits)))
    runs = set(re.findall(rf"(?<!\d)0*[1-9]\d{{{number.adjusted()}}}(?!\d)", page.text))
    near = [run for run in runs if abs(Decimal(run) - number) < slack]
    return near if len(near) == 1 else []


def _amounts(text: str, page: Spellings) -> Iterator[str]:
    """The page's own digits, with the cell's unit on whichever side the page has it."""
    spelled = [one for number in readings(text).values() for one in page.of_plain(number)]
    if unit := UNIT.search(text):
        yield from (whole for digits in spelled for whole in (f"{unit[0]}{digits}", f"{digits} {unit[0]}"))
    yield from spelled


def _days(text: str) -> Iterator[str]:
    if re.fullmatch(r"\d{5}", text):
        yield (_FIRST_SERIAL_DAY + timedelta(int(text))).isoformat()
    elif found := _DAY.fullmatch(text):
        for end in [found[2]] if found[1][:4].isdigit() else _years(found[2]):
            yield from map(str, meanings(found[1] + end, Type.DAY).values())


def _month(short: str) -> tuple[int, str]:
    return next((number, name) for number, name in enumerate(MONTHS, 1) if name.startswith(short.title()))


def _years(digits: str) -> list[str]:
    return [century + digits for century in _CENTURIES] if len(digits) == 2 else [digits]


def _pairs(first: int, second: str) -> Iterator[str]:
    return (f"{first:0{width}}{mark}{second:0>{width}}" for width in (1, 2) for mark in "-/.")

"""`type`: values as numbers, ISO dates and absolute addresses. What cannot be read stays the page's text."""

from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from induce.dates import Order, day_in
from induce.numerals import MARKS, number_in, readings, with_raised_cents
from induce.pages import Page
from induce.pages.links import base_address
from induce.records import Record, map_leaves
from induce.schema import Field, FieldPath, Type, dotted

Value = str | int | float

# Other programs hold a decimal as a double and an integer in 64 bits, and would round a longer one without a word.
_MOST_DIGITS = {Type.DECIMAL: 15, Type.INTEGER: 18}
_TEXTS_QUOTED = 3
_NOUNS = {Type.INTEGER: "whole number", Type.DAY: "whole date"}


def typed(records: list[Record], record: Field, page: Page | None = None) -> tuple[list[Record], dict[str, str]]:
    """Records with their types, and a reason for each dotted field of which some text could not be read."""
    fields = dict(record.as_group.walk())
    unread: dict[FieldPath, list[str]] = {}

    def converted(path: FieldPath, text: Any) -> Any:
        if not (fields[path].type and isinstance(text, str)):
            return text
        if (value := value_of(text, fields[path], page)) is None:
            unread.setdefault(path, []).append(text)
        return text if value is None else value

    done = map_leaves(records, converted)
    dropped = ". Since it is required, XML leaves out the group that holds it"
    return done, {
        dotted(path): _reason(texts, fields[path])
        + dropped * (fields[path].required and is_unread(texts[0], fields[path]))
        for path, texts in unread.items()
    }


def value_of(text: str, field: Field, page: Page | None = None) -> Value | None:
    assert field.type
    if field.type is Type.ADDRESS:
        return absolute(text, (base_address(page), _stated_base(text, field.format, page)) if page else ("",))
    if field.type is Type.NUMBER:
        return number_in(text, field.format or ".")
    if field.type in (Type.DATE, Type.DAY):
        return iso_date(text, Order(field.format) if field.format else None, field.type is Type.DAY)
    if page and field.type is Type.DECIMAL and (amount := with_raised_cents(text, page.source)):
        return float(amount)
    found = readings(text, field.type is Type.INTEGER)
    numbers = {found[mark] for mark in found if field.format in (None, mark)}
    if len(numbers) != 1:
        return None
    whole, _, fraction = (number := numbers.pop()).partition(".")
    if len((whole + fraction.rstrip("0")).lstrip("-0")) > _MOST_DIGITS[field.type]:
        return None
    return float(number) if fraction else int(number)


def is_unread(value: Any, field: Field) -> bool:
    """Whether a value of typed records is still the page's text, which a typed column cannot hold."""
    if field.type is Type.DAY:
        return bool(iso_date(value, None, is_whole=True) != value)
    return field.type in _MOST_DIGITS and isinstance(value, str)


def iso_date(text: str, order: Order | None, is_whole: bool = False) -> str | None:
    """
    >>> iso_date("4 Mar 1821", None), iso_date("März 1821", None), iso_date("01/02/2025", Order.MONTH_FIRST)
    ('1821-03-04', '1821-03', '2025-01-02')
    """
    day = day_in(text, order)
    if day is None or day.second_year or (is_whole and not day.day):
        return None
    return "-".join([f"{day.year:04}", *(f"{part:02}" for part in (day.month, day.day) if part)])


def absolute(text: str, bases: tuple[str, ...]) -> str | None:
    for base in bases:
        with suppress(ValueError):
            if urlsplit(address := urljoin(base, text)).scheme:
                return address
    return None


def _stated_base(text: str, folder: str | None, page: Page) -> str:
    """`folder` is the address that the saved pages stand under. A bare host says nothing of a link within a folder."""
    if folder and folder.endswith("/"):
        with suppress(ValueError):
            return urljoin(urljoin(folder, page.name), base_address(page))
    return folder if folder and text.startswith("/") else ""


def formats_of(kind: Type) -> tuple[str, ...]:
    """The ways in which sites write a type. An address has no such list: its format is the site's own address."""
    return () if kind is Type.ADDRESS else tuple(map(str, Order)) if kind in (Type.DATE, Type.DAY) else MARKS


def meanings(text: str, kind: Type) -> dict[str, Value]:
    """What a text is in each format that can read it."""
    found = {form: value_of(text, Field("", type=kind, format=form)) for form in formats_of(kind)}
    return {form: value for form, value in found.items() if value is not None}


def _reason(texts: list[str], field: Field) -> str:
    assert field.type
    more = f" and {len(texts) - _TEXTS_QUOTED} more" * (len(texts) > _TEXTS_QUOTED)
    quoted = ", ".join(repr(text[:60]) for text in texts[:_TEXTS_QUOTED]) + more
    if field.type is Type.ADDRESS:
        return (
            f"{quoted} cannot be made absolute, since the page does not say where it came from."
            " Get the pages with `induce crawl`, or label one such value with its whole address"
        )
    found = meanings(texts[0], field.type)
    if len(set(found.values())) > 1:
        ways = " or ".join(f'{value} (format="{form}")' for form, value in found.items())
        return f"{quoted} may be {ways}. Type one label in that plain form, or set the format in the wrapper"
    if found:
        return f'{quoted} is written in format="{next(iter(found))}", unlike the rest of the site. Check the others'
    return f"{quoted} is no {_NOUNS.get(field.type, field.type)}. Correct the value, or narrow its rule"

"""`type`: a value as a plain number, an ISO date or an absolute address. What cannot be read is kept, and reported."""

import re
import unicodedata
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from induce.dates import Order, day_in
from induce.pages.links import base_address
from induce.patml.nodes import Data, Type
from induce.patml.runtime.engines import Run

_THOUSANDS = r"[ '’\u00a0\u202f{}]"
_ADVICE = {
    Type.NUMBER: 'Narrow its pattern to one number, and set format="," if the site writes 12,50.',
    Type.DATE: 'Narrow its pattern to one date, and set format="dmy" or "mdy" if the site writes 01/02/2025.',
    Type.ADDRESS: "Its page does not say where it came from. Extract from the page's address, or from a WARC file.",
}


def typed(node: Data, text: str, run: Run) -> str:
    assert node.type
    if node.type is Type.NUMBER:
        value = number(text, node.format or ".")
    elif node.type is Type.DATE:
        value = iso_date(text, Order(node.format) if node.format else None)
    else:
        value = absolute(text, base_address(run.page))
    if value is None:
        run.problems.append(f"kept '{node.name}' as {text[:60]!r}, which is no {node.type}. {_ADVICE[node.type]}")
    return value or text


def number(text: str, mark: str) -> str | None:
    """The one number in a text, given its decimal mark.

    >>> number("$1,234.50", "."), number("-1.234,5 €", ","), number("12,5 kg", "."), number("2 of 3", ".")
    ('1234.50', '-1234.5', None, None)
    """
    separator = _THOUSANDS.format("," if mark == "." else ".")
    whole = rf"[1-9]\d{{0,2}}(?:{separator}\d\d)*(?:{separator}\d{{3}})+|\d*"
    found = re.fullmatch(rf"(\D*?)({whole})(?:(?<![^\W\d]){re.escape(mark)}(\d+))?\D*", text)
    if not (found and (found[2] or found[3])) or any(one.isnumeric() and not one.isdigit() for one in text):
        return None
    sign = "-" if re.search(r"(?<!\w)[-−][^\w\s]*$", found[1]) else ""
    integer, fraction = (
        "".join(str(unicodedata.decimal(one, "")) for one in part or "") for part in found.groups()[1:]
    )
    return f"{sign}{integer.lstrip('0') or 0}{fraction and '.'}{fraction}"


def iso_date(text: str, order: Order | None) -> str | None:
    """
    >>> iso_date("4 Mar 1821", None), iso_date("März 1821", None), iso_date("01/02/2025", Order.MONTH_FIRST)
    ('1821-03-04', '1821-03', '2025-01-02')
    """
    day = day_in(text, order)
    if day is None or day.second_year:
        return None
    return "-".join([f"{day.year:04}", *(f"{part:02}" for part in (day.month, day.day) if part)])


def absolute(text: str, base: str) -> str | None:
    with suppress(ValueError):
        if urlsplit(address := urljoin(base, text)).scheme:
            return address
    return None

"""Reading a number as pages write it."""

import re
import unicodedata
from functools import cache, lru_cache

MARKS = (".", ",")

_GAPS = " '’\u00a0\u202f"
NUMERAL = re.compile(rf"(?:(?<![\w.,])\.)?\d+(?:[.,]\d+|[{_GAPS}]\d{{3}}(?!\d))*")
"""A run of digits with the marks between them."""
_MAGNITUDE = re.compile(
    r"\d(?:[kKMB]\b|\s?(?:[万萬億亿千만]|(?i:thousand|mill?i[oa]|millon|billion|trillion|тыс|млн|млрд)"
    r"|(?i:k|bn|mn|mio|mrd|mln|mld|tsd|tys|lakhs?|crores?)\b))"
)
_INLINE = r"</?(?:sup|span|small|b|i|em|strong|font)\b[^<>]{0,200}>"
_RAISED = re.compile(
    rf"(?<![\d.,])(\d{{1,3}}(?:[.,]\d{{3}})+|\d{{1,15}})(?:{_INLINE}){{1,4}}([$€£]?)(\d\d)(?=\s*[^\w\s.,%])", re.I
)
_DOLLARS = re.compile(r"(?<!R)[$£¥₹] ?[1-9]\d{0,2},\d{3}(?!\d)")


@cache
def _form(mark: str) -> re.Pattern[str]:
    separator = f"[{_GAPS}{',' if mark == '.' else '.'}]"
    whole = rf"[1-9]\d{{0,2}}(?:{separator}\d\d)*(?:{separator}\d{{3}})+|\d*"
    return re.compile(rf"(\D*?)((?<!^\.)(?<!\W\.)(?:{whole}))(?:(?<![^\W\d]){re.escape(mark)}(\d+))?\D*")


def number_in(text: str, mark: str) -> str | None:
    """The one number in a text, given its decimal mark.

    >>> number_in("$1,234.50", "."), number_in("-1.234,5 €", ","), number_in("12,5 kg", "."), number_in("1.2k", ".")
    ('1234.50', '-1234.5', None, None)
    """
    found = _form(mark).fullmatch(text)
    if not (found and (found[2] or found[3])) or any(one.isnumeric() and not one.isdigit() for one in text):
        return None
    if _MAGNITUDE.search(text):
        return None
    sign = "-" if re.search(r"(?<!\w)[-−][^\w\s]*$", found[1]) else ""
    integer, fraction = (
        "".join(str(unicodedata.decimal(one, "")) for one in part or "") for part in found.groups()[1:]
    )
    return f"{sign}{integer.lstrip('0') or 0}{fraction and '.'}{fraction}"


def readings(text: str, is_whole: bool = False) -> dict[str, str]:
    """The number that a text is by each decimal mark that can read it.

    >>> readings("1.234"), readings("1.234", is_whole=True), readings("12,00", is_whole=True)
    ({'.': '1.234', ',': '1234'}, {',': '1234'}, {',': '12'})
    """
    found = {mark: number for mark in MARKS if (number := number_in(text, mark))}
    if not is_whole:
        return found
    # Nobody writes a count with three zeros after the point, so 12.000 is twelve thousand.
    return {mark: whole[1] for mark, number in found.items() if (whole := re.fullmatch(r"(-?\d+)(\.00?)?", number))}


@lru_cache(maxsize=1)
def raised_cents(source: str) -> dict[str, str]:
    """The amounts whose cents only markup sets apart, by how their text then reads.

    >>> raised_cents("$1,299<sup>99</sup> or 10<span>€49</span>")
    {'1,29999': '1299.99', '10€49': '10.49'}
    """
    return {"".join(parts): f"{re.sub('[.,]', '', parts[0])}.{parts[2]}" for parts in _RAISED.findall(source)}


def with_raised_cents(text: str, source: str) -> str | None:
    """The number that a text is, if it is such an amount of its page."""
    found = re.fullmatch(r"([^\d-]*)(\d[\d.,]*[$€£]?\d\d)\D*", text)
    return raised_cents(source).get(found[2]) if found and not re.search(r"[.,]\d\d$", found[2]) else None


def mark_shown(text: str, is_whole: bool = False) -> str | None:
    """The decimal mark that one text proves."""
    marks = list(readings(text, is_whole))
    return marks[0] if len(marks) == 1 else None


def is_like_dollars(text: str) -> bool:
    """Whether a text is like $12,345: where these signs come first, a comma before three digits parts thousands."""
    return bool(_DOLLARS.search(text))

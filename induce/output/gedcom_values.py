"""Names and dates as GEDCOM 5.5.1 spells them."""

import re

from induce.dates import day_in, without_accents

_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_QUALIFIERS = {
    "ABT": "abt about c ca circa approx around vers um cerca ~",
    "BEF": "bef before avant vor antes <",
    "AFT": "aft after apres nach depois >",
    "EST": "est estimated",
    "CAL": "cal calculated",
    "FROM": "from",
    "TO": "to until",
    "": "on in",
}
_SUFFIX = re.compile(r"[ ,]+((?:Jr|Sr|Jnr|Snr|Esq)\.?|[IVX]{2,4})$")
_PARTICLE = r"(?:(?i:van|von|der|den|de|du|di|da|la|le) )*"


def gedcom_date(written: str) -> str:
    """The date in GEDCOM's form, or as a phrase if it is not certain which date is meant."""
    text = without_accents(written)
    between = re.fullmatch(r"(?:(bet(?:ween)?|from)\.? )?(.+?)(?: and | to | - |(?<=\d{4})-(?=\d{4}$))(.+)", text)
    if between and (first := _day(between[2])) and (last := _day(between[3])):
        return f"FROM {first} TO {last}" if between[1] == "from" else f"BET {first} AND {last}"
    word, rest = re.findall(r"^([a-z]+|[~<>]|)\.? ?(.*)", text, re.DOTALL)[0]
    qualifier = next((name for name, words in _QUALIFIERS.items() if word in words.split()), None)
    # A mark that was dropped with the accents may have qualified the date.
    is_whole = all(letter.isascii() or letter.isalpha() for letter in written)
    if is_whole and (day := _day(text if qualifier is None else rest)):
        return f"{qualifier or ''} {day}".strip()
    return f"({written.replace('(', '[').replace(')', ']')})"


def _day(text: str) -> str | None:
    if (found := day_in(text)) is None:
        return None
    year = f"{found.year}/{found.second_year}".rstrip("/")
    return " ".join(filter(None, (str(found.day or ""), _MONTHS[found.month - 1] if found.month else "", year)))


def gedcom_name(written: str) -> str:
    """The name with slashes around its surname: before a comma, or in capitals, or else last."""
    text = " ".join(written.replace("/", " ").split())
    suffix = _SUFFIX.search(text)
    text = text[: suffix.start()] if suffix else text
    words = text.split()
    capitals = [at for at, word in enumerate(words) if word.isupper() and len(word.strip(".")) > 1]
    if "," in text:
        surname, _, given = text.partition(",")
    elif capitals and len(capitals) < len(words):
        surname = " ".join(words[capitals[0] : capitals[-1] + 1])
        given = " ".join(words[: capitals[0]] + words[capitals[-1] + 1 :])
    elif last := re.fullmatch(rf"(.+?) ({_PARTICLE}\S+)", text):
        given, surname = last.groups()
    else:
        given, surname = text, ""
    return f"{given.strip()} /{surname.strip()}/ {suffix[1] if suffix else ''}".strip()

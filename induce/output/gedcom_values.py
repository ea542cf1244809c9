"""Names and dates as GEDCOM 5.5.1 spells them."""

import calendar
import re
import unicodedata

_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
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
    text = unicodedata.normalize("NFKD", written.lower()).encode("ascii", "ignore").decode().strip(" .,")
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
    text = " ".join(re.sub(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|,|\.(?!\d)", " ", text).split())
    if found := re.fullmatch(r"(\d{3,4})-(\d\d)(?:-(\d\d))?", text):
        year, month, day = found[1], int(found[2]), int(found[3] or 0)
    elif found := re.fullmatch(r"(\d\d?)([./-])(\d\d?)\2(\d{4})", text):
        year, day, month = found[4], int(found[1]), int(found[3])
        if day <= 12 and month <= 12 and day != month and found[2] != ".":
            return None
        day, month = (month, day) if month > 12 else (day, month)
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
    parts = (
        str(day or ""),
        _MONTHS[month - 1] if month else "",
        str(int(number)) + (f"/{following}" if second else ""),
    )
    return " ".join(filter(None, parts))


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

"""The words of which dates are made, in each language."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

# A month's spellings are joined by commas, and "a|b|c" stands for "ab" and "ac". Any start of one counts too.
_MONTHS = {
    "en": "january,jany february,feby march,mch april may june july august,augt september,septr october,octr"
    " november,novr december,decr",
    "fr": "janvier février mars avril mai juin juillet août,aoust septembre octobre novembre décembre",
    "de": "januar,jänner februar,feber märz,maerz,mrz april mai juni juli august september oktober november dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre,setiembre octubre noviembre diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januarij februarij maart,maert,mrt april meij,maij,mey junij,juny julij augustus september oktober"
    " november december",
    "af": "januarie februarie maart april mei junie julie augustus september oktober november desember",
    "la": "januari|us|i februari|us|i marti|us|i aprilis mai|us|i,maji juni|us|i juli|us|i august|us|i septembris"
    " octobris novembris decembris",
    "hu": "január február március április május június július augusztus szeptember október november december",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "da": "januar februar marts april maj juni juli august september oktober november december",
    "no": "januar februar mars april mai juni juli august september oktober november desember",
    "is": "janúar febrúar mars apríl maí júní júlí ágúst september október nóvember desember",
    "fi": " ".join(
        f"{stem}kuu|ta|ssa" for stem in "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu".split()
    ),
    "pl": "stycz|eń|nia|niu lut|y|ego|ym mar|zec|ca|cu kwie|cień|tnia|tniu maj|a|u czerw|iec|ca|cu lip|iec|ca|cu"
    " sierp|ień|nia|niu wrze|sień|śnia|śniu październik|a|u listopad|a|zie grud|zień|nia|niu",
    "cs": "led|en|na|nu únor|a|u břez|en|na|nu dub|en|na|nu květ|en|na|nu červ|en|na|nu,čvn červen|ec|ce|ci,čvc"
    " srp|en|na|nu září říj|en|na|nu listopadu prosin|ec|ce|ci",
    "sk": "január|a|i február|a|i mar|ec|ca|ci apríl|a|i máj|a|i jún|a|i júl|a|i august|a|e septemb|er|ra|ri"
    " októb|er|ra|ri novemb|er|ra|ri decemb|er|ra|ri",
    "sl": "januarja februarja mar|ec|ca|t|ta aprila maja junija julija avgusta septemb|er|ar|ra oktob|er|ar|ra"
    " novemb|er|ar|ra decemb|er|ar|ra",
    "hr": "siječ|anj|nja|nju veljač|a|e|i ožuj|ak|ka|ku trav|anj|nja|nju svib|anj|nja|nju lip|anj|nja|nju"
    " srp|anj|nja|nju kolovoz|a|u ruj|an|na|nu listopad|a|u studen|i|oga|ome prosin|ac|ca|cu",
    "ru": "январ|ь|я|е феврал|ь|я|е март|а|е апрел|ь|я|е ма|й|я|е июн|ь|я|е июл|ь|я|е август|а|е сентябр|ь|я|е"
    " октябр|ь|я|е ноябр|ь|я|е декабр|ь|я|е",
    "uk": "січ|ень|ня|ні лют|ий|ого|ому берез|ень|ня|ні квіт|ень|ня|ні трав|ень|ня|ні черв|ень|ня|ні лип|ень|ня|ні"
    " серп|ень|ня|ні верес|ень|ня|ні жовт|ень|ня|ні листопад|а|і груд|ень|ня|ні",
    "be": "студзен|ь|я лют|ы|ага сакавіка красавіка ма|й|я,траўня чэрвен|ь|я ліпен|ь|я жні|вень|ўня верас|ень|ня"
    " кастрычніка лістапада снеж|ань|ня",
    "bg": "януари февруари март април май юни юли август септември октомври ноември декември",
    "sr": "јануар|а|и фебруара марта априла маја јун|а|и јул|а|и августа септемб|ар|ра октоб|ар|ра новемб|ар|ра"
    " децемб|ар|ра",
}
# Finnish November begins as March does elsewhere.
_SHORTEST = {"fi": 4}
_YEAR_WORDS = {"pl": "r roku rok", "cs": "r roku rok roce", "hr": "g god godine"}
_WEEKDAYS = (
    "monday lundi montag lunes lunedì maandag måndag mandag maanantai poniedziałek pondělí понедельник mo ma",
    "tuesday mardi dienstag martes martedì dinsdag tisdag tirsdag tiistai wtorek úterý вторник di",
    "wednesday weds mercredi mittwoch miércoles mercoledì woensdag onsdag keskiviikko środa středa среда mi wo",
    "thursday jeudi donnerstag jueves giovedì donderdag torsdag torstai czwartek čtvrtek четверг do",
    "friday vendredi freitag viernes venerdì vrijdag fredag perjantai piątek pátek пятница fr vr",
    "saturday samedi samstag sonnabend sábado sabato zaterdag lördag lørdag lauantai sobota суббота sa za",
    "sunday dimanche sonntag domingo domenica zondag söndag søndag sunnuntai niedziela neděle воскресенье so zo",
)
# Decomposing would make a footnote's raised figure part of the year.
_PLAIN = str.maketrans(
    dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "^")
    | dict.fromkeys("‐‑‒–—−", "-")
    | {"ł": "l", "ø": "o", "æ": "ae", "đ": "d", "’": "'"}
)


def folded(text: str) -> str:
    """In small letters, with single spaces and without accents. No letter or sign is left out."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    bare = "".join(one for one in letters if not unicodedata.combining(one))
    return " ".join(unicodedata.normalize("NFC", bare).split())


FILLERS = frozenset(
    folded(
        "on in the of de del le el il den dn dem der am im op en em w we u dnia dne dana в во у дня year anno año ad"
        f" jahr jahre år vuonna leta г гг год года году р року році {' '.join(_YEAR_WORDS.values())}"
    ).split()
)
"""Articles, prepositions and words for "year", which say nothing of when."""


@cache
def _months() -> dict[str, dict[str, int]]:
    """For each name of a month and each start of one, the month that it is in each language, or 0 for several."""
    known: dict[str, dict[str, int]] = {}
    for language, names in _MONTHS.items():
        for month, spellings in enumerate(folded(names).split(), 1):
            for stem, *endings in (one.split("|") for one in spellings.split(",")):
                for word in (stem + ending for ending in endings or [""]):
                    for end in range(_SHORTEST.get(language, 3), len(word) + 1):
                        meant = known.setdefault(word[:end], {})
                        meant[language] = month if meant.get(language, month) == month else 0
    # Czech June is also the start of its July.
    known["cerven"] = {"cs": 6}
    return known


def month_named(word: str, languages: Iterable[str] = ()) -> int:
    """The month that a folded word names, or 0. "Listopad" needs a language: it is October in Croatian alone."""
    meant = _months().get(word, {})
    months = {meant[language] for language in languages if language in meant} or set(meant.values())
    return months.pop() if len(months) == 1 else 0


def languages_shown(dates: Iterable[str]) -> frozenset[str]:
    """The languages that some dates prove, by a month that no other language spells so."""
    words = {word for date in dates for word in re.findall(r"[^\W\d]+", folded(date))}
    owners = (_months().get(word, {}) for word in words)
    return frozenset(language for own in owners if len(own) == 1 for language in own)


def languages_of_year(words: list[str]) -> list[str]:
    return [language for language, own in _YEAR_WORDS.items() if not set(own.split()).isdisjoint(words)]


@cache
def weekdays() -> dict[str, int]:
    """Names of days, and their starts of three letters or more. Monday is 0."""
    named = ((word, number) for number, names in enumerate(_WEEKDAYS) for word in folded(names).split())
    return {word[:end]: number for word, number in named for end in range(min(3, len(word)), len(word) + 1)}

"""A name as GEDCOM 5.5.1 spells it, with slashes around the surname."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from induce.dates import folded

# No name is longer, and the expressions below need not meet what is.
_LONGEST = 300
_NUMERAL = r"(?=[IVX])X{0,3}(?:I[VX]|V?I{0,3})"
_SUFFIX = re.compile(
    rf"[ ,]+((?:(?i:jr|sr|jnr|snr|junior|senior|esq|ph\.?d|the (?:elder|younger))|M\.D|MD|d\. ?[yäe]|{_NUMERAL}|2nd|3rd"
    r"|d\. ?[JÄ]|de[nr] (?i:[äeæ]ldre|yngre|ältere|jüngere)|(?:ml|mł|st|мл|ст|\w{1,3}zn)\.|Filho|Júnior|fils|père"
    r"""|\dth)\.?|\([^()]*\)|\[[^][]*\]|"[^"]*"|“[^”]*”|(?:n[ée]e|geb\.|roz\.|o\.s\.|född|f\.|z d\.|урожд\.) .+)$"""
)
_TITLE = re.compile(
    r", ((?:\d+\w\w )?(?:king|queen|prince|princess|duke|duchess|earl|count|countess|baron|baroness|lord|lady|roi|duc"
    r"|comte|comtesse|seigneur|sieur|graf|herzog|graaf|hertog|heer) (?:of |de |d'|du |von |zu |van ).+|of .+)$",
    re.IGNORECASE,
)
# Years of life, and numbers from the site's database.
_ASIDE = re.compile(
    r"[(\[][^][()]*\d[^][()]*[)\]]|,? (?:(?:b|d|c|ca|abt|f|geb|ur|nar|р)\. ?|[*†#] ?)?\d{3,}[\d ?*†–-]*$"
)
_PARTICLES = frozenset(
    "van von der den ter ten te 't de du des di da das dos del della do la le af av zu of st. ste.".split()
)
_PATRONYMIC = re.compile(r".+(?:[ое]вич|[оеі]вна|ична|ьич)", re.IGNORECASE)
_NOBODY = frozenset(
    folded(
        "unknown unk unnamed unidentified not known no name n nn na nomen nescio fnu lnu private living withheld"
        " father mother spouse husband wife child son daughter mr mrs inconnu inconnue privé unbekannt privat"
        " onbekend levend desconocido desconocida desconhecido desconhecida ignoto ignota sconosciuto sconosciuta"
        " okänd ukendt ukjent óþekktur óþekkt tuntematon nieznany nieznana neznámý neznámá nepoznat nepoznata neznan"
        " ismeretlen неизвестно неизвестен неизвестна неизвестный неизвестная невідомо невідомий невідома"
        " x xx person details hidden confidential alive still undisclosed restricted père mère non dénommé vivant"
        " vivante personne masqué masquée vater mutter unbekannter unbekannte lebend lebende vader moeder onbekende"
        " levende persoon padre madre privado privada vivo viva persona pai mãe incógnito incógnita pessoa vivente"
        " privato far mor fader moder okänt levande dold skjult faðir móðir isä äiti yksityinen elossa elävä ojciec"
        " matka prywatne żyjący żyjąca otec soukromé žijící otac majka nepoznato отец мать скрыто скрыт скрыта живой"
        " живая батько мати приховано pater ignotus mater"
    ).split()
)


class Name(NamedTuple):
    given: str
    surname: str = ""
    suffix: str = ""
    is_whole: bool = True
    """Whether it says all that the page did."""

    def __str__(self) -> str:
        given, surname, suffix = (re.sub(" ?/ ?", "|", part) for part in (self.given, self.surname, self.suffix))
        return f"{given} /{surname}/ {suffix}".strip()


@dataclass(frozen=True)
class NameHabits:
    """The words that a site shows to be given names or surnames, where it marks which is which."""

    given: frozenset[str] = frozenset()
    surnames: frozenset[str] = frozenset()

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        marked = [found for name in set(names) if (found := _marked(_without_additions(name)[0]))]
        given = {word for name in marked for word in folded(name.given).split()}
        surnames = {word for name in marked for word in folded(name.surname).split()}
        return cls(frozenset(given - surnames), frozenset(surnames - given))


@lru_cache(maxsize=4096)
def name_words(written: str) -> frozenset[str]:
    """What two spellings of one name have in common, whatever their order."""
    return frozenset(re.findall(r"[^\W_]+", folded(_ASIDE.sub(" ", written[:_LONGEST]))))


def is_nobody(written: str) -> bool:
    """Whether a name only says that the person is unknown or hidden."""
    return name_words(written) <= _NOBODY


def may_be_one(first: str, second: str) -> bool:
    """Whether one of two names is the other, perhaps with words left out or cut to their initials."""
    if is_nobody(first) or is_nobody(second):
        return is_nobody(first) == is_nobody(second)
    one, other = name_words(first), name_words(second)
    return any(short <= long | {word[0] for word in long} for short, long in ((one, other), (other, one)))


def gedcom_name(written: str, habits: NameHabits | None = None) -> Name:
    """The surname is what the page marks with slashes, a comma or capitals, or else the last word that can be one."""
    text, suffix, is_whole = _without_additions(written)
    name = _marked(text) or _unmarked(text, habits or NameHabits())
    suffix = f"{name.suffix} {suffix}".strip()
    return Name(name.given, name.surname, suffix, is_whole and "/" not in name.given + name.surname + suffix)


def _without_additions(written: str) -> tuple[str, str, bool]:
    """The name itself, what follows it, and whether those are all of the text."""
    whole = " ".join(written.split())
    text = " ".join(_ASIDE.sub(" ", whole[:_LONGEST]).split())
    is_whole, text = text == whole, text.rstrip(" ,") if text.count(",") > 1 else text
    suffixes: list[str] = []
    while (found := _TITLE.search(text) or _SUFFIX.search(text)) and found.start():
        # After a comma, an initial or a nickname belongs to the given names.
        if "," in text[: found.start()] and (found[1][0] in '(["“' or re.fullmatch(r"[IVX]\.?|f\. .*", found[1])):
            break
        if found[0].startswith(",") and re.fullmatch(r"[IVX]\.?", found[1]):
            break
        text, suffixes = text[: found.start()], [found[1], *suffixes]
    return text, " ".join(suffixes), is_whole


def _can_be_surname(word: str) -> bool:
    is_initials = re.fullmatch(r"(?:\w\.-?)+\w?|[^\W\d]|[B-DF-HJ-NP-TV-XZ]{2,3}", word) and not word.endswith("NG")
    is_aside = word[0] in "([\"“'" or word[-1] in ')]"”'
    return not (is_initials or is_aside or re.fullmatch(rf"{_NUMERAL}\.?", word)) and any(map(str.isalpha, word))


def _is_in_capitals(word: str) -> bool:
    return re.sub(r"^(?:Ma?c|Fitz|[dl]['’])", "", word).replace("ß", "").isupper() and _can_be_surname(word)


def _marked(text: str) -> Name | None:
    # In "Ann/Anne Gale/Gayle" the slashes part spellings.
    if found := re.fullmatch(r"([^/]*)/(?! )([^/]*)/(?:,? ([^/]*))?", text):
        given, surname, rest = (part.strip() for part in found.groups(""))
        return Name(given, surname, rest) if given else Name(rest, surname)
    # A comma in brackets or quotation marks is the nickname's own.
    if found := re.fullmatch(r"""((?:[^,("]|\([^()]*\)|"[^"]*")*),(.*)""", text):
        surname, suffix, _ = _without_additions(found[1])
        if not re.fullmatch(r"\w+\.?", suffix):
            surname, suffix = found[1].strip(), ""
        return Name(found[2].strip(" ,"), surname, suffix)
    words = _words(text)
    capitals = [at for at, word in enumerate(words) if _is_in_capitals(word)]
    if not capitals or text.isupper() or len(capitals) == len(words):
        return None
    start = end = capitals[-1] if capitals[-1] == len(words) - 1 else capitals[0]
    while end + 1 < len(words) and (end + 1 in capitals or (words[end + 1].islower() and end + 2 in capitals)):
        end += 1
    while start and (start - 1 in capitals or words[start - 1].lower() in _PARTICLES):
        start -= 1
    return Name(" ".join(words[:start] + words[end + 1 :]), " ".join(words[start : end + 1]))


def _words(text: str) -> list[str]:
    """Two spellings with a slash between them are one word."""
    return re.sub(" ?/ ?", "/", text).split()


def _unmarked(text: str, habits: NameHabits) -> Name:
    words = _words(text)
    if len(words) == 1 and folded(text) in habits.surnames:
        return Name("", text)
    if len(words) == 3 and _PATRONYMIC.fullmatch(words[2]) and not _PATRONYMIC.fullmatch(words[1]):
        return Name(" ".join(words[1:]), words[0])
    if len(words) < 2 or not _can_be_surname(words[-1]):
        return Name(text)
    start = len(words) - 1
    while start and words[start - 1].lower().rpartition("/")[2] in _PARTICLES and (start > 1 or words[0].islower()):
        start -= 1
    if start == len(words) - 1 and folded(words[-1]) in habits.given:
        return Name(text)
    return Name(" ".join(words[:start]), " ".join(words[start:]))

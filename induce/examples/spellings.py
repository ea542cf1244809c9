"""How a page spells a label: people change case, quotes and zeros, and may type a number or a date in plain form."""

import re
from decimal import Decimal
from functools import cached_property
from urllib.parse import unquote

from induce.examples.locating import occurrences, unseen_copies
from induce.examples.passages import paragraphs_of
from induce.numerals import NUMERAL, number_in, raised_cents, readings
from induce.pages.document import Document, Fragment
from induce.pages.links import base_address
from induce.pages.text import attribute_text, squeeze, visible_text
from induce.patml.runtime.conversions import absolute, meanings
from induce.records import Located
from induce.schema import Type

PLAIN_NUMBER = re.compile(r"-?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
PLAIN_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_SIGNED = re.compile(rf"((?<!\w)[-−][^\w\s]?)?({NUMERAL.pattern})")
_WORD = re.compile(r"\d+|[^\W\d]+")
_LINK = re.compile(
    r"""\s(?:href|[\w-]*src|content|poster|data-[\w-]+)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+))""", re.I
)
# Besides its year, the longest date has as many words as "1 st of July" or "年 7 月 1 日".
_WORDS_IN_A_DATE = 5
_NEARBY = 5000


class Spellings:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._last_found = 0
        self._spellings: dict[str, str | None] = {}
        self._days: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def text(self) -> str:
        return visible_text(self.document.source)

    @cached_property
    def _both_ways(self) -> str:
        """The text, and then its runs apart: an inline tag may stand within a number, or between two."""
        return " ¦ ".join([self.text, *(token.text for token in self.document.texts)])

    def of(self, value: str) -> str | None:
        """A value as the page spells it, or None if the page lacks it."""
        if isinstance(value, Located):
            marked = Fragment(self.document, *value.span).text
            if squeeze(marked) == squeeze(value):
                return value
            if marked and _says(marked, value):
                return Located(marked, value.span)
        # If a marked value is not at its place, the page has changed since, and only the text still counts.
        if (text := str(value)) not in self._spellings:
            self._spellings[text] = self._whole_number(text) or (text if self._has(text) else self._respelled(text))
        return self._spellings[text]

    def of_plain(self, value: str) -> list[str]:
        """Each way in which the page's text writes a plain number or an ISO date."""
        if PLAIN_DAY.fullmatch(value):
            if (year := value[:4].lstrip("0")) not in self._days:
                self._days[year] = self._days_in(year)
            return self._days[year].get(value, [])
        return self._numbers.get(Decimal(value.replace(",", "")), []) if PLAIN_NUMBER.fullmatch(value) else []

    def with_units(self, number: str) -> list[str]:
        """The page's whole texts that are a plain number with at most signs and a word, such as "12,50 €"."""
        return self._amounts.get(Decimal(number.replace(",", "")), []) if PLAIN_NUMBER.fullmatch(number) else []

    @cached_property
    def _amounts(self) -> dict[Decimal, list[str]]:
        found: dict[Decimal, list[str]] = {}
        for text in dict.fromkeys(token.text for token in self.document.texts):
            if len(_WORD.findall(NUMERAL.sub(" ", text))) <= 1:
                for number in set(map(Decimal, readings(text).values())):
                    found.setdefault(number, []).append(text)
        return found

    def _has(self, value: str) -> bool:
        # Labels mostly come in the page's order. Searching a long list from its top for each would take quadratic time.
        start = max(0, self._last_found - _NEARBY)
        found = self.document.find(value, start, start + 2 * _NEARBY, 1)
        if not found and self.document.find_attribute(value, 0, len(self.document.source)):
            return True
        found = found or self.document.find(value, start, len(self.document.source), 1)
        found = found or self.document.find(value, 0, len(self.document.source), 1)
        self._last_found = max(self._last_found, found[0].start) if found and found[0].start >= start else 0
        whole = self.document.whole
        return bool(found or occurrences(whole, value, 1) or paragraphs_of(self.document, value))

    @cached_property
    def _numbers(self) -> dict[Decimal, list[str]]:
        """A space may part thousands, or two numbers."""
        found: dict[Decimal, dict[str, None]] = {}
        for sign, digits in dict.fromkeys(_SIGNED.findall(self._both_ways)):
            for text in (sign + digits, digits, *digits.split()):
                for number in readings(text).values():
                    found.setdefault(Decimal(number), {})[text] = None
        for text, number in raised_cents(self.document.source).items():
            found.setdefault(Decimal(number), {})[text] = None
        return {number: list(texts) for number, texts in found.items()}

    def _days_in(self, year: str) -> dict[str, list[str]]:
        """A date starts or ends with its year."""
        words = list(_WORD.finditer(self._both_ways))
        found: dict[str, dict[str, None]] = {}
        for at in (at for at, word in enumerate(words) if word[0] == year):
            before = [
                self._both_ways[one.start() : words[at].end()] for one in words[max(0, at - _WORDS_IN_A_DATE) : at]
            ]
            after = [
                self._both_ways[words[at].start() : one.end()] for one in words[at + 1 : at + 1 + _WORDS_IN_A_DATE]
            ]
            for texts in (before[::-1], after):
                text, days = next(((text, days) for text in texts if (days := meanings(text, Type.DAY))), ("", {}))
                for day in days.values():
                    found.setdefault(str(day), {})[text] = None
        return {day: list(texts) for day, texts in found.items()}

    def _whole_number(self, value: str) -> str | None:
        """A spreadsheet or JSON drops the last zero of 12.50, and the label then must not teach a rule to drop it."""
        if not PLAIN_NUMBER.fullmatch(value) or value in (spelled := self.of_plain(value)):
            return None
        number = Decimal(value.replace(",", ""))
        if alike := [text for text in spelled if (own := number_in(text, ".")) and Decimal(own) == number]:
            return alike[0]
        if unseen_copies(self.document.whole, value):
            return None
        longer = re.findall(rf"(?<![\d.]){re.escape(value)}{'0+' if '.' in value else '[.]0+'}\b", self.document.source)
        return next(iter(spelled or [text for text in set(longer) if unseen_copies(self.document.whole, text)]), None)

    @cached_property
    def _unseen(self) -> dict[str, str]:
        """The strings of the page's JSON, by how they read with plain quotes and dashes."""
        return {key.translate(_TYPOGRAPHY): own[0].reading for key, own in self.document.scripts.by_text.items()}

    def _respelled(self, value: str) -> str | None:
        letters = value.translate(_TYPOGRAPHY).replace(" ", "")
        loose = re.search(r"\s?".join(map(re.escape, letters)), self.text.translate(_TYPOGRAPHY), re.IGNORECASE)
        if loose:
            return self.text[loose.start() : loose.end()]
        if unseen := self._unseen.get(squeeze(value.translate(_TYPOGRAPHY))):
            return unseen
        decoded = visible_text(value)
        if decoded and self._has(decoded):
            return decoded
        return self._link_to(value) if "://" in value else next(iter(self.of_plain(value)), None)

    @cached_property
    def _links(self) -> dict[str, str]:
        """Each link by where it leads. On a page with no address, that is known only from its last folders on."""
        base = base_address(self.document.page)
        links = [attribute_text("".join(found)) for found in _LINK.findall(self.document.source)]
        return {
            unquote(absolute(link, (base,)) or re.sub(r"^(?:\.\.?/)*/?", "/", link)): link for link in reversed(links)
        }

    def _link_to(self, address: str) -> str | None:
        whole = unquote(address)
        ends = [whole, *(whole[slash.start() :] for slash in re.finditer("/(?=.)", whole))]
        return next(filter(None, map(self._links.get, ends)), None)


def _says(text: str, plain: str) -> bool:
    if PLAIN_NUMBER.fullmatch(plain):
        return Decimal(plain.replace(",", "")) in map(Decimal, readings(text).values())
    return bool(PLAIN_DAY.fullmatch(plain)) and plain in meanings(text, Type.DAY).values()

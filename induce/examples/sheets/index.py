"""Which pages may hold a row, by its words. Each page is read once, whatever the number of rows."""

import json
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from math import log
from urllib.parse import unquote

import turbohtml

from induce.errors import PageError
from induce.examples.sheets.grids import Cell
from induce.examples.sheets.respelling import AMOUNT, ROUNDED
from induce.numerals import readings
from induce.pages.identity import identity
from induce.pages.links import base_address
from induce.pages.sources.directory import Directory
from induce.pages.text import UNSPACED
from induce.reporting import Reporter

Term = tuple[str, ...]
"""A word, in each form that a page may have it."""

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_NO_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+")
_TITLE = re.compile(r"<(?:title|h1)\b[^>]*>(.{0,300}?)</(?:title|h1)", re.DOTALL)
_DATE = re.compile(r"(?:\d{1,4}|[A-Za-z]{3})[-/.]\w{1,4}(?:[-/.]\d{1,4})?(?:[ T][\d:]+)?")
_IN_TITLE = "<"
# Enough to put a row's own page first among those that have all its words.
_TITLE_BONUS = 0.001
_WORDS_OF_A_CELL = 8
# A word on more pages than this is counted only if the row has hardly any rarer, which bounds the time for a row.
_COMMON = 2000
_ALWAYS_COUNTED = 3


def _folded(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).lower()


def _terms(cell: Cell) -> list[Term]:
    """Of a number or a date, only the digits that no format changes."""
    text = cell.text
    if _DATE.fullmatch(text):
        return [(year,) for year in re.findall(r"\d{4}", text)]
    if ROUNDED.fullmatch(text):
        return []
    if AMOUNT.fullmatch(text) and (wholes := [one.lstrip("-").partition(".")[0] for one in readings(text).values()]):
        return [tuple({form.lstrip("0") for whole in wholes for form in (whole, whole[-3:])})]
    words = dict.fromkeys(word.lstrip("0") for word in _WORD.findall(_folded(text)))
    return [(word,) for word in sorted(words, key=len, reverse=True)[:_WORDS_OF_A_CELL]]


def _words(folded: str) -> set[str]:
    # Splitting bytes is some five times as fast as an expression, which is left the few words beyond ASCII.
    distinct = b" ".join(set(folded.encode(errors="replace").translate(_NO_PUNCTUATION).split())).decode()
    words = distinct.split() if distinct.isascii() else _WORD.findall(distinct)
    return {word.lstrip("0") for word in words}


def _unescaped(found: re.Match[str]) -> str:
    return str(json.loads(f'"{found[0]}"'))


class Index:
    def __init__(self, directory: Directory, cells: Iterable[Cell], reporter: Reporter) -> None:
        self._names = list(directory.sources)
        self._pages: dict[str, array[int]] = {}
        self._by_address: dict[str, str] = {}
        wanted = {word for cell in set(cells) for term in _terms(cell) for word in term}
        for number, source in enumerate(directory.sources.values()):
            reporter.progress("Finding the rows' pages", number + 1, len(self._names))
            # Those who go on to use the pages report the unreadable ones.
            with suppress(PageError):
                page = source.load()
                text = _folded(_ESCAPES.sub(_unescaped, turbohtml.unescape(page.source)))
                titles = _words(" ".join(_TITLE.findall(text))) & wanted
                for word in (*_words(text) & wanted, *(_IN_TITLE + word for word in titles)):
                    self._pages.setdefault(word, array("I")).append(number)
                self._by_address.setdefault(_key(base_address(page)), source.name)

    def page_at(self, address: str) -> str:
        """The page that says it came from an address, if any does."""
        return self._by_address.get(key, "") if (key := _key(address)) else ""

    def known_share(self, cells: list[Cell]) -> float:
        """The share of some cells whose every word is on some page."""
        return sum(all(map(self._count, _terms(cell))) for cell in cells) / (len(cells) or 1)

    def candidates(self, cells: list[Cell], count: int) -> list[tuple[str, float]]:
        """The likeliest pages, each with the most cells that it may hold."""
        weights: list[tuple[Term, float]] = []
        assumed = 0.0
        for terms in map(_terms, cells):
            rarities = [log(1 + len(self._names) / (self._count(term) or 1)) for term in terms]
            weights += [(term, rarity / sum(rarities)) for term, rarity in zip(terms, rarities, strict=True)]
            assumed += not terms
        scores: Counter[int] = Counter()
        present = sorted((one for one in weights if self._count(one[0])), key=lambda one: self._count(one[0]))
        for rank, (term, weight) in enumerate(present):
            if rank >= _ALWAYS_COUNTED and self._count(term) > _COMMON:
                assumed += weight
                continue
            for prefix, gain in (("", weight), (_IN_TITLE, _TITLE_BONUS)):
                for page in {page for word in term for page in self._pages.get(prefix + word, ())}:
                    scores[page] += gain  # type: ignore[assignment]
        if not weights:
            return [(name, assumed) for name in self._names[:count]]
        return [(self._names[page], score + assumed) for page, score in scores.most_common(count)]

    def _count(self, term: Term) -> int:
        return sum(len(self._pages.get(word, ())) for word in term)


def _key(address: str) -> str:
    with suppress(ValueError):
        return unquote(identity(address)).rstrip("/") if "://" in address else ""
    return ""

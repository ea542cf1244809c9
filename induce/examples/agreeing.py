"""Choosing among a page's spellings of a number or a date, so that all of a field's labels mean one place.

The label 12 may mean "12,00 €" or "12 in stock". It means the one that stands as the field's other labels do.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from induce.examples.labels import Example
from induce.examples.locating import occurrences
from induce.examples.spellings import PLAIN_DAY, PLAIN_NUMBER, Spellings
from induce.numerals import NUMERAL
from induce.pages import Page
from induce.pages.document import Document
from induce.patml.runtime.conversions import meanings
from induce.records import Located, leaves, map_leaves
from induce.schema import Field, FieldPath, Type

Labelled = list[tuple[Page, Example]]
Meant = dict[FieldPath, dict[str, str]]
"""For each field, the page's texts that a label gave in plain form, each with that label."""

_AROUND = 12
_DIGITS = re.compile(r"\d+")
_FRACTION = re.compile(r"[.,]\d\d?(?!\d)")
_GOES_ON = re.compile(r"(?<=\d)[.,]\d")
_NUMBERS = (Type.DECIMAL, Type.INTEGER)


def agreed(labelled: Labelled, record: Field) -> tuple[Labelled, Meant]:
    """The examples with their numbers, dates and addresses as the pages spell them."""
    labels: dict[FieldPath, dict[tuple[Spellings, str], None]] = {}
    pages = [Spellings(Document(page)) for page, _ in labelled]
    for page, (_, example) in zip(pages, labelled, strict=True):
        for path, value in leaves(example.records):
            if not isinstance(value, Located) and (record.at(path).type or _is_plain(value)):
                labels.setdefault(path, {})[page, value] = None
    chosen = {path: _chosen(list(own), record.at(path).type) for path, own in labels.items()}
    meant: Meant = {}

    def respelled(page: Spellings, path: FieldPath, value: str) -> str:
        is_marked = isinstance(value, Located) and _is_plain(value)
        text = (page.of(value) if is_marked else chosen.get(path, {}).get((page, value))) or value
        if value not in text and _is_plain(value):
            meant.setdefault(path, {})[text] = value
        return text

    pairs = zip(pages, labelled, strict=True)
    return [
        (page, replace(one, records=map_leaves(one.records, partial(respelled, own)))) for own, (page, one) in pairs
    ], meant


def _is_plain(value: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(value) or PLAIN_DAY.fullmatch(value) or value.startswith(("http:", "https:")))


def _chosen(labels: list[tuple[Spellings, str]], kind: Type | None) -> dict[tuple[Spellings, str], str]:
    first = {(page, value): page.of(value) or value for page, value in labels}
    if not kind and all(text == value for (_, value), text in first.items()):
        return {}
    options = {label: list(dict.fromkeys([text, *_others(*label, kind)])) for label, text in first.items()}
    if all(len(texts) == 1 for texts in options.values()):
        return first
    settings = {label: {text: _settings(label[0], text) for text in texts} for label, texts in options.items()}
    support = Counter(one for own in settings.values() for one in set().union(*own.values()))

    def merit(label: tuple[Spellings, str], text: str) -> tuple[int, ...]:
        shared = max(map(support.__getitem__, settings[label][text]), default=0)
        if kind not in _NUMBERS:
            return (shared,)
        is_as_shown = text == label[1] and not NUMERAL.fullmatch(text)
        # A price of 369 is "$369.00" before it is the "369" points that it earns.
        suits_type = bool(_FRACTION.search(text)) == (kind is Type.DECIMAL)
        return shared, is_as_shown, suits_type, len(text)

    return {label: max(texts, key=partial(merit, label)) for label, texts in options.items()}


def _others(page: Spellings, value: str, kind: Type | None) -> Iterator[str]:
    """A typed number is best read with its sign and unit: cutting it out would hide a minus or a second price."""
    for plain in [value] if _is_plain(value) or not kind else map(str, meanings(value, kind).values()):
        yield from page.of_plain(plain)
        yield from page.with_units(plain) if kind in _NUMBERS else ()


def _settings(page: Spellings, text: str) -> set[tuple[str, str]]:
    """The markup before and after each copy of a text that is not a part of a longer number."""
    source = page.document.source
    return {
        (
            _DIGITS.sub("0", source[max(0, start - 2 * _AROUND) : start])[-_AROUND:],
            _DIGITS.sub("0", source[end : end + _AROUND])[:2],
        )
        for _, start, end in occurrences(page.document.whole, text)
        if not _GOES_ON.match(source, end)
    }

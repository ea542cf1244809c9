"""Joining each record of a list with the record on the page that it links to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from induce.errors import PageError, WrapperError
from induce.extraction.choosing import united
from induce.extraction.reader import Reader
from induce.pages import Page, PageSource, read_pages
from induce.pages.links import OWN_PAGE, link_to, page_key
from induce.pages.sources.directory import Directory
from induce.patml import Extraction, Record
from induce.patml.editing.grafting import unit_of
from induce.patml.runtime.program import with_reasons
from induce.records import by_field, leaves, value_at
from induce.schema import FieldPath, dotted

_LISTS_TRIED = 3
_PAGES_KEPT = 1000
_CUT_WORD = re.compile(r"\w*\s*(?:…|\.\.\.)$")


class Joiner:
    """Where both records have a field, the linked page's value counts."""

    def __init__(self, lists: Reader, details: Reader, directory: Directory, on: str | None, keeps_links: bool) -> None:
        self.lists, details = lists.with_links(), details.with_links()
        self.keeps_links = keeps_links
        self.record = united([lists.record, details.record])
        self._sources = {page_key(name): source for name, source in directory.sources.items()}
        self._detail = lru_cache(_PAGES_KEPT)(lambda key: details.read(self._sources[key].load()))
        record = lists.record
        single = [path for path in record.leaves() if unit_of(record, path) == path and not record.at(path).repeats]
        named = [path for path in record.find(on) if path in single] if on else single
        if on and len(named) != 1:
            raise WrapperError(
                f"--on: '{on}' is not one value of the list. Use one of: {', '.join(map(dotted, single))}."
            )
        self.on = named[0] if on else self._linking_field(single, iter(directory.sources.values()))
        self._repeats = self._rows_that_repeat()

    def _rows_that_repeat(self) -> set[tuple[str, int]]:
        """A row may stand in several lists, and a list's wrapper may read a box of related records on a linked page."""
        rows = [
            (page.name, at, detail.page, hash(repr(found.records[at])))
            for page in read_pages(self._sources.values(), str)
            for found in [self.lists.read(page)]
            for at, detail in enumerate(self._details(page, found))
            if not isinstance(detail, str)
        ]
        linked = {target for _, _, target, _ in rows}
        given: dict[str, set[int]] = {}
        repeats = set()
        for name, at, target, values in sorted(rows, key=lambda row: row[0] in linked):
            if target in given and (name in linked or values in given[target]):
                repeats.add((name, at))
            given.setdefault(target, set()).add(values)
        return repeats

    def _details(self, page: Page, found: Extraction) -> list[Extraction | str]:
        return [self._linked(page, *pair, self.on) for pair in zip(found.records, found.links or [], strict=True)]

    def _linking_field(self, paths: list[FieldPath], sources: Iterator[PageSource]) -> FieldPath:
        """The one that leads to the most pages, of which one that repeats its row's values counts double."""
        read = ((page, self.lists.read(page)) for page in read_pages(sources, str))
        merits: dict[FieldPath, dict[str, int]] = {path: {} for path in paths}
        for page, found in islice(((page, found) for page, found in read if found.records), _LISTS_TRIED):
            for row, links in zip(found.records, found.links or [], strict=True):
                for path in paths:
                    if not isinstance(detail := self._linked(page, row, links, path), str):
                        shared = set(leaves(row)) & set(leaves(detail.records))
                        merits[path][detail.page] = 1 + bool(shared)
        best = max(paths, key=lambda path: sum(merits[path].values()), default=None)
        if not (best and merits[best]):
            raise WrapperError(
                "No value of the list links to one of these pages on which --join's wrapper finds a record."
                " Give the linked pages too, and label the link's text or its address as a field of the list."
            )
        return best

    def _linked(self, page: Page, row: Record, links: Record, path: FieldPath) -> Extraction | str:
        """The linked page's extraction, or why there is none. A value may stand in a link, or be its address."""
        value, link = value_at(row, path), value_at(links, path)
        as_address = link_to(page, value) if isinstance(value, str) else None
        stems = [str(one).partition("#")[0] for one in (link, as_address) if one]
        # A mirror saves the address of a folder as the folder's index.
        keys = [key for stem in stems for key in (stem, f"{stem.rstrip('/')}/index.html") if key in self._sources]
        if not keys or keys[0] == page_key(page.name):
            return f"{value!r} links to none of the other pages" if value else "a record lacks it"
        try:
            detail = self._detail(keys[0])
        except PageError as error:
            return f"{value!r} links to a page that cannot be read ({error})"
        count = len(detail.records)
        return detail if count == 1 else f"{value!r} links to {detail.page}, which gives {count} records"

    def read(self, page: Page) -> Extraction:
        found = self.lists.read(page)
        records, links, problems = list(found.records), list(found.links or []), list(found.problems)
        reasons: dict[str, list[str]] = {}
        kept = [at for at in range(len(records)) if (page.name, at) not in self._repeats]
        details = self._details(page, found)
        for at in kept:
            row = found.records[at]
            if isinstance(detail := details[at], str):
                reasons.setdefault(dotted(self.on), []).append(f"{detail}, so it was not joined")
                continue
            problems += [f"{detail.page}: {problem}" for problem in detail.problems]
            for name, reason in ((detail.doubts or {}) | _conflicts(row, detail.records[0])).items():
                reasons.setdefault(name, []).append(f"on {detail.page} {reason}")
            records[at] = _overlaid(row, detail.records[0])
            links[at] = _overlaid(links[at], (detail.links or [])[0])
            if isinstance(records[at].get("name"), str):
                # The record is the person of that page, whom relatives' links mean too.
                links[at]["name"] = page_key(detail.page) + OWN_PAGE
        joined = replace(
            found, records=[records[at] for at in kept], links=[links[at] for at in kept], problems=problems
        )
        joined = joined if self.keeps_links else replace(joined, links=None, address=None, title=None)
        more = {name: f" (and {len(own) - 1} more)" * (len(own) > 1) for name, own in reasons.items()}
        return with_reasons(joined, {name: own[0] + more[name] for name, own in reasons.items()})


def _overlaid(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {name: _overlaid(under.get(name), value) for name, value in over.items()}


def _conflicts(row: Record, detail: Record) -> dict[str, str]:
    """A list may shorten a value or turn its words round. One that says something else is lost in the join."""
    theirs = by_field(detail)
    return {
        name: f"it is {theirs[name][0]!r}, and the list has {values[0]!r}"
        for name, values in by_field(row).items()
        if name in theirs and not _words(values) <= _words(theirs[name])
    }


def _words(values: list[Any]) -> set[object]:
    texts = (_CUT_WORD.sub("", value).casefold() for value in values if isinstance(value, str))
    return {word for text in texts for word in re.findall(r"\w+", text)} | {
        value for value in values if not isinstance(value, str)
    }

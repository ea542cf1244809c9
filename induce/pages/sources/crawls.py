"""Reading what `induce crawl` saved: each file under its address, and one kind of page alone."""

import os
from functools import lru_cache
from pathlib import Path

from induce.pages.sources.journal import JOURNAL, KIND_MARK, Catalogue, entries_in
from induce.pages.sources.naming import Kind, kind_of
from induce.pages.sources.source import PageSource
from induce.pages.sources.warcs import Warc, entries_of


class Crawls:
    """The folders of one run, each of which may be a crawl's."""

    def __init__(self) -> None:
        self._catalogue = lru_cache(maxsize=16)(_in_folder)

    def source(self, name: str, path: str) -> PageSource:
        """The page in a file, under `name` unless a crawl saved it."""
        folder, file = os.path.split(path)
        if (catalogue := self._catalogue(folder)) and file in catalogue.files:
            address, charset = catalogue.files[file]
            return PageSource(address, path, charset, catalogue.targets)
        return PageSource(name, path)


def names_of_kind(place: str) -> set[str]:
    """The pages that `pages#person` stands for. Empty if the place is not of that form. Raises PageError."""
    crawl, _, kind = place.rpartition(KIND_MARK)
    if os.path.isfile(crawl) and kind_of((path := Path(crawl)).name) is Kind.WARC:  # noqa: PTH113
        warc = Warc(crawl, path.stat().st_size, lambda: path.open("rb"))
        return Catalogue(entries_of(warc)).names_of(kind, crawl)
    return catalogue.names_of(kind, crawl) if crawl and (catalogue := _in_folder(crawl)) else set()


def _in_folder(folder: str) -> Catalogue | None:
    journal = Path(folder, JOURNAL)
    return Catalogue(entries_in(journal)) if os.path.isfile(journal) else None  # noqa: PTH113 (a name may be too long)

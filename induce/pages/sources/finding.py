"""Finding the pages that a path or an address stands for, without reading them until they are needed."""

import glob
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from induce.errors import PageError
from induce.files import StrPath, read_text
from induce.pages.dom import check_nesting
from induce.pages.page import Page
from induce.pages.sources.archives import in_archive, is_archive
from induce.pages.sources.source import PageSource, is_page_name

if TYPE_CHECKING:
    from induce.pages.sources.fetching import Fetcher

Pages = StrPath | Page | Iterable[StrPath | Page]

MAX_LIST_BYTES = 1_000_000_000
_LISTS = (".txt", ".urls", ".list", ".lst", ".csv", ".tsv", "")
_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_LISTED_ADDRESS = re.compile(r"""(?:^|[\s,;"])(https?://[^\s"]+)""", re.IGNORECASE)
_SORTED_IN_MEMORY = 5000


def is_address(name: str) -> bool:
    return bool(_ADDRESS.match(name))


def find_pages(pages: Pages, *, fresh: bool = False, whole_paths: bool = False) -> Iterator[PageSource]:
    """List pages in a stable order. A page in a folder is named by its path within that folder.

    With `fresh`, a cached copy of an address is used only if its server says that it has not changed.
    """
    places = [pages] if isinstance(pages, str | os.PathLike | Page) else pages
    # Names must stay distinct, so pages from several places keep the path that the caller gave.
    keep_path = whole_paths or not (isinstance(places, list | tuple) and len(places) == 1)
    finder = _Finder(fresh)
    for place in places:
        if isinstance(place, Page):
            yield PageSource(place.name, place)
        else:
            yield from finder.at(os.fspath(place), keep_path)


def read_pages(sources: Iterable[PageSource], report: Callable[[str], object]) -> Iterator[Page]:
    """Load pages that will be parsed, reporting and skipping those that cannot be."""
    for source in sources:
        try:
            yield check_nesting(source.load())
        except PageError as error:
            report(f"Skipped {error}")


class _Finder:
    def __init__(self, fresh: bool) -> None:
        self.fresh = fresh

    @cached_property
    def fetcher(self) -> "Fetcher":
        # Most runs read only files, and the HTTP client takes a tenth of a second to import.
        from induce.pages.sources.fetching import Fetcher

        return Fetcher(fresh=self.fresh)

    def at(self, place: str, keep_path: bool, may_list: bool = True) -> Iterator[PageSource]:
        path = Path(place)
        if is_address(place):
            yield PageSource(place, partial(self.fetcher.get, place))
        elif os.path.isdir(place):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            yield from _some(_in_folder(place, f"{path.as_posix()}/" if keep_path else ""), place)
        elif not os.path.exists(place):  # noqa: PTH110
            yield from self._matching(place)
        elif is_archive(place):
            yield from _some(in_archive(place, f"{path.as_posix()}/" if keep_path else ""), place)
        elif may_list and path.suffix.lower() in _LISTS and path.is_file() and (listed := _listed(path)):
            yield from chain.from_iterable(map(self._entry, listed))
        else:
            yield PageSource(path.as_posix() if keep_path else path.name, place)

    def _entry(self, place: str) -> Iterator[PageSource]:
        try:
            yield from self.at(place, True, may_list=False)
        except PageError as error:
            yield PageSource(place, error)

    def _matching(self, pattern: str) -> Iterator[PageSource]:
        matches = _in_order(glob.iglob(pattern, recursive=True))  # noqa: PTH207 (the pattern may be absolute)
        found = False
        for match in matches:
            # "**" matches a folder and its files too.
            if is_page_name(Path(match).name) and not ("**" in pattern and Path(match).is_dir()):
                found = True
                yield from self._entry(match)
        if not found:
            raise PageError(f"{pattern}: no such file or folder. Give saved pages, an archive or an address.")


def _listed(path: Path) -> list[str]:
    """The addresses and paths in a list, one on each line. Empty if the file is no list."""
    text = read_text(path, PageError, MAX_LIST_BYTES)
    places: dict[str, None] = {}
    if re.search(r"<[a-zA-Z!]", text[:2000]):
        return []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("#"):
            continue
        if address := _LISTED_ADDRESS.search(line):
            is_cell = path.suffix.lower() == ".csv" and '"' not in line
            places[re.split("[,;]", address[1])[0] if is_cell else address[1].rstrip(",;")] = None
        # Lines above the first place are a title or a header.
        elif (name := line.strip(',;"\t ')) and (places or os.path.exists(path.parent / name)):  # noqa: PTH110
            places[os.path.normpath(path.parent / name)] = None
    if not places and path.suffix:
        raise PageError(f"{path}: lists no page. Give an address that starts with http, or a path, on each line.")
    return list(places)


def _some(sources: Iterator[PageSource], place: str) -> Iterator[PageSource]:
    first = next(sources, None)
    if first is None:
        raise PageError(f"{place}: holds no pages. Give the folder or archive with the saved HTML files.")
    return chain([first], sources)


def _in_folder(folder: str, prefix: str) -> Iterator[PageSource]:
    try:
        with os.scandir(folder) as entries:
            # Files sort before folders.
            for key in _in_order(("1" if one.is_dir(follow_symlinks=False) else "0") + one.name for one in entries):
                name = key[1:]
                path = f"{folder}{os.sep}{name}"
                if name.startswith((".", "__MACOSX")):
                    continue
                if key[0] == "1":
                    yield from _in_folder(path, f"{prefix}{name}/")
                elif is_archive(name):
                    yield from in_archive(path, f"{prefix}{name}/")
                elif is_page_name(name):
                    yield PageSource(prefix + name, path)
    except OSError as cause:
        yield PageSource(prefix, PageError(f"{folder}: cannot be listed ({cause.strerror}). Check its permissions."))


def _in_order(names: Iterable[str]) -> Iterator[str]:
    """Sort names, on disk if they are many, so that memory does not grow with a folder."""
    encoded = map(os.fsencode, names)
    first = list(islice(encoded, _SORTED_IN_MEMORY))
    if len(first) < _SORTED_IN_MEMORY:
        yield from map(os.fsdecode, sorted(first))
        return
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE names (name)")
        database.executemany("INSERT INTO names VALUES (?)", zip(chain(first, encoded)))
        yield from (os.fsdecode(name) for (name,) in database.execute("SELECT name FROM names ORDER BY name"))

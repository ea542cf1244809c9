"""Finding the pages that a path or an address stands for, without reading them until they are needed."""

import glob
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from induce.errors import PageError
from induce.files import StrPath, first_bytes
from induce.pages.dom import check_nesting
from induce.pages.page import Page
from induce.pages.saved import Content
from induce.pages.sources.archives import in_archive
from induce.pages.sources.crawls import Crawls, names_of_kind
from induce.pages.sources.journal import KIND_MARK
from induce.pages.sources.lists import is_named_as_list, listed_in
from induce.pages.sources.naming import ARCHIVES, SNIFFED_BYTES, Kind, is_address, kind_of, readable
from induce.pages.sources.resources import RESOURCE_FOLDER, Resources
from induce.pages.sources.source import PageSource
from induce.pages.sources.warcs import Warcs

if TYPE_CHECKING:
    from induce.pages.sources.fetching import Fetcher

Pages = StrPath | Page | Iterable[StrPath | Page]
Place = TypeVar("Place", bound=StrPath | Page)

_SORTED_IN_MEMORY = 5000
# In the order in which a folder gives them.
_FILE, _FOLDER, _LINKED_FOLDER = "012"


def find_pages(pages: Pages, *, fresh: bool = False, whole_paths: bool = False) -> Iterator[PageSource]:
    """List pages in a stable order. A page in a folder is named by its path within that folder.

    With `fresh`, a cached copy of an address is used only if its server says that it has not changed.
    """
    places = [pages] if isinstance(pages, str | os.PathLike | Page) else pages
    # Names must stay distinct, so pages from several places keep the path that the caller gave.
    keep_path = whole_paths or not (isinstance(places, list | tuple) and len(places) == 1)
    finder = _Finder(fresh)
    found = (
        [PageSource(place.name, place)] if isinstance(place, Page) else finder.at(os.fspath(place), keep_path)
        for place in (without_resources(places) if isinstance(places, list | tuple) else places)
    )
    sources = chain(chain.from_iterable(found), finder.warcs.rest())
    yield from list(islice(sources, 1)) or finder.empty_warcs
    yield from sources


def without_resources(places: Sequence[Place]) -> list[Place]:
    """A shell turns `saved/*` into the pages and the folders of their resources alike."""
    paths = ["" if isinstance(place, Page) else Path(place).as_posix() for place in places]
    given = set(paths) - {""}
    resources = Resources(lambda path: _file_at(path) if path in given else None)
    return [place for place, path in zip(places, paths, strict=True) if not resources.hold(path)]


def files_of(place: str) -> Iterator[str]:
    """The files that a place stands for, as far as they can be found. Nothing is unpacked or fetched."""
    with suppress(PageError):
        yield from (one.content for one in _Lister(fresh=False).at(place, True) if isinstance(one.content, str))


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
        self.warcs = Warcs()
        self.empty_warcs: list[PageSource] = []
        """Some of a crawl's files hold only pictures or logs, which is worth a word only if all do."""
        self.resources = Resources(_file_at)
        self.crawls = Crawls()

    @cached_property
    def fetcher(self) -> "Fetcher":
        # Most runs read only files, and the HTTP client takes a tenth of a second to import.
        from induce.pages.sources.fetching import Fetcher

        return Fetcher(fresh=self.fresh)

    def at(self, place: str, keep_path: bool, may_list: bool = True) -> Iterator[PageSource]:
        path = Path(place)
        prefix = f"{readable(path.as_posix())}/" if keep_path else ""
        if is_address(place):
            yield PageSource(place, partial(self._fetched, place))
        elif os.path.isdir(place):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            yield from self._some(self._in_folder(place, prefix), place, None)
        elif not os.path.lexists(place) and (names := names_of_kind(place)):
            yield from self._only(names, self.at(place.rpartition(KIND_MARK)[0], keep_path))
        elif not os.path.lexists(place):
            yield from self._matching(place, may_list and is_named_as_list(path))
        elif (kind := _kind_at(place, path.name)) in ARCHIVES:
            yield from self._some(self._in_archive(place, kind, prefix), place, kind if keep_path else None)
        elif may_list and (listed := listed_in(path)):
            yield from chain.from_iterable(self._listed(entry, place) for entry in listed)
        else:
            yield self.crawls.source(readable(path.as_posix() if keep_path else path.name), place)

    def _only(self, names: set[str], sources: Iterator[PageSource]) -> Iterator[PageSource]:
        return (one for one in sources if one.name in names or isinstance(one.content, PageError))

    def _fetched(self, address: str) -> Content:
        return self.fetcher.get(address)

    def _in_archive(self, path: str, kind: Kind, prefix: str) -> Iterator[PageSource]:
        return in_archive(path, kind, prefix, self.warcs)

    def _listed(self, entry: str | PageError, list_path: str) -> Iterator[PageSource]:
        if isinstance(entry, PageError):
            yield PageSource(readable(list_path), entry)
        elif is_address(entry) or os.path.exists(entry) or next(glob.iglob(entry, recursive=True), ""):  # noqa: PTH110, PTH207
            yield from self._entry(entry)
        else:
            advice = "start an address with http:// or https://, and a path from the list's folder"
            yield PageSource.unreadable(readable(entry), f"no such file or folder. In {readable(list_path)}, {advice}.")

    def _entry(self, place: str, may_list: bool = False) -> Iterator[PageSource]:
        try:
            yield from self.at(place, True, may_list)
        except PageError as error:
            yield PageSource(readable(place), error)

    def _matching(self, pattern: str, asks_for_lists: bool) -> Iterator[PageSource]:
        matches = _in_order(glob.iglob(pattern, recursive=True))  # noqa: PTH207 (the pattern may be absolute)
        asks_for_resources = RESOURCE_FOLDER.search(Path(pattern).as_posix())
        found = False
        for match in matches:
            path = Path(match)
            if path.is_dir():
                # "**" matches a folder and its files too.
                is_wanted = "**" not in pattern
            else:
                is_wanted = asks_for_lists or _kind_at(match, path.name) is not Kind.OTHER
            if is_wanted and (asks_for_resources or not self.resources.hold(path.as_posix())):
                found = True
                yield from self._entry(match, asks_for_lists)
        if not found:
            raise PageError(f"{pattern}: no such file or folder. Give saved pages, an archive or an address.")

    def _some(self, sources: Iterator[PageSource], place: str, one_of_many: Kind | None) -> Iterator[PageSource]:
        """An archive with no page does not end a run that has other places."""
        waiting = len(self.warcs.waiting)
        first = list(islice(sources, 1))
        if not first and len(self.warcs.waiting) == waiting:
            error = PageError(f"{place}: holds no pages. Give the folder or archive with the saved HTML files.")
            if not one_of_many:
                raise error
            (self.empty_warcs if one_of_many is Kind.WARC else first).append(PageSource(readable(place), error))
        return chain(first, sources)

    def _in_folder(self, folder: str, prefix: str) -> Iterator[PageSource]:
        try:
            with os.scandir(folder) as entries:
                for key in _in_order(map(_sort_key, entries)):
                    name = key[1:]
                    path, shown = f"{folder}{os.sep}{name}", prefix + readable(name)
                    if name.startswith((".", "__MACOSX")):
                        continue
                    if key[0] == _LINKED_FOLDER:
                        yield PageSource.unreadable(shown, "is a link to a folder. Give it as a place of its own.")
                    elif key[0] == _FOLDER:
                        if not self.resources.is_folder(f"{folder}/{name}"):
                            yield from self._in_folder(path, f"{shown}/")
                    elif (kind := _kind_at(path, name)) is Kind.PAGE:
                        yield self.crawls.source(shown, path)
                    elif kind in ARCHIVES:
                        yield from self._in_archive(path, kind, f"{shown}/")
        except OSError as cause:
            yield PageSource(
                prefix, PageError(f"{folder}: cannot be listed ({cause.strerror}). Check its permissions.")
            )


class _Lister(_Finder):
    def _only(self, names: set[str], sources: Iterator[PageSource]) -> Iterator[PageSource]:
        return sources

    def _in_archive(self, path: str, kind: Kind, prefix: str) -> Iterator[PageSource]:
        yield PageSource(path, path)


def _sort_key(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return (_LINKED_FOLDER if os.path.isdir(entry) else _FILE) + entry.name  # noqa: PTH112
    return (_FOLDER if entry.is_dir() else _FILE) + entry.name


def _kind_at(path: str, name: str) -> Kind:
    return kind_of(name, partial(first_bytes, path, SNIFFED_BYTES))


def _file_at(path: str) -> PageSource | None:
    return PageSource(path, path) if os.path.isfile(path) else None  # noqa: PTH113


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

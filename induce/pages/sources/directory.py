"""Looking a page up by a name that someone typed, or that another program gave it."""

import difflib
import tempfile
import threading
import zlib
from collections.abc import Iterable
from functools import cached_property, partial
from typing import IO
from urllib.parse import unquote

from induce.errors import PageError
from induce.pages.dom import check_nesting
from induce.pages.page import Page
from induce.pages.sources.source import Content, PageSource


def _base_name(name: str) -> str:
    return unquote(name).replace("\\", "/").rpartition("/")[2].casefold()


class _Spool:
    """Keeps on disk the pages of archives that can only be read from start to end."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.file: IO[bytes] | None = None

    def hold(self, source: PageSource) -> PageSource:
        if not isinstance(source.content, Content):
            return source
        self.file = self.file or tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as its sources)
        start = self.file.tell()
        size = self.file.write(zlib.compress(source.content.data, 1))
        return PageSource(source.name, partial(self._read, self.file, start, size, source.content.charset))

    def _read(self, file: IO[bytes], start: int, size: int, charset: str | None) -> Content:
        with self.lock:
            file.seek(start)
            return Content(zlib.decompress(file.read(size)), charset)


class Directory:
    def __init__(self, sources: Iterable[PageSource]) -> None:
        self._spool = _Spool()
        self.sources = {source.name: self._spool.hold(source) for source in sources}

    @cached_property
    def _by_base_name(self) -> dict[str, list[PageSource]]:
        found: dict[str, list[PageSource]] = {}
        for name, source in self.sources.items():
            found.setdefault(_base_name(name), []).append(source)
        return found

    def matches(self, name: str) -> list[PageSource]:
        """The pages that a name may mean, whatever its letter case and the folders before it."""
        if name in self.sources:
            return [self.sources[name]]
        found = self._by_base_name.get(_base_name(name), [])
        path = "/" + name.replace("\\", "/")
        return [one for one in found if path.endswith("/" + one.name) or one.name.endswith(path)] or found

    def load(self, name: str) -> Page:
        found = self.matches(name)
        if len(found) == 1:
            return check_nesting(found[0].load())
        near = [source.name for source in found] or difflib.get_close_matches(name, list(self.sources)[:5000], 1)
        hint = f"Did you mean {' or '.join(near[:3])}?" if near else "Give the folder that holds it."
        raise PageError(f"'{name}' is not one of the pages. {hint}")

    def sample(self, count: int, without: Iterable[str] = ()) -> list[PageSource]:
        """At most `count` pages, spread evenly, since neighbours in a listing tend to be alike."""
        excluded = set(without)
        rest = [source for name, source in self.sources.items() if name not in excluded]
        return rest if len(rest) <= count else [rest[index * len(rest) // count] for index in range(count)]

"""A file for each page, and the journal as a hidden file beside them."""

import re
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from induce.crawl.stores.store import Store
from induce.pages import PageSource
from induce.pages.sources.journal import JOURNAL, Entry, entries_in

# File systems allow 255 bytes, and a letter takes up to four.
_NAME_LETTERS = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_DRAFT = ".induce-crawl.draft"


class Folder(Store):
    def whole_bytes(self) -> int:
        self.file.seek(0)
        return sum(len(line) for line in self.file if line.endswith(b"\n"))

    def history(self) -> Iterator[tuple[Entry, PageSource | None]]:
        # A file that is gone gives up its name, perhaps to another page.
        last = {entry.file: index for index, entry in enumerate(entries_in(self.path / JOURNAL))}
        for index, entry in enumerate(entries_in(self.path / JOURNAL)):
            if not entry.file:
                yield entry, None
            elif last[entry.file] == index and (path := self.path / Path(entry.file).name).is_file():
                yield entry, PageSource(entry.name, str(path), entry.charset or None)

    def write(self, entry: Entry, data: bytes = b"") -> None:
        """The entry comes first, so that no file is ever there without its address."""
        if data:
            stem = file_stem(entry.name)
            names = (f"{stem}.html" if not number else f"{stem}-{_tag(entry.name, number)}.html" for number in count())
            entry.file = next(name for name in names if not (self.path / name).exists())
        self._append(entry.line())
        if data:
            (self.path / _DRAFT).write_bytes(data)
            (self.path / _DRAFT).replace(self.path / entry.file)


def file_stem(address: str) -> str:
    """Letters, digits and hyphens alone, in one case, so that a folder can be copied to any system.

    >>> file_stem("http://example.test/../People/M%C3%BCller.html?id=6"), file_stem("http://example.test/")
    ('people-müller-id-6', 'index')
    """
    parts = urlsplit(address)
    words = unquote(" ".join([re.sub(r"(?i)\.html?$", "", parts.path), parts.query, parts.fragment])).lower()
    stem = "-".join(re.findall(r"\w+", words))[-_NAME_LETTERS:].strip("-_") or "index"
    return f"{stem}-page" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def _tag(address: str, number: int) -> str:
    """Counting up from 2 would try every earlier name, where thousands of addresses have one stem."""
    return f"{zlib.crc32(address.encode(), number):08x}"

"""Where a crawl's pages and its journal go. Both only grow, so a kill at any moment loses at most the page in hand."""

import gzip
import re
import sys
import zlib
from abc import ABC, abstractmethod
from base64 import b32encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha1
from itertools import count
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit
from uuid import uuid4

from induce.errors import OutputError, PageError
from induce.files import first_bytes
from induce.pages import PageSource
from induce.pages.packing import MAX_PAGE_BYTES
from induce.pages.saved import Content
from induce.pages.sources.journal import JOURNAL, MEDIA, VERSION, Entry, Event, entries_in
from induce.pages.sources.naming import Kind, kind_of

# File systems allow 255 bytes, and a letter takes up to four.
_NAME_LETTERS = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_DRAFT = ".induce-crawl.draft"
_CHUNK_BYTES = 16_384
# Enough of a WARC file to unpack its first record's headers.
_HEAD_BYTES = 1000
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_BLANK_LINE = b"\r\n\r\n"


class Store(ABC):
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self.file = file

    @abstractmethod
    def history(self) -> Iterator[tuple[Entry, PageSource | None]]:
        """The journal, with each page that was saved."""

    @abstractmethod
    def write(self, entry: Entry, data: bytes = b"") -> None: ...

    @abstractmethod
    def whole_bytes(self) -> int:
        """How much of the journal's file stands before what a kill cut short."""

    def _append(self, data: bytes) -> None:
        self.file.write(data)
        self.file.flush()


class _Folder(Store):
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


class _Warc(Store):
    """Each record is a gzip member of its own. A page's entry follows it, and so vouches for it."""

    def whole_bytes(self) -> int:
        whole = unvouched = 0
        for head, _, end in self._records():
            whole, unvouched = (end, 0) if MEDIA.encode() in head else (whole, unvouched + 1)
        if unvouched > 1:
            raise OutputError(f"{self.path}: has records that no crawl of induce wrote. Choose another path.")
        return whole

    def history(self) -> Iterator[tuple[Entry, PageSource | None]]:
        data = b""
        for head, block, _ in self._records():
            if MEDIA.encode() not in head:
                data = block.partition(_BLANK_LINE)[2]
            elif (entry := Entry.read(block, self.path)).event is Event.SAVED:
                yield entry, PageSource(entry.name, Content(data, entry.charset or None))
            else:
                yield entry, None

    def _records(self) -> Iterator[tuple[bytes, bytes, int]]:
        """Each whole record's header lines and block, and where it ends in the file, which FastWARC does not say."""
        with self.path.open("rb") as file:
            member, record, rest = zlib.decompressobj(_GZIP_WINDOW), bytearray(), b""
            while chunk := rest or file.read(_CHUNK_BYTES):
                try:
                    record += member.decompress(chunk)
                    if len(record) > 2 * MAX_PAGE_BYTES:
                        raise zlib.error("a record is too large")
                except zlib.error as cause:
                    raise PageError(f"{self.path}: is damaged ({cause}). Crawl again, with another -o.") from None
                rest = member.unused_data
                if member.eof:
                    head, _, block = bytes(record).partition(_BLANK_LINE)
                    yield head.split(b"\r\n")[1], block.removesuffix(_BLANK_LINE), file.tell() - len(rest)
                    member, record = zlib.decompressobj(_GZIP_WINDOW), bytearray()

    def write(self, entry: Entry, data: bytes = b"") -> None:
        page = b""
        if data:
            media = "text/html" + f"; charset={entry.charset}" * bool(entry.charset)
            http = f"HTTP/1.1 200 OK\r\nContent-Type: {media}\r\nContent-Length: {len(data)}\r\n\r\n".encode()
            digest = b32encode(sha1(data, usedforsecurity=False).digest()).decode()
            own = f"WARC-Target-URI: {entry.name}", f"WARC-Payload-Digest: sha1:{digest}"
            page = _record("response", "application/http; msgtype=response", http + data, *own)
        self._append(page + _record("metadata", MEDIA, entry.line()))


def _record(kind: str, media: str, block: bytes, *more: str) -> bytes:
    lines = ["WARC/1.1", f"Content-Type: {media}", f"WARC-Type: {kind}", f"WARC-Record-ID: <urn:uuid:{uuid4()}>", *more]
    lines += [f"WARC-Date: {datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", f"Content-Length: {len(block)}"]
    return gzip.compress("\r\n".join(lines).encode() + _BLANK_LINE + block + _BLANK_LINE, 6)


@contextmanager
def opened(path: Path, is_rendered: bool) -> Iterator[Store]:
    """A new store, or an earlier crawl's. One that ends with no page in it is taken away again."""
    is_warc = path.name.lower().endswith(".warc.gz")
    journal = path if is_warc else path / JOURNAL
    try:
        _refuse_other_work(path, is_warc)
        is_new = not path.exists()
        journal.parent.mkdir(parents=True, exist_ok=True)
        with journal.open("a+b") as file:
            _hold(file, path)
            store = _Warc(path, file) if is_warc else _Folder(path, file)
            file.truncate(store.whole_bytes())
            if not (first := next(store.history(), None)):
                store.write(Entry(Event.OPENED, version=VERSION, is_rendered=is_rendered))
            elif first[0].is_rendered != is_rendered:
                how = "without" if is_rendered else "with"
                raise OutputError(f"{path}: was crawled {how} --render, which changes the markup. Choose another path.")
            try:
                yield store
            finally:
                is_empty = not any(page for _, page in store.history())
                if is_empty and not first:
                    with suppress(OSError):
                        journal.unlink()
                        if is_new and not is_warc:
                            path.rmdir()
    except OSError as cause:
        raise OutputError(
            f"{path}: cannot be written ({cause.strerror}). Free space and run it again, or choose another path."
        ) from None


def _refuse_other_work(path: Path, is_warc: bool) -> None:
    if not is_warc and not path.is_dir() and (kind_of(path.name) is not Kind.PAGE or path.exists()):
        raise OutputError(f"{path}: a crawl is saved in a folder, or in a file that ends with .warc.gz. Give either.")
    if not is_warc:
        is_free = (path / JOURNAL).exists() or all(one.name.startswith(".") for one in path.glob("*"))
    else:
        is_free = not (head := first_bytes(path, _HEAD_BYTES))
        with suppress(zlib.error):
            is_free |= MEDIA.encode() in zlib.decompressobj(_GZIP_WINDOW).decompress(head)
    if not is_free:
        raise OutputError(f"{path}: holds something that is not a crawl by induce. Choose another path.")


def _hold(file: IO[bytes], path: Path) -> None:
    if sys.platform != "win32":
        from fcntl import LOCK_EX, LOCK_NB, flock

        try:
            flock(file, LOCK_EX | LOCK_NB)
        except BlockingIOError:
            raise OutputError(f"{path}: another crawl is writing it. Wait for it to end.") from None

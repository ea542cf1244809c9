"""One WARC file, with the journal as its metadata records."""

import gzip
import zlib
from base64 import b32encode
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha1
from pathlib import Path
from uuid import uuid4

from induce.crawl.stores.store import Store
from induce.errors import OutputError, PageError
from induce.files import first_bytes
from induce.pages import PageSource
from induce.pages.packing import MAX_PAGE_BYTES
from induce.pages.saved import Content
from induce.pages.sources.journal import MEDIA, Entry, Event

_CHUNK_BYTES = 16_384
# Enough of a WARC file to unpack its first record's headers.
_HEAD_BYTES = 1000
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_BLANK_LINE = b"\r\n\r\n"


class Warc(Store):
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


def is_free(path: Path) -> bool:
    """Whether a file is empty, missing or an earlier crawl's."""
    head = first_bytes(path, _HEAD_BYTES)
    with suppress(zlib.error):
        return not head or MEDIA.encode() in zlib.decompressobj(_GZIP_WINDOW).decompress(head)
    return False

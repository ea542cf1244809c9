"""Pages in WARC files, as crawlers really write them: a response's headers often describe a body since decoded."""

import gzip
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO, TYPE_CHECKING, NamedTuple

from induce.errors import PageError
from induce.pages.identity import Targets
from induce.pages.packing import GZIP, MAX_PAGE_BYTES, TOO_LARGE, Unreadable, unpacked
from induce.pages.saved import Content, charset_in
from induce.pages.sources.journal import MEDIA, Catalogue, Entry
from induce.pages.sources.naming import Kind, is_address, is_html, kind_of
from induce.pages.sources.source import PageSource
from induce.pages.sources.spool import Spool
from induce.pages.sources.unpacking import ARCHIVE_DAMAGE, Allowance

if TYPE_CHECKING:
    from fastwarc.warc import HeaderMap, WarcRecord

_MAX_HEADER_BYTES = 1_000_000
# Some writers give the protocol twice.
_STATUS = re.compile(r"(?:HTTP/\S+\s+)*(\d{3})\b", re.IGNORECASE)
_CHUNK = re.compile(rb"[0-9a-f]+[ \t]*(?:;[^\n]*)?\r\n", re.IGNORECASE)
# Servers send pages under these types too.
_VAGUE_MEDIA = re.compile(r"text/plain|octet-stream|/xml|php|unknown", re.IGNORECASE)
# The server kept back a page that may well exist.
_FAILED = re.compile(r"403|408|429|5\d\d")
_CUT_SHORT = "was cut short when it was fetched. Fetch it again."


class Warc(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


class _Capture(NamedTuple):
    address: str
    keys: list[str]
    """What a revisit may know it by, surest first. A revisit's keys are those of the capture that it repeats."""
    page: PageSource | None = None
    is_revisit: bool = False
    failure: str | None = None
    """The status, if the server did not give the page."""


class Warcs:
    """The WARC files of one run. A revisit record has no body: it repeats a capture that may be in any of them."""

    def __init__(self) -> None:
        self.waiting: list[_Capture] = []
        self._failures: dict[str, str] = {}
        self._unspooled: list[Warc] = []
        self._spool = Spool()
        self._originals: dict[str, PageSource | None] = {}

    def pages(self, warc: Warc) -> Iterator[PageSource]:
        self._unspooled.append(warc)
        for capture in _captures(warc):
            self._failures.pop(capture.address, None)
            if capture.failure:
                self._failures[capture.address] = capture.failure
            elif not capture.is_revisit:
                yield from [capture.page] if capture.page else []
            elif (repeated := self._repeated(capture)) is not None:
                yield from repeated
            else:
                self.waiting.append(capture)

    def rest(self) -> Iterator[PageSource]:
        """The revisits that came before the file with their original, and the pages that no later try has given."""
        reason = "is a revisit of a page that these WARC files lack. Give a folder that also holds the earlier crawl."
        for revisit in self.waiting:
            repeated = self._repeated(revisit)
            yield from [PageSource.unreadable(revisit.address, reason)] if repeated is None else repeated
        for address, status in self._failures.items():
            yield PageSource.unreadable(address, f"its server answered the crawler with {status}. Fetch it again.")

    def _repeated(self, revisit: _Capture) -> list[PageSource] | None:
        """The page, or nothing if the original is no page, or None if it is not known."""
        # Each file is read a second time at most, and only in a run that has a revisit.
        while self._unspooled:
            with suppress(PageError, *ARCHIVE_DAMAGE):
                for capture in _captures(self._unspooled.pop(0)):
                    if not capture.is_revisit:
                        self._originals |= dict.fromkeys(capture.keys, capture.page and self._spool.hold(capture.page))
        if (key := next((key for key in revisit.keys if key in self._originals), None)) is None:
            return None
        original = self._originals[key]
        return [PageSource(revisit.address, original.content).detached()] if original else []


class _Gunzipped:
    """FastWARC takes a gzip stream that is cut short for a whole one, and the gzip module does not."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = gzip.GzipFile(fileobj=file)
        self.tell, self.seek, self.close = self.file.tell, self.file.seek, self.file.close

    def read(self, size: int = -1) -> bytes:
        # A full read would lose the records that stand just before the cut.
        return self.file.read1(size)


def _records(warc: Warc) -> Iterator["WarcRecord"]:
    from fastwarc.warc import ArchiveIterator

    with warc.open() as file:
        is_gzip = file.read(len(GZIP)) == GZIP
        file.seek(0)
        stream = _Gunzipped(file) if is_gzip else file
        yield from ArchiveIterator(
            stream, parse_http=False, max_header_len=_MAX_HEADER_BYTES, stream_detect=not is_gzip
        )


def entries_of(warc: Warc) -> Iterator[Entry]:
    """The journal in a file that `induce crawl` wrote. Any damage is reported when the pages are read."""
    allowance = Allowance(warc.name, warc.size)
    with suppress(*ARCHIVE_DAMAGE):
        for index, record in enumerate(_records(warc)):
            allowance.spend(record.content_length)
            if record.headers.get("Content-Type") == MEDIA:
                if (line := record.reader.read(MAX_PAGE_BYTES)).endswith(b"\n"):
                    yield Entry.read(line, warc.name)
            elif not index:
                return


def _captures(warc: Warc) -> Iterator[_Capture]:
    allowance = Allowance(warc.name, warc.size)
    targets = None
    for index, record in enumerate(_records(warc)):
        if not index and record.headers.get("Content-Type") == MEDIA:
            targets = Catalogue(entries_of(warc)).targets
        allowance.spend(length := record.content_length)
        if capture := _Record(record, warc.name, targets).capture():
            if capture.page and isinstance(capture.page.content, Content):
                allowance.spend(max(0, len(capture.page.content.data) - length))
            yield capture


class _Record:
    """One record, read to its end. Raises EOFError if the file ends inside it."""

    def __init__(self, record: "WarcRecord", file_name: str, targets: Targets | None) -> None:
        self.targets = targets
        self.own = record.headers
        if not (self.own.get("Content-Length") or "").isdecimal():
            raise EOFError("a record has no length")
        self.kind = (self.own.get("WARC-Type") or "").lower()
        self.address = (self.own.get("WARC-Target-URI") or file_name).strip("<>")
        self.http: HeaderMap | None = None
        self.status: str | None = "200"
        self.media = (self.own.get("Content-Type") or "") if self.kind == "resource" else ""
        is_http = self.kind in ("response", "revisit") and is_address(self.address)
        if is_http and record.content_length:
            record.is_http = True
            record.parse_http(auto_decode="none", max_header_len=_MAX_HEADER_BYTES, quirks_mode=True)
            self.http = record.http_headers
            self.status = found[1] if (found := _STATUS.match(self.http.status_line or "")) else None
            self.media = self.http.get("Content-Type") or ""
        # With no stated type, the address says what it is.
        self.is_page_address = kind_of(self.address.rpartition("/")[2]) is Kind.PAGE
        is_stated = "html" in self.media.lower() if self.media else self.is_page_address
        self.is_vague = not is_stated and is_http and bool(_VAGUE_MEDIA.search(self.media))
        is_success = self.status in ("200", "203", None) or (self.kind, self.status) == ("revisit", "304")
        self.may_be_page = (is_stated or self.is_vague) and is_success and (is_http or self.kind == "resource")
        self.body = record.reader.read(min(record.content_length, MAX_PAGE_BYTES + 1)) if self.may_be_page else b""
        if len(self.body) + record.reader.consume() < record.content_length:
            raise EOFError("its last record is incomplete")

    def capture(self) -> _Capture | None:
        get, digest = self.own.get, self.own.get("WARC-Payload-Digest")
        if self.is_page_address and _FAILED.fullmatch(self.status or ""):
            return _Capture(self.address, [], failure=self.status)
        if self.kind == "revisit" and self.may_be_page and (self.is_page_address or not self.is_vague):
            target = (get("WARC-Refers-To-Target-URI") or self.address).strip("<>")
            keys = [get("WARC-Refers-To"), digest, f"{target} {get('WARC-Refers-To-Date')}"]
            # An address alone may have had another body, unless its server said that nothing had changed.
            keys += [target] * (self.status == "304" or not digest)
            return _Capture(self.address, list(filter(None, keys)), is_revisit=True)
        if self.kind in ("response", "resource") and (self.may_be_page or self.status == "200"):
            keys = [get("WARC-Record-ID"), digest, f"{self.address} {get('WARC-Date')}", self.address]
            return _Capture(self.address, list(filter(None, keys)), self._page() if self.may_be_page else None)
        return None

    def _page(self) -> PageSource | None:
        try:
            if self.status is None:
                raise Unreadable("has a record that is no HTTP response. Fetch it again.")
            if self.own.get("WARC-Truncated") or self.own.get("WARC-Segment-Number"):
                raise Unreadable(_CUT_SHORT)
            data = unpacked(self.body) if self.http is None else _decoded(self.body, self.http)
        except Unreadable as reason:
            return None if self.is_vague and not is_html(self.body) else PageSource.unreadable(self.address, reason)
        if self.is_vague and not is_html(data):
            return None
        return PageSource(self.address, Content(data, charset_in(self.media), None, self.targets), targets=self.targets)


def _decoded(body: bytes, http: "HeaderMap") -> bytes:
    from fastwarc.stream_io import ChunkedReader

    if len(body) > MAX_PAGE_BYTES:
        raise Unreadable(TOO_LARGE)
    codings = ",".join([*http.get_multiple("Content-Encoding"), *http.get_multiple("Transfer-Encoding")])
    if "chunked" in codings.lower() and _CHUNK.match(body):
        try:
            # Some crawlers stop before the empty line that follows the last chunk.
            body = ChunkedReader(BytesIO(body + b"\r\n" * body.endswith(b"\n0\r\n"))).read(len(body))
        except OSError:
            raise Unreadable(_CUT_SHORT) from None
    stated = http.get("Content-Length") or ""
    # A crawler that recodes a whole page leaves the length as it was.
    if not codings and stated.isdecimal() and len(body) < float(stated) and b"</html" not in body[-200:].lower():
        raise Unreadable(_CUT_SHORT)
    return unpacked(body, codings)

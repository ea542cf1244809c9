"""Pages in zip, tar and WARC files. Nothing is unpacked to disk, so a member's name is only a name."""

import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from induce.errors import PageError
from induce.pages.page import MAX_PAGE_BYTES
from induce.pages.sources.source import Content, PageSource, is_page_name

# Pages of one site compress some 200 times at the very best, so an archive past both limits is a bomb.
MAX_RATIO = 500
ALWAYS_ALLOWED = 200_000_000
_ARCHIVE = re.compile(r"\.(?:(zip)|(warc)(?:\.gz|\.zst|\.lz4)?|tar(?:\.gz|\.bz2|\.xz)?|tgz|tbz2|txz)$", re.IGNORECASE)
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)
Spend = Callable[[int], None]


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def in_archive(path: str, prefix: str) -> Iterator[PageSource]:
    """The pages in their stored order. Damage or a bomb ends them with a source that says so."""
    kind = _ARCHIVE.search(path)
    assert kind
    unpacked = 0

    def spend(size: int) -> None:
        nonlocal unpacked
        unpacked += size
        if unpacked > limit:
            raise PageError(
                f"{path}: unpacks to more than the limit of {MAX_RATIO} times its size. If you trust it, unpack it."
            )

    try:
        limit = max(ALWAYS_ALLOWED, MAX_RATIO * Path(path).stat().st_size)
        yield from (
            _in_zip(path, prefix, spend)
            if kind[1]
            else _in_warc(path, spend)
            if kind[2]
            else _in_tar(path, prefix, spend)
        )
    except PageError as error:
        yield PageSource(path, error)
    except _DAMAGE as cause:
        yield PageSource(path, _damaged(path, cause))


def _damaged(name: str, cause: Exception) -> PageError:
    reason = str(cause).partition("\n")[0] or "cut short"
    return PageError(f"{name}: is damaged or cannot be read ({reason}). Make the archive again.")


def _too_large(name: str) -> PageSource:
    message = f"{name}: is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB. Split it or leave it out."
    return PageSource(name, PageError(message))


def _is_wanted(name: str) -> bool:
    *folders, base = name.split("/")
    return bool(base) and is_page_name(base) and not any(part.startswith(("__MACOSX", ".git")) for part in folders)


def _in_zip(path: str, prefix: str, spend: Spend) -> Iterator[PageSource]:
    # The file stays open for as long as one of its sources is kept.
    archive = zipfile.ZipFile(path)
    members = [member for member in archive.infolist() if _is_wanted(member.filename)]
    spend(sum(member.file_size for member in members))
    for member in members:
        name = prefix + member.filename
        is_small = member.file_size <= MAX_PAGE_BYTES
        yield PageSource(name, partial(_unzipped, archive, member)) if is_small else _too_large(name)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Content:
    try:
        with archive.open(member) as file:
            return Content(file.read(member.file_size + 1))
    except _DAMAGE as cause:
        raise _damaged(f"{archive.filename}{os.sep}{member.filename}", cause) from None


def _in_tar(path: str, prefix: str, spend: Spend) -> Iterator[PageSource]:
    with tarfile.open(path) as archive:
        while member := archive.next():
            # The module keeps every header that it has read.
            archive.members.clear()  # type: ignore[attr-defined]
            spend(member.size + tarfile.BLOCKSIZE)
            name = member.name.removeprefix("./")
            if member.isfile() and _is_wanted(name) and (file := archive.extractfile(member)):
                is_small = member.size <= MAX_PAGE_BYTES
                yield PageSource(prefix + name, Content(file.read())) if is_small else _too_large(prefix + name)


def _in_warc(path: str, spend: Spend) -> Iterator[PageSource]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    with Path(path).open("rb") as file:
        for record in ArchiveIterator(file, auto_decode="all"):
            spend(record.content_length)
            is_response = record.record_type == WarcRecordType.response and record.is_http
            if is_response and record.http_headers and record.http_headers.status_code == 200:
                media_type, charset = record.http_content_type, record.http_charset
            elif record.record_type == WarcRecordType.resource:
                media_type, charset = record.headers.get("Content-Type"), None
            else:
                continue
            if "html" in (media_type or "html").lower():
                name = (record.headers.get("WARC-Target-URI") or path).strip("<>")
                data = record.reader.read(MAX_PAGE_BYTES + 1)
                spend(max(0, len(data) - record.content_length))
                yield PageSource(name, Content(data, charset)) if len(data) <= MAX_PAGE_BYTES else _too_large(name)

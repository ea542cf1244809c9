"""Reading the files that users write, and writing files without ever leaving half of one."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from lxml import etree
from turbohtml.detect import detect

from induce.errors import InduceError, OutputError

StrPath = str | os.PathLike[str]

MAX_XML_BYTES = 10_000_000


def read_bytes(path: StrPath, error: type[InduceError], limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size + 1 if size else limit + 1)
    except OSError as cause:
        raise error(f"{path}: cannot be read ({cause.strerror}). Check the path and its permissions.") from None
    if max(size, len(data)) > limit:
        raise error(f"{path}: is larger than the limit of {limit // 1_000_000} MB. Split it or leave it out.")
    return data


def first_bytes(path: StrPath, count: int) -> bytes:
    """Empty if the file cannot be read, which whoever reads it whole will report."""
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(count)
    return b""


def read_text(path: StrPath, error: type[InduceError], limit: int) -> str:
    """Read a text file in whatever encoding it was saved."""
    return text_of(read_bytes(path, error, limit))


def text_of(data: bytes) -> str:
    return data.decode(codec_of(data), "replace").removeprefix("\ufeff")


def codec_of(data: bytes) -> str:
    # HTML quoted inside the file may carry a <meta charset>, which says nothing about the file itself.
    # Nor does the no-break space in a price, which is the commonest letter of a DOS code page.
    return detect(re.sub(rb"<|(?<=\d)\xa0", b" ", data)).codec or "utf-8"


def parse_xml(data: bytes | str, name: str, error: type[InduceError]) -> etree._Element:
    """Parse XML without expanding an entity or fetching anything."""
    encoding = "utf-8" if isinstance(data, str) else None
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, encoding=encoding)
    try:
        root = etree.fromstring(data.encode() if isinstance(data, str) else data, parser)
    except etree.XMLSyntaxError as cause:
        reason = str(cause.msg).partition(", line ")[0].strip()
        raise error(f"{name}, line {cause.lineno or 1}: {reason}. Mend the XML there.") from None
    if root.getroottree().docinfo.doctype:
        raise error(f"{name}, line 1: a DOCTYPE and its entities are not supported. Remove the DOCTYPE.")
    return root


def read_xml(path: StrPath, error: type[InduceError]) -> etree._Element:
    # Editors change a file's encoding without touching its declaration, so the bytes decide.
    return parse_xml(read_text(path, error, MAX_XML_BYTES).lstrip(), str(path), error)


@contextmanager
def drafting(path: StrPath) -> Iterator[Path]:
    """The path of a file that takes the place of `path` only once it is complete."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe is written to, never replaced.
            yield Path(path)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.unlink(missing_ok=True)
            yield draft
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as cause:
        raise OutputError(f"{path}: cannot be written ({cause.strerror}). Free space or choose another path.") from None


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[str]]:
    """Open such a file for text."""
    with drafting(path) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        yield file


def lock(file: IO[bytes], path: StrPath) -> None:
    """Keep other runs from writing `path` while the file is open. Windows has no such lock."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OutputError(f"{path}: another run is writing it. Wait, or choose another path.") from None


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


def keep_a_copy(path: Path) -> Path:
    """Copy a file to the first free name of the form site.patml.1.bak."""
    copy = next(one for number in count(1) if not (one := path.with_name(f"{path.name}.{number}.bak")).exists())
    try:
        shutil.copy2(path, copy)
    except OSError as cause:
        raise OutputError(f"{copy}: cannot be written ({cause.strerror}). Free some space.") from None
    return copy

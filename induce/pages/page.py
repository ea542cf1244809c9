"""One page, as text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from dataclasses import dataclass, field

from turbohtml.detect import detect

from induce.errors import PageError
from induce.pages.identity import Targets
from induce.pages.packing import Unreadable, is_binary
from induce.pages.saved import Content, unwrapped

Span = tuple[int, int]

_REPLACEMENT = "\ufffd"


@dataclass(frozen=True)
class Page:
    """A page's name and its HTML source. Every span in induce counts characters of `source`."""

    name: str
    source: str = field(repr=False)
    utf8: bytes | None = field(default=None, repr=False, compare=False, kw_only=True)
    """The source as valid UTF-8, where it came so, which saves the runtime from encoding it again."""
    address: str | None = field(default=None, repr=False, kw_only=True)
    """Where it came from, if that is known and is not its name."""
    problems: tuple[str, ...] = field(default=(), repr=False, compare=False, kw_only=True)
    """Why any value that is read from it may be wrong."""
    targets: Targets | None = field(default=None, repr=False, compare=False, kw_only=True)
    """Where its links lead, if `induce crawl` saved it."""

    @classmethod
    def from_bytes(cls, name: str, data: bytes, charset: str | None = None, *, address: str | None = None) -> "Page":
        """Read a file's bytes, given any charset that a server stated. Raises PageError if they hold no page."""
        try:
            data, charset, address, _ = unwrapped(Content(data, charset, address))
        except Unreadable as reason:
            raise PageError(f"{name}: {reason}") from None
        source, utf8, problems = _decoded(data, charset)
        if not source or source.isspace():
            raise PageError(f"{name}: is empty. Save the page again or remove it.")
        if is_binary(source):
            raise PageError(f"{name}: is a binary file, not HTML. Remove it from the pages.")
        return cls(name, source, utf8=utf8, address=None if address == name else address, problems=problems)


def _decoded(data: bytes, charset: str | None) -> tuple[str, bytes | None, tuple[str, ...]]:
    """The text, the bytes if they are valid UTF-8, and any problem."""
    # A server's charset outranks the page's own, and browsers read both by one table of labels.
    is_stated = charset and not data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
    found = detect(f'<meta charset="{charset}">'.encode() + data if is_stated else data)
    codec = found.codec or "utf-8"
    # Dropping the mark here saves a copy of the whole text.
    data = data.removeprefix(BOM_UTF8)
    # Editors save as UTF-8 and leave the declaration, and no other text beyond ASCII is valid UTF-8 by chance.
    if "utf-8" in codec or not data.isascii():
        with suppress(UnicodeDecodeError):
            return data.decode(), data, ()
    # The browser's codecs never raise.
    source = data.decode(codec, "replace").removeprefix("\ufeff")
    if (at := source.find(_REPLACEMENT)) < 0:
        return source, None, ()
    near = " ".join(source[max(0, at - 20) : at + 20].split())
    problem = (
        f"is not valid {found.encoding}, so letters are lost, as in {near!r}."
        " Correct the charset that it or its server declares, or save it again as UTF-8."
    )
    return source, None, (problem,)

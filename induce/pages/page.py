"""One page, decoded as a browser would decode it."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass, field

from turbohtml.detect import detect

from induce.errors import PageError

Span = tuple[int, int]

MAX_PAGE_BYTES = 50_000_000

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SNIFFED = 512


@dataclass(frozen=True)
class Page:
    """A page's name and its HTML source. Every span in induce counts characters of `source`."""

    name: str
    source: str = field(repr=False)
    utf8: bytes | None = field(default=None, repr=False, compare=False, kw_only=True)
    """The source as valid UTF-8, where it came so, which saves the runtime from encoding it again."""

    @classmethod
    def from_bytes(cls, name: str, data: bytes, charset: str | None = None) -> "Page":
        """Decode by byte-order mark, a server's charset, <meta> or content. Raises PageError if empty or binary."""
        # A server's charset outranks the page's own, and browsers read both by one table of labels.
        is_stated = charset and not data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
        codec = detect(f'<meta charset="{charset}">'.encode() + data if is_stated else data).codec or "utf-8"
        is_valid = "utf-8" in codec
        # Dropping the mark here saves a copy of the whole text.
        data = data.removeprefix(BOM_UTF8) if is_valid else data
        try:
            # The browser's codecs never raise, and only bytes that are known to be valid may go to PCRE2.
            source = data.decode("utf-8" if is_valid else codec)
        except UnicodeDecodeError:
            source, is_valid = data.decode(codec, "replace"), False
        source = source if "utf-8" in codec else source.removeprefix("\ufeff")
        if not source or source.isspace():
            raise PageError(f"{name}: is empty. Save the page again or remove it.")
        head = source[:_SNIFFED]
        if head.startswith("%PDF-") or len(_CONTROL.findall(head)) * 50 > len(head):
            raise PageError(f"{name}: is a binary file, not HTML. Remove it from the pages.")
        return cls(name, source, utf8=data if is_valid else None)

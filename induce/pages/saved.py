"""A page's bytes, and the single files in which browsers save them with their pictures: MHTML and Safari's archive."""

import re
from typing import NamedTuple

from induce.pages.identity import Targets
from induce.pages.packing import Unreadable, unpacked

_MHTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.I)
_SITEMAP = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_HEADER_BYTES = 8192
_TAR_MARK_AT = 257
_ARCHIVES = {
    b"WARC/": "is a WARC file. End its name with .warc or .warc.gz.",
    b"filedesc://": "is an ARC file, which is not read. Convert it to WARC.",
    b"PK\x03\x04": "is a zip file or an office document. End its name with .zip, or save it as HTML or CSV.",
    b"7z\xbc\xaf": "is a 7-Zip archive, which is not read. Unpack it.",
    b"Rar!\x1a": "is a RAR archive, which is not read. Unpack it.",
}


class Content(NamedTuple):
    data: bytes
    charset: str | None = None
    """As its server stated it."""
    address: str | None = None
    """Where it was found after any redirects."""
    targets: Targets | None = None


def charset_in(content_type: str) -> str | None:
    """
    >>> charset_in('text/html; Charset="KOI8-R"'), charset_in("text/html")
    ('koi8-r', None)
    """
    from email.message import Message

    message = Message()
    message["content-type"] = content_type
    return message.get_content_charset()


def is_sitemap(data: bytes) -> bool:
    return bool(_SITEMAP.match(data, 0, _HEADER_BYTES))


def unwrapped(content: Content) -> Content:
    """The page itself, known by its bytes since names are often changed. Raises Unreadable."""
    # The usual page is spared the checks below.
    if content.data.startswith(b"<"):
        return content
    data = unpacked(content.data)
    if data.startswith(b"bplist00"):
        return _in_web_archive(data)
    if _MHTML.match(data, 0, _HEADER_BYTES):
        return _in_mhtml(data)
    if reason := next((reason for mark, reason in _ARCHIVES.items() if data.startswith(mark)), None):
        raise Unreadable(reason)
    if data.startswith((b"ustar\0", b"ustar  \0"), _TAR_MARK_AT):
        raise Unreadable("is a tar file, and not named .tar, .tar.gz, .tar.bz2 or .tar.xz. Unpack it.")
    return content._replace(data=data)


def _in_mhtml(data: bytes) -> Content:
    from email import message_from_bytes
    from email.errors import CloseBoundaryNotFoundDefect

    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    parts = list(message.walk())
    pages = [part for part in parts if "html" in part.get_content_subtype()]
    if not pages:
        raise Unreadable("is an MHTML file with no page in it. Save the page again.")
    # RFC 2387: the page is the part that `start` names, or else the first. The others are its frames.
    start = message.get_param("start")
    page = next((part for part in pages if start and part["content-id"] == start), pages[0])
    if page is parts[-1] and any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise Unreadable("is an MHTML file that is cut short. Save the page again.")
    body = page.get_payload(decode=True)
    assert isinstance(body, bytes)
    return Content(body, page.get_content_charset(), "".join(str(page.get("content-location", "")).split()) or None)


def _in_web_archive(data: bytes) -> Content:
    import plistlib

    try:
        page = plistlib.loads(data)["WebMainResource"]
        charset, address = (str(page.get(f"WebResource{key}", "")) or None for key in ("TextEncodingName", "URL"))
        return Content(memoryview(page["WebResourceData"]).tobytes(), charset, address)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("is a damaged web archive, or another binary file. Save the page again.") from None

"""What a crawl needs of a page or a sitemap: its links, its texts, and a digest that its copies share."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from hashlib import blake2b
from urllib.parse import urljoin

from lxml import etree
from scrapy.utils.sitemap import Sitemap
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from induce.pages import Page
from induce.pages.dom import attributes
from induce.pages.identity import identity, site_of, slots, without_sessions
from induce.pages.links import base_address
from induce.pages.packing import Unreadable
from induce.pages.saved import is_sitemap
from induce.pages.shells import is_shell
from induce.pages.sources.naming import is_address
from induce.pages.text import COMMENT, attribute_text, scan

_LINKING = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "link": "href"}
_POINTING = ("href", "src", "action")
_PAGING = re.compile(r"\b(?:next|prev|previous)\b", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
# These change with each visit, and no reader sees them.
_UNSEEN_TAG = re.compile(r"""<input\s.*\btype=["']?hidden|<meta\s.*(?:csrf|token)""", re.IGNORECASE | re.DOTALL)
_NONCE = re.compile(r"""\bnonce=["'][^"']*""")
# A list marks its chosen order or page with these, and stays the same list.
_INLINE = frozenset(["", COMMENT, "a", "b", "br", "em", "font", "i", "img", "small", "span", "strong", "u"])
# A shorter session id could stand in the text by chance.
_UNMISTAKABLE_LETTERS = 8
CLOCK = re.compile(r"\b\d\d?:\d\d(?::\d\d)?|\b\d+[.,]\d{3,}(?=\s?(?:s|ms|sec\w*)\b)")


class Reading:
    """`page.address` is where the page was fetched, with any session id."""

    def __init__(self, page: Page, charset: str | None, sessions: Collection[str]) -> None:
        self.page = page
        self.sessions = sessions
        self.base = base_address(page)
        self.links: list[str] = []
        self.texts: list[str] = []
        self.canonical = ""
        tags: set[str] = set()
        markup: list[str] = []
        for start, end, tag, text in scan(page.source):
            tags.add(tag.lstrip("/"))
            if text:
                self.texts.append(text)
            piece = text or page.source[start:end]
            if tag in _LINKING or tag in ("meta", "form"):
                piece = self._noted(tag, piece)
            if not (piece.startswith("<!--") or (tag in ("input", "meta") and _UNSEEN_TAG.match(piece))):
                markup.append(piece)
        self.links = list(dict.fromkeys(self.links))
        self.layout = hash(frozenset(tags - _INLINE))
        """Equal for pages that are made of the same kinds of block."""
        self.is_shell = is_shell(page)
        self.wording = _digest(CLOCK.sub("", "\n".join(self.texts)))
        """Equal for pages that read the same but for the time of day."""
        self.digests = [_digest(self._without_ids(_NONCE.sub("", "".join(markup))))]
        """A page that has one of these is the same page."""
        # Sites name a wrong canonical address too often for that alone to count.
        if not self.is_shell:
            with suppress(ValueError):
                self.digests.append(self.wording + _digest(identity(self.canonical or page.name, sessions)))
        declared = resolve_encoding(charset or "") or html_body_declared_encoding(page.source) or "cp1252"
        self.encoding = "utf-8" if page.utf8 or declared.startswith("utf") else declared
        """In which a browser would send a query."""

    def _noted(self, tag: str, source: str) -> str:
        """Take any link from a tag, and give the tag with no session id."""
        own = {one.name: attribute_text(one.value) for one in reversed(attributes(source, 0, len(source)))}
        target = own.get(_LINKING.get(tag, ""))
        if tag == "meta" and own.get("http-equiv", "").lower() == "refresh":
            target = refresh[1] if (refresh := _REFRESH.match(own.get("content", ""))) else None
        if target and (address := joined(self.base, target)):
            if tag != "link" or _PAGING.search(own.get("rel", "")):
                self.links.append(address)
            elif own.get("rel", "").lower() == "canonical":
                self.canonical = address
        if tag == "meta":
            return source
        return repr([(name, self._bare(value) if name in _POINTING else value) for name, value in own.items()])

    def _bare(self, target: str) -> str:
        with suppress(ValueError):
            return without_sessions(target, self.sessions)
        return target

    def _without_ids(self, markup: str) -> str:
        addresses = [self.page.address or "", *self.links] if self.sessions else []
        for value in {value for address in addresses for slot, value in slots(address) if slot in self.sessions}:
            markup = markup.replace(value, "") if len(value) >= _UNMISTAKABLE_LETTERS else markup
        return markup


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=12).digest()


def joined(base: str, target: str) -> str | None:
    """The web address that a link leads to, if any."""
    with suppress(ValueError):
        if is_address(address := urljoin(base, target)) and site_of(address):
            return address
    return None


def in_sitemap(data: bytes, address: str) -> tuple[list[str], list[str]]:
    """The pages and the further sitemaps that a sitemap names, as XML or as plain lines. Raises Unreadable."""

    def addresses(places: Iterable[str]) -> list[str]:
        return [found for place in places if (found := joined(address, place))]

    if not is_sitemap(data):
        lines = data.decode("utf-8-sig", "replace").split()
        if not all(map(is_address, lines)):
            raise Unreadable("is named as a sitemap, and is none. Give the pages that it should name as addresses.")
        return addresses(lines), []
    try:
        sitemap = Sitemap(data.lstrip())
        named = addresses(one["loc"] for one in sitemap)
    except etree.XMLSyntaxError as cause:
        raise Unreadable(f"is a damaged sitemap ({cause.msg}). Try again later.") from None
    return ([], named) if sitemap.type == "sitemapindex" else (named, [])

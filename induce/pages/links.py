"""The page that a value links to."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from induce.pages.dom import attributes
from induce.pages.page import Page, Span
from induce.pages.text import attribute_text

_ANCHOR = re.compile(r"<(/?)a\b[^<>]*>", re.IGNORECASE)
_PLACING = re.compile(r"<!--.*?(?:-->|$)|<(base|link|meta)\s[^<>]*>", re.IGNORECASE | re.DOTALL)
_REACH = 1000
OWN_PAGE = "#own"
"""Ends the link of a list's record that was joined with its page, and so is that page's record too."""


def page_key(name: str) -> str:
    """The form in which a page's name and a link to it are equal."""
    return unquote(name if "://" in name else "/" + name.lstrip("/"), errors="backslashreplace")


class _Placing(NamedTuple):
    base: str
    """What <base> says, or empty."""
    address: str
    """Where the page was fetched, or else says that it is, or empty."""


@lru_cache(maxsize=1)
def _placing(page: Page) -> _Placing:
    tags = [(tag[1].lower(), attributes(page.source, *tag.span())) for tag in _PLACING.finditer(page.source) if tag[1]]
    stated = [(tag, {one.name: attribute_text(one.value) for one in own}) for tag, own in tags]
    base = next((own["href"] for tag, own in stated if tag == "base" and "href" in own), "")
    own = (one.get("href") or one.get("content", "") for _, one in stated if {"canonical", "og:url"} & {*one.values()})
    return _Placing(base, page.address or (page.name if "://" in page.name else next(own, "")))


def base_address(page: Page) -> str:
    """What a page's links start from. May be empty."""
    base, address = _placing(page)
    with suppress(ValueError):
        return urljoin(address, base)
    return address


def link_at(page: Page, span: Span) -> str | None:
    """Where the link that holds the start of a span leads."""
    tags = list(_ANCHOR.finditer(page.source, max(0, span[0] - _REACH), span[0]))
    found = attributes(page.source, *tags[-1].span()) if tags and not tags[-1][1] else []
    return link_to(page, attribute_text(next((one.value for one in found if one.name == "href"), "")))


def link_to(page: Page, target: str) -> str | None:
    """The key of the page that an address stands for, as a page's link would have it."""
    if target.strip("#") and not re.match(r"(?!https?:)[a-z]+:", target, re.IGNORECASE):
        with suppress(ValueError):
            address = urljoin(base_address(page) if "://" in page.name else _saved_base(page, target), target)
            return page_key(page.targets.name_at(address) if page.targets else address)
    return None


def _saved_base(page: Page, target: str) -> str:
    """What a link starts from among saved pages, which are known by their paths and not by their addresses.

    A <base> that names the live site stands for the page's folder of the same name, or else for the folder above the
    one that the link enters, or else for the page's own.

    >>> _saved_base(Page("tree/people/a.html", '<base href="http://example.test/tree/">'), "families/b.html")
    '/tree/'
    >>> _saved_base(Page("saved/people/a.html", '<base href="/">'), "people/b.html")
    '/saved/'
    """
    own, base = page_key(page.name), urlsplit(_placing(page).base)
    if not (base.netloc or base.path.startswith("/")):
        return urljoin(own, base.geturl())
    folder = unquote(f"{base.netloc}{base.path or '/'}").split("/")[-2]
    entered = unquote(target).partition("/")[0]
    if folder and f"/{folder}/" in own:
        return f"{own.rpartition(f'/{folder}/')[0]}/{folder}/"
    return f"{own.rpartition(f'/{entered}/')[0]}/" if f"/{entered}/" in own else own

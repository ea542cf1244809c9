"""The page that a value links to."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote, urljoin

from induce.pages.dom import attributes
from induce.pages.page import Page, Span
from induce.pages.text import attribute_text

_ANCHOR = re.compile(r"<(/?)a\b[^<>]*>", re.IGNORECASE)
_PLACING = re.compile(r"<(base|link|meta)\s[^<>]*>", re.IGNORECASE)
_REACH = 1000


def page_key(name: str) -> str:
    """The form in which a page's name and a link to it are equal."""
    return unquote(name if "://" in name else "/" + name.lstrip("/"))


@lru_cache(maxsize=1)
def base_address(page: Page) -> str:
    """What a page's links start from: its <base>, from where it was fetched or else says that it is. May be empty."""
    tags = [(tag[1].lower(), attributes(page.source, *tag.span())) for tag in _PLACING.finditer(page.source)]
    stated = [(tag, {one.name: attribute_text(one.value) for one in own}) for tag, own in tags]
    base = next((own["href"] for tag, own in stated if tag == "base" and "href" in own), "")
    own = (one.get("href") or one.get("content", "") for _, one in stated if {"canonical", "og:url"} & {*one.values()})
    with suppress(ValueError):
        return urljoin(page.name if "://" in page.name else next(own, ""), base)
    return ""


def link_at(page: Page, span: Span) -> str | None:
    """Where the link that holds the start of a span leads."""
    tags = list(_ANCHOR.finditer(page.source, max(0, span[0] - _REACH), span[0]))
    found = attributes(page.source, *tags[-1].span()) if tags and not tags[-1][1] else []
    target = attribute_text(next((one.value for one in found if one.name == "href"), ""))
    if target.strip("#") and not re.match(r"(?!https?:)[a-z]+:", target, re.IGNORECASE):
        with suppress(ValueError):
            return page_key(urljoin(page.name if "://" in page.name else page_key(page.name), target))
    return None

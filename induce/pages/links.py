"""The page that a value links to."""

import re
from contextlib import suppress
from urllib.parse import unquote, urljoin

from induce.pages.dom import attributes
from induce.pages.page import Page, Span
from induce.pages.text import attribute_text

_ANCHOR = re.compile(r"<(/?)a\b[^<>]*>", re.IGNORECASE)
_REACH = 1000


def page_key(name: str) -> str:
    """The form in which a page's name and a link to it are equal."""
    return unquote(name if "://" in name else "/" + name.lstrip("/"))


def link_at(page: Page, span: Span) -> str | None:
    """Where the link that holds the start of a span leads."""
    tags = list(_ANCHOR.finditer(page.source, max(0, span[0] - _REACH), span[0]))
    found = attributes(page.source, *tags[-1].span()) if tags and not tags[-1][1] else []
    target = attribute_text(next((one.value for one in found if one.name == "href"), ""))
    if target.strip("#") and not re.match(r"(?!https?:)[a-z]+:", target, re.IGNORECASE):
        with suppress(ValueError):
            return page_key(urljoin(page.name if "://" in page.name else page_key(page.name), target))
    return None

"""Telling a page that scripts have yet to fill."""

import re

from induce.pages.page import Page
from induce.pages.text import scan

# A line of welcome comes to less than this, and a page with more has something to read as it is.
_FEW_LETTERS = 60
# A page whose own script names the empty place may have a paragraph of introduction too.
_SOME_LETTERS = 400
_NAMED_BY_SCRIPT = re.compile(r"""(?:getElementById\(["']|querySelector\(["']#)([\w-]+)""")
_SCRIPT = re.compile(r"<script(?![^<>]{0,200}json)[\s>]", re.IGNORECASE)
_UNSEEN = ("title", "noscript", "template")
_FRAMING = ("a", "h1", "nav", "header", "footer")
_WAITING = r">\s*(?:[Ll]oading[^<>]{0,20})?</"
_PLACE = re.compile(
    rf"""(?:id=["']?([\w-]++)[^<>]{{0,200}}|<main){_WAITING}(?!a>|span|script|textarea|iframe|canvas)"""
)
_APP_PLACE = re.compile(rf"""id=["']?_*(?:root|app|next|nuxt)(?![\w-])[^<>]{{0,200}}{_WAITING}""")
_APP_ELEMENT = re.compile(rf"<app-root[^<>]{{0,200}}{_WAITING}")


def is_shell(page: Page) -> bool:
    """Whether a page has a script, and an empty place for it to fill or next to nothing to read.

    >>> is_shell(Page("a", '<h1>Shop</h1><div id="root"></div><script src="app.js"></script>'))
    True
    >>> is_shell(Page("b", '<h1>Ada Gale</h1><p>Born 1821<script src="count.js"></script>'))
    False
    """
    if not _SCRIPT.search(page.source):
        return False
    if _APP_PLACE.search(page.source) or _APP_ELEMENT.search(page.source):
        return True
    within, letters, is_blank = "", 0, True
    for token in scan(page.source):
        if token.text and within not in _UNSEEN:
            is_blank = False
            if not within and (letters := letters + len(token.text)) >= _SOME_LETTERS:
                return False
        elif token.tag == f"/{within}":
            within = ""
        elif not within and token.tag in _UNSEEN + _FRAMING:
            within = token.tag
    places = _PLACE.findall(page.source)
    named = set(_NAMED_BY_SCRIPT.findall(page.source))
    return is_blank or any(letters < _FEW_LETTERS or place in named for place in places)

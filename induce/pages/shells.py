"""Telling a page that scripts have yet to fill."""

import re

from induce.pages.page import Page
from induce.pages.text import visible_text

# A menu, a title and a footer come to less than this, and a page with more has something to read as it is.
_FRAME_LETTERS = 600
_SCRIPT = re.compile(r"<script(?![^<>]*json)[\s>]", re.IGNORECASE)
_UNSEEN = re.compile(r"<(title|noscript|template)[\s>].*?(?:</\1|\Z)[^<>]*>?", re.IGNORECASE | re.DOTALL)
_WAITING = r"\s*(?:loading[^<>]{0,20})?</"
_NAMED_PLACE = re.compile(
    rf"<(?:(?:div|main|section|ul|ol|table|tbody)\s[^<>]*\bid=[^<>]*|main|app-\w+)>{_WAITING}", re.I
)
_APP_PLACE = re.compile(
    rf"""<(?:\w+\s[^<>]*\bid=["']?_*(?:root|app|next|nuxt)["'\s>][^<>]*|app-root)>?{_WAITING}""", re.I
)


def is_shell(page: Page) -> bool:
    """Whether a page has a script, and an empty place for it to fill or next to nothing to read.

    >>> is_shell(Page("a", '<h1>Shop</h1><div id="root"></div><script src="app.js"></script>'))
    True
    >>> is_shell(Page("b", '<h1>Ada Gale</h1><p>Born 1821<script src="count.js"></script>'))
    False
    """
    if not _SCRIPT.search(page.source):
        return False
    if _APP_PLACE.search(page.source):
        return True
    letters = len(visible_text(_UNSEEN.sub("", page.source)))
    return not letters or (letters < _FRAME_LETTERS and bool(_NAMED_PLACE.search(page.source)))

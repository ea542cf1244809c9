"""Captions: the text that names a value, as "Born:" does.

This is what one page shows of them. `Template` adds the texts that a site's pages repeat.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from induce.pages.document import Run
from induce.pages.text import UNSPACED, visible_text

WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
MAX_CAPTION = 60
# Without labels to say what is data, only text this short is taken for a caption.
SHORT_CAPTION = 40
NEAR = 400

_NUMBER = re.compile(r"\s*\d+")
_LEADING = re.compile(rf"[^:]{{1,{SHORT_CAPTION}}}:")
_WORDED_RUN = re.compile(r"(?:^|>)([^<>]*[^\W\d_]{3}[^<>]*)")


def without_numbers(text: str) -> str:
    return _NUMBER.sub("", text)


@lru_cache(maxsize=100_000)
def caption_key(text: str) -> str:
    """Captions that differ only in a number are one.

    >>> caption_key("Family 2")
    'family'
    """
    return without_numbers(text).strip().lower()


def leading_caption(text: str) -> str:
    """The caption that a text opens with, if any.

    >>> leading_caption("Born: 1821"), leading_caption("1821")
    ('Born:', '')
    """
    found = _LEADING.match(text)
    return found[0] if found else ""


def is_short_caption(text: str) -> bool:
    return len(text) <= SHORT_CAPTION and bool(WORD.search(text))


def is_marked_as_caption(run: Run) -> bool:
    """Whether a colon, a <dt> or a <th> says so."""
    cell = run.cell
    return is_short_caption(run.text) and (
        run.text.endswith(":") or bool(run.inside("dt")) or (cell is not None and cell.tag == "th")
    )


def is_caption_of_keywords(text: str, keywords: Iterable[str]) -> bool:
    """Whether a text is some known words that stand in it, and little else.

    >>> is_caption_of_keywords("Date of birth", ["birth"]), is_caption_of_keywords("Born at sea off Chile", ["Born"])
    (True, False)
    """
    covered = sum(map(len, keywords))
    return bool(covered) and len(text) < SHORT_CAPTION and sum(map(str.isalpha, text)) <= 2 * covered + 4


def words_before(source: str, offset: int) -> str:
    """The last words before an offset, whether a caption or not. Profiles store them, so their spelling is fixed."""
    texts = map(visible_text, reversed(_WORDED_RUN.findall(source[max(0, offset - NEAR) : offset])))
    return next((text for text in texts if re.search(r"[^\W\d_]{3}", text)), "").lower().replace("|", "")[-30:]

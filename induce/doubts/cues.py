"""A cue is the caption or tag before a field's values. The word after it says what a rule should have read there."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import turbohtml

from induce.pages.captions import NEAR, SHORT_CAPTION
from induce.records import Located

_WORD = re.compile(r"\w+")
_CAPTION = re.compile(r"(?:^|(?<=>))[^<>]*[^\W\d_]{3}[^<>]*")
_CLASSED_TAG = re.compile(r"<\w+ [^<>]{0,40}?\b(?:class|itemprop)=[^<>\d]{1,60}>")
_LEAD_IN = re.compile(r"(?:\b[^\W\d_]{4,} |</?\w+>\s?<\w+>|<\w+>)(?=(?:\s|<[^<>]*>)*\Z)", re.IGNORECASE)
_FOLLOWER = re.compile(r"(?:<[^<>]{0,2000}+>|&nbsp;|[^\w<&]++){0,100}+((?:\w++|&#?\w++;){0,20})")
_VALUES_SEEN = 10
_CUES_TRIED = 6
_TELLING = 0.8
_EXACT = 0.95

Placed = tuple[str, list[Located]]


def first_words(texts: Iterable[str]) -> list[str]:
    return [word[0] for word in map(_WORD.search, texts) if word]


def words_after(cue: str, source: str, most: int | None = None) -> list[str]:
    """
    >>> words_after("Born:", "<dt>Born:<dd><b>K&ouml;ln</b>, 1821 <dt>Born: 4 May")
    ['Köln', '4']
    """
    words: list[str] = []
    at = source.find(cue)
    while at >= 0 and (found := _FOLLOWER.match(source, at + len(cue))):
        words += first_words([turbohtml.unescape(word)]) if "&" in (word := found[1]) else [word] * bool(word)
        at = -1 if len(words) == most else source.find(cue, found.end())
    return words


def best_cue(pages: list[Placed], known: list[tuple[str, list[str]]]) -> str:
    """From each page's source and the field's values on it: as read, and as known to be right.

    A cue must tell the known pages exactly. Elsewhere it may promise more than was read, which is what it is for.
    """
    candidates: Counter[str] = Counter()
    for source, values in pages:
        for start, _ in (value.span for value in values[:_VALUES_SEEN]):
            before = source[max(0, start - NEAR) : start]
            captions = [text.strip()[-SHORT_CAPTION:] for text in _CAPTION.findall(before)[-1:]]
            candidates.update(captions + _CLASSED_TAG.findall(before)[-1:] + _LEAD_IN.findall(before[-200:]))

    def overlap(cue: str, some: Sequence[tuple[str, Sequence[str]]]) -> tuple[float, float]:
        """The share of the values that the cue tells, and of its words that were read."""
        pairs = [(Counter(words_after(cue, source)), Counter(first_words(values))) for source, values in some]
        both = sum((cued & read).total() for cued, read in pairs)
        return both / (sum(read.total() for _, read in pairs) or 1), both / (
            sum(cued.total() for cued, _ in pairs) or 1
        )

    tried = [cue for cue, _ in candidates.most_common(_CUES_TRIED) if cue.isprintable()]
    shares = {cue: overlap(cue, pages) for cue in tried if min(overlap(cue, known)) >= _EXACT}
    # A caption outlasts a redesign, and shows when rows have changed places.
    return max(
        (cue for cue in shares if shares[cue][0] >= _TELLING), key=lambda cue: (cue[0] != "<", *shares[cue]), default=""
    )

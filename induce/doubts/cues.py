"""A cue is the caption or tag before a field's values. The word after it says what a rule should have read there."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import turbohtml

from induce.pages.captions import NEAR, SHORT_CAPTION
from induce.records import Located

_WORD = re.compile(r"\w+")
_CAPTION = re.compile(r"(?:^|(?<=>))[^<>]*[^\W\d_]{3}[^<>]*")
_CLASSED_TAG = re.compile(r"<\w+ [^<>]{0,40}?\b(?:class|itemprop)=[^<>\d]{1,60}>")
_FOLLOWER = r"(?:<[^<>]{0,2000}>|&nbsp;|[^\w<&]){0,200}+((?:\w|&#?\w+;){0,80})"
_VALUES_SEEN = 10
_CUES_TRIED = 4
# The F1 of a cue's words against the values' first words, below which it says nothing.
_TELLING = 0.8


def first_words(texts: Iterable[str]) -> list[str]:
    return [word[0] for word in map(_WORD.search, texts) if word]


@lru_cache(maxsize=4096)
def _finder(cue: str) -> re.Pattern[str]:
    return re.compile(re.escape(cue) + _FOLLOWER)


def words_after(cue: str, source: str) -> list[str]:
    """
    >>> words_after("Born:", "<dt>Born:<dd><b>K&ouml;ln</b>, 1821 <dt>Born: 4 May")
    ['Köln', '4']
    """
    if (start := source.find(cue)) < 0:
        return []
    found = _finder(cue).findall(source, start)
    return first_words(turbohtml.unescape(word) if "&" in word else word for word in found)


def best_cue(pages: list[tuple[str, list[Located]]]) -> str:
    """From each page's source, and the field's values on it."""
    candidates: Counter[str] = Counter()
    for source, values in pages:
        for start, _ in (value.span for value in values[:_VALUES_SEEN]):
            before = source[max(0, start - NEAR) : start]
            captions = [text.strip()[-SHORT_CAPTION:] for text in _CAPTION.findall(before)[-1:]]
            candidates.update(captions + _CLASSED_TAG.findall(before)[-1:])

    def f1(cue: str) -> float:
        pairs = [(Counter(words_after(cue, source)), Counter(first_words(values))) for source, values in pages]
        return 2 * sum((a & b).total() for a, b in pairs) / max(1, sum(a.total() + b.total() for a, b in pairs))

    scores = {cue: f1(cue) for cue, count in candidates.most_common(_CUES_TRIED) if count > 1 and cue.isprintable()}
    # A caption outlasts a redesign, and shows when rows have changed places.
    telling = [cue for cue in scores if scores[cue] >= _TELLING]
    return max(telling, key=lambda cue: (scores[cue], cue[0] != "<"), default="")

"""Anchors on the template's words in prose, and on comments."""

import re
from collections.abc import Iterator

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.expressions import MAX_LITERAL, bounded, literal
from induce.pages.document import Document
from induce.pages.template import Template
from induce.pages.text import UNSPACED, Token

_WORD = re.compile(rf"[{UNSPACED}]|(?<![&\w])[^\W\d_{UNSPACED}]+")
_REACH = 200
_WORDS_TRIED = 5


def word_anchors(template: Template, document: Document, token: Token, offset: int) -> Iterator[PlacedAnchor]:
    """One or two of the template's words in the sentence before a place, such as "was born"."""
    words = list(_WORD.finditer(document.source, max(token.start, offset - _REACH), min(offset, token.end)))
    known = [index for index, word in enumerate(words) if template.has_word(word[0])][-_WORDS_TRIED:]
    for distance, last in enumerate(reversed(known)):
        for first in (last, last - 1):
            # With its colon, the word is a caption, and is offered as one.
            if first in known and not document.source.startswith(":", words[last].end()):
                start, end = words[first].start(), words[last].end()
                text = document.source[start:end]
                cost = 1.1 + 0.05 * distance + 0.4 * (len(text) < 4) + 0.1 * (last - first)
                yield PlacedAnchor(Anchor(Kind.WORD, text), bounded(literal(text), text), start, end, cost)


def comment_anchors(document: Document, token: Token) -> Iterator[PlacedAnchor]:
    if token.end - token.start < MAX_LITERAL and (text := document.source[token.start : token.end]).startswith("<!--"):
        yield PlacedAnchor(Anchor(Kind.COMMENT, text[4:-3].strip()), literal(text), token.start, token.end, 1.3)

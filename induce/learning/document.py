"""A page as the learner reads it: tokens, elements, and where a value stands."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import turbohtml

from induce.pages import Page, Span
from induce.pages.dom import Dom, attributes
from induce.pages.text import MARKUP, attribute_text, characters

COMMENT = "!"
MAX_OCCURRENCES = 60

_WIDE = re.compile(r"[^\x00-\xff]")
_CLASS = re.compile(r"""\sclass\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE)


def squeeze(text: str) -> str:
    """The form in which values are compared: people do not type white space or accents as pages do."""
    return unicodedata.normalize("NFD", "".join(text.split()))


def _stand_in(character: str) -> str:
    return "\xa0" if character.isspace() else "0" if character.isdecimal() else "ª" if character.isalnum() else "\x7f"


class Token(NamedTuple):
    start: int
    end: int
    tag: str
    """Such as "td" or "/td", COMMENT for other markup, or empty for text."""
    text: str = ""


class Document:
    def __init__(self, page: Page) -> None:
        self.name = page.name
        self.source = page.source

    def __repr__(self) -> str:
        return self.name

    @property
    def whole(self) -> "Part":
        return self, 0, len(self.source)

    @cached_property
    def latin1(self) -> bytes:
        """The source, with each character beyond Latin-1 replaced by one that expressions class alike."""
        return _WIDE.sub(lambda wide: _stand_in(wide[0]), self.source).encode("latin-1")

    @cached_property
    def dom(self) -> Dom:
        return Dom(self.source)

    @cached_property
    def tokens(self) -> list[Token]:
        """Tags, comments and the runs of text that are not blank."""
        tokens: list[Token] = []
        at = 0
        for markup in (*MARKUP.finditer(self.source), None):
            start, end = markup.span() if markup else (len(self.source), 0)
            if at < start and (text := " ".join(turbohtml.unescape(self.source[at:start]).split())):
                tokens.append(Token(at, start, "", text))
            if markup:
                slash = "/" if self.source[start + 1] == "/" else ""
                tokens.append(Token(start, end, slash + markup[1].lower() if markup[1] else COMMENT))
            at = end
        return tokens

    @cached_property
    def _token_starts(self) -> list[int]:
        return [token.start for token in self.tokens]

    def index_at(self, offset: int) -> int:
        """The index of the first token that ends after an offset."""
        index = bisect_right(self._token_starts, offset) - 1
        return index if index >= 0 and self.tokens[index].end > offset else index + 1

    def tokens_in(self, start: int, end: int) -> list[Token]:
        """The tokens that overlap a span."""
        return self.tokens[self.index_at(start) : bisect_left(self._token_starts, end)]

    @cached_property
    def texts(self) -> list[Token]:
        return [token for token in self.tokens if not token.tag]

    @cached_property
    def text_starts(self) -> list[int]:
        return [token.start for token in self.texts]

    def classes(self, start: int, end: int) -> str:
        """The class attribute of the start tag between two offsets."""
        found = _CLASS.search(self.source, start, end)
        return found[found.lastindex or 0] if found else ""

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        runs = [squeeze(token.text) for token in self.texts]
        return "".join(runs), [0, *accumulate(map(len, runs))]

    @cached_property
    def _character_spans(self) -> dict[int, list[Span]]:
        return {}

    def _source_of(self, position: int) -> Span:
        """The source span of a character of the squeezed text."""
        offsets = self._squeezed[1]
        index = bisect_right(offsets, position) - 1
        if index not in self._character_spans:
            decoded = characters(self.source, self.texts[index][:2])
            self._character_spans[index] = [(start, end) for letter, start, end in decoded for _ in squeeze(letter)]
        spans = self._character_spans[index]
        return spans[min(position - offsets[index], len(spans) - 1)]

    def find(self, value: str, start: int, end: int, limit: int = MAX_OCCURRENCES, whole: bool = False) -> list[Span]:
        """Where a reader sees a value within a span. With `whole`, parts of words do not count."""
        flat, offsets = self._squeezed
        wanted = squeeze(value)
        at = offsets[max(0, bisect_right(self.text_starts, start) - 1)]
        stop = offsets[bisect_left(self.text_starts, end)]
        found: list[Span] = []
        while wanted and len(found) < limit and (at := flat.find(wanted, at, stop)) >= 0:
            span = self._source_of(at)[0], self._source_of(at + len(wanted) - 1)[1]
            if start <= span[0] and span[1] <= end and not (whole and any(map(self.cuts_word, span))):
                found.append(span)
            at += 1
        return found

    def in_tag(self, start: int, end: int) -> bool:
        index = self.index_at(start)
        token = self.tokens[index] if index < len(self.tokens) else None
        return bool(token and token.tag and token.start < start and end < token.end)

    def cuts_word(self, offset: int) -> bool:
        pair = self.source[max(0, offset - 1) : offset + 1]
        return len(pair) == 2 and (pair.isalpha() or pair.isdigit())

    @cached_property
    def _attribute_values(self) -> dict[str, list[Span]]:
        values: dict[str, list[Span]] = {}
        for token in self.tokens:
            if token.tag not in ("", COMMENT):
                for attribute in attributes(self.source, token.start, token.end):
                    text = squeeze(attribute_text(attribute.value))
                    values.setdefault(text, []).append((attribute.value_start, attribute.value_end))
        return values

    def find_attribute(self, value: str, start: int, end: int) -> list[Span]:
        """Where a value is the whole of an attribute within a span."""
        spans = self._attribute_values.get(squeeze(value), [])
        return [span for span in spans if start <= span[0] and span[1] <= end][:MAX_OCCURRENCES]


Part = tuple[Document, int, int]
"""A span of a page: what one pattern hands to the next."""


def holds(part: Part | None, span: Span) -> bool:
    return part is not None and part[1] <= span[0] and span[1] <= part[2]

"""Descriptions of a part, by which a rule's output on a new page is compared with the examples."""

import math
import re
from functools import lru_cache
from itertools import islice, pairwise

from induce.learning.document import Document, Part, Token
from induce.learning.site import Site, caption_key
from induce.learning.tables import column_header
from induce.pages.dom import Element
from induce.pages.text import BREAKS

PLACE_TRAITS = ("tags", "classes", "near_classes", "caption", "column", "left", "far_left", "right", "far_right")
MARKUP_TRAITS = ("breaks", "inner_tags", "whole_start", "whole_end", "splits")
TEXT_TRAITS = ("digits", "letters", "first", "last", "shape", "brackets")
TRAITS = PLACE_TRAITS + MARKUP_TRAITS + TEXT_TRAITS

_INLINE_STYLE = frozenset(["a", "b", "big", "em", "font", "i", "small", "strong", "u"])
_DIGITS = re.compile(r"\d+")
_PIECES = re.compile(r"\d+|[^\W\d]+|\S")
_EDGE = re.compile(r"\d+|[^\W\d]+|[^\s\w]")


def _kind(piece: str) -> str:
    if piece[0].isdigit():
        return "9999" if len(piece) == 4 else "9"
    if piece[0].isalpha():
        return "a" if piece.islower() else "A"
    return piece


@lru_cache(maxsize=50_000)
def shape(text: str) -> tuple[str, ...]:
    """The kinds of a text's words and marks, with runs of one kind counted once."""
    kinds = [_kind(piece) for piece in _PIECES.findall(text[:200])]
    return tuple(kind for index, kind in enumerate(kinds) if not index or kind != kinds[index - 1])


@lru_cache(maxsize=50_000)
def fingerprint(text: str) -> frozenset[object]:
    """A text's words and the pairs in its shape, for measuring how alike two values are."""
    kinds = ("^", *shape(text), "$")
    return frozenset((*kinds, *pairwise(kinds)))


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    return frozenset(piece for piece in _PIECES.findall(text[:200]) if piece[0].isalpha())


@lru_cache(maxsize=50_000)
def text_traits(text: str) -> tuple[object, ...]:
    kinds = shape(text) or ("",)
    first, last = (kind[:1].lower() for kind in (kinds[0], _kind(text[-1:] or " ")))
    has_letters = "a" in kinds or "A" in kinds
    return "9" in kinds or "9999" in kinds, has_letters, first, last, kinds[:6], frozenset(kinds) & set("[]<>|:=")


@lru_cache(maxsize=50_000)
def resemblance(anchor: str, field: str) -> float:
    """The share of the words in a caption, class or id that are in a field's name too."""
    stems = [word[:5] for word in re.findall(r"[^\W\d_]{4,}", field.lower())]
    parts = re.findall(r"[A-Z]+[a-z]*|[a-z]+", anchor)
    return sum(any(stem in part.lower() for stem in stems) for part in parts) / max(1, len(parts))


def surprise(values: list[object]) -> tuple[frozenset[object], float]:
    """The values seen, and how surprising another would be: more so, the more the examples agree."""
    seen = frozenset(values)
    return seen, math.log((min(len(values), 12) + 1) / min(len(seen), 12))


class Traits:
    """Computes and remembers the traits of parts of one site."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._starts: dict[tuple[Document, int], tuple[object, ...]] = {}
        self._paths: dict[Element | None, tuple[tuple[str, ...], tuple[str, ...]]] = {None: ((), ())}
        self._parts: dict[Part, tuple[object, ...]] = {}

    def of(self, part: Part) -> tuple[object, ...]:
        """A value for each of TRAITS."""
        if part not in self._parts:
            self._parts[part] = self._describe(part)
        return self._parts[part]

    def is_in_title(self, part: Part) -> bool:
        holder = part[0].dom.around(part[1], part[1] + 1)
        return holder is not None and holder.tag == "title"

    def _describe(self, part: Part) -> tuple[object, ...]:
        document, start, end = part
        tokens = document.tokens_in(start, end)
        texts = [
            index
            for index, token in enumerate(tokens[:400])
            if not token.tag and (start <= token.start < token.end <= end or self._clipped(token, part))
        ]
        # Tags at the edges of a value change nothing that a reader sees.
        tokens = tokens[texts[0] : texts[-1] + 1] if texts else tokens[:1]
        start, end = (max(start, tokens[0].start), min(end, tokens[-1].end)) if tokens else (start, end)
        inner = frozenset(token.tag.lstrip("/") for token in tokens if token.tag) if texts else frozenset()
        after = self._beside(document, end, 1)
        before = self._beside(document, start, -1)
        splits = any(document.cuts_word(edge) or self._inside_tag(document, edge) for edge in part[1:])
        markup = bool(inner & BREAKS), inner - _INLINE_STYLE or bool(inner), before[0][:1] == "<", after[0][:1] == "<"
        place = (*self.at(document, start), before[0], before, after[0], after)
        return (*place, *markup, splits, *text_traits(self.site.text((document, start, end))))

    def _clipped(self, token: Token, part: Part) -> str:
        return self.site.text((part[0], max(token.start, part[1]), min(token.end, part[2])))

    def _inside_tag(self, document: Document, offset: int) -> bool:
        return any(token.tag and token.start < offset for token in document.tokens_in(offset, offset))

    def path(self, element: Element | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The tags and the classes of an element and its ancestors, without those that only style text."""
        if element not in self._paths:
            for link in reversed([e for e in element.lineage() if e not in self._paths] if element else []):
                tags, classes = self._paths[link.parent]
                if link.tag not in _INLINE_STYLE:
                    tags, classes = (
                        (link.tag, *tags[:40]),
                        (_DIGITS.sub("", link.classes.strip().partition(" ")[0]), *classes[:11]),
                    )
                self._paths[link] = tags, classes
        return self._paths[element]

    def at(self, document: Document, offset: int) -> tuple[object, ...]:
        """The traits that depend only on where a part starts."""
        if (document, offset) not in self._starts:
            holder = document.dom.around(offset, offset + 1)
            tags, classes = self.path(holder)
            captions = islice(self.site.captions_before(document, offset), 1)
            self._starts[document, offset] = (
                tags,
                classes,
                classes[:2],
                tuple(caption_key(caption) for _, caption in captions),
                column_header(self.site, document, holder) if "td" in tags[:4] else "",
            )
        return self._starts[document, offset]

    def _beside(self, document: Document, offset: int, direction: int) -> tuple[str, ...]:
        """The next three tags or words in one direction."""
        found: list[str] = []
        index = document.index_at(offset if direction > 0 else offset - 1)
        if direction < 0 and (index == len(document.tokens) or document.tokens[index].start >= offset):
            index -= 1
        while len(found) < 3 and 0 <= index < len(document.tokens):
            token = document.tokens[index]
            index += direction
            if token.tag:
                found.append(f"<{token.tag} {_DIGITS.sub('', document.classes(token.start, token.end))}")
                continue
            span = (max(offset, token.start), token.end) if direction > 0 else (token.start, min(offset, token.end))
            pieces = _EDGE.findall(self.site.text((document, *span)))[::direction][:3]
            found += [
                piece if piece.isalpha() and self.site.is_template_word(piece) else _kind(piece) for piece in pieces
            ]
        return tuple(found[:3]) or ("",)

"""Where a fragment stands, by which a rule's reading of a new page is compared with the examples."""

import math
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from induce.learning.reader import Reader
from induce.learning.score.shapes import PIECES, kind_of, text_traits
from induce.pages.captions import caption_key
from induce.pages.document import Document, Fragment
from induce.pages.dom import Element
from induce.pages.tables import CELLS
from induce.pages.template import Template
from induce.pages.text import BREAKS, Token

_INLINE_STYLE = frozenset(["a", "b", "big", "em", "font", "i", "small", "strong", "u"])
_DIGITS = re.compile(r"\d+")
_FOOTNOTE = re.compile(r"\s*\[\d{1,3}\]")
_WORDED = re.compile(r"\w")
_NEIGHBOURS_SEEN = 3
_CELLS_SEEN = 4
_TOKENS_READ = 400
# More examples than this make another value no more surprising.
_CONVINCING = 12


class Path(NamedTuple):
    """An element and its ancestors from the nearest, without those that only style text."""

    tags: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()


class Place(NamedTuple):
    """The traits that depend only on where a fragment starts."""

    tags: tuple[str, ...]
    classes: tuple[str, ...]
    near_classes: tuple[str, ...]
    caption: str | None
    column: str
    slots: tuple[int, ...]
    """Where each of the nearest cells around it stands in its row."""


class Traits(NamedTuple):
    tags: tuple[str, ...]
    classes: tuple[str, ...]
    near_classes: tuple[str, ...]
    caption: str | None
    column: str
    slots: tuple[int, ...]
    previous: str
    """The caption that stands directly before it, if one does."""
    left: str
    """The tag, word or kind of word before it."""
    far_left: tuple[str, ...]
    right: str
    far_right: tuple[str, ...]
    breaks: bool
    inner_tags: frozenset[str] | bool
    """The tags in it. If they only style text, just that there are some."""
    whole_start: bool
    """Whether it starts where a run of text does."""
    whole_end: bool
    opens_block: bool
    """Whether no word stands before it in its paragraph or cell."""
    ends_block: bool
    splits: bool
    """Whether it starts or ends inside a word or a tag."""
    digits: bool

    @property
    def start(self) -> tuple[object, ...]:
        return self.tags, self.classes, self.caption, self.column, self.left


START_TRAITS = (*Place._fields, "previous", "left", "far_left")
VALUE_TRAITS = (
    *START_TRAITS,
    *("right", "far_right", "breaks", "inner_tags", "whole_start", "whole_end", "opens_block", "ends_block", "splits"),
)


class Usual(NamedTuple):
    """The values that a trait has on the examples, and how surprising another is: the more so, the more they agree."""

    seen: frozenset[object]
    surprise: float

    @classmethod
    def of(cls, values: list[object]) -> "Usual":
        seen = frozenset(values)
        return cls(seen, math.log((min(len(values), _CONVINCING) + 1) / min(len(seen), _CONVINCING)))


def usual_traits(examples: Iterable[object], names: Iterable[str]) -> dict[str, Usual]:
    described = list(examples)
    return {name: Usual.of([getattr(one, name) for one in described]) for name in names if described}


def surprises(traits: object, usual: dict[str, Usual]) -> dict[str, float]:
    """The traits that no example has, each with how surprising it is."""
    return {name: surprise for name, (seen, surprise) in usual.items() if getattr(traits, name) not in seen}


def likeness(one: Traits, other: Traits) -> float:
    """How alike two places are. What names a value counts most, then the elements around it, then its neighbours."""
    return (
        3.0 * ((one.caption == other.caption) + (one.column == other.column))
        + 2.0 * (one.tags == other.tags)
        + 1.5 * ((one.near_classes == other.near_classes) + (one.left == other.left))
        + 1.0 * (one.far_left == other.far_left)
        + 0.5
        * ((one.right == other.right) + (one.whole_start == other.whole_start) + (one.whole_end == other.whole_end))
    )


class Describer:
    """Computes and remembers the traits of the fragments of one site."""

    def __init__(self, template: Template, reader: Reader) -> None:
        self.template = template
        self.reader = reader
        self.traits = cache(self._traits)
        self.place = cache(self._place)
        self.tags_at = cache(self._tags_at)
        self._slots = cache(self._slots_of)
        self._paths: dict[Element | None, Path] = {None: Path()}
        self._distinct_paths: dict[Path, Path] = {}

    def path(self, element: Element | None) -> Path:
        if element not in self._paths:
            for link in reversed([one for one in element.lineage() if one not in self._paths] if element else []):
                path = self._paths[link.parent]
                if link.tag not in _INLINE_STYLE:
                    first_class = _DIGITS.sub("", link.classes.strip().partition(" ")[0])
                    path = Path((link.tag, *path.tags[:40]), (first_class, *path.classes[:11]))
                self._paths[link] = self._distinct_paths.setdefault(path, path)
        return self._paths[element]

    def _tags_at(self, fragment: Fragment) -> tuple[str, ...]:
        return self.path(fragment.document.dom.around(fragment.start, fragment.start + 1)).tags

    def _place(self, document: Document, offset: int) -> Place:
        holder = document.dom.around(offset, offset + 1)
        tags, classes = self.path(holder)
        caption = next(self.template.captions_before(document, offset), None)
        cell = holder.nearest(*CELLS) if holder and "td" in tags[:4] else None
        table = document.table_of(cell)
        column = caption_key(table.header_of(cell)) if table and cell else ""
        named = caption_key(caption.text) if caption else None
        return Place(tags, classes, classes[:2], named, column, self._slots(document, cell))

    def _slots_of(self, document: Document, cell: Element | None) -> tuple[int, ...]:
        table = document.table_of(cell)
        if not (cell and cell.parent and table and cell in (row := table.cells_of(cell.parent))):
            return ()
        return (row.index(cell), *self._slots(document, cell.parent.nearest(*CELLS)))[:_CELLS_SEEN]

    def _previous(self, document: Document, offset: int) -> str:
        caption = next(self.template.captions_before(document, offset, reach=1), None)
        return caption_key(caption.text) if caption else ""

    def _has_words(self, gap: Fragment) -> bool:
        tokens = (token for token in gap.document.tokens_in(gap.start, gap.end, _TOKENS_READ) if not token.tag)
        texts = (self.reader.text(gap.at(max(gap.start, one.start), min(gap.end, one.end))) for one in tokens)
        return gap.size > 0 and any(map(_WORDED.search, texts))

    def _traits(self, fragment: Fragment) -> Traits:
        document, start, end = fragment
        tokens = document.tokens_in(start, end, _TOKENS_READ)
        texts = [index for index, token in enumerate(tokens) if not token.tag and self._shows(token, fragment)]
        # Tags at the edges of a value change nothing that a reader sees.
        tokens = tokens[texts[0] : texts[-1] + 1] if texts else tokens[:1]
        start, end = (max(start, tokens[0].start), min(end, tokens[-1].end)) if tokens else (start, end)
        inner = frozenset(token.tag.lstrip("/") for token in tokens if token.tag) if texts else frozenset()
        # A value is as whole before its footnote's number as it would be with none.
        beyond = footnote.end() if (footnote := _FOOTNOTE.match(document.source, end)) else end
        before, after = self._beside(document, start, -1), self._beside(document, beyond, 1)
        holder = document.dom.around(start, end)
        block = next((one for one in holder.lineage() if one.tag in BREAKS), None) if holder else None
        return Traits(
            *self.place(document, start),
            previous=self._previous(document, start),
            opens_block=not (block and self._has_words(fragment.at(block.inner_start, start))),
            ends_block=not (block and self._has_words(fragment.at(beyond, block.inner_end))),
            left=before[0],
            far_left=before,
            right=after[0],
            far_right=after,
            breaks=bool(inner & BREAKS),
            inner_tags=inner - _INLINE_STYLE or bool(inner),
            whole_start=before[0].startswith("<"),
            whole_end=after[0].startswith("<"),
            splits=any(document.cuts_word(edge) or _is_inside_tag(document, edge) for edge in fragment.span),
            digits=text_traits(self.reader.text(fragment.at(start, end))).digits,
        )

    def _shows(self, token: Token, fragment: Fragment) -> bool:
        if fragment.start <= token.start and token.end <= fragment.end:
            return True
        return bool(self.reader.text(fragment.at(max(token.start, fragment.start), min(token.end, fragment.end))))

    def _beside(self, document: Document, offset: int, direction: int) -> tuple[str, ...]:
        """The next few tags or words in one direction. A word that is data gives only its kind."""
        found: list[str] = []
        index = document.index_at(offset if direction > 0 else offset - 1)
        if direction < 0 and (index == len(document.tokens) or document.tokens[index].start >= offset):
            index -= 1
        while len(found) < _NEIGHBOURS_SEEN and 0 <= index < len(document.tokens):
            token = document.tokens[index]
            index += direction
            if token.tag:
                found.append(f"<{token.tag} {_DIGITS.sub('', document.classes(token).partition(' ')[0])}")
                continue
            span = (max(offset, token.start), token.end) if direction > 0 else (token.start, min(offset, token.end))
            pieces = PIECES.findall(self.reader.text(Fragment(document, *span)))[::direction][:_NEIGHBOURS_SEEN]
            found += [one if one.isalpha() and self.template.has_word(one) else kind_of(one) for one in pieces]
        return tuple(found[:_NEIGHBOURS_SEEN]) or ("",)


def _is_inside_tag(document: Document, offset: int) -> bool:
    token = document.token_at(offset)
    return bool(token and token.tag and token.start < offset)

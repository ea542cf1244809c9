"""What a site's pages have in common, which tells its template from its data."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from math import inf
from typing import NamedTuple

from induce.pages.captions import (
    MAX_CAPTION,
    WORD,
    caption_key,
    is_marked_as_caption,
    is_short_caption,
    leading_caption,
    without_numbers,
)
from induce.pages.document import Document, Fragment, Run
from induce.pages.text import Token

# Fewer pages than this share too much by chance for any text to be called constant.
_PAGES_FOR_CONSTANT_TEXT = 4
_NEARLY_ALL = 0.95
_MANY = 0.3
_TEXTS_ORDERED = 30
# A caption that is also a menu's word seems to swap with a few others.
_SWAPPED = 0.25
_CODE = re.compile(r"[A-Za-z]\d+[A-Za-z]|\b[A-Z]{2,}\d{2,}\b")
# A text that one page repeats this often, as a list repeats its captions, counts as being on two.
_FILLS_A_PAGE = 5


class Caption(NamedTuple):
    text: str
    token: Token
    """The run of text that it is, or that it opens."""


class Template:
    """`values` are known to be data, and `captions` to be captions."""

    def __init__(
        self, documents: Iterable[Document] = (), values: Iterable[str] = (), captions: Iterable[str] = ()
    ) -> None:
        self.documents = list(documents)
        distinct = set(values)
        self._value_keys = {caption_key(value) for value in distinct}
        self._value_words = {word.lower() for value in distinct for word in WORD.findall(value) if not word.islower()}
        self._stated_captions = frozenset(captions)
        self._captions: dict[str, str | None] = {}

    @cached_property
    def pages_with_mark(self) -> Counter[str]:
        return Counter(mark for document in self.documents for mark in document.marks)

    @cached_property
    def pages_with_joint(self) -> Counter[str]:
        return Counter(joint for document in self.documents for joint in document.joints)

    @cached_property
    def _distinct_documents(self) -> list[Document]:
        return list({document.source: document for document in self.documents}.values())

    @cached_property
    def _pages_with_text(self) -> Counter[str]:
        pages = ({token.text for token in document.texts} for document in self._distinct_documents)
        return Counter(text for texts in pages for text in {*texts, *map(leading_caption, texts)} if text)

    def _texts_on(self, share: float, fewest: int) -> frozenset[str]:
        count = len(self._distinct_documents)
        counted = self._pages_with_text.items() if count >= _PAGES_FOR_CONSTANT_TEXT else ()
        return frozenset(text for text, pages in counted if pages >= max(fewest, share * count))

    @cached_property
    def constant_texts(self) -> frozenset[str]:
        """The texts that nearly every page has."""
        return self._texts_on(_NEARLY_ALL, 0)

    @cached_property
    def common_texts(self) -> frozenset[str]:
        """The texts that many pages have. One with a long number, such as a common year, is data all the same."""
        return self._stated_captions | {text for text in self._texts_on(_MANY, 3) if not re.search(r"\d\d", text)}

    def keeps_order(self, texts: Sequence[str]) -> bool:
        """Whether the pages have these texts in this order, as they do captions. Common names come in any."""
        pairs = list(combinations(texts[:_TEXTS_ORDERED], 2))
        swapped = set()
        for document in self._distinct_documents:
            first = {token.text: token.start for token in reversed(document.texts)}
            swapped |= {(one, other) for one, other in pairs if first.get(one, -1) > first.get(other, inf)}
        return len(swapped) <= _SWAPPED * len(pairs)

    @cached_property
    def _keys_by_page(self) -> list[Counter[str]]:
        pages = []
        for document in self.documents:
            texts = [token.text for token in document.texts]
            leading = [found for text in texts if (found := leading_caption(text)) and found != text]
            pages.append(Counter(caption_key(text) for text in texts + leading if len(text) <= MAX_CAPTION))
        return pages

    def keys_on(self, document: Document) -> Container[str]:
        """The keys of the texts on one of the pages that may be captions."""
        return self._keys_by_page[self.documents.index(document)] if document in self.documents else ()

    @cached_property
    def pages_with_key(self) -> Counter[str]:
        """For each caption key, how many pages have it."""
        counts = ((key, count) for keys in self._keys_by_page for key, count in keys.items())
        return Counter(key for key, count in counts for _ in range(2 if count >= _FILLS_A_PAGE else 1))

    def share(self, caption: str) -> float:
        """The share of the pages that have a caption."""
        return min(1.0, self.pages_with_key[caption_key(caption)] / len(self.documents))

    @cached_property
    def _pages_with_word(self) -> Counter[str]:
        texts = (" ".join(token.text for token in document.texts).lower() for document in self.documents)
        return Counter(word for text in texts for word in set(WORD.findall(text)))

    def has_word(self, word: str) -> bool:
        """Whether a word is the template's. Names recur too, so one with a capital must be on a tenth of the pages."""
        needed = max(min(len(self.documents), 2), 0 if word.islower() else len(self.documents) / 10)
        return word.lower() not in self._value_words and self._pages_with_word[word.lower()] >= needed

    def is_sure_caption(self, run: Run) -> bool:
        """Whether a run is a caption by its markup or by being common, which needs no known values to tell."""
        return is_marked_as_caption(run) or (run.text in self.common_texts and is_short_caption(run.text))

    def caption_in(self, text: str) -> str | None:
        """The text, or its start as in "Born: 1821", if that may be a caption: it recurs, and is unlike the values."""
        if text not in self._captions:
            self._captions[text] = next(filter(self._may_be_caption, (leading_caption(text), text)), None)
        return self._captions[text]

    def _may_be_caption(self, text: str) -> bool:
        if len(text) > MAX_CAPTION or not WORD.search(text) or (key := caption_key(text)) in self._value_keys:
            return False
        # A voucher's or an order's code makes a text that no other page will have.
        if _CODE.search(text) and self._pages_with_text[text] < 2:
            return False
        if text.endswith(":") or key in self._rare_captions:
            return True
        words = set(WORD.findall(key))
        is_like_data = len(words & self._value_words) * 2 >= len(words) or re.search(r"\d{3}", text)
        recurs = self.pages_with_key[key] >= min(len(self.documents), 2)
        return recurs and not (is_like_data and self.share(text) < 0.5)

    @cached_property
    def _rare_captions(self) -> set[str]:
        """Texts that stand, however seldom, in a kind of element that nearly always holds a caption."""
        slots: dict[str, Counter[str]] = {}
        for document in self.documents:
            for tag, token in pairwise(document.tokens):
                if not token.tag and tag.tag.isalnum():
                    slot = without_numbers(document.source[tag.start : tag.end])
                    if slot not in slots:
                        slots[slot] = Counter()
                    slots[slot][caption_key(token.text)] += 1
        found: set[str] = set()
        for keys in slots.values():
            common = [n for key, n in keys.items() if self.pages_with_key[key] > 2 and key not in self._value_keys]
            if len(common) > 2 and sum(common) > 0.85 * keys.total():
                found |= keys.keys()
        return found

    def captions_before(self, document: Document, offset: int, reach: int = 40) -> Iterator[Caption]:
        """The captions among the last `reach` runs of text before an offset, from the nearest."""
        last = bisect_left(document.text_starts, offset)
        for token in reversed(document.texts[max(0, last - reach) : last]):
            text = token.text if token.end <= offset else Fragment(document, token.start, offset).text
            if caption := self.caption_in(text):
                yield Caption(caption, token)

    @cached_property
    def _counted_keys(self) -> set[str]:
        texts = (token.text for document in self.documents for token in document.texts)
        return {caption_key(text) for text in texts if text.endswith(" 2")}

    def is_counted(self, caption: str) -> bool:
        """Whether some page follows a caption with a count, as in "Family 2"."""
        return caption_key(caption) in self._counted_keys

    def has_fixed_number(self, caption: str) -> bool:
        """Whether a caption's number is part of its name, as in "ISBN-13": the same on most pages, and no count."""
        numbers = re.findall(r"\d+", caption)
        if not numbers or numbers[-1] in ("1", "2"):
            return False
        pages = min(len(self._distinct_documents), self.pages_with_key[caption_key(caption)])
        return self._pages_with_text[caption] > 0.7 * pages

    def near_spellings(self, caption: str) -> list[str]:
        """Captions that differ in one letter at a word's end and never share a page, as for grammatical gender."""
        key = caption_key(caption)
        ends = [word.end() - 1 for word in WORD.finditer(key) if len(word[0]) > 3]
        return [
            other
            for other in self._keys_by_length.get(len(key), ())
            if other != key
            and any(other[:at] == key[:at] and other[at + 1 :] == key[at + 1 :] for at in ends)
            and not any(key in keys and other in keys for keys in self._keys_by_page)
        ]

    @cached_property
    def _keys_by_length(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for key in self.pages_with_key:
            found.setdefault(len(key), []).append(key)
        return found

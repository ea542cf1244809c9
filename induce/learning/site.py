"""What a site's pages have in common, which tells its template from its data."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from induce.learning.document import Document, Part, Token, squeeze
from induce.learning.steps import Chain, Matcher, Parts, Step
from induce.pages.text import attribute_text, visible_text

WORD = re.compile(r"[^\W\d_]+")
MAX_CAPTION = 60

_NUMBER = re.compile(r"\s*\d+")
_LEADING_CAPTION = re.compile(r"[^:]{1,40}:")


@lru_cache(maxsize=100_000)
def caption_key(text: str) -> str:
    """Captions that differ only in a number, such as "Family" and "Family 2", are one."""
    return _NUMBER.sub("", text).strip().lower()


class Site:
    """The pages to learn from, and a memory of what each expression finds in them."""

    def __init__(self, documents: list[Document], labelled_values: Iterable[str]) -> None:
        self.documents = documents
        values = set(labelled_values)
        self.value_keys = {caption_key(value) for value in values}
        self.value_words = {word.lower() for value in values for word in WORD.findall(value) if not word.islower()}
        self._matchers: dict[str, Matcher] = {}
        self._texts: dict[Part | None, str] = {None: ""}
        self._squeezed: dict[Part | None, str] = {None: ""}
        self._captions: dict[str, str | None] = {}

    @cached_property
    def _keys_by_page(self) -> list[Counter[str]]:
        pages = []
        for document in self.documents:
            texts = [token.text for token in document.texts]
            leading = [found[0] for text in texts if (found := _LEADING_CAPTION.match(text)) and found[0] != text]
            pages.append(Counter(caption_key(text) for text in texts + leading if len(text) <= MAX_CAPTION))
        return pages

    @cached_property
    def pages_with(self) -> Counter[str]:
        """For each caption key, how many pages have it. One that fills a single page counts as on two."""
        return Counter(key for keys in self._keys_by_page for key, n in keys.items() for _ in range(1 + (n > 4)))

    @cached_property
    def numbered_captions(self) -> set[str]:
        """The keys of captions that some page follows with a count."""
        texts = (token.text for document in self.documents for token in document.texts)
        return {caption_key(text) for text in texts if text.endswith(" 2")}

    @cached_property
    def _pages_with_word(self) -> Counter[str]:
        texts = (" ".join(token.text for token in document.texts).lower() for document in self.documents)
        return Counter(word for text in texts for word in set(WORD.findall(text)))

    @cached_property
    def _pages_with_text(self) -> Counter[str]:
        texts = ({token.text for token in document.texts} for document in self.documents)
        return Counter(text for some in texts for text in {*some, *(text.partition(":")[0] + ":" for text in some)})

    def has_fixed_number(self, caption: str) -> bool:
        """Whether a caption's number is the same on most pages that have the caption, and is not a count."""
        numbers = re.findall(r"\d+", caption)
        is_common = self._pages_with_text[caption] > 0.7 * min(
            len(self.documents), self.pages_with[caption_key(caption)]
        )
        return bool(numbers) and numbers[-1] not in ("1", "2") and is_common

    def share(self, caption: str) -> float:
        return min(1.0, self.pages_with[caption_key(caption)] / len(self.documents))

    def caption_in(self, text: str) -> str | None:
        """The text, or its start as in "Born: 1821", if that belongs to the template."""
        if text not in self._captions:
            leading = _LEADING_CAPTION.match(text)
            options = [leading[0], text] if leading else [text]
            self._captions[text] = next(filter(self._is_caption, options), None)
        return self._captions[text]

    def _is_caption(self, text: str) -> bool:
        if len(text) > MAX_CAPTION or not WORD.search(text) or (key := caption_key(text)) in self.value_keys:
            return False
        if text.endswith(":") or key in self._rare_captions:
            return True
        words = set(WORD.findall(key))
        is_data = len(words & self.value_words) * 2 >= len(words) or re.search(r"\d{3}", text)
        return self.pages_with[key] >= min(len(self.documents), 2) and not (is_data and self.share(text) < 0.5)

    @cached_property
    def _rare_captions(self) -> set[str]:
        """Texts that stand, however seldom, in a kind of element that nearly always holds a caption."""
        slots: dict[str, Counter[str]] = {}
        for document in self.documents:
            for tag, token in pairwise(document.tokens):
                if not token.tag and tag.tag.isalnum():
                    slot = _NUMBER.sub("", document.source[tag.start : tag.end])
                    slots.setdefault(slot, Counter())[caption_key(token.text)] += 1
        found: set[str] = set()
        for keys in slots.values():
            common = [count for key, count in keys.items() if self.pages_with[key] > 2 and key not in self.value_keys]
            if len(common) > 2 and sum(common) > 0.85 * keys.total():
                found |= keys.keys()
        return found

    def is_template_word(self, word: str) -> bool:
        needed = max(min(len(self.documents), 2), 0 if word.islower() else len(self.documents) / 10)
        return word.lower() not in self.value_words and self._pages_with_word[word.lower()] >= needed

    def captions_before(self, document: Document, offset: int, reach: int = 40) -> Iterator[tuple[Token, str]]:
        """The captions that end before an offset, from the nearest."""
        last = bisect_left(document.text_starts, offset)
        for token in reversed(document.texts[max(0, last - reach) : last]):
            text = token.text if token.end <= offset else self.text((document, token.start, offset))
            if caption := self.caption_in(text):
                yield token, caption

    def near_spellings(self, caption: str) -> list[str]:
        """Captions that differ in one letter at a word's end and never share a page, as for grammatical gender."""
        key = caption_key(caption)
        ends = [word.end() - 1 for word in WORD.finditer(key) if len(word[0]) > 3]
        return [
            other
            for other in self.pages_with
            if len(other) == len(key)
            and other != key
            and any(other[:at] == key[:at] and other[at + 1 :] == key[at + 1 :] for at in ends)
            and not any(key in keys and other in keys for keys in self._keys_by_page)
        ]

    def matcher(self, step: Step) -> Matcher:
        if step.expression not in self._matchers:
            self._matchers[step.expression] = Matcher(step.expression)
        return self._matchers[step.expression]

    def apply(self, step: Step, parts: Parts) -> Parts:
        return tuple(map(self.matcher(step).__getitem__, parts))

    def run(self, chain: Chain, parts: Parts) -> Parts:
        for step in chain:
            parts = self.apply(step, parts)
        return parts

    def text(self, part: Part | None) -> str:
        """A part's value: as a reader sees it, or decoded as an attribute if it lies inside a tag."""
        if part not in self._texts and part:
            document, start, end = part
            read = attribute_text if document.in_tag(start, end) else visible_text
            self._texts[part] = read(document.source[start:end])
        return self._texts[part]

    def squeezed(self, part: Part | None) -> str:
        if part not in self._squeezed:
            self._squeezed[part] = squeeze(self.text(part))
        return self._squeezed[part]

    def is_blank(self, part: Part | None) -> bool:
        if part is None or part[2] - part[1] < 300:
            return not self.text(part)
        # Reading a long part is slow, and it is enough to know that it holds a run of text.
        starts = part[0].text_starts
        return bisect_left(starts, part[1]) + 1 >= bisect_left(starts, part[2]) and not self.text(part)

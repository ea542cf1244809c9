"""What a page shows that the labelled pages do not: captions, wordings, longer lists and odd values."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from induce.learning.document import Document, Token
from induce.learning.placing import occurrences
from induce.learning.site import Site, caption_key
from induce.learning.traits import Traits
from induce.patml import Record
from induce.records import leaves
from induce.schema import BUILT_IN, FieldPath, load_schema

# The small words that lead up to a date in a sentence, as in "was buried on 4 May 1821".
_CLAUSE = re.compile(r"(?<!\w)([^\W\d_]{4,})(?: [^\W\d_]{1,4}){0,2}:? (?:\w+,? ){0,2}\d{4}\b")


class Lesson(NamedTuple):
    """Something that a page can teach. `kind` is a key of WORTH."""

    kind: str
    caption: str
    detail: object = None


WORTH = {"caption": 1.0, "clause": 1.0, "repeated": 0.6, "value": 0.35, "cell": 0.7, "build": 0.03, "list": 0.1}


def _keywords_of_unlabelled(labelled: set[FieldPath]) -> set[str]:
    """If the labels follow a built-in ontology, its keywords for the fields that have none yet."""
    for record in (load_schema(name).record for name in BUILT_IN):
        if len(labelled & set(record.leaves())) >= 3:
            missing = [field for path, field in record.walk() if all(one[: len(path)] != path for one in labelled)]
            return {
                word.lower()
                for field in missing
                if field.name not in {one[-1] for one in labelled}
                for word in field.frame.keywords
            }
    return set()


class Novelty:
    def __init__(self, site: Site, labelled: list[tuple[Document, list[Record]]]) -> None:
        self.site = site
        self.traits = Traits(site)
        self.spellings: dict[str, str] = {}
        self._slots: dict[str, set[object]] = {}
        self._dated: Counter[str] = Counter()
        self.wanted = _keywords_of_unlabelled({path for _, records in labelled for path, _ in leaves(records)})
        self._caption_slots = self._find_caption_slots()
        self.lessons = {document: self._lessons_of(document) for document in site.documents}
        self.pages_with = Counter(lesson for lessons in self.lessons.values() for lesson in lessons)
        self.known = {lesson for document, _ in labelled for lesson in self.lessons.get(document, ())}
        self.used = {key for document, records in labelled for key in self._captions_of_values(document, records)}
        self.value_slots = {slot for document, records in labelled for slot in self._slots_of_values(document, records)}
        self.used_slots = {slot for key in self.used for slot in self._slots.get(key, ())}

    def _slot(self, document: Document, token: Token) -> tuple[tuple[str, ...], tuple[str, ...]]:
        holder = document.dom.around(token.start, token.end)
        tags, classes = self.traits.path(holder)
        return (*tags[:4], holder.tag if holder else ""), classes[:2]

    def _find_caption_slots(self) -> set[object]:
        """The kinds of element that hold the same few texts throughout. A relative's name recurs too, but seldom."""
        texts: dict[object, Counter[str]] = {}
        for document in self.site.documents:
            for token in document.texts:
                texts.setdefault(self._slot(document, token), Counter())[caption_key(token.text)] += 1
        common = {key for key in self.site.pages_with if self.site.share(key) > 0.25}
        return {
            slot for slot, keys in texts.items() if 2 * sum(keys[key] for key in keys.keys() & common) > keys.total()
        }

    def _caption(self, text: str, slot: object) -> str | None:
        caption = self.site.caption_in(text)
        if not caption or re.search(r"\d{3}", caption):
            return None
        return (
            caption if slot in self._caption_slots or caption.endswith(":") or self.site.share(caption) > 0.25 else None
        )

    def _lessons_of(self, document: Document) -> set[Lesson]:
        lessons: set[Lesson] = set()
        counts: Counter[str] = Counter()
        builds: Counter[tuple[str, object]] = Counter()
        key, position = "", 0
        for token, following in pairwise([*document.texts, None]):
            assert token
            slot = self._slot(document, token)
            if caption := self._caption(token.text, slot):
                key, position = caption_key(caption), 0
                if key.strip(" :") in self.wanted and not counts[key]:
                    # Far down a page it may be a relative's, so one such page does not settle it.
                    lessons.add(Lesson("keyword", key, counts.total()))
                counts[key] += 1
                self.spellings.setdefault(key, caption)
                self._slots.setdefault(key, set()).add(slot)
                value = token.text[len(caption) :].strip() or (following.text if following else "")
                is_dated = bool(re.search(r"\d{4}", value))
                self._dated[key] += 1 if is_dated else -1
                lessons |= {Lesson("caption", key), Lesson("value", key, (is_dated, "," in value, value[:1].isdigit()))}
            else:
                builds[key, slot[0]] += 1
                position += 1
                lessons |= {Lesson("cell", key, slot)} if position < 4 else set()
            for word in _CLAUSE.findall(token.text[:400]):
                if word.islower() and self.site.is_template_word(word):
                    lessons.add(Lesson("clause", word))
        lessons |= {Lesson("repeated", key) for key, count in counts.items() if count > 1}
        lessons |= {Lesson("build", *build) for build in builds}
        return lessons | {Lesson("list", *build) for build, count in builds.items() if count > 2}

    def _captions_of_values(self, document: Document, records: list[Record]) -> set[str]:
        spans = [span for _, value in list(leaves(records))[:60] for span in occurrences(document.whole, value, 3)]
        return {
            caption_key(text) for span in spans for _, text in list(self.site.captions_before(document, span[0]))[:1]
        }

    def _slots_of_values(self, document: Document, records: list[Record]) -> set[object]:
        spans = [span for _, value in list(leaves(records))[:60] for span in occurrences(document.whole, value, 1)]
        return {self._slot(document, token) for span in spans for token in document.tokens_in(*span)[:1]}

    def worth(self, lesson: Lesson) -> float:
        """More for what many pages show, and for what is built like the captions of labelled values."""
        if lesson in self.known:
            return 0.0
        if lesson.kind == "keyword":
            return 4 / (1 + 0.1 * int(str(lesson.detail)))
        if lesson.kind == "clause" and lesson.caption in self.wanted:
            return 2.0
        if lesson.kind == "cell" and not (lesson.detail in self.value_slots and lesson.caption in self.used):
            return 0.0
        if self.pages_with[lesson] < min(2, len(self.lessons) // 10) and lesson.caption not in self.used:
            return 0.0
        share = self.pages_with[lesson] / len(self.lessons)
        if lesson.kind == "clause" or not self.used:
            relevance = 1.0
        elif lesson.kind == "caption":
            relevance = 1.0 if self._slots[lesson.caption] & self.used_slots else 0.1
        else:
            relevance = 1.0 if lesson.caption in self.used else 0.05
        if lesson.kind == "caption" and self._dated[lesson.caption] <= 0:
            relevance *= 0.5
        # A rare field counts as much as a common one, so rarity lowers a promising lesson only a little.
        return float(WORTH[lesson.kind] * relevance * share ** (0.25 if relevance == 1 else 0.5))

    def reasons(self, lessons: set[Lesson]) -> list[str]:
        ranked = sorted((one for one in lessons if self.worth(one)), key=lambda one: (-self.worth(one), one.caption))
        wordings = {
            ("keyword", "caption", "clause"): "has {}, not yet labelled",
            ("repeated", "list"): "has a longer list under {}",
            ("value", "cell", "build"): "has another kind of value under {}",
        }
        reasons = []
        for kinds, wording in wordings.items():
            captions = dict.fromkeys(one.caption for one in ranked if one.kind in kinds and one.caption)
            if names := [f'"{self.spellings.get(key, key)}"' for key in captions][:3]:
                reasons.append(wording.format(", ".join(names)))
        return reasons[:2]

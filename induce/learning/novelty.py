"""What a page shows that the labelled pages do not: captions, wordings, longer lists and odd values."""

import re
from collections import Counter
from collections.abc import Hashable
from enum import Enum, auto
from itertools import islice, zip_longest
from typing import NamedTuple

from induce.examples.hints import built_in_cores, shows
from induce.examples.locating import occurrences
from induce.learning.reader import Reader
from induce.learning.score.traits import Describer
from induce.pages.captions import WORD, caption_key
from induce.pages.document import Document
from induce.pages.template import Template
from induce.pages.text import Token
from induce.records import Record, leaves, located_leaves
from induce.schema import BUILT_IN, FieldPath, dotted, load_schema

# The small words that lead up to a value in a sentence, as in "was buried on 4 May" before "1821".
_CLAUSE = r"(?<!\w)([^\W\d_]{4,})(?: [^\W\d_]{1,4}){0,2}:? (?:\w+,? ){0,2}"
_SEQUEL = re.compile(r"\s+([^\W\d_A-Z]{1,6})\s+[^\s<]")
_VALUES_PLACED = 60


class Kind(Enum):
    KEYWORD = auto()
    """A caption that an ontology knows as the name of a field which has no label yet."""
    CAPTION = auto()
    CLAUSE = auto()
    REPEATED = auto()
    """A caption that stands more than once."""
    VALUE = auto()
    """A form of value after a caption."""
    CELL = auto()
    """A kind of element soon after a caption."""
    SEQUEL = auto()
    """What follows a field's value in its text, such as the place after a date. The caption is the field."""
    BUILD = auto()
    LIST = auto()


class Sight(NamedTuple):
    """Something that a page shows, under a caption."""

    kind: Kind
    caption: str
    detail: Hashable = None
    captions_above: int = 0


class Slot(NamedTuple):
    """A kind of element that holds text."""

    tags: tuple[str, ...]
    classes: tuple[str, ...]


WORTH = {Kind.CAPTION: 1.0, Kind.CLAUSE: 1.0, Kind.SEQUEL: 1.0, Kind.CELL: 0.7, Kind.REPEATED: 0.6, Kind.VALUE: 0.35}
WORTH |= {Kind.LIST: 0.1, Kind.BUILD: 0.03}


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


def _sequels(document: Document, records: list[Record]) -> set[Sight]:
    following = ((path, _SEQUEL.match(document.source, value.span[1])) for path, value in located_leaves(records))
    return {Sight(Kind.SEQUEL, dotted(path), found[1]) for path, found in following if found}


class Novelty:
    def __init__(
        self, template: Template, labelled: list[tuple[Document, list[Record]]], read: dict[str, list[Record]]
    ) -> None:
        """`read` is what the wrapper so far finds on each page, located."""
        self.template = template
        values = (value for records in read.values() for _, value in leaves(records))
        self._value_words = {word for value in values for word in WORD.findall(value) if not word.islower()}
        self.describer = Describer(template, Reader())
        self._clauses = [re.compile(rf"{_CLAUSE}(?:{core.expression})\b") for core in built_in_cores()]
        self.spellings: dict[str, str] = {}
        self._slots: dict[str, set[object]] = {}
        self._before_known_values: Counter[str] = Counter()
        self.wanted = _keywords_of_unlabelled({path for _, records in labelled for path, _ in leaves(records)})
        self._caption_slots = self._find_caption_slots()
        self.shown = {
            document: self._sights_of(document) | _sequels(document, read.get(document.name, []))
            for document in template.documents
        }
        self.pages_with = Counter(sight for sights in self.shown.values() for sight in sights)
        self.known = {sight for document, _ in labelled for sight in self.shown.get(document, ())}
        self.used = {key for document, records in labelled for key in self._captions_of_values(document, records)}
        self.value_slots = {slot for document, records in labelled for slot in self._slots_of_values(document, records)}
        self.used_slots = {slot for key in self.used for slot in self._slots.get(key, ())}

    def _slot(self, document: Document, token: Token) -> Slot:
        holder = document.dom.around(token.start, token.end)
        tags, classes = self.describer.path(holder)
        return Slot((*tags[:4], holder.tag if holder else ""), classes[:2])

    def _find_caption_slots(self) -> set[object]:
        """The kinds of element that hold the same few texts throughout. A relative's name recurs too, but seldom."""
        texts: dict[object, Counter[str]] = {}
        for document in self.template.documents:
            for token in document.texts:
                texts.setdefault(self._slot(document, token), Counter())[caption_key(token.text)] += 1
        common = {key for key in self.template.pages_with_key if self.template.share(key) > 0.25}
        return {
            slot for slot, keys in texts.items() if 2 * sum(keys[key] for key in keys.keys() & common) > keys.total()
        }

    def _caption(self, text: str, slot: object) -> str | None:
        caption = self.template.caption_in(text)
        if not caption or re.search(r"\d{3}", caption):
            return None
        # A relative's name recurs as a caption does.
        if (
            not caption.endswith(":")
            and self._value_words.issuperset(word for word in WORD.findall(caption) if not word.islower())
            and not caption.islower()
        ):
            return None
        return (
            caption
            if slot in self._caption_slots or caption.endswith(":") or self.template.share(caption) > 0.25
            else None
        )

    def _sights_of(self, document: Document) -> set[Sight]:
        sights: set[Sight] = set()
        counts: Counter[str] = Counter()
        builds: Counter[tuple[str, object]] = Counter()
        key, position = "", 0
        for token, following in zip_longest(document.texts, document.texts[1:]):
            slot = self._slot(document, token)
            if caption := self._caption(token.text, slot):
                key, position = caption_key(caption), 0
                if key.strip(" :") in self.wanted and not counts[key]:
                    # Far down a page it may be a relative's, so one such page does not settle it.
                    sights.add(Sight(Kind.KEYWORD, key, captions_above=counts.total()))
                counts[key] += 1
                self.spellings.setdefault(key, caption)
                self._slots.setdefault(key, set()).add(slot)
                value = token.text[len(caption) :].strip() or (following.text if following else "")
                is_known = any(shows(core, value) for core in built_in_cores())
                self._before_known_values[key] += 1 if is_known else -1
                sights |= {
                    Sight(Kind.CAPTION, key),
                    Sight(Kind.VALUE, key, (is_known, "," in value, value[:1].isdigit())),
                }
            else:
                builds[key, slot.tags] += 1
                position += 1
                sights |= {Sight(Kind.CELL, key, slot)} if position < 4 else set()
            for word in (word for clause in self._clauses for word in clause.findall(token.text[:400])):
                if word.islower() and self.template.has_word(word):
                    sights.add(Sight(Kind.CLAUSE, word))
        sights |= {Sight(Kind.REPEATED, key) for key, count in counts.items() if count > 1}
        sights |= {Sight(Kind.BUILD, *build) for build in builds}
        return sights | {Sight(Kind.LIST, *build) for build, count in builds.items() if count > 2}

    def _captions_of_values(self, document: Document, records: list[Record]) -> set[str]:
        values = islice(leaves(records), _VALUES_PLACED)
        places = (place for _, value in values for place in occurrences(document.whole, value, 3))
        nearest = (next(self.template.captions_before(document, place.start), None) for place in places)
        return {caption_key(caption.text) for caption in nearest if caption}

    def _slots_of_values(self, document: Document, records: list[Record]) -> set[Slot]:
        values = islice(leaves(records), _VALUES_PLACED)
        places = (place for _, value in values for place in occurrences(document.whole, value, 1))
        return {self._slot(document, token) for place in places for token in place.tokens[:1]}

    def worth(self, sight: Sight) -> float:
        """More for what many pages show, and for what is built like the captions of labelled values."""
        if sight in self.known:
            return 0.0
        if sight.kind is Kind.KEYWORD:
            return 4 / (1 + 0.1 * sight.captions_above)
        if sight.kind is Kind.CLAUSE and sight.caption in self.wanted:
            return 2.0
        if sight.kind is Kind.CELL and not (sight.detail in self.value_slots and sight.caption in self.used):
            return 0.0
        if self.pages_with[sight] < min(2, len(self.shown) // 10) and sight.caption not in self.used:
            return 0.0
        share = self.pages_with[sight] / len(self.shown)
        if sight.kind in (Kind.CLAUSE, Kind.SEQUEL) or not self.used:
            relevance = 1.0
        elif sight.kind is Kind.CAPTION:
            relevance = 1.0 if self._slots[sight.caption] & self.used_slots else 0.1
        else:
            relevance = 1.0 if sight.caption in self.used else 0.05
        if sight.kind is Kind.CAPTION and self._before_known_values[sight.caption] <= 0:
            relevance *= 0.5
        # A rare field counts as much as a common one, so rarity lowers a promising sight only a little.
        return float(WORTH[sight.kind] * relevance * share ** (0.25 if relevance == 1 else 0.5))

    def has_caption_only_among(self, pages: set[str]) -> bool:
        """Whether several of some pages, and no others, have a caption that no labelled page has."""
        shown = Counter(sight for document, sights in self.shown.items() if document.name in pages for sight in sights)
        return any(
            sight.kind is Kind.CAPTION and sight not in self.known and self.pages_with[sight] == count > 2
            for sight, count in shown.items()
        )

    def reasons(self, sights: set[Sight]) -> list[str]:
        ranked = sorted((one for one in sights if self.worth(one)), key=lambda one: (-self.worth(one), one.caption))
        wordings = {
            (Kind.KEYWORD, Kind.CAPTION, Kind.CLAUSE): "has {}, not yet labelled",
            (Kind.SEQUEL,): "has more text after {}",
            (Kind.REPEATED, Kind.LIST): "has a longer list under {}",
            (Kind.VALUE, Kind.CELL, Kind.BUILD): "has another kind of value under {}",
        }
        reasons = []
        for kinds, wording in wordings.items():
            captions = dict.fromkeys(one.caption for one in ranked if one.kind in kinds and one.caption)
            if names := [f'"{self.spellings.get(key, key)}"' for key in captions][:3]:
                reasons.append(wording.format(", ".join(names)))
        return reasons[:2]

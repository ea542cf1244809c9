"""The features of one reading: how what a rule finds differs from the examples that it reproduces."""

import math
from functools import cache

from induce.learning.context import Context
from induce.learning.score.traits import START_TRAITS, VALUE_TRAITS, surprises, usual_traits
from induce.learning.score.vocabulary import Vocabulary
from induce.learning.targets import Neighbour
from induce.models.ranker import weighed
from induce.pages.document import Document, Fragment

_PAGES_COUNTED = 10
_BEFORE = ("previous", "left", "far_left", "whole_start", "opens_block")
_AFTER = ("right", "far_right", "whole_end", "ends_block")


class Claimed:
    """Parts of pages that are another field's."""

    def __init__(self, items: tuple[Fragment, ...]) -> None:
        self._by_page: dict[Document, list[Fragment]] = {}
        for item in items:
            self._by_page.setdefault(item.document, []).append(item)

    def __contains__(self, fragment: Fragment) -> bool:
        return any(item.start <= fragment.start < item.end for item in self._by_page.get(fragment.document, ()))

    def overlap(self, fragment: Fragment | None) -> bool:
        return fragment is not None and any(map(fragment.overlaps, self._by_page.get(fragment.document, ())))


class Profile:
    """The traits of some examples. With no vocabulary they are regions, of which only the start says anything."""

    def __init__(
        self,
        context: Context,
        examples: list[Fragment],
        vocabulary: Vocabulary | None,
        neighbours: tuple[Neighbour, ...],
        claimed: Claimed,
        taken: Claimed,
    ) -> None:
        self.context = context
        self.vocabulary = vocabulary
        traits = context.describer.traits
        self.usual = usual_traits(map(traits, examples), VALUE_TRAITS if vocabulary else START_TRAITS)
        # Where a neighbour is absent, the value has the neighbour's surroundings on that side.
        for neighbour in neighbours if examples else ():
            for name in _BEFORE if neighbour.precedes else _AFTER:
                seen = self.usual[name].seen | {getattr(traits(neighbour.place), name)}
                self.usual[name] = self.usual[name]._replace(seen=seen)
        self.claimed = Claimed(()) if any(example in claimed for example in examples) else claimed
        self.taken = Claimed(()) if any(map(taken.overlap, examples)) else taken
        # Counting is slow where a page has many values of the field, and says little there.
        is_one_a_page = len({one.document for one in examples}) == len(examples) <= _PAGES_COUNTED
        self.copies = [context.copies(one) for one in examples] if vocabulary and is_one_a_page else []
        self.texts = set(map(context.reader.text, examples)) if self.copies else set()
        self.longest = max((example.size for example in examples), default=1)
        self.logit = cache(self._logit)

    def features(self, reading: Fragment) -> dict[str, float]:
        """Those that are left out are zero."""
        context = self.context
        traits = context.describer.traits(reading)
        features = surprises(traits, self.usual)
        if self.vocabulary:
            features |= self.vocabulary.features(context.reader.text(reading))
            features |= self._by_copies(reading)
        else:
            features["longer"] = math.log(max(1, reading.size / (4 * self.longest + 400)))
        features["claimed"] = reading in self.claimed
        # The examples are whole runs of text, and this is only a part of one.
        features["cut_start"] = bool(features.get("whole_start")) and not traits.whole_start
        features["cut_end"] = bool(features.get("whole_end")) and not traits.whole_end
        features["late_start"] = bool(features.get("opens_block")) and not traits.opens_block
        features["early_end"] = bool(features.get("ends_block")) and not traits.ends_block
        features["other_caption"] = self._breaks_habit("previous", features) and "" not in self.usual["previous"].seen
        features["shared"] = self.taken.overlap(reading)
        # The labelled pages have such a place too, and it was not labelled as this field.
        features["taken_caption"] = (
            self._breaks_habit("caption", features) and traits.caption in context.labelled_captions
        )
        features["taken_tags"] = self._breaks_habit("tags", features) and traits.tags in context.labelled_paths
        return features

    def _by_copies(self, reading: Fragment) -> dict[str, float]:
        """A page says its own title many times, and another page's once, in a link."""
        if not self.copies:
            return {}
        text, copies = self.context.reader.text(reading), self.context.copies(reading) + 1
        return {
            "fewer_copies": max(0.0, math.log((min(self.copies) + 1) / copies)),
            "more_copies": max(0.0, math.log(copies / (max(self.copies) + 1))),
            "repeated": math.log(len(text)) if text in self.texts else 0.0,
        }

    def _breaks_habit(self, trait: str, features: dict[str, float]) -> bool:
        return bool(features.get(trait)) and len(self.usual[trait].seen) <= 2

    def is_in_place(self, reading: Fragment) -> bool:
        """Whether a reading starts exactly as some example does."""
        features = self.features(reading)
        return not any(features.get(trait) for trait in START_TRAITS if trait != "slots")

    def _logit(self, reading: Fragment) -> float:
        """The log of the odds that a reading is right."""
        return weighed(self.context.settings.ranker.reading, self.features(reading))

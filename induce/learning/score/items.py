"""Whether a fragment that a splitter gives is built like the labelled items of its list."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from induce.learning.sampling import spread
from induce.learning.score.traits import Describer, Usual, surprises, usual_traits
from induce.pages.captions import caption_key
from induce.pages.document import Fragment

REFERENCES = 40

# How much a difference in each trait of an item's leading value speaks against it.
_LEAD_DOUBTS = {"tags": 1.8, "classes": 0.2, "near_classes": 0.4, "caption": 1.3, "column": 2.5, "left": 0.5}
_LEAD_DOUBTS |= {"far_left": 0.2, "right": 0.3, "digits": 0.3}
_DOUBT_WITH_NO_TEXT = 8.0
_SLIGHT_DOUBT = 0.5
_EVEN_ODDS = 2.5
_SOURCE_READ = 6000
_TEXTS_READ = 30


class Build(NamedTuple):
    signs: frozenset[object]
    """Its tags, pairs of tags and captions."""
    texts: list[Fragment]


class Reference(NamedTuple):
    """A labelled item."""

    item: Fragment
    lead: int
    """Where its leading value starts."""


class ItemProfiles:
    """Describes the items of a site's lists, and remembers a profile for each set of labelled ones."""

    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self.build = cache(self._build)
        self.of = cache(self._profile)

    def _build(self, item: Fragment) -> Build:
        tokens = item.document.tokens_in(item.start, min(item.end, item.start + _SOURCE_READ))
        tags = [token.tag for token in tokens]
        texts = [token for token in tokens if not token.tag]
        captions = [caption_key(found) for token in texts if (found := self.describer.template.caption_in(token.text))]
        first_texts = [item.at(token.start, token.end) for token in texts[:_TEXTS_READ]]
        return Build(frozenset((*tags, *pairwise(tags), *captions)), first_texts)

    def _profile(self, references: tuple[Reference, ...]) -> "ItemProfile":
        return ItemProfile(self, list(spread(references, REFERENCES)))


class ItemProfile:
    def __init__(self, profiles: ItemProfiles, references: list[Reference]) -> None:
        self.profiles = profiles
        self.describer = profiles.describer
        builds = [profiles.build(one.item) for one in references]
        self.always = frozenset.intersection(*(build.signs for build in builds))
        self.ever = frozenset.union(*(build.signs for build in builds))
        self.certainty = len(references) / (len(references) + 2)
        self.longest = max(one.item.size for one in references)
        self.paths = Usual.of([self.describer.tags_at(one.item) for one in references])
        leads = [
            (index, text)
            for build, reference in zip(builds, references, strict=True)
            for index, text in enumerate(build.texts)
            if text.start <= reference.lead < text.end
        ]
        positions = sorted({index for index, _ in leads})
        self.lead_positions = list(dict.fromkeys(index + shift for shift in (0, 1, -1) for index in positions))
        self.leads = usual_traits((self.describer.traits(text) for _, text in leads), _LEAD_DOUBTS)
        self.probability = cache(self._probability)

    def _lead_doubt(self, texts: list[Fragment]) -> float:
        """How unlike a leading value the likeliest of an item's first texts is."""
        least = _DOUBT_WITH_NO_TEXT
        for text in (texts[index] for index in self.lead_positions if 0 <= index < len(texts)):
            found = surprises(self.describer.traits(text), self.leads)
            least = min(least, sum(_LEAD_DOUBTS[name] * surprise for name, surprise in found.items()))
            if least < _SLIGHT_DOUBT:
                break
        return least

    def _probability(self, item: Fragment) -> float:
        signs, texts = self.profiles.build(item)
        doubt = self._lead_doubt(texts) if self.leads else 0.0
        if self.describer.tags_at(item) not in self.paths.seen:
            doubt += self.paths.surprise * (0.4 if self.leads else 1.5)
        lacking = len(self.always - signs) / max(1, len(self.always))
        strange = len(signs - self.ever) / max(1, len(signs))
        doubt += self.certainty * (2 * lacking + 1.5 * strange)
        doubt += max(0.0, math.log(item.size / (4 * self.longest + 300)))
        return 1 / (1 + math.exp(1.5 * (doubt - _EVEN_ODDS)))

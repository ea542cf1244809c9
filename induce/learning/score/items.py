"""Whether a fragment that a splitter gives is built like the labelled items of its list."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from induce.learning.sampling import spread
from induce.learning.score.traits import Describer, Usual, surprises, usual_traits
from induce.models.ranker import Weights, probability, weighed
from induce.pages.captions import caption_key
from induce.pages.document import Fragment

REFERENCES = 40

_LEAD_TRAITS = ("tags", "classes", "near_classes", "caption", "column", "left", "far_left", "right", "digits")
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

    def __init__(self, describer: Describer, weights: Weights) -> None:
        self.weights = weights
        self.describer = describer
        self.build = cache(self._build)
        self.of = cache(self._profile)

    def _build(self, item: Fragment) -> Build:
        if value := item.json:
            return Build(frozenset(value.members), [])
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
        self.shortest = min(one.item.size for one in references)
        self.paths = Usual.of([self.describer.tags_at(one.item) for one in references])
        leads = [
            (index, text)
            for build, reference in zip(builds, references, strict=True)
            for index, text in enumerate(build.texts)
            if text.start <= reference.lead < text.end
        ]
        positions = sorted({index for index, _ in leads})
        self.lead_positions = list(dict.fromkeys(index + shift for shift in (0, 1, -1) for index in positions))
        self.leads = usual_traits((self.describer.traits(text) for _, text in leads), _LEAD_TRAITS)
        self.probability = cache(self._probability)

    def _lead_features(self, texts: list[Fragment]) -> dict[str, float]:
        """How the likeliest of an item's first texts differs from a leading value."""
        least = None
        for text in (texts[index] for index in self.lead_positions if 0 <= index < len(texts)):
            found = surprises(self.describer.traits(text), self.leads)
            if least is None or sum(found.values()) < sum(least.values()):
                least = found
            if len(least) < 2:
                break
        return {"no_text": 1.0} if least is None else least

    def features(self, item: Fragment) -> dict[str, float]:
        signs, texts = self.profiles.build(item)
        features = self._lead_features(texts) if self.leads else {}
        if self.describer.tags_at(item) not in self.paths.seen:
            features["path" if self.leads else "path_alone"] = self.paths.surprise
        only = self.describer.reader.text(texts[0]) if len(texts) == 1 else ""
        return features | {
            "lacking": self.certainty * len(self.always - signs) / max(1, len(self.always)),
            "strange": self.certainty * len(signs - self.ever) / max(1, len(signs)),
            "longer": max(0.0, math.log(item.size / (4 * self.longest + 300))),
            "shorter": max(0.0, math.log(self.shortest / (2 * item.size + 10))),
            "template": bool(only) and self.describer.template.caption_in(only) == only,
        }

    def _probability(self, item: Fragment) -> float:
        return probability(weighed(self.profiles.weights, self.features(item)))

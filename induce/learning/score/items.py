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
    letters: int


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
            return Build(frozenset(value.members), [], 0 if value.members else len(value.text))
        tokens = item.document.tokens_in(item.start, min(item.end, item.start + _SOURCE_READ))
        tags = [token.tag for token in tokens]
        texts = [token for token in tokens if not token.tag]
        captions = [caption_key(found) for token in texts if (found := self.describer.template.caption_in(token.text))]
        first_texts = [item.at(token.start, token.end) for token in texts[:_TEXTS_READ]]
        return Build(
            frozenset((*tags, *pairwise(tags), *captions)), first_texts, sum(len(token.text) for token in texts)
        )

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
        self.usual_letters = sorted(build.letters for build in builds)[len(builds) // 2]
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
        self._logit = cache(lambda item: weighed(profiles.weights, self.features(item)))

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
        signs, texts, letters = self.profiles.build(item)
        features = self._lead_features(texts) if self.leads else {}
        if self.describer.tags_at(item) not in self.paths.seen:
            features["path" if self.leads else "path_alone"] = self.paths.surprise
        only = self.describer.reader.text(texts[0]) if len(texts) == 1 else ""
        return features | {
            "lacking": self.certainty * len(self.always - signs) / max(1, len(self.always)),
            "strange": self.certainty * len(signs - self.ever) / max(1, len(signs)),
            "longer": max(0.0, math.log(item.size / (4 * self.longest + 300))),
            "shorter": max(0.0, math.log(self.shortest / (2 * item.size + 10))),
            "more_text": max(0.0, wordiness := math.log((letters + 10) / (self.usual_letters + 10))),
            "less_text": max(0.0, -wordiness),
            "template": bool(only) and self.describer.template.caption_in(only) == only,
        }

    def probability(self, item: Fragment, votes: float = 1.0) -> float:
        """`votes` is the share of the other splits that give the item too."""
        return probability(self._logit(item) + self.profiles.weights["votes"] * votes)

"""Whether a piece of an unlabelled list is built like the labelled items."""

import math
from itertools import pairwise

from induce.learning.document import Part
from induce.learning.site import caption_key
from induce.learning.traits import TRAITS, Traits, surprise

# How much a difference in each trait of an item's leading value speaks against it.
_LEAD_DOUBTS = {"tags": 1.8, "classes": 0.2, "near_classes": 0.4, "caption": 1.3, "column": 2.5, "left": 0.5}
_LEAD_DOUBTS |= {"far_left": 0.2, "right": 0.3, "digits": 0.3}
_LEAD_AT = [TRAITS.index(name) for name in _LEAD_DOUBTS]


class Pieces:
    """Describes the pieces of a site's lists, and remembers a profile for each set of labelled ones."""

    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        self._builds: dict[Part, tuple[frozenset[object], list[Part]]] = {}
        self._profiles: dict[tuple[tuple[Part, int], ...], Profile] = {}

    def build(self, piece: Part) -> tuple[frozenset[object], list[Part]]:
        """The tags, pairs of tags and captions in a piece, and its first runs of text."""
        if piece not in self._builds:
            document, start, end = piece
            tokens = document.tokens_in(start, min(end, start + 6000))
            tags = [token.tag for token in tokens]
            texts = [token for token in tokens if not token.tag]
            captions = [caption_key(found) for token in texts if (found := self.traits.site.caption_in(token.text))]
            runs = [(document, token.start, token.end) for token in texts[:30]]
            self._builds[piece] = frozenset((*tags, *pairwise(tags), *captions)), runs
        return self._builds[piece]

    def profile(self, references: tuple[tuple[Part, int], ...]) -> "Profile":
        """The profile of labelled pieces, each given with the offset of its leading value."""
        if references not in self._profiles:
            self._profiles[references] = Profile(self, references[:: len(references) // 40 + 1])
        return self._profiles[references]


class Profile:
    def __init__(self, pieces: Pieces, references: tuple[tuple[Part, int], ...]) -> None:
        self.pieces = pieces
        builds = [pieces.build(piece) for piece, _ in references]
        self.always = frozenset.intersection(*(tags for tags, _ in builds))
        self.ever = frozenset.union(*(tags for tags, _ in builds))
        self.certainty = len(references) / (len(references) + 2)
        self.longest = max(end - start for (_, start, end), _ in references)
        self.paths = surprise([pieces.traits.at(*piece[:2])[0] for piece, _ in references])
        leads = [
            (index, run)
            for (_, runs), (_, offset) in zip(builds, references, strict=True)
            for index, run in enumerate(runs)
            if run[1] <= offset < run[2]
        ]
        self.positions = sorted({index for index, _ in leads})
        described = [pieces.traits.of(run) for _, run in leads]
        self.leads = [surprise([traits[at] for traits in described]) for at in _LEAD_AT] if leads else []
        self._probabilities: dict[Part, float] = {}

    def _lead_doubt(self, runs: list[Part]) -> float:
        """How unlike a leading value the likeliest of a piece's first texts is."""
        least = 8.0
        nearby = (index + shift for shift in (0, 1, -1) for index in self.positions)
        for run in (runs[index] for index in dict.fromkeys(nearby) if 0 <= index < len(runs)):
            traits = self.pieces.traits.of(run)
            differences = zip(_LEAD_DOUBTS.values(), _LEAD_AT, self.leads, strict=True)
            least = min(least, sum(weight * odd for weight, at, (seen, odd) in differences if traits[at] not in seen))
            if least < 0.5:
                break
        return least

    def probability(self, piece: Part) -> float:
        if piece not in self._probabilities:
            tags, runs = self.pieces.build(piece)
            doubt = self._lead_doubt(runs) if self.leads else 0.0
            if self.pieces.traits.at(*piece[:2])[0] not in self.paths[0]:
                doubt += self.paths[1] * (0.4 if self.leads else 1.5)
            doubt += 2 * self.certainty * len(self.always - tags) / max(1, len(self.always))
            doubt += 1.5 * self.certainty * len(tags - self.ever) / max(1, len(tags))
            doubt += max(0.0, math.log((piece[2] - piece[1]) / (4 * self.longest + 300)))
            self._probabilities[piece] = 1 / (1 + math.exp(1.5 * (doubt - 2.5)))
        return self._probabilities[piece]

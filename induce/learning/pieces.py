"""Whether a piece of an unlabelled list is built like the labelled items."""

import math
from itertools import pairwise

from induce.learning.document import Part
from induce.learning.traits import Traits, surprise


class Pieces:
    """Describes the pieces of a site's lists, and remembers a profile for each set of labelled ones."""

    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        self._builds: dict[Part, tuple[tuple[object, ...], frozenset[object]]] = {}
        self._profiles: dict[tuple[Part, ...], Profile] = {}

    def build(self, piece: Part) -> tuple[tuple[object, ...], frozenset[object]]:
        """Where a piece starts and how, and the pairs of tags in it."""
        if piece not in self._builds:
            document, start, end = piece
            tokens = document.tokens_in(start, min(end, start + 6000))
            tags = [token.tag for token in tokens]
            path, _, near_classes, caption, _ = self.traits.at(document, start)
            place = path, near_classes, caption, tuple(tags[:3]), "" in tags
            self._builds[piece] = place, frozenset((*tags, *pairwise(tags)))
        return self._builds[piece]

    def profile(self, references: tuple[Part, ...]) -> "Profile":
        if references not in self._profiles:
            self._profiles[references] = Profile(self, references[:: len(references) // 60 + 1])
        return self._profiles[references]


class Profile:
    _WEIGHTS = (1.3, 0.5, 0.6, 0.6, 2.0)

    def __init__(self, pieces: Pieces, references: tuple[Part, ...]) -> None:
        self.pieces = pieces
        places, tag_sets = zip(*map(pieces.build, references), strict=True)
        self.places = [surprise(list(column)) for column in zip(*places, strict=True)]
        self.always: frozenset[object] = frozenset.intersection(*tag_sets)
        self.ever: frozenset[object] = frozenset.union(*tag_sets)
        self.certainty = len(references) / (len(references) + 2)
        self.longest = max(end - start for _, start, end in references)
        self._probabilities: dict[Part, float] = {}

    def probability(self, piece: Part) -> float:
        if piece not in self._probabilities:
            place, tags = self.pieces.build(piece)
            differences = zip(self._WEIGHTS, place, self.places, strict=True)
            doubt = sum(weight * odd for weight, trait, (seen, odd) in differences if trait not in seen)
            doubt += 4 * self.certainty * len(self.always - tags) / max(1, len(self.always))
            doubt += 2 * self.certainty * len(tags - self.ever) / max(1, len(tags))
            doubt += max(0.0, math.log((piece[2] - piece[1]) / (3 * self.longest + 100)))
            self._probabilities[piece] = 1 / (1 + math.exp(doubt - 3.5))
        return self._probabilities[piece]

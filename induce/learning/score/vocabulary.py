"""The features of a reading's text: how it differs from the field's labelled values."""

import math
import re
from functools import cache

from induce.examples.hints import fits, mostly_fit, shows
from induce.learning.context import Context
from induce.learning.score.shapes import TextTraits, fingerprint, text_traits, words
from induce.learning.score.traits import surprises, usual_traits

_SHAPES_KEPT = 100
_VALUES_READ = 2000
_MOST_FOR_LENGTH = 3.0


def _alike(text: str, others: list[frozenset[object]]) -> float:
    own = fingerprint(text)
    return max((len(own & other) / len(own | other) for other in others), default=0.0)


class Vocabulary:
    """What the values of one field look like, and those of its rivals: the neighbours that can take its place."""

    def __init__(self, context: Context, name: str, examples: list[str], rival_names: set[str]) -> None:
        self.template = context.template
        self.hints = context.hints[name]
        kin = (value for one in sorted(context.kin(name) - rival_names) for value in context.values[one][:_VALUES_READ])
        own = list(dict.fromkeys([*examples, *kin]))
        rivals = [value for other in sorted(rival_names) for value in context.values[other][:_VALUES_READ]]
        self.has_known_form = bool(self.hints.ending) and mostly_fit(self.hints.shape, own)
        cores = dict.fromkeys(context.hints[other].core for other in sorted(rival_names))
        self.rival_cores = [core for core in cores if core and not any(shows(core, value) for value in own)]
        self.usual = usual_traits(map(text_traits, own), TextTraits._fields)
        self.shapes = list(dict.fromkeys(map(fingerprint, own)))[:_SHAPES_KEPT]
        self.rival_shapes = list(dict.fromkeys(map(fingerprint, rivals)))[:_SHAPES_KEPT]
        self.words, self.rival_words = (frozenset().union(*map(words, texts)) for texts in (own, rivals))
        self.shortest, self.longest = min(map(len, own)), max(map(len, own))
        self.dangling_starts = set(",;:|=-+*)]/") - {text[0] for text in own}
        self.dangling_ends = set(",;:|=-+*([/") - {text[-1] for text in own}
        self.marks = set("".join(own))
        self.certainty = len(own) / (len(own) + 2)
        self.features = cache(self._features)

    def is_well_formed(self, text: str) -> bool:
        """Whether a text has its frame's shape, and no marks or words that belong to what stands beside it."""
        if not self.has_known_form or not fits(self.hints.shape, text):
            return False
        first_word = text.partition(" ")[0]
        return (
            set(re.findall(r"[^\w\s/-]", text)) <= self.marks
            and text[0].isalnum()
            and shows(self.hints.ending, text, followed_by=r"[-/\d]*$")
            and (first_word not in self.hints.leads or first_word in self.words)
            and not (words(text) - self.words) & self.rival_words
        )

    def is_odd(self, text: str) -> bool:
        """Whether a text has a stray mark at an edge, or digits or brackets that set it apart from all the examples."""
        traits = text_traits(text)
        is_new = any(getattr(traits, name) not in self.usual[name].seen for name in ("digits", "brackets"))
        return is_new or text[0] in self.dangling_starts or text[-1] in self.dangling_ends

    def _features(self, text: str) -> dict[str, float]:
        if self.is_well_formed(text):
            # Some values are written in more ways than a few examples can show: "4 Mar 1821", "abt 1821", "1820/21".
            return {"well_formed": 1.0}
        alike, own = _alike(text, self.shapes), words(text)
        new = own - self.words
        holds_rival = any(shows(core, text) for core in self.rival_cores)
        is_cut_short = text.endswith(("...", "…"))
        return surprises(text_traits(text), self.usual) | {
            "ill_formed": self.has_known_form,
            "unlike": (1 - alike) * self.certainty,
            "rival": max(float(holds_rival), _alike(text, self.rival_shapes) - alike),
            "rival_words": len(new & self.rival_words) / max(1, len(own)),
            "known_words": len(own & self.words) / max(1, len(own)),
            "longer": min(_MOST_FOR_LENGTH, math.log(max(1, len(text) / (self.longest + 3)))),
            "shorter": min(_MOST_FOR_LENGTH, math.log(max(1, self.shortest / (len(text) + 2)))),
            "template": self.template.share(text) if self.template.caption_in(text) == text else 0.0,
            "new_words": any(word.islower() and self.template.has_word(word) for word in new),
            "dangling": text[:1] in self.dangling_starts or text[-1:] in self.dangling_ends or is_cut_short,
            "unbalanced": text.count("(") != text.count(")") or text.count("[") != text.count("]"),
        }

"""The features of how a rule is built, whatever it reads: its kinds of anchor and of step."""

import math
from collections import Counter
from collections.abc import Iterable

from induce.learning.anchors import Kind
from induce.learning.context import Context
from induce.learning.propose.paths import TYPE
from induce.learning.score.names import is_spelling_of, resemblance
from induce.learning.steps import Chain, Chains, Move, Step, cost_of
from induce.pages.document import Fragment
from induce.pages.scripts import Json
from induce.patml import Unit

_ANCHORS = {
    Kind.TAG: "plain_tags",
    Kind.BARE_TAG: "plain_tags",
    Kind.HEADING: "headings",
    Kind.NAME: "names",
    Kind.CLASS: "classes",
    Kind.KEY: "keys",
    Kind.LINK: "links",
    Kind.ADDRESS: "links",
    Kind.DETAIL: "details",
    Kind.HASHED: "hashes",
    Kind.PATH: "paths",
    Kind.CAPTION: "captions",
    Kind.CAPTION_TEXT: "words",
    Kind.WORD: "words",
    Kind.COMMENT: "words",
}
BUILD_FEATURES = (
    *dict.fromkeys(_ANCHORS.values()),
    *("cost", "alternatives", "named", "keyword", "vocabulary", "positions", "far_positions"),
    *("open_ends", "limits", "guards", "cuts", "any_depth", "attributes", "exceptions", "nested"),
    *("own_object", "titles", "linked_data", "meta"),
)


def build_features(chains: Chains, name: str, keywords: Iterable[str]) -> dict[str, float]:
    """A rule is described by its first chain. The others count as alternatives, and by their cost."""
    features: dict[str, float] = dict(Counter(feature for step in chains[0] for feature in _of_step(step)))
    texts = _anchor_texts(chains[0])
    return features | {
        "cost": sum(map(cost_of, chains)),
        "alternatives": len(chains) - 1,
        "named": max((resemblance(text, name) for text in texts), default=0.0),
        "keyword": any(is_spelling_of(text, keyword) for text in texts for keyword in keywords),
        "far_positions": sum(math.log(abs(step.position)) for chain in chains for step in chain if step.position),
    }


def own_object(context: Context, chain: Chain, found: Fragment | None) -> float:
    """The share of the labelled fields that stand in the JSON object from which a rule's path starts."""
    if not (found and (value := found.json)):
        return 0.0
    objects = [one for one in value.lineage()[:-1] if isinstance(one.value, dict)][::-1]
    path = chain[-1].expression if chain else ""
    typed = (one for one in objects if TYPE in one.value and _is_named_by(one, path))
    holder = next(typed, objects[0] if objects else None)
    return context.share_of_fields_in(found.at(*holder.span)) if holder else 0.0


def _is_named_by(entry: Json, path: str) -> bool:
    stated = entry.value[TYPE]
    return any(f"={one}]" in path for one in (stated if isinstance(stated, list) else [stated]))


def against_evidence(features: dict[str, float], fragments: float) -> dict[str, float]:
    """How a rule is built counts for more, the fewer unlabelled fragments show what it reads."""
    scale = 40 / (fragments + 3)
    return {name: scale * value if name in BUILD_FEATURES else value for name, value in features.items()}


def _anchor_texts(chain: Chain) -> list[str]:
    anchors = (one for step in chain if not step.is_guard for one in (*step.anchors[:1], *step.within))
    return [one.text.rpartition("]")[2] if one.kind is Kind.PATH else one.text for one in anchors]


def _of_step(step: Step) -> Iterable[str]:
    anchors = (*step.anchors[:1], *step.within)
    is_limit = step.move is Move.UP_TO and not step.is_cut
    flags = {
        # A shared vocabulary, such as schema.org's, names a value for machines, and so the same way on every page.
        "vocabulary": any(one.attribute == "itemprop" for one in anchors),
        "meta": any(one.tag == "meta" for one in anchors),
        "linked_data": any(f"[{TYPE}=" in one.text for one in anchors),
        "titles": step.unit is Unit.JSON and "|" in step.expression,
        "positions": bool(step.position) and not step.is_cut,
        "open_ends": not (step.is_closed or step.is_cut),
        "limits": is_limit,
        "guards": step.is_guard,
        "cuts": step.is_cut and not step.is_guard,
        "any_depth": step.unit is Unit.JSON and ".." in step.expression,
        "attributes": bool(step.attribute) and step.unit is Unit.ELEMENT,
        "exceptions": bool(step.exceptions) or ":not(." in step.expression,
        "nested": bool(step.within),
    }
    return [name for name, is_set in flags.items() if is_set] + [
        _ANCHORS[one.kind] for one in anchors if one.kind in _ANCHORS
    ]

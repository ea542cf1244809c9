"""Keeping a wrapper's second opinions in step with one field's new rule."""

from collections.abc import Sequence

from induce.learning.rivals import OPINIONS
from induce.patml.editing.members import without
from induce.patml.editing.merging import Merger
from induce.patml.nodes import fields_in, walk
from induce.patml.profile import SecondOpinion
from induce.schema import FieldPath, dotted


def with_opinions(
    old: Sequence[SecondOpinion], path: FieldPath, new: Sequence[SecondOpinion]
) -> tuple[SecondOpinion, ...]:
    """The old rule's rivals go. The new one's join the other fields' trees, since each tree is one more run."""
    names = {dotted(path), *(name for one in new for name in one.trust)}
    kept = [one for opinion in old if (one := _without(opinion, path, names)).trust]
    for opinion in new:
        for at, other in enumerate(kept):
            merger = Merger()
            nodes = merger.nodes((), other.nodes, opinion.nodes)
            if not merger.conflicts and other.trust.keys().isdisjoint(opinion.trust):
                kept[at] = SecondOpinion(nodes, other.trust | opinion.trust)
                break
        else:
            kept.append(opinion)
    return tuple(kept[:OPINIONS])


def _without(opinion: SecondOpinion, path: FieldPath, names: set[str]) -> SecondOpinion:
    record, _ = next(fields_in(opinion.nodes))
    is_key = any(getattr(node, "key", None) in path for node in walk(opinion.nodes))
    nodes = without(opinion.nodes, (record.name, *path)) if path and not is_key else opinion.nodes
    return SecondOpinion(nodes, {name: own for name, own in opinion.trust.items() if name not in names})

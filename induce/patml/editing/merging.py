"""Joining two sets of changes to one tree, field by field."""

from dataclasses import dataclass, field, replace

from induce.patml.editing.grafting import Nodes, with_insides
from induce.patml.editing.members import data_at, only, with_rules
from induce.patml.editing.unfinished import is_blank
from induce.patml.nodes import Data, Pattern, fields_in, is_group, walk
from induce.schema import Field, FieldPath


@dataclass
class Merger:
    mine_wins: bool = True
    conflicts: list[FieldPath] = field(default_factory=list)
    """The fields that both sides changed, each with the record's name first."""

    def nodes(self, base: Nodes, mine: Nodes, theirs: Nodes, path: FieldPath = ()) -> Nodes:
        if mine == base:
            return theirs
        merged = mine
        for name in dict.fromkeys(data.name for side in (theirs, base) for data, _ in fields_in(side)):
            old, own, other = (only(side, (name,)) for side in (base, mine, theirs))
            if other not in (old, own):
                merged = with_rules(merged, (name,), self._field(old, own, other, (*path, name)))
        return merged

    def _field(self, base: Nodes, mine: Nodes, theirs: Nodes, path: FieldPath) -> Nodes:
        old, own, other = (data_at(side, path[-1:]) for side in (base, mine, theirs))
        if mine == base or len(own) != len(other) or len(old) not in (0, len(own)) or not all(map(is_group, other)):
            return self._one_of(base, mine, theirs, path)
        outlines = [with_insides(side, (() for _ in own)) for side in (base, mine, theirs)]
        if not old and all(isinstance(node, Data) or is_blank(node) for node in walk(outlines[1])):
            outlines[0] = outlines[1]
        insides = [
            self.nodes(old[at].children if old else (), own[at].children, other[at].children, path)
            for at in range(len(own))
        ]
        return with_insides(self._one_of(outlines[0], outlines[1], outlines[2], path), iter(insides))

    def _one_of(self, base: Nodes, mine: Nodes, theirs: Nodes, path: FieldPath) -> Nodes:
        if mine == base:
            return theirs
        # Learning again rewrites the comment of a rule that stays the same.
        if _bare(theirs) in (_bare(base), _bare(mine)):
            return mine
        self.conflicts.append(path)
        return mine if self.mine_wins else theirs


def _bare(nodes: Nodes) -> Nodes:
    def is_learned(comment: str) -> bool:
        return ". Found on " in comment

    return tuple(
        replace(
            node,
            children=_bare(node.children),
            comments=tuple(one for one in node.comments if not (isinstance(node, Pattern) and is_learned(one))),
        )
        for node in nodes
    )


def merged_fields(base: Field, mine: Field, theirs: Field) -> Field:
    """A field that one side deleted stays if the other changed it."""
    old, own, other = ({one.name: one for one in side.children} for side in (base, mine, theirs))
    children = []
    for name in own | other if list(own) != list(old) else other | own:
        if name in own and name in other:
            children.append(merged_fields(old.get(name, replace(other[name], children=())), own[name], other[name]))
        elif (one := own.get(name) or other[name]) != old.get(name):
            children.append(one)
    changed = {key: getattr(mine, key) for key in ("name", "repeats", "required")}
    changed = {key: value for key, value in changed.items() if value != getattr(base, key)}
    return replace(theirs, children=tuple(children), **changed)

"""Giving a field another name in a schema, a wrapper and labels alike."""

from dataclasses import dataclass, replace
from typing import Any

from induce.errors import ExampleError
from induce.examples.conforming import conform
from induce.examples.labels import Correction, Label
from induce.patml import Data, Wrapper
from induce.patml.editing.grafting import Nodes, unit_of
from induce.patml.editing.members import with_data
from induce.patml.profile import Profile
from induce.records import leaves
from induce.schema import Field, FieldPath, Schema, dotted
from induce.schema.listed import LIST, steps_of
from induce.workflows.edits import as_learned, edited_units, has_edited_outline


@dataclass(frozen=True)
class Renaming:
    path: FieldPath
    """From the record, which the empty path stands for."""
    name: str

    def in_path(self, path: FieldPath) -> FieldPath:
        depth = len(self.path)
        return (*path[: depth - 1], self.name, *path[depth:]) if depth and path[:depth] == self.path else path

    def in_record(self, group: Field, path: FieldPath = ()) -> Field:
        children = tuple(self.in_record(one, (*path, one.name)) for one in group.children)
        return replace(group, name=self.name if path == self.path else group.name, children=children)

    def in_nodes(self, nodes: Nodes) -> Nodes:
        def renamed(path: FieldPath, data: Data) -> Data:
            def member(name: str) -> str:
                return self.in_path((*path[1:], name))[-1]

            order = tuple(map(member, data.order))
            return replace(
                data,
                name=self.name if path[1:] == self.path else data.name,
                key=data.key and member(data.key),
                order=() if any(" " in name for name in order) else order,
            )

        return with_data(nodes, renamed)

    def in_wrapper(self, old: Wrapper) -> Wrapper:
        """A rule that the learner wrote is still the learner's."""
        new = replace(old, nodes=self.in_nodes(old.nodes), profile=old.profile and self._in_profile(old.profile))
        record, edited = old.schema.record, edited_units(old)
        units = {self.in_path(unit) for path in record.leaves() if (unit := unit_of(record, path)) not in edited}
        return as_learned(new, units, not has_edited_outline(old)) if old.profile else new

    def _in_profile(self, profile: Profile) -> Profile:
        def renamed(name: str) -> str:
            own = dotted(self.path)
            is_inside = self.path and f"{name}.".startswith(f"{own}.")
            return dotted(self.in_path(self.path)) + name[len(own) :] if is_inside else name

        return replace(
            profile,
            fields=tuple(replace(one, name=renamed(one.name)) for one in profile.fields),
            standards=tuple(
                replace(
                    one,
                    name=renamed(one.name),
                    equals=(*map(renamed, one.equals),),
                    before=(*map(renamed, one.before),),
                )
                for one in profile.standards
            ),
            opinions=tuple(
                replace(one, nodes=self.in_nodes(one.nodes), trust={renamed(at): own for at, own in one.trust.items()})
                for one in profile.opinions
            ),
        )

    def in_correction(self, correction: Correction) -> Correction:
        steps = zip(self.in_path(correction.path), steps_of(correction.field) if correction.field else (), strict=True)
        return replace(correction, field=".".join(name + LIST * repeats for name, (_, repeats) in steps))

    def in_label(self, label: Label, record: Field) -> Label:
        """`record` has the old names. A label that lacks the field keeps its own spelling of the others."""
        if isinstance(label, Correction):
            return self.in_correction(label)
        try:
            records = conform(label, Schema(None, record)).records
        except ExampleError:
            records = label.records
        is_changed = any(self.in_path(path) != path for path, _ in leaves(records))
        return replace(label, records=self._in_values(records, ())) if is_changed else label

    def _in_values(self, node: Any, path: FieldPath) -> Any:
        if isinstance(node, dict):
            return {self.in_path((*path, key))[-1]: self._in_values(own, (*path, key)) for key, own in node.items()}
        return [self._in_values(one, path) for one in node] if isinstance(node, list) else node

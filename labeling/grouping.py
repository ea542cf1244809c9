"""Assembling an annotation's flat regions into records: by box, parent or relation, and otherwise by order."""

from dataclasses import dataclass
from typing import Any

from induce.errors import ExampleError
from induce.examples.reading import located
from induce.patml import Record
from induce.schema import Field, FieldPath, Schema, dotted, plain_name
from labeling.regions import Annotation, Region


@dataclass(frozen=True)
class Placed:
    """A region and its field. A region of a group, or of the record, is a box around values."""

    region: Region
    path: FieldPath


def contains(outer: Region, inner: Region) -> bool:
    return outer is not inner and outer.span[0] <= inner.span[0] and inner.span[1] <= outer.span[1]


def to_records(annotation: Annotation, schema: Schema) -> list[Record]:
    return _Grouper(annotation, schema).items(schema.record, (), _place(annotation, schema))


def _place(annotation: Annotation, schema: Schema) -> list[Placed]:
    options = {}
    for region in annotation.regions:
        if region.label not in options:
            is_record = plain_name(region.label) in (plain_name(schema.record.name), "record")
            options[region.label] = schema.record.find(region.label) or ([()] if is_record else [])
        if not options[region.label]:
            raise ExampleError(
                f"{annotation.origin}: the label '{region.label}' is not in the schema. Rename it to one of:"
                f" {schema.field_list()}. Or give no schema, and one is inferred."
            )
    clear = [
        Placed(region, options[region.label][0]) for region in annotation.regions if len(options[region.label]) == 1
    ]
    return [_settled(annotation, region, options[region.label], clear) for region in annotation.regions]


def _settled(annotation: Annotation, region: Region, paths: list[FieldPath], clear: list[Placed]) -> Placed:
    """A label such as "Date" belongs to the group that holds it, is related to it, or stands just before it."""
    if len(paths) == 1:
        return Placed(region, paths[0])
    tied = {region.parent, *(end for pair in annotation.relations if region.id in pair for end in pair)}
    context = [one for one in clear if one.region.id in tied]
    context += [one for one in reversed(clear) if contains(one.region, region)]
    context += [one for one in clear if one.region.span < region.span][-1:]
    for other in context:
        if fitting := [path for path in paths if path[:-1] in (other.path, other.path[:-1])]:
            return Placed(region, fitting[0])
    raise ExampleError(
        f"{annotation.origin}: the label '{region.label}' on {annotation.text(region)!r} may mean"
        f" {' or '.join(map(dotted, paths))}. Rename it, or draw its group's region around it."
    )


class _Grouper:
    def __init__(self, annotation: Annotation, schema: Schema) -> None:
        self.annotation = annotation
        self.record = schema.record

    def items(self, group: Field, path: FieldPath, regions: list[Placed]) -> list[Record]:
        """The items of a repeated group, from all the regions at or below it."""
        values = [one for one in regions if one.path != path]
        boxes = [one.region for one in regions if one.path == path]
        ties = self._ties(regions)
        boxed = {one.region.id: box.id for one in values if (box := self._box_of(one.region, boxes))}
        runs = self._by_order(path, [one for one in values if one.region.id not in boxed], _components(ties))
        neighbours = [(run[0].region.id, one.region.id) for run in runs for one in run]
        owners = _components([*ties, *boxed.items(), *neighbours])
        members: dict[str, list[Placed]] = {}
        for one in values:
            members.setdefault(owners[one.region.id], []).append(one)
        items = [fields for own in members.values() if (fields := self.fields(group, path, own))]
        return _joined_by_key(items, group) if path else items

    def fields(self, group: Field, path: FieldPath, regions: list[Placed]) -> Record:
        fields: Record = {}
        for member in group.children:
            inner = (*path, member.name)
            own = [one for one in regions if one.path[: len(inner)] == inner]
            value: Any
            if member.children:
                value = self.items(member, inner, own) if member.repeats else self.fields(member, inner, own)
            else:
                texts = {one.region.span: self.annotation.text(one.region) for one in own}
                labels = [located(text, span) for span, text in texts.items() if text]
                value = labels if member.repeats else next(iter(labels), None)
            if value:
                fields[member.name] = value
        return fields

    def _box_of(self, region: Region, boxes: list[Region]) -> Region | None:
        named = (box for box in boxes if box.id == region.parent)
        return next(named, None) or next((box for box in reversed(boxes) if contains(box, region)), None)

    def _is_single(self, path: FieldPath, one: Placed) -> bool:
        """Whether an item of the group at `path` has room for only one such value."""
        fields = [self.record.at(one.path[: depth + 1]) for depth in range(len(path), len(one.path))]
        return not fields[-1].children and not any(field.repeats for field in fields)

    def _by_order(self, path: FieldPath, values: list[Placed], tied: dict[str, str]) -> list[list[Placed]]:
        """A field that comes again starts a new item, at the widest gap in the page's tree since it last came."""
        singles = {(one.path, self.annotation.text(one.region)) for one in values if self._is_single(path, one)}
        if not path and len(singles) == len({field for field, _ in singles}):
            # The same value, labelled in two places of a page about one thing.
            return [values] if values else []

        def ties_of(some: list[Placed]) -> set[str]:
            return {tied[one.region.id] for one in some if one.region.id in tied}

        runs: list[list[Placed]] = [[]]
        seen: set[str] = set()
        for one in values:
            run = [*runs.pop(), one]
            earlier = [at for at, other in enumerate(run[:-1]) if other.path == one.path]
            cut = 0
            if ties_of([one]) & seen - ties_of(run[:-1]):
                # It resumes an item that began further up the page.
                cut = len(run) - 1
            elif earlier and self._is_single(path, one):
                cut = min(
                    range(len(run) - 1, earlier[-1], -1),
                    key=lambda at: (bool(ties_of(run[:at]) & ties_of(run[at:])), self._depth(run[at - 1], run[at])),
                )
            runs += run[:cut], run[cut:]
            seen |= ties_of([one])
        return [run for run in runs if run]

    def _depth(self, one: Placed, other: Placed) -> int:
        holder = self.annotation.document.dom.around(one.region.span[0], other.region.span[1])
        return sum(1 for _ in holder.lineage()) if holder else 0

    def _ties(self, regions: list[Placed]) -> list[tuple[str, str]]:
        """The relations and parents among some regions."""
        names = {one.region.id for one in regions}
        parents = [(one.region.parent or "", one.region.id) for one in regions]
        return [pair for pair in (*self.annotation.relations, *parents) if names.issuperset(pair)]


def _components(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """For each name in some pairs, one name that stands for all that are linked to it."""
    members: dict[str, list[str]] = {}
    for one, other in pairs:
        larger, smaller = sorted((members.setdefault(name, [name]) for name in (one, other)), key=len, reverse=True)
        if larger is not smaller:
            larger += smaller
            members |= dict.fromkeys(smaller, larger)
    return {name: linked[0] for name, linked in members.items()}


def _joined_by_key(items: list[Record], group: Field) -> list[Record]:
    """Items that share their first field's value, and no other field, are one item that stands in two places."""
    key = group.children[0].name
    joined: list[Record] = []
    for item in items:
        same = (one for one in joined if one.keys() & item.keys() == {key} and one[key] == item[key])
        if len(group.children) > 1 and (partner := next(same, None)):
            partner |= {name: value for name, value in item.items() if name != key}
        else:
            joined.append(item)
    return joined

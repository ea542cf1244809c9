"""Assembling an annotation's flat regions into records: by box, parent or relation, and otherwise by order."""

from collections.abc import Sequence
from dataclasses import dataclass

from induce.assembly import Assembly
from induce.errors import ExampleError
from induce.patml import Record
from induce.records import Located
from induce.schema import Field, FieldPath, Schema, dotted, plain_name
from labeling.regions import Annotation, Region


@dataclass(frozen=True)
class Placed:
    """A region and its field. A region of a group, or of the record, is a box around values."""

    region: Region
    path: FieldPath
    value: Located

    @classmethod
    def of(cls, annotation: Annotation, region: Region, path: FieldPath) -> "Placed":
        return cls(region, path, Located(annotation.text(region), region.span))


def contains(outer: Region, inner: Region) -> bool:
    return outer is not inner and outer.span[0] <= inner.span[0] and inner.span[1] <= outer.span[1]


def to_records(annotation: Annotation, schema: Schema) -> list[Record]:
    return _Grouper(annotation, schema).items(_place(annotation, schema))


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
        Placed.of(annotation, region, options[region.label][0])
        for region in annotation.regions
        if len(options[region.label]) == 1
    ]
    return [_settled(annotation, region, options[region.label], clear) for region in annotation.regions]


def _settled(annotation: Annotation, region: Region, paths: list[FieldPath], clear: list[Placed]) -> Placed:
    """A label such as "Date" belongs to the group that holds it, is related to it, or stands just before it."""
    if len(paths) == 1:
        return Placed.of(annotation, region, paths[0])
    tied = {region.parent, *(end for pair in annotation.relations if region.id in pair for end in pair)}
    context = [one for one in clear if one.region.id in tied]
    context += [one for one in reversed(clear) if contains(one.region, region)]
    context += [one for one in clear if one.region.span < region.span][-1:]
    for other in context:
        if fitting := [path for path in paths if path[:-1] in (other.path, other.path[:-1])]:
            return Placed.of(annotation, region, fitting[0])
    raise ExampleError(
        f"{annotation.origin}: the label '{region.label}' on {annotation.text(region)!r} may mean"
        f" {' or '.join(map(dotted, paths))}. Rename it, or draw its group's region around it."
    )


class _Grouper(Assembly[Placed]):
    # What a person labelled is kept as it is, so that checking it against the schema can name what is wrong.
    keeps_incomplete = True

    def __init__(self, annotation: Annotation, schema: Schema) -> None:
        super().__init__(schema.record)
        self.annotation = annotation

    def items(self, found: Sequence[Placed], path: FieldPath = ()) -> list[Record]:
        items = super().items(found, path)
        return _joined_by_key(items, self.record.at(path)) if path else items

    def divided(self, found: Sequence[Placed], path: FieldPath) -> list[list[Placed]]:
        values = [one for one in found if one.path != path]
        boxes = [one.region for one in found if one.path == path]
        ties = self._ties(found)
        boxed = {one.region.id: box.id for one in values if (box := self._box_of(one.region, boxes))}
        runs = self._by_order(path, [one for one in values if one.region.id not in boxed], _components(ties))
        neighbours = [(run[0].region.id, one.region.id) for run in runs for one in run]
        owners = _components([*ties, *boxed.items(), *neighbours])
        members: dict[str, list[Placed]] = {}
        for one in values:
            members.setdefault(owners[one.region.id], []).append(one)
        return list(members.values())

    def listed(self, found: Sequence[Placed]) -> list[str]:
        """Two children may have one name, so only regions at one place are one value."""
        return list({one.region.span: one.value for one in found if one.value}.values())

    def chosen(self, found: Sequence[Placed]) -> str | None:
        return next(iter(self.listed(found)), None)

    def _box_of(self, region: Region, boxes: list[Region]) -> Region | None:
        named = (box for box in boxes if box.id == region.parent)
        return next(named, None) or next((box for box in reversed(boxes) if contains(box, region)), None)

    def _by_order(self, path: FieldPath, values: list[Placed], tied: dict[str, str]) -> list[list[Placed]]:
        """A field that comes again starts a new item, at the widest gap in the page's tree since it last came."""
        singles = {(one.path, one.value) for one in values if self.is_single(path, one.path)}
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
            elif earlier and self.is_single(path, one.path):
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

    def _ties(self, regions: Sequence[Placed]) -> list[tuple[str, str]]:
        """The relations and parents among some regions."""
        names = {one.region.id for one in regions}
        parents = [(one.region.parent or "", one.region.id) for one in regions]
        return [pair for pair in (*self.annotation.relations, *parents) if names.issuperset(pair)]


def _components(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """For each name in some pairs, one name that stands for all that are linked to it."""
    if not pairs:
        return {}
    # SciPy takes long to import, and most labels have no links.
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(name for pair in pairs for name in pair)
    for pair in pairs:
        linked.merge(*pair)
    return {name: linked[name] for name in linked}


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

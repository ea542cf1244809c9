"""Assembling an annotation's flat regions into records, with a warning wherever that took a guess."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from induce.assembly import Assembly
from induce.errors import ExampleError
from induce.patml import Record
from induce.schema import FieldPath, Schema, dotted, plain_name
from labeling.config import label_name
from labeling.items import Division, Level, Placed, contains
from labeling.regions import Annotation, Region


class Grouped(NamedTuple):
    records: list[Record]
    warnings: list[str]


def to_records(annotation: Annotation, schema: Schema) -> Grouped:
    grouper = _Grouper(annotation, schema)
    return Grouped(grouper.items(_place(annotation, schema)), list(dict.fromkeys(grouper.warnings)))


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
        self.annotation, self.schema = annotation, schema
        self.warnings: list[str] = []

    def divided(self, found: Sequence[Placed], path: FieldPath) -> list[list[Placed]]:
        level = self._level(path)
        values = [one for one in found if one.path != path]
        has_boxes = len(values) < len(found)
        # A lead that was added by hand shows that the wrapper saw too few items, and so cannot have grouped well.
        follows_prediction = len(set(map(level.predicted_item, values)) - {None}) > 1 and not any(
            one.path == level.lead and level.predicted_item(one) is None for one in values
        )
        singles = {(one.path, one.value) for one in values if one.path in level.singles}
        if not (path or has_boxes or follows_prediction) and len(singles) == len(dict(singles)):
            # The same value may be labelled in two places of a page about one thing.
            return [values] if values else []
        division = Division(self.annotation, level, found, follows_prediction)
        if follows_prediction:
            self._warn_of_moves(level, division, Division(self.annotation, level, found, False))
        for one in division.guessed[:1]:
            self._warn(level, f"Only its order says where {_quoted(one)} belongs. If it is in the wrong place,")
        if path and not has_boxes:
            self._warn_of_missing_leads(level, division.items)
        elif not (has_boxes or follows_prediction) and len(division.items) > 1:
            self._warn_of_second_values(level, values, len(division.items))
        return division.items

    def listed(self, found: Sequence[Placed]) -> list[str]:
        """Two children may have one name, so only regions at one place are one value."""
        return list({one.region.span: one.value for one in found if one.value}.values())

    def chosen(self, found: Sequence[Placed]) -> str | None:
        values = list(dict.fromkeys(self.listed(found)))
        if len(values) > 1:
            self.warnings.append(
                f"'{dotted(found[0].path)}' takes one value, so {values[0]!r} is kept and {values[1]!r} is not."
                " Delete the wrong one."
            )
        return next(iter(values), None)

    def _level(self, path: FieldPath) -> Level:
        inner = [(*path, *leaf) for leaf in self.record.at(path).leaves()]
        depth = sum(self.record.at(path[:end]).repeats for end in range(1, len(path) + 1))
        return Level(path, inner[0], frozenset(leaf for leaf in inner if self.is_single(path, leaf)), depth)

    def _warn(self, level: Level, doubt: str) -> None:
        self.warnings.append(
            f"{doubt} drag '{label_name(self.schema, level.path)}' around the values that belong together,"
            " or join them with a relation (Alt+R)."
        )

    def _warn_of_moves(self, level: Level, predicted: Division, by_page: Division) -> None:
        heads = [{one: item[0] for item in division.items for one in item} for division in (predicted, by_page)]
        for one in [one for one in predicted.values if heads[0][one] is not heads[1][one]][:1]:
            self._warn(level, f"The prediction and the page's order group {_quoted(one)} differently. If it is wrong,")

    def _warn_of_missing_leads(self, level: Level, items: list[list[Placed]]) -> None:
        leadless = [item for item in items if all(one.path != level.lead for one in item)]
        if 0 < len(leadless) < len(items):
            self._warn(level, f"No '{dotted(level.lead)}' goes with {_quoted(leadless[0][0])}. If one should,")

    def _warn_of_second_values(self, level: Level, values: list[Placed], records: int) -> None:
        """In a list most fields come again. Where most come once, the page is about one thing."""
        counts = Counter(path for path, _ in {(one.path, one.region.span) for one in values} if path in level.singles)
        repeated = [path for path in self.record.leaves() if counts[path] > 1]
        if repeated and 2 * len(repeated) <= len(counts) and counts[level.lead] <= 2:
            first, second, *_ = (one.value for one in values if one.path == repeated[0])
            self.warnings.append(
                f"'{dotted(repeated[0])}' takes one value and has both {first!r} and {second!r}, which makes {records}"
                f" records of this page. Delete one, or drag '{self.record.name}' around each record if that is meant."
            )


def _quoted(one: Placed) -> str:
    return f"the '{dotted(one.path)}' {one.value!r}"

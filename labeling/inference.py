"""A schema for a project that has none, from how its labels nest and alternate."""

from collections import Counter
from itertools import groupby

from induce.schema import Field, FieldPath, Schema
from labeling.items import contains
from labeling.regions import Annotation, Region

ROWS = "items"


def infer_from_labels(annotations: list[Annotation]) -> Schema:
    """A label whose regions hold others is a group, and labels that take turns down a page form a list."""
    parents = _parent_labels(annotations)
    pages = [annotation.regions for annotation in annotations]
    outermost = _labels_under(None, pages, parents)
    if len(outermost) == 1 and outermost[0] in parents.values():
        return Schema(None, Field(outermost[0], _members(outermost[0], pages, parents)))
    members = _members(None, pages, parents)
    if len(members) == 1 and members[0].name == ROWS:
        members = members[0].children
    return Schema(None, Field("record", members))


def _parent_labels(annotations: list[Annotation]) -> dict[str, str]:
    votes: Counter[tuple[str, str]] = Counter()
    regions: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    for annotation in annotations:
        named = {region.id: region for region in annotation.regions}
        holding = set()
        around: list[Region] = []
        for region in annotation.regions:
            around = [outer for outer in around if contains(outer, region)]
            larger = [outer for outer in around if outer.span != region.span]
            parent = named.get(region.parent or "") or (larger[-1] if larger else None)
            if parent and parent.label != region.label:
                votes[region.label, parent.label] += 1
                holding.add(parent)
            around.append(region)
        regions.update(region.label for region in annotation.regions)
        holders.update(region.label for region in holding)
    parents: dict[str, str] = {}
    for (label, outer), _ in votes.most_common():
        if label not in parents and 2 * holders[outer] > regions[outer] and label not in _lineage(outer, parents):
            parents[label] = outer
    return parents


def _lineage(label: str, parents: dict[str, str]) -> list[str]:
    return [label, *_lineage(parents[label], parents)] if label in parents else [label]


def _labels_under(parent: str | None, pages: list[list[Region]], parents: dict[str, str]) -> list[str]:
    return list(dict.fromkeys(one.label for page in pages for one in page if parents.get(one.label) == parent))


def _members(parent: str | None, pages: list[list[Region]], parents: dict[str, str]) -> tuple[Field, ...]:
    labels = _labels_under(parent, pages, parents)
    scopes = pages
    if parent:
        boxes = [(box, page) for page in pages for box in page if box.label == parent]
        scopes = [[one for one in page if contains(box, one) or one.parent == box.id] for box, page in boxes]
    sequences = [[one.label for one in scope if one.label in labels] for scope in scopes]
    runs = [[(label, len(list(run))) for label, run in groupby(sequence)] for sequence in sequences]
    returning = {label for some in runs for label, n in Counter(label for label, _ in some).items() if n > 1}
    in_rows = _in_rows(returning, sequences) if len(returning) > 1 else set()
    # A row's first label is followed by its like whenever the rest of the row is absent.
    lead = next((label for sequence in sequences for label in sequence if label in in_rows), None)
    lengths = [(label, length) for some in runs for label, length in some if label != lead]
    long_runs = Counter(label for label, length in lengths if length > 1)
    all_runs = Counter(label for label, _ in lengths)
    fields = {}
    for label in labels:
        repeats = 4 * long_runs[label] > all_runs[label] if label in in_rows else label in (*returning, *long_runs)
        fields[label] = Field(label, _members(label, pages, parents), repeats)
    outside = _nested([((*name.split("."),), field) for name, field in fields.items() if name not in in_rows])
    inside = _nested([((*name.split("."),), field) for name, field in fields.items() if name in in_rows])
    return (*outside, Field(ROWS, inside, repeats=True)) if inside else outside


def _in_rows(returning: set[str], sequences: list[list[str]]) -> set[str]:
    """The labels that take turns, and the rarer ones that stand among them on some page."""
    found = set(returning)
    for sequence in sequences:
        at = [index for index, label in enumerate(sequence) if label in returning]
        if len(at) > len(returning):
            found.update(sequence[at[0] : at[-1]])
    return found


def _nested(named: list[tuple[FieldPath, Field]]) -> tuple[Field, ...]:
    """Labels such as "birth.date" and "birth.place" make a group."""
    plain = {path[0] for path, _ in named if len(path) == 1}
    groups: dict[str, list[tuple[FieldPath, Field]]] = {}
    for path, field in named:
        is_nested = len(path) > 1 and all(map(str.strip, path)) and path[0] not in plain
        groups.setdefault(path[0] if is_nested else ".".join(path), []).append((path[1:] if is_nested else (), field))
    return tuple(
        Field(name, _nested(inner)) if inner[0][0] else Field(name, inner[0][1].children, inner[0][1].repeats)
        for name, inner in groups.items()
    )

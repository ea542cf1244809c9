"""Recognising a list whose items stand in two places, each with the item's key and some of its fields."""

from itertools import pairwise
from typing import Any

from induce.learning.cases import Lesson
from induce.learning.placing import lead_path, occurrences
from induce.records import leaves


def divide(lessons: list[Lesson], name: str) -> tuple[str, list[set[str]]] | None:
    """The key and the fields that stand with each of its occurrences, if no one occurrence has them all."""
    items = [item for lesson in lessons for item in lesson.fields.get(name, [])]
    path = lead_path(items)
    if len(path) != 1 or not isinstance(items[0].get(path[0], ""), str):
        return None
    key = path[0]
    found: dict[str, list[set[int]]] = {}
    apart = False
    for lesson in lessons[:20]:
        listed = [item for item in lesson.fields.get(name, []) if isinstance(item.get(key), str)][:10]
        starts = [[span[0] for span in occurrences(lesson.part, item[key])] for item in listed]
        outside = {field: value for field, value in lesson.fields.items() if field != name}
        foreign = [span[0] for _, value in leaves(outside) for span in occurrences(lesson.part, value)]
        for item, own in zip(listed, starts, strict=True):
            others = foreign + [start for group in starts if group != own for start in group]
            stretches = _stretches(sorted(own), others, lesson.part[2])
            apart |= len(stretches) > 1
            for field, value in item.items():
                if field != key:
                    found.setdefault(field, []).append(_beside(lesson, stretches, value))
    homes = {field: set.intersection(*places) for field, places in found.items()}
    if not apart or not homes or not all(homes.values()) or set.intersection(*homes.values()):
        return None
    divisions: list[set[str]] = []
    while homes:
        best = max(sorted(set.union(*homes.values())), key=lambda at: sum(at in places for places in homes.values()))
        divisions.append({field for field, places in homes.items() if best in places})
        homes = {field: places for field, places in homes.items() if best not in places}
    return key, divisions


def _stretches(starts: list[int], others: list[int], end: int) -> list[tuple[int, int]]:
    """From each occurrence of a key to the next that has other records' values before it."""
    kept = starts[:1] + [b for a, b in pairwise(starts) if any(a < other < b for other in others)]
    return list(pairwise([*kept, end]))


def _beside(lesson: Lesson, stretches: list[tuple[int, int]], value: Any) -> set[int]:
    texts = [text for _, text in leaves(value)][:3]
    document = lesson.part[0]
    return {at for at, span in enumerate(stretches) if all(occurrences((document, *span), text) for text in texts)}

"""Picking, from pages whose records are known, the few that teach most."""

from collections.abc import Mapping

from induce.patml import Record
from induce.records import by_field


def most_informative(records: Mapping[str, list[Record]], count: int) -> list[str]:
    """Pages that together show each field, and each list as a list. Among equals, the first wins."""
    lessons = {
        name: {(field, len(values) == 1) for field, values in by_field(own).items()}
        for name, own in records.items()
        if own
    }
    chosen: list[str] = []
    while lessons and len(chosen) < count:
        chosen.append(max(lessons, key=lambda name: len(lessons[name])))
        taught = lessons.pop(chosen[-1])
        lessons = {name: shown - taught for name, shown in lessons.items()}
    return chosen

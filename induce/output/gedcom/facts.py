"""Events as GEDCOM holds them. What several pages say of one event is joined where they agree."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from induce.output.gedcom.calendars import MONTHS
from induce.output.gedcom.dates import gedcom_date
from induce.output.gedcom.fields import ATTRIBUTES, Value
from induce.output.gedcom.habits import Habits
from induce.output.gedcom.lines import plain, shortened
from induce.output.gedcom.mentions import Event, Remarks

ONCE = ("BIRT", "CHR", "BAPM", "DEAT", "BURI", "CREM", "MARR", "DIV")
"""What happens once to a person or a couple, so that two accounts of it either agree or conflict."""
_LASTING = ("RESI", *ATTRIBUTES)
_UNQUALIFIED = re.compile(rf"(?:\d+ )?(?:{'|'.join(MONTHS)}) \d+")
# More accounts of one event than this come only from wrong links, and are not searched.
_MOST_TRIED = 20


@dataclass(eq=False)
class Noted:
    notes: dict[str, None] = field(default_factory=dict)
    sources: dict[str, None] = field(default_factory=dict)
    pages: dict[int, None] = field(default_factory=dict)

    def note(self, value: Value) -> None:
        self.notes[value.note] = None

    def take(self, remarks: Remarks, page: int) -> None:
        self.notes |= dict.fromkeys([*remarks.notes, *(value.note for value in remarks.untagged)])
        self.sources |= dict.fromkeys(remarks.sources)
        self.pages[page] = None


@dataclass(eq=False)
class Fact(Noted):
    tag: str = ""
    parts: dict[str, str] = field(default_factory=dict)
    """The text of each tag below it, and under "" its own."""


def facts_of(events: Iterable[tuple[int, Event]], habits: Sequence[Habits]) -> list[Fact]:
    """`events` come with their pages, the most trusted first."""
    facts: dict[str, list[Fact]] = defaultdict(list)
    alike: dict[object, Fact] = {}
    for page, event in events:
        parts, unsaid = _parts(event, habits[page])
        key = (event.tag, *parts.items())
        rivals = facts[event.tag][:_MOST_TRIED] if event.tag in ONCE else []
        fact = alike.get(key) or next((one for one in rivals if _agree(one.parts, parts)), None)
        if fact is None:
            facts[event.tag].append(fact := Fact(tag=event.tag))
        alike[key] = fact
        fact.parts |= {tag: max(fact.parts.get(tag, ""), text, key=len) for tag, text in parts.items()}
        fact.take(event, page)
        fact.notes |= dict.fromkeys(unsaid)
    return [fact for some in facts.values() for fact in some]


def _agree(one: dict[str, str], other: dict[str, str]) -> bool:
    """A year agrees with a day in it."""
    for tag in one.keys() & other.keys():
        short, long = sorted((one[tag], other[tag]), key=len)
        if short != long and not (tag == "DATE" and _UNQUALIFIED.fullmatch(long) and long.endswith(f" {short}")):
            return False
    return True


def _parts(event: Event, habits: Habits) -> tuple[dict[str, str], list[str]]:
    """The text of each tag, and a note for each value that its tag does not hold whole."""
    values = {"": event.description, "TYPE": event.kind, "PLAC": event.place, "CAUS": event.cause}
    parts = {tag: shortened(value.text) for tag, value in values.items() if value}
    unsaid = [value for tag, value in values.items() if value and parts[tag] != plain(value.text)]
    # Programs write "Y" where all that is known is that it happened.
    if event.date and event.date.text.lower() not in ("y", "yes"):
        date = gedcom_date(plain(event.date.text), habits.dates, lasts=event.tag in _LASTING)
        parts["DATE"] = f"({shortened(date.text[1:-1], 200)})" if date.is_phrase else date.text
        unsaid += [event.date] * (not date.is_whole or parts["DATE"] != date.text)
    return parts, [value.note for value in unsaid]

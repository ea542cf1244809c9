"""How each site writes dates, names and sexes, as all of its records show."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from induce.output.gedcom.dates import DateHabits
from induce.output.gedcom.mentions import Mention
from induce.output.gedcom.names import NameHabits, name_words
from induce.output.gedcom.sexes import sexes_of
from induce.patml import Extraction


class Habits(NamedTuple):
    dates: DateHabits
    names: NameHabits
    sexes: dict[str, str]


def habits_by_page(pages: Sequence[Extraction], subjects: Sequence[Mention]) -> list[Habits]:
    """Pages are of one site if they have one host, where that is known, and were read by one wrapper."""
    sites = [(_host(page), page.engine) for page in pages]
    mentions: dict[object, list[Mention]] = defaultdict(list)
    for subject in subjects:
        mentions[sites[subject.page]] += subject.with_relatives()
    habits = {site: _habits(mentions[site]) for site in set(sites)}
    return [habits[site] for site in sites]


def _host(page: Extraction) -> str:
    with suppress(ValueError):
        return urlsplit(page.address or page.page).netloc
    return ""


def _habits(mentions: list[Mention]) -> Habits:
    dates = DateHabits.of(event.date.text for one in mentions for event in one.all_events() if event.date)
    names = NameHabits.of(name.text for one in mentions for name in one.names)
    roles = {name_words(parent.name): role for one in mentions for role, parent in one.parents.items()}
    stated = [(sex.text, roles.get(name_words(one.name))) for one in mentions for sex in one.sexes]
    parents = [(text, "M" if role == "father" else "F") for text, role in stated if role]
    return Habits(dates, names, sexes_of((text for text, _ in stated), dates.languages, parents))

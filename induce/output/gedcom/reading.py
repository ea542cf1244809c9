"""Reading a record of any shape as a person. A value with no place of its own is kept for a note."""

import re

from induce.output.gedcom.dates import gedcom_date
from induce.output.gedcom.fields import (
    ATTRIBUTES,
    EVENTS,
    FAMILY_EVENTS,
    Group,
    Member,
    Value,
    by_meaning,
    meaning,
    values_in,
)
from induce.output.gedcom.mentions import Event, Marriage, Mention, Remarks
from induce.output.gedcom.names import name_words

_Items = dict[str, list[Group]]
_ANSWERS = {"y", "n", "yes", "no", "true", "false"}


def read_person(group: Group, page: int) -> Mention:
    items, person = by_meaning(group), Mention(page=page)
    names = [*items.pop("text", []), *items.pop("name", [])]
    if "given" not in items and _lacks_surname(names, items.get("surname", [])):
        items["given"], names = names, []
    for name in names:
        parts = by_meaning(name)
        person.names += [*_texts(parts, "text"), *_texts(parts, "name"), *_name_in_parts(parts)]
        _keep_rest(parts, person)
    person.names += _name_in_parts(items)
    person.sexes = _texts(items, "sex")
    for tag in [tag for tag in EVENTS if tag in items]:
        person.events += [_event(tag, one) for one in items.pop(tag)]
    for role in ("father", "mother"):
        if role in items:
            person.parents[role] = read_person(items[role].pop(0), page)
    marriages, spouses = items.pop("marriage", []), list(map(_as_marriage, items.pop("spouse", [])))
    if len(marriages) == len(spouses) == 1 and "spouse" not in by_meaning(marriages[0]):
        marriages, spouses = [marriages[0] + spouses[0]], []
    for one in [*marriages, *spouses]:
        if all(value.text.lower() in _ANSWERS for value in values_in(one)):
            person.untagged += values_in(one)
        else:
            person.marriages.append(_marriage(one, page))
    person.children = [read_person(one, page) for one in items.pop("child", [])]
    if len(person.marriages) == 1 and not person.marriages[0].children:
        person.marriages[0].children, person.children = person.children, []
    _keep_rest(items, person)
    return person


def _texts(items: _Items, topic: str) -> list[Value]:
    """Takes the items of a meaning that are plain text, and leaves those that are groups."""
    found = items.pop(topic, [])
    items[topic] = [one for one in found if len(one) > 1 or one[0].name]
    return [value for one in found if len(one) == 1 and not one[0].name for value in values_in(one)]


def _first(items: _Items, *topics: str) -> Value | None:
    """Takes one text, and leaves any more of them."""
    for topic in topics:
        if values := _texts(items, topic):
            items[topic] += [[Member("", value)] for value in values[1:]]
            return values[0]
    return None


def _lacks_surname(names: list[Group], surnames: list[Group]) -> bool:
    """Whether a field called "name" holds only the given names."""
    name, surname = ([value.text for one in some for value in values_in(one)] for some in (names, surnames))
    return len(name) == len(surname) == 1 and not names[0][0].name and not name_words(surname[0]) <= name_words(name[0])


def _name_in_parts(items: _Items) -> list[Value]:
    given, surname = _texts(items, "given"), _first(items, "surname")
    parts = [*given, *filter(None, [surname])]
    if not parts:
        return []
    # A slash in a part would be read as the mark of the surname.
    items[""] = [*items.get("", []), *([Member("", one)] for one in parts if "/" in one.text)]
    text = " ".join(one.text.replace("/", "|") for one in given)
    text += f" /{surname.text.replace('/', '|') if surname else ''}/"
    return [Value(text.strip(), parts[0].path, next(filter(None, (one.link for one in parts)), None))]


def _keep_rest(items: _Items, remarks: Remarks) -> None:
    for topic, texts in (("note", remarks.notes), ("source", remarks.sources)):
        for one in items.pop(topic, []):
            parts = by_meaning(one)
            texts += [value.text for part in ("text", "description", "name", topic) for value in _texts(parts, part)]
            _keep_untagged(parts, remarks)
    _keep_untagged(items, remarks)


def _keep_untagged(items: _Items, remarks: Remarks) -> None:
    remarks.untagged += [value for some in items.values() for one in some for value in values_in(one)]


def _is_date(value: Value) -> bool:
    return not gedcom_date(value.text).is_phrase or not any(map(str.isalpha, value.text))


def _event(tag: str, group: Group) -> Event:
    items, event = by_meaning(group), Event(tag=tag)
    event.date, event.place, event.cause = (_first(items, topic) for topic in ("date", "place", "cause"))
    if tag == "EVEN" and (kind := _first(items, "type", "name", "EVEN", "text")):
        named, part = meaning(kind.text)
        event.tag, event.kind = (named, None) if named in EVENTS and named != tag and not part else (tag, kind)
    elif tag in ATTRIBUTES:
        event.description = _first(items, "text", "name", tag)
    elif text := _first(items, "text", tag):
        # Text alone is where someone lived, or when anything else happened.
        is_place = not _is_date(text) and (tag == "RESI" or event.date is not None)
        if is_place and not event.place:
            event.place = text
        elif not is_place and not event.date:
            event.date = text
        else:
            event.untagged.append(text)
    if event.tag in (*ATTRIBUTES, "EVEN"):
        event.description = event.description or _first(items, "description")
    event.kind = event.kind or _first(items, "type")
    _keep_rest(items, event)
    return event


def _as_marriage(spouse: Group) -> Group:
    """A spouse's group may hold the wedding and the children too."""
    of_couple = {"date", "place", "marriage", "child", *FAMILY_EVENTS}
    own = [one for one in spouse if meaning(one.name)[0] not in of_couple]
    return [Member("spouse", own)] * bool(own) + [one for one in spouse if meaning(one.name)[0] in of_couple]


def _marriage(group: Group, page: int) -> Marriage:
    items, marriage = by_meaning(group), Marriage()
    wedding = [one for some in items.pop("marriage", []) for one in some]
    for topic in ("date", "place"):
        wedding += [Member(topic, value) for value in _texts(items, topic)]
    for value in [*_texts(items, "text"), *_texts(items, "name")]:
        if _is_date(value) or re.search(r"\d{4}", re.sub(r"\([^()]*\)", "", value.text)):
            wedding.append(Member("date", value))
        else:
            items.setdefault("spouse", []).append([Member("", value)])
    marriage.events = [_event("MARR", wedding)] if wedding else []
    marriage.events += [_event(tag, one) for tag in FAMILY_EVENTS for one in items.pop(tag, [])]
    marriage.spouse = read_person(items["spouse"].pop(0), page) if items.get("spouse") else None
    marriage.children = [read_person(one, page) for one in items.pop("child", [])]
    _keep_rest(items, marriage)
    return marriage

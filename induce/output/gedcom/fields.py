"""What a field means, however a wrapper spells it: `birth.date`, `Birth Date`, `date_of_birth` or `dob`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from induce.schema import FieldPath, dotted, plain_name

EVENTS = {
    "BIRT": "birth born",
    "CHR": "christening christened",
    "BAPM": "baptism baptised baptized",
    "DEAT": "death died",
    "BURI": "burial buried interment",
    "CREM": "cremation cremated",
    "ADOP": "adoption",
    "CONF": "confirmation",
    "GRAD": "graduation",
    "ORDN": "ordination",
    "EMIG": "emigration",
    "IMMI": "immigration",
    "NATU": "naturalisation naturalization",
    "CENS": "census",
    "RETI": "retirement",
    "WILL": "will",
    "PROB": "probate",
    "RESI": "residence abode",
    "OCCU": "occupation profession trade",
    "EDUC": "education",
    "RELI": "religion",
    "NATI": "nationality",
    "EVEN": "event otherevent fact",
}
FAMILY_EVENTS = {"DIV": "divorce divorced", "ENGA": "engagement", "MARB": "banns"}
ATTRIBUTES = ("OCCU", "EDUC", "RELI", "NATI")
"""The tags whose own line holds their value."""
_NAMES = {
    "name": "name fullname personname alias aka othername alternatename alsoknownas birthname",
    "given": "given givenname forename firstname christianname",
    "surname": "surname lastname familyname",
}
_PARTS = {"date": "date year when", "place": "place location where", "note": "note remark comment", "source": "source"}
_DETAILS = {"type": "type kind", "description": "description detail value text title", "cause": "cause"}
_KIN = {
    "father": "father",
    "mother": "mother",
    "spouse": "spouse husband wife wive partner",
    "marriage": "marriage married wedding families",
    "child": "child children son daughter",
}
_MEANINGS = {
    spelling: meaning
    for meaning, spellings in (
        EVENTS | FAMILY_EVENTS | _NAMES | _PARTS | _DETAILS | _KIN | {"sex": "sex gender"}
    ).items()
    for spelling in spellings.split()
}
_COMPOUNDS = {"dob": "birthdate", "birthday": "birthdate", "dod": "deathdate", "pob": "birthplace"}
_OF_A_PERSON = {*_NAMES, *EVENTS, "sex"}
_MEMBERS = dict.fromkeys((*EVENTS, *FAMILY_EVENTS), frozenset((*_PARTS, *_DETAILS)))
_MEMBERS |= dict.fromkeys(("father", "mother", "spouse", "child"), frozenset(_OF_A_PERSON))
_MEMBERS["marriage"] = frozenset(_PARTS)
# Longer than any spelling that is known.
_LONGEST = 60


class Value(NamedTuple):
    text: str
    path: FieldPath
    link: str | None

    @property
    def note(self) -> str:
        return f"{dotted(self.path)}: {self.text}"


class Member(NamedTuple):
    name: str
    """Empty for the text that stands for a whole group."""
    content: "Value | list[Member]"


Group = list[Member]


def members(record: Any, links: Any, path: FieldPath = ()) -> Group:
    """A record of any shape as named values and groups, with a member for each item of a list."""
    name = path[-1] if path else "name"
    if isinstance(record, list):
        # Links that no longer fit a corrected list cannot be told apart.
        fitting = links if isinstance(links, list) and len(links) == len(record) else [None] * len(record)
        return [one for item, link in zip(record, fitting, strict=True) for one in members(item, link, path)]
    if isinstance(record, dict):
        own = links if isinstance(links, dict) else {}
        group = [one for key, value in record.items() for one in members(value, own.get(key), (*path, str(key)))]
        return [Member(name, group)] * bool(group) if path else group
    text = "" if record is None else str(record).strip()
    # A table fills an empty cell with a dash.
    return [Member(name, Value(text, path or (name,), links if isinstance(links, str) else None))] * bool(
        text.strip("-–—, ")
    )


def values_in(group: Group) -> Iterator[Value]:
    for _, content in group:
        yield from [content] if isinstance(content, Value) else values_in(content)


def _whole(plain: str) -> str:
    return _MEANINGS.get(plain) or _MEANINGS.get(plain.removesuffix("s"), "")


@lru_cache(maxsize=4096)
def meaning(name: str) -> tuple[str, str]:
    """What a field is about, or "", and the name of the part of that which it holds, or ""."""
    plain = plain_name(re.sub(r"(?i)^(?:person|own)[ _.]", "", name))
    plain = _COMPOUNDS.get(plain, plain)
    if len(plain) > _LONGEST:
        return "", ""
    if whole := _whole(plain):
        return whole, ""
    for cut in range(len(plain) - 1, 0, -1):
        start, end = plain[:cut], plain[cut:]
        for topic, part in ((start, end), (end, start.removesuffix("of"))):
            if _whole(topic) in _MEMBERS and meaning(part)[0] in _MEMBERS[_whole(topic)]:
                return _whole(topic), part
    return "", ""


def by_meaning(group: Group) -> dict[str, list[Group]]:
    """The items of each meaning, each as a group. Fields that stand side by side, as `birth_date` and `birth_place`
    do, make one item. Those with no meaning are under "", and a group's own text is under "text".
    """
    items: dict[str, list[Group]] = {}
    parts: dict[str, Group] = {}
    for name, content in group:
        topic, part = meaning(name) if name else ("text", "")
        if part:
            parts.setdefault(topic, []).append(Member(part, content))
        else:
            items.setdefault(topic, []).append([Member("", content)] if isinstance(content, Value) else content)
    for topic, loose in parts.items():
        own = items.setdefault(topic, [])
        items[topic] = [own[0] + loose] if len(own) == 1 else [*own, loose]
    return items

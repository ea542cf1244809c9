"""What a wrapper found when it was learned. It changes no record: doubts, drift and edits are judged against it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import IntEnum

from lxml import etree

from induce.patml.nodes import Node
from induce.patml.reader import read_children
from induce.patml.writer import INDENT, node_lines, start_tag

SEPARATOR = "|"


class Dissent(IntEnum):
    """What a second rule reads, where it differs from the first."""

    MORE = 0
    OTHER = 1
    LESS = 2

    @classmethod
    def of(cls, first_has_more: bool, second_has_more: bool) -> "Dissent":
        return cls.LESS if not second_has_more else cls.OTHER if first_has_more else cls.MORE


Trust = tuple[float, ...]
"""For each kind of dissent, the learner's belief that the first rule is then wrong."""


@dataclass(frozen=True)
class SecondOpinion:
    """Other rules for some fields, which fitted the labels too."""

    nodes: tuple[Node, ...]
    trust: dict[str, Trust]
    """By dotted field."""


@dataclass(frozen=True)
class Standard:
    """What a field is like where it is known to be right: on the labelled pages, or on those given as the standard."""

    name: str
    pages: int
    values: int
    holders: int
    """The records, items or groups that could have had it."""
    lacking: int
    """Those that did not."""
    shortest: int = 0
    longest: int = 0
    forms: tuple[str, ...] = ()
    met: dict[str, int] = field(default_factory=dict)
    """The other forms that several of the profile's pages had, each with how many."""
    equals: tuple[str, ...] = ()
    """The fields with which it shared a value."""
    cue: str = ""
    """The caption or tag that stands before its values, as the source spells it."""
    missed: int = 0
    """The labelled pages that its rule gets wrong."""
    chance: float = 0.0
    """That its rule is right on another page, as the learner put it. Zero for a rule that a person wrote."""
    signs: dict[str, int] = field(default_factory=dict)
    """How many of the profile's pages showed each sign of a wrong value."""


@dataclass(frozen=True)
class FieldProfile:
    name: str
    pages: int
    values: int
    longest: int
    kinds: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The captions that its values follow, if they are few."""
    rule: str = ""
    """A digest of its rule as learned. Empty for a rule that a person wrote."""


@dataclass(frozen=True)
class Profile:
    pages: int
    fields: tuple[FieldProfile, ...]
    marks: tuple[str, ...] = ()
    """Tags and captions near the values, which nearly every page had."""
    outline: str = ""
    """A digest of the patterns that stand outside the record."""
    joints: tuple[str, ...] = ()
    """Tags that stood next to each other near the values. A new element or lost white space parts them."""
    standards: tuple[Standard, ...] = ()
    """Version 1 has none."""
    opinions: tuple[SecondOpinion, ...] = ()

    def field(self, name: str) -> FieldProfile | None:
        return next((field for field in self.fields if field.name == name), None)


def read_profile(root: etree._Element) -> Profile | None:
    def listed(node: etree._Element, name: str) -> tuple[str, ...]:
        return tuple(filter(None, node.get(name, "").split(SEPARATOR)))

    def field(node: etree._Element) -> FieldProfile:
        pages, values, longest = (int(node.get(name, 0)) for name in ("pages", "values", "longest"))
        kinds, after = listed(node, "kinds"), listed(node, "after")
        return FieldProfile(node.get("name", ""), pages, values, longest, kinds, after, node.get("rule", ""))

    node = root.find("profile")
    if node is None:
        return None
    fields = tuple(map(field, node.findall("field")))
    return Profile(
        int(node.get("pages", 0)), fields, listed(node, "marks"), node.get("outline", ""), listed(node, "joints")
    )


def profile_lines(profile: Profile) -> Iterator[str]:
    attributes = {"pages": str(profile.pages), "outline": profile.outline, "marks": SEPARATOR.join(profile.marks)}
    attributes["joints"] = SEPARATOR.join(profile.joints)
    yield f"{INDENT}{start_tag('profile', attributes)}>"
    for field in profile.fields:
        own = {name: SEPARATOR.join(v) if isinstance(v, tuple) else str(v) for name, v in vars(field).items()}
        yield f"{INDENT * 2}{start_tag('field', own)}/>"
    yield f"{INDENT}</profile>"

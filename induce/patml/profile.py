"""What a wrapper found when it was learned. It changes no record: doubts, drift and edits are judged against it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any
from urllib.parse import unquote

from lxml import etree

from induce.patml.nodes import Node
from induce.patml.reader import read_children
from induce.patml.writer import INDENT, node_lines, start_tag

SEPARATOR = "|"
_RESERVED = str.maketrans({"%": "%25", "=": "%3D", SEPARATOR: "%7C"})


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
    values: int
    holders: int
    """The records, items or groups that could have had it."""
    lacking: int
    """Those that did not."""
    shortest: int = 0
    longest: int = 0
    distinct: int = 0
    """The length of its longest list, if none had a value twice."""
    forms: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    """The neighbours of its values: the tags before them, and the forms of what follows them."""
    met: dict[str, int] = field(default_factory=dict)
    """The other forms and neighbours that several of the profile's pages had, each with how many."""
    equals: tuple[str, ...] = ()
    """The fields with which it shared a value."""
    before: tuple[str, ...] = ()
    """Some fields that stand further down the page."""
    cue: str = ""
    """The caption or tag that stands before its values, as the source spells it."""
    missed: int = 0
    """The labelled values that its rule gets wrong."""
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
    blank: int = 0
    """The pages that were labelled as holding no record."""
    slots: tuple[str, ...] = ()
    """The start tags that hold captions and headers."""
    captions: tuple[str, ...] = ()
    """What those held on the pages that set the standard."""

    def field(self, name: str) -> FieldProfile | None:
        return next((field for field in self.fields if field.name == name), None)


def _listed(node: etree._Element, name: str) -> tuple[str, ...]:
    return tuple(filter(None, node.get(name, "").split(SEPARATOR)))


def _keyed(node: etree._Element, name: str) -> Iterator[tuple[str, str]]:
    return ((unquote(key), value) for key, _, value in (entry.partition("=") for entry in _listed(node, name)))


def _numbers(node: etree._Element, names: str) -> dict[str, Any]:
    return {name: int(node.get(name, 0)) for name in names.split()}


def _field(node: etree._Element) -> FieldProfile:
    kinds, after, numbers = _listed(node, "kinds"), _listed(node, "after"), _numbers(node, "pages values longest")
    return FieldProfile(node.get("name", ""), kinds=kinds, after=after, rule=node.get("rule", ""), **numbers)


def _standard(node: etree._Element) -> Standard:
    return Standard(
        node.get("name", ""),
        forms=_listed(node, "forms"),
        beside=_listed(node, "beside"),
        met={form: int(pages) for form, pages in _keyed(node, "met")},
        equals=_listed(node, "equals"),
        before=_listed(node, "before"),
        cue=node.get("cue", ""),
        chance=float(node.get("chance", 0)),
        signs={sign: int(pages) for sign, pages in _keyed(node, "signs")},
        **_numbers(node, "values holders lacking shortest longest distinct missed"),
    )


def _opinion(node: etree._Element) -> SecondOpinion:
    trust = {name: tuple(map(float, numbers.split())) for name, numbers in _keyed(node, "trust")}
    return SecondOpinion(read_children(node)[1], trust)


def read_profile(root: etree._Element) -> Profile | None:
    node = root.find("profile")
    if node is None:
        return None
    return Profile(
        fields=tuple(map(_field, node.findall("field"))),
        marks=_listed(node, "marks"),
        outline=node.get("outline", ""),
        joints=_listed(node, "joints"),
        standards=tuple(map(_standard, node.findall("standard"))),
        opinions=tuple(map(_opinion, node.findall("second"))),
        slots=_listed(node, "slots"),
        captions=_listed(node, "captions"),
        **_numbers(node, "pages blank"),
    )


def _tag(name: str, attributes: dict[str, Any]) -> str:
    def spelled(value: Any) -> str:
        if isinstance(value, dict):
            return SEPARATOR.join(f"{key.translate(_RESERVED)}={one}" for key, one in value.items())
        return SEPARATOR.join(value) if isinstance(value, tuple) else str(value)

    return start_tag(name, {key: spelled(value) for key, value in attributes.items()})


def profile_lines(profile: Profile) -> Iterator[str]:
    names = ("pages", "outline", "marks", "joints", "slots", "captions", *["blank"] * bool(profile.blank))
    yield f"{INDENT}{_tag('profile', {name: getattr(profile, name) for name in names})}>"
    for one in profile.fields:
        yield f"{INDENT * 2}{_tag('field', vars(one))}/>"
    for standard in profile.standards:
        yield f"{INDENT * 2}{_tag('standard', {name: value for name, value in vars(standard).items() if value})}/>"
    for opinion in profile.opinions:
        trust = {name: " ".join(f"{min(one, 0.99):.2f}" for one in numbers) for name, numbers in opinion.trust.items()}
        # On one line, so that nobody takes them for the rules that give the records.
        rules = "".join(line.lstrip() for node in opinion.nodes for line in node_lines(node, 0))
        yield f"{INDENT * 2}{_tag('second', {'trust': trust})}>{rules}</second>"
    yield f"{INDENT}</profile>"

"""What a wrapper found when it was learned. It changes no record: drift and hand edits are judged against it."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from induce.patml.writer import INDENT, start_tag

SEPARATOR = "|"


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

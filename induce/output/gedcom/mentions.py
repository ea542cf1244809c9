"""What one record says of a person and their relatives."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from induce.output.gedcom.fields import Value


@dataclass(eq=False)
class Remarks:
    notes: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    untagged: list[Value] = field(default_factory=list)
    """Values that GEDCOM has no place for."""


@dataclass(eq=False)
class Event(Remarks):
    tag: str = "EVEN"
    kind: Value | None = None
    description: Value | None = None
    date: Value | None = None
    place: Value | None = None
    cause: Value | None = None


@dataclass(eq=False)
class Marriage(Remarks):
    spouse: "Mention | None" = None
    events: list[Event] = field(default_factory=list)
    children: list["Mention"] = field(default_factory=list)


@dataclass(eq=False)
class Mention(Remarks):
    page: int = 0
    """The number of the page that it stands on."""
    names: list[Value] = field(default_factory=list)
    sexes: list[Value] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    parents: dict[str, "Mention"] = field(default_factory=dict)
    marriages: list[Marriage] = field(default_factory=list)
    children: list["Mention"] = field(default_factory=list)
    """Those whose other parent is not stated."""

    @property
    def name(self) -> str:
        return self.names[0].text if self.names else ""

    @property
    def link(self) -> str | None:
        return self.names[0].link if self.names else None

    def relatives(self) -> Iterator[tuple[str, "Mention"]]:
        yield from self.parents.items()
        for marriage in self.marriages:
            yield from [("spouse", marriage.spouse)] if marriage.spouse else []
            yield from (("child", child) for child in marriage.children)
        yield from (("child", child) for child in self.children)

    def with_relatives(self) -> Iterator["Mention"]:
        yield self
        for _, relative in self.relatives():
            yield from relative.with_relatives()

    def all_events(self) -> list[Event]:
        return [*self.events, *(event for marriage in self.marriages for event in marriage.events)]

"""What is asked of the search for one rule."""

from dataclasses import dataclass

from induce.learning.matching import Readings
from induce.learning.steps import Step
from induce.learning.targets import Neighbour, Target
from induce.pages.document import Fragment


@dataclass(frozen=True)
class Known:
    """What the rules that are already chosen tell the next. It is handed on, and never changed."""

    claimed: tuple[Fragment, ...] = ()
    """The items of the lists beside the field."""
    cuts: tuple[tuple[str, Step], ...] = ()
    """Steps that cut a value, each with its field's last name. What cuts a birth's date may cut a marriage's."""
    taken: tuple[Fragment, ...] = ()
    """What the rules for the single values beside the field read."""

    def __add__(self, other: "Known") -> "Known":
        cuts = tuple(dict.fromkeys(self.cuts + other.cuts))
        return Known(self.claimed + other.claimed, cuts, self.taken + other.taken)

    def cuts_for(self, name: str | None) -> list[Step]:
        return [step for its_name, step in self.cuts if its_name == name]

    def inside(self) -> "Known":
        """What still holds within an item or a region."""
        return Known(cuts=self.cuts)


NOTHING_KNOWN = Known()


@dataclass(frozen=True, kw_only=True)
class Task:
    targets: list[Target]
    unlabelled: Readings
    reserve: Readings = ()
    """All the unlabelled fragments, of which `unlabelled` is a sample."""
    name: str | None
    """The field's last name, or None for a group's region."""
    paths: tuple[str, ...]
    """The dotted fields that the rule will serve."""
    neighbours: tuple[Neighbour, ...] = ()
    known: Known = NOTHING_KNOWN

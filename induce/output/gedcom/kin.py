"""A person and a family, each with all the mentions that were found to be of them."""

from dataclasses import dataclass, field

from induce.output.gedcom.mentions import Marriage, Mention
from induce.output.gedcom.names import is_nobody, name_words

# More namesakes in one family, or families of one child, come only from wrong links, and are not searched.
MOST_TRIED = 20


@dataclass(eq=False)
class Person:
    mentions: list[Mention]
    is_known: bool
    """Whether a link or a record tells who this is. Otherwise there is only a name in one family."""
    role: str = ""
    """Father or mother, if they are named as one."""
    child_of: dict["Family", None] = field(default_factory=dict)
    partner_in: dict["Family", None] = field(default_factory=dict)

    @property
    def words(self) -> frozenset[str]:
        return name_words(self.mentions[0].name)


@dataclass(eq=False)
class Family:
    partners: list[Person] = field(default_factory=list)
    children: dict[int, Person] = field(default_factory=dict)
    """By their places, in order."""
    marriages: list[tuple[int, Marriage]] = field(default_factory=list)
    """What is said of the couple, each with its page."""
    pages: dict[int, None] = field(default_factory=dict)
    _places: dict[Person, int] = field(default_factory=dict)
    _named: dict[frozenset[str], list[int]] = field(default_factory=dict)

    def add(self, child: Person) -> int:
        at = self._places[child] = len(self._places)
        self.children[at] = child
        self._named.setdefault(child.words, []).append(at)
        return at

    def replace(self, child: Person, successor: Person | None) -> None:
        """Gives a child's place to another, or to nobody."""
        if successor:
            self.children[self._places[child]] = successor
            self._places[successor] = self._places[child]
        else:
            del self.children[self._places[child]]

    def places_of(self, words: frozenset[str]) -> list[int]:
        """Where the children of a name stand, the last first."""
        return [at for at in self._named.get(words, [])[:MOST_TRIED] if at in self.children][::-1]


def seats_of(family: Family, parents: dict[str, Mention], linked: dict[str, Person | None]) -> dict[str, Person]:
    """Which partner each parent is: by link, or by name. Once one is found, a word will do for the other."""
    seats = {role: one for role, one in linked.items() if one and one in family.partners}
    for role in [*parents, *parents]:
        words = name_words(parents[role].name)
        for one in family.partners:
            is_free = role not in seats and one not in seats.values() and not (linked[role] and one.is_known)
            is_unnamed = is_nobody(parents[role].name) or is_nobody(one.mentions[0].name)
            is_alike = (words & one.words or is_unnamed) if seats else words == one.words
            if is_free and is_alike:
                seats[role] = one
    return seats

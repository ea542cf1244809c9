"""GEDCOM's records of people, families and sources."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from induce.output.gedcom.facts import ONCE, Fact, Noted, facts_of
from induce.output.gedcom.family_tree import FamilyTree
from induce.output.gedcom.habits import Habits
from induce.output.gedcom.kin import Family, Person
from induce.output.gedcom.lines import continued, escaped, line, plain, shortened
from induce.output.gedcom.mentions import Event
from induce.output.gedcom.names import Name, gedcom_name, name_words
from induce.patml import Extraction

# Of a line's bytes, what the given names, the surname and the suffix of a name that is too long may each have.
_NAME_PART_BYTES = 72


class Records:
    def __init__(self, tree: FamilyTree, pages: Sequence[Extraction], habits: Sequence[Habits]) -> None:
        self._habits = habits
        self._people = {person: number for number, person in enumerate(tree.people, 1)}
        self._families = {family: number for number, family in enumerate(tree.families, 1)}
        self._sexes = {person: self._sex(person) for person in tree.people}
        self._pages = pages
        self._sources: dict[tuple[str, str], int] = {}
        """The number of each title and address: first the pages, and then what they cite."""
        self._page_sources = [self._source(page.page, page.address or "") for page in pages]

    def __iter__(self) -> Iterator[Iterable[str]]:
        yield from map(self._person, self._people)
        yield from map(self._family, self._families)
        for (title, address), number in self._sources.items():
            yield [
                f"0 @S{number}@ SOUR",
                *continued(1, "TITL", title),
                *(continued(1, "PUBL", address) if address else ()),
            ]

    def _source(self, title: str, address: str = "") -> int:
        return self._sources.setdefault((plain(title), plain(address)), len(self._sources) + 1)

    def _sex(self, person: Person) -> str:
        stated = (self._habits[one.page].sexes.get(sex.text) for one in person.mentions for sex in one.sexes)
        return next(filter(None, stated), None) or {"father": "M", "mother": "F"}.get(person.role, "U")

    def _person(self, person: Person) -> Iterator[str]:
        noted = Noted()
        for mention in person.mentions:
            noted.take(mention, mention.page)
            for sex in mention.sexes:
                if self._habits[mention.page].sexes.get(sex.text) != self._sexes[person]:
                    noted.note(sex)
        yield f"0 @I{self._people[person]}@ INDI"
        yield from (line(1, "NAME", name) for name in self._names(person, noted))
        yield f"1 SEX {self._sexes[person]}"
        yield from self._events((one.page, event) for one in person.mentions for event in one.events)
        yield from (f"1 FAMC @F{self._families[family]}@" for family in person.child_of)
        yield from (f"1 FAMS @F{self._families[family]}@" for family in person.partner_in)
        yield from self._remarks(1, noted, noted.pages)

    def _names(self, person: Person, noted: Noted) -> list[str]:
        """The first name that was given, and any other that has a word of its own."""
        names: dict[frozenset[str], str] = {}
        for mention in person.mentions:
            for value in mention.names:
                name = gedcom_name(plain(value.text), self._habits[mention.page].names)
                if shortened(str(name)) != str(name):
                    parts = (shortened(part, _NAME_PART_BYTES) for part in (name.given, name.surname, name.suffix))
                    name = Name(next(parts), next(parts), next(parts), is_whole=False)
                if not name.is_whole:
                    noted.note(value)
                words = name_words(value.text)
                if len(names) == 1 and (first := next(iter(names))) < words and names[first].endswith("//"):
                    # A list of children gives only their first names.
                    names.clear()
                if not names or not words <= next(iter(names)):
                    names.setdefault(words, str(name))
        return list(names.values())

    def _family(self, family: Family) -> Iterator[str]:
        noted = Noted(pages=dict(family.pages))
        for page, marriage in family.marriages:
            noted.take(marriage, page)
        yield f"0 @F{self._families[family]}@ FAM"
        partners = sorted(family.partners, key=lambda person: "MUF".index(self._sexes[person]))
        roles = ("WIFE",) if [self._sexes[person] for person in partners] == ["F"] else ("HUSB", "WIFE")
        yield from (f"1 {role} @I{self._people[person]}@" for role, person in zip(roles, partners, strict=False))
        yield from (f"1 CHIL @I{self._people[child]}@" for child in family.children.values())
        yield from self._events((page, event) for page, marriage in family.marriages for event in marriage.events)
        yield from self._remarks(1, noted, noted.pages)

    def _events(self, events: Iterable[tuple[int, Event]]) -> Iterator[str]:
        facts = facts_of(events, self._habits)
        counts = Counter(fact.tag for fact in facts)
        for fact in facts:
            yield from _fact(fact)
            # Where accounts conflict, each says whose it is.
            yield from self._remarks(2, fact, fact.pages if fact.tag in ONCE and counts[fact.tag] > 1 else ())

    def _remarks(self, level: int, noted: Noted, pages: Iterable[int]) -> Iterator[str]:
        for note in noted.notes:
            yield from continued(level, "NOTE", note)
        for number, page in {self._page_sources[page]: self._pages[page] for page in pages}.items():
            yield f"{level} SOUR @S{number}@"
            yield from [line(level + 1, "PAGE", place)] if (place := _place(page)) else []
        yield from (f"{level} SOUR @S{self._source(title)}@" for title in noted.sources)


def _fact(fact: Fact) -> Iterator[str]:
    # An event with no date or place is asserted by "Y", where the grammar has that.
    is_bare = fact.tag in ("BIRT", "CHR", "DEAT", "MARR") and not {"DATE", "PLAC"} & fact.parts.keys()
    yield line(1, fact.tag, "Y" if is_bare else fact.parts.get("", ""))
    for tag in ("TYPE", "DATE", "PLAC", "CAUS"):
        if text := fact.parts.get(tag):
            # The signs around a calendar's name are GEDCOM's own, and a phrase's are the page's.
            yield f"2 {tag} {text if tag == 'DATE' and not text.startswith('(') else escaped(text)}"


def _place(page: Extraction) -> str:
    """How a reader finds a page again. An address is never cut, for its source has it whole."""
    address = page.address or (page.page if "://" in page.page else "")
    both = ", ".join(filter(None, map(plain, (page.title or "", address))))
    return next((one for one in (both, plain(address)) if one and shortened(one) == one), plain(page.title or ""))

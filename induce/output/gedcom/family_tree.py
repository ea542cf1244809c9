"""People and families from the records of many pages.

Two mentions are one person if their links say so, or if they have one name and one place in one family.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import islice

from induce.output.gedcom.identities import Identities, Key
from induce.output.gedcom.kin import MOST_TRIED, Family, Person, seats_of
from induce.output.gedcom.mentions import Mention
from induce.output.gedcom.names import is_nobody, name_words


class FamilyTree:
    def __init__(self, subjects: Sequence[Mention], identities: Identities) -> None:
        self.people: dict[Person, None] = {}
        self.families: dict[Family, None] = {}
        self._identities = identities
        self._known: dict[Key, Person] = {}
        self._couples: dict[frozenset[Person], Family] = {}
        self._by_spouse: dict[tuple[Person, frozenset[str]], list[Family]] = defaultdict(list)
        self._waiting: list[tuple[Person, Mention]] = []
        # A person's own page comes before a list that names them, so its name and its dates are the preferred ones.
        for subject in sorted(subjects, key=lambda one: identities.key(one) is not one):
            self._mentioned(subject, self._linked(subject))
        while self._waiting:
            entries, self._waiting = self._waiting, []
            # A marriage names both partners and the children, so a child's parents can then be found in it.
            for step in (self._marriages, self._parents, self._other_children):
                for person, mention in entries:
                    step(person, mention)

    def _linked(self, mention: Mention, *others: Person) -> Person | None:
        """Who a mention is of, if its link says so and does not lead to one of some others."""
        if (key := self._identities.key(mention)) is None:
            return None
        if key not in self._known:
            self._known[key] = Person([mention], is_known=True)
        return None if self._known[key] in others else self._known[key]

    def _mentioned(self, mention: Mention, person: Person | None) -> Person:
        person = person or Person([mention], is_known=False)
        if person.mentions[0] is not mention:
            person.mentions.append(mention)
        self.people[person] = None
        if mention.parents or mention.marriages or mention.children:
            person.is_known = True
            self._waiting.append((person, mention))
        return person

    def absorb(self, person: Person, double: Person) -> None:
        person.mentions += double.mentions
        person.role = person.role or double.role
        del self.people[double]

    def _seat(self, family: Family, partner: Person) -> None:
        family.partners.append(partner)
        partner.partner_in[family] = None
        if len(family.partners) == 2:
            self._couples.setdefault(frozenset(family.partners), family)
            for one, other in (family.partners, family.partners[::-1]):
                if not is_nobody(other.mentions[0].name):
                    self._by_spouse[one, other.words].append(family)

    def _family(self, *partners: Person) -> Family:
        self.families[family := Family()] = None
        for partner in partners:
            self._seat(family, partner)
        return family

    def _with_spouse_named(self, person: Person, words: frozenset[str]) -> tuple[Family, Person] | None:
        if len(families := self._by_spouse.get((person, words), [])) != 1:
            return None
        return families[0], next(one for one in families[0].partners if one is not person)

    def _replace(self, family: Family, unknown: Person, partner: Person) -> None:
        family.partners.remove(unknown)
        for other in family.partners:
            self._by_spouse.pop((other, unknown.words), None)
        self.absorb(partner, unknown)
        self._seat(family, partner)

    def _couple(self, person: Person, spouse: Mention, linked: Person | None, taken: Container[Family]) -> Family:
        """The family of a person and a spouse. A name alone finds none of the families that are `taken`."""
        found = None if linked else self._with_spouse_named(person, name_words(spouse.name))
        other = self._mentioned(spouse, found[1] if found and found[0] not in taken else linked)
        if family := self._couples.get(frozenset((person, other))):
            return family
        for one, named in ((person, other), (other, person)) if linked else ():
            found = self._with_spouse_named(one, named.words)
            if found and found[0] not in taken and not found[1].is_known and found[0] not in named.child_of:
                self._replace(*found, named)
                return found[0]
        return self._family(person, other)

    def _alone(self, parent: Person) -> Family:
        """The family of those children whose other parent nobody names."""
        if (key := frozenset([parent])) not in self._couples:
            self._couples[key] = self._family(parent)
        return self._couples[key]

    def adopt(self, family: Family, child: Person, free: Sequence[int]) -> int | None:
        """Adds a child, in the place of one who was only named if that is among the places `free`."""
        if family in child.child_of:
            return None
        child.child_of[family] = None
        if (at := next((at for at in free if not family.children[at].is_known), None)) is None:
            return family.add(child)
        self.absorb(child, family.children[at])
        family.replace(family.children[at], child)
        return at

    def _children(self, family: Family, children: list[Mention]) -> None:
        """Each child of one list is a different one, and may be one whom another page has named."""
        linked = [self._linked(child, *family.partners) for child in children]
        own = set(linked)
        free = {
            words: [at for at in family.places_of(words) if family.children[at] not in own]
            for words in {name_words(child.name) for child in children}
        }
        for child, person in zip(children, linked, strict=True):
            places = free[name_words(child.name)]
            if not person and places:
                self._mentioned(child, family.children[places.pop()])
            elif (at := self.adopt(family, self._mentioned(child, person), places)) in places:
                places.remove(at)

    def _marriages(self, person: Person, mention: Mention) -> None:
        taken: set[Family] = set()
        for marriage in mention.marriages:
            spouse = marriage.spouse
            family = (
                self._couple(person, spouse, self._linked(spouse, person), taken) if spouse else self._family(person)
            )
            taken.add(family)
            family.pages[mention.page] = None
            family.marriages.append((mention.page, marriage))
            self._children(family, marriage.children)

    def _parents(self, child: Person, mention: Mention) -> None:
        parents = mention.parents
        linked = {role: self._linked(parent, child) for role, parent in parents.items()}
        if not parents or any(self._confirms(one, parents, linked) for one in islice(child.child_of, MOST_TRIED)):
            return
        # A parent who is known comes first, for the other is looked for among their spouses.
        role, *others = sorted(parents, key=lambda role: linked[role] is None)
        first = self._mentioned(parents[role], linked[role])
        family = self._alone(first) if not others else None
        family = family or self._couple(first, parents[others[0]], linked[others[0]], child.partner_in)
        for parent in family.partners:
            parent.role = parent.role or (role if parent is first else others[0])
        family.pages[mention.page] = None
        self.adopt(family, child, family.places_of(child.words))

    def _confirms(self, family: Family, parents: dict[str, Mention], linked: dict[str, Person | None]) -> bool:
        """Whether a child's own page names the parents of a family that has the child. If so, takes in what it says."""
        seats = seats_of(family, parents, linked)
        has_room = len(family.partners) == 1 and family.marriages
        newcomers = [one for role, one in linked.items() if one and one is not seats.get(role)]
        if (
            not seats
            or (len(seats) < len(parents) and not has_room)
            or any(family in one.child_of for one in newcomers)
        ):
            return False
        for role, mention in parents.items():
            parent = self._mentioned(mention, linked[role] or seats.get(role))
            if role not in seats:
                self._seat(family, parent)
            elif parent is not seats[role]:
                self._replace(family, seats[role], parent)
            parent.role = parent.role or role
        return True

    def _other_children(self, person: Person, mention: Mention) -> None:
        strays = []
        for child in mention.children:
            linked = self._linked(child, person)
            if linked and any(person in family.partners for family in islice(linked.child_of, MOST_TRIED)):
                self._mentioned(child, linked)
            else:
                strays.append(child)
        if strays:
            self._alone(person).pages[mention.page] = None
            self._children(self._alone(person), strays)

"""Joining families that were entered twice, as when each parent's page names the other with no link."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from induce.output.gedcom.family_tree import FamilyTree
from induce.output.gedcom.kin import MOST_TRIED, Family, Person


def join_doubles(tree: FamilyTree) -> None:
    """Two couples of the same names who have the same child are one couple."""
    ranks = {person: rank for rank, person in enumerate(tree.people)}
    waiting = deque(tree.people)
    while waiting:
        child = waiting.popleft()
        for kept, double, pairs in islice(_doubles(child), child in tree.people):
            for pair in pairs:
                # The one with a record of their own was entered first.
                person, other = sorted(pair, key=ranks.__getitem__)
                _join_people(tree, person, other)
                waiting.append(person)
            # Moving the fewer children keeps a long chain of doubles from taking quadratic time.
            kept, double = sorted((kept, double), key=lambda family: -len(family.children))
            waiting += [child, *_join_families(tree, kept, double)]


def _doubles(child: Person) -> Iterator[tuple[Family, Family, list[tuple[Person, Person]]]]:
    """A child's families of like names, with the pairs of partners that are not yet one person."""
    seen: dict[frozenset[frozenset[str]], Family] = {}
    for family in islice(child.child_of, MOST_TRIED):
        names = frozenset(one.words for one in family.partners)
        if len(names) == len(family.partners) and (kept := seen.setdefault(names, family)) is not family:
            pairs = [(a, b) for a in kept.partners for b in family.partners if a.words == b.words and a is not b]
            if not any(_are_kin(*pair) or _are_kin(*pair[::-1]) for pair in pairs):
                yield kept, family, pairs


def _are_kin(one: Person, other: Person) -> bool:
    return not all(map(one.partner_in.keys().isdisjoint, (other.partner_in.keys(), other.child_of.keys())))


def _join_people(tree: FamilyTree, person: Person, other: Person) -> None:
    for family in other.partner_in:
        family.partners[family.partners.index(other)] = person
    for family in other.child_of:
        family.replace(other, None if family in person.child_of else person)
    person.partner_in |= other.partner_in
    person.child_of |= other.child_of
    person.is_known |= other.is_known
    tree.absorb(person, other)


def _join_families(tree: FamilyTree, kept: Family, double: Family) -> list[Person]:
    kept.marriages += double.marriages
    kept.pages |= double.pages
    for partner in double.partners:
        del partner.partner_in[double]
    del tree.families[double]
    children = list(double.children.values())
    free = {
        child.words: [at for at in kept.places_of(child.words) if double not in kept.children[at].child_of]
        for child in children
    }
    for child in children:
        del child.child_of[double]
        if not child.is_known and free[child.words]:
            tree.absorb(kept.children[free[child.words].pop()], child)
        elif (at := tree.adopt(kept, child, free[child.words])) in free[child.words]:
            free[child.words].remove(at)
    return children

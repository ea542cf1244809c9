"""Learning a record level by level, as Stalker does: first the extent of a list or group, then the fields in it.

Stalker is described in Muslea, Minton and Knoblock, "A Hierarchical Approach to Wrapper Induction" (1999). Unlike it,
this learner needs only the values labelled, and chooses among rules by what they find on unlabelled pages.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from statistics import mean

from induce.learning.context import Context
from induce.learning.fit.groups import regions_built_alike
from induce.learning.fit.siblings import share_a_cell
from induce.learning.fit.values import Fit, fit_value
from induce.learning.listing import Lists
from induce.learning.matching import Readings
from induce.learning.rules import Emit, Learned, value_rules
from induce.learning.sampling import skeleton, spread, varied
from induce.learning.score.features import Claimed
from induce.learning.steps import Chains
from induce.learning.targets import LabelledFragment, group_target, neighbours, value_target
from induce.learning.tasks import NOTHING_KNOWN, Known, Task
from induce.pages.document import Fragment
from induce.schema import Field, FieldPath, dotted

UNLABELLED_FRAGMENTS = 70

_REGIONS_READ = 500


@dataclass(frozen=True)
class Level:
    """Learns the fields that share one kind of fragment: a page, a list's item or a group's region."""

    context: Context
    labelled: list[LabelledFragment]
    unlabelled: Readings
    sample: Readings
    """The unlabelled fragments that rules are ranked on."""
    paths: tuple[FieldPath, ...]
    """Whose fields these are: several for groups that are learned together, none above the record."""
    known: Known

    @classmethod
    def of(
        cls,
        context: Context,
        labelled: list[LabelledFragment],
        unlabelled: Iterable[Fragment | None],
        paths: tuple[FieldPath, ...],
        known: Known = NOTHING_KNOWN,
    ) -> "Level":
        found = tuple(filter(None, unlabelled))
        return cls(context, labelled, found, tuple(varied(found, skeleton, UNLABELLED_FRAGMENTS)), paths, known)

    def knowing(self, learned: Iterable[Learned]) -> "Level":
        return replace(self, known=sum((one.known for one in learned), self.known))

    def below(self, *names: str) -> tuple[FieldPath, ...]:
        return tuple((*path, name) for path in self.paths for name in names)

    def fields(self, members: tuple[Field, ...]) -> Learned:
        taught = [member for member in members if any(member.name in one.fields for one in self.labelled)]
        learned: dict[str, Learned] = {}
        # Lists go first, so that a relative's row is known not to be the subject's.
        for member in [member for member in taught if member.repeats]:
            lists = Lists(self.knowing(learned.values()))
            learned[member.name] = lists.records(member) if member.children else lists.values(member)
        groups = [member for member in taught if member.children and not member.repeats]
        while groups:
            alike = [group for group in groups if self._are_alike(groups[0], group)]
            learned |= self.knowing(learned.values()).groups(alike)
            groups = [group for group in groups if group not in alike]
        singles = [member.name for member in taught if member.name not in learned]
        for name in singles:
            learned[name] = self.knowing(learned.values()).value(name)
        # A rule that was chosen first may read a later field's value where its own is missing, as with a lone parent.
        for at, name in enumerate(singles):
            later = Claimed(tuple(one for other in singles[at + 1 :] for one in learned[other].known.taken))
            pages = {one.document for one in filter(later.overlap, learned[name].known.taken)}
            if pages and pages.isdisjoint(self.context.labelled):
                learned[name] = self.knowing(learned[other] for other in learned if other != name).value(
                    name, apart=True
                )
        chains = {name: learned[name].rankings[0].options[0].chains for name in singles if learned[name].rules}
        for name, shared in self._sharing_cells(chains):
            rule = replace(value_rules(name, shared)[0], rivals=learned[name].rules[0].rivals)
            learned[name] = replace(learned[name], rules=(rule,))
        return sum((learned[member.name] for member in taught), Learned())

    def _sharing_cells(self, chains: dict[str, Chains]) -> Iterator[tuple[str, Chains]]:
        """New rules for a field of numbers and the field of words that follows it."""
        digits = {name: mean(any(map(str.isdigit, value)) for value in self.context.values[name]) for name in chains}
        for first, second in permutations(chains, 2):
            is_pair = digits[first] > 0.5 and digits[second] < 0.2 and self.context.hints[second].shape
            if is_pair and any(one.name == second and not one.precedes for one in neighbours(self.labelled, first)):
                pair = share_a_cell(self.context, self.labelled, self.unlabelled, chains[first], chains[second], second)
                yield from zip((first, second), pair or (), strict=False)

    def _are_alike(self, one: Field, other: Field) -> bool:
        """An inferred schema has only the fields that the examples show, so there one in common is enough."""
        own, its = set(one.children), set(other.children)
        return bool(own & its) if self.context.is_schema_inferred else own == its

    def fit(self, name: str, wanted: list[list[str]]) -> Fit | None:
        targets = [value_target(one.fragment, values) for one, values in zip(self.labelled, wanted, strict=True)]
        task = Task(
            targets=list(filter(None, targets)),
            unlabelled=self.sample,
            reserve=self.unlabelled,
            name=name,
            paths=tuple(map(dotted, self.below(name))),
            neighbours=neighbours(self.labelled, name),
            known=self.known,
        )
        return fit_value(self.context, task)

    def value(self, name: str, repeats: bool = False, apart: bool = False) -> Learned:
        self.context.advance(name)
        wanted = [[one.fields[name]] if name in one.fields else [] for one in self.labelled]
        fit = self.fit(name, wanted)
        if fit and (apart or repeats):
            fit = fit.apart() if apart else fit.of_every_item()
        if fit is None:
            return Learned(misses=sum(map(len, wanted)))
        out_of_reach = len(wanted) - len(fit.scorer.task.targets)
        return fit.learned(repeats) + Learned(misses=out_of_reach)

    def groups(self, alike: list[Field]) -> dict[str, Learned]:
        """Find each group's region, then learn one set of rules for the insides of them all."""
        read = self.context.reader.read
        members = tuple({child.name: child for group in alike for child in group.children}.values())
        fits = {group.name: fit for group in alike if len(members) > 1 and (fit := self._region(group))}
        regions = regions_built_alike(fits)
        enclosed: dict[str, list[LabelledFragment]] = {}
        for name, region in regions.items():
            trusted = [one for one in self.labelled if not (region.slip and region.slip.fragment == one.fragment)]
            found = [(read(region.chains, one.fragment), one.fields.get(name, {})) for one in trusted]
            if all(fragment or not fields for fragment, fields in found):
                enclosed[name] = [LabelledFragment(fragment, fields) for fragment, fields in found if fragment]
        pooled = [one for some in enclosed.values() for one in some]
        others = dict.fromkeys([*self.sample, *spread(self.unlabelled, _REGIONS_READ)])
        unlabelled = (read(regions[name].chains, fragment) for name in enclosed for fragment in others)
        inside = Level.of(self.context, pooled, unlabelled, self.below(*enclosed), self.known.inside()).fields(members)

        apart: dict[str, Learned] = {}
        for group in alike:
            if inside.misses or not inside.rules or group.name not in enclosed:
                apart[group.name] = self.knowing([inside.without_claims(), *apart.values()])._without_region(group)
        # Rules with no region around them leak into other rows, so they must fit clearly better.
        tolerated = sum(len(one.fields) for one in pooled) // 10
        if inside.rules and inside.misses - tolerated <= sum(apart[name].misses for name in enclosed if name in apart):
            for index, name in enumerate(enclosed):
                tree = fits[name].enclosing(regions[name], Emit(name, inside.rules))
                # What the groups share counts once.
                shared = Learned() if index else replace(inside.without_claims(), rules=())
                apart[name] = Learned(tree, rankings=(fits[name].ranking(regions[name]),)) + shared
        return apart

    def _region(self, group: Field) -> Fit | None:
        targets = list(filter(None, (group_target(one.fragment, one.fields.get(group.name)) for one in self.labelled)))
        paths = tuple(map(dotted, self.below(group.name)))
        return fit_value(
            self.context, Task(targets=targets, unlabelled=self.sample, name=None, paths=paths, known=self.known)
        )

    def _without_region(self, group: Field) -> Learned:
        labelled = [one._replace(fields=one.fields.get(group.name, {})) for one in self.labelled]
        level = replace(self, labelled=labelled, unlabelled=self.sample, paths=self.below(group.name))
        inside = level.fields(group.children).without_claims()
        return replace(inside, rules=(Emit(group.name, inside.rules),) if inside.rules else ())

"""Learning a record level by level, as Stalker does: first the extent of a list or group, then the fields in it.

Stalker is described in Muslea, Minton and Knoblock, "A Hierarchical Approach to Wrapper Induction" (1999). Unlike it,
this learner needs only the values labelled, and chooses among rules by what they find on unlabelled pages.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, permutations
from statistics import mean
from typing import Any

from induce.examples.locating import occurrences
from induce.learning.context import Context
from induce.learning.fit.carrying import carried_fields, fit_carry
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.groups import regions_built_alike
from induce.learning.fit.items import Item, Pair, pair_items
from induce.learning.fit.joins import find_join
from induce.learning.fit.lists import fit_splits
from induce.learning.fit.siblings import share_a_cell
from induce.learning.fit.splits import Split, split_ranking
from induce.learning.fit.tables import Lines, fit_lines, header_step, value_at
from induce.learning.fit.values import Fit, fit_value
from induce.learning.matching import Readings
from induce.learning.rules import Emit, Learned, Narrow, as_attributes, first_of, narrowed, value_rules, walk
from induce.learning.sampling import covering, skeleton, spread, varied
from induce.learning.score.features import Claimed
from induce.learning.score.shapes import shape
from induce.learning.steps import Chains, Step
from induce.learning.targets import LabelledFragment, group_target, neighbours, value_target
from induce.learning.tasks import NOTHING_KNOWN, Known, Task
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.patml import Unit
from induce.records import Record, leaves
from induce.schema import Field, FieldPath, dotted

UNLABELLED_FRAGMENTS = 70
SPLITS_TRIED = 3
MAX_SEPARATE_VALUES = 5
# More items than this teach nothing more, so long as each way of writing one is among them.
ITEMS_LEARNED_FROM = 2000

_ITEMS_CLAIMED = 50
_REGIONS_READ = 500


def _count(node: Any) -> int:
    return sum(1 for _ in leaves(node))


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
            level = self.knowing(learned.values())
            learned[member.name] = level.records(member) if member.children else level.values(member)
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
            learned[name] = replace(learned[name], rules=value_rules(name, shared))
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

    def _fit(self, name: str, wanted: list[list[str]]) -> Fit | None:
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
        fit = self._fit(name, wanted)
        fit = fit.apart() if fit and apart else fit
        passed_over = max(
            (self.context.settings.passed_over.get(dotted(one), 0) for one in self.below(name)), default=0
        )
        if fit is None or passed_over >= len(fit.candidates):
            return Learned(misses=sum(map(len, wanted)))
        out_of_reach = len(wanted) - len(fit.scorer.task.targets)
        return replace(fit, candidates=fit.candidates[passed_over:]).learned(repeats) + Learned(misses=out_of_reach)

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
                apart[group.name] = self.knowing([_own(inside), *apart.values()])._without_region(group)
        # Rules with no region around them leak into other rows, so they must fit clearly better.
        tolerated = sum(len(one.fields) for one in pooled) // 10
        if inside.rules and inside.misses - tolerated <= sum(apart[name].misses for name in enclosed if name in apart):
            for index, name in enumerate(enclosed):
                tree = first_of(regions[name].chains, (Emit(name, inside.rules),))
                # What the groups share counts once.
                shared = Learned() if index else replace(_own(inside), rules=())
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
        inside = _own(level.fields(group.children))
        return replace(inside, rules=(Emit(group.name, inside.rules),) if inside.rules else ())

    def records(self, field: Field) -> Learned:
        """A list of groups, which may stand in two places."""
        lists = [one.fields.get(field.name, []) for one in self.labelled]
        if (join := find_join(self.labelled, field.name)) is None:
            return self.items(field, lists)
        learned = Learned()
        for side in join.sides:
            names = {join.key, *side}
            members = tuple(member for member in field.children if member.name in names)
            parts = [[{name: item[name] for name in item if name in names} for item in items] for items in lists]
            level = self.knowing([learned])
            learned += level.items(
                replace(field, children=members), [list(filter(None, one)) for one in parts], join.key
            )
        return learned

    def values(self, field: Field) -> Learned:
        """A list of values: items that are built alike, or else a few values that each need their own rule."""
        lists = [one.fields.get(field.name, []) for one in self.labelled]
        together = _own(self.items(field, [[{field.name: value} for value in values] for values in lists]))
        if (together.misses or together.is_irregular) and max(map(len, lists)) <= MAX_SEPARATE_VALUES:
            separate = self._separately(field.name, lists)
            # "The 1st, 2nd and 3rd <p>" is no list: the next page has a 4th.
            is_counted = any(isinstance(one, Narrow) and one.step.position for one in walk(separate.rules))
            return separate if separate.misses + is_counted <= together.misses else together
        return together

    def _separately(self, name: str, lists: list[list[str]]) -> Learned:
        reader = self.context.reader
        remaining = [list(values) for values in lists]
        learned = Learned()
        while any(remaining) and len(learned.rankings) < MAX_SEPARATE_VALUES:
            longest = max(map(len, remaining))
            if not (fit := self._fit(name, [values[:1] if len(values) == longest else values for values in remaining])):
                break
            wrong = 0
            for one, values in zip(self.labelled, remaining, strict=True):
                text = reader.squeezed(reader.read(fit.best.chains, one.fragment))
                if (found := next((value for value in values if squeeze(value) == text), None)) is not None:
                    values.remove(found)
                elif text:
                    wrong += 1
            learned += Learned(
                value_rules(name, fit.best.chains, repeats=True), wrong, rankings=(fit.ranking(fit.best),)
            )
        return learned + Learned(misses=sum(map(len, remaining)))

    def items(self, field: Field, lists: list[list[Any]], key: str | None = None) -> Learned:
        """Read a list as a table's lines if its headers allow, and else split it."""
        total = _count(lists)
        targets = [
            ListTarget(one.fragment, list(map(Item, items)), one.partial)
            for one, items in zip(self.labelled, lists, strict=True)
        ]
        lines = fit_lines(self.context, field, targets, self.sample) if field.children else None
        table = self._lines(field, targets, lines, key) if lines else None
        if table and not table.misses:
            return table
        if carried := {member.name for member in carried_fields(field, targets)}:
            targets = [one._replace(items=[item.carrying(carried) for item in one.items]) for one in targets]
        learned = self._split(field, targets, key, total)
        return table if table and table.misses <= learned.misses else learned

    def _split(self, field: Field, targets: list[ListTarget], key: str | None, total: int) -> Learned:
        """Try the best few splits of a list, until the fields inside its items can be learned."""
        reader, paths = self.context.reader, tuple(map(dotted, self.below(field.name))) or ("",)
        splits = fit_splits(self.context, targets, self.sample, paths)
        tried: dict[Split, Learned] = {}
        # The best by their scores, and then the best by the labels alone.
        for order in (splits, sorted(splits, key=lambda split: (split.missed, len(split.extra)))):
            untried = (one for one in order if all(one.pairs != other.pairs for other in tried))
            for split in islice(untried, SPLITS_TRIED):
                if not tried or split.missed < min(one.misses for one in tried.values()):
                    tried[split] = self._inside(field, targets, split, key)
        if not tried:
            return Learned(misses=total)
        best = min(tried, key=lambda split: tried[split].misses)
        fragments = [*(one.fragment for one in self.labelled), *self.sample]
        claimed = tuple(item for fragment in fragments for item in best.items(reader, fragment, _ITEMS_CLAIMED))
        ranking = split_ranking(self.context, best, splits, paths)
        return replace(
            tried[best], known=Known(claimed, tried[best].known.cuts), rankings=(ranking, *tried[best].rankings)
        )

    def _inside(self, field: Field, targets: list[ListTarget], split: Split, key: str | None) -> Learned:
        """Learn the fields of the items that a split gives."""
        context, reader = self.context, self.context.reader
        pairs: list[Pair] = []
        extra: list[Fragment] = []
        others = [item for fragment in self.unlabelled for item in split.items(reader, fragment, ITEMS_LEARNED_FROM)]
        missed = 0
        for target in targets:
            found, unpaired = pair_items(reader, target.items, split.items(reader, target.fragment))
            pairs += found
            (others if target.partial or target is split.forgotten else extra).extend(
                spread(unpaired, ITEMS_LEARNED_FROM)
            )
            missed += _count([item.fields for item in target.items]) - _count([pair.item.fields for pair in found])
        pairs = covering(pairs, _ways_of_writing, ITEMS_LEARNED_FROM)
        paths = self.below(field.name) or ((),)
        labelled = [LabelledFragment(fragment, item.fields) for fragment, item in pairs]
        labelled += [LabelledFragment(fragment, {}) for fragment in extra]
        level = Level.of(context, labelled, others, paths if field.children else self.paths, self.known.inside())
        inner = level.fields(field.children) if field.children else level.value(field.name, repeats=True)
        for member in field.children if inner.rules else ():
            if any(member.name in pair.item.carried for pair in pairs):
                inner += level._carried(member, pairs)
        rules = (Emit(field.name, inner.rules, repeats=True, key=key),) if field.children else inner.rules
        if split.splitter.attribute:
            rules = as_attributes(rules)
        firsts = (place for fragment, item in pairs[:20] for place in occurrences(fragment, item.values[0], 1))
        return replace(
            inner,
            rules=narrowed(split.region, (Narrow(split.splitter, rules, every=True),)) if inner.rules else (),
            misses=missed + inner.misses,
            is_irregular=len({context.describer.traits(place).tags for place in firsts}) > 1,
        )

    def _under(self, step: Step, members: tuple[Field, ...], labelled: list[LabelledFragment]) -> Learned:
        """Learn some fields in what a step leads to."""
        read = self.context.reader.of(step)
        found = [LabelledFragment(part, one.fields) for one in labelled if (part := read[one.fragment])]
        level = Level.of(self.context, found, (read[one] for one in self.sample), self.paths, self.known)
        inner = level.fields(members)
        lost = _count([one.fields for one in labelled]) - _count([one.fields for one in found])
        return replace(
            _own(inner), rules=(Narrow(step, inner.rules),) if inner.rules else (), misses=inner.misses + lost
        )

    def _carried(self, member: Field, pairs: list[Pair]) -> Learned:
        labelled = [LabelledFragment(fragment, _only(item.carried, [member.name])) for fragment, item in pairs]
        if step := fit_carry(self.context, member.name, pairs):
            return self._under(step, (member,), labelled)
        return Learned(misses=_count([one.fields for one in labelled]))

    def _lines(self, field: Field, targets: list[ListTarget], lines: Lines, key: str | None) -> Learned:
        split = self.context.reader.of(lines.step).split
        others = [line for fragment in self.unlabelled for line in split(fragment, ITEMS_LEARNED_FROM)]
        pairs = covering(lines.pairs, _ways_of_writing, ITEMS_LEARNED_FROM)
        labelled = [LabelledFragment(fragment, item.fields) for fragment, item in pairs]
        for target, pairing in zip(targets, lines.pairings, strict=True):
            unpaired = spread(pairing.unpaired, ITEMS_LEARNED_FROM)
            others += unpaired if target.partial else []
            labelled += [] if target.partial else [LabelledFragment(line, {}) for line in unpaired]
        paths = self.below(field.name) or ((),)
        inner = Level.of(self.context, labelled, others, paths, self.known.inside())._cells(field, (), lines)
        rules = (Narrow(lines.step, (Emit(field.name, inner.rules, repeats=True, key=key),), every=True),)
        claimed = tuple(
            line for one in (*(one.fragment for one in targets), *self.sample) for line in split(one, _ITEMS_CLAIMED)
        )
        return replace(inner, rules=rules if inner.rules else (), known=Known(claimed, inner.known.cuts))

    def _cells(self, group: Field, path: FieldPath, lines: Lines) -> Learned:
        """The fields of one cell are learned together."""
        learned = Learned()
        cells: dict[tuple[str, ...], list[Field]] = {}
        for member in group.children:
            if member.children and not member.repeats:
                inner = replace(self, paths=self.below(member.name))._cells(member, (*path, member.name), lines)
                learned += replace(inner, rules=(Emit(member.name, inner.rules),) if inner.rules else ())
            else:
                cells.setdefault(tuple(lines.headers.get((*path, member.name), ())), []).append(member)
        for headers, members in cells.items():
            names = [member.name for member in members]
            labelled = [one._replace(fields=_only(value_at(one.fields, path) or {}, names)) for one in self.labelled]
            if headers:
                learned += self.knowing([learned])._under(
                    header_step(Unit.CELL, list(headers)), tuple(members), labelled
                )
            else:
                learned += Learned(misses=_count([one.fields for one in labelled]))
        return learned


def _only(fields: Record, names: list[str]) -> Record:
    return {name: fields[name] for name in names if name in fields}


def _own(learned: Learned) -> Learned:
    """Without its claims. Only the items of a list of groups keep their siblings' rules out."""
    return replace(learned, known=learned.known.inside())


def _ways_of_writing(pair: Pair) -> Iterator[Hashable]:
    values = list(leaves(pair.item.fields))
    yield skeleton(pair.fragment), frozenset(path for path, _ in values)
    yield from ((path, shape(value)) for path, value in values)

"""Learning a level's lists: how each is divided into items, and then the level inside those."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from induce.examples.locating import occurrences
from induce.learning.fit import contenders
from induce.learning.fit.carrying import carried_fields, fit_carry
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.items import Item, Pair, pair_items
from induce.learning.fit.joins import find_join
from induce.learning.fit.lists import fit_splits
from induce.learning.fit.splits import Split, split_ranking
from induce.learning.fit.tables import Headers, Lines, fit_lines, header_step, value_at
from induce.learning.rivals import contested
from induce.learning.rules import Emit, Learned, Narrow, Rule, as_attributes, narrowed, value_rules, walk
from induce.learning.sampling import covering, skeleton, spread
from induce.learning.score.shapes import shape
from induce.learning.steps import Step
from induce.learning.targets import LabelledFragment
from induce.learning.tasks import Known
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.patml import Unit
from induce.records import Record, leaves
from induce.schema import Field, FieldPath, dotted

if TYPE_CHECKING:
    from induce.learning.levels import Level

SPLITS_TRIED = 3
MAX_SEPARATE_VALUES = 5
# More items than this teach nothing more, so long as each way of writing one is among them.
ITEMS_LEARNED_FROM = 2000

_ITEMS_CLAIMED = 50


def _count(node: Any) -> int:
    return sum(1 for _ in leaves(node))


@dataclass(frozen=True)
class Lists:
    level: "Level"

    def records(self, field: Field) -> Learned:
        """A list of groups, which may stand in two places."""
        lists = [one.fields.get(field.name, []) for one in self.level.labelled]
        if (join := find_join(self.level.labelled, field.name)) is None:
            return self.items(field, lists)
        learned = Learned()
        for side in join.sides:
            names = {join.key, *side}
            members = tuple(member for member in field.children if member.name in names)
            parts = [[{name: item[name] for name in item if name in names} for item in items] for items in lists]
            learned += Lists(self.level.knowing([learned])).items(
                replace(field, children=members), [list(filter(None, one)) for one in parts], join.key
            )
        return learned

    def values(self, field: Field) -> Learned:
        """A list of values: items that are built alike, or else a few values that each need their own rule."""
        lists = [one.fields.get(field.name, []) for one in self.level.labelled]
        together = self.items(field, [[{field.name: value} for value in values] for values in lists]).without_claims()
        if (together.misses or together.is_irregular) and max(map(len, lists)) <= MAX_SEPARATE_VALUES:
            separate = self._separately(field.name, lists)
            # "The 1st, 2nd and 3rd <p>" is no list: the next page has a 4th.
            is_counted = any(isinstance(one, Narrow) and one.step.position for one in walk(separate.rules))
            return separate if separate.misses + is_counted <= together.misses else together
        return together

    def _separately(self, name: str, lists: list[list[str]]) -> Learned:
        reader = self.level.context.reader
        remaining = [list(values) for values in lists]
        learned = Learned()
        while any(remaining) and len(learned.rankings) < MAX_SEPARATE_VALUES:
            longest = max(map(len, remaining))
            if not (
                fit := self.level.fit(name, [values[:1] if len(values) == longest else values for values in remaining])
            ):
                break
            wrong = 0
            for one, values in zip(self.level.labelled, remaining, strict=True):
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
            for one, items in zip(self.level.labelled, lists, strict=True)
        ]
        lines = fit_lines(self.level.context, field, targets, self.level.sample) if field.children else None
        table = self._lines(field, targets, lines, key) if lines else None
        if table and not table.misses:
            return table
        if carried := {member.name for member in carried_fields(field, targets)}:
            targets = [one._replace(items=[item.carrying(carried) for item in one.items]) for one in targets]
        learned = self._split(field, targets, key, total)
        return table if table and table.misses <= learned.misses else learned

    def _split(self, field: Field, targets: list[ListTarget], key: str | None, total: int) -> Learned:
        """Try the best few splits of a list, until the fields inside its items can be learned."""
        reader, paths = self.level.context.reader, tuple(map(dotted, self.level.below(field.name))) or ("",)
        splits = fit_splits(self.level.context, targets, self.level.sample, paths)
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
        fragments = [*(one.fragment for one in self.level.labelled), *self.level.sample]
        claimed = tuple(item for fragment in fragments for item in best.items(reader, fragment, _ITEMS_CLAIMED))
        ranking = split_ranking(self.level.context, best, splits, paths)
        inner = tried[best]

        def rules(split: Split) -> tuple[Rule, ...]:
            # Another copy of a list of values, as in a script, is built otherwise and needs no rules inside.
            is_plain = split is not best and split.features["exact"] and split.splitter.unit is not best.splitter.unit
            inside = (Emit(field.name, repeats=True),) if is_plain and not field.children else inner.rules
            every = Narrow(split.splitter, as_attributes(inside) if split.splitter.attribute else inside, every=True)
            return narrowed(split.region, (every,))

        others = contenders.of_a_list(self.level.context, best, splits, rules, [one.fragment for one in targets])
        return replace(
            inner,
            rules=contested(rules(best), others, len(best.chances)) if inner.rules else (),
            known=Known(claimed, inner.known.cuts),
            rankings=(ranking, *inner.rankings),
        )

    def _inside(self, field: Field, targets: list[ListTarget], split: Split, key: str | None) -> Learned:
        """The rules for one of the items that a split gives."""
        context, reader = self.level.context, self.level.context.reader
        pairs: list[Pair] = []
        extra: list[Fragment] = []
        others = [
            item for fragment in self.level.unlabelled for item in split.items(reader, fragment, ITEMS_LEARNED_FROM)
        ]
        missed = 0
        for target in targets:
            found, unpaired = pair_items(reader, target.items, split.items(reader, target.fragment))
            pairs += found
            (others if target.partial or target is split.forgotten else extra).extend(
                spread(unpaired, ITEMS_LEARNED_FROM)
            )
            missed += _count([item.fields for item in target.items]) - _count([pair.item.fields for pair in found])
        pairs = covering(pairs, _ways_of_writing, ITEMS_LEARNED_FROM)
        paths = self.level.below(field.name) or ((),)
        labelled = [LabelledFragment(fragment, item.fields) for fragment, item in pairs]
        labelled += [LabelledFragment(fragment, {}) for fragment in extra]
        level = self.level.of(
            context, labelled, others, paths if field.children else self.level.paths, self.level.known.inside()
        )
        inner = level.fields(field.children) if field.children else level.value(field.name, repeats=True)
        for member in field.children if inner.rules else ():
            if any(member.name in pair.item.carried for pair in pairs):
                inner += Lists(level).carried(member, pairs)
        rules = (Emit(field.name, inner.rules, repeats=True, key=key),) if field.children else inner.rules
        firsts = (place for fragment, item in pairs[:20] for place in occurrences(fragment, item.values[0], 1))
        return replace(
            inner,
            rules=rules if inner.rules else (),
            misses=missed + inner.misses,
            is_irregular=len({context.describer.traits(place).tags for place in firsts}) > 1,
        )

    def _under(self, step: Step, members: tuple[Field, ...], labelled: list[LabelledFragment]) -> Learned:
        """Learn some fields in what a step leads to."""
        read = self.level.context.reader.of(step)
        found = [LabelledFragment(part, one.fields) for one in labelled if (part := read[one.fragment])]
        level = self.level.of(
            self.level.context, found, (read[one] for one in self.level.sample), self.level.paths, self.level.known
        )
        inner = level.fields(members)
        lost = _count([one.fields for one in labelled]) - _count([one.fields for one in found])
        return replace(
            inner.without_claims(),
            rules=(Narrow(step, inner.rules),) if inner.rules else (),
            misses=inner.misses + lost,
        )

    def carried(self, member: Field, pairs: list[Pair]) -> Learned:
        labelled = [LabelledFragment(fragment, _only(item.carried, [member.name])) for fragment, item in pairs]
        if step := fit_carry(self.level.context, member.name, pairs):
            return self._under(step, (member,), labelled)
        return Learned(misses=_count([one.fields for one in labelled]))

    def _lines(self, field: Field, targets: list[ListTarget], lines: Lines, key: str | None) -> Learned:
        split = self.level.context.reader.of(lines.step).split
        others = [line for fragment in self.level.unlabelled for line in split(fragment, ITEMS_LEARNED_FROM)]
        pairs = covering(lines.pairs, _ways_of_writing, ITEMS_LEARNED_FROM)
        labelled = [LabelledFragment(fragment, item.fields) for fragment, item in pairs]
        for target, pairing in zip(targets, lines.pairings, strict=True):
            unpaired = spread(pairing.unpaired, ITEMS_LEARNED_FROM)
            others += unpaired if target.partial else []
            labelled += [] if target.partial else [LabelledFragment(line, {}) for line in unpaired]
        paths = self.level.below(field.name) or ((),)
        inner = Lists(self.level.of(self.level.context, labelled, others, paths, self.level.known.inside())).cells(
            field, (), lines.headers
        )
        rules = (Narrow(lines.step, (Emit(field.name, inner.rules, repeats=True, key=key),), every=True),)
        claimed = tuple(
            line
            for one in (*(one.fragment for one in targets), *self.level.sample)
            for line in split(one, _ITEMS_CLAIMED)
        )
        return replace(inner, rules=rules if inner.rules else (), known=Known(claimed, inner.known.cuts))

    def cells(self, group: Field, path: FieldPath, headed: Headers) -> Learned:
        """The fields of one cell are learned together."""
        learned = Learned()
        cells: dict[tuple[str, ...], list[Field]] = {}
        for member in group.children:
            if member.children and not member.repeats:
                inner = Lists(replace(self.level, paths=self.level.below(member.name))).cells(
                    member, (*path, member.name), headed
                )
                learned += replace(inner, rules=(Emit(member.name, inner.rules),) if inner.rules else ())
            else:
                cells.setdefault(tuple(headed.get((*path, member.name), ())), []).append(member)
        for headers, members in cells.items():
            names = [member.name for member in members]
            labelled = [
                one._replace(fields=_only(value_at(one.fields, path) or {}, names)) for one in self.level.labelled
            ]
            if headers:
                learned += Lists(self.level.knowing([learned]))._under(
                    header_step(Unit.CELL, list(headers)), tuple(members), labelled
                )
            else:
                learned += Learned(misses=_count([one.fields for one in labelled]))
        return learned


def _only(fields: Record, names: list[str]) -> Record:
    return {name: fields[name] for name in names if name in fields}


def _ways_of_writing(pair: Pair) -> Iterator[Hashable]:
    values = list(leaves(pair.item.fields))
    yield skeleton(pair.fragment), frozenset(path for path, _ in values)
    yield from ((path, shape(value)) for path, value in values)

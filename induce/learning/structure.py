"""Learning a record level by level, as Stalker does: first the extent of a list or group, then the fields in it.

Stalker is described in Muslea, Minton and Knoblock, "A Hierarchical Approach to Wrapper Induction" (1999). Unlike it,
this learner needs only the values labelled, and chooses among rules by what they find on unlabelled pages.
"""

from dataclasses import dataclass, replace
from statistics import mean
from typing import Any

from induce.learning import joins
from induce.learning.cases import Lesson, varied
from induce.learning.columns import learn_columns
from induce.learning.document import Part, squeeze
from induce.learning.judging import Candidate
from induce.learning.lists import ListCase, Split, learn_splits, match_items
from induce.learning.placing import group_case, neighbours, occurrences, value_case
from induce.learning.rules import Emit, Learned, Narrow, first_of, narrowed, value_rules
from induce.learning.siblings import share_a_cell
from induce.learning.steps import Chain, Parts
from induce.learning.study import Study
from induce.learning.values import Task, learn_value, misses, run_chains, skeleton
from induce.records import leaves
from induce.schema import Field, FieldPath, dotted

UNLABELLED_PARTS = 70
SPLITS_TRIED = 3
MAX_SEPARATE_VALUES = 5
_ODD_ONE_OUT = 0.2


@dataclass
class Level:
    """Learns the fields that share one kind of part: a page, a list's item or a group's region."""

    study: Study
    lessons: list[Lesson]
    unlabelled: Parts
    paths: tuple[FieldPath, ...]
    """Whose fields these are: several for groups that are learned together, none above the record."""

    def __post_init__(self) -> None:
        self.everything = tuple(part for part in self.unlabelled if part)
        self.unlabelled = tuple(varied(self.everything, skeleton, UNLABELLED_PARTS))
        self.claimed: list[Part] = []
        self.chains: dict[str, tuple[Chain, ...]] = {}

    def fields(self, members: tuple[Field, ...]) -> Learned:
        taught = [member for member in members if any(member.name in lesson.fields for lesson in self.lessons)]
        learned: dict[str, Learned] = {}
        # Lists go first, so that a relative's row is known not to be the subject's.
        for member in taught:
            if member.repeats:
                learned[member.name] = self.records(member) if member.children else self.values(member)
        groups = [member for member in taught if member.children and not member.repeats]
        while groups:
            alike = [group for group in groups if self._are_alike(groups[0], group)]
            learned |= self.groups(alike)
            groups = [group for group in groups if group not in alike]
        for member in taught:
            if member.name not in learned:
                learned[member.name] = self.value(member.name)
        self._share_cells(learned)
        return sum((learned[member.name] for member in taught), Learned())

    def _share_cells(self, learned: dict[str, Learned]) -> None:
        def digit_share(name: str) -> float:
            return mean(any(map(str.isdigit, value)) for value in self.study.values[name])

        for name in [name for name in self.chains if digit_share(name) > 0.5]:
            beside = {one.name for one in neighbours(self.study, self.lessons, name) if not one.precedes}
            for other in [other for other in self.chains if other in beside and digit_share(other) < 0.2][:1]:
                pair = share_a_cell(
                    self.study, self.lessons, self.everything, self.chains[name], self.chains[other], other
                )
                for field, chains in zip((name, other), pair or (), strict=False):
                    learned[field] = replace(learned[field], rules=value_rules(field, chains))

    def _are_alike(self, one: Field, other: Field) -> bool:
        """An inferred schema has only the fields that the examples show, so there one in common is enough."""
        shared = set(one.children) & set(other.children)
        return bool(shared) if self.study.is_inferred else one.children == other.children

    def _task(self, name: str, wanted: list[list[str]]) -> Task:
        cases = [value_case(lesson.part, values) for lesson, values in zip(self.lessons, wanted, strict=True)]
        paths = tuple(dotted((*path, name)) for path in self.paths)
        beside = neighbours(self.study, self.lessons, name)
        return Task([case for case in cases if case], self.unlabelled, name, self.claimed, paths, beside)

    def value(self, name: str, repeats: bool = False) -> Learned:
        wanted = [[lesson.fields[name]] if name in lesson.fields else [] for lesson in self.lessons]
        task = self._task(name, wanted)
        self.study.advance(name)
        self.study.hints = list(self.study.tails.get(name, []))
        ranked = learn_value(
            self.study, replace(task, shared=frozenset(c[0] for some in self.chains.values() for c in some if c))
        )
        field, passed_over = self.study.settings.runner_up
        ranked = ranked[passed_over:] if field in task.paths else ranked
        if not ranked:
            return Learned((), sum(map(len, wanted)))
        chains = self.chains[name] = ranked[0].chains
        self.study.tails.setdefault(name, []).extend(s for chain in chains for s in chain if s.cost < 1.2 and s.is_cut)
        missed = misses(self.study, task, ranked[0]) + len(wanted) - len(task.cases)
        return Learned(value_rules(name, chains, repeats), missed)

    def groups(self, alike: list[Field]) -> dict[str, Learned]:
        """Find each group's region, then learn one set of rules for the insides of them all."""
        members = tuple({child.name: child for group in alike for child in group.children}.values())
        rules = self._regions(alike) if len(members) > 1 else {}
        regions = {name: rule.chains for name, rule in rules.items()}
        lessons: dict[str, list[Lesson]] = {}
        unlabelled: list[Part | None] = []
        for name, chains in regions.items():
            slip = rules[name].slip
            trusted = [lesson for lesson in self.lessons if not (slip and slip.part == lesson.part)]
            found = [(run_chains(self.study, chains, lesson.part), lesson.fields.get(name, {})) for lesson in trusted]
            if all(part or not fields for part, fields in found):
                lessons[name] = [Lesson(part, fields) for part, fields in found if part]
                unlabelled += [run_chains(self.study, chains, part) for part in self.unlabelled if part]
        paths = tuple((*path, name) for path in self.paths for name in lessons)
        pooled = [lesson for some in lessons.values() for lesson in some]
        inside = Level(self.study, pooled, tuple(unlabelled), paths).fields(members)
        apart = {}
        if inside.misses or len(lessons) < len(alike):
            apart = {group.name: self._flat(group) for group in alike if inside.misses or group.name not in lessons}
        # Rules with no region around them leak into other rows, so they must fit clearly better.
        tolerated = sum(len(lesson.fields) for lesson in pooled) // 10
        if inside.misses - tolerated <= sum(apart[name].misses for name in lessons if name in apart) and inside.rules:
            for index, name in enumerate(lessons):
                tree = first_of(regions[name], (Emit(name, inside.rules),))
                apart[name] = Learned(tree, 0 if index else inside.misses)
        return {group.name: apart.get(group.name) or self._flat(group) for group in alike}

    def _regions(self, alike: list[Field]) -> dict[str, Candidate]:
        """A region for each group, all built alike if that costs little: a burial row is built like a birth row."""
        ranked = {group.name: found for group in alike if (found := self._region(group))}
        builds = {name: {self._build(one): one for one in reversed(found[:25])} for name, found in ranked.items()}

        def chosen(name: str, build: object) -> tuple[float, Candidate]:
            best, like = ranked[name][0], builds[name].get(build)
            return (
                (like.score, like)
                if like and like.score > best.score - _ODD_ONE_OUT
                else (best.score - _ODD_ONE_OUT, best)
            )

        options = [build for own in builds.values() for build in reversed(own)]
        common = max(options, key=lambda build: sum(chosen(name, build)[0] for name in ranked), default=None)
        return {name: chosen(name, common)[1] for name in ranked}

    def _build(self, region: Candidate) -> object:
        """The tags around a region, those that it starts and ends at, and the steps that lead up to it."""
        document, start, end = next((part for part in region.labelled if part), self.lessons[0].part)
        edges = (token.tag for offset in (start, end) for token in document.tokens_in(offset, offset + 1))
        return self.study.traits.at(document, start)[0], *edges, *region.chains[0][:-1]

    def _region(self, group: Field) -> list[Candidate]:
        cases = [group_case(lesson.part, lesson.fields.get(group.name)) for lesson in self.lessons]
        paths = tuple(dotted((*path, group.name)) for path in self.paths)
        return learn_value(self.study, Task([c for c in cases if c], self.unlabelled, None, self.claimed, paths))

    def _flat(self, group: Field) -> Learned:
        lessons = [replace(lesson, fields=lesson.fields.get(group.name, {})) for lesson in self.lessons]
        level = Level(self.study, lessons, self.unlabelled, tuple((*path, group.name) for path in self.paths))
        level.claimed = list(self.claimed)
        inside = level.fields(group.children)
        return Learned((Emit(group.name, inside.rules),) if inside.rules else (), inside.misses)

    def records(self, field: Field) -> Learned:
        """A list of groups, which may stand in two places."""
        division = joins.divide(self.lessons, field.name)
        if division is None:
            return self.items(field, [lesson.fields.get(field.name, []) for lesson in self.lessons])
        key, divisions = division
        learned = Learned()
        for names in divisions:
            members = tuple(member for member in field.children if member.name in (key, *names))
            lists = [
                [{name: value for name, value in item.items() if name in (key, *names)} for item in items]
                for items in (lesson.fields.get(field.name, []) for lesson in self.lessons)
            ]
            learned += self.items(replace(field, children=members), [list(filter(None, one)) for one in lists], key)
        return learned

    def values(self, field: Field) -> Learned:
        """A list of values: items that are built alike, or else a few values that each need their own rule."""
        lists = [lesson.fields.get(field.name, []) for lesson in self.lessons]
        claimed = list(self.claimed)
        together = self.items(field, [[{field.name: value} for value in values] for values in lists])
        self.claimed = claimed
        if (together.misses or together.irregular) and max(map(len, lists)) <= MAX_SEPARATE_VALUES:
            separate = self._separate(field.name, lists)
            return separate if separate.misses <= together.misses else together
        return together

    def _separate(self, name: str, lists: list[list[str]]) -> Learned:
        remaining = [list(values) for values in lists]
        found: list[tuple[Chain, ...]] = []
        wrong = 0
        while any(remaining) and len(found) < MAX_SEPARATE_VALUES:
            longest = max(map(len, remaining))
            task = self._task(name, [values[:1] if len(values) == longest else values for values in remaining])
            ranked = learn_value(self.study, task)
            if not ranked:
                break
            for lesson, values in zip(self.lessons, remaining, strict=True):
                text = self.study.site.squeezed(run_chains(self.study, ranked[0].chains, lesson.part))
                if (index := next((i for i, v in enumerate(values) if squeeze(v) == text), None)) is not None:
                    del values[index]
                elif text:
                    wrong += 1
            found.append(ranked[0].chains)
        rules = tuple(rule for chains in found for rule in value_rules(name, chains, repeats=True))
        return Learned(rules, wrong + sum(map(len, remaining)))

    def items(self, field: Field, lists: list[list[Any]], key: str | None = None) -> Learned:
        cases = [ListCase(one.part, items, one.partial) for one, items in zip(self.lessons, lists, strict=True)]
        best: tuple[Learned, Split] | None = None
        tried: list[object] = []
        for split in learn_splits(self.study, cases, self.unlabelled):
            if split.matched in tried:
                continue
            tried.append(split.matched)
            learned = self.inside(field, cases, split, key)
            if best is None or learned.misses < best[0].misses:
                best = learned, split
            if learned.misses <= sum(1 for _ in leaves(lists)) // 50 or len(tried) == SPLITS_TRIED:
                break
        if best is None:
            return Learned((), sum(1 for _ in leaves(lists)))
        parts = [*(lesson.part for lesson in self.lessons), *self.unlabelled]
        self.claimed += [piece for part in parts for piece in best[1].pieces(self.study, part)[:50]]
        return best[0]

    def inside(self, field: Field, cases: list[ListCase], split: Split, key: str | None) -> Learned:
        """Learn the fields of the items that a split gives."""
        study = self.study
        matched: list[tuple[Part, Any]] = []
        extra: list[Part] = []
        others = [piece for part in self.everything for piece in split.pieces(study, part)]
        missed = 0
        for case in cases:
            pairs, rest = match_items(study, case.items, split.pieces(study, case.part))
            matched += pairs
            (others if case.partial or case is split.forgotten else extra).extend(rest)
            missed += sum(1 for _ in leaves(case.items)) - sum(1 for _, item in pairs for _ in leaves(item))
        own_paths = tuple((*path, field.name) for path in self.paths) or ((),)
        if not key and (table := learn_columns(study, field, matched, others, own_paths[0])):
            return table + Learned((), missed)
        lessons = [Lesson(piece, item) for piece, item in matched] + [Lesson(piece, {}) for piece in extra]
        if field.children:
            inner = Level(study, lessons, tuple(others), own_paths).fields(field.children)
            rules = (Emit(field.name, inner.rules, repeats=True, key=key),) if inner.rules else ()
        else:
            inner = Level(study, lessons, tuple(others), self.paths).value(field.name, repeats=True)
            rules = inner.rules  # type: ignore[assignment]
        firsts = [
            (piece[0], *span) for piece, item in matched[:20] for span in occurrences(piece, next(leaves(item))[1])[:1]
        ]
        places = {study.traits.of(first)[0] for first in firsts}
        tree = narrowed(split.region, (Narrow(split.splitter, rules, every=True),)) if rules else ()
        return Learned(tree, missed + inner.misses, len(places) > 1)

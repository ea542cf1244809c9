"""Running chains of steps on a site's fragments, and reading what they leave."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from induce.learning import matching
from induce.learning.matching import Matcher, Readings
from induce.learning.rules import Either, Emit, Rule
from induce.learning.steps import Chain, Chains, Step
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.patml import Unit
from induce.schema import FieldPath

# This bounds the memory that a very long list takes.
_TEXTS_KEPT = 100_000
_QUICK_TO_READ = 300


class Reader:
    def __init__(self) -> None:
        self.shared = matching.Shared()
        self.matcher = cache(self._matcher)
        self._of_steps: dict[object, Matcher] = {}
        text = self.text = lru_cache(_TEXTS_KEPT)(lambda fragment: fragment.text if fragment else "")
        self.squeezed = lru_cache(_TEXTS_KEPT)(lambda fragment: squeeze(text(fragment)))

    def _matcher(self, expression: str, unit: Unit = Unit.REGEX) -> Matcher:
        if unit in (Unit.ROW, Unit.COLUMN):
            return matching.LineMatcher(expression, self.shared, columns=unit is Unit.COLUMN)
        kinds = {
            Unit.ELEMENT: matching.ElementMatcher,
            Unit.JSON: matching.JsonMatcher,
            Unit.CELL: matching.CellMatcher,
        }
        return kinds.get(unit, matching.RegexMatcher)(expression, self.shared)

    def of(self, step: Step) -> Matcher:
        if (matcher := self._of_steps.get(step.key)) is None:
            matcher = self.matcher(step.expression, step.unit)
            if step.exceptions:
                matcher = matching.Excepting(matcher, [self.matcher(one.expression) for one in step.exceptions])
            matcher = self._of_steps[step.key] = matching.Carrying(matcher) if step.carries else matcher
        return matcher

    def is_blank(self, fragment: Fragment | None) -> bool:
        if fragment is not None and fragment.end - fragment.start >= _QUICK_TO_READ:
            # Reading a long fragment is slow, and it is enough to know that it holds a run of text.
            starts = fragment.document.text_starts
            if bisect_left(starts, fragment.start) + 1 < bisect_left(starts, fragment.end):
                return False
        return not self.text(fragment)

    def apply(self, step: Step, fragments: Readings) -> Readings:
        return tuple(map(self.of(step).__getitem__, fragments))

    def run(self, chain: Chain, fragments: Readings) -> Readings:
        for step in chain:
            fragments = self.apply(step, fragments)
        return fragments

    def read(self, chains: Chains, fragment: Fragment | None) -> Fragment | None:
        """What the first chain that finds any text leaves of a fragment."""
        for chain in chains:
            (found,) = self.run(chain, (fragment,))
            if not self.is_blank(found):
                return found
        return None

    def read_all(self, chains: Chains, fragments: Readings) -> Readings:
        found: Readings = (None,) * len(fragments)
        for chain in chains:
            pairs = zip(found, self.run(chain, fragments), strict=True)
            found = tuple([old or (None if new is None or self.is_blank(new) else new) for old, new in pairs])
        return found

    def values(
        self, rules: tuple[Rule, ...], fragment: Fragment, items: int, path: FieldPath = ()
    ) -> Iterator[tuple[FieldPath, Fragment]]:
        """What a tree of rules reads, in the first `items` of each list."""
        for rule in rules:
            if isinstance(rule, Either):
                tries = (list(self.values((one,), fragment, items, path)) for one in rule.children)
                yield from next(filter(None, tries), ())
            elif not isinstance(rule, Emit):
                for part in self.of(rule.step).split(fragment, items if rule.every else 1):
                    yield from self.values(rule.children, part, items, path)
            elif rule.children:
                yield from self.values(rule.children, fragment, items, (*path, rule.name))
            elif not self.is_blank(fragment):
                yield (*path, rule.name), fragment

"""What can be seen of a wrapper's work on a page without knowing the truth, and the profile that sums it up."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from induce.doubts.forms import kind_of
from induce.pages import Page
from induce.pages.captions import NEAR, words_before
from induce.pages.document import Document
from induce.pages.marks import joints_in, marks_in
from induce.pages.template import Template
from induce.patml import Extraction, Wrapper, located_records
from induce.patml.editing.grafting import outline_digest, rule_digest, unit_of
from induce.patml.profile import FieldProfile, Profile
from induce.records import Located, located_leaves
from induce.schema import dotted

MARKS_KEPT = 24
_VALUES_SEEN = 30


class Value(NamedTuple):
    text: Located
    caption: str
    """The last words before it."""

    @property
    def start(self) -> int:
        return self.text.span[0]


@dataclass
class Observation:
    page: Page
    extraction: Extraction

    @classmethod
    def of(cls, wrapper: Wrapper, page: Page) -> "Observation":
        return cls(page, wrapper.program.run(page, spans=True))

    @cached_property
    def document(self) -> Document:
        return Document(self.page)

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        found: dict[str, list[Value]] = {}
        for path, value in located_leaves(located_records(self.extraction)):
            own = found.setdefault(dotted(path), [])
            own.append(Value(value, words_before(self.page.source, value.span[0]) if len(own) < _VALUES_SEEN else ""))
        return found


def profile_of(wrapper: Wrapper, seen: list[Observation]) -> Profile:
    record = wrapper.schema.record
    fields = []
    for path in record.leaves():
        lists = [one.values[dotted(path)] for one in seen if dotted(path) in one.values]
        values = [value for some in lists for value in some]
        captions = Counter(value.caption for value in values if value.caption)
        after = sorted(caption for caption, count in captions.items() if count > 1) if len(captions) <= 3 else []
        kinds = sorted({kind_of(value.text) for value in values})
        longest = max((len(value.text) for value in values), default=0)
        rule = rule_digest(wrapper.nodes, unit_of(record, path))
        fields.append(FieldProfile(dotted(path), len(lists), len(values), longest, (*kinds,), (*after,), rule))
    filled = [one for one in seen if one.values]
    template = Template(one.document for one in filled)
    marks = _steady(filled, template.pages_with_mark, lambda source, start, end: marks_in(source[start:end]))
    # The joint before a value shows only with the value's first character.
    joints = _steady(filled, template.pages_with_joint, lambda source, start, end: joints_in(source[start : end + 1]))
    return Profile(len(seen), tuple(fields), marks, outline_digest(wrapper.nodes), joints)


def _steady(
    seen: list[Observation], pages_with: Counter[str], signs_between: Callable[[str, int, int], set[str]]
) -> tuple[str, ...]:
    """The signs that nearly every page has, and that most often stand just before a value."""
    near: Counter[str] = Counter()
    for one in seen[:10]:
        source = one.page.source
        for first, *_ in one.values.values():
            signs = signs_between(source, source.find("<", max(0, first.start - NEAR)), first.start)
            near.update(sign for sign in signs if pages_with[sign] >= 0.95 * len(seen))
    return tuple(sorted(sorted(near, key=lambda sign: (-near[sign], sign))[:MARKS_KEPT]))

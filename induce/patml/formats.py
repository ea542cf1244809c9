"""Settling how a site writes numbers and dates, from all the values that prove it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from induce.dates import order_shown
from induce.numerals import is_like_dollars, mark_shown, with_raised_cents
from induce.pages import Page
from induce.patml.editing.members import data_at, routes, with_data
from induce.patml.nodes import Data, Pattern, Unit
from induce.patml.runtime.conversions import meanings
from induce.patml.wrapper import Wrapper
from induce.records import Record, leaves
from induce.schema import FieldPath, Type


class Evidence:
    """What the values so far say of a wrapper's fields that have a type and no format."""

    def __init__(self, wrapper: Wrapper) -> None:
        self.wrapper = wrapper
        self._fields = {path: field for path, field in wrapper.schema.record.as_group.walk() if field.type}
        self.open = {
            path: field.type
            for path, field in self._fields.items()
            if field.type in (Type.DECIMAL, Type.INTEGER, Type.DAY) and not field.format
        }
        self._shown: dict[FieldPath, set[str]] = defaultdict(set)
        self._ambiguous: dict[FieldPath, str] = {}

    def add(self, page: Page, records: list[Record]) -> None:
        for path, text in leaves(records):
            if (kind := self.open.get(path)) and not (kind is Type.DECIMAL and with_raised_cents(text, page.source)):
                if shown := order_shown(text) if kind is Type.DAY else mark_shown(text, kind is Type.INTEGER):
                    self._shown[path].add(str(shown))
                elif path not in self._ambiguous and len(set(meanings(text, kind).values())) > 1:
                    self._ambiguous[path] = text

    def add_labels(self, meant: Mapping[FieldPath, Mapping[str, str]]) -> None:
        """A label in plain form says how its page's text is read."""
        for path, kind in self.open.items():
            for text, label in meant.get(path, {}).items():
                found, plain = meanings(text, kind), meanings(label, kind)
                fitting = [form for form in found if found[form] == plain.get(form if kind is Type.DAY else ".")]
                self._shown[path].update(fitting if len(fitting) == 1 else ())

    @property
    def is_wanting(self) -> bool:
        """Whether some value is ambiguous that further pages may settle."""
        return any(not self._proofs(path) for path in self._ambiguous)

    def settled(self) -> Wrapper:
        return with_formats(self.wrapper, {path: form for path in self.open if (form := self.format_of(path))})

    def format_of(self, path: FieldPath) -> str | None:
        """None too where the site contradicts itself."""
        proofs = self._proofs(path)
        return next(iter(proofs)) if len(proofs) == 1 else None

    def _proofs(self, path: FieldPath) -> set[str]:
        """A field's own values count first, and then those of the other fields that a reader sees."""
        if self._shown[path] or path not in self._ambiguous:
            return self._shown[path]
        if is_like_dollars(self._ambiguous[path]):
            return {"."}
        dates = (Type.DAY, Type.DATE)
        return {
            form
            for other, field in self._fields.items()
            if field.type is not Type.ADDRESS and (field.type in dates) == (self.open[path] in dates)
            if self._is_visible(other) and self._is_visible(path)
            for form in ([field.format] if field.format else self._shown[other])
        }

    def _is_visible(self, path: FieldPath) -> bool:
        """Attributes and JSON are written for programs, whatever the site's language."""
        nodes = self.wrapper.nodes
        steps = [
            step for data in data_at(nodes, _full(self.wrapper, path)) for way in routes(nodes, data) for step in way
        ]
        has_json = any(
            one.unit is Unit.JSON for step in steps if isinstance(step, Pattern) for one in step.alternatives
        )
        return not has_json and not any(isinstance(step, Data) and step.attribute for step in steps)


def with_formats(wrapper: Wrapper, formats: Mapping[FieldPath, str]) -> Wrapper:
    full = {_full(wrapper, path): form for path, form in formats.items()}
    nodes = with_data(
        wrapper.nodes, lambda at, data: replace(data, format=full[at]) if data.type and at in full else data
    )
    return replace(wrapper, nodes=nodes) if formats else wrapper


def _full(wrapper: Wrapper, path: FieldPath) -> FieldPath:
    record = wrapper.schema.record
    return (record.name, *path) if record.children else path

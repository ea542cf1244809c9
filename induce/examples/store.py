"""A site's labels file, which Label Studio's loop, the workbench and a person all write to."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from induce.errors import ExampleError
from induce.examples.labels import Correction, Example, Label
from induce.examples.reading import MAX_EXAMPLES_BYTES, is_foreign, json_entries, label_of, read_labels
from induce.examples.sheets.grids import is_sheet
from induce.files import keep_a_copy, read_text, write_text
from induce.pages.sources.directory import Directory
from induce.reporting import Reporter
from induce.schema import Schema


class Stored(NamedTuple):
    labels: list[Label]
    faults: list[str]
    """A message for each line that cannot be read."""


class _Line(NamedTuple):
    text: str
    label: Label | ExampleError


@dataclass(frozen=True)
class LabelFile:
    path: Path
    directory: Directory
    schema: Schema | None = None
    """Names the fields of a file in another format, such as an export."""

    @classmethod
    def path_beside(cls, wrapper: Path) -> Path:
        return wrapper.with_suffix(".labels.jsonl")

    @property
    def is_lines(self) -> bool:
        """Whether a line can be added to it as it stands."""
        return self._own_lines() is not None

    def read(self) -> Stored:
        return _stored(self._lines())

    def update(self, change: Callable[[list[Label]], list[Label]]) -> Stored:
        """Lines that stay keep their text, and so do those that cannot be read.

        A file in another format is written as lines, and a copy of it is kept.
        """
        self._refuse_sheet()
        before = self._lines()
        labels = _stored(before).labels
        changed = change(list(labels))
        if [one.to_json() for one in changed] == [one.to_json() for one in labels]:
            return _stored(before)
        texts = {line.label.to_json(): line.text for line in before if not isinstance(line.label, ExampleError)}
        after = [texts.get(written, written) for written in (one.to_json() for one in changed)]
        for at, line in enumerate(before):
            if isinstance(line.label, ExampleError):
                after.insert(at, line.text)
        if not self.is_lines:
            keep_a_copy(self.path)
        write_text(self.path, "".join(f"{text}\n" for text in after))
        return self.read()

    def set_aside(self) -> Path | None:
        if not self.path.exists():
            return None
        self._refuse_sheet()
        copy = keep_a_copy(self.path)
        self.path.unlink()
        return copy

    def add_sheet(self, sheet: Path, reporter: Reporter) -> None:
        """Copy in the labels of the sheet's pages that have none here yet."""
        given = read_labels(sheet, self.directory, self.schema, reporter)

        def with_new(labels: list[Label]) -> list[Label]:
            done = {
                page.name for one in labels if isinstance(one, Example) for page in self.directory.matches(one.page)
            }
            return [*(one for one in given if one.page not in done), *labels]

        self.update(with_new)

    def _refuse_sheet(self) -> None:
        if is_sheet(self.path):
            raise ExampleError(f"{self.path}: is a sheet, which induce never changes. Keep labels in a .jsonl file.")

    def _lines(self) -> list[_Line]:
        lines = self._own_lines()
        if lines is None:
            return [_Line(one.to_json(), one) for one in read_labels(self.path, self.directory, self.schema)]
        return lines

    def _own_lines(self) -> list[_Line] | None:
        if is_sheet(self.path):
            return None
        text = read_text(self.path, ExampleError, MAX_EXAMPLES_BYTES) if self.path.exists() else ""
        if text.lstrip().startswith("["):
            return None
        entries = list(json_entries(text.replace("\r\n", "\n"), str(self.path)))
        if entries and all(is_foreign(one.value) and "page" not in map(str.lower, one.value) for one in entries):
            return None
        lines = []
        for origin, written, value in entries:
            try:
                lines.append(_Line(written, value if isinstance(value, ExampleError) else label_of(value, origin)))
            except ExampleError as error:
                lines.append(_Line(written, error))
        return lines


def corrections_beside(wrapper: Path, examples: Path, reporter: Reporter) -> list[Correction]:
    """What was corrected in the workbench must outlast learning again from other labels, such as an export."""
    file = LabelFile(LabelFile.path_beside(wrapper), Directory(()))
    if file.path.resolve() == examples.resolve() or not file.is_lines:
        return []
    labels, faults = file.read()
    for fault in faults:
        reporter.problem(fault)
    return [one for one in labels if isinstance(one, Correction)]


def _stored(lines: list[_Line]) -> Stored:
    labels = [line.label for line in lines]
    faults = [str(one) for one in labels if isinstance(one, ExampleError)]
    return Stored([one for one in labels if not isinstance(one, ExampleError)], faults)

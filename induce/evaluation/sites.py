"""A labelled site: a folder with pages/, truth.jsonl and perhaps site.json."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from induce.errors import ExampleError
from induce.examples.labels import Example
from induce.examples.reading import read_examples
from induce.examples.validating import labelled_page
from induce.files import StrPath, read_text
from induce.pages import Page, find_pages
from induce.pages.sources.directory import Directory
from induce.pages.text import squeeze
from induce.patml import Record
from induce.records import leaves

TRUTH = "truth.jsonl"


@dataclass
class LabelledSite:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @cached_property
    def about(self) -> dict[str, Any]:
        path = self.folder / "site.json"
        try:
            return dict(json.loads(read_text(path, ExampleError, 1_000_000))) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise ExampleError(f"{path}: is not a JSON object ({error}). Mend or remove it.") from None

    @property
    def family(self) -> str:
        """Sites of one family share a generator or their data, so a split keeps them on one side."""
        return str(self.about.get("family", self.name))

    @cached_property
    def directory(self) -> Directory:
        return Directory(find_pages(self.folder / "pages"))

    @cached_property
    def truth(self) -> dict[str, Example]:
        examples = read_examples(self.folder / TRUTH, self.directory)
        return {example.page: example for example in sorted(examples, key=lambda example: example.page)}

    def page(self, name: str) -> Page:
        return labelled_page(self.directory, name, self.truth[name].origin)

    def records(self, name: str, found: Iterable[Record] = ()) -> list[Record]:
        """A page's true records. Of the spellings that an "any_of" field allows, one that was found is preferred."""
        seen = {(path[0], squeeze(value)) for path, value in leaves(list(found))}

        def spelled(field: str, value: Any) -> Any:
            if field not in self.about.get("any_of", ()) or not isinstance(value, list):
                return value
            return max(value, key=lambda spelling: (field, squeeze(spelling)) in seen)

        return [{field: spelled(field, value) for field, value in one.items()} for one in self.truth[name].records]


def find_sites(folders: StrPath | Iterable[StrPath]) -> list[LabelledSite]:
    sites = []
    for folder in [folders] if isinstance(folders, str | os.PathLike) else folders:
        truths = sorted(Path(folder).rglob(TRUTH))
        if not truths:
            raise ExampleError(f"{folder}: holds no site. A site is a folder with pages/ and {TRUTH}.")
        sites += [LabelledSite(truth.parent) for truth in truths]
    return sites

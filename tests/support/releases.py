"""The files that a release made, which `make_release` keeps in tests/fixtures/release-NAME."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support.weights import LAYOUT, WEIGHTS, write_weights

FIXTURES = Path(__file__).parent.parent / "fixtures"
SITES_ARCHIVE = "sites.tar.xz"
NEUTRAL_FOLDER = "/stored"
"""Stands in a kept index for the folder that it was made in."""


def read_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def move_index(index: Path, old: str, new: str) -> None:
    """An index knows its pages by their absolute paths, which differ from one machine to the next."""
    with closing(sqlite3.connect(index, isolation_level=None)) as connection:
        connection.execute(
            "UPDATE pages SET name = replace(name, ?1, ?2), source = replace(source, ?1, ?2)", [old, new]
        )
        connection.execute("VACUUM")


@dataclass(frozen=True)
class Release:
    """A copy of a release's folder, ready to be used as its users would have it."""

    folder: Path

    @classmethod
    def unpacked(cls, kept: Path, folder: Path) -> "Release":
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        with tarfile.open(folder / SITES_ARCHIVE) as archive:
            # Debian 12's Python has no extraction filters, and this archive is the project's own.
            archive.extractall(folder / "sites")
        move_index(folder / "index.db", NEUTRAL_FOLDER, str(folder))
        write_weights(folder / LAYOUT, folder / "model" / WEIGHTS)
        return cls(folder)

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    @property
    def sites(self) -> list[str]:
        return sorted(path.name for path in (self / "sites").iterdir())

    def pages(self, site: str = "demo") -> Path:
        return self / "sites" / site / "pages"

    def wrapper(self, site: str = "demo") -> Path:
        return self / "wrappers" / f"{site}.patml"

    def lines(self, name: str) -> list[Any]:
        return read_lines((self / name).read_text("utf-8"))

    def records(self, name: str = "demo") -> dict[str, Any]:
        """What the release extracted from each page."""
        return {line["page"]: line["records"] for line in self.lines(f"records/{name}.jsonl")}

    def parsed(self, name: str) -> Any:
        return json.loads((self / name).read_text("utf-8"))

    def changed_pages(self, folder: Path, old: str, new: str) -> Path:
        """The demo's pages after a redesign."""
        folder.mkdir()
        for page in self.pages().iterdir():
            (folder / page.name).write_text(page.read_text("utf-8").replace(old, new), "utf-8")
        return folder

"""An output file that a killed run can go on with: FILE.partial grows, and FILE.progress says how much of it counts."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from induce.errors import OutputError
from induce.extraction.jobs import Counts, Result
from induce.files import lock, write_text
from induce.output import Format, Writer
from induce.pages import PageSource
from induce.reporting import Reporter

SAVE_SECONDS = 0.5
Sources = Iterator[PageSource]


class Output:
    """`identity` stands for the wrapper and the options: only the same job resumes."""

    def __init__(self, path: Path, writer: Writer, identity: str, reporter: Reporter) -> None:
        self.path = path.resolve()
        self.partial, self.progress = (
            self.path.with_name(f"{self.path.name}.{end}") for end in ("partial", "progress")
        )
        self.writer = writer
        self.reporter = reporter
        self.state: dict[str, Any] = {"job": _digest(identity), "pages": 0, "bytes": 0, "problems": 0, "names": ""}
        self.counts = Counts()
        self.state["counts"] = vars(self.counts)
        self.names = hashlib.sha256()

    def write(self, sources: Sources, again: Callable[[], Sources], run: Callable[[Sources], Iterator[Result]]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.partial.open("ab") as file:
                lock(file, self.path)
                self._fill(file, run(self._resume(sources, again)))
                self._finish(file)
        except OSError as cause:
            raise OutputError(
                f"{self.path}: cannot be written ({cause.strerror}). Free space or choose another path."
                " The same command goes on where this one stopped."
            ) from None

    def _resume(self, sources: Sources, again: Callable[[], Sources]) -> Sources:
        saved = None
        with suppress(OSError, ValueError):
            saved = json.loads(self.progress.read_bytes())
        is_same = isinstance(saved, dict) and saved.keys() == self.state.keys() and saved["job"] == self.state["job"]
        if not (saved and is_same and saved["bytes"] <= self.partial.stat().st_size):
            return sources
        for source in islice(sources, saved["pages"]):
            self._count(source.name)
        if self.names.hexdigest() != saved["names"]:
            self.names = hashlib.sha256()
            return again()
        self.counts = Counts(**saved["counts"])
        self.state = saved | {"counts": vars(self.counts)}
        if saved["problems"]:
            self.reporter.problem(f"The run that this one resumes reported {saved['problems']} problems.")
        return sources

    def _count(self, name: str) -> None:
        self.names.update(f"{name}\n".encode(errors="replace"))

    def _fill(self, file: IO[bytes], results: Iterator[Result]) -> None:
        if not self.state["bytes"]:
            self.progress.unlink(missing_ok=True)
        file.truncate(self.state["bytes"])
        file.seek(self.state["bytes"])
        if not self.state["bytes"]:
            # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
            file.write(self.writer.head.encode("utf-8-sig" if self.writer.form == Format.CSV else "utf-8"))
        saved = time.monotonic()
        for result in results:
            file.write(result.text.encode(errors="backslashreplace"))
            self._count(result.name)
            self.counts.add(result)
            self.state["pages"] += 1
            self.state["problems"] += len(result.problems)
            for problem in result.problems:
                self.reporter.problem(problem)
            if time.monotonic() - saved > SAVE_SECONDS:
                self._save(file)
                saved = time.monotonic()
        self._save(file)

    def _save(self, file: IO[bytes]) -> None:
        file.flush()
        os.fsync(file.fileno())
        self.state |= {"bytes": file.tell(), "names": self.names.hexdigest()}
        write_text(self.progress, json.dumps(self.state))
        self.reporter.progress("Extracting", self.state["pages"], None)

    def _finish(self, file: IO[bytes]) -> None:
        if not self.writer.form.is_joined:
            with self.partial.open(encoding="utf-8", newline="\n") as pieces:
                self.writer.save(pieces, self.path)
            file.close()
            self.partial.unlink()
        else:
            file.write(self.writer.tail.encode())
            file.flush()
            os.fsync(file.fileno())
            file.close()
            if self.path.exists():
                shutil.copymode(self.path, self.partial)
            self.partial.replace(self.path)
        self.progress.unlink()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()

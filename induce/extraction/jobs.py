"""The work that an engine does on each page, and the batches in which pages travel to it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from induce.errors import PageError
from induce.pages import Page, PageSource
from induce.pages.saved import Content


class Result(NamedTuple):
    name: str
    text: str
    problems: list[str]
    records: int | None = None
    """How many the page has. None if it was skipped."""
    is_doubted: bool = False
    is_unbuilt: bool = False
    """Whether it gave nothing, and scripts have yet to fill it."""

    @classmethod
    def of_dead_worker(cls, name: str) -> "Result":
        return cls(name, "", [f"Skipped {name}: its worker died on it. Leave it out."])


@dataclass
class Counts:
    """What a run ends by saying, so that pages which gave nothing do not pass unseen."""

    read: int = 0
    empty: int = 0
    doubted: int = 0
    skipped: int = 0
    unbuilt: int = 0

    def add(self, result: Result) -> None:
        self.read += result.records is not None
        self.empty += result.records == 0
        self.doubted += result.is_doubted
        self.unbuilt += result.is_unbuilt
        self.skipped += result.records is None

    def line(self, doubts: bool = False) -> str:
        sentences = [f"Pages read: {self.read}.", f"With no record: {self.empty}."]
        sentences += [f"Doubted: {self.doubted}."] * doubts + [f"Skipped: {self.skipped}."] * bool(self.skipped)
        return " ".join(sentences)


@dataclass(frozen=True)
class Job:
    """`work` is sent to the workers, so it must not be a closure."""

    work: Callable[[Page], Result]

    def __call__(self, source: PageSource) -> Result:
        try:
            result = self.work(source.load())
        except PageError as error:
            return Result(source.name, "", [f"Skipped {error}"])
        except (MemoryError, RecursionError):
            return Result(source.name, "", [f"Skipped {source.name}: is too large or too deep to read. Leave it out."])
        return result._replace(name=source.name, problems=[f"{source.name}: {one}" for one in result.problems])


def batches(sources: Iterable[PageSource], pages: int, size: int, files_too: bool) -> Iterator[list[PageSource]]:
    """Sources that another process can load. Fetching stays here, so that each host sees one polite client."""
    batch: list[PageSource] = []
    held = 0
    for source in sources:
        batch.append(source.detached() if files_too or callable(source.content) else source)
        held += len(batch[-1].content.data) if isinstance(batch[-1].content, Content) else 0
        if len(batch) == pages or held > size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch

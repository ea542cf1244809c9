"""The work that an engine does on each page, and the batches in which pages travel to it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from induce.errors import PageError
from induce.pages import Page, PageSource
from induce.pages.sources.source import Content


class Result(NamedTuple):
    name: str
    text: str
    problems: list[str]


@dataclass(frozen=True)
class Job:
    """`work` turns a page into text and problems. It is sent to the workers, so it must not be a closure."""

    work: Callable[[Page], tuple[str, list[str]]]

    def __call__(self, source: PageSource) -> Result:
        try:
            text, problems = self.work(source.load())
        except PageError as error:
            return Result(source.name, "", [f"Skipped {error}"])
        except (MemoryError, RecursionError):
            return Result(source.name, "", [f"Skipped {source.name}: is too large or too deep to read. Leave it out."])
        return Result(source.name, text, [f"{source.name}: {problem}" for problem in problems])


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

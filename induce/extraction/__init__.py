"""Running wrappers over many pages."""

from collections.abc import Iterator

from induce.errors import PageError
from induce.extraction.reader import prepare
from induce.files import StrPath
from induce.pages import Pages
from induce.patml import Extraction, Wrapper
from induce.reporting import Reporter


def load(path: StrPath) -> Wrapper:
    """Read a PatML file."""
    return Wrapper.load(path)


def extract(
    wrapper: Wrapper | StrPath | None,
    pages: Pages,
    *,
    model: StrPath | None = None,
    spans: bool = False,
    doubts: bool = False,
    reporter: Reporter | None = None,
) -> Iterator[Extraction]:
    """The records of each page, in order. A page that cannot be read is reported and skipped.

    `wrapper` may be a folder of wrappers, or None if there is a `model`.
    """
    reporter = reporter or Reporter()
    reader, sources = prepare(wrapper, pages, model, spans, doubts=doubts)
    for done, source in enumerate(sources, 1):
        try:
            extraction = reader.read(source.load())
        except PageError as error:
            reporter.problem(f"Skipped {error}")
            continue
        for problem in extraction.problems:
            reporter.problem(f"{source.name}: {problem}")
        reporter.progress("Extracting", done, None)
        yield extraction

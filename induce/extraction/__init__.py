"""Running a wrapper over many pages."""

from collections.abc import Iterator

from induce.files import StrPath
from induce.pages import Pages, find_pages, read_pages
from induce.patml import Extraction, Wrapper
from induce.reporting import Reporter


def load(path: StrPath) -> Wrapper:
    """Read a PatML file."""
    return Wrapper.load(path)


def extract(
    wrapper: Wrapper | StrPath, pages: Pages, *, spans: bool = False, reporter: Reporter | None = None
) -> Iterator[Extraction]:
    """The records of each page, in order. A page that cannot be read is reported and skipped."""
    reporter = reporter or Reporter()
    wrapper = wrapper if isinstance(wrapper, Wrapper) else load(wrapper)
    for done, page in enumerate(read_pages(find_pages(pages), reporter.problem), 1):
        extraction = wrapper.run(page, spans=spans)
        for problem in extraction.problems:
            reporter.problem(f"{page.name}: {problem}")
        reporter.progress("Extracting", done, None)
        yield extraction

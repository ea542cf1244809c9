"""Taking some pages as a wrapper's standard from now on."""

from dataclasses import replace

from induce.errors import PageError
from induce.examples.training_set import PAGES_SAMPLED
from induce.pages import Pages, find_pages, read_pages
from induce.pages.sources.sampling import sample_of
from induce.patml import Wrapper
from induce.reporting import Reporter
from induce.schema import dotted
from induce.workflows.edits import sealed

_UNCHANGED = "so the profile was left as it is."


def with_new_profile(wrapper: Wrapper, pages: Pages, reporter: Reporter) -> Wrapper:
    """Refuses pages that would make a profile against which nothing could seem broken."""
    sample = sample_of(find_pages(pages, fresh=True), PAGES_SAMPLED)
    read = list(read_pages(sample, reporter.problem))
    if unread := len(sample) - len(read):
        raise PageError(f"{unread} of {len(sample)} pages could not be read, {_UNCHANGED} Give only readable pages.")
    extractions = [wrapper.program.run(page) for page in read]
    for page, extraction in zip(read, extractions, strict=True):
        # A few lost letters do not change what a page's fields are like.
        if problem := next((one for one in extraction.problems if one not in page.problems), None):
            raise PageError(f"{page.name}: {problem} The profile was left as it is.")
    if not any(one.records for one in extractions):
        raise PageError(
            f"{wrapper.name}: finds no record on these pages, {_UNCHANGED} Give pages that it reads, or repair it."
        )
    updated = sealed(wrapper, read, wrapper)
    assert updated.profile
    for field in updated.profile.fields:
        if not field.pages and field.name in map(dotted, wrapper.schema.record.leaves()):
            reporter.problem(f"'{field.name}' is on none of these pages, so `check` will not notice if it breaks.")
    return replace(updated, original=wrapper.original)

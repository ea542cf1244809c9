from dataclasses import replace
from typing import Annotated

import typer
from typer import Option

from induce import drift
from induce.cli.options import PagesArgument, WrapperArgument
from induce.cli.terminal import PROBLEMS, Terminal, plain, say, write_out
from induce.pages import find_pages, read_pages
from induce.pages.sources.sampling import sample_of
from induce.patml import Wrapper


def check(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    update: Annotated[bool, Option("--update", help="Take these pages as the standard from now on.")] = False,
) -> None:
    """Compare pages with those that a wrapper was learned on, and exit 1 if fields have broken.

    Example: induce check site.patml pages/
    """
    if update:
        from induce.examples.training_set import PAGES_SAMPLED
        from induce.workflows.edits import sealed

        loaded = Wrapper.load(wrapper)
        sample = sample_of(find_pages(pages, fresh=True), PAGES_SAMPLED)
        updated = sealed(loaded, list(read_pages(sample, Terminal().problem)), loaded)
        replace(updated, original=loaded.original).save(wrapper, overwrite=True)
        say(f"Wrote a new profile into {wrapper}.")
        return
    with Terminal() as terminal:
        broken = drift.check(wrapper, pages, reporter=terminal)
    write_out((plain(f"{one.field}: {one.reason}. See {', '.join(one.pages)}\n") for one in broken), None)
    if broken:
        say(
            f"The site has drifted. Mend the wrapper: induce repair {wrapper} PAGES --examples FILE -o new.patml", "red"
        )
        raise typer.Exit(PROBLEMS)
    say("No drift.", "green")

from typing import Annotated

import typer
from typer import Option

from induce import drift
from induce.cli.options import PagesArgument, WrapperArgument
from induce.cli.terminal import PROBLEMS, Terminal, plain, say, write_out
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
        from induce.workflows.updating import with_new_profile

        with Terminal() as terminal:
            with_new_profile(Wrapper.load(wrapper), pages, terminal).save(wrapper, overwrite=True)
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

from pathlib import Path
from typing import Annotated

from typer import Option

import induce
from induce.cli.options import PagesArgument
from induce.cli.terminal import Terminal, plain, say, write_out


def suggest(
    pages: PagesArgument,
    examples: Annotated[Path | None, Option(help="The labels so far.")] = None,
    wrapper: Annotated[Path | None, Option(help="The wrapper so far.")] = None,
    count: Annotated[int, Option("--count", "-n", min=1, help="How many pages to name.")] = 3,
) -> None:
    """Name the pages whose labels would teach most: a line each, with a tab and the reason.

    Example: induce suggest pages/ --examples labels.jsonl -n 1
    """
    with Terminal() as terminal:
        found = induce.suggest(pages, examples or (), wrapper=wrapper, count=count, reporter=terminal)
    write_out((plain(f"{suggestion.page}\t{suggestion.reason}\n") for suggestion in found), None)
    if not found:
        say("No page is left to label.")
    elif examples and not found[0].is_worthwhile:
        say("More labels are unlikely to help.")

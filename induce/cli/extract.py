import sys
from typing import Annotated

from typer import Option

from induce import extraction
from induce.cli.options import OutputOption, PagesArgument, WrapperArgument
from induce.cli.terminal import Terminal, refuse_to_replace, write_out
from induce.output import Format, formatted


def extract(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    form: Annotated[Format, Option("--format", case_sensitive=False, help="The format to write.")] = Format.JSONL,
    output: OutputOption = None,
    spans: Annotated[bool, Option("--spans", help="Give each value's place in the page's source.")] = False,
) -> None:
    """Run a wrapper over pages and write their records.

    Example: induce extract site.patml pages/ -o records.jsonl
    """
    refuse_to_replace(output, wrapper, *pages)
    loaded = extraction.load(wrapper)
    with Terminal(bars=bool(output) or not sys.stdout.isatty()) as terminal:
        found = extraction.extract(loaded, pages, spans=spans, reporter=terminal)
        write_out(formatted(found, loaded.schema.record, form), output)
    terminal.exit_if_troubled()

"""The `induce` command: thin verbs over the library. Each imports what it needs only when it runs."""

import os
import sys

import typer

from induce.cli import (
    check,
    convert,
    crawl,
    demo,
    edit,
    evaluate,
    extract,
    label,
    learn,
    repair,
    search,
    suggest,
    train,
)
from induce.cli.terminal import BAD_INPUT, say
from induce.errors import InduceError

app = typer.Typer(
    help="Learn a readable web scraper from a few labelled pages. Start with: induce demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    demo.demo,
    crawl.crawl,
    label.label,
    suggest.suggest,
    learn.learn,
    edit.edit,
    extract.extract,
    convert.convert,
    check.check,
    repair.repair,
    train.train,
    evaluate.evaluate,
    search.index,
    search.search,
    search.serve,
):
    app.command()(command)


def main() -> None:
    # Output is UTF-8 whatever the terminal's settings, and half a character from a page's JSON stays readable.
    # Each format ends its own lines, and Windows would turn the CR LF of CSV and GEDCOM into CR CR LF.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")  # type: ignore[union-attr]
    try:
        app(prog_name="induce")
    except InduceError as error:
        say(f"Error: {error}", "red")
        sys.exit(BAD_INPUT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

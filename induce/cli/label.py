import os
import signal
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from induce.cli.learn import percent, show_fields
from induce.cli.options import BrowserOption, ForceOption, ModelOption, PagesArgument, WrapperOutput
from induce.cli.terminal import Terminal, refuse_to_replace, say
from induce.extras import needing
from induce.pages import find_pages
from induce.pages.sources.directory import Directory
from induce.schema import load_schema

if TYPE_CHECKING:
    from labeling.loop import Job, Loop, Round

POLL_SECONDS = 1.0


def label(
    pages: PagesArgument,
    schema: Annotated[str, Option(help="genealogy, cars or an XSD file.", show_default=False)],
    output: WrapperOutput,
    examples: Annotated[Path | None, Option(help="Where labels are kept.", show_default="beside the wrapper")] = None,
    page: Annotated[list[str] | None, Option(help="A page to queue, whatever is suggested. May be repeated.")] = None,
    addresses: Annotated[bool, Option("--addresses", help="Show links' and images' addresses for labelling.")] = False,
    model: ModelOption = None,
    once: Annotated[bool, Option("--once", help="Bring the wrapper and the queue up to date, and stop.")] = False,
    browser: BrowserOption = True,
    force: ForceOption = False,
) -> None:
    """Label pages in Label Studio, and learn again after each one.

    Example: induce label pages/ --schema genealogy -o site.patml
    """
    with needing("label"):
        from labeling.loop import Job, Loop
        from labeling.server import open_server

    labels = examples or output.with_suffix(".labels.jsonl")
    refuse_to_replace(output, labels, schema, *pages)
    job = Job(Directory(find_pages(pages)), load_schema(schema), output, labels, addresses, force, page or [])
    if model:
        from induce.workflows.from_model import draft_from_model

        with Terminal() as terminal:
            job.guessed = draft_from_model(pages, model, schema, terminal).wrapper
    home = Path(os.environ.get("INDUCE_HOME") or typer.get_app_dir("induce"))
    # Being killed or losing the terminal must stop the server too.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt), open_server(home, say) as server:
        if server.login:
            say(f"Log in at {server.url} as {server.login[0]} with the password {server.login[1]}", "bold")
        _follow(Loop(job, server, Terminal(bars=False)), job, once, browser)
    if labels.exists():
        say(f"The labels are in {labels}. Run the same command to go on.")


def _follow(loop: "Loop", job: "Job", once: bool, browser: bool) -> None:
    from labeling.project import Unreachable

    first = loop.poll()
    assert first
    _show(first, job)
    if once:
        return
    if browser and first.queue:
        webbrowser.open(first.queue[0][1])
    is_down = False
    while True:
        time.sleep(POLL_SECONDS)
        try:
            if latest := loop.poll():
                _show(latest, job)
            is_down = False
        except Unreachable as error:
            if not is_down:
                say(f"{error} Waiting for it; the labels so far are saved.", "yellow")
            is_down = True


def _show(latest: "Round", job: "Job") -> None:
    if latest.result:
        say(f"\nPages labelled: {latest.labelled}. The wrapper is {job.output}.", "bold")
        show_fields(latest.result.fields)
    advice = latest.advice
    if advice.failed:
        say(f"The wrapper does not yet give the labels of {', '.join(advice.failed)}.", "yellow")
    if advice.expected is not None:
        say(f"Expected: {percent(advice.expected)} of the other pages' records are right in every field.")
    if advice.is_enough:
        say("More labels are unlikely to help. Press Ctrl+C to finish.", "green")
    elif not latest.queue:
        say("No page is left to label. Press Ctrl+C to finish.")
    for suggestion, link in latest.queue[:1]:
        say(f"Next: {suggestion.page} ({suggestion.reason})\n  {link}")

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

from induce.cli.terminal import Terminal, say, show_table
from induce.errors import PageError
from induce.extraction.choosing import best_fit, load_wrappers
from induce.extras import needing
from induce.pages.identity import identity, site_of
from induce.pages.sources.journal import KIND_MARK
from induce.pages.sources.naming import is_address

if TYPE_CHECKING:
    from induce.crawl.sorting import Sorting

# A day and a night at the usual pause between requests.
MAX_PAGES = 100_000
# Four years of a monthly calendar, or seven weeks of a daily one.
PATIENCE = 50
_KINDS_SHOWN = 12
_INTERRUPTED = 130


def crawl(
    addresses: Annotated[list[str], Argument(metavar="ADDRESS...", help="Start pages or sitemaps.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder, or a .warc.gz file.", show_default=False)],
    render: Annotated[bool, Option("--render", help="Save pages as Chromium builds them.")] = False,
    wrapper: Annotated[Path | None, Option(help="Go first for links like those that give it records.")] = None,
    max_pages: Annotated[int | None, Option(min=1, help="Stop at this many.", show_default=str(MAX_PAGES))] = None,
    patience: Annotated[int, Option(min=1, help="Pages with nothing new that make a sort of link a trap.")] = PATIENCE,
    skip: Annotated[list[str] | None, Option(metavar="REGEX", help="Leave out addresses that hold a match.")] = None,
) -> None:
    """Save a site's pages, and name their kinds. The same command goes on after any stop.

    Example: induce crawl https://example.org/ -o pages
    """
    starts, patterns = list(map(_checked, addresses)), list(map(_compiled, skip or ()))
    wrappers = load_wrappers(wrapper) if wrapper else []
    browser = None
    if render:
        with needing("render"):
            from induce.crawl.rendering import Browser
        browser = Browser()
    with needing("crawl"):
        from induce.crawl import spider, stores
        from induce.crawl.frontier import Policy
        from induce.crawl.sorting import sort_pages
        from induce.crawl.summary import counted, omissions
        from induce.crawl.visiting import Visitor

    policy = Policy(patience, patterns, (lambda page: bool(best_fit(wrappers, page))) if wrappers else None)
    with stores.opened(output, render) as store:
        with Terminal() as terminal:
            visitor = Visitor(store, policy, starts, terminal, browser)
            if before := visitor.frontier.saved:
                say(f"Going on from the {counted(before, 'page')} in {output}.")
            is_whole = spider.run(visitor, max_pages or MAX_PAGES)
            frontier = visitor.frontier
            sorting = sort_pages(store, frontier, terminal) if is_whole else None
        if not sorting:
            say(f"Stopped with {counted(frontier.saved, 'page')} in {output}. The same command goes on from there.")
            raise Exit(_INTERRUPTED)
        for line in omissions(visitor) if frontier.saved or not visitor.failed else ():
            say(line)
    if not frontier.saved:
        raise PageError(f"{starts[0]}: gave no page, so nothing was saved. Give the address of a page of the site.")
    if frontier.waiting:
        limit, left = counted(max_pages or MAX_PAGES, "page"), counted(len(frontier.waiting), "link")
        tell = say if max_pages else terminal.problem
        tell(f"Reached the limit of {limit} with {left} left. To go on, run it again with a higher --max-pages.")
    if browser and not browser.is_sandboxed:
        say("Chromium ran without its sandbox, which does not start as root or in most containers.")
    new = f", {frontier.saved - before:,} of them new" if before else ""
    fruitful = f" {frontier.fruitful:,} of them give records." if wrapper else ""
    say(f"\nSaved {counted(frontier.saved, 'page')} in {output}{new}.{fruitful}\n")
    _show_next_steps(sorting, starts, output, wrapper, render)
    terminal.exit_if_troubled()


def _checked(address: str) -> str:
    try:
        if is_address(address) and identity(address) and site_of(address):
            return address
    except ValueError:
        pass
    raise PageError(f"{address}: is not a web address. Give one that starts with https:// or http://.")


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as cause:
        raise BadParameter(f"--skip '{pattern}' is not a regular expression ({cause}).") from None


def _show_next_steps(sorting: "Sorting", starts: list[str], output: Path, wrapper: Path | None, render: bool) -> None:
    places = {f"{output}{KIND_MARK}{kind}": pages for kind, pages in sorting.kinds.items()}
    rows = [(place, f"{len(pages):,}", pages[len(pages) // 2]) for place, pages in places.items()]
    show_table(["kind", "pages", "example"], rows[:_KINDS_SHOWN])
    if rest := list(sorting.kinds)[_KINDS_SHOWN:]:
        say(f"Smaller kinds: {', '.join(rest[: 4 * _KINDS_SHOWN])}{', ...' * (len(rest) > 4 * _KINDS_SHOWN)}")
    if sorting.shells and not render:
        again = ["induce", "crawl", *starts, "--render", "-o", str(output.with_name(f"rendered-{output.name}"))]
        say(f"\nScripts have yet to fill {len(sorting.shells):,} of the pages, such as {sorting.shells[0]}", "yellow")
        say(f"To save them as a browser builds them:\n  {shlex.join(again)}")
    if wrapper:
        say(f"\nNext:\n  {shlex.join(['induce', 'extract', str(wrapper), str(output), '-o', 'records.jsonl'])}")
    elif places:
        label = ["induce", "label", next(iter(places)), "--fields", "name,date", "-o", "site.patml"]
        say(f"\nNext, label one kind, with the fields that you want:\n  {shlex.join(label)}")

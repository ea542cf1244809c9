"""What a crawl did not save, in words. A page that is missing must never be missing silently."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import urljoin

from induce.crawl.scope import LeftOut
from induce.crawl.traps import may_be_view
from induce.crawl.visiting import DEAD_LINKS_SHOWN, Visitor
from induce.pages.identity import site_of
from induce.pages.kinds import shape_of
from induce.pages.sources.journal import Event

_SHOWN = 3
# A page seldom has more addresses than this by design.
_STANDS_IN = 4
_ADDRESS_LETTERS = 200
_WHY = {
    LeftOut.OUTSIDE: "outside the start's folder, such as {example}. To take in the whole host, start at {root}",
    LeftOut.FORBIDDEN: "that robots.txt forbids, such as {example}",
    LeftOut.ENDLESS: "that would never end, such as {example}",
    LeftOut.SKIPPED: "that --skip matches, such as {example}",
    LeftOut.LOG_OUT: "that would log out, such as {example}",
    LeftOut.FILE: "to files that are no pages, such as {example}",
}
_NOT_SAVED = {
    Event.SAME: "that gave a page that is saved under another, such as",
    Event.VIEW: "that only sorted or filtered a saved list, such as",
    Event.NO_PAGE: "that gave no HTML, such as",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{('es' if noun.endswith('s') else 's') * (number != 1)}"


def omissions(visitor: Visitor) -> Iterator[str]:
    left: dict[LeftOut, list[str]] = defaultdict(list)
    for reason, lead in visitor.frontier.left_out.values():
        left[reason] += [] if lead.is_guess else [lead.address[:_ADDRESS_LETTERS]]
    yield from _traps(left[LeftOut.BARREN], visitor.policy.patience)
    for reason, why in _WHY.items():
        if links := left[reason]:
            said = why.format(example=links[0], root=urljoin(links[0], "/"))
            yield f"Left out {counted(len(links), 'link')} {said}"
    if hosts := Counter(map(site_of, left[LeftOut.ELSEWHERE])):
        most = ", ".join(f"{host} ({times:,})" for host, times in hosts.most_common(_SHOWN))
        yield f"Left out {counted(hosts.total(), 'link')} to other hosts: {most}. Add a host's address to crawl it too."
    yield from _not_saved(visitor)
    yield from _stand_ins(visitor)
    yield from _unfinished(visitor.browser.refused if visitor.browser else {})
    if visitor.failed:
        hushed = max(0, visitor.dead - DEAD_LINKS_SHOWN)
        rest = f" Of the dead links, {hushed:,} are named only in the crawl's journal." if hushed else ""
        yield f"{counted(visitor.failed, 'address')} failed. The same command tries again.{rest}"


def _stand_ins(visitor: Visitor) -> Iterator[str]:
    """A server may answer "Too many requests" or "Log in" as if that were the page."""
    asked: dict[str, list[str]] = defaultdict(list)
    for entry, _ in visitor.store.history():
        if entry.event is Event.SAME and not may_be_view(entry.address, entry.name):
            asked[entry.name].append(entry.address[:_ADDRESS_LETTERS])
    for name, addresses in sorted(asked.items(), key=lambda pair: -len(pair[1]))[:_SHOWN]:
        if len(addresses) >= _STANDS_IN:
            yield (
                f"{counted(len(addresses), 'address')} such as {addresses[0]} gave the same page as {name}."
                " If that is an error or a log-in page, their own pages are missing."
                " Raise INDUCE_DELAY, and crawl with another -o."
            )


def _unfinished(refused: dict[str, str]) -> Iterator[str]:
    examples = {reason: address[:_ADDRESS_LETTERS] for address, reason in reversed(refused.items())}
    for reason, times in Counter(refused.values()).most_common():
        yield f"In the browser, {examples[reason]}{f' and {times - 1:,} more' * (times > 1)}: {reason}"


def _traps(links: list[str], patience: int) -> Iterator[str]:
    by_shape: dict[str, list[str]] = defaultdict(list)
    for link in links:
        by_shape[shape_of(link)].append(link)
    groups = sorted(by_shape.values(), key=len, reverse=True)
    for own in filter(None, [*groups[:_SHOWN], [link for group in groups[_SHOWN:] for link in group]]):
        yield (
            f"Gave up on {counted(len(own), 'link')} such as {own[0]}, after {patience} pages with nothing new."
            " If that is no calendar or other trap, raise --patience."
        )


def _not_saved(visitor: Visitor) -> Iterator[str]:
    counts: Counter[Event] = Counter()
    examples: dict[Event, str] = {}
    for entry, _ in visitor.store.history():
        # A sitemap that was only guessed at has no address that it reached.
        if entry.event in _NOT_SAVED and entry.reached:
            counts[entry.event] += 1
            examples.setdefault(entry.event, entry.address[:_ADDRESS_LETTERS])
    for event, example in examples.items():
        yield f"Passed over {counted(counts[event], 'address')} {_NOT_SAVED[event]} {example}"

"""Scrapy's engine and priority queues, with our Fetcher as its download handler.

Its JOBDIR and its dupe filter outlive only a clean shutdown, so the journal stands in for both.
"""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import nullcontext
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from induce.crawl.leads import Lead
from induce.crawl.scope import LeftOut
from induce.crawl.visiting import Visitor
from induce.pages.packing import Unreadable
from induce.pages.sources.hosts import Stopped


class _Download(BaseDownloadHandler):
    async def download_request(self, request: Request) -> Response:
        """The answer travels in the request. There is none if the lead was overtaken while it waited."""
        spider, lead = self.crawler.spider, request.meta["lead"]
        assert isinstance(spider, _Site)
        if spider.visitor.frontier.claim(lead):
            request.meta["answer"] = await spider.visitor.fetch(lead, request.url)
        return Response(request.url)


_SETTINGS: dict[str, Any] = {
    "TWISTED_REACTOR_ENABLED": False,
    "DOWNLOAD_HANDLERS": {"http": _Download, "https": _Download} | dict.fromkeys(["data", "file", "ftp", "s3"]),
    # The Fetcher has the robots rules, redirects, tries, cookies and proxies. Two extensions would listen on a port.
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
    # What one page shows decides which is next, and a host is asked for one at a time anyway.
    "CONCURRENT_REQUESTS": 1,
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 0,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "LOG_INSTALL_ROOT_HANDLER": False,
}


class _Site(Spider):
    name = "induce"
    visitor: Visitor
    max_pages: int
    faults: list[BaseException]

    async def start(self) -> AsyncIterator[Request]:
        self.crawler.signals.connect(self._when_idle, signals.spider_idle)
        self.crawler.signals.connect(self._when_faulty, signals.spider_error)
        for request in sorted(self._requests(), key=lambda request: -request.priority):
            yield request

    async def parse(self, response: Response, **_: Any) -> list[Request]:
        if answer := response.meta.get("answer"):
            try:
                await self.visitor.take(response.meta["lead"], answer)
            except Unreadable as cause:
                self.visitor.fail(response.meta["lead"], cause)
        return list(self._requests())

    def _failed(self, failure: Failure) -> list[Request]:
        if isinstance(failure.value, Unreadable):
            self.visitor.fail(failure.request.meta["lead"], failure.value)  # type: ignore[attr-defined]
        else:
            self._when_faulty(failure)
        return list(self._requests())

    def _requests(self) -> Iterator[Request]:
        frontier = self.visitor.frontier
        if frontier.saved >= self.max_pages or self.visitor.fetcher.stop.is_set():
            raise CloseSpider
        self.visitor.reporter.progress("Crawling", frontier.saved, frontier.saved + len(frontier.waiting))
        for lead in frontier.take():
            try:
                yield self._request(lead)
            except ValueError as cause:
                self.visitor.fail(lead, Unreadable(f"is not a valid address ({cause})."))

    def _request(self, lead: Lead) -> Request:
        own: dict[str, Any] = {"meta": {"lead": lead}, "priority": lead.rank, "encoding": lead.encoding}
        return Request(lead.address, errback=self._failed, dont_filter=True, **own)

    def _when_idle(self) -> None:
        """Something new may have turned up since patience with a sort of address ran out."""
        self.visitor.frontier.reconsider(LeftOut.BARREN)
        requests = list(self._requests())
        for request in requests:
            self.crawler.engine.crawl(request)
        if requests:
            raise DontCloseSpider

    def _when_faulty(self, failure: Failure) -> None:
        """Scrapy would log the fault and go on, as if the page were done."""
        if failure.value and not isinstance(failure.value, Stopped):
            self.faults.append(failure.value)
        self.visitor.fetcher.stop.set()


def run(visitor: Visitor, max_pages: int) -> bool:
    """Visit until nothing waits or the limit is reached. False if Ctrl+C came first."""
    logging.getLogger("scrapy").addHandler(logging.NullHandler())
    stop = visitor.fetcher.stop
    faults: list[BaseException] = []

    async def crawl() -> None:
        async with visitor.browser.running() if visitor.browser else nullcontext():
            await AsyncCrawlerRunner(_SETTINGS).crawl(_Site, visitor=visitor, max_pages=max_pages, faults=faults)

    def interrupt(*_: object) -> None:
        # A silent server can hold up the first Ctrl+C. The second kills, which the journal bears as well.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stop.set()

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        asyncio.run(crawl())
    except Exception:
        # Ctrl+C also reaches Playwright's own process, which dies of it while it starts.
        if not stop.is_set():
            raise
    finally:
        signal.signal(signal.SIGINT, before)
    if faults:
        raise faults[0]
    return not stop.is_set()

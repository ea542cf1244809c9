"""Pages as Chromium builds them. The browser has no network of its own: the Fetcher answers all that it asks for."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import httpx
from playwright.async_api import BrowserContext, Error, Page, Route, WebSocketRoute, async_playwright

from induce.crawl.reading import joined
from induce.errors import ServiceError
from induce.pages.identity import site_of
from induce.pages.packing import MAX_PAGE_BYTES, TOO_LARGE, Unreadable
from induce.pages.page import Page as SavedPage
from induce.pages.saved import Content
from induce.pages.sources.fetching import Asking, Fetcher
from induce.pages.sources.hosts import Passing, Stopped

MAX_REQUESTS = 200
# These two count only the time in which no request is under way, since pauses between requests are ours.
SETTLING_SECONDS = 5.0
HANGING_SECONDS = 30.0
_TICK_SECONDS = 0.05
_QUIET_TICKS = 2
# Every page of a site loads the same few scripts, and each request costs a pause.
_KEPT_BYTES = 50_000_000
_INSTALL = "Put chromium on the PATH, or run: playwright install chromium"
_WANTED = ("script", "xhr", "fetch")
_OWN_HEADERS = {"user-agent", "accept-encoding", "host", "content-length", "connection"}
# Whatever slips past the routes finds no host, by name or by number, and no way round the proxy.
_SEALED = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://sealed.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]


@dataclass
class _Tab:
    """One page while it is built."""

    address: str
    source: str | None
    """Until the browser has asked for it."""
    fetcher: Fetcher
    went_to: list[str] = field(default_factory=list)
    requests: int = 0
    under_way: int = 0
    failure: Unreadable | Stopped | None = None


class Browser:
    def __init__(self) -> None:
        self.refused: dict[str, str] = {}
        """The requests that were not answered and the pages that were cut short, with the reason."""
        self.is_sandboxed = False
        self._scripts: dict[tuple[str, str], httpx.Response] = {}
        self._kept_bytes = 0
        self._page: Page | None = None
        self._tab: _Tab | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with async_playwright() as playwright:
            launch = partial(playwright.chromium.launch, executable_path=_program(), args=_SEALED, handle_sigint=False)
            try:
                # The sandbox cannot start as root, or in most containers.
                with suppress(Error):
                    browser, self.is_sandboxed = await launch(chromium_sandbox=True), True
                browser = browser if self.is_sandboxed else await launch()
            except Error as cause:
                raise ServiceError(f"Chromium does not start ({_why(cause)}). {_INSTALL}") from None
            self._context: BrowserContext = await browser.new_context(service_workers="block", accept_downloads=False)
            await self._context.add_init_script(path=Path(__file__).with_name("watch.js"))
            await self._context.route("**/*", self._answer)
            await self._context.route_web_socket("**/*", self._refuse_socket)
            yield

    async def render(self, served: SavedPage, fetcher: Fetcher) -> tuple[Content, list[str]]:
        """The built page, and the addresses that its scripts tried to go to. Raises Unreadable."""
        tab = _Tab(address := served.name, served.source, fetcher)
        try:
            # A new tab is a new process, which takes longer than most pages. One that failed is not used again.
            page, self._page = self._page or await self._context.new_page(), None
            try:
                self._tab = tab
                await page.goto(address, wait_until="commit")
                data = (await self._settled(page, tab)).encode(errors="replace")
                self._tab = None
                with suppress(Error):
                    await page.goto("about:blank", timeout=1000 * SETTLING_SECONDS)
                    self._page = page
            finally:
                self._tab = None
                for other in self._context.pages:
                    if other is not self._page:
                        await other.close()
        except Error as cause:
            raise Unreadable(f"Chromium cannot build it ({_why(cause)}).") from None
        if tab.failure:
            raise tab.failure
        if len(data) > MAX_PAGE_BYTES:
            raise Unreadable(TOO_LARGE)
        return Content(data, "utf-8", address), tab.went_to

    async def _settled(self, page: Page, tab: _Tab) -> str:
        async def source() -> str:
            quiet, settling = 0, 0.0
            while quiet < _QUIET_TICKS and settling < SETTLING_SECONDS:
                before = tab.requests
                await asyncio.sleep(_TICK_SECONDS)
                is_busy = await page.evaluate("induceIsBusy()")
                quiet = 0 if is_busy or tab.under_way or tab.requests > before else quiet + 1
                settling += 0 if tab.under_way else _TICK_SECONDS
            if quiet < _QUIET_TICKS:
                self.refused[tab.address] = f"was still changing after {SETTLING_SECONDS:.0f} seconds, and is saved so."
            return await page.content()

        idle = 0.0
        building = asyncio.ensure_future(source())
        while not (await asyncio.wait([building], timeout=_TICK_SECONDS))[0]:
            idle += 0 if tab.under_way else _TICK_SECONDS
            if idle > HANGING_SECONDS or tab.fetcher.stop.is_set():
                building.cancel()
                if tab.fetcher.stop.is_set():
                    raise Stopped
                raise Unreadable(f"its scripts run longer than the limit of {HANGING_SECONDS:.0f} seconds.")
        return building.result()

    async def _answer(self, route: Route) -> None:
        request, tab = route.request, self._tab
        # The page may be closed by the time that there is an answer.
        with suppress(Error):
            if not tab:
                await route.abort()
            elif request.is_navigation_request() and tab.source is not None:
                source, tab.source = tab.source, None
                await route.fulfill(body=source.encode(errors="replace"), content_type="text/html; charset=utf-8")
            elif request.is_navigation_request():
                # A frame or a new address is a page of its own. With no content, the browser stays where it is.
                tab.went_to += filter(None, [joined(request.url, "")] if request.method == "GET" else [])
                await route.fulfill(status=204)
            elif request.resource_type == "stylesheet":
                # An application may wait for its styles before it shows anything.
                await route.fulfill(body="", content_type="text/css")
            elif request.resource_type in _WANTED and (answer := await self._fetched(route, tab)):
                # Playwright would otherwise let a page read any host's answer.
                headers = {"access-control-allow-origin": "none", **answer.headers}
                await route.fulfill(status=answer.status_code, headers=headers, body=answer.content)
            else:
                await route.abort()

    async def _fetched(self, route: Route, tab: _Tab) -> httpx.Response | None:
        request = route.request
        # What one site was allowed to load is not thereby allowed to the next.
        key = site_of(tab.address), request.url
        if key in self._scripts:
            return self._scripts[key]
        if tab.requests >= MAX_REQUESTS:
            self.refused[tab.address] = f"makes more than the limit of {MAX_REQUESTS} requests."
            return None
        headers = {name: value for name, value in request.headers.items() if name not in _OWN_HEADERS}
        asking = Asking(request.method, request.post_data_buffer, headers)
        tab.requests += 1
        tab.under_way += 1
        try:
            answer = (await asyncio.to_thread(tab.fetcher.answer, request.url, tab.address, asking)).response
        except Stopped as stopped:
            tab.failure = stopped
            return None
        except Unreadable as cause:
            self.refused[request.url] = str(cause)
            # Without its own site's data the page would be saved incomplete, and never be tried again.
            if isinstance(cause, Passing) and site_of(request.url) == site_of(tab.address):
                tab.failure = Unreadable(f"its scripts need {request.url}, but {cause}")
            return None
        finally:
            tab.under_way -= 1
        if request.resource_type == "script" and self._kept_bytes + len(answer.content) <= _KEPT_BYTES:
            self._scripts[key] = answer
            self._kept_bytes += len(answer.content)
        return answer

    async def _refuse_socket(self, socket: WebSocketRoute) -> None:
        self.refused[socket.url] = "is a WebSocket, which is never opened."
        await socket.close()


def _program() -> str | None:
    """With none on the PATH, Playwright takes its own."""
    return shutil.which("chromium") or shutil.which("chromium-browser")


def _why(error: Error) -> str:
    return error.message.partition("\n")[0]

"""Fetching pages: through redirects and the cache, past robots.txt, and never from a public host to a private one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.parse import urlencode

import httpx

from induce.errors import PageError
from induce.pages.packing import Unreadable
from induce.pages.saved import Content, charset_in
from induce.pages.sources.cache import Storage, cached
from induce.pages.sources.connecting import trusted
from induce.pages.sources.hosts import MAX_WAIT_SECONDS, Host
from induce.pages.sources.robots import CACHED_SECONDS, Robots

MAX_REDIRECTS = 10

Form = list[tuple[str, str]]


@dataclass(frozen=True)
class Asking:
    """How an address is asked for."""

    method: str = "GET"
    body: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)
    follows: Callable[[str], bool] = lambda _: True
    """Whether to go where a redirect leads."""


class Answer(NamedTuple):
    address: str
    """Where redirects ended, or where the one that was not followed leads."""
    response: httpx.Response

    @property
    def content(self) -> Content:
        """Raises Unreadable."""
        if (status := self.response.status_code) not in (200, 203):
            raise Unreadable(f"the server answers {status}. Check the address, or try again later.")
        return Content(self.response.content, charset_in(self.response.headers.get("content-type", "")), self.address)


@dataclass
class _Site:
    host: Host
    cache: httpx.BaseTransport
    robots: Robots | None = None


class Fetcher:
    """Safe to share between threads."""

    def __init__(self, fresh: bool = False, stop: threading.Event | None = None, caches: bool = True) -> None:
        self.fresh = fresh
        self.stop = stop or threading.Event()
        self._storage = Storage() if caches else None
        self._cookies = CookieJar()
        self._sites: dict[tuple[str, bytes], _Site] = {}
        trusted()

    def get(self, address: str, referrer: str | None = None, form: Form | None = None) -> Content:
        """A page, by POST if there is a form. `referrer` is the page that led to it. Raises PageError."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        asking = Asking() if form is None else Asking("POST", urlencode(form).encode(), headers)
        try:
            return self.answer(address, referrer, asking).content
        except Unreadable as cause:
            raise PageError(f"{address}: {cause}") from None

    def answer(self, address: str, referrer: str | None, asking: Asking) -> Answer:
        """Whatever the server answers. Raises Unreadable."""
        with _valid_addresses():
            is_outside = referrer is not None and any(self._site(httpx.URL(referrer)).host.route.publicity)
            return self._follow(httpx.URL(address), is_outside, asking, is_page=True)

    def sitemaps(self, address: str) -> list[str]:
        """Those that the robots.txt of an address's host names. Raises Unreadable."""
        with _valid_addresses():
            url = httpx.URL(address)
            return self._robots(url, self._site(url)).sitemaps

    def _follow(self, url: httpx.URL, is_outside: bool, asking: Asking, is_page: bool) -> Answer:
        for _ in range(MAX_REDIRECTS + 1):
            site = self._site(url)
            if is_outside and not all(site.host.route.publicity):
                raise Unreadable(f"leads from a public host to the private address {url.host}, so it was not fetched.")
            is_outside |= any(site.host.route.publicity)
            if is_page:
                self._robots(url, site).check(str(url))
            answer = self._ask(url, site, asking, is_page)
            if not answer.has_redirect_location:
                return Answer(str(url), answer)
            url = url.join(answer.headers["location"])
            if not asking.follows(str(url)):
                return Answer(str(url), answer)
            # Headers may hold a key, which is not for the next host.
            kept = {name: value for name, value in asking.headers.items() if name.lower() == "content-type"}
            is_repeated = answer.status_code > 303
            asking = replace(asking, headers=kept) if is_repeated else Asking(follows=asking.follows)
        raise Unreadable(f"redirects more than the limit of {MAX_REDIRECTS} times. Give the final address.")

    def _site(self, url: httpx.URL) -> _Site:
        if url.scheme not in ("http", "https") or not url.host:
            raise Unreadable(f"leads to '{url}', which is not a web address. Leave it out.")
        key = url.scheme, url.netloc
        if key not in self._sites:
            host = Host(url, self._cookies, self.stop)
            self._sites.setdefault(key, _Site(host, cached(host, self._storage) if self._storage else host))
        return self._sites[key]

    def _robots(self, url: httpx.URL, site: _Site) -> Robots:
        if site.robots is None or site.robots.is_stale:
            try:
                _, answer = self._follow(url.join("/robots.txt"), False, Asking(), is_page=False)
                site.robots = Robots.answered(answer.status_code, answer.content)
            except Unreadable as cause:
                site.robots = Robots(str(cause))
            site.host.delay = max(site.host.delay, min(MAX_WAIT_SECONDS, site.robots.delay))
        return site.robots

    def _ask(self, url: httpx.URL, site: _Site, asking: Asking, is_page: bool) -> httpx.Response:
        is_cached = asking.method == "GET"
        request = site.host.client.build_request(
            asking.method,
            url,
            headers=asking.headers | ({"Cache-Control": "no-cache"} if is_cached and self.fresh and is_page else {}),
            content=asking.body,
            extensions={"is_page": is_page, "caching": {"ttl": None if is_page else CACHED_SECONDS}},
        )
        answer = (site.cache if is_cached else site.host).handle_request(request)
        answer.read()
        return answer


@contextmanager
def _valid_addresses() -> Iterator[None]:
    try:
        yield
    except (httpx.InvalidURL, UnicodeError) as cause:
        raise Unreadable(f"is not a valid address ({cause}). Mend it.") from None

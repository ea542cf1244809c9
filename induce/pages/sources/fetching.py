"""Fetching pages politely and within limits. docs/running.md lists them."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import cache
from ssl import SSLContext
from urllib.parse import urlencode

import httpx
from protego import Protego

from induce.errors import PageError
from induce.pages.page import MAX_PAGE_BYTES
from induce.pages.sources import addresses
from induce.pages.sources.cache import KEPT_HEADERS, Answer, Cache
from induce.pages.sources.source import Content

AGENT = "induce"
DELAY_SECONDS = 1.0
LOOPBACK_DELAY_SECONDS = 0.1
TIMEOUT_SECONDS = 30.0
MAX_WAIT_SECONDS = 120.0
MAX_REDIRECTS = 10
TRIES = 4
BACK_OFF_SECONDS = 0.5
_PASSING = (408, 429, 500, 502, 503, 504)
_ROBOTS_BYTES = 500_000

Form = list[tuple[str, str]]


class Stopped(Exception):
    """The caller no longer wants the page."""


@cache
def _trusted() -> SSLContext:
    """Loading the certificates takes longer than a request, so all hosts share them."""
    return httpx.create_ssl_context()


@dataclass
class _Host:
    addresses: list[addresses.Address]
    """Resolved once and connected to directly, so that the name cannot be checked as one host and used as another."""
    client: httpx.Client
    delay: float
    robots: Protego | str | None = None
    """Its rules, or why they could not be read."""
    ready: float = 0.0
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def is_public(self) -> bool:
        return any(map(addresses.is_public, self.addresses))


class Fetcher:
    """Safe to share between threads. Each host gets one request at a time."""

    def __init__(self, fresh: bool = False, stop: threading.Event | None = None) -> None:
        self.fresh = fresh
        self.stop = stop or threading.Event()
        self.cache = Cache()
        self._hosts: dict[tuple[str, bytes], _Host] = {}
        _trusted()

    def get(self, address: str, referrer: str | None = None, form: Form | None = None) -> Content:
        """A page, by POST if there is a form. `referrer` is the page that led to it. Raises PageError."""
        try:
            is_outside = referrer is not None and self._host(httpx.URL(referrer)).is_public
            url, answer = self._follow(httpx.URL(address), is_outside, form, obey=True)
        except (httpx.InvalidURL, UnicodeError) as cause:
            raise PageError(f"{address}: is not a valid address ({cause}). Mend it.") from None
        except _Refused as cause:
            raise PageError(f"{address}: {cause}") from None
        if answer.status != 200:
            raise PageError(f"{address}: the server answers {answer.status}. Check the address, or try again later.")
        message = Message()
        message["content-type"] = answer.headers.get("content-type", "")
        return Content(answer.body, message.get_content_charset(), str(url))

    def _follow(self, url: httpx.URL, is_outside: bool, form: Form | None, obey: bool) -> tuple[httpx.URL, Answer]:
        for _ in range(MAX_REDIRECTS + 1):
            host = self._host(url)
            if is_outside and not all(map(addresses.is_public, host.addresses)):
                raise _Refused(f"leads from a public host to the private address {url.host}, so it was not fetched.")
            is_outside |= host.is_public
            if obey:
                self._obey_robots(url, host)
            answer = self._cached(url, host, form, obey)
            if answer.status not in (301, 302, 303, 307, 308) or "location" not in answer.headers:
                return url, answer
            url, form = url.join(answer.headers["location"]), form if answer.status > 303 else None
        raise _Refused(f"redirects more than the limit of {MAX_REDIRECTS} times. Give the final address.")

    def _host(self, url: httpx.URL) -> _Host:
        if url.scheme not in ("http", "https") or not url.host:
            raise _Refused(f"leads to '{url}', which is not a web address. Leave it out.")
        key = url.scheme, url.netloc
        if key not in self._hosts:
            try:
                found = addresses.resolve(url.raw_host.decode(), url.port or 0)
            except (OSError, OverflowError):
                raise _Refused(f"the host {url.host} cannot be found. Check the address and the connection.") from None
            headers = {"User-Agent": f"{AGENT}/1", "Accept-Encoding": "gzip"}
            client = httpx.Client(
                headers=headers, timeout=TIMEOUT_SECONDS, verify=_trusted(), trust_env=not found[0].is_loopback
            )
            self._hosts.setdefault(key, _Host(found, client, _delay(found[0].is_loopback)))
        return self._hosts[key]

    def _obey_robots(self, url: httpx.URL, host: _Host) -> None:
        if host.robots is None:
            try:
                _, answer = self._follow(url.join("/robots.txt"), False, None, obey=False)
                # RFC 9309: a missing file allows everything, and one that cannot be reached allows nothing.
                text = answer.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace") if answer.status == 200 else ""
                host.robots = Protego.parse(text)
                host.delay = max(host.delay, min(MAX_WAIT_SECONDS, host.robots.crawl_delay(AGENT) or 0))
            except _Refused as cause:
                host.robots = f"its robots.txt cannot be read: {cause}"
        if isinstance(host.robots, str):
            raise _Refused(host.robots)
        if not host.robots.can_fetch(str(url), AGENT):
            raise _Refused("robots.txt does not allow fetching it. Ask the site's owner, or leave it out.")

    def _cached(self, url: httpx.URL, host: _Host, form: Form | None, is_page: bool) -> Answer:
        kept = self.cache.get(str(url)) if form is None else None
        if kept and kept.is_fresh() and not (self.fresh and is_page):
            return kept
        conditions = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
        headers = {ask: kept.headers[name] for ask, name in conditions.items() if kept and name in kept.headers}
        with host.lock:
            answer = self._persist(url, host, form, headers)
            host.ready = time.monotonic() + (host.delay if is_page else 0)
        if kept and answer.status == 304:
            answer = Answer(kept.status, kept.headers, kept.body)
        if form is None and (answer.status in (200, 301, 308) or not is_page):
            self.cache.put(str(url), answer)
        return answer

    def _persist(self, url: httpx.URL, host: _Host, form: Form | None, headers: dict[str, str]) -> Answer:
        reason = ""
        for attempt in range(TRIES):
            wait = host.ready - time.monotonic()
            if wait > MAX_WAIT_SECONDS:
                raise _Refused(f"the server asks for a pause of {wait:.0f} seconds. Try again later.")
            if self.stop.wait(max(0.0, wait)):
                raise Stopped
            asked = 0.0
            try:
                answer = self._request(url, host, form, headers)
                if answer.status not in _PASSING:
                    return answer
                reason, asked = f"the server answers {answer.status}", _seconds(answer.headers.get("retry-after", ""))
            except httpx.HTTPError as error:
                reason = f"the server does not answer ({error or type(error).__name__})"
                host.addresses.append(host.addresses.pop(0))
            host.ready = time.monotonic() + max(host.delay, asked, BACK_OFF_SECONDS * 2**attempt)
        raise _Refused(f"{reason}. Try again later.")

    def _request(self, url: httpx.URL, host: _Host, form: Form | None, headers: dict[str, str]) -> Answer:
        deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
        headers = headers | {"Host": url.netloc.decode()}
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with host.client.stream(
            "GET" if form is None else "POST",
            url.copy_with(host=str(host.addresses[0])),
            headers=headers,
            content=None if form is None else urlencode(form),
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as response:
            if "," in response.headers.get("content-encoding", ""):
                raise _Refused("is compressed more than once, so its size cannot be limited. Leave it out.")
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if self.stop.is_set():
                    raise Stopped
                if len(body) > MAX_PAGE_BYTES:
                    raise _Refused(f"is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB. Leave it out.")
                if time.monotonic() > deadline:
                    raise _Refused(
                        f"takes longer than the limit of {2 * TIMEOUT_SECONDS:.0f} seconds. Try again later."
                    )
            kept = {name: response.headers[name] for name in KEPT_HEADERS if name in response.headers}
            return Answer(response.status_code, kept, bytes(body))


class _Refused(Exception):
    """Why a page cannot be had, to follow its address in a message."""


def _delay(is_loopback: bool) -> float:
    stated = os.environ.get("INDUCE_DELAY")
    try:
        return float(stated.replace(",", ".")) if stated else LOOPBACK_DELAY_SECONDS if is_loopback else DELAY_SECONDS
    except ValueError:
        raise _Refused(f"INDUCE_DELAY is {stated!r}. Set it to a number of seconds.") from None


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0

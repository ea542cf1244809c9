"""Asking one host politely: one request at a time, with pauses, retries and limits. docs/pages.md lists them."""

import os
import threading
import time
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar

import httpx

from induce.pages.packing import MAX_PAGE_BYTES, TOO_LARGE, Unreadable, unpacked
from induce.pages.sources.connecting import NETWORK_FAULTS, Overdue, Route

AGENT = "induce"
DELAY_SECONDS = 1.0
LOOPBACK_DELAY_SECONDS = 0.1
TIMEOUT_SECONDS = 30.0
MAX_WAIT_SECONDS = 120.0
TRIES = 4
BACK_OFF_SECONDS = 0.5
_PASSING = (408, 429, 500, 502, 503, 504)
_DAY_SECONDS = 86_400
# These describe the body as it travelled, or belong to one visit, so the cache must not keep them.
_DROPPED_HEADERS = (b"content-encoding", b"content-length", b"transfer-encoding", b"set-cookie")


class Passing(Unreadable):
    """A later try may go better."""


class Stopped(Exception):
    """The caller no longer wants the page."""


class Host(httpx.BaseTransport):
    """Gives whole answers only, decoded, or raises Unreadable."""

    def __init__(self, url: httpx.URL, cookies: CookieJar, stop: threading.Event) -> None:
        self.route = Route(url)
        self.stop = stop
        self.delay = _delay(self.route.is_loopback)
        headers = {"User-Agent": f"{AGENT}/1", "Accept-Encoding": "gzip"}
        self.client = httpx.Client(headers=headers, cookies=cookies, timeout=TIMEOUT_SECONDS, transport=self.route)
        self._ready = 0.0
        self._lock = threading.Lock()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        with self._lock:
            answer = self._persist(request)
            self._ready = time.monotonic() + (self.delay if request.extensions["is_page"] else 0)
        return answer

    def _persist(self, request: httpx.Request) -> httpx.Response:
        reason = ""
        for attempt in range(TRIES):
            wait = self._ready - time.monotonic()
            if wait > max(MAX_WAIT_SECONDS, self.delay):
                length = f"{wait:.0f} seconds" if wait < _DAY_SECONDS else "over a day"
                raise Passing(f"the server asks for a pause of {length}. Try again later.")
            if self.stop.wait(max(0.0, wait)):
                raise Stopped
            asked = 0.0
            try:
                answer = self._request(request)
                if answer.status_code not in _PASSING:
                    return answer
                reason = f"the server answers {answer.status_code}"
                asked = _seconds(answer.headers.get("retry-after", ""))
            except NETWORK_FAULTS as error:
                reason = f"the server does not answer ({error or type(error).__name__})"
            except Overdue:
                limit = f"{2 * TIMEOUT_SECONDS:.0f} seconds"
                raise Passing(f"takes longer than the limit of {limit}. Try again later.") from None
            self._ready = time.monotonic() + max(self.delay, asked, BACK_OFF_SECONDS * 2**attempt)
        raise Passing(f"{reason}. Try again later.")

    def _request(self, request: httpx.Request) -> httpx.Response:
        self.route.network.deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
        with closing(self.client.send(request, stream=True)) as response:
            body = bytearray()
            for chunk in response.iter_raw():
                body += chunk
                if self.stop.is_set():
                    raise Stopped
                if len(body) > MAX_PAGE_BYTES:
                    raise Unreadable(TOO_LARGE)
        data = unpacked(bytes(body), response.headers.get("content-encoding", "")) if response.is_success else b""
        headers = [(name, value) for name, value in response.headers.raw if name.lower() not in _DROPPED_HEADERS]
        return httpx.Response(response.status_code, headers=headers, stream=httpx.ByteStream(data))


def _delay(is_loopback: bool) -> float:
    if not (stated := os.environ.get("INDUCE_DELAY")):
        return LOOPBACK_DELAY_SECONDS if is_loopback else DELAY_SECONDS
    with suppress(ValueError):
        if (seconds := float(stated.replace(",", "."))) < _DAY_SECONDS:
            return seconds
    raise Unreadable(f"INDUCE_DELAY is {stated!r}. Set it to a number of seconds.")


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0

"""Calls to Label Studio through its SDK, with each failure named for whether it may pass."""

import ipaddress
from collections.abc import Callable
from typing import Any, TypeVar

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from induce.errors import ServiceError
from labeling.server import Server

Answer = TypeVar("Answer")

_PASSING = (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS)


class Unreachable(ServiceError):
    """The server does not answer, which may pass."""


class Refused(ServiceError):
    """The server will not do what was asked."""

    def __init__(self, url: str, status: int | None) -> None:
        super().__init__(f"{url} answered {status}. Check that it is a Label Studio server.")
        self.status = status


class Client:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._sdk: Any = None

    def call(self, request: Callable[[Any], Answer]) -> Answer:
        """The SDK's errors quote request headers, and so the token, which is why none is passed on."""
        url = self.server.url
        try:
            return self._with_fresh_access(request)
        except ApiError as error:
            if error.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
                raise ServiceError(f"{url} refuses the token. Copy a new one from its Account page.") from None
            raise Refused(url, error.status_code) from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise Unreachable(f"{url} does not answer. Start Label Studio, or check LABEL_STUDIO_URL.") from None

    def _with_fresh_access(self, request: Callable[[Any], Answer]) -> Answer:
        """A personal token buys five minutes of access, which may run out on the way or by the server's clock."""
        if self._sdk:
            try:
                return request(self._sdk)
            except ApiError as error:
                if error.status_code != httpx.codes.UNAUTHORIZED:
                    raise
        http = httpx.Client(
            timeout=60,
            follow_redirects=True,
            # A proxy cannot reach this machine's loopback, and would be shown the token.
            trust_env=not _is_loopback(httpx.URL(self.server.url).host),
            event_hooks={"response": [self._check]},
        )
        sdk: Any = LabelStudio
        self._sdk = sdk(base_url=self.server.url, api_key=self.server.token, httpx_client=http, max_retries=0)
        return request(self._sdk)

    def _check(self, answer: httpx.Response) -> None:
        """A gateway answers in HTML while the server behind it restarts, and the SDK takes every answer for JSON."""
        status = answer.status_code
        is_foreign = "json" not in answer.headers.get("content-type", "") and status != httpx.codes.NO_CONTENT
        if status == httpx.codes.UNAUTHORIZED:
            raise ApiError(status_code=status)
        if answer.is_server_error or status in _PASSING or (is_foreign and not answer.is_redirect):
            raise Unreachable(f"{self.server.url} answered {status}. Check that it is a Label Studio server.")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified

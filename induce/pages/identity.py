"""The many ways to spell one page's address, and which saved page each leads to."""

import json
import re
import zlib
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

# These never choose a page. Any other session id is found out by the crawl, since `sid` may as well number a story.
_IDLE_PARAMETER = re.compile(
    r"utm_\w+|fbclid|gclid|msclkid|phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken", re.IGNORECASE
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[A-Z]\([\w-]+\))+\)(?=/)", re.I)
_COUNTER = re.compile(r"\d{1,5}")
_ID = re.compile(r"(?=.*\d)[\w=~-]+")
_DEFAULT_PORT = re.compile(r":(?:80|443)$")
# A session id stands early in a path, and a path of any length must not take quadratic time.
_SLOT_LETTERS = 200
_ROUTE_MARKS = ("/", "!")


def slots(address: str) -> Iterator[tuple[str, str]]:
    """Each place where an address could hold a session id, with its value.

    A parameter is known by its name. A step of the path is known by the steps before it and by its length.

    >>> list(slots("http://example.test/s/4f9a01/tree?id=6"))
    [('/*', 's'), ('/s/******', '4f9a01'), ('/s/4f9a01/****', 'tree'), ('?id', '6')]
    """
    parts = urlsplit(address)
    before = ""
    for step in parts.path.split("/")[1:]:
        yield f"{before}/{'#' if _COUNTER.fullmatch(step) else '*' * len(step)}", step
        before += f"/{step}" * (len(before) < _SLOT_LETTERS)
    for pair in filter(None, parts.query.split("&")):
        name, _, value = pair.partition("=")
        yield f"?{name}", value


def without_sessions(address: str, sessions: Collection[str] = ()) -> str:
    """`sessions` are the slots in which this site is known to keep one. Raises ValueError.

    >>> without_sessions("http://example.test/tree;jsessionid=A1?id=6&s=77&utm_source=x#top", ["?s"])
    'http://example.test/tree?id=6'
    """
    parts = urlsplit(address)
    path = _SESSION_IN_PATH.sub("", parts.path)
    if sessions and path.startswith("/"):
        steps = zip(slots(f"//host{path}"), path.split("/")[1:], strict=True)
        path = "".join(f"/{step}" for (slot, _), step in steps if not (slot in sessions and _ID.fullmatch(step)))
    pairs = [(pair.partition("=")[0], pair) for pair in parts.query.split("&") if pair]
    query = "&".join(pair for name, pair in pairs if f"?{name}" not in sessions and not _IDLE_PARAMETER.fullmatch(name))
    # An application keeps the page to show after "#/" or "#!". Any other fragment is a place within one page.
    route = parts.fragment if parts.fragment.startswith(_ROUTE_MARKS) else ""
    return parts._replace(path=path or "/", query=query, fragment=route).geturl()


def site_of(address: str) -> str:
    """
    >>> site_of("https://WWW.Example.test:443/a"), site_of("http://ann@example.test:8080")
    ('example.test', 'example.test:8080')
    """
    host = _DEFAULT_PORT.sub("", urlsplit(address).netloc.rpartition("@")[2].lower()).removeprefix("www.")
    return host if host.isascii() else host.encode("idna").decode()


def identity(address: str, sessions: Collection[str] = ()) -> str:
    """The form in which the spellings of one address are equal. Raises ValueError.

    >>> identity("https://www.example.test/Müller?b=2&a=1") == identity("http://example.test/M%c3%bcller?a=1&b=2")
    True
    """
    parts = urlsplit(without_sessions(address, sessions))
    path = "/".join(map(_escaped, parts.path.split("/")))
    query = "&".join(sorted(map(_escaped, parts.query.split("&")), key=lambda pair: pair.partition("=")[0]))
    return f"{site_of(address)}{path}{'?' * bool(query)}{query}{'#' * bool(parts.fragment)}{parts.fragment}"


def _escaped(text: str) -> str:
    return quote(unquote_to_bytes(text.encode(errors="replace")), safe="=+")


class Targets(NamedTuple):
    """Where a crawl found that addresses lead. It is packed, since it goes with each page to other processes."""

    packed: bytes

    @classmethod
    def of(cls, names: dict[str, str], sessions: list[str]) -> "Targets":
        """`names` has the saved page's name for each address that was asked for."""
        return cls(zlib.compress(json.dumps([names, sessions]).encode(), 1))

    def name_at(self, address: str) -> str:
        """The name of the page at an address, or what it would be, with any place within it. Raises ValueError."""
        names, sessions = _unpacked(self.packed)
        name = names.get(identity(address, sessions)) or without_sessions(address, sessions)
        place = urlsplit(address).fragment
        return f"{name}#{place}" if place and not place.startswith(_ROUTE_MARKS) else name


@lru_cache(maxsize=4)
def _unpacked(packed: bytes) -> tuple[dict[str, str], list[str]]:
    names, sessions = json.loads(zlib.decompress(packed))
    return {identity(address, sessions): name for address, name in names.items()}, sessions

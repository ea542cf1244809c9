"""What a host's robots.txt allows, by RFC 9309."""

import time
from dataclasses import dataclass, field

from protego import Protego

from induce.pages.packing import Unreadable
from induce.pages.sources.hosts import AGENT

# Rules may be used for 24 hours: this long from the cache, and then this long from memory.
CACHED_SECONDS = 23 * 3600
HELD_SECONDS = 3600
# The least that must be read is 500 KiB.
_READ_BYTES = 2**21


class Forbidden(Unreadable):
    """The rules were read, and are against it."""


@dataclass(frozen=True)
class Robots:
    rules: Protego | str
    """Or why they could not be read, in which case nothing is allowed."""
    since: float = field(default_factory=lambda: time.time())

    @classmethod
    def answered(cls, status: int, body: bytes) -> "Robots":
        if status >= 500:
            return cls(f"the server answers {status}. Try again later.")
        # Half a rule would allow or forbid more than the whole one.
        read = body if len(body) <= _READ_BYTES else body[:_READ_BYTES].rpartition(b"\n")[0]
        return cls(Protego.parse(read.decode("utf-8-sig", "replace") if status < 300 else ""))

    @property
    def is_stale(self) -> bool:
        return time.time() - self.since > HELD_SECONDS

    @property
    def delay(self) -> float:
        return 0.0 if isinstance(self.rules, str) else self.rules.crawl_delay(AGENT) or 0.0

    @property
    def sitemaps(self) -> list[str]:
        return [] if isinstance(self.rules, str) else list(self.rules.sitemaps)

    def check(self, address: str) -> None:
        if isinstance(self.rules, str):
            raise Unreadable(f"its robots.txt cannot be read: {self.rules}")
        if not self.rules.can_fetch(address, AGENT):
            raise Forbidden("robots.txt does not allow fetching it. Ask the site's owner, or leave it out.")

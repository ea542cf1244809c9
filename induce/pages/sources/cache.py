"""Fetched pages on disk, a file for each address: a line of JSON, then the bytes."""

import hashlib
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import typer

FRESH_SECONDS = 3600
KEPT_HEADERS = ("content-type", "etag", "last-modified", "cache-control", "location", "retry-after")


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    body: bytes = field(repr=False)
    time: float = field(default_factory=time.time)

    def is_fresh(self) -> bool:
        control = self.headers.get("cache-control", "").lower()
        stated = re.search(r"max-age=(\d+)", control)
        return "no-cache" not in control and time.time() - self.time < (int(stated[1]) if stated else FRESH_SECONDS)


class Cache:
    """A cache that cannot be read or written only costs time, so its failures are not errors."""

    def __init__(self) -> None:
        home = Path(os.environ.get("INDUCE_HOME") or typer.get_app_dir("induce"))
        self.folder = Path(os.environ.get("INDUCE_CACHE") or home / "cache")

    def _path(self, address: str) -> Path:
        digest = hashlib.sha256(address.encode()).hexdigest()
        return self.folder / digest[:2] / digest[2:32]

    def get(self, address: str) -> Answer | None:
        with suppress(OSError, ValueError):
            head, _, body = self._path(address).read_bytes().partition(b"\n")
            status, headers, when = json.loads(head)
            return Answer(status, headers, body, when)
        return None

    def put(self, address: str, answer: Answer) -> None:
        if "no-store" in answer.headers.get("cache-control", "").lower():
            return
        path = self._path(address)
        draft = path.with_name(uuid4().hex)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(
                    json.dumps([answer.status, answer.headers, answer.time]).encode() + b"\n" + answer.body
                )
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

"""Web servers on loopback, and the project's own, for the experiments and the tests."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Visit(NamedTuple):
    method: str
    path: str
    fields: dict[str, str]
    headers: dict[str, str]
    time: float


Reply = str | bytes | tuple[int, dict[str, str], bytes] | None
"""A page, or a status with headers and a body, or nothing for 404."""


@dataclass
class Host:
    url: str = ""
    visits: list[Visit] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        return [visit.path for visit in self.visits if visit.path != "/robots.txt"]


@contextmanager
def hosting(answer: Callable[[Visit], Reply], address: str = "127.0.0.1") -> Iterator[Host]:
    host = Host()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            query = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode() or url.query
            host.visits.append(
                visit := Visit(self.command, url.path, dict(parse_qsl(query)), dict(self.headers), time.monotonic())
            )
            reply = answer(visit)
            if not isinstance(reply, tuple):
                reply = 404 if reply is None else 200, {}, reply.encode() if isinstance(reply, str) else reply or b""
            status, headers, body = reply
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Type": "text/html", "Content-Length": str(len(body)), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((address, 0), Handler) as server:
        host.url = f"http://{address}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


@contextmanager
def serving(*words: object) -> Iterator[str]:
    """Run `induce edit` or `induce serve`, and give its address."""
    command = [sys.executable, "-m", "induce", *map(str, words), "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            said = process.stderr.readline()
            if not (address := re.search(r"http://\S+", said)):
                raise RuntimeError(said + process.stderr.read())
            threading.Thread(target=sys.stderr.writelines, args=(process.stderr,), daemon=True).start()
            yield address[0]
        finally:
            process.terminate()

"""As much of Label Studio's API as one round needs, on loopback, with the faults of a large installation.

It imports in the background, gives access tokens that it can let expire, and can stand behind a failing gateway.
"""

import json
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

import jwt


def token(kind: str) -> str:
    return jwt.encode({"token_type": kind, "exp": time.time() + 3600, "jti": secrets.token_hex(8)}, "k" * 32)


@dataclass
class MockStudio:
    url: str = ""
    personal_token: str = field(default_factory=lambda: token("refresh"))
    access: str = ""
    """The one access token that it takes."""
    is_behind_failing_gateway: bool = False
    requests: list[str] = field(default_factory=list)
    tasks: list[dict[str, Any]] = field(default_factory=list)

    def answer(self, method: str, address: str, credentials: str, body: Any) -> tuple[int, Any]:
        parts = urlsplit(address)
        self.requests.append(asked := f"{method} {parts.path.strip('/')}")
        if self.is_behind_failing_gateway:
            return 502, "<html><h1>502 Bad Gateway</h1></html>"
        if asked == "POST api/token/refresh" and body == {"refresh": self.personal_token}:
            self.access = token("access")
            return 200, {"access": self.access}
        if credentials != f"Bearer {self.access}":
            return 401, {"detail": "Token is invalid or expired"}
        is_first_page = parse_qs(parts.query).get("page", ["1"]) == ["1"]
        match asked:
            case "GET api/projects":
                return 200, {"count": 0, "results": []}
            case "POST api/projects" | "PATCH api/projects/1":
                return 200, {"id": 1}
            case "POST api/projects/1/import":
                return 201, {"import": 1}
            case "GET api/tasks" if is_first_page:
                return 200, {"tasks": self.tasks, "total": len(self.tasks)}
            case "POST api/tasks":
                self.tasks.append({"id": len(self.tasks) + 1, "data": body["data"], "annotations": []})
                return 201, self.tasks[-1]
            case "POST api/predictions":
                self.tasks[body["task"] - 1]["predictions"] = [body | {"id": body["task"]}]
                return 201, body
            case "GET api/dm/views":
                return 200, []
            case "POST api/dm/views" | "PATCH api/tasks/1" | "PATCH api/predictions/1":
                return 200, body
        return 404, {"detail": "Not found."}


@contextmanager
def mock_studio() -> Iterator[MockStudio]:
    studio = MockStudio()

    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            status, content = studio.answer(self.command, self.path, self.headers.get("Authorization", ""), body)
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if isinstance(content, str) else "application/json")
            self.end_headers()
            self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

        do_GET = do_POST = do_PATCH = respond

        def log_message(self, *_: object) -> None:
            """The requests are in `studio.requests`."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        studio.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield studio
        server.shutdown()

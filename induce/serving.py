"""What the local web applications share: they listen on loopback, and answer only their own pages."""

import socket
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from induce.errors import InduceError, ServiceError

MAX_REQUEST_BYTES = 20_000_000
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
SHOWN_PAGE_POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


def local_app() -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "")
        is_navigation = request.method == "GET" and request.url.path == "/"
        is_foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_navigation
        if host.rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            return JSONResponse({"error": "This server answers only at 127.0.0.1."}, 403)
        if is_foreign or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"error": "This server answers only its own pages."}, 403)
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES or "transfer-encoding" in request.headers:
            return JSONResponse(
                {"error": f"A request must state its length, of at most {MAX_REQUEST_BYTES} bytes."}, 413
            )
        response = await onward(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.update({"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"})
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    @app.exception_handler(InduceError)
    def refuse(_: Request, error: InduceError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(_: Request, error: RequestValidationError) -> Response:
        return JSONResponse({"error": f"The request is malformed: {error.errors()[0]['msg']}. Reload the page."}, 400)

    return app


def serve(app: FastAPI, package: str, port: int, browser: bool, say: Callable[[str], object]) -> None:
    """Serve an app and its package's static/ folder until Ctrl+C."""
    app.mount("/", StaticFiles(directory=str(files(package) / "static"), html=True))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as cause:
        raise ServiceError(f"Port {port} cannot be used ({cause.strerror}). Choose another with --port.") from None
    # Without this, each small answer waits some 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    say(f"Open {address} (Ctrl+C stops it)")
    if browser:
        webbrowser.open(address)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1)).run([listener])

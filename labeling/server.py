"""A Label Studio server: the user's own, or one that is installed and run for them on loopback."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from induce.errors import ServiceError
from labeling.installing import installed

START_SECONDS = 300

_USER = "labeller@example.test"
_QUIET = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}


@dataclass(frozen=True)
class Server:
    url: str
    token: str = field(repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)


@contextmanager
def open_server(home: Path, say: Callable[[str], object]) -> Iterator[Server]:
    url, token = (os.environ.get(f"LABEL_STUDIO_{name}", "").strip() for name in ("URL", "API_KEY"))
    if bool(url) != bool(token):
        raise ServiceError("Set both LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY, or neither to have a server started.")
    if url:
        if not (token.isascii() and token.isprintable()):
            raise ServiceError("LABEL_STUDIO_API_KEY holds characters that no token has. Copy it again.")
        yield Server((url if "://" in url else f"http://{url}").rstrip("/"), token)
    else:
        with own_server(home, say) as server:
            yield server


@contextmanager
def own_server(home: Path, say: Callable[[str], object]) -> Iterator[Server]:
    data = home / "label-studio-data"
    try:
        data.mkdir(parents=True, exist_ok=True, mode=0o700)
        password, token = _credentials(data / "credentials.json")
    except (OSError, ValueError) as cause:
        raise ServiceError(f"{data}: cannot be used ({cause}). Set INDUCE_HOME to another folder.") from None
    program = installed(home / "label-studio", say)
    port = _free_port()
    command = [str(program), "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    # Arguments would show the credentials to every user of the machine.
    settings = {"USERNAME": _USER, "PASSWORD": password, "USER_TOKEN": token, "BASE_DATA_DIR": str(data)}
    # Whoever signs up joins the one organisation, and so could read every project.
    settings["DISABLE_SIGNUP_WITHOUT_LINK"] = "true"
    environment = os.environ | _QUIET | {f"LABEL_STUDIO_{name}": value for name, value in settings.items()}
    say("Starting Label Studio. The first start takes about a minute.")
    with (data / "server.log").open("wb") as log:
        process = subprocess.Popen(
            [*command, "--enable-legacy-api-token"], env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        url = f"http://127.0.0.1:{port}"
        _await_health(url, process, data / "server.log")
        yield Server(url, token, (_USER, password))
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def _credentials(path: Path) -> tuple[str, str]:
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(json.dumps([secrets.token_hex(8), secrets.token_hex(20)]), "utf-8")
    password, token = json.loads(path.read_text("utf-8"))
    return password, token


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _await_health(url: str, process: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            httpx.get(f"{url}/health", trust_env=False).raise_for_status()
            return
        except httpx.HTTPError:
            time.sleep(0.5)
    raise ServiceError(f"Label Studio did not start. {log} says why.")

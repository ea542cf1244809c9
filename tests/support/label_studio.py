"""A real Label Studio, which `induce label` installs and starts."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from tests.support.watching import wait_for


@dataclass(frozen=True)
class Studio:
    url: str
    token: str
    login: tuple[str, str]

    @property
    def variables(self) -> dict[str, str]:
        """What makes `induce label` use this server in place of starting one."""
        return {"LABEL_STUDIO_URL": self.url, "LABEL_STUDIO_API_KEY": self.token}

    def call(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Token {self.token}"}
        answer = httpx.request(method, f"{self.url}/api/{path}", headers=headers, json=body, timeout=60)
        return answer.raise_for_status().json() if answer.content else answer.raise_for_status()

    def project_in(self, said: str) -> int:
        """The project whose link a command printed."""
        return int(re.findall(rf"{re.escape(self.url)}/projects/(\d+)", said)[0])

    def tasks(self, project: int) -> dict[str, Any]:
        """By the name of their page."""
        return {one["data"]["name"]: one for one in self.call("GET", f"tasks/?project={project}&fields=all")["tasks"]}

    def revoke_personal_tokens(self) -> None:
        for one in self.call("GET", "token/"):
            self.call("POST", "token/blacklist/", {"refresh": one["token"]})

    def personal_token(self) -> str:
        # A user may have only one, and a home that is used again still has the last run's.
        self.revoke_personal_tokens()
        return str(self.call("POST", "token/")["token"])


@contextmanager
def labelling(home: Path, log: Path, *words: object, **variables: str) -> Iterator[Studio]:
    """Run `induce label` with a server of its own, until the block ends."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LABEL_STUDIO")}
    with log.open("w") as file:
        process = subprocess.Popen(
            [sys.executable, "-m", "induce", "label", *map(str, words)],
            stderr=file,
            env=inherited | {"INDUCE_HOME": str(home)} | variables,
        )
    try:
        url, user, password = wait_for(log, r"Log in at (\S+) as (\S+) with the password (\S+)")
        token = json.loads((home / "label-studio-data" / "credentials.json").read_text("utf-8"))[1]
        yield Studio(url, token, (user, password))
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(30)

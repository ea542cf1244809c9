"""Watching what a command in another process says and opens."""

import re
import shlex
import time
from pathlib import Path
from typing import Any

_SECONDS_TO_WAIT = 600


def wait_for(log: Path, expression: str, count: int = 1) -> Any:
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while len(found := re.findall(expression, log.read_text("utf-8"))) < count:
        assert time.monotonic() < deadline and "Error" not in log.read_text("utf-8"), log.read_text("utf-8")
        time.sleep(0.2)
    return found[count - 1]


def fake_browser(opened: Path) -> dict[str, str]:
    """Variables that make a command write the addresses that it opens to a file."""
    opened.touch()
    script = opened.with_suffix(".sh")
    script.write_text(f'#!/bin/sh\nprintf %s "$1" >> {shlex.quote(str(opened))}\n')
    script.chmod(0o700)
    return {"BROWSER": str(script)}

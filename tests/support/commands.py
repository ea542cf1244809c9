"""Running `induce` in this process, which saves the second that each new process spends on imports."""

import io
import runpy
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch


class Outcome(NamedTuple):
    stdout: str
    stderr: str


def command(*words: object, status: int = 0) -> Outcome:
    """Run a command as `python -m induce` does, and fail unless it exits with `status`."""
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    exited = 0
    with patch.object(sys, "argv", ["induce", *map(str, words)]), redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            runpy.run_module("induce", run_name="__main__")
        except SystemExit as stopped:
            exited = int(stopped.code or 0)
    assert exited == status, f"exit status {exited}: {stderr.getvalue()}"
    stdout.seek(0)
    return Outcome(stdout.read(), stderr.getvalue())

"""Label Studio holds back many common libraries, so it gets an environment of its own."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from induce.errors import ServiceError
from induce.files import write_text

RELEASE = "label-studio==1.23.2"
# It installs on later ones too, and then fails to start.
NEWEST_PYTHON = (3, 13)


def installed(environment: Path, say: Callable[[str], object]) -> Path:
    """The server's program, which is installed if the environment lacks one that can start."""
    stamp = environment / "installed.txt"
    is_usable = _python_of(environment) <= NEWEST_PYTHON
    if not (is_usable and stamp.exists() and stamp.read_text("utf-8") == RELEASE):
        say(f"Installing Label Studio into {environment}. This happens once, and takes about 800 MB.")
        supported = f">=3.10,<{NEWEST_PYTHON[0]}.{NEWEST_PYTHON[1] + 1}"
        python = sys.executable if sys.version_info[:2] <= NEWEST_PYTHON else supported
        _uv("venv", "--allow-existing" if is_usable else "--clear", "--no-project", "--python", python, environment)
        _uv("pip", "install", "--python", environment, RELEASE)
        write_text(stamp, RELEASE)
    return environment / ("Scripts" if os.name == "nt" else "bin") / "label-studio"


def _python_of(environment: Path) -> tuple[int, ...]:
    """Empty if there is no environment."""
    settings = environment / "pyvenv.cfg"
    found = settings.exists() and re.search(r"^version\w* *= *(\d+)\.(\d+)", settings.read_text("utf-8"), re.MULTILINE)
    return tuple(map(int, found.groups())) if found else ()


def _uv(*arguments: object) -> None:
    done = subprocess.run([sys.executable, "-m", "uv", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise ServiceError(
            f"Label Studio could not be installed ({' '.join(done.stderr.split())[-300:]}). Check the network and the"
            f" disk. It needs Python {'.'.join(map(str, NEWEST_PYTHON))} or older, which uv downloads if there is none."
        )

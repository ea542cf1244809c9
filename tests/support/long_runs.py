"""Starting and disturbing an extraction of many pages."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

from induce.cli.demo import demo_site


def copies(folder: Path, count: int) -> Path:
    folder.mkdir()
    pages = [path.read_bytes() for path in sorted((demo_site() / "pages").iterdir())]
    for index in range(count):
        (folder / f"{index:07}.html").write_bytes(pages[index % len(pages)])
    return folder


def start(wrapper: Path, pages: Path, output: Path, *options: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-m", "induce", "extract", wrapper, pages, "-o", output, *options])


def kill_a_busy_worker(process: subprocess.Popen[bytes]) -> bool:
    """Ray names a worker after the task that it is running."""
    while process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            try:
                if " ".join(child.cmdline()).startswith("ray::Map"):
                    child.send_signal(signal.SIGKILL)
                    return True
            except psutil.Error:
                continue
        time.sleep(0.02)
    return False

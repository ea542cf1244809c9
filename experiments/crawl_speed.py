"""The time and memory of `induce crawl` with no pauses, on generated shops over loopback."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from experiments.common import measure, print_table
from induce.pages import find_pages
from tests.support.crawl_site import Shop
from tests.support.hosts import hosting

_RUNS = ((5000, ()), (20_000, ()), (100, ("--render", "--patience", "2")))


def main() -> None:
    rows = []
    for items, options in _RUNS:
        with hosting(Shop(items, 20)) as host, tempfile.TemporaryDirectory() as scratch:
            words = [sys.executable, "-m", "induce", "crawl", host.url, "-o", str(pages := Path(scratch, "pages"))]
            process = subprocess.Popen([*words, *options], env=os.environ | {"INDUCE_DELAY": "0"})
            seconds, megabytes = measure(process)
            rows.append((" ".join(options), sum(1 for _ in find_pages(pages)), seconds, megabytes))
    print_table(("options", "pages", "s", "MB"), rows)


if __name__ == "__main__":
    main()

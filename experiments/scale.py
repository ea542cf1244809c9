"""Memory, time and workers on many pages, and Ray beside the local engine.

    python -m experiments.scale [--no-ray]

The pages are copies of the demo site's. Memory is the peak of the largest process. Linux only.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from experiments.common import measure, print_table
from induce.cli.demo import demo_site
from tests.support.long_runs import copies, kill_a_busy_worker, start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-ray", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        wrapper = home / "site.patml"
        subprocess.run(
            [
                sys.executable,
                "-m",
                "induce",
                "learn",
                demo_site() / "pages",
                "--examples",
                demo_site() / "labels.json",
                "-o",
                wrapper,
            ],
            check=True,
            capture_output=True,
        )
        small, large = (copies(home / str(count), count) for count in (10_000, 100_000))
        rows = []
        for pages, workers in ((small, 1), (large, 1), (small, 2), (large, 2)):
            runs = [
                measure(start(wrapper, pages, home / f"{pages.name}.jsonl", "--no-links", "--workers", str(workers)))
                for _ in range(2)
            ]
            rows.append((pages.name, workers, *min(runs)))
        print_table(("pages", "workers", "s", "MB"), rows)
        for kills in () if options.no_ray else (False, True):
            process = start(wrapper, small, home / "ray.jsonl", "--no-links", "--engine", "ray")
            was_killed = kills and kill_a_busy_worker(process)
            is_same = not process.wait() and (home / "ray.jsonl").read_bytes() == (home / "10000.jsonl").read_bytes()
            print(f"Ray, worker killed: {was_killed}; same records: {is_same}")


if __name__ == "__main__":
    main()

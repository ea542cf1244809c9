"""`make bench`, with a scorer that prints what each site's truth file holds."""

import subprocess
import sys

from conftest import ROOT

SCORER = """
import pathlib, sys
suite = pathlib.Path(sys.argv[1])
for site in sorted(suite.iterdir()):
    print(f"{suite.name}/{site.name}   {(site / 'truth.jsonl').read_text()}   1.5s")
print("2 sites: value F1 0.500, record F1 0.500, and so on")
"""


def test_sites_that_moved_since_the_saved_run_are_shown(tmp_path):
    (tmp_path / "score.py").write_text(SCORER)

    def bench(*options, **scores):
        for site, score in scores.items():
            (tmp_path / "corpus" / "shops" / site).mkdir(parents=True, exist_ok=True)
            (tmp_path / "corpus" / "shops" / site / "truth.jsonl").write_text(score)
        words = [tmp_path / "corpus", "--scorer", tmp_path / "score.py", "--runs", tmp_path / "runs", *options]
        return subprocess.check_output([sys.executable, "-m", "experiments.bench", *words], cwd=ROOT, text=True)

    assert "no saved run" in bench(steady="0.900 0.800", moving="0.700 0.600")
    for options in ((), ("--save",)):
        shown = bench(*options, moving="0.650 0.600")
        assert "shops/moving" in shown
        assert "0.650 (-0.050)" in shown
        assert "shops/steady" not in shown
    assert "No site moved" in bench()

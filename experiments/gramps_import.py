"""Import a site's GEDCOM into Gramps, and compare what Gramps then holds with the extracted records.

python -m experiments.gramps_import SITE
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import induce
from induce.evaluation.sites import LabelledSite
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site
from tests.support.gramps import compare, imported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    site = LabelledSite(parser.parse_args().site)
    wrapper = learn_site(site, examples_of(site, informative_pages(site, 3), Protocol()), Protocol()).wrapper
    with tempfile.TemporaryDirectory() as scratch:
        wrapper.save(path := Path(scratch, "site.patml"))
        words = ["extract", str(path), str(site.folder / "pages"), "--format", "gedcom", "-o", f"{scratch}/site.ged"]
        subprocess.run([sys.executable, "-m", "induce", *words], check=True)
        report, tree = imported(Path(scratch, "site.ged"))
    records = {found.page: found.records for found in induce.extract(wrapper, site.folder / "pages")}
    print(*(line for line in report.splitlines() if "report" in line), sep="\n")
    print(
        f"{len(records)} subjects, {len(tree.findall('people/person'))} people. Differences: {compare(tree, records)}"
    )


if __name__ == "__main__":
    main()

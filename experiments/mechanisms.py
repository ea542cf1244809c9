"""What each of the learner's mechanisms is worth: the sites whose score moves when it is switched off.

python -m experiments.mechanisms CORPUS --scorer score.py [--suite NAME]... [MECHANISM]...
"""

import sys
from pathlib import Path

from experiments.bench import Scores, moved, score_folder
from experiments.common import SUITES, arguments, print_table
from tests.support.mechanisms import SWITCHES

_WITHOUT = """
import sys
from induce.cli import main
from tests.support.mechanisms import without
with without(sys.argv.pop(1)):
    main()
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("mechanisms", nargs="*", help=f"some of: {', '.join(SWITCHES)}")
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--suite", action="append")
    options = parser.parse_intermixed_args()
    if unknown := set(options.mechanisms) - SWITCHES.keys():
        parser.error(f"no such mechanism: {', '.join(sorted(unknown))}")

    def scores(*words: str) -> Scores:
        folders = (options.corpus / suite for suite in options.suite or SUITES)
        found = (score_folder(options.scorer, one, [sys.executable, *words], ["--jobs", "2"])[0] for one in folders)
        return {site: score for own in found for site, score in own.items()}

    with_all = scores("-m", "induce")
    for name in options.mechanisms or SWITCHES:
        print_table(
            (f"without {name}", "value F1", "record F1", "weak fields"), moved(with_all, scores("-c", _WITHOUT, name))
        )


if __name__ == "__main__":
    main()

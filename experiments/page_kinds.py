"""How often a genealogy wrapper stays silent on pages that are not its kind.

python -m experiments.page_kinds CORPUS
"""

from functools import partial
from pathlib import Path

import induce
from experiments.common import arguments, in_parallel, print_table
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site


def silence(corpus: Path, site: LabelledSite) -> tuple[str, str, str]:
    wrapper = learn_site(site, examples_of(site, informative_pages(site, 3), Protocol()), Protocol()).wrapper

    def silent(folders: list[Path]) -> str:
        found = list(induce.extract(wrapper, [folder / "pages" for folder in folders]))
        return f"{sum(not one.records for one in found)} of {len(found)}" if folders else ""

    sites = [LabelledSite(about.parent) for about in sorted(corpus.glob("genealogy*/*/site.json"))]
    own = [one.folder for one in sites if one.family == site.family and one.name.startswith(f"{site.name}-other")]
    return site.name, silent([one.folder for one in sites if one.family != site.family]), silent(own)


def main() -> None:
    corpus = arguments(__doc__).parse_args().corpus
    rows = in_parallel(partial(silence, corpus), find_sites(corpus / "genealogy"))
    print_table(("wrapper", "silent on other families' pages", "on its own site's other pages"), rows)


if __name__ == "__main__":
    main()

"""`check` on real redesigns: each design of a result list's site, with the wrapper of each other design.

python -m experiments.real_redesigns CORPUS
"""

from functools import partial

import induce
from experiments.common import arguments, in_parallel, labelled_pages, print_table
from experiments.drift import HARM
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, learn_site, score_wrapper


def checked(sites: list[LabelledSite], site: LabelledSite) -> list[tuple[str, str, bool, bool]]:
    wrapper = learn_site(site, examples_of(site, labelled_pages(site), Protocol()), Protocol()).wrapper
    before = score_wrapper(wrapper, site, site.truth).fields
    rows = []
    for other in (one for one in sites if one.family == site.family):
        after = score_wrapper(wrapper, other, other.truth).fields
        is_harmful = any(tally.f1 - after[name].f1 > HARM for name, tally in before.items() if name in after)
        rows.append((site.name, other.name, is_harmful, bool(induce.check(wrapper, other.folder / "pages"))))
    return rows


def main() -> None:
    corpus = arguments(__doc__).parse_args().corpus
    sites = find_sites([corpus / "results", corpus / "redesigns"])
    rows = [row for own in in_parallel(partial(checked, sites), sites) for row in own]
    print_table(("learned on", "checked on", "harmful", "alarm"), [row for row in rows if row[2] != row[3]])
    harmful, harmless = ([alarm for *_, is_harmful, alarm in rows if is_harmful == kind] for kind in (True, False))
    print(f"Caught {sum(harmful)} of {len(harmful)} harmful. Alarms on {sum(harmless)} of {len(harmless)} harmless.")


if __name__ == "__main__":
    main()

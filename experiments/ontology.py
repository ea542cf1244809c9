"""The ontology engines, with no labels and no model.

    python -m experiments.ontology CORPUS [tuning] [held-out] [cars]

The families of the English genealogy sites take turns, in alphabetical order, between the tuning and the held-out half.
"""

from statistics import mean

from experiments.common import arguments, in_parallel, print_table
from induce.evaluation.held_out import score_found
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite, find_sites
from induce.schema import dotted, load_schema
from induce.search.engines import Engines


def score_site(site: LabelledSite) -> Score:
    schema = load_schema("cars" if site.name.startswith("auto-") else "genealogy")
    engines = Engines(schema)
    score = score_found(site, {name: engines.read(site.page(name))[1].records for name in site.truth}, site.name)
    known = set(map(dotted, schema.record.leaves()))
    score.fields = {name: tally for name, tally in score.fields.items() if name in known}
    return score


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", default=["tuning", "held-out", "cars"])
    options = parser.parse_args()
    sites = find_sites([options.corpus / "genealogy", options.corpus / "genealogy-lists"])
    english = [site for site in sites if site.about["language"] == "en"]
    tuning = sorted({site.family for site in english})[::2]
    parts = {
        "tuning": [site for site in english if site.family in tuning],
        "held-out": [site for site in english if site.family not in tuning],
        "cars": [site for site in find_sites(options.corpus / "swde") if site.name.startswith("auto-")],
    }
    for part in options.parts:
        measure = "page_hit_f1" if part == "cars" else "value_f1"
        rows = [(score.site, getattr(score, measure)) for score in in_parallel(score_site, parts[part])]
        print_table((part, measure), [*rows, ("mean", mean(row[1] for row in rows))])


if __name__ == "__main__":
    main()

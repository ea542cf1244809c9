"""scrapely and autoscraper, taught from the same examples. experiments/install_peers.sh installs them.

Neither knows of records or nesting, so each learns a list of values for every dotted field.
"""

from collections.abc import Callable
from contextlib import suppress

from autoscraper import AutoScraper
from scrapely import HtmlPage, Scraper
from scrapely.template import AnnotationError, TemplateMaker, best_match

from induce.evaluation.sites import LabelledSite
from induce.pages.text import visible_text
from induce.records import by_field

Extractor = Callable[[str], dict[str, list[str]]]

_VALUES_TAUGHT = 5


def teach_scrapely(site: LabelledSite, names: list[str]) -> Extractor:
    scraper = Scraper()
    for name in names:
        maker = TemplateMaker(HtmlPage(body=site.page(name).source))
        for field, values in by_field(site.records(name)).items():
            for value in values[:_VALUES_TAUGHT]:
                with suppress(AnnotationError):
                    maker.annotate(field, best_match(value))
        scraper.add_template(maker.get_template())

    def extract(source: str) -> dict[str, list[str]]:
        found = scraper.scrape_page(HtmlPage(body=source)) or [{}]
        return {field: [visible_text(value) for value in values] for field, values in found[0].items()}

    return extract


def teach_autoscraper(site: LabelledSite, names: list[str], prune: bool = True) -> Extractor:
    """With `prune`, only the rule that best reproduces the examples is kept for each field, as its users would do."""
    scraper = AutoScraper()
    for name in names:
        wanted = {field: values[:_VALUES_TAUGHT] for field, values in by_field(site.records(name)).items()}
        scraper.build(html=site.page(name).source, wanted_dict=wanted, update=True)
    if prune:
        merit = dict.fromkeys((rule["stack_id"] for rule in scraper.stack_list), 0)
        for name in names:
            found, true = scraper.get_result_similar(html=site.page(name).source, grouped=True), site.records(name)
            for rule in scraper.stack_list:
                values = by_field(true).get(rule["alias"], [])
                merit[rule["stack_id"]] += sum(1 if one in values else -1 for one in found.get(rule["stack_id"], ()))
        best = {
            rule["alias"]: rule["stack_id"] for rule in sorted(scraper.stack_list, key=lambda r: merit[r["stack_id"]])
        }
        scraper.keep_rules(list(best.values()))
    return lambda source: dict(scraper.get_result_similar(html=source, group_by_alias=True, unique=False))

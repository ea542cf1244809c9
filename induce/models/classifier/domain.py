"""What a trained classifier knows besides its weights."""

import re
from collections import Counter
from dataclasses import dataclass

from induce.models.classifier.marking import MarkedPage, MarkedSite
from induce.schema import FieldPath, Schema, dotted


@dataclass(frozen=True)
class Domain:
    schema: Schema
    usual: frozenset[str]
    """The fields that nearly every training page has, on the sites that label them."""
    has_lists: bool
    """Whether some training pages hold several records."""
    heading: str = ""
    """The field that stands in most training pages' title or main heading."""

    @property
    def fields(self) -> list[FieldPath]:
        return self.schema.record.leaves()

    @classmethod
    def of(cls, schema: Schema, sites: list[MarkedSite]) -> "Domain":
        having: Counter[FieldPath] = Counter()
        could: Counter[FieldPath] = Counter()
        for site in sites:
            filled = [page for page in site.pages if page.marks]
            could.update(dict.fromkeys(site.fields, len(filled)))
            having.update(path for page in filled for path in {path for path, _ in page.marks})
        everywhere = [path for path in could if 2 * sum(path in site.fields for site in sites) >= len(sites)]
        usual = frozenset(dotted(path) for path in everywhere if having[path] >= 0.85 * could[path])
        pages = [page for site in sites for page in site.pages[:20]]
        headed = Counter(path for page in pages for path in {p for p, (at, _) in page.marks if _is_headed(page, at)})
        heading = next((dotted(path) for path, count in headed.most_common(1) if 2 * count > len(pages)), "")
        return cls(schema, usual, any(page.records > 1 for site in sites for page in site.pages), heading)


def _is_headed(marked: MarkedPage, offset: int) -> bool:
    slashes = re.findall(r"<(/?)(?:h1|title)\b", marked.page.source[max(0, offset - 500) : offset], re.IGNORECASE)
    return slashes[-1:] == [""]

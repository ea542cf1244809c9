"""What a trained classifier knows besides its weights."""

from collections import Counter
from dataclasses import dataclass

from induce.models.tagger.marking import MarkedSite
from induce.schema import FieldPath, Schema, dotted


@dataclass(frozen=True)
class Domain:
    schema: Schema
    usual: frozenset[str]
    """The fields that nearly every training page has, on the sites that label them."""
    has_lists: bool
    """Whether some training pages hold several records."""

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
        return cls(schema, usual, any(page.records > 1 for site in sites for page in site.pages))

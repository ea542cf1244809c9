"""Sites of a few lines, each page given with its true records."""

from typing import Any

import induce
from induce.records import Record
from induce.reporting import Quiet

NAMES = ["Ada Gale", "Ben Hart", "Cora Moss", "Dan Pike", "Eve Reed", "Finn Shaw", "Gwen Tate", "Hugh Vane"]
OTHERS = ["Ivy Lowe", "Jack Nash", "Kate Orr", "Luke Penn", "Mae Quill", "Ned Ross", "Olga Snow", "Paul Todd"]
TOWNS = ["York", "Leeds", "Bath", "Hull", "Derby", "Wells", "Ripon", "Truro"]
DATES = [
    f"{3 * day + 2} {month} {1801 + 7 * day}" for day, month in enumerate("Jan Feb Mar Apr May Jun Jul Aug".split())
]

# For sites that need many unlabelled pages before a longer rule is worth its cost.
MANY = range(24)
PEOPLE = [f"{NAMES[n % 8].split()[0]} {NAMES[(n + n // 8) % 8].split()[1]}" for n in MANY]
PLACES = [TOWNS[n % 8] + ("", "ton", "field")[n // 8] for n in MANY]
DAYS = [f"{n + 2} {DATES[n % 8].split()[1]} {1801 + 3 * n}" for n in MANY]


class Site:
    """The first `labelled` pages are the examples."""

    def __init__(self, pages: list[tuple[str, Record | list[Record]]], labelled: int = 3) -> None:
        self.pages = [
            induce.Page(f"{number}.html", f"<html><body>{body}</body></html>") for number, (body, _) in enumerate(pages)
        ]
        self.truth = {
            page.name: records if isinstance(records, list) else [records]
            for page, (_, records) in zip(self.pages, pages, strict=True)
        }
        self.examples: list[dict[str, Any]] = [
            {"page": page.name, "records": self.truth[page.name]} for page in self.pages[:labelled]
        ]

    def learn(self, shown: int | None = None, **options: Any) -> induce.Wrapper:
        """With `shown`, the learner sees only the first pages."""
        return induce.learn(self.pages[:shown], self.examples, reporter=Quiet(), **options)

    def read(self, wrapper: induce.Wrapper) -> dict[str, list[Record]]:
        return {page.name: wrapper.run(page).records for page in self.pages}

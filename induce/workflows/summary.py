"""How each field of a wrapper stands: on the examples, and on the other pages."""

from collections import Counter
from dataclasses import dataclass, field

from induce.examples.training_set import TrainingSet
from induce.pages.text import squeeze
from induce.patml import Wrapper
from induce.records import by_field
from induce.schema import dotted

SAMPLES = 3


@dataclass
class FieldSummary:
    name: str
    has_rule: bool
    labelled: int = 0
    reproduced: int = 0
    pages: int = 0
    pages_covered: int = 0
    samples: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)

    def problem(self) -> str | None:
        if self.labelled and not self.reproduced:
            return f"'{self.name}' could not be learned. Label it on another page, or write its rule by hand."
        if self.differences:
            more = f", and {len(self.differences) - 1} more" if len(self.differences) > 1 else ""
            return f"'{self.name}': {self.differences[0]}{more}. Check that page's labels."
        return None


def summarise(wrapper: Wrapper, training_set: TrainingSet) -> tuple[list[FieldSummary], list[str]]:
    """Each field's summary, and each kind of problem that the runtime met, with the first page that had it."""
    ruled = set(wrapper.schema.record.leaves())
    found = {}
    problems: dict[str, str] = {}
    for page in training_set.pages:
        extraction = wrapper.run(page)
        found[page.name] = by_field(extraction.records)
        problems = dict.fromkeys(extraction.problems, page.name) | problems
    labels = [(example, by_field(example.records)) for _, example in training_set.labelled]
    summaries = []
    for path in training_set.schema.record.leaves():
        name = dotted(path)
        summary = FieldSummary(name, path in ruled, pages=len(found))
        for example, fields in labels:
            wanted, got = fields.get(name, []), found[example.page].get(name, [])
            missed, extra = _lacking(wanted, got), [] if example.partial else _lacking(got, wanted)
            summary.labelled += len(wanted)
            summary.reproduced += len(wanted) - len(missed)
            summary.differences += [f"on {example.page} the rule misses {value!r}" for value in missed]
            summary.differences += [f"on {example.page} the rule finds {value!r}, not labelled" for value in extra]
        values = [fields[name][0] for fields in reversed(found.values()) if name in fields]
        summary.pages_covered = len(values)
        summary.samples = list(dict.fromkeys(values))[:SAMPLES]
        summaries.append(summary)
    return summaries, [f"{page}: {problem}" for problem, page in problems.items()]


def _lacking(values: list[str], among: list[str]) -> list[str]:
    spellings = {squeeze(value): str(value) for value in values}
    return [spellings[key] for key in (Counter(map(squeeze, values)) - Counter(map(squeeze, among))).elements()]

"""How each field of a wrapper stands: on the examples, and on the other pages."""

from dataclasses import dataclass, field

from induce.doubts.columns import differences
from induce.doubts.doubter import Doubter, Verdict
from induce.doubts.forecast import Forecast
from induce.doubts.panel import RULE
from induce.examples.correcting import agrees
from induce.examples.labels import Correction, Example
from induce.examples.training_set import TrainingSet
from induce.pages import Page
from induce.patml import Wrapper, located_records
from induce.patml.runtime.conversions import typed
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
    expected: float | None = None
    """The share of the other pages on which it can be expected to be right."""
    is_label_doubted: bool = False

    def problem(self) -> str | None:
        if self.labelled and not self.reproduced:
            return f"'{self.name}' could not be learned. Label it on another page, or write its rule by hand."
        if not self.differences:
            return None
        first, *rest = self.differences
        found = first + f", and {len(rest)} more" * bool(rest)
        if self.is_label_doubted:
            return f"'{self.name}': {found}. It stands where the other pages' labels do. Check that page's labels."
        return f"'{self.name}' could not be learned fully: {found}. Label a similar page, or edit its rule."


@dataclass
class Summary:
    fields: list[FieldSummary]
    problems: list[str]
    """Each kind of problem that the runtime met, with the first page that had it."""
    forecast: Forecast


def summarise(wrapper: Wrapper, training_set: TrainingSet) -> Summary:
    ruled = set(wrapper.schema.record.leaves())
    doubter = Doubter(wrapper)
    found, verdicts = {}, {}
    problems: dict[str, str] = {}
    unread: dict[str, dict[str, str]] = {}
    for page in training_set.pages:
        extraction = wrapper.program.run(page)
        found[page.name] = by_field(extraction.records)
        verdicts[page.name] = doubter.verdict(page, extraction.records)
        problems = dict.fromkeys(extraction.problems, page.name) | problems
        for name, reason in typed(extraction.records, wrapper.schema.record, page)[1].items():
            unread.setdefault(name, {})[page.name] = reason
    for name, reasons in unread.items():
        first, reason = next(iter(reasons.items()))
        problems[f"'{name}': {reason}. Pages with such a value: {len(reasons)} of {len(found)}."] = first
    forecast = Forecast(
        doubter, {one.name: verdicts[one.name] for one in training_set.others if verdicts[one.name].findings}
    )
    labels = [(example, by_field(example.records)) for _, example in training_set.labelled]
    unmet = missed_corrections(wrapper, training_set)
    problems |= {f"{fault_in(one)}. Add an exception to the list's rule.": one.page for one in unmet if not one.field}
    summaries = []
    for path in dict.fromkeys([*training_set.schema.record.leaves(), *wrapper.schema.record.leaves()]):
        name = dotted(path)
        summary = FieldSummary(name, path in ruled, pages=len(found), expected=forecast.field(name))
        agreeing, disputes = 0, []
        for example, fields in (label for label in labels if name not in label[0].unknown):
            wanted = fields.get(name, [])
            missed, extra = differences(found[example.page].get(name, []), wanted, example.partial)
            summary.labelled += len(wanted)
            summary.reproduced += len(wanted) - len(missed)
            summary.differences += [f"on {example.page} the rule finds {value!r}, not labelled" for value in extra]
            summary.differences += [f"on {example.page} the rule misses {value!r}" for value in missed]
            if missed or extra:
                is_sure = example.page in training_set.corrected
                disputes.append(not is_sure and _is_against_label(doubter, name, verdicts[example.page], missed, extra))
            agreeing += bool(wanted) and not (missed or extra)
        for one in (one for _, one in training_set.corrections if one.path == path):
            summary.labelled += not one.is_wrong
            summary.reproduced += not one.is_wrong and one not in unmet
            summary.differences += [f"on {one.page} {fault_in(one)}"] * (one in unmet)
        summary.is_label_doubted = disputes == [True] and agreeing > 1
        values = [fields[name][0] for fields in reversed(found.values()) if name in fields]
        summary.pages_covered = len(values)
        summary.samples = list(dict.fromkeys(values))[:SAMPLES]
        # A field that its schema does not expect on a typical page is not missed.
        is_rare = any(one.name == path[0] and not one.frame.typical for one in training_set.schema.record.children)
        if summary.labelled or summary.has_rule or not is_rare:
            summaries.append(summary)
    return Summary(summaries, [f"{page}: {problem}" for problem, page in problems.items()], forecast)


def _is_against_label(doubter: Doubter, name: str, verdict: Verdict, missed: list[str], extra: list[str]) -> bool:
    """Whether the rule reads another value altogether, behind the field's own caption, with no sign against it."""
    if not extra or any(one in other or other in one for one in missed for other in extra):
        return False
    standard = doubter.panel.witnesses[name].standard
    return bool(standard and standard.cue and verdict.findings[name].sign.kind == RULE)


def agrees_on(wrapper: Wrapper, page: Page, correction: Correction) -> bool:
    return agrees(located_records(wrapper.program.run(page, spans=True)), correction)


def missed_corrections(wrapper: Wrapper, training_set: TrainingSet) -> list[Correction]:
    pages = {page for page, _ in training_set.corrections}
    found = {page: located_records(wrapper.program.run(page, spans=True)) for page in pages}
    return [one for page, one in training_set.corrections if not agrees(found[page], one)]


def fault_in(correction: Correction) -> str:
    value = str(correction.value)
    if not correction.field:
        return f"the row of {value!r} gives a record, and was rejected"
    return f"the rule finds {value!r}, which was rejected" if correction.is_wrong else f"the rule misses {value!r}"


def wrong_fields(wrapper: Wrapper, page: Page, example: Example) -> dict[str, tuple[list[str], list[str]]]:
    """Where a wrapper fails a page's labels: each field's values that it misses, and those that it should not find."""
    found, wanted = by_field(wrapper.program.run(page).records), by_field(example.records)
    pairs = {name: differences(found.get(name, []), wanted.get(name, []), example.partial) for name in wanted | found}
    return {name: pair for name, pair in pairs.items() if any(pair) and name not in example.unknown}

"""Comparing what a wrapper finds on new pages with its profile."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from induce.doubts.doubter import Doubter, Verdict
from induce.doubts.order import LATE
from induce.doubts.panel import RULE, Panel
from induce.doubts.signs import Sign
from induce.drift.observing import Observation
from induce.errors import PageError, WrapperError
from induce.files import StrPath
from induce.pages import Pages, find_pages, read_pages
from induce.pages.sources.sampling import sample_of
from induce.pages.template import Template
from induce.patml import Wrapper
from induce.patml.profile import FieldProfile, Profile
from induce.reporting import Reporter

PAGES_CHECKED = 300
# The chance of a false alarm that is accepted for a whole site, and for one field once the template has changed.
_STRICT = 0.01
_SUSPICIOUS = 0.25
_SAMPLES = 3
_PAGES_FOR_MARKS = 30
# The share of right values that is doubted where least is known, with one labelled page.
_USUALLY_DOUBTED = 0.2

Verdicts = dict[str, Verdict]
Doubted = list[tuple[Observation, Sign]]


@dataclass(frozen=True)
class Drift:
    """A field that seems broken, with pages that show it."""

    field: str
    reason: str
    pages: list[str]


def check(wrapper: Wrapper | StrPath, pages: Pages, *, reporter: Reporter | None = None) -> list[Drift]:
    """The fields whose values on these pages differ, beyond chance, from those that the wrapper was learned on."""
    reporter = reporter or Reporter()
    wrapper = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    profile = wrapper.profile
    if profile is None or not any(field.pages for field in profile.fields):
        raise WrapperError(
            f"{wrapper.name}: has no profile to compare with, or an empty one."
            " Add one while it works: induce check --update"
        )
    sample = sample_of(find_pages(pages, fresh=True), PAGES_CHECKED)
    seen = []
    for page in read_pages(sample, reporter.problem):
        seen.append(Observation.of(wrapper, page))
        reporter.progress("Checking", len(seen), len(sample))
    if not seen:
        raise PageError("None of the pages could be read, so nothing was checked. Give readable pages.")
    some = seen[:: len(seen) // _PAGES_FOR_MARKS + 1]
    template = Template(one.document for one in some)
    pages_with = template.pages_with_mark | template.pages_with_joint
    is_changed = any(4 * pages_with[mark] < len(some) for mark in profile.marks + profile.joints)
    doubter = Doubter(wrapper)
    level = _SUSPICIOUS if is_changed or _is_reordered(doubter.panel, some) else _STRICT / len(profile.fields or "1")
    ruled = {".".join(path) for path in wrapper.schema.record.leaves()}
    verdicts = {one.page.name: doubter.verdict(one.page, one.extraction.records) for one in seen}
    signs = (_signs(field, profile, seen, verdicts, level) for field in profile.fields if field.name in ruled)
    return [drift for found in signs if (drift := next(found, None))]


def _chance(before: int, of_before: int, now: int, of_now: int) -> float:
    """Fisher's exact test: the chance of so few now, if nothing had changed."""
    # SciPy takes a second to import, which a program that only extracts should not pay.
    from scipy.stats import fisher_exact

    return float(fisher_exact([[now, of_now - now], [before, max(0, of_before - before)]], alternative="less").pvalue)


def _signs_before(profile: Profile, name: str) -> Mapping[str, int]:
    return next((one.signs for one in profile.standards if one.name == name), {})


def _chance_of_more(before: int, of_before: int, now: int, of_now: int) -> float:
    return _chance(max(0, of_before - before), of_before, of_now - now, of_now)


def _is_reordered(panel: Panel, seen: list[Observation]) -> bool:
    """Rows that changed places leave the template's marks as they were."""
    signs = (panel.signs(one.page, one.extraction.records)[1] for one in seen if one.values)
    late = Counter(name for own in signs for name in own if any(sign.kind == LATE for sign in own[name]))
    return any(
        _chance_of_more(_signs_before(panel.profile, name).get(LATE, 0), panel.profile.pages, count, len(seen))
        < _STRICT
        for name, count in late.items()
    )


def _newly_doubted(
    field: FieldProfile, profile: Profile, seen: list[Observation], verdicts: Verdicts
) -> tuple[Doubted, int]:
    """The pages on which more than a few of a field's values are doubted, for a cause that the profile seldom saw.

    And how many pages could have shown that. Where the chief cause is a usual one, it hides any other.
    """
    were = _signs_before(profile, field.name)
    doubted, telling = [], len(seen)
    for one in seen:
        finding = verdicts[one.page.name].findings.get(field.name)
        # A value that has only moved is as right as it was.
        if not finding or not finding.is_doubted or finding.sign.kind in (RULE, LATE):
            continue
        if were.get(finding.sign.key, 0) > _USUALLY_DOUBTED * profile.pages:
            telling -= 1
        elif finding.chance > 0.5 or 10 * finding.sign.extent > len(one.values.get(field.name, ())):
            doubted.append((one, finding.sign))
    return doubted, telling


def _chance_of_doubts(doubted: Doubted, pages: int, name: str, profile: Profile) -> float:
    """Against the profile's own pages or, since those may be too few to tell, against the most that is usual."""
    from scipy.stats import binom

    were = _signs_before(profile, name)
    before = sum(were.get(key, 0) for key in {sign.key for _, sign in doubted})
    chances = [1.0]
    if profile.standards and len(doubted) > _USUALLY_DOUBTED * pages:
        chances.append(_chance_of_more(before, profile.pages, len(doubted), pages))
    if len(doubted) > 2 * _USUALLY_DOUBTED * pages:
        chances.append(float(binom.sf(len(doubted) - 1, pages, _USUALLY_DOUBTED)))
    return min(chances)


def _signs(
    field: FieldProfile, profile: Profile, seen: list[Observation], verdicts: Verdicts, level: float
) -> Iterator[Drift]:
    having = [one for one in seen if field.name in one.values]
    lacking = sorted((one for one in seen if field.name not in one.values), key=lambda one: -len(one.values))

    def drift(reason: str, pages: list[Observation]) -> Drift:
        return Drift(field.name, reason, [one.page.name for one in pages[:_SAMPLES]])

    then, now = field.pages / max(1, profile.pages), len(having) / len(seen)
    counts = f"is found on {len(having)} of {len(seen)} pages, and was on {field.pages} of {profile.pages}"
    is_gone = not having and ((field.pages and level == _SUSPICIOUS) or field.pages == profile.pages > 2)
    if is_gone or (now < 0.85 * then and _chance(field.pages, profile.pages, len(having), len(seen)) < level):
        yield drift(counts, lacking)
    doubted, telling = _newly_doubted(field, profile, seen, verdicts)
    if _chance_of_doubts(doubted, telling, field.name, profile) < level:
        reason = f"is doubted on {len(doubted)} of {len(seen)} pages: {doubted[0][1].reason}"
        yield drift(reason, [one for one, _ in doubted])
    # A rule that counts rows still finds something when they are reordered, but under another caption.
    captions = {value.caption for one in having for value in one.values[field.name][:1]}
    is_moved = (
        len(having) > 2 and len(captions) == 1 and all(captions) and field.after and captions.isdisjoint(field.after)
    )
    if is_moved and any(field.after[0] in one.page.source.lower() for one in having):
        yield drift(f'now follows "{min(captions)}", and followed "{field.after[0]}"', having)
    if now > 1.3 * then and _chance_of_more(field.pages, profile.pages, len(having), len(seen)) < level / 10:
        yield drift(counts, having)
    if field.pages and having:
        before, after = field.values / field.pages, sum(len(one.values[field.name]) for one in having) / len(having)
        tolerance = 1.3 if level == _SUSPICIOUS else 5
        has_collapsed = after == 1 and before > 2 and len(having) > 5
        if has_collapsed or (len(having) > 2 and max(before / after, after / before) > tolerance):
            yield drift(f"has {after:.1f} values a page, and had {before:.1f}", having)

"""Choosing the regions of groups that have the same fields, such as a birth and a burial."""

from induce.learning.fit.values import Fit
from induce.learning.score.scorer import Candidate

# What a region may lose in score, if it is then built like the others.
_ODD_ONE_OUT = 0.2
_REGIONS_COMPARED = 25


def regions_built_alike(fits: dict[str, Fit]) -> dict[str, Candidate]:
    """A region for each group, all built alike if that costs little, so that one set of rules can read them all."""
    builds = {
        name: {_build(fit, one): one for one in reversed(fit.candidates[:_REGIONS_COMPARED])}
        for name, fit in fits.items()
    }

    def chosen(name: str, build: object) -> tuple[float, Candidate]:
        best, like = fits[name].best, builds[name].get(build)
        floor = best.score - _ODD_ONE_OUT
        return (
            (like.score, like)
            if like and like.standing[:2] == best.standing[:2] and like.score > floor
            else (floor, best)
        )

    options = [build for own in builds.values() for build in reversed(own)]
    common = max(options, key=lambda build: sum(chosen(name, build)[0] for name in fits), default=None)
    return {name: chosen(name, common)[1] for name in fits}


def _build(fit: Fit, region: Candidate) -> object:
    """The tags around a region, those that it starts and ends at, and the steps that lead up to it."""
    first = next(filter(None, region.labelled), fit.scorer.targets[0].fragment)
    edges = (token.tag for offset in first.span for token in first.document.tokens_in(offset, offset + 1))
    return fit.scorer.context.describer.tags_at(first), *edges, *region.chains[0][:-1]

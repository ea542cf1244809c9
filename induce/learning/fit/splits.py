"""A split: a region, and a step that divides it into a list's items."""

from dataclasses import dataclass, field

from induce.learning.context import Context
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.items import Pair, lead_path
from induce.learning.rankings import OPTIONS_KEPT, Option, Ranking, Subject
from induce.learning.reader import Reader
from induce.learning.sampling import spread
from induce.learning.score.chances import Contest, terms
from induce.learning.score.items import REFERENCES, ItemProfile, Reference
from induce.learning.steps import Chain, Step
from induce.pages.document import Fragment


@dataclass(eq=False)
class Split:
    """With how it fares on the labelled lists."""

    region: Chain
    splitter: Step
    pairs: list[Pair] = field(default_factory=list)
    extra: list[Fragment] = field(default_factory=list)
    """What it finds in fully labelled lists that holds no item."""
    missed: int = 0
    forgotten: ListTarget | None = None
    """The one example whose list seems to have been left unlabelled."""
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    chances: dict[Fragment, dict[str, float]] = field(default_factory=dict)
    """For each unlabelled fragment, the chance that each of its parts is an item, by the part's opening words."""

    @property
    def chain(self) -> Chain:
        return *self.region, self.splitter

    def items(self, reader: Reader, fragment: Fragment | None, limit: int | None = None) -> tuple[Fragment, ...]:
        (region,) = reader.run(self.region, (fragment,))
        return reader.of(self.splitter).split(region, limit)

    def profile(self, context: Context) -> ItemProfile:
        some = spread(self.pairs, REFERENCES)
        path = lead_path([pair.item for pair in some])
        leads = (context.first_place(fragment, item.lead(path)) for fragment, item in some)
        return context.item_profiles.of(
            tuple(Reference(p.fragment, lead.start) for p, lead in zip(some, leads, strict=True))
        )


def split_ranking(context: Context, chosen: Split, splits: list[Split], paths: tuple[str, ...]) -> Ranking:
    ranker = context.settings.ranker
    best = [chosen, *(split for split in splits if split is not chosen)][:OPTIONS_KEPT]
    contest = Contest(Subject.ITEMS, len(chosen.pairs), len(context.template.documents), [one.features for one in best])
    options = (
        Option((one.chain,), terms(ranker.split, one.features), contest.chance(ranker, one.features), one.missed)
        for one in best
    )
    return Ranking(Subject.ITEMS, paths, tuple(options), len(splits))

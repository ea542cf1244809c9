"""The mechanisms that decide a close choice. On a tiny site another rule may win, so these look at the ranking."""

import pytest

from induce.examples.training_set import gather
from induce.learning.context import Settings
from induce.learning.learner import learn_rules
from induce.learning.propose import nearby
from induce.learning.rankings import Subject
from induce.learning.score.scorer import Scorer
from induce.learning.steps import Move
from induce.reporting import Quiet
from tests.support.mechanisms import SWITCHES, without
from tests.support.tiny_sites import DATES, MANY, NAMES, OTHERS, PEOPLE, PLACES, TOWNS, Site
from tests.test_mechanisms import PAGES, SITES, among, filler, names_that_later_gain

CHECKS = {}


def shows(mechanism):
    """Registers a function that is true only with the mechanism."""
    return lambda check: CHECKS.setdefault(mechanism, check)


class Trial:
    """What the learner compared on a site."""

    def __init__(self, pages, labelled=3):
        self.site = Site(pages, labelled)
        self.compared = {}
        settings = Settings(observe=self.observe)
        self.rankings = learn_rules(gather(self.site.pages, self.site.examples, None, Quiet()), settings, str).rankings

    def observe(self, scorer, ranked):
        if isinstance(scorer, Scorer):
            self.compared[scorer.task.name] = scorer, ranked
        else:
            self.splits = ranked

    def right_rules(self, name):
        """The rules that read a field rightly on every page."""
        scorer, ranked = self.compared[name]
        pages = [*(target.fragment for target in scorer.targets), *scorer.task.unlabelled]
        truth = [self.site.truth[page.document.name][0].get(name, "") for page in pages]
        return [one for one in ranked if list(map(scorer.reader.text, one.labelled + one.unlabelled)) == truth]

    def odds(self, name, text):
        """The log of the odds that the best rule is right where it reads a text."""
        scorer, (best, *_) = self.compared[name]
        return scorer.profile(best).logit(next(one for one in best.unlabelled if scorer.reader.text(one) == text))


@shows("trims")
def a_rule_drops_a_star_that_no_label_has():
    return Trial(names_that_later_gain(" *")).right_rules("who")


@shows("clauses")
def a_rule_stops_where_a_sentence_sometimes_goes_on():
    return Trial(names_that_later_gain(" of this parish")).right_rules("who")


@shows("leads")
def a_rule_drops_a_preposition_that_no_label_has():
    pages = [(f"<p><b>Born:</b> {'at ' * (n > 11)}{PLACES[n].lower()}</p>", {"place": PLACES[n].lower()}) for n in MANY]
    return Trial(pages).right_rules("place")


@shows("guards")
def a_rule_refuses_a_note_where_an_age_should_be():
    pages = [(f"<h1>Age</h1><p>{age}</p>", {"age": age}) for age in ("20", "over 30", "41 years", "2", "nearly 9")]
    return Trial([*pages, *((f"<h1>Age</h1><p>{note}</p>", {}) for note in ("Not known", "Still living"))]).right_rules(
        "age"
    )


@shows("fallbacks")
def a_rule_reads_either_of_two_copies():
    def page(n):
        heading, line = f'<h1 id="title">{PEOPLE[n]}</h1>', f'<p id="who">{PEOPLE[n]}</p>'
        return among(n, (heading * (n < 3 or n % 2), "Sexton")) + among(n + 1, ("Verger", line * (n < 3 or not n % 2)))

    return Trial([(page(n), {"who": PEOPLE[n]}) for n in MANY]).right_rules("who")


@shows("known cuts")
def a_rule_cuts_at_a_mark_that_only_another_fields_labels_show():
    def page(n):
        moves = "".join(f"<li>{PEOPLE[at]} ~ {PLACES[at]}</li>" for at in (n, n - 2))
        return f"<ul>{moves}</ul><h2>{PEOPLE[n - 1]}{f' ~ {PLACES[n - 1]}' * (n > 11)}</h2>"

    pages = [(page(n), {"kin": [{"who": PEOPLE[n]}, {"who": PEOPLE[n - 2]}], "who": PEOPLE[n - 1]}) for n in MANY]
    return Trial(pages).right_rules("who")


@shows("limits")
def a_rule_of_two_alternatives_keeps_out_of_a_relatives_section():
    def death(n, place):
        return among(n, ("Died", place)) if n % 2 else f'<p id="died">{place}</p>'

    def page(n):
        own, father = death(n, PLACES[n]) * (n < 12), f'<div class="kin">{death(n, PLACES[n - 1])}</div>' * (n != 1)
        return f"{filler(n % 4)}{own}{filler(n % 3)}{father}"

    return Trial([(page(n), {"died": PLACES[n]} if n < 12 else {}) for n in MANY], labelled=2).right_rules("died")


@shows("captions that take turns")
def one_step_takes_either_of_two_captions():
    trial = Trial([(among(n, (("Husband", "Wife")[n % 2], NAMES[n])), {"who": NAMES[n]}) for n in range(8)])
    return [[len(chain) for chain in rule.chains] for rule in trial.right_rules("who")[:1]] == [[1]]


@shows("stray captions")
def a_menus_link_is_a_dearer_anchor_than_a_caption():
    def cost(tag):
        trial = Trial([(f"<nav><{tag}>Home</{tag}></nav><p>{NAMES[n]}</p>", {"who": NAMES[n]}) for n in PAGES])
        scorer, _ = trial.compared["who"]
        anchors = nearby.before(scorer.context.template, scorer.targets[0].places[0], 0)
        return min(one.cost for one in anchors if one.anchor.text == "Home")

    return cost("a") > cost("b")


@shows("known forms")
def a_date_that_is_written_otherwise_is_as_likely_as_any():
    trial = Trial([(f"<p><b>Born:</b> {date}</p>", {"born": date}) for date in [*DATES[:4], "abt 1821"]])
    return trial.odds("born", "abt 1821") == trial.odds("born", DATES[3])


@shows("neighbours")
def a_place_where_its_date_should_be_is_known_for_the_neighbours_value():
    lines = [{"date": DATES[n], "place": TOWNS[n]} for n in range(4)] + [{"place": TOWNS[0]}]
    trial = Trial([(f"<p>Born: {', '.join(line.values())}</p>", line) for line in lines])
    scorer, ranked = trial.compared["date"]
    taken = next(one for rule in ranked for one in rule.unlabelled if scorer.reader.text(one) == TOWNS[0])
    return scorer.profile(ranked[0]).features(taken)["rival"] > 0


@shows("kin")
def a_name_with_brackets_is_likelier_where_a_like_field_has_them():
    def odds(first_father):
        fathers, sons = [first_father, *NAMES[1:]], [*PEOPLE[8:13], "Ada Moss (Junior)"]
        pages = [
            (f"<h1>{sons[n]}</h1><hr><p>Father: {fathers[n]}</p>", {"who": sons[n], "father": fathers[n]})
            for n in PAGES
        ]
        return Trial(pages).odds("who", sons[5])

    return odds("Ada Gale (Senior)") > odds("Ada Gale")


@shows("intruders")
def a_region_that_holds_another_caption_loses_for_it():
    def page(n):
        return f'<div id="born"><p><b>{DATES[n]}</b> <i>{TOWNS[n]}</i></p><p>Clerk: <i>{OTHERS[n]}</i></p></div>'

    pages = [(page(n), {"birth": {"date": DATES[n], "place": TOWNS[n]}}) for n in PAGES]
    _, (best, *others) = Trial(pages).compared[None]
    return not best.features["intruders"] and any(one.features["intruders"] for one in others)


@shows("regions built alike")
def groups_both_take_their_rows_though_one_has_a_cheaper_region():
    def person(n):
        return {"birth": {"date": DATES[n], "place": TOWNS[n]}, "death": {"date": DATES[n - 1]}}

    def page(birth, death):
        born = f"<tr><td>Born</td><td><span>{birth['date']}</span></td><td>{birth['place']}</td></tr>"
        died = f'<tr><td>The day and place of death</td><td><span id="death">{death["date"]}</span></td></tr>'
        return f"<table>{born}{died}</table>"

    rankings = Trial([(page(**person(n)), person(n)) for n in PAGES]).rankings
    regions = [one.options[0].chains[0] for one in rankings if one.subject is Subject.REGION]
    return [step.closing for (step,) in regions] == ["</tr>", "</tr>"]


@shows("slack")
def a_split_loses_for_items_that_run_far_past_their_values():
    def page(n):
        return "".join(f"<h2><b>{name}</b></h2>{filler(30, 'div')}" for name in NAMES[n : n + 2])

    trial = Trial([(page(n), [{"who": name} for name in NAMES[n : n + 2]]) for n in PAGES])
    tight, wide = (
        next(one for one in trial.splits if one.splitter.move is move) for move in (Move.EACH, Move.EACH_TO_NEXT)
    )
    return wide.features.get("longest", 0) > tight.features.get("longest", 0) and wide.score < tight.score


@pytest.mark.parametrize("mechanism", CHECKS)
def test_a_check_holds_only_with_its_mechanism(mechanism):
    assert CHECKS[mechanism]()
    with without(mechanism):
        assert not CHECKS[mechanism]()


def test_every_mechanism_has_a_site_or_a_check():
    assert sorted([*SITES, *CHECKS]) == sorted(SWITCHES)

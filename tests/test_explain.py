import re

import pytest
from conftest import DEMO, FIXTURES

from induce.learning.score.build import BUILD_FEATURES
from induce.models.ranker import Ranker
from induce.workflows.explaining import FAULTS
from tests.support.commands import command


@pytest.fixture
def learn(tmp_path):
    demo = (DEMO / "pages", "--examples", DEMO / "labels.json", "--schema", "genealogy")
    return lambda *words, status=0: command("learn", *demo, "-o", tmp_path / "site.patml", *words, status=status)


def test_the_best_rules_are_shown_with_why_each_lost(learn, demo_wrapper, tmp_path):
    shown = learn("--explain", "father").stdout
    assert shown.startswith("The value of father: the best ")
    scores = [int(chance) for chance in re.findall(r"^  \d\. +(\d+)%", shown, re.MULTILINE)]
    assert len(scores) > 2
    assert scores[0] == max(scores) > 80
    assert (shown.count("Chosen."), len(re.findall("Lost because|As good", shown))) == (1, len(scores) - 1)
    chosen_steps = shown.splitlines()[2].strip().split("  →  ")
    assert all(step in demo_wrapper.to_patml() for step in chosen_steps)
    assert (tmp_path / "site.patml").read_text("utf-8") == demo_wrapper.to_patml()


def test_a_field_in_a_list_is_explained_from_the_list_down(learn):
    subjects = re.findall(r"^The (\w+ of [\w.]+)", learn("--explain", "marriages.spouse").stdout, re.MULTILINE)
    assert subjects == ["items of marriages", "value of marriages.spouse"]


def test_a_list_of_records_is_explained_with_its_field(tmp_path):
    case = FIXTURES / "cases" / "optional-in-cards"
    words = (case / "pages", "--examples", case / "examples.jsonl", "-o", tmp_path / "site.patml")
    assert command("learn", *words, "--explain", "price").stdout.startswith("The items of the page: ")


@pytest.mark.parametrize(("field", "cause"), [("height", "is not a field"), ("date", "may mean birth.date or")])
def test_a_wrong_field_is_refused_before_anything_is_written(learn, tmp_path, field, cause):
    assert cause in " ".join(learn("--explain", field, status=2).stderr.split())
    assert not list(tmp_path.iterdir())


def test_every_feature_of_what_a_rule_reads_has_words():
    ranker = Ranker.load()
    assert {*ranker.value, *ranker.region, *ranker.split} - set(BUILD_FEATURES) <= FAULTS.keys()

"""A release's ways to score the learner."""

import json
import shutil

import pytest

import induce
from tests.support.commands import command
from tests.support.comparing import Listener, by_page
from tests.support.releases import read_lines

SITE = "image-gallery"
WRONG = "Not on the page"


@pytest.fixture
def site(release, tmp_path):
    """A site with one more page, a copy of its first, whose truth is wrong in one value."""
    site = shutil.copytree(release / f"sites/{SITE}", tmp_path / "sites" / SITE)
    lines = release.lines(f"sites/{SITE}/truth.jsonl")
    shutil.copyfile(site / "pages" / lines[0]["page"], site / "pages/copy.html")
    lines.append({"page": "copy.html", "records": [lines[0]["records"][0] | {"house": WRONG}]})
    (site / "truth.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return site


def test_scores_and_mistakes(release, site):
    (score,) = induce.evaluate(sites=site.parent, examples=2, reporter=(listener := Listener()))
    assert score.site == SITE and listener.steps
    assert 0.5 < score.record_f1 < score.value_f1 < 1
    house = score.fields["house"]
    scored = len(list((site / "pages").iterdir())) - 2
    assert [house.precision, house.recall, house.f1] == pytest.approx([1 - 1 / scored] * 3)
    (mistake,) = score.mistakes
    shown = next(iter(release.records(SITE).values()))[0]["house"]
    assert (mistake.page, mistake.field, mistake.wrong, mistake.missed) == ("copy.html", "house", [shown], [WRONG])


def test_the_command_shows_mistakes_and_writes_a_report(site, tmp_path):
    assert WRONG in command("evaluate", site, "--split", "pages", "--examples", 2, "--errors", 1).stdout
    assert WRONG not in command("evaluate", site, "--errors", 0, "--report", tmp_path / "report.html").stdout
    assert WRONG in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "words"),
    [({"seed": 1}, ["--random", 1]), ({"partial": True}, ["--partial"]), ({"guided": True}, ["--guided"])],
    ids=["random", "partial", "guided"],
)
def test_other_ways_to_label(options, words, release):
    site = release / "sites/optional-in-cards"
    (score,) = induce.evaluate([site], **options)
    assert score.value_f1 > 0.8
    assert f"{score.value_f1:.3f}" in command("evaluate", site, *words).stdout


@pytest.mark.slow
def test_the_demo(tmp_path):
    command("demo", tmp_path)
    truth, records = (
        by_page(read_lines((tmp_path / f"{name}.jsonl").read_text("utf-8"))) for name in ("truth", "records")
    )
    assert records == truth == by_page(induce.extract(tmp_path / "site.patml", tmp_path / "pages"))

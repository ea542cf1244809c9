"""A release's profiles still tell a redesign from the site as it was."""

import shutil

import induce
from tests.support.commands import command
from tests.support.comparing import Listener, by_page


def test_unchanged_pages_raise_no_alarm(release):
    for site in release.sites:
        assert induce.check(release.wrapper(site), release.pages(site)) == [], site
    assert command("check", release / "edited.patml", release.pages()).stdout == ""


def test_a_redesign_raises_one(release, tmp_path):
    pages, listener = release.changed_pages(tmp_path / "pages", ">Father:", ">Dad:"), Listener()
    (drift,) = induce.check(wrapper=induce.load(release.wrapper()), pages=pages, reporter=listener)
    assert drift.field == "father" and drift.reason and listener.steps
    assert drift.pages and set(drift.pages) <= release.records().keys()
    assert command("check", release.wrapper(), pages, status=1).stdout.startswith("father: ")


def test_updating_the_profile_ends_the_alarm(release, tmp_path):
    pages = release.changed_pages(tmp_path / "pages", ">Father:", ">Dad:")
    wrapper = shutil.copy(release.wrapper(), tmp_path)
    command("check", wrapper, pages, "--update")
    assert induce.check(wrapper, pages) == []
    assert by_page(induce.extract(wrapper, release.pages())) == release.records()


def test_repair_from_earlier_output(release, tmp_path):
    pages, listener = release.changed_pages(tmp_path / "pages", ">Father:", ">Dad:"), Listener()
    mended = induce.repair(
        wrapper=release.wrapper(), pages=pages, examples=release / "formats/demo.jsonl", reporter=listener
    )
    assert by_page(induce.extract(mended, pages)) == release.records()
    assert induce.check(mended, pages) == [] and listener.steps

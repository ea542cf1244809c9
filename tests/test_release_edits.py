"""What was edited by hand in a release's wrapper is told from what the release learned, and is kept."""

import shutil

import pytest

import induce
from tests.support.commands import command
from tests.support.comparing import by_page, reproduces

NOTE = "Added by hand"


def learn(release, wrapper, *more, pages=None):
    labels = release / "labels/demo.jsonl"
    command("learn", pages or release.pages(), "--examples", labels, "--schema", "genealogy", "-o", wrapper, *more)


def values(records, field):
    return {page: [record.get(field) for record in own] for page, own in records.items()}


def assert_has_the_edits(release, wrapper, tmp_path):
    found = by_page(induce.extract(wrapper, release.changed_pages(tmp_path / "reworded", "Mother:", "Mum:")))
    for field in ("mother", "occupation"):
        assert values(found, field) == values(release.records("edited"), field)
        assert any(map(any, values(found, field).values()))
    assert NOTE in wrapper.read_text("utf-8")


def test_learning_keeps_the_edits_and_learns_the_rest_again(release, tmp_path):
    wrapper = shutil.copyfile(release / "edited.patml", tmp_path / "site.patml")
    # A caption of the same length leaves the labels' spans true.
    pages = release.changed_pages(tmp_path / "pages", ">Father:", ">Parent:")
    learn(release, wrapper, pages=pages)
    assert_has_the_edits(release, wrapper, tmp_path)
    assert values(by_page(induce.extract(wrapper, pages)), "father") == values(release.records(), "father")


def test_force_discards_them(release, tmp_path):
    wrapper = shutil.copyfile(release / "edited.patml", tmp_path / "site.patml")
    learn(release, wrapper, "--force")
    assert NOTE not in wrapper.read_text("utf-8") and "Mum" not in wrapper.read_text("utf-8")
    assert reproduces(wrapper, release.pages(), release.lines("labels/demo.jsonl"))


def test_repair_keeps_them(release, tmp_path):
    pages, mended = release.changed_pages(tmp_path / "pages", ">Father:", ">Dad:"), tmp_path / "new.patml"
    done = command("repair", release / "edited.patml", pages, "--examples", release / "labels/demo.jsonl", "-o", mended)
    assert "Dad" in done.stdout
    assert by_page(induce.extract(mended, pages)) == release.records("edited")
    assert_has_the_edits(release, mended, tmp_path)


def test_an_unedited_wrapper_is_replaced_whole(release, tmp_path):
    site = "image-gallery"
    for other in set(release.sites) - {site}:
        induce.load(release.wrapper(site)).save(shutil.copy(release.wrapper(other), tmp_path))
    wrapper = shutil.copyfile(release.wrapper(), tmp_path / "site.patml")
    command("learn", release.pages(site), "--examples", release / f"sites/{site}/examples.jsonl", "-o", wrapper)
    assert by_page(induce.extract(wrapper, release.pages(site))) == release.records(site)
    assert "Mother" not in wrapper.read_text("utf-8")


def test_an_edited_wrapper_is_replaced_only_on_request(release, tmp_path):
    site = "image-gallery"
    saved, repaired = (shutil.copyfile(release / "edited.patml", tmp_path / name) for name in ("a.patml", "b.patml"))
    repair = ["repair", release.wrapper(site), release.pages(site), "--examples", release / f"records/{site}.jsonl"]
    with pytest.raises(induce.InduceError):
        induce.load(release.wrapper(site)).save(saved)
    command(*repair, "--output", repaired, status=2)
    assert saved.read_bytes() == repaired.read_bytes() == (release / "edited.patml").read_bytes()
    induce.load(release.wrapper(site)).save(saved, overwrite=True)
    command(*repair, "--output", repaired, "--force")
    for wrapper in (saved, repaired):
        assert by_page(induce.extract(wrapper, release.pages(site))) == release.records(site)

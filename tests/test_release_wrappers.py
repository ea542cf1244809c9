"""A release's wrappers give the records and spans that they gave then."""

import shutil

import pytest

import induce
from tests.support.commands import command
from tests.support.comparing import Listener, by_page, with_keys_of
from tests.support.releases import read_lines

NAME = "person-06.html"


def test_the_function(release):
    for site in release.sites:
        found = induce.extract(wrapper=release.wrapper(site), pages=release.pages(site), spans=True)
        wanted = [
            (line["page"], line["records"], line["spans"], [], None) for line in release.lines(f"records/{site}.jsonl")
        ]
        assert [(one.page, one.records, one.spans, one.problems, one.model) for one in found] == wanted, site


def test_the_command(release):
    wrappers = {site: (release.wrapper(site), release.pages(site)) for site in release.sites}
    for name, places in (wrappers | {"edited": (release / "edited.patml", release.pages())}).items():
        wanted = release.lines(f"records/{name}.jsonl")
        assert with_keys_of(wanted, read_lines(command("extract", *places, "--spans").stdout)) == wanted, name


def test_a_page_in_memory(release):
    wrapper = induce.Wrapper.parse(text=release.wrapper().read_text("utf-8"), name="kept")
    data = (release.pages() / NAME).read_bytes()
    wanted = next(line for line in release.lines("records/demo.jsonl") if line["page"] == NAME)
    pages = [induce.Page(name=NAME, source=data.decode()), induce.Page.from_bytes(name=NAME, data=data)]
    assert [(page.name, page.source) for page in pages] == [(NAME, data.decode())] * 2
    for page in (*pages, data, data.decode()):
        found = wrapper.run(page=page, spans=True)
        assert isinstance(found, induce.Extraction)
        assert (found.records, found.spans, wrapper.run(page).spans) == (wanted["records"], wanted["spans"], None)
    assert by_page(induce.extract(wrapper, pages[:1])) == {NAME: wanted["records"]}
    assert "Жук" in induce.Page.from_bytes(NAME, "<p>Жук".encode("koi8-r"), charset="koi8-r").source


def test_a_folder_of_wrappers(release):
    sites = ["image-gallery", "two-row-records"]
    for site in sites:
        found = list(induce.extract(release / "wrappers", release.pages(site)))
        assert (by_page(found), {one.engine for one in found}) == (release.records(site), {f"{site}.patml"})
        assert by_page(read_lines(command("extract", release / "wrappers", release.pages(site)).stdout)) == by_page(
            found
        )


def test_loading_and_saving_changes_nothing(release, tmp_path):
    for kept in (*map(release.wrapper, release.sites), release / "edited.patml"):
        induce.load(path=kept).save(path=tmp_path / kept.name)
        assert (tmp_path / kept.name).read_bytes() == kept.read_bytes()
    for site in release.sites:
        written = induce.Wrapper.parse(induce.load(release.wrapper(site)).to_patml())
        assert by_page(induce.extract(written, release.pages(site))) == release.records(site)


def test_a_bad_page_is_reported_and_skipped(release, tmp_path):
    pages = shutil.copytree(release.pages(), tmp_path / "pages")
    (pages / "empty.html").touch()
    listener = Listener()
    assert by_page(induce.extract(release.wrapper(), pages, reporter=listener)) == release.records()
    assert ["empty.html" in problem for problem in listener.problems] == [True] and listener.steps
    for reporter in (None, induce.Reporter()):
        with pytest.warns(UserWarning, match=r"empty\.html"):
            list(induce.extract(release.wrapper(), pages, reporter=reporter))
    assert by_page(read_lines(command("extract", release.wrapper(), pages, status=1).stdout)) == release.records()


def test_bad_input(release, tmp_path):
    with pytest.raises(induce.InduceError, match="its name"):
        induce.Wrapper.parse(release.wrapper().read_text("utf-8")[:-20], "its name")
    assert command("extract", tmp_path / "missing.patml", release.pages(), status=2).stdout == ""


def test_workers(release, tmp_path):
    # Workers start only after some hundreds of pages.
    folders = [shutil.copytree(release.pages(), tmp_path / f"{copy:02}") for copy in range(15)]
    lines = read_lines(command("extract", release.wrapper(), tmp_path, "--workers", 2, "--engine", "local").stdout)
    assert [line["records"] for line in lines] == list(release.records().values()) * len(folders)

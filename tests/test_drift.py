"""Drift, repair, and edits that outlive both."""

import re

import pytest
from conftest import DEMO, TRUTH, edit_rule, records_of, run

import induce
from induce.evaluation.sites import LabelledSite
from tests.support.redesigns import Redesign

PAGES = DEMO / "pages"
LEARN = ["learn", PAGES, "--examples", DEMO / "labels.json", "--schema", "genealogy", "-o"]


def redesigned(folder, change):
    folder.mkdir()
    for path in PAGES.iterdir():
        (folder / path.name).write_text(change(path.read_text("utf-8")), "utf-8")
    return folder


@pytest.mark.slow
def test_check_names_what_broke_and_repair_mends_only_that(wrapper_file, tmp_path):
    assert run("check", wrapper_file, PAGES).returncode == 0
    edit_rule(wrapper_file, "*Mother:", "*(?:Mother|Mum):")
    pages = redesigned(tmp_path / "new", lambda source: source.replace(">Father:", ">Dad:"))
    checked = run("check", wrapper_file, pages)
    assert checked.returncode == 1 and re.fullmatch(r"father: .* See person-\d+\.html.*\n", checked.stdout)
    mended = run("repair", wrapper_file, pages, "--examples", DEMO / "truth.jsonl", "-o", tmp_path / "new.patml")
    changed = [line for line in mended.stdout.splitlines()[2:] if line[0] in "+-" and "<regex" in line]
    assert mended.returncode == 0 and len(changed) == 2 and "Dad" in changed[1]
    assert "Mum" in (tmp_path / "new.patml").read_text()
    assert records_of(tmp_path / "new.patml", pages) == TRUTH
    assert run("check", tmp_path / "new.patml", pages).returncode == 0


def test_a_whole_redesign_with_renamed_pages_is_repaired(demo_wrapper):
    changed = Redesign(LabelledSite(DEMO), 1).pages("renamed classes", "tables to divs")
    pages = [induce.Page(f"new-{page.name}", page.source) for page in changed]
    assert induce.check(demo_wrapper, pages)
    mended = induce.repair(demo_wrapper, pages, DEMO / "truth.jsonl")
    assert records_of(mended, pages) == {f"new-{name}": records for name, records in TRUTH.items()}


@pytest.mark.slow
def test_edits_survive_learning_twice_and_force_discards_them(wrapper_file):
    edit_rule(wrapper_file, "*Mother:", "*(?:Mother|Mum):")
    wrapper_file.write_text(wrapper_file.read_text().replace('<data name="gender"/>', '<data name="sex"/>'))
    for _ in range(2):
        kept = re.search(r"edited by hand: (.*?)\.", run(*LEARN, wrapper_file).stderr)[1]
        assert sorted(kept.split(", ")) == ["gender", "mother", "sex"]
        (record,) = records_of(wrapper_file, PAGES)["person-06.html"]
        assert "Mum" in wrapper_file.read_text() and "sex" in record and "gender" not in record
    run(*LEARN, wrapper_file, "--force")
    assert "Mum" not in wrapper_file.read_text()


def test_a_file_that_is_no_wrapper_is_not_replaced(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert (run(*LEARN, tmp_path / "notes").returncode, (tmp_path / "notes").read_text()) == (2, "mine")


def test_a_handwritten_wrapper_gets_a_profile_and_keeps_its_layout(tmp_path):
    text = "<patml version='1'>\r\n\t<data name='r'>\r\n\r\n\t<pattern take='first'>"
    text += "<regex>&lt;h1>(.*?)&lt;</regex><data name='n' /></pattern></data>\r\n</patml>\r\n"
    (path := tmp_path / "w.patml").write_bytes(text.encode())
    assert "--update" in run("check", path, PAGES).stderr
    assert run("check", path, PAGES, "--update").returncode == run("check", path, PAGES).returncode == 0
    assert text.partition(">")[2].partition("\r\n</patml>")[0].encode() in path.read_bytes()

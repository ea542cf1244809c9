"""What reads a release's output reads today's."""

import csv
import io
import re

import pytest
from lxml import etree

from tests.support.commands import command
from tests.support.comparing import with_keys_of
from tests.support.releases import read_lines


def same_lines(old, new):
    assert with_keys_of(read_lines(old), read_lines(new)) == read_lines(old)


def same_rows(old, new):
    before, after = (list(csv.DictReader(io.StringIO(text, newline=""))) for text in (old, new))
    assert with_keys_of(before, after) == before
    assert list(after[0])[: len(before[0])] == list(before[0])


def same_elements(old, new):
    for before, after in zip(*(etree.fromstring(text.encode()).iter("*") for text in (old, new)), strict=True):
        assert (after.tag, len(after), (after.text or "").strip()) == (
            before.tag,
            len(before),
            (before.text or "").strip(),
        )
        assert set(before.items()) <= set(after.items())


def same_people(old, new):
    """The header may say more, such as the program's version, and a citation may say where its page is."""
    new = re.sub(r"2 PAGE .*\r\n", "", new)
    (head, _, before), (new_head, _, after) = (text.partition("\r\n0 ") for text in (old, new))
    assert after == before and set(head.splitlines()) <= set(new_head.splitlines())


COMPARISONS = {"jsonl": same_lines, "csv": same_rows, "xml": same_elements, "gedcom": same_people}


@pytest.mark.parametrize("form", COMPARISONS)
def test_extracted_records(form, release, tmp_path):
    words, old = (
        ["extract", release.wrapper(), release.pages()],
        (release / f"formats/demo.{form}").read_bytes().decode(),
    )
    for flag in ("-o", "--output"):
        command(*words, "--format", form, flag, tmp_path / flag)
        COMPARISONS[form](old, (tmp_path / flag).read_bytes().decode())
    COMPARISONS[form](old.removeprefix("\ufeff"), command(*words, "--format", form.upper()).stdout)


def test_json_lines_are_the_default(release):
    same_lines(
        (release / "formats/demo.jsonl").read_text("utf-8"),
        command("extract", release.wrapper(), release.pages()).stdout,
    )

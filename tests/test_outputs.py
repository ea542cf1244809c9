import csv
import io
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import DEMO, data, patml, pattern, run

from induce import Extraction
from induce.cli import main
from induce.cli.guarding import refuse_to_replace
from induce.errors import OutputError
from induce.output import Format, formatted
from induce.schema import load_schema

PERSON = load_schema("genealogy").record


def text(form, *extractions):
    return "".join(formatted(extractions, PERSON, form))


def test_csv_is_safe_and_keeps_lists_in_step():
    marriages = [{"spouse": "A", "children": ["x", "y"]}, {"spouse": "B", "date": "1820"}]
    record = {"name": '=HYPERLINK("x")', "father": "@a;=b", "birth": {"date": "-44"}, "marriages": marriages}
    (row,) = csv.DictReader(io.StringIO(text(Format.CSV, Extraction("+page", [record]))))
    assert (row["page"], row["name"], row["father"], row["birth.date"]) == (
        "'+page",
        "'" + record["name"],
        "'@a;=b",
        "-44",
    )
    assert (row["marriages.spouse"], row["marriages.date"], row["marriages.children"]) == (
        "A | B",
        " | 1820",
        "x; y | ",
    )


@pytest.mark.parametrize(
    ("target", "pages"),
    [
        ("site.patml", "pages"),
        ("pages/a.php", "pages"),
        ("pages/a.php", "pages/*.php"),
        ("pages/a.php", "list.txt"),
        ("pages/more.zip", "pages"),
        ("linked.txt", "pages"),
    ],
)
def test_no_input_is_overwritten(target, pages, wrapper_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.make_archive("pages/more", "zip", DEMO / "pages")
    os.link(shutil.copy(DEMO / "pages" / "person-05.html", "pages/a.php"), "linked.txt")
    Path("list.txt").write_text("pages/a.php")
    before = Path(target).read_bytes()
    done = run("extract", ".", pages, "-o", target)
    assert done.returncode == 2 and "is one of the inputs" in done.stderr and Path(target).read_bytes() == before


def test_a_saved_page_is_kept_though_it_is_no_input(tmp_path):
    page = Path(shutil.copy(DEMO / "pages" / "person-05.html", tmp_path))
    with pytest.raises(OutputError, match="is a saved page"):
        refuse_to_replace(page, DEMO / "pages")
    refuse_to_replace(page, DEMO / "pages", writes_html=True)


@pytest.mark.parametrize("form", [form for form in Format if not form.is_binary])
def test_an_earlier_output_among_the_pages_may_be_replaced(form, tmp_path):
    (earlier := tmp_path / "out.txt").write_text(text(form, Extraction("a", [{"name": "Ann"}])), newline="")
    refuse_to_replace(earlier, tmp_path)
    with pytest.raises(OutputError, match="is one of the inputs"):
        refuse_to_replace(earlier, earlier)


def test_a_page_sends_no_command_to_a_terminal(tmp_path):
    patml(data("person", pattern("<p>(.*)</p>", data("name")))).save(tmp_path / "w.patml")
    (tmp_path / "a.html").write_text(f"{' ' * 600}<p>Ann\x1b]0;title\x07\x9b2J</p>", "utf-8")
    words = ["extract", tmp_path / "w.patml", tmp_path / "a.html", "--format", "csv"]
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "induce", *words], stdout=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb") as file:
        assert file.read1().decode().endswith('"Ann\ufffd]0;title\ufffd\ufffd2J",""\r\n')
    assert "Ann\x1b]0;title\x07\x9b2J" in run(*words).stdout


def test_lines_end_once_where_the_system_would_translate_them(wrapper_file, monkeypatch):
    monkeypatch.setattr(sys, "stdout", as_on_windows := io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
    monkeypatch.setattr(sys, "argv", ["induce", "extract", str(wrapper_file), str(DEMO / "pages"), "--format", "csv"])
    with pytest.raises(SystemExit):
        main()
    assert set(re.findall(rb"\r*\n", as_on_windows.buffer.getvalue())) == {b"\r\n"}

"""Pages as people save them, and every kind of place that they may be in."""

import base64
import bz2
import gzip
import json
import lzma
import os
import plistlib
import quopri
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from conftest import DEMO, TRUTH, records_of, run

import induce
from induce.errors import PageError
from induce.files import text_of
from induce.pages import find_pages
from induce.pages.links import base_address, link_at
from induce.pages.sources.directory import Directory
from induce.reporting import Quiet
from tests.support.tiny_sites import Site
from tests.support.warcs import response, write_warc

PAGES = DEMO / "pages"
NAME = "person-05.html"


def by_name(found):
    return {Path(page).name: records for page, records in found.items()}


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar", "warc", "glob", "list"])
def test_every_kind_of_source_gives_the_same_records(kind, demo_wrapper, tmp_path):
    if kind == "warc":
        others = [response("gone", b"<p>x", status="404 Not Found"), response("a.png", b"x", media="image/png")]
        source = write_warc(tmp_path / "a.warc.gz", *others, *(response(n, (PAGES / n).read_bytes()) for n in TRUTH))
    elif kind == "list":
        (source := tmp_path / "list.txt").write_text(f"My sites\n\n# a note\n{PAGES}\r\n", "utf-16")
    else:
        source = f"{DEMO}/**/*.html" if kind == "glob" else shutil.make_archive(tmp_path / "a", kind, PAGES)
    assert by_name(records_of(demo_wrapper, source)) == TRUTH


@pytest.mark.slow
def test_learning_from_an_archive(demo_wrapper, tmp_path):
    archive = shutil.make_archive(tmp_path / "a", "gztar", PAGES)
    assert records_of(induce.learn(archive, DEMO / "labels.json", schema="genealogy"), PAGES) == TRUTH


def test_pages_past_the_limits_are_skipped(tmp_path):
    pages = shutil.copytree(PAGES, tmp_path / "pages")
    for name in list(TRUTH)[12:]:
        (pages / name).unlink()
    (pages / "deep.html").write_text("<div>" * 100_000)
    with (pages / "large.html").open("wb") as file:
        file.truncate(50_000_001)
    reporter = Quiet()
    induce.learn(pages, [{"page": NAME, "records": TRUTH[NAME]}], reporter=reporter)
    assert ["deeper than the limit" in reporter.problems[0], "larger than the limit" in reporter.problems[1]] == [
        True
    ] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_another_way_give_the_same_records(encoding, demo_wrapper, tmp_path):
    def resaved(text, name):
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding, "xmlcharrefreplace"))
        return tmp_path / name

    source = re.sub(r"</?\w+", lambda tag: tag[0].upper(), (PAGES / NAME).read_text("utf-8"))
    page = resaved(source.replace("utf-8", "windows-1252" if encoding == "cp1252" else "utf-8"), NAME)
    assert records_of(resaved(demo_wrapper.to_patml(), "w.patml"), page) == {NAME: TRUTH[NAME]}
    schema = resaved((DEMO.parent / "induce/schema/genealogy.xsd").read_text("utf-8").replace("’", ""), "s.xsd")
    examples = resaved((DEMO / "truth.jsonl").read_text("utf-8").splitlines()[5] + "\n\n", "e.jsonl")
    assert records_of(induce.learn(page, examples, schema=schema), page) == {NAME: TRUTH[NAME]}


def test_only_valid_utf8_is_kept_as_bytes():
    assert induce.Page.from_bytes("x", b"\xef\xbb\xbf<p>a\xffb").utf8 is None
    assert induce.Page.from_bytes("x", "\ufeff<p>\ufffd".encode()).utf8 == "<p>\ufffd".encode()


LEON = "<html><body><p>Léon " + "x" * 80 + "</p></body></html>"


def mhtml(encoding="quoted-printable", charset="utf-8"):
    body = (quopri.encodestring if encoding == "quoted-printable" else base64.encodebytes)(LEON.encode(charset))
    return (
        b'From: <Saved>\nSubject: a\n b\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="B"\n'
        + f"\n--B\nContent-Type: text/html; charset={charset}\nContent-Transfer-Encoding: {encoding}\n".encode()
        + b"Content-Location: http://example.test/tree/a\n\n"
        + body
        + b"\n--B\nContent-Type: text/html\n\n<p>A frame\n--B--\n"
    ).replace(b"\n", b"\r\n")


SAVINGS = {
    "a.mhtml": mhtml(),
    "a.mht": mhtml("base64", "cp1252"),
    "no-extension": mhtml(),
    "a.html.gz": gzip.compress(LEON.encode()),
    "a.html.bz2": bz2.compress(LEON.encode()),
    "a.html.xz": lzma.compress(LEON.encode()),
    "left-compressed.html": gzip.compress(LEON.encode()) + b"\r\n",
    "in-two.html.gz": gzip.compress(LEON[:9].encode()) + gzip.compress(LEON[9:].encode()),
    "a.webarchive": plistlib.dumps({"WebMainResource": {"WebResourceData": LEON.encode()}}, fmt=plistlib.FMT_BINARY),
    "a.txt": LEON.encode(),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_page_in_another_wrapping_is_the_same_page(name, tmp_path):
    (tmp_path / name).write_bytes(SAVINGS[name])
    for place in tmp_path, tmp_path / name:
        assert [source.load().source for source in find_pages(place)] == [LEON]


def test_a_page_in_mhtml_knows_its_address():
    assert base_address(induce.Page.from_bytes("a.mhtml", mhtml())) == "http://example.test/tree/a"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SAVINGS["a.html.gz"][:-12], "cut short"),
        (mhtml()[:-70], "cut short"),
        (SAVINGS["a.webarchive"][:-9], "damaged web archive"),
        (gzip.compress(response("a", b"<p>x")), "End its name with .warc"),
        (b"PK\x03\x04", "office document"),
        (b"7z\xbc\xaf", "7-Zip"),
        (gzip.compress(tarfile.TarInfo("a.html").tobuf()), "is a tar file"),
        (gzip.compress(gzip.compress(gzip.compress(SAVINGS["a.html.gz"]))), "limit of 3 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrapping_that_gives_no_page_is_named(data, message):
    with pytest.raises(PageError, match=message):
        induce.Page.from_bytes("a", data)


def names_in(kind, files, tmp_path):
    folder = tmp_path / "saved"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    ways = {"folder": folder, "glob": f"{folder}/**", "shallow glob": f"{folder}/*", "shell": list(folder.iterdir())}
    place = ways.get(kind) or shutil.make_archive(tmp_path / "a", kind, folder)
    return sorted(source.name.removeprefix(f"{folder}/") for source in find_pages(place))


@pytest.mark.parametrize("kind", ["folder", "glob", "shallow glob", "shell", "zip", "gztar"])
def test_the_resources_of_a_saved_page_are_no_pages(kind, tmp_path):
    pages = {
        "Ann Lee.html": '<iframe src="Ann%20Lee_files/ad.html"></iframe><a href="Ann%20Lee_files/big.jpg">',
        "b.htm": "<p>b",
        "frames.html": '<frameset><frame src="frames_files/person.html">',
        "frames_files/person.html": "<p>x",
        "blog.html": '<a href="blog_files/post.html#top">',
        "blog_files/post.html": "<p>x",
        "census_files/1851.html": "<p>x",
    }
    others = ["Ann Lee_files/ad.html", "Ann Lee_files/css", "b-Dateien/x_data/f.txt", "census_files/a.js.download"]
    assert names_in(kind, pages | dict.fromkeys(others, "x"), tmp_path) == sorted(pages)


def test_resources_that_are_asked_for_are_read(tmp_path):
    names_in("folder", {"a.html": "<p>a", "a_files/frame.html": "<p>b"}, tmp_path)
    assert [len(list(find_pages(f"{tmp_path}/saved/{end}"))) for end in ("a_files", "*_files/*.html")] == [1, 1]


@pytest.mark.parametrize("kind", ["folder", "glob", "zip", "gztar"])
def test_the_end_of_a_query_is_no_extension(kind, tmp_path):
    pages = ["individual.php?pid=I6&ged=walker.ged", "i.php@ged=a.ged", "view.php?f=a.jpg", "get?f=a.zip", "a.php?id=1"]
    others = {"walker.ged": "<html>", "style.css?v=2": "a{}", "image.php?f=a.jpg": "JFIF", "robots.txt": "x"}
    others["i.php@ged=a.ged.orig"] = LEON
    assert names_in(kind, dict.fromkeys(pages, LEON) | others, tmp_path) == sorted(pages)


@pytest.mark.parametrize("place", ["", "a.html", "*.html"])
def test_a_link_to_nothing_is_reported(place, tmp_path):
    (tmp_path / "a.html").symlink_to("gone.html")
    (source,) = find_pages(tmp_path / place)
    with pytest.raises(PageError, match="cannot be read"):
        source.load()


def test_a_linked_folder_is_named_and_not_entered(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (source,) = find_pages(tmp_path)
    assert "loop: is a link to a folder" in str(source.content)


def test_a_name_with_a_query_may_be_a_compressed_page_or_an_archive(tmp_path):
    (tmp_path / "a.php?ged=a.ged.gz").write_bytes(SAVINGS["a.html.gz"])
    write_warc(tmp_path / "q=gale.warc.gz", response("b", LEON.encode()))
    assert [source.load().source for source in find_pages(tmp_path)] == [LEON] * 2


def test_a_caption_is_found_when_a_browser_has_spelled_out_its_entity():
    def page(number, born):
        lines = ["Noted<br>" * (number % 3), f"{born} {1820 + number}<br>", f"Gift {1850 + number}<br>"]
        return f"<p><br>{''.join(lines[:: 1 if number % 2 else -1])}</p>"

    site = Site([(page(number, "F&ouml;dd"), {"born": str(1820 + number)}) for number in range(8)])
    assert induce.learn(site.pages, site.examples).run(page(9, "Född")).records == [{"born": "1829"}]


def test_a_latin_1_file_name_is_read_as_that(wrapper_file, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    shutil.copy(PAGES / NAME, pages / os.fsdecode(b"M\xfcller.html"))
    assert run("extract", wrapper_file, pages, "--format", "gedcom", "-o", tmp_path / "a.ged").returncode == 0
    assert "1 TITL Müller.html" in (tmp_path / "a.ged").read_text("utf-8")


@pytest.mark.parametrize("stored", ["M\udcfcller.html", "M├╝ller.html", "Mu\u0308ller.html"], ids=ascii)
def test_a_label_finds_its_page_however_the_name_was_spelled(stored):
    assert Directory(find_pages(induce.Page("Müller.html", "<p>x"))).load(stored).name == "Müller.html"


def test_utf8_is_read_as_such_whatever_is_declared():
    data = '<meta charset="iso-8859-1"><p>Zoë'.encode()
    pages = [induce.Page.from_bytes("a", data, charset) for charset in (None, "koi8-r")]
    assert [(page.source[-3:], page.problems) for page in pages] == [("Zoë", ())] * 2


def test_a_page_that_does_not_decode_as_declared_is_warned_of(wrapper_file, tmp_path):
    (page := tmp_path / NAME).write_bytes(
        (PAGES / NAME).read_bytes().replace(TRUTH[NAME][0]["name"].encode(), b"Zo\xeb")
    )
    done = run("extract", wrapper_file, page, "--doubts")
    assert done.returncode == 1 and f"{NAME}: is not valid UTF-8" in done.stderr and "Zo\ufffd" in done.stderr
    assert "not valid UTF-8" in json.loads(done.stdout)["doubts"]["*"]


@pytest.mark.parametrize(
    ("name", "head", "target", "wanted"),
    [
        ("http://a.test/x/a", '<base href="/tree/">', "b", "http://a.test/tree/b"),
        ("http://a.test/x/a", '<!-- <base href="/tree/"> -->', "b", "http://a.test/x/b"),
        ("people/a.html", '<base href="../">', "people/b.html", "/people/b.html"),
        ("people/a.html", '<base href="http://a.test/tree/">', "people/b.html", "/people/b.html"),
        ("a.test/people/a.html", '<base href="http://a.test">', "f/b.html", "/a.test/f/b.html"),
        ("saved/a.html", '<base href="http://a.test/tree/a.html">', "b.html", "/saved/b.html"),
    ],
)
def test_links_start_from_the_base(name, head, target, wanted):
    source = f'{head}<a href="{target}">B'
    assert link_at(induce.Page(name, source), (len(source) - 1, len(source))) == wanted


def test_a_price_with_a_no_break_space_does_not_make_a_windows_file_cyrillic():
    text = "Title;Price\r\nOak Lamp;2.883,82\xa0€\r\nCopper Table;73,61\xa0€\r\n"
    assert text_of(text.encode("cp1252")) == text

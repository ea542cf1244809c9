"""Archives, lists and addresses. Every server here is one that the test starts on loopback."""

import gzip
import io
import re
import shutil
import tarfile
import time
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import DEMO, TRUTH, read_lines, records_of, run

import induce
from induce.errors import PageError
from induce.pages.sources import addresses, fetching
from induce.pages.sources.fetching import Fetcher
from induce.reporting import Quiet
from tests.support.hosts import hosting

PAGES = DEMO / "pages"
NAME = "person-05.html"


def by_name(found):
    return {Path(page).name: records for page, records in found.items()}


def warc_record(name, body, status="200 OK", media="text/html"):
    http = f"HTTP/1.1 {status}\r\nContent-Type: {media}\r\n\r\n".encode() + body
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.test/{name}\r\n"
    head += f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(http)}\r\n\r\n"
    return gzip.compress(head.encode() + http + b"\r\n\r\n")


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar", "warc", "glob", "list"])
def test_every_kind_of_source_gives_the_same_records(kind, demo_wrapper, tmp_path):
    if kind == "warc":
        others = warc_record("gone", b"<p>x", "404 Not Found") + warc_record("a.png", b"x", media="image/png")
        (source := tmp_path / "a.warc.gz").write_bytes(
            others + b"".join(warc_record(n, (PAGES / n).read_bytes()) for n in TRUTH)
        )
    elif kind == "list":
        (source := tmp_path / "list.txt").write_text(f"My sites\n\n# a note\n{PAGES}\r\n", "utf-16")
    else:
        source = f"{DEMO}/**/*.html" if kind == "glob" else shutil.make_archive(tmp_path / "a", kind, PAGES)
    assert by_name(records_of(demo_wrapper, source)) == TRUTH


@pytest.mark.slow
def test_learning_from_an_archive(demo_wrapper, tmp_path):
    archive = shutil.make_archive(tmp_path / "a", "gztar", PAGES)
    assert records_of(induce.learn(archive, DEMO / "labels.json", schema="genealogy"), PAGES) == TRUTH


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_an_archive_bomb_is_refused(kind, wrapper_file, tmp_path):
    bomb, size = tmp_path / f"bomb.{kind}", 45_000_000
    if kind == "zip":
        with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(5):
                archive.writestr(f"{number}.html", bytes(size))
    else:
        with tarfile.open(bomb, "w:gz") as archive:
            member = tarfile.TarInfo("a.html")
            member.size = 5 * size
            archive.addfile(member, io.BytesIO(bytes(member.size)))
    done = run("extract", wrapper_file, bomb)
    assert (done.returncode, done.stdout) == (1, "") and "unpacks to more than the limit" in done.stderr


def test_a_cut_archive_gives_what_it_has_and_says_so(wrapper_file, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "a", "gztar", PAGES))
    archive.write_bytes(archive.read_bytes()[:-600])
    done = run("extract", wrapper_file, archive)
    assert done.returncode == 1 and "damaged" in done.stderr and read_lines(done.stdout)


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


def site(visit):
    if visit.path == "/robots.txt":
        return "User-agent: *\nDisallow: /private\n"
    return (PAGES / NAME).read_bytes()


@pytest.mark.server
def test_a_list_of_addresses_is_fetched_politely_and_once(wrapper_file, tmp_path, monkeypatch):
    monkeypatch.setenv("INDUCE_DELAY", "0.2")
    with hosting(site) as host:
        (tmp_path / "urls.csv").write_text(
            "Sites\nname;url\n" + "".join(f"x;{host.url}/{n}\n" for n in ("a", "private", "b"))
        )
        first, second = (run("extract", wrapper_file, tmp_path / "urls.csv") for _ in range(2))
    assert (first.returncode, first.stdout) == (1, second.stdout) and "robots.txt does not allow" in first.stderr
    assert read_lines(first.stdout) == {f"{host.url}/{name}": TRUTH[NAME] for name in "ab"}
    assert host.paths == ["/a", "/b"]
    assert host.visits[-1].time - host.visits[-2].time >= 0.2


@pytest.mark.server
def test_retries_back_off_and_honour_retry_after(monkeypatch):
    monkeypatch.setattr(fetching, "BACK_OFF_SECONDS", 0.1)
    replies = iter([None, (503, {}, b""), (500, {}, b""), (429, {"Retry-After": "1"}, b""), "<p>at last"])
    with hosting(lambda _: next(replies)) as host:
        assert Fetcher().get(host.url).data == b"<p>at last"
    gaps = [later.time - earlier.time for earlier, later in pairwise(host.visits[1:])]
    assert all(gap >= least for gap, least in zip(gaps, (0.1, 0.2, 1), strict=True))


@pytest.mark.server
def test_a_fresh_read_asks_whether_the_page_changed():
    def answer(visit):
        return (304, {}, b"") if "If-None-Match" in visit.headers else (200, {"ETag": '"1"'}, b"<p>x")

    with hosting(answer) as host:
        assert [Fetcher(fresh=True).get(f"{host.url}/a").data for _ in range(2)] == [b"<p>x"] * 2
    assert host.visits[-1].headers["If-None-Match"] == '"1"'


@pytest.mark.server
def test_the_servers_charset_outranks_the_pages(demo_wrapper):
    body = (
        (PAGES / NAME).read_text("utf-8").replace(TRUTH[NAME][0]["name"], "Иван").encode("koi8-r", "xmlcharrefreplace")
    )
    with hosting(lambda _: (200, {"Content-Type": "text/html; charset=koi8-r"}, body)) as host:
        assert next(induce.extract(demo_wrapper, host.url)).records[0]["name"] == "Иван"


@pytest.mark.server
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((302, {"Location": "/again"}, b""), "redirects more than"),
        ((302, {"Location": "file:///nowhere"}, b""), "not a web address"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(51_000_000))), "larger than the limit"),
        ((429, {"Retry-After": "9999"}, b""), "asks for a pause"),
        ("slow", "does not answer"),
        (None, "answers 404"),
    ],
    ids=["redirects", "scheme", "size", "pause", "time", "missing"],
)
def test_limits_of_fetching(reply, message, monkeypatch):
    monkeypatch.setattr(fetching, "TRIES", 2)
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 0.5 if reply == "slow" else 30)

    def answer(visit):
        return None if visit.path == "/robots.txt" else time.sleep(2) if reply == "slow" else reply

    with hosting(answer) as host, pytest.raises(PageError, match=message):
        Fetcher().get(host.url)


@pytest.mark.server
def test_a_public_host_never_leads_to_a_private_one(monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: str(address) == "127.0.0.2")
    with hosting(site) as private, hosting(lambda _: (302, {"Location": private.url}, b""), "127.0.0.2") as public:
        for arguments in ([public.url], [private.url, public.url]):
            with pytest.raises(PageError, match="private address"):
                Fetcher().get(*arguments)
    assert private.visits == []


@pytest.mark.parametrize("address", ["10.0.0.1", "127.0.0.1", "::ffff:192.168.0.1", "64:ff9b::a00:1", "fe80::1"])
def test_which_addresses_are_private(address):
    assert not addresses.is_public(addresses.ip_address(address))


def test_only_valid_utf8_is_kept_as_bytes():
    assert induce.Page.from_bytes("x", b"\xef\xbb\xbf<p>a\xffb").utf8 is None
    assert induce.Page.from_bytes("x", "\ufeff<p>\ufffd".encode()).utf8 == "<p>\ufffd".encode()

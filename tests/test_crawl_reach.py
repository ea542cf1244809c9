"""How far a crawl goes: to every page of its site, into no trap, and nowhere else."""

import calendar
import itertools
import secrets
from urllib.parse import urlencode

import pytest

from induce.pages.links import link_at, page_key
from induce.pages.sources import addresses
from tests.support.crawl_site import Shop, crawled, links, moved, page, record, site_of, sitemap
from tests.support.hosts import Host, hosting

pytestmark = pytest.mark.server
PATIENCE = "--patience", 5


def number_in(visit):
    return int(visit.fields.get("n") or visit.path.rpartition("/")[2] or 0)


def months(visit):
    year, month, *day = map(int, visit.path.split("/")[2:] or (2020, 1))
    if day:
        return page(f"{calendar.month_name[month]} {day[0]}, {year}", "No events")
    days = [f"/cal/{year}/{month}/{one}" for one in (1, 2, 3)]
    onward = f"/cal/{year + month // 12}/{month % 12 + 1}", f"/cal/{year + 1}/{month}", f"/cal/{year - 1}/{month}"
    return page(
        f"{calendar.month_name[month]} {year}", f"Made in 0.{secrets.randbelow(9999):04} s {links(*days, *onward)}"
    )


def filters(visit):
    more = [f"/?{urlencode({**visit.fields, name: value})}" for name in "abcdefgh" for value in ("red", "blue")]
    return page("Chairs", f"Showing {', '.join(visit.fields.values())} {links(*more)}")


TRAPS = {
    "months and their days": months,
    "a counter": lambda visit: page(f"Week {number_in(visit)}", links(f"/?n={number_in(visit) + 1}")),
    "pages past the end": lambda visit: page("No results", links(f"/page/{number_in(visit) + 1}")),
    "a folder in itself": lambda _: page("Not found", links("more/", "less/")),
    "a folder with new words": lambda _: page("".join(secrets.choice("uvwxyz") for _ in range(9)), links("more/")),
    "filters": filters,
    "random addresses": lambda _: page("Again", links(f"/{''.join(secrets.choice('uvwxyz') for _ in range(9))}/x")),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_and_is_named(tmp_path, trap):
    with hosting(lambda visit: None if visit.path.endswith((".txt", ".xml")) else TRAPS[trap](visit)) as host:
        done = crawled(host, tmp_path, "--patience", 3, "--max-pages", 150)
    assert len(host.paths) < 100
    assert sum(visit.path == "/" and not visit.fields for visit in host.visits) == 1
    assert "Gave up on" in done.said or "would never end" in done.said


def dated(number):
    return f"{2001 + number // 12}-{number % 12 + 1:02}-15"


LONG = {
    "numbered rows": lambda n: f'<a href="/day/{n + 500}">Item {n + 500}</a>',
    "rows that are bare dates": lambda n: f'<a href="/day/{dated(n)}">{dated(n)}</a>',
    "rows that are pictures": lambda n: f'<a href="/day/{n}" rel="nofollow"><img src="/{n}.png"></a>',
}


@pytest.mark.parametrize("rows", LONG)
def test_a_long_list_is_no_trap_though_only_figures_change(tmp_path, rows):
    def site(visit):
        if visit.path.startswith("/day/"):
            return page("Rain", f"<dl><dd>{record(visit.path)['price']} mm</dl>")
        number = number_in(visit) if visit.path == "/" else None
        return None if number is None else page("Days", LONG[rows](number) + links(f"/?n={number + 1}") * (number < 29))

    with hosting(site) as host:
        done = crawled(host, tmp_path, *PATIENCE)
    assert (len(done.paths), "Gave up" in done.said) == (60, False)


def test_a_list_is_followed_to_its_end_after_all_its_rows_were_seen(tmp_path):
    def site(visit):
        number, rows = int(visit.fields.get("n", 0)), [f"<p>{record(one)['name']}" for one in range(40)]
        listed = page("Items", "".join(rows[2 * number :][:2]) + links(f"/list?n={number + 1}") * (number < 19))
        return {"/": page("All", "".join(rows) + links("/list")), "/list": listed}.get(visit.path)

    with hosting(site) as host:
        assert len(crawled(host, tmp_path, *PATIENCE).paths) == 21


def test_a_product_in_another_colour_is_no_filtered_list(tmp_path):
    def site(visit):
        if visit.path != "/p":
            return site_of({"/": links("/p?id=0", "/p?id=1", "/p?id=2")})(visit)
        number, colour = int(visit.fields["id"]), visit.fields.get("colour", "red")
        text = f"<p>{colour}<p>${(number + len(colour)) % 2}.00{links(f'/p?id={number}&colour=blue')}"
        return page(("Oak", "Elm", "Ash")[number], text)

    with hosting(site) as host:
        assert sum("colour=blue" in path for path in crawled(host, tmp_path).paths) == 3


def test_a_lists_second_address_does_not_bring_its_other_orders_back(tmp_path):
    def site(visit):
        if not visit.path.startswith("/list"):
            return None
        rows = ["Oak", "Elm", "Ash", "Yew"][:: -1 if "sort" in visit.fields else 1]
        number = int(visit.fields.get("page", 1))
        body = "".join(f"<p>{row}" for row in rows[2 * number - 2 : 2 * number])
        return page("Woods", body + links("/list?page=1", "/list?page=2", f"/list?page={number}&sort=name"))

    with hosting(site) as host:
        assert crawled(host, tmp_path, start="/list").paths == ["/list", "/list?page=2"]


def test_one_page_that_answers_for_many_is_named(tmp_path):
    home = site_of({"/": links(*(f"/item/{n}" for n in range(6)))})
    with hosting(lambda visit: page("Too many requests", "") if "item" in visit.path else home(visit)) as host:
        assert "5 addresses such as" in crawled(host, tmp_path).said


def test_a_list_in_another_order_is_not_saved_again(tmp_path):
    with hosting(Shop(listed=20)) as host:
        done = crawled(host, tmp_path, *PATIENCE, "--skip", "calendar")
    assert [path for path in done.paths if "list" in path] == ["/list", *(f"/list?page={n}" for n in range(2, 6))]
    assert "only sorted or filtered" in done.said and "/calendar" not in host.paths


SESSIONS = {
    "a known name": lambda path, own: f"{path};jsessionid={own}",
    "a likely name": lambda path, own: f"{path}?sid={own}",
    "any name": lambda path, own: f"{path}?v={own}",
    "the path": lambda path, own: f"/s/{own}{path}",
}


@pytest.mark.parametrize("place", SESSIONS)
@pytest.mark.parametrize("ids", ["random", "counted", "handed on"])
def test_session_ids_neither_trap_nor_repeat(tmp_path, place, ids):
    counter = itertools.count(1)

    def site(visit):
        path, _, given = visit.path.partition(";jsessionid=")
        if path.startswith("/s/"):
            _, _, given, *rest = path.split("/")
            path = "/" + "/".join(rest)
        given = given or visit.fields.get("sid") or visit.fields.get("v")
        own = f"7{secrets.token_hex(8)}" if ids == "random" else (ids == "handed on" and given) or next(counter)
        names = {"/": "Home", "/ada": "Ada Gale", "/bo": "Bo Hart", "/cy": "Cy Lund", "/hidden": "Di Moss"}
        onward = links(*(SESSIONS[place](one, own) for one in ("/ada", "/bo", "/cy", "/")))
        return page(names[path], onward) if path in names else sitemap("/hidden") if path == "/sitemap.xml" else None

    with hosting(site) as host:
        done = crawled(host, tmp_path)
    assert (len(done.pages), len(host.paths) < 20) == (5, True)
    ada = next(one for one in done.pages if "Ada" in one.source)
    assert {link_at(one, (one.source.index("link<"),) * 2) for one in done.pages} == {page_key(ada.name)}


def test_a_parameter_that_only_looks_like_a_session_id_is_kept(tmp_path):
    stories = {secrets.token_hex(16): title for title in ("Fire", "Flood", "Fair")}

    def site(visit):
        title = stories.get(visit.fields.get("sid"), "News")
        return page(title, links(*(f"/?sid={one}" for one in stories))) if visit.path == "/" else None

    with hosting(site) as host:
        assert len(crawled(host, tmp_path).paths) == 4


def test_frames_refreshes_and_next_links_are_followed_and_files_are_not_saved(tmp_path):
    pages = {
        "/": b'<frameset><frame src="menu"><frame src=body></frameset>',
        "/menu": '<meta http-equiv="Refresh" content="0; URL=\'new\'"><link rel="stylesheet" href="/style">',
        "/body": '<base href="/in/"><link rel="next" href="2"><area href="map"><!-- <a href="old"> -->'
        + links("/get", "mailto:a@b.test", "http://[", "javascript:go()", "file:///x"),
        "/get": (200, {"Content-Type": "application/pdf"}, b"%PDF-1.4"),
    } | dict.fromkeys(["/new", "/in/2", "/in/map"], "")
    with hosting(site_of(pages)) as host:
        done = crawled(host, tmp_path)
    assert (done.status, done.paths) == (0, ["/", "/body", "/in/2", "/in/map", "/menu", "/new"])
    assert f"1 address that gave no HTML, such as {host.url}/get" in done.said


def test_a_start_in_a_folder_stays_there_but_for_the_rows_of_its_lists(tmp_path):
    items = [f"/item/{number}" for number in range(4)]
    pages = {
        "/ann": moved("/ann/"),
        "/ann/": links("tree", "/", "/bob/", "/cy/", "/di/", *items[:3]),
        "/ann/tree": links(items[3]),
    }
    pages |= dict.fromkeys([*items, "/", "/bob/", "/cy/", "/di/"], "") | {"/sitemap.xml": sitemap("/bob/")}
    with hosting(site_of(pages)) as host:
        done = crawled(host, tmp_path, start="/ann")
        assert done.paths == ["/ann/", "/ann/tree", *items]
        assert "4 links outside the start's folder" in done.said
        assert len(crawled(host, tmp_path).paths) == 10


def test_only_a_start_may_redirect_to_another_host(tmp_path):
    with hosting(Shop()) as other:
        pages = {"/": links("/a", "/away", other.url), "/a": "", "/away": moved(other.url)}
        with hosting(site_of(pages)) as real, hosting(lambda _: moved(real.url)) as old:
            done = crawled(old, tmp_path)
    assert (done.paths, other.visits) == ([f"{real.url}/", f"{real.url}/a"], [])
    assert f"1 link to other hosts: 127.0.0.1:{other.port}" in done.said


def test_http_https_and_www_are_one_site(tmp_path, monkeypatch):
    def site(visit):
        if visit.headers["Host"] == "shop.test":
            return moved(f"http://www.shop.test{visit.path}")
        return site_of({"/": links("/a", "http://shop.test/a", "https://www.shop.test/a"), "/a": ""})(visit)

    # The host stands in as the proxy, so no name is looked up and nothing leaves loopback.
    monkeypatch.setattr(addresses, "resolve", lambda *_: [])
    with hosting(site) as proxy:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, proxy.url)
        done = crawled(Host("http://shop.test"), tmp_path)
    assert (done.status, [one.name for one in done.pages]) == (0, ["http://www.shop.test/a", "http://www.shop.test/"])


def test_a_sitemap_may_be_the_start(tmp_path):
    with hosting(site_of({"/maps/a.xml": sitemap("/ada", "/bo"), "/ada": "", "/bo": ""})) as host:
        assert crawled(host, tmp_path, start="/maps/a.xml").paths == ["/ada", "/bo"]


def test_a_public_site_never_leads_to_a_private_sitemap(tmp_path, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: str(address) == "127.0.0.2")
    with hosting(Shop()) as private:
        pages = {"/": "Home", "/robots.txt": f"Sitemap: {private.url}/maps/index.xml".encode()}
        with hosting(site_of(pages), "127.0.0.2") as public:
            done = crawled(public, tmp_path)
    assert (private.visits, done.status, "to the private address" in done.said) == ([], 1, True)

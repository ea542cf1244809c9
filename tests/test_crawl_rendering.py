"""What the browser builds, and what it may ask for."""

import pytest

from induce.errors import OutputError
from induce.pages import Page
from induce.pages.shells import is_shell
from induce.pages.sources import addresses
from tests.conftest import needs_program
from tests.support.crawl_site import crawled, links, moved, site_of
from tests.support.hosts import hosting


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>Shop</title><noscript>Turn on JavaScript</noscript><script src=a.js></script>", True),
        ('<h1>Prices</h1><ul id="rows">Loading…</ul><script>fill()</script>', True),
        (f"<p>{'Intro ' * 30}<ul id=rows></ul><script>fill(document.getElementById('rows'))</script>", True),
        (f"<p>{'Menu ' * 200}<app-root></app-root><script src=a.js></script>", True),
        (f'<p>{"Text " * 200}<div id="advert"></div><script src=a.js></script>', False),
        ('<div id="root"><h1>Ada Gale</h1></div><script src=a.js></script>', False),
        ('<div id="root"></div><script type="application/ld+json">{}</script>', False),
    ],
)
def test_which_pages_are_shells(source, expected):
    assert is_shell(Page("a", source)) == expected


def probing(private):
    return f"""<img src="{private}/img"><iframe src="{private}/frame"></iframe><script src="{private}/script"></script>
    <link rel="preconnect" href="{private}"><link rel="prefetch" href="{private}/prefetch">
    <script type="speculationrules">{{"prefetch": [{{"urls": ["{private}/speculation", "/secret/early"]}}]}}</script>
    <script>
      for (const to of ['{private}/fetch', '/away', '/secret/fetch']) fetch(to).catch(() => {{}});
      navigator.sendBeacon('{private}/beacon');
      new WebSocket('{private.replace("http", "ws")}/socket');
      new Worker(URL.createObjectURL(new Blob([
        "fetch('{private}/worker'); new WebSocket('{private.replace("http", "ws")}/worker-socket')"])));
      navigator.serviceWorker?.register('/worker.js');
      open('{private}/window');
      fetch('/api', {{method: 'POST', body: 'who=Zoë'}}).then(answer => answer.text()).then(text => {{
        document.body.append(text);
        location = '/next';
      }});
    </script>"""


@pytest.mark.server
@pytest.mark.browser
@needs_program("chromium")
def test_the_browser_obeys_the_guard_robots_and_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: str(address) == "127.0.0.2")
    monkeypatch.setattr("induce.pages.sources.hosts.BACK_OFF_SECONDS", 0)
    with hosting(site_of({})) as private:
        pages = {
            "/": links("/broken", "/app#/ada", "/app#/bo") + probing(private.url),
            "/robots.txt": b"User-agent: *\nDisallow: /secret",
            "/away": moved(f"{private.url}/redirect"),
            "/api": "Built by Zoë".encode(),
            "/next": "",
            "/app": "<script>document.body.append('Route ' + location.hash)</script>",
            "/broken": "<script>fetch('/busy')</script>",
            "/busy": (503, {}, b""),
        }
        with hosting(site_of(pages), "127.0.0.2") as public:
            done = crawled(public, tmp_path, "--render")
            with pytest.raises(OutputError, match="was crawled with --render"):
                crawled(public, tmp_path)
    assert private.visits == []
    assert not [path for path in public.paths if "secret" in path or "worker" in path]
    assert [visit.fields for visit in public.visits if visit.method == "POST"] == [{"who": "Zoë"}]
    assert done.paths == ["/", "/app#/ada", "/app#/bo", "/next"]
    assert all(text in "".join(one.source for one in done.pages) for text in ("Built by Zoë", "Route #/bo"))
    assert (done.status, "/broken: its scripts need" in done.said, "In the browser, " in done.said) == (
        1,
        True,
        True,
    )


@pytest.mark.server
@pytest.mark.browser
@needs_program("chromium")
def test_a_script_that_never_ends_costs_only_its_page(tmp_path, monkeypatch):
    def site(visit):
        # Only this page gets the short limit, which a busy machine could miss on the others.
        monkeypatch.setattr("induce.crawl.rendering.HANGING_SECONDS", 0.5 if visit.path == "/stuck" else 30)
        return site_of({"/": links("/stuck", "/fine"), "/stuck": "<script>for (;;);</script>", "/fine": ""})(visit)

    with hosting(site) as host:
        done = crawled(host, tmp_path, "--render")
    assert (done.paths, "/stuck: its scripts run longer" in done.said) == (["/", "/fine"], True)

"""What is doubted, for which reason, and what each command does with it."""

import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import DEMO, TRUTH, data, patml, pattern, run
from lxml import etree

import induce
from induce.doubts.doubter import Doubter
from induce.examples.reading import read_examples
from induce.examples.training_set import gather
from induce.pages import find_pages
from induce.pages.sources.directory import Directory
from induce.reporting import Quiet
from induce.workbench.reviewing import review
from induce.workflows.drafting import draft_from_examples
from induce.workflows.learn import finished
from induce.workflows.suggest import advise
from tests.support.tiny_sites import DAYS, MANY, OTHERS, PEOPLE, PLACES, Site

PAGES = DEMO / "pages"


def body(name, **rows):
    cells = "".join(f"<tr><th>{caption}:</th><td>{value}</td></tr>" for caption, value in rows.items())
    return f'<div class="top">Parish register</div><h1 class="who">{name}</h1><table class="facts">{cells}</table>'


def person(n):
    record = {"name": PEOPLE[n], "born": DAYS[n], "town": PLACES[n]}
    return body(PEOPLE[n], Born=DAYS[n], Town=PLACES[n]), record


@pytest.fixture(scope="module")
def site():
    return Site(list(map(person, MANY)))


@pytest.fixture(scope="module")
def learned(site):
    return induce.Wrapper.parse(site.learn().to_patml())


def doubts(wrapper, source):
    (found,) = induce.extract(wrapper, [induce.Page("p.html", f"<html><body>{source}</body></html>")], doubts=True)
    return found.doubts


def signs(wrapper, source, field):
    page = induce.Page("p.html", f"<html><body>{source}</body></html>")
    return {sign.kind: sign.reason for sign in Doubter(wrapper).panel.signs(page, wrapper.run(page).records)[1][field]}


def profiled(tmp_path, rules, site):
    """A handwritten wrapper that has been given a profile."""
    for page in site.pages:
        (tmp_path / page.name).write_text(page.source)
    patml(rules).save(path := tmp_path / "w.patml")
    assert run("check", path, tmp_path / "*.html", "--update").returncode == 0
    return path


def advice(site, labelled):
    examples = [{"page": name, "records": site.truth[name]} for name in labelled]
    directory = Directory(find_pages(site.pages))
    wrapper = induce.learn(site.pages, examples, reporter=Quiet())
    return advise(directory, read_examples(examples, directory), wrapper, 1, Quiet())


def result(site):
    return finished(draft_from_examples(gather(site.pages, site.examples, None, Quiet()), Quiet()))


def test_pages_like_the_labelled_ones_are_not_doubted(site, learned):
    assert [found.doubts for found in induce.extract(learned, site.pages, doubts=True)] == [{}] * len(MANY)
    assert next(induce.extract(learned, site.pages)).doubts is None


@pytest.mark.parametrize(
    ("source", "field", "kind", "reason"),
    [
        (body("Ada Gale", Born="York", Town="Hull"), "born", "form", '"York" is unlike .*, and like those of name'),
        (body("Ada Gale", Born="4 May 1821", Town="Hull,"), "town", "stray", '"Hull," has a stray mark'),
        (body("Ada Gale", Born="4 May 1821", Town="Hull and so on " * 9), "town", "long", ".* is much longer .*"),
        (body("Ada Gale", Born="4", Town="Hull"), "born", "short", '"4" is much shorter .*'),
        (body("Hull", Born="4 May 1821", Town="Hull"), "town", "shared", '"Hull" was also read as name'),
        (body("Ada Gale", Born="4 May 1821"), "town", "missing", "it is missing, though it is usually there"),
        (body("Ada Gale", Born="4 May 1821", Towns="Hull"), "town", "new_caption", '.* had the caption "Towns:"'),
    ],
)
def test_each_sign_gives_its_reason(learned, source, field, kind, reason):
    assert re.fullmatch(reason, signs(learned, source, field)[kind])


def test_a_value_that_is_missing_behind_its_caption_is_doubted(learned):
    source = body("Ada Gale", Born="4 May 1821") + "<p><i>Town:</i> Hull</p>"
    assert "town" not in learned.run(source).records[0]
    assert doubts(learned, source) == {"town": '"Hull…" stands after "Town:", and was not read'}


def test_a_second_rule_is_heard_where_two_places_agreed_on_every_label():
    def offer(price, total):
        return f'<h1>Tea</h1><p class="a">£{price}.50</p><p>Basket</p><b class="b">£{total}.50</b>'

    wrapper = Site([(offer(n + 3, n + 3 + 5 * (n > 20)), {"price": f"£{n + 3}.50"}) for n in MANY]).learn()
    assert re.fullmatch(r'a second rule reads "£[49]\.50", not "£[49]\.50"', doubts(wrapper, offer(4, 9))["price"])


def test_a_list_that_is_shorter_than_its_run_and_a_value_cut_short(tmp_path):
    def kin(*names):
        return "<ul>" + "".join(f'<li class="kid">{name}</li>' for name in names) + "</ul>"

    rules = data("r", pattern('"kid">([A-Z][a-z]+ [A-Z][a-z]+)', data("child"), "all"))
    wrapper = induce.load(profiled(tmp_path, rules, Site([(kin(*OTHERS[n : n + 3]), {}) for n in range(6)])))
    assert "Émile" in doubts(wrapper, kin("Ivy Lowe", "Émile Roy", "Ned Ross"))["child"]
    assert doubts(wrapper, kin("Ivy Lowe", "Mae Quill-Orr", "Ned Ross")) == {
        "child": '"Mae Quill" may be cut short: "-Orr…" follows'
    }


def test_no_record_is_doubted_unless_the_page_is_of_a_known_other_kind():
    index = "<ol>" + "".join(f"<li><a href=x>{name}</a></li>" for name in PEOPLE) + "</ol>"
    wrapper = Site([*map(person, MANY), (index, [])]).learn()
    assert doubts(wrapper, index) == {}
    assert doubts(wrapper, body("", Born="", Town="")) == {
        "*": "it gave no record, though it is built like the pages that do"
    }


def test_a_wrapper_with_no_profile_or_an_old_one_gets_what_that_allows(learned):
    bare = patml(data("r", pattern("<h1>(.*?)<", data("name"))))
    assert doubts(bare, "<h1>Ada Gale</h1>") == {}
    assert doubts(bare, "<p>") == {"*": "it gave no record"}
    assert "stray mark" in doubts(bare, "<h1>Ada Gale,</h1>")["name"]
    old = replace(learned, profile=replace(learned.profile, standards=(), opinions=(), slots=()))
    assert doubts(old, person(5)[0]) == {}
    assert list(doubts(old, body("Ada Gale", Born="4 May 1821", Town="Hull and so on " * 9))) == ["town"]


def test_an_edited_rule_is_not_held_to_the_learners_second_opinions(learned):
    assert "town" in Doubter(learned).panel.opinions[0][1]
    edited = induce.Wrapper.parse(learned.to_patml().replace("Town:<", "(?:Town|City):<", 1))
    assert edited.nodes != learned.nodes
    assert not any("town" in trusts for _, trusts in Doubter(edited).panel.opinions)


def test_the_profile_reads_back_whole_and_a_damaged_one_is_named(learned):
    standard = replace(learned.profile.standards[0], met={"=|": 2, "%7C": 3}, cue='<a b="|">')
    odd = replace(learned, profile=replace(learned.profile, standards=(standard,)))
    assert induce.Wrapper.parse(odd.to_patml()).profile == odd.profile
    for damage in (r'(?<= chance=")[^"]*', r'(?<= trust=")[^"]*', r'(?<= holders=")[^"]*'):
        with pytest.raises(induce.InduceError, match=r"w\.patml, line \d+"):
            induce.Wrapper.parse(re.sub(damage, "many", learned.to_patml(), count=1), "w.patml")


@pytest.fixture
def folder(learned, tmp_path):
    learned.save(tmp_path / "w.patml")
    (tmp_path / "pages").mkdir()
    sources = person(9)[0], body("Ada Gale", Born="4 May 1821", Town="=Hull,"), "<p>Gone</p>"
    for name, source in zip("abc", sources, strict=True):
        (tmp_path / "pages" / f"{name}.html").write_text(f"<html><body>{source}</body></html>")
    return tmp_path


def test_every_format_has_the_doubts_and_the_run_ends_with_counts(folder):
    def extract(*options):
        done = run("extract", "w.patml", "pages", *options, cwd=folder)
        assert done.stderr.splitlines()[-1] == "Pages read: 3. With no record: 1." + " Doubted: 2." * bool(options)
        return done.stdout

    wanted = [None, {"town": '"=Hull," has a stray mark'}, {"*": "it gave no record"}]
    assert "doubts" not in extract()
    assert [json.loads(line).get("doubts") for line in extract("--doubts").splitlines()] == wanted
    rows = csv.DictReader(io.StringIO(extract("--doubts", "--format", "csv")))
    assert [row["doubts"] for row in rows] == ["", 'town: "=Hull," has a stray mark', "*: it gave no record"]
    pages = etree.fromstring(extract("--doubts", "--format", "xml").encode())
    assert [{one.get("field"): one.text for one in page.iter("{*}doubt")} or None for page in pages] == wanted
    extract("--doubts", "--workers", "2", "-o", "out.jsonl")
    assert induce.learn(folder / "pages", folder / "out.jsonl", reporter=Quiet())
    refused = run("extract", "w.patml", "pages", "--doubts", "--format", "gedcom", cwd=folder)
    assert refused.returncode == 2 and "csv" in refused.stderr


def test_doubts_need_no_learning_library(folder):
    script = "import induce, sys; list(induce.extract('w.patml', 'pages', doubts=True)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True).stdout.split()
    assert "induce.doubts.doubter" in loaded
    assert not {"numpy", "scipy", "sklearn", "torch", "induce.learning"} & set(loaded)


def shop(n):
    """Most prices are set in a way that the first pages do not show."""
    price = f"£{n + 3}.50"
    shown = f'<span class="now">{price}</span>' if n < 11 else f"<del></del><ins><b>{price}</b></ins>"
    return f'<h1>{PLACES[n]} tea</h1><div class="offer">Price: {shown}</div>', {
        "name": f"{PLACES[n]} tea",
        "price": price,
    }


def test_learn_expects_little_of_a_field_that_is_often_missed_and_names_a_page(tmp_path):
    site = Site(list(map(shop, MANY)))
    for page in site.pages:
        (tmp_path / page.name).write_text(page.source)
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(one) + "\n" for one in site.examples))
    rule = pattern('"now">(.*?)<', data("price"))
    patml(data("record", pattern("<h1>(.*?)<", data("name")) + rule)).save(tmp_path / "w.patml")
    done = run("learn", ".", "--examples", "labels.jsonl", "-o", "w.patml", cwd=tmp_path)
    expected = dict(re.findall(r"(name|price) .*? (\d+)%", done.stderr))
    assert int(expected["price"]) < 90 < int(expected["name"])
    assert int(re.search(r"Label (\d+)\.html next \(price: ", done.stderr)[1]) >= 11


def test_comments_count_every_page_that_was_given():
    text = Site([*map(person, MANY), ("<p>Index</p>", [])]).learn().to_patml()
    assert set(re.findall(r"Found on \d+ of \d+", text)) == {"Found on 24 of 25"}


def test_a_label_is_blamed_only_where_the_evidence_is_against_it():
    slipped = Site(list(map(person, MANY)), labelled=5)
    slipped.examples[4] = {"page": "4.html", "records": [{"name": PEOPLE[4], "born": DAYS[4]}]}
    (problem,) = result(slipped).problems
    assert "'town': on 4.html" in problem and problem.endswith("Check that page's labels.")
    cut = Site(list(map(person, MANY)), labelled=5)
    edited = patml(data("record", pattern("Town:</th><td>([A-Z][a-z]{3})", data("town"))))
    draft = draft_from_examples(gather(cut.pages, cut.examples, None, Quiet()), Quiet())
    (problem,) = finished(draft, edited).problems
    assert problem.startswith("'town' could not be learned") and "Check" not in problem


def test_suggest_finds_the_layout_that_no_label_shows_and_the_loop_then_stops():
    def spouse(n):
        caption = "Husband" if n % 6 == 5 else "Wife"
        source, record = person(n)
        return f"{source}<p><b>{caption}</b> <a>{OTHERS[n % 8]}</a></p>", record | {"spouse": OTHERS[n % 8]}

    site = Site(list(map(spouse, MANY)))
    labelled = ["0.html", "1.html", "2.html"]
    before = advice(site, labelled)
    assert not before.is_enough and int(before.suggestions[0].page.split(".")[0]) % 6 == 5
    after = advice(site, [*labelled, "5.html"])
    assert after.is_enough and after.expected > 0.95 and not after.suggestions[0].is_worthwhile


def test_the_loop_never_says_stop_while_a_label_is_not_reproduced(site, learned):
    directory = Directory(find_pages(site.pages))
    assert advise(directory, read_examples(site.examples, directory), learned, 1, Quiet()).is_enough
    more = [*site.examples, {"page": "7.html", "records": [site.truth["7.html"][0] | {"town": "Parish"}]}]
    found = advise(directory, read_examples(more, directory), learned, 1, Quiet())
    assert found.failed == ["7.html"] and not found.is_enough


def test_the_loop_goes_on_while_one_label_would_settle_a_strong_doubt():
    def with_commas(n):
        source, record = person(n)
        return source.replace(f"{record['town']}<", f"{record['town']},<") if n in (7, 8) else source, record

    found = advice(Site(list(map(with_commas, MANY))), [f"{n}.html" for n in range(6)])
    assert not found.is_enough and found.suggestions[0].page in ("7.html", "8.html")
    assert replace(found, doubt=0).is_enough


def test_review_lists_broken_labels_then_empty_pages_then_doubts(site, learned):
    odd = induce.Page("odd", f"<html><body>{body('Ada Gale', Born='4 May 1821', Town='Hull,')}</body></html>")
    pages = [*site.pages, odd, induce.Page("empty", "<p>")]
    examples = [{"page": "1.html", "records": [site.truth["1.html"][0] | {"town": "Parish"}]}]
    shown = review(learned, pages, gather(site.pages, examples, None, Quiet()))
    assert [(one["page"], one["field"], one["reason"]) for one in shown["doubts"]] == [
        ("1.html", "town", 'its label is "Parish"'),
        ("empty", "*", "it gave no record"),
        ("odd", "town", '"Hull," has a stray mark'),
    ]
    assert [row["page"] for row in shown["rows"][:4]] == ["1.html", "empty", "odd", "0.html"]


def test_check_catches_rows_that_changed_places(tmp_path):
    def parents(n, *order):
        names = {"Father": PEOPLE[n], "Mother": OTHERS[n % 8]}
        return "".join(f"<p><b>{caption}</b> <i>{names[caption]}</i></p>" for caption in order), {}

    rules = data("r", pattern("<i>(.*?)<", data("father")))
    path = profiled(tmp_path, rules, Site([parents(n, "Father", "Mother") for n in range(12)]))
    assert not induce.check(path, Site([parents(n, "Father", "Mother") for n in range(12, 24)]).pages)
    half = [parents(n, *("Father", "Mother")[:: 1 if n % 3 == 0 else -1]) for n in range(12, 24)]
    (drift,) = induce.check(path, Site(half).pages)
    assert drift.field == "father" and 'stands after "Father", and was not read' in drift.reason


def test_check_heeds_weaker_signs_once_rows_have_changed_places(learned):
    def pages(*order):
        rows = ({"Born": DAYS[n], "Town": PLACES[n] + "," * (n % 4 == 0)} for n in range(12))
        return Site([(body(PEOPLE[n], **{key: row[key] for key in order}), {}) for n, row in enumerate(rows)]).pages

    assert not induce.check(learned, pages("Born", "Town"))
    (drift,) = induce.check(learned, pages("Town", "Born"))
    assert drift.field == "town" and drift.reason.startswith("is doubted on 3 of 12 pages")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\0\1\2" * 99, "could not be read"), (b"<p>Moved", "finds no record")]
)
def test_update_refuses_pages_that_it_cannot_read(wrapper_file, tmp_path, content, cause):
    (tmp_path / "page.html").write_bytes(content)
    before = wrapper_file.read_bytes()
    done = run("check", wrapper_file, tmp_path / "page.html", "--update")
    assert done.returncode == 2 and cause in " ".join(done.stderr.split()) and wrapper_file.read_bytes() == before


def test_the_demo_site_is_right_and_seldom_doubted(demo_wrapper):
    found = list(induce.extract(demo_wrapper, PAGES, doubts=True))
    assert {one.page: one.records for one in found} == TRUTH
    assert 10 * sum(len(one.doubts) for one in found) < len(found) * len(demo_wrapper.profile.fields)

import pytest
from conftest import DEMO, FIXTURES, LABELLED, TRUTH, demo_examples, read_lines, records_of

import induce
from induce.errors import ExampleError
from induce.patml import Pattern
from induce.patml.nodes import walk
from induce.records import leaves
from induce.reporting import Quiet

PAGES = DEMO / "pages"


@pytest.mark.parametrize("case", sorted((FIXTURES / "cases").iterdir()), ids=lambda case: case.name)
def test_each_kind_of_fault(case):
    wrapper = induce.learn(case / "pages", case / "examples.jsonl")
    assert records_of(wrapper, case / "pages") == read_lines((case / "truth.jsonl").read_text("utf-8"))


def test_the_demo_site_is_extracted_exactly(demo_wrapper):
    assert records_of(demo_wrapper, PAGES) == TRUTH


def test_every_rule_is_commented_and_holds_no_value(demo_wrapper):
    values = {value for path, value in leaves(list(TRUTH.values()))}
    for node in walk(demo_wrapper.nodes):
        if isinstance(node, Pattern):
            assert "pages" in node.comments[0]
            text = node.alternatives[0].text.replace(r"\s+", " ")
            assert not [value for value in values if value in text]


def test_a_few_rows_teach_a_whole_list():
    case = FIXTURES / "cases" / "optional-in-cards"
    truth = read_lines((case / "truth.jsonl").read_text("utf-8"))
    examples = [{"page": page, "records": records[:2], "partial": True} for page, records in list(truth.items())[:3]]
    assert records_of(induce.learn(case / "pages", examples), case / "pages") == truth


def forget_gender(record):
    del record["gender"]


def forget_children(record):
    for marriage in record["marriages"]:
        marriage.pop("children", None)


def mistake_the_father(record):
    record["father"] = record["mother"]


@pytest.mark.parametrize(
    ("slip", "field"), [(forget_gender, "gender"), (forget_children, "children"), (mistake_the_father, "father")]
)
def test_one_slip_is_outvoted_and_pointed_to(slip, field):
    def is_full(record):
        return "father" in record and any("children" in marriage for marriage in record.get("marriages", ()))

    more = [page for page, records in TRUTH.items() if page not in LABELLED and records and is_full(records[0])][:2]
    examples = demo_examples(LABELLED + more)
    slip(examples[-1]["records"][0])
    reporter = Quiet()
    assert records_of(induce.learn(PAGES, examples, reporter=reporter), PAGES) == TRUTH
    assert [more[-1] in problem and field in problem for problem in reporter.problems] == [True]


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ({"page": LABELLED[0], "records": [{"gender": "Mael"}]}, f"'gender'.*{LABELLED[0]}.*nearest text is 'Male'"),
        ({"page": "person-1.html", "records": [{"name": "x"}]}, "not one of the pages. Did you mean"),
        ({"page": LABELLED[0], "records": [{"trade": "x"}]}, "'trade' is not in the schema.*birth.date"),
        ({"page": LABELLED[0], "records": [{"name": ["a", "b"]}]}, "the schema allows one"),
        ({"page": LABELLED[0], "records": []}, "no labelled record"),
        ({"records": []}, 'has no "page"'),
    ],
)
def test_bad_examples_are_explained(example, message):
    with pytest.raises(ExampleError, match=message):
        induce.learn(PAGES, [example], schema="genealogy")


def test_suggestions_are_of_the_main_kind_and_show_what_is_new():
    assert "index.html" not in [one.page for one in induce.suggest(PAGES, count=10)]
    plain = [page for page, records in TRUTH.items() if records and "christening" not in records[0]][:3]
    best = induce.suggest(PAGES, demo_examples(plain), count=1)[0]
    assert "christening" in TRUTH[best.page][0]
    assert '"Baptised"' in best.reason


def test_a_section_of_the_site_where_the_rules_find_only_a_heading_gives_no_record():
    frame = (
        "<title>{0} | Wold</title><header><nav><a href=/>Home</a></nav></header><main>{1}</main><footer>Wold</footer>"
    )
    body = "<div class=product><h1>{}</h1><p class=price>${}.50</p><table><tr><th>Code<td>W{}</table></div>"
    names = "Oak Elm Ash Yew Fir Box Bay Fig Gum Teak".split()
    records = [{"title": name, "price": f"${n}.50", "code": f"W{n}7"} for n, name in enumerate(names)]
    products = [
        induce.Page(f"http://a.test/product?id={n}", frame.format(name, body.format(name, n, f"{n}7")))
        for n, name in enumerate(names)
    ]
    months = [
        induce.Page(f"http://a.test/events?month={n}", frame.format("Events", f"<h1>May {n}</h1>")) for n in range(9)
    ]
    wrapper = induce.learn(products + months, [{"page": products[n].name, "records": [records[n]]} for n in range(3)])
    assert [record for page in products + months for record in wrapper.run(page).records] == records

"""A schema's types, from the labels to the records."""

import json

import pytest
from conftest import data, patml, pattern, run
from lxml import etree

import induce
from induce.errors import WrapperError
from induce.examples.spellings import Spellings
from induce.output import Format, formatted
from induce.pages.document import Document
from induce.schema import load_schema, to_xsd
from induce.schema.xsd import parse_schema
from tests.support import shop
from tests.support.comparing import Listener
from tests.support.shop import PRODUCTS

SITE = "https://teas.test/shop/"


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "shop.xsd").write_text(shop.SCHEMA)
    return tmp_path / "shop.xsd"


def learned(pages, records, schema, reporter=None):
    examples = [{"page": page.name, "records": [record]} for page, record in zip(pages, records, strict=False)]
    return induce.learn(pages, examples, schema=schema, reporter=reporter)


def one_value(attributes):
    return patml(data("r", pattern("<p>(.*?)</p>", data("v", attributes=attributes))))


@pytest.mark.parametrize(
    ("attributes", "text", "wanted"),
    [
        ('type="decimal"', "$1,234.50", 1234.5),
        ('type="decimal"', "1.234,50 €", 1234.5),
        ('type="decimal"', "CHF 1'234.–", 1234),
        ('type="decimal"', "0,125 kg", 0.125),
        ('type="decimal"', "-$0.00", 0),
        ('type="decimal" format=","', "1.234 €", 1234),
        ('type="decimal" format="."', "1.234 kg", 1.234),
        ('type="decimal"', "1.234", "may be 1.234"),
        ('type="decimal" format=","', "12.50", "unlike the rest"),
        ('type="decimal" format=","', ".5", "unlike the rest"),
        ('type="decimal"', "$1.2 million", "is no decimal"),
        ('type="decimal"', "$10 - $12", "is no decimal"),
        ('type="decimal"', "0.1234567890123456789", "is no decimal"),
        ('type="integer"', "12.000 km", 12000),
        ('type="integer"', "(1,204 reviews)", 1204),
        ('type="integer"', "0", 0),
        ('type="integer"', "3.5", "is no whole number"),
        ('type="integer"', "12k", "is no whole number"),
        ('type="day"', "March 1821", "is no whole date"),
        ('type="day"', "01/07/2025", "may be 2025-07-01"),
    ],
)
def test_a_value_is_read_or_else_kept_and_doubted(attributes, text, wanted):
    wrapper, page = one_value(attributes), induce.Page("a", f"<p>{text}</p>")
    found = wrapper.run(page)
    if isinstance(wanted, str):
        assert found.records == [{"v": text}] and wanted in found.problems[0]
    else:
        assert (found.records, found.problems) == ([{"v": wanted}], [])


@pytest.mark.parametrize(
    ("label", "source", "wanted"),
    [
        ("1234.5", "<p>Nur 1.234,50 €", "1.234,50"),
        ("1234", "<p>1 234 Kč", "1 234"),
        ("12", "<p>12,00 €", "12,00"),
        ("1.0", "<p>Page 1 <b>$74.03</b><i>1.0</i>", "1.0"),
        ("2025-07-01", "<b>1 July 2025</b><i>12 views</i>", "1 July 2025"),
        ("-5", "<p>Refund: −$5.00", "−$5.00"),
        ("19.9", '<script>{"price": "19.90"}</script><p>Tea', "19.90"),
        ("2025-07-01", "<p>Posted Tuesday, 1st of July, 2025 at noon", "1st of July, 2025"),
        ("2025-07-01", "<p>12 pages, July 1, 2025", "July 1, 2025"),
        ("2025-07-01", "<p>Added 07/01/2025.", "07/01/2025"),
        ("2025-07-01", "<p>Added 11 July 2025", None),
        ("https://a.test/img/b c.jpg", '<img src="../img/b%20c.jpg">', "../img/b%20c.jpg"),
        ("https://a.test/img/b.jpg", '<a href="/">Home</a><img src="/old/b.jpg">', None),
    ],
)
def test_a_plain_label_finds_the_pages_spelling(label, source, wanted):
    assert Spellings(Document(induce.Page("a", source))).of(label) == wanted


@pytest.mark.parametrize("plain", [(), (0,), (0, 1, 2)], ids=["as shown", "mixed", "plain"])
def test_labels_typed_either_way_give_typed_records_and_valid_xml(schema, plain):
    pages, listener = shop.pages(SITE), Listener()
    wrapper = learned(pages, [one if n in plain else shop.shown(one) for n, one in enumerate(PRODUCTS[:3])], schema)
    found = list(induce.extract(induce.Wrapper.parse(wrapper.to_patml()), pages, doubts=True, reporter=listener))
    assert [one.records for one in found] == [[product] for product in PRODUCTS]
    assert listener.problems == [] and not any(one.doubts for one in found[:3])
    assert not induce.check(wrapper, pages)
    for product in etree.fromstring("".join(formatted(found, wrapper.schema.record, Format.XML)).encode()).iter(
        "product"
    ):
        etree.XMLSchema(etree.parse(schema)).assertValid(product)


def priced(prices, tmp_path):
    """What is read from each page, after three labels that are bare numbers."""
    (tmp_path / "shop.xsd").write_text(shop.SCHEMA)
    source = "<h1>{}</h1><p class=price>{}</p><p>Earn <b>{:.0f}</b> points"
    pages = [induce.Page(f"{n}.html", source.format(PRODUCTS[n]["title"], *pair)) for n, pair in enumerate(prices)]
    labels = [{"title": PRODUCTS[n]["title"], "price": f"{number:g}"} for n, (_, number) in enumerate(prices[:3])]
    found = induce.extract(learned(pages, labels, tmp_path / "shop.xsd", Listener()), pages, doubts=True)
    return [one.records[0]["price"] for one in found]


@pytest.mark.parametrize(
    "prices",
    [
        [("$369.00", 369), ("$199.00", 199), ("$12.00", 12), ("$139.99", 139.99), ("-$5.00", -5), ("$.99", 0.99)],
        [("$10<sup>49</sup>", 10.49), ("$7<sup>99</sup>", 7.99), ("$1,299<sup>00</sup>", 1299), ("$1049", 1049)],
    ],
)
def test_a_bare_number_teaches_the_whole_price(prices, tmp_path):
    assert priced(prices, tmp_path) == [number for _, number in prices]


def test_a_struck_out_price_is_not_taken_for_the_price(tmp_path):
    prices = [("7,95 €", 7.95), ("12,50 €", 12.5), ("3,20 €", 3.2), ("<del>17,90 €</del> <ins>14,32 €</ins>", 14)]
    assert priced(prices, tmp_path)[3] == "17,90 € 14,32 €"


def test_whole_addresses_in_labels_place_saved_pages(schema):
    pages = shop.pages()
    assert learned(pages, PRODUCTS[:3], schema).run(pages[5]).records == [PRODUCTS[5]]
    relative = [
        shop.page(one.name, shop.shown(PRODUCTS[n]) | {"picture": f"img/{n}.jpg"}) for n, one in enumerate(pages)
    ]
    labels = [PRODUCTS[n] | {"picture": f"{SITE}img/{n}.jpg"} for n in range(3)]
    assert learned(relative, labels, schema).run(relative[5]).records[0]["picture"] == f"{SITE}img/5.jpg"


def dated(days):
    shown = [shop.shown(PRODUCTS[n % 12]) | {"title": f"Tea {n}", "added": day} for n, day in enumerate(days)]
    return [shop.page(f"{SITE}{n:03}", texts) for n, texts in enumerate(shown)], shown[:3]


def test_an_order_that_nothing_proves_is_doubted_until_a_label_or_a_late_page_does(schema):
    pages, labels = dated(f"0{n % 5 + 1}/0{n % 3 + 6}/2025" for n in range(60))
    wrapper = learned(pages, labels, schema, listener := Listener())
    assert ["may be 2025-" in one for one in listener.problems] == [True]
    first = next(induce.extract(wrapper, pages, doubts=True))
    assert first.records[0]["added"] == "01/06/2025" and "may be" in first.doubts["added"]
    assert "<added>" not in "".join(formatted([first], wrapper.schema.record, Format.XML))

    late = shop.page(f"{SITE}late", labels[0] | {"added": "06/30/2025"})
    assert next(induce.extract(wrapper, [*pages, late])).records[0]["added"] == "2025-01-06"
    taught = learned(pages, [labels[0] | {"added": "2025-06-01"}, *labels[1:]], schema)
    assert taught.run(pages[1]).records[0]["added"] == "2025-07-02"


def test_a_label_that_is_written_as_its_page_has_it_proves_no_decimal_mark(schema):
    shown = [shop.shown(product) | {"price": f"{n + 1}.250 €", "stock": "7"} for n, product in enumerate(PRODUCTS)]
    pages = [shop.page(f"{SITE}{n}", texts) for n, texts in enumerate(shown)]
    wrapper = learned(pages, [one | {"price": one["price"][:-2]} for one in shown[:3]], schema, Listener())
    assert "may be 5.25" in wrapper.run(pages[4]).problems[0]


def test_a_site_that_contradicts_itself_settles_nothing(schema):
    pages, labels = dated(["25/06/2025", "06/25/2025", "01/02/2025", "14/03/2025"])
    found = list(induce.extract(learned(pages, labels, schema, Listener()), pages, doubts=True))
    assert [one.records[0]["added"] for one in found] == ["2025-06-25", "2025-06-25", "01/02/2025", "2025-03-14"]
    assert "may be" in found[2].doubts["added"]


@pytest.mark.parametrize(
    ("other", "price", "wanted"),
    [
        ("<i>2,5 kg</i>", "1.234 €", 1234),
        ("<i>2.5 kg</i>", "1.234 €", 1.234),
        ('<meta content="2.5">', "1.234 €", "1.234 €"),
        ("", "$1,234", 1234),
        ("", "1,234 €", "1,234 €"),
    ],
)
def test_another_visible_field_settles_the_decimal_mark(other, price, wanted):
    rules = [
        pattern("<p>(.*?)</p>", data("price", attributes='type="decimal"')),
        pattern("<i>(.*?)</i>", data("weight", attributes='type="decimal"')),
        pattern('content="(.*?)"', data("rating", attributes='type="decimal" attribute="true"')),
    ]
    page = induce.Page("a", f"<p>{price}</p>{other}")
    assert next(induce.extract(patml(data("r", "".join(rules))), [page], doubts=True)).records[0]["price"] == wanted


def test_xml_leaves_out_a_record_whose_required_value_is_unreadable_and_says_so():
    wrapper = one_value('type="decimal" required="true"')
    found = [wrapper.run(f"<p>{text}</p>") for text in ("Call us", "0.00001")]
    xml = "".join(formatted(found, wrapper.schema.record, Format.XML))
    assert xml.count("<r>") == 1 and "<v>0.00001</v>" in xml
    assert "XML leaves out" in found[0].problems[0]


def test_xml_escapes_what_a_browser_allows_in_an_address_and_a_schema_does_not():
    wrapper = one_value('type="address"')
    xml = "".join(formatted([wrapper.run("<p>http://[::1]/5%?a[]=%20#b#c</p>")], wrapper.schema.record, Format.XML))
    assert "<v>http://[::1]/5%25?a%5B%5D=%20#b%23c</v>" in xml


def test_the_rules_of_one_field_share_a_type():
    with pytest.raises(WrapperError, match="one type or format here and another"):
        patml(data("r", data("v", attributes='type="day"') + data("v", attributes='type="decimal"')))


def test_a_schema_keeps_its_types_when_it_is_written(schema):
    again = parse_schema(to_xsd(load_schema(schema)), schema).record
    assert [field.type for field in again.children] == [None, "decimal", "integer", "day", "address"]


def test_a_repair_keeps_types_and_a_wrapper_with_none_still_gives_text(schema):
    pages = shop.pages(SITE)
    labels = [shop.shown(one) for one in PRODUCTS[:3]]
    redesigned = [
        induce.Page(one.name, one.source.replace('<dt>Preis</dt><dd class="price">', "<dt>Kosten</dt><dd><b>"))
        for one in pages
    ]
    for given, wanted in ((schema, PRODUCTS[4]), (None, shop.shown(PRODUCTS[4]))):
        old = learned(pages, labels, given)
        known = [{"page": one.page, "records": one.records} for one in induce.extract(old, pages)]
        assert old.run(redesigned[4]).records != [wanted]
        assert induce.repair(old, redesigned, known).run(redesigned[4]).records == [wanted]


@pytest.mark.slow
def test_learning_again_from_typed_output_keeps_a_format_that_was_set_by_hand(schema, tmp_path):
    pages, labels = dated(f"0{n % 5 + 1}/0{n % 3 + 6}/2025" for n in range(8))
    (tmp_path / "pages").mkdir()
    for n, page in enumerate(pages):
        (tmp_path / "pages" / f"{n}.html").write_text(f'<base href="{SITE}">{page.source}', "utf-8")
    wrapper, lines = tmp_path / "shop.patml", tmp_path / "labels.jsonl"
    lines.write_text(
        "".join(json.dumps({"page": f"{n}.html", "records": [one]}) + "\n" for n, one in enumerate(labels))
    )
    learn = ("learn", tmp_path / "pages", "--examples", lines, "--schema", schema, "-o", wrapper)
    assert "may be" in run(*learn).stderr
    wrapper.write_text(wrapper.read_text("utf-8").replace('type="day"', 'type="day" format="mdy"'), "utf-8")
    output = run("extract", wrapper, tmp_path / "pages", "--spans").stdout
    assert json.loads(output.splitlines()[1])["records"] == [PRODUCTS[1] | {"title": "Tea 1", "added": "2025-02-07"}]
    lines.write_text(output, "utf-8")
    assert "edited by hand: added" in run(*learn).stderr
    assert induce.load(wrapper).run(pages[4]).records[0]["price"] == PRODUCTS[4]["price"]

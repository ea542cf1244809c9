"""Kinds of fault in learning, each with the smallest site that shows it."""

import json

import pytest

import induce
from induce.errors import ExampleError
from induce.patml import Pattern
from induce.patml.nodes import walk
from tests.support.tiny_sites import DATES, DAYS, MANY, NAMES, OTHERS, PEOPLE, PLACES, TOWNS, Site

PAGES = range(8)


def is_read_exactly(pages, labelled=3, shown=None):
    site = Site(pages, labelled)
    wrapper = site.learn(shown)
    assert site.read(wrapper) == site.truth
    return " ".join(one.text for node in walk(wrapper.nodes) if isinstance(node, Pattern) for one in node.alternatives)


def test_a_page_in_another_layout_is_of_the_kind_if_the_rules_work_there():
    def page(n):
        card = f'<div class="card"><h2 class="who">{NAMES[n]}</h2><p class="town">{TOWNS[n]}</p></div>'
        frame = "wide" if n > 5 else "narrow"
        return (
            f'<div id="row-{n}" class="{frame}">'
            + "".join(f'<hr class="{frame}-{one}">' for one in "abcdefghij")
            + card
        )

    index = ("<h2>Everyone</h2><ul><li>A</li></ul>", [])
    is_read_exactly([*((page(n), {"who": NAMES[n], "town": TOWNS[n]}) for n in PAGES), index])


def test_a_missing_caption_is_a_missing_value_though_another_stands_in_its_place():
    def page(n):
        return f"<h1>{PEOPLE[n]}</h1><p><b>{'Married' if n < 4 else 'Buried'}:</b> <i>{DAYS[n]}</i></p>"

    is_read_exactly([(page(n), {"who": PEOPLE[n]} | ({"married": DAYS[n]} if n < 4 else {})) for n in range(12)])


def test_a_lone_parent_is_not_both():
    def parents(n):
        both = {"father": PEOPLE[n], "mother": OTHERS[n % 8]}
        return {role: name for at, (role, name) in enumerate(both.items()) if n < 6 or n % 3 != at}

    def page(n):
        cells = (
            f"<td>{f'<a>{parents(n)[role]}</a>' if role in parents(n) else ''}</td>" for role in ("father", "mother")
        )
        return f"<table><tr>{''.join(cells)}</tr></table>"

    is_read_exactly([(page(n), parents(n)) for n in MANY])


def test_three_labelled_items_teach_a_list_of_any_length():
    lists = [NAMES[: 3 if n < 3 else n] for n in PAGES]
    is_read_exactly(
        [(f"<div>{''.join(f'<p>{one}</p>' for one in own)}</div>", {"guests": own}) for own in lists], shown=3
    )


def test_a_vouchers_code_is_no_anchor():
    def page(n):
        return f"<p>Use SAVE{n}X{n}Q</p><p><b>{n + 10}.50</b></p>"

    assert "SAVE" not in is_read_exactly([(page(n), {"price": f"{n + 10}.50"}) for n in PAGES], labelled=1, shown=1)


def test_one_field_may_have_several_headers():
    def page(n):
        order = slice(None, None, -1 if n % 2 else 1)
        rows = [("Name", "Age in years" if n > 3 else "Age", "Folio"), *((NAMES[at], 20 + at, at) for at in (n, n - 1))]
        return "<table>" + "".join("<tr>" + "".join(f"<td>{one}" for one in row[order]) for row in rows) + "</table>"

    is_read_exactly([(page(n), [{"who": NAMES[at], "age": str(20 + at)} for at in (n, n - 1)]) for n in PAGES])


def test_the_marked_copy_is_the_one_that_is_read():
    def page(n):
        return f'<h1>{NAMES[n]}</h1><div class="foot"><i>{NAMES[n] if n < 3 else OTHERS[n]}</i></div>'

    site = Site([(page(n), {"who": NAMES[n] if n < 3 else OTHERS[n]}) for n in PAGES])
    for example, own in zip(site.examples, site.pages, strict=False):
        start = own.source.index("<i>") + 3
        example["spans"] = [{"who": [start, own.source.index("</i>")]}]
    assert site.read(site.learn()) == site.truth


def test_labelling_a_vague_date_keeps_the_plain_ones():
    dates = [*DATES[:2], "about 1810", *DATES[3:]]

    def page(n):
        return f"<p>{NAMES[n]} was born {'on ' * (n != 2)}{dates[n]} in {TOWNS[n]}.</p>"

    is_read_exactly([(page(n), {"date": dates[n], "place": TOWNS[n]}) for n in PAGES])


def test_a_place_whose_date_is_missing_is_no_date():
    events = [({"date": DAYS[n]} if n < 20 else {}) | {"place": f"{PLACES[n]}, Kent, England"} for n in MANY]
    is_read_exactly([(f"<p>Born: {', '.join(one.values())}</p>", {"birth": one}) for one in events], shown=20)


def test_a_number_that_lost_its_last_zero_teaches_the_whole_number():
    site = Site(
        [
            (f"<p>Price: ${n + 10}.{(50, 25, 99)[n % 3]}</p>", {"price": f"{n + 10}.{(50, 25, 99)[n % 3]}"})
            for n in PAGES
        ],
        1,
    )
    site.examples[0]["records"] = [{"price": 10.5}]
    assert site.read(site.learn()) == site.truth


def test_the_record_is_read_from_the_json_object_that_holds_most_of_it():
    def page(n):
        about = {"@type": "WebPage", "name": NAMES[n] if n < 1 else f"About {NAMES[n]}"}
        person = {"@type": "Person", "name": NAMES[n], "town": TOWNS[n], "born": DATES[n]}
        return f"<script>{json.dumps({'@graph': [about, person]})}</script>"

    is_read_exactly([(page(n), {"who": NAMES[n], "town": TOWNS[n], "born": DATES[n]}) for n in PAGES], 1, shown=1)


def test_curly_quotes_are_forgiven_around_a_label_and_in_it(tmp_path):
    site = Site([(f'<h1>{NAMES[n]}, "the Elder"</h1>', {"who": f'{NAMES[n]}, "the Elder"'}) for n in PAGES])
    (examples := tmp_path / "labels.jsonl").write_text(
        "".join(f"{{“page”: “{n}.html”, “records”: [{{“who”: “{NAMES[n]}, “the Elder””}}]}}\n" for n in range(2)),
        "utf-8",
    )
    assert site.read(induce.learn(site.pages, examples)) == site.truth


def test_one_run_reports_every_bad_label():
    site = Site(
        [(f"<h1>{NAMES[n]}</h1><p>{TOWNS[n]}</p>", {"who": f"Nobody {n}", "town": f"Nowhere {n}"}) for n in PAGES]
    )
    with pytest.raises(ExampleError) as raised:
        site.learn()
    assert [f"{value} {n}" in str(raised.value) for value in ("Nobody", "Nowhere") for n in range(3)] == [True] * 6


def test_rows_with_no_end_tags_are_all_read():
    def page(n):
        return "<table>" + "".join(f"<tr><td>{PEOPLE[at]}<td>{PLACES[at]}" for at in range(n, 2 * n + 3)) + "</table>"

    is_read_exactly([(page(n), [{"who": PEOPLE[at], "town": PLACES[at]} for at in range(n, 2 * n + 3)]) for n in PAGES])

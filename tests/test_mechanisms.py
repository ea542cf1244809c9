"""Each of the learner's mechanisms has a tiny site that is read exactly with it, and wrongly without it."""

import json

import pytest

import induce
from tests.support.mechanisms import without
from tests.support.tiny_sites import DATES, DAYS, MANY, NAMES, OTHERS, PEOPLE, PLACES, TOWNS, Site

SITES = {}
PAGES = range(6)


def needs(*mechanisms, labelled=3, shown=None):
    """Registers a function that gives a site's pages. With `shown`, the later pages are new to the wrapper."""

    def register(pages):
        SITES.update(dict.fromkeys(mechanisms, (pages, labelled, shown)))
        return pages

    return register


def rows(*pairs):
    return "<table>" + "".join(f"<tr><td>{caption}</td><td>{value}</td></tr>" for caption, value in pairs) + "</table>"


def filler(count, tag="p"):
    return "".join(f"<{tag}>{17 * number + 40 * count}</{tag}>" for number in range(count))


def among(n, pair):
    """A row at a different position on each page."""
    others = [(caption, OTHERS[(n + at) % 8]) for at, caption in enumerate(("Witness", "Clerk", "Rector", "Warden"))]
    return rows(*others[: n % 5], pair, *others[n % 5 :])


@needs("captions")
def rows_that_move():
    return [(among(n, ("Bride", NAMES[n])), {"who": NAMES[n]}) for n in PAGES]


@needs("near spellings")
def a_caption_with_grammatical_gender():
    return [(among(n, ("Nacida:" if n > 2 else "Nacido:", NAMES[n])), {"who": NAMES[n]}) for n in PAGES]


@needs("counted captions", shown=6)
def a_caption_that_gains_a_count():
    def page(n):
        return rows(("Family name", OTHERS[n])) * (n % 2) + among(
            n, (f"Family {n - 2}" if n > 3 else "Family", NAMES[n])
        )

    return [(page(n), {"who": NAMES[n]}) for n in range(8)]


@needs("fixed numbers")
def captions_that_differ_in_their_number():
    def page(n):
        both = [("ISBN-10", f"10{n}7"), ("ISBN-13", f"13{n}9")]
        return rows(*(both[::-1] if n in (1, 4) else both))

    return [(page(n), {"code": f"13{n}9"}) for n in PAGES]


@needs("rare captions", shown=6)
def a_caption_on_one_page_only():
    def page(n):
        pairs = [(caption, OTHERS[(n + at) % 8]) for at, caption in enumerate(("Witness", "Clerk", "Rector", "Warden"))]
        pairs.insert(n % 5, ("Godmother" if n in (0, 6) else "Sexton", NAMES[n]))
        return f"<h1>{TOWNS[n]}</h1>" + "".join(f"<dt>{caption}</dt><dd>{value}</dd>" for caption, value in pairs)

    return [(page(n), {"town": TOWNS[n]} | ({"who": NAMES[n]} if n in (0, 6) else {})) for n in range(8)]


@needs("words")
def a_clause_in_prose():
    def page(n):
        verbs = ["worked", "preached"]
        clauses = [f"{verb} {DATES[n - at]} in {TOWNS[n - at]}" for at, verb in enumerate(verbs, 1)]
        clauses.insert(n % 3, f"died {DATES[n]} in {TOWNS[n]}")
        return f"<p>{NAMES[n]} {', '.join(clauses)}, aged {40 + n}.</p>"

    return [(page(n), {"town": TOWNS[n]}) for n in PAGES]


@needs("comments")
def a_comment_before_the_value():
    return [(f"{filler(n)}<!-- who --><p>{11 * n + 5}</p>{filler(5 - n)}", {"code": str(11 * n + 5)}) for n in PAGES]


@needs("tags just before")
def an_icon_before_the_value():
    return [(f"{filler(n)}<img><p>{11 * n + 5}</p>{filler(5 - n)}", {"code": str(11 * n + 5)}) for n in PAGES]


@needs("named tags before")
def a_named_element_well_before_the_value():
    def page(n):
        before = f"{filler(n % 3)}{filler(4, 'div')}<p>{n}</p>" * (n % 2 + 1)
        return f'{before}<a id="totals"></a>{filler(3 + n, "div")}<p>{11 * n + 5}</p>{before}{filler(5 - n)}'

    return [(page(n), {"code": str(11 * n + 5)}) for n in PAGES]


@needs("positions")
def cells_with_nothing_to_tell_them_apart():
    cells = [[str(100 * n + 7 * at) for at in range(9)] for n in PAGES]
    return [("".join(f"<p>{cell}</p>" for cell in own), {"code": own[6]}) for own in cells]


@needs("anchors after")
def a_list_that_ends_at_a_caption():
    def page(n):
        own, others = ("".join(f"<p>{name}</p>" for name in names) for names in (NAMES[n : n + 2 + n % 2], OTHERS[n:]))
        return f"{own}<p>Absent:</p>{others}"

    return [(page(n), {"guests": NAMES[n : n + 2 + n % 2]}) for n in range(5)]


@needs("attributes")
def a_part_of_an_address():
    return [(f'<img src="/photos/{n + 10}/full.jpg">', {"photo": str(n + 10)}) for n in PAGES]


@needs("whole units")
def a_value_in_a_script():
    return [(f'<script>var page = {{"who": "{NAMES[n]}"}};</script>', {"who": NAMES[n]}) for n in PAGES]


@needs("items in JSON")
def a_list_in_a_script():
    lists = [NAMES[: 2 + n] for n in PAGES]
    return [(f"<script>var page = {json.dumps({'guests': own})};</script>", {"guests": own}) for own in lists]


@needs("exceptions")
def adverts_among_the_items():
    def page(n):
        items = [f"<li><b>{name}</b></li>" for name in NAMES[n : n + 3]]
        items.insert(n % 3, f"<li><b>{OTHERS[n]}</b><i>Promoted</i></li>")
        return f"<ul>{''.join(items)}</ul>"

    return [(page(n), {"guests": NAMES[n : n + 3]}) for n in PAGES]


@needs("forms")
def a_value_with_no_caption_and_no_steady_place():
    def page(n):
        lines = [NAMES[n], f"{n + 1}", TOWNS[n], f"{n + 1}0 {n}4", OTHERS[n - 1]]
        lines.insert((3 * n + 1) % 5, f"{n + 10} {PLACES[n + 8]}")
        return "".join(f"<p>{line}</p>" for line in lines)

    return [(page(n), {"street": f"{n + 10} {PLACES[n + 8]}"}) for n in PAGES]


@needs("carried values")
def a_heading_over_several_items():
    def page(n):
        return "".join(f"<h2>{TOWNS[n + at]}</h2><p>{NAMES[n + at]}</p><p>{OTHERS[n + at]}</p>" for at in (0, 1))

    def people(n):
        return [{"town": TOWNS[n + at], "who": names[n + at]} for at in (0, 1) for names in (NAMES, OTHERS)]

    return [(page(n), people(n)) for n in PAGES]


@needs("passages")
def paragraphs_with_an_advert_between():
    def texts(n):
        return f"{NAMES[n]} was born at {TOWNS[n]}.", f"{OTHERS[n]} was the witness."

    return [("<p>{}</p><div>Buy now</div><p>{}</p>".format(*texts(n)), {"body": " ".join(texts(n))}) for n in PAGES]


@needs("start cuts")
def a_mark_before_the_value():
    return [(f"<h1>{OTHERS[n]} ~ {NAMES[n]}</h1>", {"who": NAMES[n]}) for n in PAGES]


@needs("end cuts")
def a_mark_after_the_value():
    return [(f"<h1>{NAMES[n]} ~ {OTHERS[n]}</h1>", {"who": NAMES[n]}) for n in PAGES]


@needs("whole texts")
def the_text_before_a_tag():
    def page(n):
        tag, ending = ("b", "i", "u", "s", "em", "tt")[n], filler(n % 3, "b")
        return f"<div>{filler(1 + n % 2, 'q')}<{tag}>{OTHERS[n]}</{tag}>{NAMES[n]}<sup>{n}</sup>{ending}</div>"

    return [(page(n), {"who": NAMES[n]}) for n in PAGES]


@needs("sequences")
def items_that_open_with_two_tags():
    def page(n):
        return "".join(
            f"<p><b>{name}</b></p>{'<p><i>x</i> <b>y</b></p>' * (at % 2)}<p>{TOWNS[n + at]}</p>"
            for at, name in enumerate(NAMES[n : n + 3])
        )

    return [(page(n), [{"who": NAMES[n + at], "town": TOWNS[n + at]} for at in range(3)]) for n in PAGES]


@needs("separators")
def items_between_semicolons():
    return [(f"<p>{'; '.join(NAMES[n : n + 2 + n % 2])}</p>", {"guests": NAMES[n : n + 2 + n % 2]}) for n in PAGES]


@needs("gate", shown=8)
def an_index_with_a_heading_too():
    people = [(f"<h1>{name}</h1><p>Notes on this person</p>", {"who": name}) for name in NAMES]
    return [*people, ("<h1>All People</h1><ul><li><a>A</a></li></ul>", [])]


def names_that_later_gain(ending):
    return [(f"<p><b>Bride:</b> {PEOPLE[n]}{ending.format(n) * (n > 11)}</p>", {"who": PEOPLE[n]}) for n in MANY]


@needs("asides", labelled=8)
def a_footnote_after_some_names():
    return names_that_later_gain(" [{}]")


@needs("alternatives", labelled=5)
def a_layout_for_each_of_two_kinds_of_event():
    def page(n):
        own = among(n, ("Bride", NAMES[n])) if n % 2 else f'{among(n, ("Sexton", OTHERS[n]))}<p id="who">{NAMES[n]}</p>'
        return f"<p>{OTHERS[n - 1]}</p>{own}<p>{OTHERS[n - 2]}</p>"

    return [(page(n), {"who": NAMES[n]}) for n in range(8)]


@needs("later rounds", labelled=1)
def one_odd_item_among_many():
    # The odd item is like the others in its first tags and in its value, so no first sample has it.
    def item(n):
        return f"<li><b>{n}</b> <u>a</u> <u>b</u> <i>{PLACES[n % 24]}{' ~ Old' * (n == 101)}</i></li>"

    return [("".join(map(item, range(200))), [{"number": str(n), "town": PLACES[n % 24]} for n in range(200)])]


def events(*named):
    cells = (
        f"<tr><th>{name}</th><td>{event.get('date', '')}</td><td>{event.get('place', '')}</td></tr>"
        for name, event in named
    )
    return f"<table>{''.join(cells)}</table>"


@needs("pooled groups")
def a_place_that_only_births_show_in_the_labels():
    def person(n):
        return {
            "birth": {"date": DATES[n], "place": TOWNS[n]},
            "death": {"date": DATES[n - 1]} | ({"place": TOWNS[n - 1]} if n > 2 else {}),
        }

    return [(events(("Born", person(n)["birth"]), ("Died", person(n)["death"])), person(n)) for n in PAGES]


@needs("separate values")
def values_in_three_unlike_places():
    def page(n):
        alias = f"<div>Alias: {OTHERS[n]}; {TOWNS[n]}</div>{filler(n + 1, 'div')}"
        return (
            f'{filler(2, "h1")}<h1 id="who">{NAMES[n]}</h1>{filler(n + 1)}{alias}{among(n, ("Called", PEOPLE[n + 9]))}'
        )

    return [(page(n), {"names": [NAMES[n], OTHERS[n], PEOPLE[n + 9]]}) for n in PAGES]


@needs("short lists")
def lists_of_one_in_the_labels():
    lists = [NAMES[n : n + (1 if n < 3 else 3)] for n in PAGES]
    return [
        (f"<ul>{''.join(f'<li>{name}</li>' for name in own)}</ul>", [{"who": name} for name in own]) for own in lists
    ]


@needs("moving columns")
def columns_that_change_places():
    def row(n, tag, *cells):
        return (
            f'<tr class="{tag}">' + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells[:: -1 if n > 2 else 1]) + "</tr>"
        )

    def page(n):
        body = "".join(row(n, "td", NAMES[at], at, OTHERS[at]) for at in range(n, n + 3))
        return f"<table>{row(n, 'th', 'Name', 'Folio', 'Witness')}{body}</table>"

    return [(page(n), [{"who": NAMES[n + at], "witness": OTHERS[n + at]} for at in range(3)]) for n in PAGES]


@needs("joins")
def items_that_stand_in_two_lists():
    def page(n):
        dates = "".join(f"<li><b>{NAMES[at]}</b> <i>{DATES[at]}</i></li>" for at in range(n, n + 3))
        towns = "".join(f"<p><u>{NAMES[at]}</u> <s>{TOWNS[at]}</s></p>" for at in range(n, n + 3))
        return f"<ul>{dates}</ul><div>{towns}</div>"

    wives = [[{"who": NAMES[at], "date": DATES[at], "town": TOWNS[at]} for at in range(n, n + 3)] for n in PAGES]
    return [(page(n), {"wives": wives[n]}) for n in PAGES]


@needs("shared cells")
def a_place_with_no_date_in_any_script():
    dates, places = [*DATES[:4], ""], ["Тула, Россия", "Łódź, Śląsk", "", "Visby, Öland", "Орёл, Русь"]

    def page(n):
        place = f'<td class="place">{places[n]}</td>' * bool(dates[n] and places[n])
        cells = f'<td>{NAMES[n]}</td><td class="date">{dates[n] or places[n]}</td>{place}<td>{OTHERS[n]}</td>'
        return f"<table><tr>{cells}</tr></table>"

    events = [{"date": date, "place": place} for date, place in zip(dates, places, strict=True)]
    return [(page(n), {name: value for name, value in events[n].items() if value}) for n in range(5)]


@needs("shared cleaning", shown=5)
def a_footnote_that_only_one_field_shows_so_far():
    def page(n):
        return f"<h1>{NAMES[n]} [{n}]</h1><h2>{OTHERS[n].split()[0]} {NAMES[n].split()[1]}{' [2]' * (n > 4)}</h2>"

    return [(page(n), {"who": NAMES[n], "father": f"{OTHERS[n].split()[0]} {NAMES[n].split()[1]}"}) for n in PAGES]


def long_list(count, odd=lambda number, item: item, ending=""):
    items = (odd(number, f"<li><b>Item{number}</b> <i>{number + 7}</i></li>") for number in range(count))
    return [(f"<ul>{''.join(items)}</ul>{ending}", [{"name": f"Item{n}", "price": str(n + 7)} for n in range(count)])]


@needs("whole long lists", labelled=1)
def a_like_list_after_a_long_one():
    return long_list(260, ending="<h2>Also</h2><ol><li><b>Other</b> <i>3</i></li></ol>")


@needs("rare items", labelled=1)
def one_odd_item_in_a_very_long_list():
    return long_list(2100, lambda number, item: "<li><u>1508</u> <b>Item1501</b></li>" if number == 1501 else item)


class Mislabelled(list):
    """Pages of which the last example has this in place of its true record."""

    def __init__(self, pages, record):
        super().__init__(pages)
        self.record = record


@needs("slips", labelled=4)
def one_label_left_out():
    def page(n):
        return f"<h1>{TOWNS[n]}</h1>{'<hr>' * (n < 3)}{among(0, ('Bride:', NAMES[n]))}"

    return Mislabelled([(page(n), {"town": TOWNS[n], "who": NAMES[n]}) for n in PAGES], {"town": TOWNS[3]})


@needs("forgotten lists", labelled=4)
def one_list_left_unlabelled():
    def page(n):
        guests = "".join(f"<li>{name}</li>" for name in NAMES[n : n + 2])
        return f"<h1>{TOWNS[n]}</h1>{'<hr>' * (n < 3)}<ul>{guests}</ul>"

    return Mislabelled([(page(n), {"town": TOWNS[n], "guests": NAMES[n : n + 2]}) for n in PAGES], {"town": TOWNS[3]})


@needs("field names")
def two_captions_that_agree_in_the_labels():
    return [
        (
            rows(("Итого:", 100 + n + 40 * (n > 2)), ("Цена:", 100 + n), ("Вес:", 100 + n + 50 * (n > 2))),
            {"цена": str(100 + n)},
        )
        for n in PAGES
    ]


@needs("claimed items")
def a_value_that_the_items_of_a_list_have_too():
    def page(n):
        own = f"<p>Born: <i>{DAYS[n]}</i></p>" * (n < 12)
        kin = "".join(f"<p><b>{PEOPLE[at]}</b> Born: <i>{DAYS[at - 3]}</i></p>" for at in (n, n - 1))
        return f"<h1>{PLACES[n]}</h1>{own}<h2>Kin</h2>{kin}"

    kin = [[{"who": PEOPLE[at], "when": DAYS[at - 3]} for at in (n, n - 1)] for n in MANY]
    return [(page(n), {"kin": kin[n]} | ({"born": DAYS[n]} if n < 12 else {})) for n in MANY]


@needs("other splits")
def items_whose_field_is_told_by_what_stands_before_them():
    def people(n):
        return [{("bride", "groom")[at % 3 % 2]: NAMES[at]} for at in range(n, n + 3)]

    def item(role, name):
        return f'<li class="entry"><b>{role}:</b><u>one</u>{"<hr>" * 400}<span class="person">{name}</span></li>'

    return [("".join(item(*pair) for one in people(n) for pair in one.items()), people(n)) for n in PAGES]


def is_read_exactly(pages, labelled, shown):
    site = Site(given := pages(), labelled)
    if isinstance(given, Mislabelled):
        site.examples[-1]["records"] = [given.record]
    return site.read(site.learn(shown)) == site.truth


@pytest.mark.parametrize("mechanism", SITES)
def test_a_site_is_read_exactly_only_with_its_mechanism(mechanism):
    assert is_read_exactly(*SITES[mechanism])
    with without(mechanism):
        try:
            assert not is_read_exactly(*SITES[mechanism])
        except induce.InduceError as error:
            assert "no rule fits" in str(error)

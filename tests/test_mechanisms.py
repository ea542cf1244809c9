"""Each of the learner's mechanisms has a tiny site that is read exactly with it, and wrongly without it."""

import pytest

import induce
from tests.support.mechanisms import SWITCHES, without
from tests.support.tiny_sites import DATES, NAMES, OTHERS, TOWNS, Site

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


@needs("captions that take turns")
def four_fields_of_two_captions_each():
    # A rule has at most four alternatives, and these are two captions in each of three kinds of element.
    def page(n):
        caption, tag = ("Husband", "Wife")[n % 2], ("b", "i", "u")[n % 3]
        return among(n, (caption, f"<{tag}>{NAMES[n]}</{tag}> <s>{OTHERS[n]}</s>"))

    return [(page(n), {"who": NAMES[n]}) for n in range(8)]


@needs("near spellings")
def a_caption_with_grammatical_gender():
    return [(among(n, ("Nacida:" if n > 2 else "Nacido:", NAMES[n])), {"who": NAMES[n]}) for n in PAGES]


@needs("counted captions")
def a_caption_that_gains_a_count():
    return [(among(n, ("Family 2" if n > 3 else "Family", NAMES[n])), {"who": NAMES[n]}) for n in PAGES]


@needs("fixed numbers")
def captions_that_differ_in_their_number():
    def page(n):
        both = [("ISBN-10", f"10{n}7"), ("ISBN-13", f"13{n}9")]
        return rows(*(both[::-1] if n in (1, 4) else both))

    return [(page(n), {"code": f"13{n}9"}) for n in PAGES]


@needs("rare captions")
def a_caption_on_one_page_only():
    def page(n):
        pairs = [(caption, OTHERS[(n + at) % 8]) for at, caption in enumerate(("Witness", "Clerk", "Rector", "Warden"))]
        pairs.insert(1 if n == 0 else 3, ("Godmother", NAMES[n])) if n in (0, 6) else None
        pairs.insert(1, ("Sexton", NAMES[n])) if n == 7 else None
        return f"<h1>{TOWNS[n]}</h1>" + "".join(f"<dt>{caption}</dt><dd>{value}</dd>" for caption, value in pairs)

    return [(page(n), {"town": TOWNS[n]} | ({"who": NAMES[n]} if n in (0, 6) else {})) for n in range(8)]


@needs("stray captions", shown=6)
def a_menu_before_the_value():
    def page(n):
        menu = f'<nav><a href="/">{"Start" if n > 5 else "Home"}</a></nav>'
        return f"{menu}<p>{NAMES[n]}</p><p>{OTHERS[n]}</p>"

    return [(page(n), {"who": NAMES[n]}) for n in range(8)]


@needs("words")
def a_clause_in_prose():
    def page(n):
        clauses = [f"worked in {TOWNS[n - 1]}", f"preached in {TOWNS[n - 2]}"]
        clauses.insert(n % 3, f"died {NAMES[n].split()[1]} Farm in {TOWNS[n]}")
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
        return f'{filler(n)}<a id="totals"></a>{filler(3 + n, "div")}<p>{11 * n + 5}</p>{filler(5 - n)}'

    return [(page(n), {"code": str(11 * n + 5)}) for n in PAGES]


@needs("positions")
def cells_with_nothing_to_tell_them_apart():
    cells = [[str(100 * n + 7 * at) for at in range(9)] for n in PAGES]
    return [("".join(f"<p>{cell}</p>" for cell in own), {"code": own[6]}) for own in cells]


@needs("anchors after")
def a_list_that_ends_at_a_heading():
    def page(n):
        own, others = ("".join(f"<p>{name}</p>" for name in names) for names in (NAMES[n : n + 2 + n % 2], OTHERS[n:]))
        return f"{own}<h2>{TOWNS[n]}</h2>{others}"

    return [(page(n), {"guests": NAMES[n : n + 2 + n % 2]}) for n in range(5)]


@needs("attributes")
def an_address():
    return [(f'<img src="/photos/{n}a.jpg">', {"photo": f"/photos/{n}a.jpg"}) for n in PAGES]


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


@needs("gate")
def an_index_with_a_heading_too():
    people = [(f'<div id="person"><h1>{name}</h1></div>', {"who": name}) for name in NAMES]
    return [*people, ("<h1>All People</h1><ul><li><a>A</a></li></ul><form><input><select></select></form>", [])]


def after_a_caption(texts):
    return [(f"<p><b>Bride:</b> {text}</p>", {"who": name}) for text, name in zip(texts, NAMES, strict=False)]


@needs("guards")
def a_date_where_a_place_should_be():
    pages = [(f"<h1>{NAMES[n]}</h1><p>{TOWNS[n]}</p>", {"who": NAMES[n], "town": TOWNS[n]}) for n in range(5)]
    return pages + [(f"<h1>{NAMES[n]}</h1><p>{DATES[n]}</p>", {"who": NAMES[n]}) for n in range(5, 8)]


@needs("trims")
def a_dagger_after_some_names():
    return after_a_caption(NAMES[:4] + [f"{name} *" for name in NAMES[4:]])


@needs("asides")
def a_footnote_after_some_names():
    return after_a_caption(NAMES[:4] + [f"{name} [{len(name)}]" for name in NAMES[4:]])


@needs("leads")
def a_preposition_before_some_dates():
    return [(f"<p><b>Born:</b> {'on ' * (n > 3)}{DATES[n]}</p>", {"born": DATES[n]}) for n in range(8)]


@needs("clauses")
def a_sentence_that_sometimes_goes_on():
    return after_a_caption(NAMES[:4] + [f"{name} of {TOWNS[n]}" for n, name in enumerate(NAMES[4:])])


@needs("alternatives", labelled=4)
def two_layouts():
    layouts = ('{1}<h1 id="who">{0}</h1>{1}', '{1}<div class="card">{0}</div>{1}')
    return [(layouts[n % 2].format(NAMES[n], filler(n, "div") + filler(n, "h1")), {"who": NAMES[n]}) for n in PAGES]


@needs("fallbacks")
def two_copies_of_which_either_may_lack():
    def page(n):
        return f"<h1>{NAMES[n]}</h1>" * (n not in (3, 4)) + f'<p id="who">{NAMES[n]}</p>' * (n not in (5, 6)) + "<hr>"

    return [(page(n), {"who": NAMES[n]}) for n in range(8)]


@needs("limits")
def a_relative_with_the_same_caption():
    def page(n):
        own = f"<p><b>Died:</b> {DATES[n]}</p>" * (n < 4)
        return f'<h1>{NAMES[n]}</h1>{own}<h2>Father</h2><div class="kin"><p><b>Died:</b> {DATES[n - 1]}</p></div>'

    return [(page(n), {"who": NAMES[n]} | ({"died": DATES[n]} if n < 4 else {})) for n in range(8)]


@needs("later rounds", labelled=1)
def one_odd_item_among_many():
    towns = [f"{TOWNS[n % 8]}{'abcdefghij'[n % 10]}{'xyz'[n % 3]}" for n in range(60)]
    items = (f"<li><b>{n}</b> <i>{town}{' ~ Old' * (n == 31)}</i></li>" for n, town in enumerate(towns))
    return [("".join(items), [{"number": str(n), "town": town} for n, town in enumerate(towns)])]


@needs("known cuts")
def a_mark_that_only_one_field_shows_in_the_labels():
    def page(n):
        wedding = f"{DATES[n - 1]}{' ~ ' + TOWNS[n - 1] if n > 2 else ''}"
        return f"<ul><li>{DATES[n]} ~ {TOWNS[n]}</li><li>{DATES[n - 2]} ~ {TOWNS[n - 2]}</li></ul><h2>{wedding}</h2>"

    return [(page(n), {"moves": [{"date": DATES[n]}, {"date": DATES[n - 2]}], "date": DATES[n - 1]}) for n in PAGES]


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
def two_values_in_unlike_places():
    return [
        (f"<h1>{NAMES[n]}</h1>{filler(2)}<div>{TOWNS[n]} <i>{OTHERS[n]}</i></div>", {"names": [NAMES[n], OTHERS[n]]})
        for n in PAGES
    ]


@needs("short lists")
def lists_of_one_in_the_labels():
    lists = [NAMES[n : n + (1 if n < 3 else 3)] for n in PAGES]
    return [
        (f"<ul>{''.join(f'<li>{name}</li>' for name in own)}</ul>", [{"who": name} for name in own]) for own in lists
    ]


@needs("moving columns")
def columns_that_change_places():
    def page(n):
        headers = ["Name", "Witness"][:: -1 if n > 2 else 1]
        lines = [[NAMES[n + at], OTHERS[n + at]][:: -1 if n > 2 else 1] for at in range(3)]
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line)}<td>1</td></tr>" for line in lines)
        return f"<table><tr>{''.join(f'<th>{one}</th>' for one in headers)}<th>Folio</th></tr>{body}</table>"

    return [(page(n), [{"who": NAMES[n + at], "witness": OTHERS[n + at]} for at in range(3)]) for n in PAGES]


@needs("joins")
def items_that_stand_in_two_lists():
    def page(n):
        dates = "".join(f"<li><b>{NAMES[at]}</b> <i>{DATES[at]}</i></li>" for at in range(n, n + 3))
        towns = "".join(f"<p><u>{NAMES[at]}</u> <s>{TOWNS[at]}</s></p>" for at in range(n, n + 3))
        return f"<ul>{dates}</ul><div>{towns}</div>"

    wives = [[{"who": NAMES[at], "date": DATES[at], "town": TOWNS[at]} for at in range(n, n + 3)] for n in PAGES]
    return [(page(n), {"wives": wives[n]}) for n in PAGES]


def a_place_alone_in_the_dates_cell(places):
    def page(n):
        date = f"<td>{DATES[n]}</td>" * (n < 4)
        return f"<table><tr><th>Born</th>{date}<td>{places[n]}</td></tr></table>"

    return [(page(n), ({"date": DATES[n]} if n < 4 else {}) | {"place": places[n]}) for n in range(5)]


@needs("shared cells")
def a_place_with_no_date_in_any_script():
    return a_place_alone_in_the_dates_cell(
        ["Тула, Россия", "Омск, Сибирь", "Łódź, Śląsk", "Visby, Öland", "Орёл, Русь"]
    )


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
    return long_list(
        2100, lambda number, item: item.replace("i>", "u>").replace("lu>", "li>") if number == 1501 else item
    )


class Mislabelled(list):
    """Pages of which the last example has this in place of its true record."""

    def __init__(self, pages, record):
        super().__init__(pages)
        self.record = record


@needs("slips", labelled=4)
def one_label_on_the_wrong_value():
    pages = [(rows(("Bride:", NAMES[n]), ("Witness:", OTHERS[n])), {"who": NAMES[n]}) for n in PAGES]
    return Mislabelled(pages, {"who": OTHERS[3]})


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


@needs("intruders")
def a_group_whose_last_field_may_lack():
    def page(n):
        town = f" <i>{TOWNS[n]}</i>" * (n < 3)
        return f'<div id="born"><p><b>{DATES[n]}</b>{town}</p><p>Clerk: <i>{TOWNS[n - 1]}</i></p></div>'

    return [(page(n), {"birth": {"date": DATES[n]} | ({"place": TOWNS[n]} if n < 3 else {})}) for n in PAGES]


@needs("claimed items")
def a_value_that_the_items_of_a_list_have_too():
    def page(n):
        own = f"<p><i>{DATES[n]}</i></p>" * (n < 4)
        return f"{own}<hr>" + "".join(f"<p><b>{NAMES[at]}</b><i>{DATES[at - 3]}</i></p>" for at in (n, n - 1))

    kin = [[{"who": NAMES[at], "when": DATES[at - 3]} for at in (n, n - 1)] for n in range(8)]
    return [(page(n), {"kin": kin[n]} | ({"born": DATES[n]} if n < 4 else {})) for n in range(8)]


@needs("neighbours")
def a_date_or_a_place_alone_in_their_line():
    def person(n):
        return ({"date": DATES[n]} if n not in (4, 5) else {}) | ({"place": TOWNS[n]} if n < 6 else {})

    return [(f"<p>Born: {', '.join(person(n).values())}</p>", person(n)) for n in range(8)]


@needs("known forms")
def dates_written_otherwise():
    dates = [*DATES[:3], "abt 1821", "bef 1790", "after 1800", "about 1777", "circa 1850"]
    return [(f"<p><b>Born:</b> {date}</p>", {"born": date}) for date in dates]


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


def test_every_mechanism_has_a_site():
    assert sorted(SITES) == sorted(SWITCHES)

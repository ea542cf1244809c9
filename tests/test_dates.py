import pytest

from induce.dates import Order, day_in, languages_shown, order_shown, settled_order

DAYS = {
    (2025, 7, 1): [
        "Tuesday, 1 July 2025",
        "Tue, 01 Jul 2025 10:00:00 +0200",
        "Tue Jul 1 10:00:00 UTC 2025",
        "Di., 1. Juli 2025 um 14:30 Uhr",
        "mar. 1 juil. 2025 à 10h30",
        "martes, 1º de julio de 2025",
        "July 1, 2025 at 3:15 p.m. EDT",
        "July 1st, 2025, 3pm",
        "the 1st of July, 2025",
        "2025-07-01T10:00:00.000Z",
        "2025-07-01T23:00:00-05:00",
        "2025-07-01+02:00",
        "2025/07/01",
        "2025.07.01",
        "2025. 7. 1.",
        "2025. július 1.",
        "2025年7月1日",
        "２０２５年７月１日(火) 10:00",
        "2025년 7월 1일",
        "1.7.2025",
        "01JUL2025",
        "1-Jul-2025",
    ],
    (1821, 3, 4): [
        "4 марта 1821 г.",
        "4-го марта 1821 года",
        "4 березня 1821 р.",
        "4 сакавіка 1821",
        "4 marca 1821 r.",
        "4. března 1821",
        "4. ožujka 1821. godine",
        "4. 3. 1821",
        "4 III 1821",
        "4.III.1821r.",
        "den 4:e mars 1821",
        "4. marts 1821",
        "4. maaliskuuta 1821",
        "4 Martii 1821",
        "1821, den 4de Maert",
        "1821, Zondag 4en Maart 1821",
    ],
    (1821, 11, 4): ["4. marraskuuta 1821", "4 листопада 1821", "4 listopada 1821 r.", "4 9bre 1821", "Novr 4, 1821"],
    (1821, 9, 0): ["Sept. 1821", "сент. 1821", "we wrześniu 1821", "IX 1821", "9/1821", "??.09.1821", "1821-09-00"],
    (1821, 6, 0): ["červen 1821", "lipanj 1821"],
    (1821, 7, 0): ["červenec 1821", "lipiec 1821"],
    (1810, 3, 0): ["1810-03", "Mar 1810"],
    (1821, 0, 0): ["1821", "1821 г.", "00.00.1821", "år 1821"],
}


@pytest.mark.parametrize(("written", "wanted"), [(one, day) for day, some in DAYS.items() for one in some])
def test_a_date_is_read(written, wanted):
    assert day_in(written) == (*wanted, "")


@pytest.mark.parametrize(
    "written",
    [
        *("4/3/1821", "4 3 1821", "1810-11", "4 Mar 21", "01/07/25", "25-07-01", "31 Feb 1821", "2025/13/01"),
        *("до 1821", "do 4 maja 1821", "4 March 1821 or so", "4-6 March 1821", "Mar 1821-22", "1821-", "/1821"),
        *("4 listopada 1821", "4 lip 1821", "jui 1821", "kol 1821", "x 1821", "990¹", "≈1821", "1821 10:30"),
        *("", "March", "4 March", "0000", "2025.07", "12345", "1821/23", "9" * 5000, "٢٠٢٥"),
    ],
    ids=lambda written: written[:20],
)
def test_what_is_not_one_certain_date_is_not_read(written):
    assert day_in(written) is None


@pytest.mark.parametrize(("written", "second"), [("1717/8", "18"), ("1626/1627", "27"), ("1699/00", "00")])
def test_a_dual_year(written, second):
    assert day_in(f"5 Feb {written}") == (int(written[:4]), 2, 5, second)


@pytest.mark.parametrize(("other", "month"), [("3 stycznia 1800", 11), ("3. siječnja 1800", 10)])
def test_the_other_dates_tell_the_language(other, month):
    assert day_in("4 listopada 1821", languages=languages_shown([other, "4 listopada 1821"])).month == month


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["4/3/1821", "25/12/2024"], Order.DAY_FIRST),
        (["4/3/1821", "Wed 12/25/2024 10:30"], Order.MONTH_FIRST),
        (["4/3/1821", "2024-12-25", "25 Dec 2024", "00/03/1821", "3/1821", "31/02/1821"], None),
        (["25/12/2024", "12/25/2024"], None),
    ],
)
def test_the_order_is_settled_by_dates_that_prove_it(dates, order):
    assert settled_order(dates) is order and order_shown("4/3/1821") is None


def test_an_order_is_obeyed():
    assert [day_in("4/3/1821", order)[1:3] for order in Order] == [(3, 4), (4, 3)]
    assert day_in("3/25/1821", Order.DAY_FIRST) is None

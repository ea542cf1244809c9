"""The words with which genealogists qualify a date, join two, or name another calendar."""

import re

from induce.dates import folded

_QUALIFIERS = {
    "ABT": "abt, about, c, ca, cca, cir, circ, circa, cirka, approx, approximately, around, vers, environ, env, um,"
    " etwa, gegen, ungefähr, cerca, hacia, aprox, alrededor, por volta, verso, intorno al, ong, ongeveer, omstreeks,"
    " omstr, omtrent, rond, omkring, omkr, omk, rundt, runt, ungefär, noin, körül, ok, około, kolem, okolo, asi, oko,"
    " okoli, přibližně, ок, около, примерно, приблизительно, близько, бл, приблизно, каля, око, ~, ≈, ±",
    "BEF": "bef, bfr, before, prior to, pre, ante, avant, av, vor, antes, prima, voor, vr, före, innan, før, fyrir,"
    " ennen, előtt, przed, před, prije, do, до, ранее, раньше, перед, раніше, преди, пре, да, <",
    "AFT": "aft, after, post, après, ap, nach, depois, após, después, dopo, na, efter, etter, eftir, jälkeen, után, po,"
    " poslije, posle, nakon, после, позже, позднее, після, пізніше, пасля, след, >",
    "EST": "est, estd, estimated, say, prob, probably, estimé, geschätzt, estimado, stimato, geschat, uppskattat,"
    " uppskattad, anslået, anslått, arviolta, szacunkowo, odhadem, оценочно, предположительно",
    "CAL": "cal, calc, calculated, calculé, berechnet, errechnet, calculado, calcolato, berekend, beräknat, beräknad,"
    " beregnet, laskettu, obliczone, wyliczone, vypočteno, вычислено",
    "FROM": "from, since, depuis, seit, desde, dal, vanaf, sinds, från, fra, frá, alkaen, od, с, от, з, від",
    "TO": "to, until, till, jusqu'en, jusqu'au, jusqu'à, bis, hasta, até, fino al, tot, til, asti, по",
}
QUALIFIERS = {word: tag for tag, words in _QUALIFIERS.items() for word in folded(words).split(", ")}


def _any_of(words: str) -> str:
    """An expression for whole words, each perhaps shortened with a dot, or for signs."""
    ordered = sorted(folded(words).split(", "), key=len, reverse=True)
    return "|".join(re.escape(word) + r"(?![^\W\d])\.?" * word[-1].isalpha() for word in ordered)


QUALIFIER = _any_of(", ".join(QUALIFIERS))
BETWEEN = _any_of(
    "bet, betw, btw, btwn, bt, between, entre, zwischen, zw, tra, fra, tussen, tus, mellan, mellem, mellom, milli,"
    " välillä, między, pomiędzy, mezi, medzi, između, med, между, меж, між, паміж, између"
)
FROM = _any_of(f"{_QUALIFIERS['FROM']}, de, du, von, vom, van, del, da")
AND = _any_of("and, &, et, und, y, e, en, och, og, ja, i, a, in, и, і, та")
TO = _any_of(f"{_QUALIFIERS['TO']}, through, thru, à, au, al, do, až, до")
OR = _any_of("or, ou, oder, o, of, eller, tai, lub, albo, nebo, ili, или, або")
QUARTER = _any_of("q, qr, qtr, quarter, quartal, trimestre, kwartaal, kvartal, kwartał, квартал")
BEFORE_CHRIST = r"b\.? ?c\.?(?: ?e\.?)?|v\.? ?chr\.?|av\.? j\.?-?c\.?|a\. ?c\.|f\.? ?kr\.?|p\.n\.e\.|до н\. ?э\."
JULIAN = r"@#djulian@|julian|julien|julianisch|old style|o\.? ?s\.?|(?:по )?ст\.? ?ст\.?"
GREGORIAN = r"@#dgregorian@|gregorian|gregorien|gregorianisch|new style|n\.? ?s\.?|(?:по )?н\.? ?ст\.?"

FRENCH_MONTHS = {
    name: name[:4].upper()
    for name in "vendemiaire brumaire frimaire nivose pluviose ventose germinal floreal prairial messidor thermidor"
    " fructidor".split()
}
_HEBREW = {
    "TSH": "tishri, tishrei",
    "CSH": "cheshvan, heshvan",
    "KSL": "kislev",
    "TVT": "tevet, teves",
    "SHV": "shevat, shvat",
    "ADR": "adar, adar i",
    "ADS": "adar ii, adar sheni",
    "NSN": "nisan, nissan",
    "IYR": "iyar, iyyar",
    "SVN": "sivan",
    "TMZ": "tammuz, tamuz",
    "AAV": "av",
    "ELL": "elul",
}
HEBREW_MONTHS = {name: code for code, names in _HEBREW.items() for name in names.split(", ")}

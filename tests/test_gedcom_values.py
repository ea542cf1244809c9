import pytest

from induce.output.gedcom.dates import DateHabits, gedcom_date
from induce.output.gedcom.names import NameHabits, gedcom_name
from induce.output.gedcom.sexes import sexes_of

DATES = {
    "4 MAR 1821": ["4th March, 1821", "March 4, 1821", "1821-03-04", "4.3.1821", "on 4 Mar 1821", "4 Mar 1821 N.S."],
    "25 MAR 1821": ["25/3/1821", "3/25/1821", "den 25/3 1821"],
    "15 SEP 1989": ["15 Set 1989"],
    "1 AUG 1850": ["1er août 1850"],
    "MAR 1810": ["1810-03", "1810-03-??", "i mars 1810"],
    "17 MAR 1717/18": ["17 MAR 1717/8", "17 Mar 1717/1718", "17 Mar 1717/18 O.S."],
    "BET 1699 AND 1700": ["1699/00", "1699/1700"],
    "ABT 1820": ["Abt. 1820", "c1820", "≈1820", "ONG 1820", "omkring 1820", "ok. 1820 r.", "около 1820 г.", "1820 ca"],
    "ABT 990": ["ONG 990"],
    "BEF 1821": ["до 1821", "före 1821", "før 1821", "przed 1821", "antes de 1821", "ennen 1821", "<1821"],
    "BEF 16 DEC 1515": ["VR 16 dec 1515", "avant le 16 décembre 1515"],
    "AFT 1821": ["после 1821 года", "po roce 1821", "efter 1821", "1821 jälkeen", "NA 1821", "después de 1821"],
    "CAL 1755": ["beräknat 1755"],
    "EST 1755": ["say 1755", "1755 (est.)"],
    "FROM 1820": ["from 1820", "с 1820 г."],
    "TO 1820": ["until 1820"],
    "BET 1788 AND 1789": [
        *("btw 1788 and 1789", "Bet. 1788-1789", "1788–89", "1788/1789", "1788 or 1789", "1788..1789"),
        *("mellan 1788 och 1789", "между 1788 и 1789 гг.", "między 1788 a 1789", "aft 1788, bef 1789"),
    ],
    "BET 1561 AND 1593": ["1561/1593", "1561 to 1593"],
    "FROM 1820 TO 1825": ["from 1820 to 1825", "de 1820 à 1825", "od 1820 do 1825", "fra 1820 til 1825"],
    "BET 4 MAR 1821 AND 6 MAR 1821": ["4-6 March 1821", "between 4 and 6 Mar 1821", "1821-03-04 - 1821-03-06"],
    "BET APR 1874 AND JUN 1874": [
        *("Q2 1874", "1874 Q2", "2nd quarter of 1874", "Jun Qtr 1874", "June quarter 1874", "AMJ 1874"),
        *("Apr-Jun 1874", "Apr-May-Jun 1874"),
    ],
    "BET 1820 AND 1829": ["1820s", "1820-е гг."],
    "44 B.C.": ["44 BC"],
    "@#DJULIAN@ 4 MAR 1821": ["4 Mar 1821 (Julian)", "4 марта 1821 г. ст. ст.", "@#DJULIAN@ 4 MAR 1821"],
    "@#DFRENCH R@ 18 BRUM 8": ["18 brumaire an VIII", "18 Brum. 8"],
    "ABT @#DHEBREW@ 15 NSN 5600": ["abt 15 Nisan 5600"],
}


@pytest.mark.parametrize(("written", "wanted"), [(one, date) for date, some in DATES.items() for one in some])
def test_dates(written, wanted):
    assert gedcom_date(written) == (wanted, True)


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("1821?", "EST 1821"),
        ("182?", "BET 1820 AND 1829"),
        ("[1821]", "1821"),
        ("by 1821", "BEF 1821"),
        ("abt 1820-1825", "BET 1820 AND 1825"),
        ("4 Mar 1821 10:30", "4 MAR 1821"),
    ],
)
def test_a_date_that_gedcom_only_comes_near_is_known_as_such(written, wanted):
    assert gedcom_date(written) == (wanted, False)


@pytest.mark.parametrize(
    "written",
    [
        *("4/3/1821", "1810-11", "1805-09", "31 Feb 1821", "Yes, date unknown", "4 listopada 1821", "10 JAN", "3612"),
        *("not before 1821", "не позднее 1821", "Privately 5 June 1805", "spring 1821", "mellan 1936", "1821 to"),
        *("1820 or 1825", "1820 and 1825", "1825-1820", "1800s", "5 Jun 1721/22", "Q5 1874", "v. 1821", "约1821"),
        *("4/16 марта 1821", "4/3 1821", "1821 NA"),
    ],
)
def test_a_date_that_is_not_certain_stays_a_phrase(written):
    assert gedcom_date(written).text == f"({written})"


@pytest.mark.parametrize(
    ("written", "others", "wanted"),
    [
        ("4/3/1821", ["abt 25/12/1820"], "4 MAR 1821"),
        ("bef 4/3/1821", ["12/25/1820"], "BEF 3 APR 1821"),
        ("4/3/1821", ["25/12/1820", "12/25/1820"], "(4/3/1821)"),
        ("1810-11", ["1821-03"], "NOV 1810"),
        ("abt 1810-11", ["1821-03-04"], "ABT NOV 1810"),
        ("1810-11", ["1821-22"], "BET 1810 AND 1811"),
        ("1810-11", ["1821-22", "1821-03"], "(1810-11)"),
        ("4. listopada 1821", ["5. ožujka 1820"], "4 OCT 1821"),
        ("apr. 1821", ["5 février 1820"], "AFT 1821"),
        ("Do., 4. Mai 1820", [], "4 MAY 1820"),
        ("do 4.5.1820", [], "(do 4.5.1820)"),
        ("do 4.5.1820", ["do 1790"], "BEF 4 MAY 1820"),
        ("vr 5 mei 1820", [], "(vr 5 mei 1820)"),
        ("vr 5 mei 1820", ["vr 4 mei 1820"], "BEF 5 MAY 1820"),
        ("listopad 1821", ["5. března 1820"], "NOV 1821"),
    ],
)
def test_the_other_dates_of_a_site_settle_one(written, others, wanted):
    assert gedcom_date(written, DateHabits.of([written, *others])).text == wanted


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("WALKER, Amos", "Amos /WALKER/"),
        ("Amos J. WALKER Jr.", "Amos J. /WALKER/ Jr."),
        ("Walker Jr., Amos", "Amos /Walker/ Jr."),
        ("Walker, Amos, Jr.", "Amos /Walker/ Jr."),
        ("Walker, Amos V.", "Amos V. /Walker/"),
        ('HAGEDORN, Jonas J. "John"', 'Jonas J. "John" /HAGEDORN/'),
        ("Jan van der Berg", "Jan /van der Berg/"),
        ("Jan van der BERG", "Jan /van der BERG/"),
        ("VAN ESLANDE Catharina Rose", "Catharina Rose /VAN ESLANDE/"),
        ("JACQUES d'ARANCY Mathurine", "Mathurine /JACQUES d'ARANCY/"),
        ("Ann McDONALD", "Ann /McDONALD/"),
        ("Van Morrison", "Van /Morrison/"),
        ("Amos", "Amos //"),
        ("J.R. Walker", "J.R. /Walker/"),
        ("JR Walker", "JR /Walker/"),
        ("Amos J.R.", "Amos J.R. //"),
        ("Aeskin (Haeskin) N.N.", "Aeskin (Haeskin) N.N. //"),
        ("Henry IV", "Henry // IV"),
        ("Henry IV Plantagenet", "Henry IV /Plantagenet/"),
        ("Amos Walker IV", "Amos /Walker/ IV"),
        ("Amos Walker (1821-1890)", "Amos /Walker/"),
        ("Walker, Amos 1821–1890", "Amos /Walker/"),
        ("Amos Walker [I123]", "Amos /Walker/"),
        ("Aleweijn SMITH (JACOBUSZOON)", "Aleweijn /SMITH/ (JACOBUSZOON)"),
        ("Mary Walker née Gale", "Mary /Walker/ née Gale"),
        ("Jan Novák ml.", "Jan /Novák/ ml."),
        ("João Silva Filho", "João /Silva/ Filho"),
        ("Ole Olsen den eldre", "Ole /Olsen/ den eldre"),
        ("Jan Jansen Pzn.", "Jan /Jansen/ Pzn."),
        ("Hans Meier d. J.", "Hans /Meier/ d. J."),
        ("Anna Nováková roz. Svobodová", "Anna /Nováková/ roz. Svobodová"),
        ("Erik Ek, f. 1820", "Erik /Ek/"),
        ("Mary ?", "Mary ? //"),
        ("John Grey, Earl of Kent", "John /Grey/ Earl of Kent"),
        ("John Grey, of Bath", "John /Grey/ of Bath"),
        ("Anne Letartre / Du Tertre", "Anne /Letartre|Du Tertre/"),
        ("Ana /García López/", "Ana /García López/"),
        ("Ana/García López/", "Ana /García López/"),
        ("Amos /Walker/ the miller", "Amos /Walker/ the miller"),
        ("/Wang/ Ming", "Ming /Wang/"),
        ("Marie Couteau / Cousteau", "Marie /Couteau|Cousteau/"),
        ("Ann/Anne Gale/Gayle", "Ann|Anne /Gale|Gayle/"),
        ("Иванов Пётр Ильич", "Пётр Ильич /Иванов/"),
        ("Дмитрий Дмитриевич Шостакович", "Дмитрий Дмитриевич /Шостакович/"),
    ],
)
def test_names(written, wanted):
    assert str(gedcom_name(written)) == wanted


@pytest.mark.parametrize(
    ("written", "wanted"), [("Victoria Louisa", "Victoria Louisa //"), ("Grey", "/Grey/"), ("Ann Lee", "Ann /Lee/")]
)
def test_the_marked_names_of_a_site_tell_of_the_others(written, wanted):
    assert str(gedcom_name(written, NameHabits.of(["Grey, Louisa"]))) == wanted


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("Male Varón Homem Jongen männlich Mand Mies мужской mężczyzna ♂", "MMMMMMMMMM"),
        ("Female Mulher Hembra Meisje Mujer féminin Kvinna Nainen жен. žena", "FFFFFFFFFF"),
        ("Withheld Hidden Married Various Unknown ? U N", "UUUUUUUU"),
        *((letters, "MF") for letters in ("M F", "m w", "M K", "H F", "H M", "V H", "М Ж")),
        ("M F N H", "MFUU"),
        ("M V", "UU"),
    ],
)
def test_sexes(written, wanted):
    known = sexes_of(written.split())
    assert "".join(known.get(word, "U") for word in written.split()) == wanted


def test_v_is_a_man_in_spanish_and_a_woman_in_dutch():
    assert sexes_of("VM", ["es"]) == sexes_of("VM", [], [("M", "F")]) == {"V": "M", "M": "F"}
    assert sexes_of("VM", ["nl"]) == sexes_of("VM", [], [("M", "M")]) == {"V": "F", "M": "M"}

"""Years and dates: the right year, or a refusal with its cause."""

import pytest

from timesim.games.trekking.decks import years

YEARS = {
    1492: "1492|1492.0|1492,00|1.492|1,492|1 492|1’492|1.492,000|1,492.00|1.492E+03|AD 1492|+1492"
    "|A.D. 1492|1492 CE|1492 n. Chr.|1492 d.C.|im Jahr 1492|nel 1492|1492.|12 October 1492"
    "|October 12, 1492|12. Oktober 1492|12 ottobre 1492|12.10.1492|10/12/1492|1492-10-12",
    -2560: "-2560|−2560|–2560|-2,560|-2.560|2,560 BC|2.560 v. Chr.|2560\u00a0v.\u202fChr.|2560 a.C."
    "|2560 B.C.E.|2560BCE|BC 2560|2560 v. u. Z.|2560 avanti Cristo|2560 (BC)|-2.56E+03",
    -44: "15 March 44 BC|15. März 44 v. Chr.|44 vor Christus|44 p.e.v.|-0044-03-15"
    "|March 15, 44 BC|March 44 BC|15 marzo 44 a.C.|15 March -44|-0044-03-15T00:00:00Z",
    -10_000: "10,000 BC|10.000 v. Chr.|-10 000",
    0: "0",
    1969: "1969-07|1969/07|1969-7|07/1969|7/1969|07.1969|7.1969|20/07/1969 20.17.00"
    "|07-1969|1969/07/20|1969.07.20|20-Jul-1969"
    "|1969-Jul-20|Jul-1969|20/Jul/1969|20Jul1969|1969 July 20|1969, July 20|20 - Jul - 1969"
    "|1969 (July 20)|1969-07-20T20:17:00Z|1969-07-20 20:17:00.5-05:00|1969-07-20T20:17+0100"
    "|+1969-00-00T00:00:00Z|7/20/1969 0:00:00|7/20/1969 8:17 PM|20.07.1969, 21:17 Uhr"
    "|1969Q3|Q3 1969|20 ago 1969|Jänner 1969"
    "|Sun, 20 Jul 1969 20:17:00 GMT|Sunday, July 20th, 1969|the 20th of July 1969|Summer 1969"
    "|summer of 1969|Summer – 1969|late 1969|mid-1969|Mid-July 1969|early July 1969|Sept. 1969"
    "|Sommer 1969|Anfang 1969|Ende Juli 1969|im Frühjahr 1969|Sonntag, den 20. Juli 1969"
    "|am 20. Juli 1969|estate 1969|estate del 1969|nell'estate del 1969|fine 1969|1° luglio 1969"
    "|domenica 20 luglio 1969|l'8 marzo 1969|mar 1969|1969[1]|20 July 1969[note 2][b]|**1969**",
    1863: "July 1–3, 1863|1–3 July 1863|July 1 – August 3, 1863|30 June – 3 July 1863|May–June 1863"
    "|May/June 1863|May to June 1863|1 May 1863 – 3 June 1863|1.–3. Juli 1863|1./2. Juli 1863"
    "|1. bis 3. Juli 1863|vom 1. bis zum 3. Juli 1863|Mai bis Juni 1863|1.–3.7.1863|1.7.-3.7.1863"
    "|1-3 luglio 1863|dal 1 al 3 luglio 1863|maggio-giugno 1863|1863-07-01/1863-07-03|1863–1863"
    "|1863-07-01 to 1863-07-03|7/1/1863 - 7/3/1863|July 1 and 2, 1863|Spring–Summer 1863"
    "|from May to June 1863|3 July 1863 (O.S.)",
    2001: "2001-09|2001-01",
    79: "0079-08-24|24 August AD 79|August 24, 79 CE|24.8.79 n. Chr.|24-08-0079|79",
    30: "March 30 AD|marzo 30 e.v.|März 30 n. u. Z.|marzo 30 dopo Cristo",
    -66_000: "66,000 BC",
}
APPROXIMATE = {
    -500: "c. 500 BC|ca. 500 v. Chr.|um 500 v.Chr.|500 a.C. circa|~-500|500 BC?|2,500 years ago",
    -2_500_000: "2.5 million BC|c. 2.5 million years ago|2.5M BCE|2.5 Mya|2.5 Ma|2.5 Myr|2500 kya"
    "|2,5 Mio. v. Chr.|vor 2,5 Millionen Jahren|vor ca. 2,5 Mio. Jahren|2,5 milioni di anni fa"
    "|circa 2,5 milioni a.C.|2,500,000 years ago|-2.5 million",
    -10_000: "12 kya|12 ka|12,000 years ago|vor 12.000 Jahren|12.000 anni fa|12 mila anni fa"
    "|11,950 BP|10k BC",
    -600_000_000: "0.6 billion years ago|0,6 Mrd. v. Chr.|0.6 Ga",
    1969: "c. July 1969|July 1969?",
}
FIRST_YEARS = {
    1914: "1914-18|1914–1918|1914 bis 1918|1914/15|from 1914 to 1918|dal 1914 al 1918|1914–present"
    "|28 July 1914 – 11 November 1918|Winter 1914/15|28.7.1914 - 11.11.1918|since 1914|ab 1914"
    "|between 1914 and 1918|1914 or 1915|1914-07-28/1918-11-11|AD 1914–18",
    1910: "1910-12|1910–11|1910/11|1910s|1910er|1910er Jahre|the 1910's|anni 1910",
    -58: "58-50 BC|58 BC – 50 BC|58 BC – AD 14|58 BC - 14 CE|58–50 v. Chr.|58-50 a.C.|-58 – -50",
    -500: "5th century BC|5. Jh. v. Chr.|V secolo a.C.|c. 500–450 BC",
    -449: "440s BC",
    1801: "19th century|XIX secolo|19. Jahrhundert",
    -3000: "3rd millennium BC|3. Jahrtausend v. Chr.",
    -3_000_000: "3–2 Mya|2–3 million years ago|vor 3 bis 2 Mio. Jahren|3M-5000 BC",
}
REFUSED = {
    "ambiguous": "-44 BC|AD 44 BC|-44 CE|2.588 Ma",
    "whole number": "3,5|1914 18|2.56|1.492,5|1,49,2|1969.5",
    "century is unknown": "01/10/55|14.7.89|11-11-18|20-Jul-69|July 69|Summer '69|1/10/55 0:00",
    "not one year": "(1492)|44-|MCDXCII"
    "|before 1500|vor 1500|50 years ago|.5|July 14|14 July|#|1492²"
    "|2.5 million|Summer|§ 1492|unknown|12:30|1500 a|3000 ago",
    "must be from": "2000000000|4.5 billion years ago",
    "span of years": "fifth century|5th–4th century BC|58–50 BC (in Gaul)",
}


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "year"), cases(YEARS))
def test_years(text, year):
    assert years.year(text) == (year, False)


@pytest.mark.parametrize(("text", "year"), cases(APPROXIMATE))
def test_approximate_years(text, year):
    assert years.year(text) == (year, True)


@pytest.mark.parametrize(("text", "year"), cases(FIRST_YEARS))
def test_a_span_is_refused_but_knows_its_first_year(text, year):
    with pytest.raises(years.Span, match="span of years") as refusal:
        years.year(text)
    assert refusal.value.first[0] == year


@pytest.mark.parametrize(("text", "cause"), cases(REFUSED))
def test_what_is_not_one_year_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        years.year(text)
    assert not getattr(refusal.value, "first", None)

"""Numbers, years and rewards: the right value, or a refusal."""

import pytest

from timesim.formats.sheets import whole_number
from timesim.games.trekking.decks import spelling

YEARS = {
    1492: "1492|1492.0|1492,00|1.492|1,492|1 492|1’492|1.492,000|1,492.00|1.492E+03|AD 1492|+1492"
    "|A.D. 1492|1492 CE|1492 n. Chr.|1492 d.C.|im Jahr 1492|nel 1492|1492.|12 October 1492"
    "|October 12, 1492|12. Oktober 1492|12 ottobre 1492|12.10.1492|10/12/1492|1492-10-12",
    -2560: "-2560|−2560|–2560|-2,560|-2.560|2,560 BC|2.560 v. Chr.|2560\u00a0v.\u202fChr.|2560 a.C."
    "|2560 B.C.E.|2560BCE|BC 2560|2560 v. u. Z.|2560 avanti Cristo|2560 (BC)|-2.56E+03",
    -44: "15 March 44 BC|15. März 44 v. Chr.|44 vor Christus|44 p.e.v.",
    -10_000: "10,000 BC|10.000 v. Chr.|-10 000",
    0: "0",
}
REWARDS = {
    "person event": "person event|Person, Event|person;event|person/event|Person and event"
    "|Person und Ereignis|persona ed evento|['person', 'event']|1 person + 1 event|person - event"
    "|a person token & an event|1x Person, 1x Ereignis",
    "crystal crystal": "2 crystals|crystal x2|crystal×2|2x crystal|Crystal (2)|crystal: 2|crystal 2"
    "|zwei Zeit-Kristalle|due cristalli|two time crystals|crystalx2",
    "person person event": "person 2, event|person x2 event|2 people, 1 event",
    "person event event": "person 2 events|person, event 2",
    "": "|-|–|none|keine|Nessuna|0|0 crystals",
}


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "year"), cases(YEARS))
def test_years(text, year):
    assert spelling.year(text) == (year, False)


@pytest.mark.parametrize(
    "text", ["c. 500 BC", "ca. 500 v. Chr.", "um 500 v.Chr.", "500 a.C. circa", "~-500", "500 BC?"]
)
def test_approximate_years(text):
    assert spelling.year(text) == (-500, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    cases(
        {
            "span of years": "1914-18|1914–1918|1914 bis 1918|58-50 BC|1789/90|5th century BC"
            "|5. Jh. v. Chr.|V secolo a.C.|1960s|1960er",
            "ambiguous": "-44 BC|AD 44 BC|-44 CE",
            "whole number": "3,5|1914 18|2.56|14.7.89|1.492,5|1,49,2",
            "not one year": "(1492)|44-|MCDXCII|before 1500|3000 years ago|.5|July 14|#|1492²",
            "must be from": "2000000000",
        }
    ),
)
def test_what_is_not_one_year_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        spelling.year(text)


@pytest.mark.parametrize(("text", "names"), cases(REWARDS))
def test_rewards(text, names):
    assert spelling.rewards(text) == tuple(names.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    cases(
        {
            "Did you mean 'person'": "persn",
            "is no reward": "gold|person or event|no crystal|💎",
            "which reward": "2|person, 2|person 2 event 1|x|token",
            "whole numbers": "-1 crystal|1,5 crystals",
            "more than 20": "21 crystals|999999999999 wild",
        }
    ),
)
def test_unclear_rewards_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        spelling.rewards(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    cases({"not a whole number": "3,5|1 2|3%|1E-01|1.5E+00|½|True", "ambiguous": "2.000|2,000"}),
)
def test_a_number_is_never_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        whole_number(text, -10_000, 10_000)

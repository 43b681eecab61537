"""Numbers and rewards: the right value, or a refusal."""

import pytest

from timesim.formats.numbers import whole_number
from timesim.games.trekking.decks import spelling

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

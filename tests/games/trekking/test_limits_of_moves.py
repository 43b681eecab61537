"""Who wins, which takes are listed, and single cells of the tables."""

import numpy as np
import pytest

import timesim
from timesim.play.session import session

PLANS = "plan,person,event,innovation,progress,bonus\na,o,,,,\na,o,,,,\nb,o,,,,\nc,o,,,,\nd,o,,,,"
POINTLESS = {"trek_points": [0], "trek_extra": 0, "punctuality": 0, "crystal_points": 0}


def table(years, hours=1, **rules):
    """One day for two, with these cards in this order, all on display."""
    rows = [f"c{n},1,{year},Card,{hours}," for n, year in enumerate(years)]
    cards = "\n".join(["id,day,year,title,hours,rewards", *rows])
    rules = {"cards": cards, "itineraries": PLANS, "days": 1, "plans_dealt": 1, **rules}
    return timesim.new(
        "trekking", seed=1, setup={"shuffle": False}, slot_rewards=[""] * len(years), **rules
    )


def winners(first, second, **rules):
    """Of a game in which each player makes treks of these lengths."""
    years = [
        [-100 * trek + card for trek, length in enumerate(treks, 1) for card in range(length)]
        for treks in (first, second)
    ]
    game = table(years[0] + years[1], day_hours=sum(first), **POINTLESS, **rules)
    waiting = {"p1": iter(range(sum(first))), "p2": iter(range(sum(first), 2 * sum(first)))}
    while not (now := game.snapshot())["over"]:
        card = f"c{next(waiting[now['turn']])}"
        game.play(f"take {now['display'].index(card) + 1}")
    assert [[len(trek) for trek in own] for own in now["treks"]] == [first, second]
    return now["winners"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([3, 1], [2, 2], ["p1"]),
        ([1, 1, 1, 1], [4], ["p2"]),
        ([2, 2], [2, 1, 1], ["p1"]),
        ([1, 3], [3, 1], ["p1", "p2"]),
    ],
)
def test_a_tie_goes_to_the_longest_trek_and_then_the_second_longest(first, second, expected):
    assert winners(first, second) == expected


def test_a_point_counts_for_more_than_any_trek():
    assert winners([4], [1, 1, 1, 1], start_points=[0, 1]) == ["p2"]


def test_a_rule_on_crystals_picks_among_the_takes():
    rules = {"forbid": {"x": "spent != 1 or slot != 2"}, "start_crystals": 3, "ancestors": 0}
    game = table([1, 2, 3], hours=4, **rules)
    assert game.legal_moves() == ["take 2 crystals 1"]
    game.play("take 2 crystals 1")
    assert game.snapshot()["clock"] == [3, 0]


def test_only_an_itinerary_in_hand_is_a_legal_answer():
    game = table([1], plans_dealt=2)
    engine, state = session(game).engine, session(game).state
    own = [engine.read(state, move) for move in game.legal_moves()]
    game.play("plan a")
    moves, later = np.array(own), session(game).state
    assert not engine.is_legal(later, np.zeros(2, np.intp), moves).any()
    game.undo()
    assert engine.is_legal(session(game).state, np.zeros(2, np.intp), moves).all()


def test_a_path_changes_one_cell_of_a_table():
    changes = {"cards.C1.Rewards": ["person", "event"], "itineraries.a[1].bonus": 7}
    rules = table([1, 2], **changes).rules
    first, second = rules["cards"].splitlines()[1:]
    assert "person event" in second and "person" not in first
    assert [row.split(",")[-1] for row in rules["itineraries"].splitlines()[1:3]] == ["", "7"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("cards.c9.hours", "'c9' is not known"),
        ("cards.c0.huors", "Did you mean 'hours'"),
        ("itineraries.a[2].bonus", r"no entry \[2\]"),
    ],
)
def test_a_path_to_no_cell_is_refused(path, text):
    with pytest.raises(timesim.InputError, match=text):
        table([1], **{path: 1})

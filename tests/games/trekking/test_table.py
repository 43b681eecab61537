"""What the table is told: emblems, the time axis, prices, previews and explanations."""

import tomllib
from itertools import pairwise

import pytest
from support import ROOT

import timesim
from timesim.games.trekking.decks.content import Card, read_cards
from timesim.games.trekking.ui.emblems import emblem
from timesim.games.trekking.ui.time_axis import TimeAxis
from timesim.play import whatif
from timesim.play.session import session
from timesim.ui import assets


def planned(**rules):
    game = timesim.new("trekking", seed=1, **rules)
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    return game


def now(game):
    return session(game).history.now


def test_every_emblem_has_a_drawing():
    art = assets.art("trekking/emblems.json")
    named = tomllib.loads((ROOT / "timesim/games/trekking/data/emblems.toml").read_text("utf-8"))
    cards = read_cards(planned().rules["cards"])
    assert {card.id for card in cards} == named["cards"].keys()
    themes, regions = map(set, zip(*map(emblem, cards), strict=True))
    assert themes | named["themes"].keys() | {"hourglass"} == art["themes"].keys()
    assert regions | named["regions"].keys() == art["regions"].keys()


@pytest.mark.parametrize(
    ("title", "note", "expected"),
    [
        ("Columbus reaches America", "", ("ship", "north-america")),
        ("Der Dreißigjährige Krieg beginnt", "In ganz Europa", ("swords", "europe")),
        ("Le piramidi di Giza", "", ("pyramid", "desert")),
        ("Warsaw", "A new railway", ("train", "world")),
    ],
)
def test_a_teachers_card_gets_an_emblem_from_its_words(title, note, expected):
    assert emblem(Card("giza", 1, 1, title, 1, (), note=note)) == expected


@pytest.mark.parametrize(
    "years", [[], [5], [1914, 1918], [-3200, 1500, 1900, 1989], [-66_000_000, 79, 1492, 1969, 2002]]
)
def test_the_time_axis_keeps_years_in_order_and_apart(years):
    axis = TimeAxis.of(years)
    places = list(map(axis.place, years))
    assert all(0 <= place <= 1 for place in places)
    assert all(b - a > 0.005 for a, b in pairwise(places))
    ticks = [tick["place"] for tick in axis.ticks()]
    assert len(ticks) >= 5
    assert ticks == sorted(set(ticks))


def test_offers_follow_house_rules_that_read_the_crystals():
    game = planned(
        start_crystals=3,
        hours="usual + 2",
        forbid={"no small change": "spent == 1"},
        continues="spent > 0",
        setup={"treks": [[["giza"]], []]},
    )
    for offer in now(game).view()["offers"]:
        assert offer["hours"] == offer["card"]["hours"] + 2
        assert "House rule “Hours for a card”" in offer["rule"]
        assert [take["crystals"] for take in offer["takes"]][:2] == [0, 2]
        for take in offer["takes"]:
            move = f"take {offer['source']} crystals {take['crystals']}"
            told = {step.kind: step.facts for step in game.foresee(move)}
            assert (take["hour"], take["breaks"]) == (told["took"]["hour"], "closed" in told)


def test_a_preview_names_the_house_rule_and_leaves_wild_tokens_open():
    game = planned(punctuality="7", ancestor_hours=12)
    lines = [line["text"] for line in whatif.foresight(now(game), "take ancestor").summary]
    assert lines[:3] == [
        "Your watch would land on 12: punctual, for 7 points. It would begin your first trek.",
        "You would place 1 wild token.",
        "House rule “Points for punctuality”: 3 becomes 7.",
    ]


@pytest.mark.parametrize("seed", range(2))
def test_a_score_adds_up_under_any_formula(seed):
    rules = {"bonus": "spent - trailing", "final_bonus": "2 * seat - 3", "start_points": [0, 5, -2]}
    game = timesim.simulate("trekking", 3, games=1, seed=seed, **rules).replay(0)
    for seat, score in enumerate(game.snapshot()["score"], 1):
        total, *parts = game.explain(f"score p{seat}")
        assert total.facts["points"] == sum(part.facts["points"] for part in parts) == score
        assert "House rule “Final bonus”" in " ".join(map(str, parts))


@pytest.mark.parametrize(
    ("treks", "text"),
    [
        ([[3], [2, 2]], "The longest trek decides: 3 cards for p1, against 2 for p2."),
        (
            [[2], [2, 1]],
            "Their longest treks are equal, so the next decides: 1 card for p2, against 0",
        ),
        ([[1, 2], [2, 1]], "The treks of p1 and p2 are equally long, so they share the win."),
    ],
)
def test_the_tie_break_is_explained(treks, text):
    own = [[["ancestor"] * length for length in lengths] for lengths in treks]
    setup = {"clock": [12, 12], "plans": ["pilgrim", "engineer"], "treks": own}
    game = timesim.new("trekking", days=1, ancestors=9, trek_points=[0], trek_extra=0, setup=setup)
    step = game.explain("score p2")[-1]
    assert step.text.startswith(f"p1 and p2 are level on 1 point. {text}")
    assert step.facts["winners"] == game.snapshot()["winners"]
    assert now(game).view()["tieBreak"] == {"text": step.text}

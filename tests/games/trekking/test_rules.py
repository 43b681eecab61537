"""Corners of the rules that the scenario cases leave out, our own content, and random games."""

import csv
import random
from collections import Counter

import pytest
from support import ROOT, wander

import timesim
from timesim.games.trekking.decks import content

PLANS = "plan,person,event,innovation,progress,bonus\na,o,o,,,3\nb,o,,,,"


def table(*cards, setup=None, **rules):
    """One day for two, unshuffled, with itineraries chosen. A card is 'year,hours,rewards'."""
    rows = [f"c{n},1,{card.replace(',', ',Card,', 1)}" for n, card in enumerate(cards, 1)]
    text = "\n".join(["id,day,year,title,hours,rewards", *rows])
    rules = {"cards": text, "itineraries": PLANS, "days": 1, "plans_dealt": 1, **rules}
    return timesim.new("trekking", seed=1, setup={"shuffle": False, **(setup or {})}, **rules)


@pytest.mark.parametrize(
    ("move", "rule", "text"),
    [
        ("take 3", "empty", "Slot 3 is empty."),
        ("take 9", "empty", "the display has 5"),
        ("take deck", "empty", "Today's deck is used up."),
        ("take ancestor", "empty", "No ancestor is left."),
        ("take 1 crystals 2", "crystals", "p1 has 1"),
        ("take 2 crystals 1", "minimum-hour", "takes no crystals"),
        ("wild person", "pending", "no question is open"),
        ("take one", "notation", "'take 3'"),
    ],
)
def test_a_refusal_teaches(move, rule, text):
    with pytest.raises(timesim.IllegalMove) as refusal:
        table("1,5,", "2,1,", ancestors=0).play(move)
    assert (refusal.value.rule, text in str(refusal.value)) == (rule, True)


def test_with_nothing_to_take_all_wait_out_the_day_without_the_bonus():
    game = table("1,2,", ancestors=0)
    game.play("take 1")
    now = game.snapshot()
    assert (now["over"], now["clock"], now["points"]) == (True, [12, 12], [0, 0])
    assert now["order"] == ["p1", "p2"]


def test_a_wild_with_one_free_column_is_placed_unasked():
    game = table("1,2,wild", "2,2,")
    game.play("take 1")
    assert (game.snapshot()["tokens"][0], game.snapshot()["points"]) == ([1, 1, 0, 0], [3, 0])


def test_a_seed_keeps_dealing_the_same_cards():
    game = timesim.new("trekking", players=3, seed=1)
    now = game.snapshot()
    assert (now["display"], now["deck"], now["pending"]["options"]) == (
        ["aryabhata", "hokulea", "rosetta", "machu-picchu", "jenner"],
        "hypatia",
        ["plan biographer", "plan chronicler", "plan weaver", "plan stargazer"],
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_cards_are_conserved_treks_are_in_order_and_the_score_adds_up(seed):
    for game in wander("trekking", seed):
        now, rules = game.snapshot(), game.rules
        years = {card.id: card.year for card in content.read_cards(rules["cards"])}
        treks = [trek for own in now["treks"] for trek in own]
        seen = Counter([*now["display"], now["deck"], *(card for trek in treks for card in trek)])
        assert seen.pop("ancestor", 0) + now["ancestors"] == rules["ancestors"]
        assert all(number == 1 for card, number in seen.items() if card)
        for trek in treks:
            dated = [years[card] for card in trek if card != "ancestor"]
            assert dated == sorted(dated if rules["equal_years_continue"] else set(dated))

        scale = rules["trek_points"]
        for seat, own in enumerate(now["treks"]):
            beyond = sum(max(len(trek) - len(scale), 0) for trek in own) * rules["trek_extra"]
            for_treks = beyond + sum(scale[min(len(trek), len(scale)) - 1] for trek in own)
            assert now["score"][seat] == now["points"][seat] + now["crystals"][seat] + for_treks
        assert min(now["crystals"]) >= 0
        assert max(now["clock"]) <= rules["day_hours"]
        if not now["pending"] and not game.over:
            assert now["turn"] == now["order"][0]


def test_our_deck_is_whole_and_each_year_has_a_source():
    rules = timesim.new("trekking").rules
    cards = content.read_cards(rules["cards"])
    assert Counter(card.day for card in cards) == {1: 36, 2: 36, 3: 36}
    assert all(card.title and card.note and 1 <= card.hours <= 5 for card in cards)
    gifts = [[len(card.rewards) for card in cards if card.hours == hours] for hours in range(1, 6)]
    means = [sum(each) / len(each) for each in gifts]
    assert means == sorted(set(means))
    with (ROOT / "docs/trekking-sources.csv").open(encoding="utf-8") as file:
        checked = {row["id"]: int(row["year"]) for row in csv.DictReader(file) if row["source"]}
    assert checked == {card.id: card.year for card in cards}
    assert len({plan.rows for plan in content.read_itineraries(rules["itineraries"])}) == 24


@pytest.mark.parametrize(
    ("setup", "text"),
    [
        ({"day": 2}, "setup.day: is 2, but the last day is 1"),
        ({"order": ["p1", "p1"]}, "setup.order: must name each player once"),
        ({"display": ["c1"]}, "setup.display: needs an entry for each of the 5 slots"),
        ({"treks": [[["c9"]], []]}, "setup.treks: 'c9' is no card"),
        ({"treks": [[["c2", "c1"]], []]}, "('c1') cannot follow"),
        ({"treks": [[["c1"]], [["c1"]]]}, "('c1') is used twice"),
        ({"treks": [[[]], []]}, "must not be empty"),
        ({"plans": ["a", "a"]}, "('a') is used twice"),
        ({"plans": ["a", "c"]}, "setup.plans: 'c' is no itinerary"),
        ({"plans": ["a", "b"], "tokens": [[2, 0, 0, 0], [0] * 4]}, "p1's itinerary has room for"),
        ({"unused": [["a", "b"], []]}, "setup.unused: p1 must have 1"),
        ({"ancestors": 13}, "the rules have only 6"),
    ],
)
def test_a_setup_that_breaks_the_rules_is_refused(setup, text):
    with pytest.raises(timesim.InputError) as error:
        table("1,2,", "2,2,", setup=setup)
    assert text in str(error.value)


@pytest.mark.parametrize("seed", range(4))
def test_a_game_goes_on_from_its_own_position_as_it_would_have(seed):
    *_, game = wander("trekking", seed)
    moves, end = game.moves, game.snapshot()
    starts = [n for n, move in enumerate(moves) if not move.startswith("wild")]
    for start in random.Random(seed).sample(starts, 4):
        game.switch("main")
        game.go_to(start)
        game.sandbox().play_on()
        for move in moves[start:]:
            game.play(move)
        assert game.snapshot() == end

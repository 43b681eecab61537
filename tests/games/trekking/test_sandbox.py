"""Copying a real table: what a change leaves unnamed is made to fit it."""

import random

import pytest
from support import wander

import timesim

ROME = {"title": "The Fall of Rome", "year": "c. 476", "hours": 4, "rewards": "person wild"}


def sandbox(players=2, **rules):
    return timesim.new("trekking", players=players, seed=1, **rules).sandbox()


def under_way(**rules):
    game = timesim.simulate("trekking", players=3, games=1, seed=1, **rules).replay(0)
    game.go_to(next(n for n, s in enumerate(game.history()) if s["day"] == 2 and min(s["clock"])))
    return game


def test_a_card_is_found_by_id_title_or_year():
    box = sandbox()
    box.set(display=["giza", "magna carta", 1969, "447 BCE", "Monte Alban"], deck="Rosetta")
    now = box.play_on().snapshot()
    assert now["display"] == ["giza", "magna-carta", "apollo", "parthenon", "monte-alban"]
    assert (now["deck"], now["day"]) == ("rosetta", 1)


def test_a_title_is_also_found_in_the_games_language():
    game = timesim.new("trekking", seed=1)
    game.language = "de"
    game.sandbox().set(deck="Berliner Mauer")
    assert game.sandbox().setup["deck"] == "berlin-wall"
    with pytest.raises(timesim.InputError, match="ein Tag hat nur 12 Stunden"):
        game.sandbox().set(clock=[13, 0])


def test_a_card_that_the_deck_lacks_is_typed_in_played_and_saved(tmp_path):
    box = sandbox(cards="year,title,fame\n1,a,2\n2,b,0\n", bonus="fame")
    box.set(display={2: ROME}, treks={"p2": [[ROME]]})
    assert {box.setup["display"][1], *box.setup["treks"][1][0]} == {
        "the-fall-of-rome",
        "the-fall-of-rome-2",
    }
    game = box.play_on()
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    took = game.play("take 2")[0]
    assert "“The Fall of Rome” (c. 476 CE) for 4 hours" in took.text
    game.save(tmp_path / "ours.toml")
    assert timesim.load(tmp_path / "ours.toml").snapshot() == game.snapshot()


def test_a_card_moves_from_wherever_it_lay():
    box = sandbox()
    first, second, *rest = box.setup["display"]
    box.set(display={1: second})
    assert box.setup["display"] == [second, first, *rest]
    box.set(treks=[[[second, "ancestor"]], []])
    assert second not in box.setup["display"]
    assert (len(set(box.setup["display"]) - {""}), box.setup["ancestors"]) == (5, 5)
    box.set(deck=second)
    box.edit("drop p1 ancestor 1 1")
    assert (box.setup["treks"], box.setup["ancestors"]) == ([[], []], 6)


def test_a_whole_display_of_one_day_tells_the_day_unless_that_was_set():
    cards = ["caral", "kyniska", "baghdad", "althing", "cahokia"]
    box = sandbox()
    box.set(display=cards)
    assert box.setup["day"] == 2
    box.set(day=3)
    assert [box.play_on().snapshot()[key] for key in ("day", "display")] == [3, cards]


def test_a_card_goes_back_to_its_own_day():
    box = sandbox()
    rules = box.rules
    box.set(deck="apollo")
    assert box.rules != rules
    box.set(deck="giza")
    assert box.rules == rules


def test_itineraries_change_hands_and_tokens_follow():
    box = under_way().sandbox()
    before = box.setup
    box.set(plans={"p1": before["unused"][1][0], "p3": before["plans"][1]})
    after = box.play_on().snapshot()
    assert after["plans"][::2] == [before["unused"][1][0], before["plans"][1]]
    assert not after["pending"]


def test_tokens_get_an_itinerary_to_lie_on():
    box = sandbox()
    box.set(tokens=[[1, 0, 1, 0], [0, 0, 0, 0]])
    assert [bool(plan) for plan in box.setup["plans"]] == [True, False]
    box.edit("tokens p1 person 0")
    assert box.play_on().snapshot()["tokens"][0] == [0, 0, 1, 0]


def test_the_number_of_players_and_their_order():
    box = under_way().sandbox()
    treks = box.setup["treks"]
    box.set(players=4, clock=[2, 2, 2, 2])
    box.edit("top p4")
    now = box.play_on().snapshot()
    assert (now["turn"], now["treks"], now["crystals"][3]) == ("p4", [*treks, []], 1)
    box.set(players=2)
    assert box.play_on().snapshot()["treks"] == treks[:2]


def test_a_copy_keeps_counters_and_the_parts_of_points():
    rules = {
        "house_rules": ["time_jump", "later_seats_lead"],
        "bonus": "hours_seen",
        "counters": {"hours_seen": "hours_seen + 1"},
    }
    game = under_way(**rules)
    before = [[step.facts["points"] for step in game.explain(f"score p{n}")] for n in (1, 2, 3)]
    counters = game.sandbox().setup["counters"]
    game.sandbox().set(crystals=game.snapshot()["crystals"])
    game.sandbox().play_on()
    assert [[s.facts["points"] for s in game.explain(f"score p{n}")] for n in (1, 2, 3)] == before
    assert game.sandbox().setup["counters"] == counters
    assert min(counters["hours_seen"]) > 0


def test_the_days_end_stays_on_the_table():
    box = sandbox()
    box.set(plans=["pilgrim", "engineer"], clock=[12, 12])
    view = box.draft.inspect()[0]
    assert (view["day"], view["clock"]) == (1, [12, 12])
    assert box.play_on().snapshot()["day"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_one_key_of_another_table_can_be_set(seed):
    rng = random.Random(seed)
    game = timesim.simulate("trekking", players=3, games=1, seed=seed + 2).replay(0)
    others = [s for s in game.history() if not s["pending"] and not s["over"]]
    box = under_way().sandbox()
    for key in rng.sample(["treks", "plans", "display", "deck", "day", "clock", "points"] * 2, 9):
        wanted = rng.choice(others)[key]
        box.set(**{key: wanted})
        assert box.setup[key] == wanted


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"deck": "climb"}, "'climb' fits several cards, such as Climb the terraces"),
        ({"deck": "gizza"}, "'gizza' is no card. Did you mean 'giza'? A card that the deck lacks"),
        ({"deck": {**ROME, "year": "soon"}}, "setup.deck.year"),
        ({"deck": {**ROME, "rewards": ["gold"]}}, "setup.deck.rewards"),
        ({"deck": {"year": 3}}, "setup.deck.title"),
        ({"display": {6: "giza"}}, "setup.display: 6 is not known"),
        ({"display": ["giza"] * 2}, "('giza') is used twice"),
        ({"display": [""] * 6}, "each of the 5 slots"),
        ({"display": 3}, "setup.display"),
        ({"treks": {"p3": []}}, "'p3' is not known"),
        ({"treks": [["giza"], []]}, "setup.treks"),
        ({"treks": [[["apollo", "giza"]], []]}, "('giza') cannot follow"),
        ({"plans": ["pilgrimm", ""]}, "Did you mean 'pilgrim'?"),
        ({"plans": ["pilgrim"]}, "each of the 2 players"),
        ({"tokens": {"p1": [9, 9, 9, 9]}}, "has room for"),
        ({"day": 4}, "the last day is 3"),
        ({"players": 5}, "players"),
        ({"trek": []}, "Did you mean 'treks'?"),
    ],
)
def test_what_is_wrong_with_a_change_is_named_and_nothing_changes(change, text):
    box = sandbox()
    with pytest.raises(timesim.InputError) as error:
        box.set(**change)
    assert text in str(error.value)
    assert not box.undo()


def test_a_position_that_was_put_aside_is_restored():
    old, new = next(wander("trekking", 2)).sandbox(), sandbox()
    old.set(players=3, deck=ROME)
    new.restore(old.players, old.rules, old.setup)
    assert (new.players, new.rules, new.setup) == (3, old.rules, old.setup)


def test_a_typed_in_card_is_corrected_where_it_lies():
    box = timesim.new("trekking", seed=1).sandbox()
    box.set(treks={"p1": [["giza", {"title": "Rome fals", "year": 467, "rewards": "person"}]]})
    treks = box.setup["treks"]
    box.set(cards={"Rome fals": {"title": "Rome falls", "year": 476}})
    assert box.setup["treks"] == treks
    assert "Rome fals" not in box.rules["cards"]
    card = box.draft.inspect()[0]["journeys"][0][0]["cards"][1]
    assert (card["title"], card["year"], card["rewards"]) == ("Rome falls", 476, ["person"])
    with pytest.raises(timesim.InputError, match="cannot follow"):
        box.set(cards={"Rome falls": {"year": -9000}})


def test_a_missing_itinerary_is_typed_in_played_and_saved(tmp_path):
    box = timesim.new("trekking", seed=1).sandbox()
    rows = [["o", "", "crystal", "", 3], [2, "o", "", "", ""]]
    box.set(itineraries={"My Own": [["o", "", "", "", ""]]}, plans={"p1": "My Own"})
    box.set(itineraries={"My Own": rows}, tokens={"p1": [2, 1, 0, 0]})
    box.play_on().save(tmp_path / "own.toml")
    game = timesim.load(tmp_path / "own.toml")
    assert game.snapshot()["plans"][0] == "My Own"
    assert game.sandbox().draft.inspect()[0]["itineraries"][0]["rows"] == rows
    with pytest.raises(timesim.InputError, match="four spaces and a bonus"):
        game.sandbox().set(itineraries={"Short": [["o"]]})

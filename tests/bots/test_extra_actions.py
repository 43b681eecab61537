"""The bots under extra actions, early ends and Hold'em."""

import known_games
import pytest

import timesim

BOTS = ["greedy", "learned", "search", "expert"]
#: An action whose only use is to end the game.
CALL = {
    "actions": {"call": {}},
    "counters": {"calls": "calls + (action == 'call')"},
    "ends": "calls",
}


def position(name, **rules):
    game = timesim.new(name if name != "jobs" else known_games.add(name), seed=1, **rules)
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    return game


def turn(game, bot):
    """The moves of p1's first turn."""
    moves = []
    while game.snapshot()["turn"] == "p1" and not any(m.startswith("take") for m in moves):
        moves.append(game.play(game.suggest(bot)).move)
    return moves


@pytest.mark.slow
@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("name", "unit"), [("khronos", "coins"), ("trekking", "points")])
def test_a_bot_uses_the_action_that_pays_and_no_other(name, unit, bot):
    actions = {"gift": {unit: 3}, "tax": {unit: -2}, "idle": {"limit": 10}}
    moves = turn(position(name, actions=actions), bot)
    assert [move for move in moves if move.startswith("use")] == ["use gift"]


@pytest.mark.slow
@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(
    ("name", "start"), [("khronos", "start_coins"), ("trekking", "start_points")]
)
def test_a_bot_ends_the_game_when_it_leads_and_not_when_it_trails(name, start, bot):
    assert position(name, **CALL, **{start: [30, 4]}).suggest(bot) == "use call"
    assert position(name, **CALL, **{start: [4, 30]}).suggest(bot) != "use call"


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_the_plain_bots_do_both_in_a_kit_game(bot):
    actions = {"gift": {"points": 1}, "tax": {"points": -1}, "idle": {"limit": 10}}
    moves = turn(position("jobs", actions=actions), bot)
    assert [move for move in moves if move.startswith("use")] == ["use gift"]
    assert "use call" in turn(position("jobs", **CALL, start_points=[30, 0]), bot)
    assert "use call" not in turn(position("jobs", **CALL, start_points=[0, 30]), bot)


@pytest.mark.slow
def test_learned_wastes_no_move_on_them_in_a_kit_game():
    actions = {"gift": {"points": 1}, "tax": {"points": -1}, "idle": {"limit": 2}}
    bot = timesim.train(known_games.add("jobs"), seed=1, games=200, workers=1, actions=actions)
    counts = timesim.simulate("jobs", games=4, bots=bot, seed=1, actions=actions).per_game()
    assert [counts[f"actions_{name}"].mean() for name in actions] == [20, 0, 0]


def test_greedy_swaps_for_a_castle_and_buys_cards_for_an_empty_hand():
    hands = [["military", "military", "religious", "civil"], []]
    setup = {"hands": hands, "open_cards": ["military", "military", "civil"], "round": 4}
    setup |= {"buildings": ["might keep C4 p2", "might city E4", "might town H4"]}
    rules = {"map": "..........\n" * 8, "holdem": True, "setup": setup}
    assert position("khronos", **rules).suggest("greedy") == "swap military for religious civil"
    rules = {"house_rules": ["buy_card"], "actions": {"hire": {"coins": -1, "cards": 4}}}
    assert position("khronos", setup={"hands": [[], []]}, **rules).suggest("greedy") == "use hire"


@pytest.mark.slow
def test_a_free_action_does_not_make_a_game_endless():
    actions = {"free": {"points": 1, "limit": 10}}
    results = timesim.simulate("trekking", games=4, bots="greedy", seed=1, actions=actions)
    counts = results.per_game()
    assert (counts["actions_free"] == 10 * counts["actions_take"]).all()

"""`ends`, `tie_break`, the functions of other players and extra actions, in every kind of game."""

import random

import known_games
import numpy as np
import pytest
from support import pick_move

import timesim
from timesim import catalog, kit
from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import where
from timesim.engine.contract import listed

HIRE = {"hire": {"when": "round > 1", "coins": -3, "cards": 2}}
SELL = {"sell": {"crystals": -1, "points": 2, "limit": 3}}


def refusal(game, move):
    before = game.snapshot()
    with pytest.raises(timesim.IllegalMove) as refused:
        game.play(move)
    assert game.snapshot() == before
    assert move not in game.legal_moves()
    return refused.value.rule, str(refused.value)


def played(game, *moves):
    for move in moves:
        game.play(move)
    return game


def trekking(**rules):
    game = timesim.new("trekking", seed=1, **rules)
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    return game


def to_the_end(game):
    rng = random.Random(0)
    while not game.over:
        game.play(pick_move(game, rng))
    return game.snapshot()


# Other players.


@pytest.mark.parametrize(
    ("formula", "paid"),
    [
        ("max_others(coins)", [9, 9, 5]),
        ("min_others(coins)", [5, 2, 2]),
        ("sum_others(coins + seat)", [19, 15, 10]),
        ("sum_others(1)", [2, 2, 2]),
        ("max_others(rank) + min_others(trailing)", [2, 3, 3]),
        ("sum_others(coins > max_others(coins))", [1, 1, 0]),
        ("sum_others(" * 60 + "coins" + ")" * 60 + " % 1000", None),
    ],
)
def test_a_formula_reads_the_other_players(formula, paid):
    coins = [2, 5, 9]
    if paid is None:
        paid = coins
        for _ in range(60):
            paid = [sum(paid) - own for own in paid]
        paid = [each % 1000 for each in paid]
    game = timesim.new("khronos", players=3, rounds=1, start_coins=coins, final_bonus=formula)
    assert played(game, "end", "end", "end").snapshot()["coins"] == np.add(coins, paid).tolist()


def test_a_price_and_a_prohibition_read_the_other_players():
    rules = {"travel_cost": "max_others(coins) - coins", "start_coins": [4, 7, 6]}
    forbid = {"x": "era == 'reason' and coins < min_others(coins)"}
    game = timesim.new("khronos", players=3, forbid=forbid, **rules)
    assert refusal(game, "travel might reason")[0] == "house-rule"
    assert played(game, "travel might faith").snapshot()["coins"] == [1, 7, 6]


def test_a_users_own_name_comes_first():
    game = trekking(constants={"max_others": 4, "action": 3}, bonus="max_others + action")
    assert sum(played(game, "take ancestor").snapshot()["points"]) == 7


# Endings.


def test_khronos_ends_as_the_round_ends_with_the_final_bonus_and_no_income_that_was_not_due():
    setup = {"coins": [9, 4], "round": 2, "buildings": ["might keep C4 p2", "might town E4"]}
    rules = {"map": "........\n" * 8, "ends": "score >= 9", "final_bonus": "3 * seat"}
    game = played(timesim.new("khronos", setup=setup, **rules), "end")
    assert not game.over
    told = str(game.play("end"))
    assert "House rule “Early end: score >= 9” ends the game, since p1 meets it." in told
    now = game.snapshot()
    assert (now["over"], now["round"], now["coins"], now["winners"]) == (True, 2, [12, 10], ["p1"])


@pytest.mark.parametrize("timing", ["own_turn", "round_end"])
def test_an_ending_sees_the_rounds_income(timing):
    rules = {"income": 5, "income_timing": timing, "ends": "coins > 4 and seat == 2"}
    game = timesim.new("khronos", **rules)
    assert played(game, *["end"] * 8).snapshot()["round"] == 4
    assert game.over


@pytest.mark.parametrize(("ends", "day"), [(True, 1), ("day == 2 and clock == 12", 2), (False, 3)])
def test_trekking_ends_with_a_day(ends, day):
    end = to_the_end(trekking(ends=ends, final_bonus=100))
    assert (end["day"], end["clock"]) == (day, [12, 12])
    assert min(end["score"]) > 70


def test_a_kit_game_ends_after_the_move_in_which_the_round_rose():
    game = timesim.new(known_games.add("nim"), ends="heap < 20", final_bonus="seat")
    assert not played(game, "take 3").over
    assert "ends the game" in str(game.play("take 1"))
    assert (game.snapshot()["score"], game.snapshot()["winners"]) == ([1, 2], ["p2"])


@pytest.mark.parametrize(
    ("tie_break", "winners"),
    [
        ("seat", ["p3"]),
        ("-seat", ["p1"]),
        (["seat > 1", "-seat"], ["p2"]),
        (["players", "seat != 2"], ["p1", "p3"]),
        ([1, 3, 2, 9], ["p2"]),
        ("100000000000000000000 + seat % 3", ["p2"]),
        ("score - 5 * seat * (score < 6)", ["p1", "p2", "p3"]),
    ],
)
def test_a_tie_break_decides_among_the_highest_scores_only(tie_break, winners):
    rules = {"rounds": 1, "start_coins": [5, 5, 5, 4], "final_bonus": 1, "tie_break": tie_break}
    end = played(timesim.new("khronos", players=4, **rules), *["end"] * 4).snapshot()
    assert (end["winners"], end["coins"]) == (winners, [6, 6, 6, 5])


def test_trekkings_own_tie_break_comes_second():
    level = {"final_bonus": "behind"}
    usual = to_the_end(trekking(**level))["winners"]
    assert len(usual) == 1
    assert to_the_end(trekking(tie_break="day", **level))["winners"] == usual
    other = 3 - int(usual[0][1])
    game = trekking(tie_break=f"seat == {other}", **level)
    assert to_the_end(game)["winners"] == [f"p{other}"]
    assert f"favours p{other}" in str(game.log[-1])


def test_studies_of_a_kit_game_follow_the_tie_break():
    rules = {"final_bonus": "behind", "tie_break": "seat"}
    assert timesim.simulate(known_games.add("nim"), games=20, **rules).win_rate.tolist() == [0, 1]


# Extra actions.


def test_khronos_hires():
    game = timesim.new("khronos", seed=1, actions=HIRE, start_coins=[7, 2], holdem=True)
    assert refusal(game, "use hire") == (
        "house-rule",
        "“hire” is open only while “round > 1” holds.",
    )
    played(game, "end", "end")
    assert str(game.play(" USE  Hire ")) == "p1 uses “hire”: −3 coins and +2 cards."
    now = game.snapshot()
    assert (now["coins"], len(now["hands"][0]), now["turn"]) == ([4, 2], 6, "p1")
    assert refusal(game, "use hire") == ("house-rule", "“hire” may be used only once in a turn.")
    assert refusal(game, "exchange")[0] == "exchange"
    assert not any(move.startswith("swap") for move in game.legal_moves())
    assert refusal(game, "use fire")[0] == "notation"
    played(game, "end")
    assert refusal(game, "use hire") == ("house-rule", "“hire” takes 3 coins, but p2 has 2.")
    assert len(played(game, "end", "use hire").snapshot()["hands"][0]) == 8


def test_cards_are_drawn_as_far_as_the_deck_goes():
    game = timesim.new("khronos", seed=1, actions={"all": {"cards": 99}})
    played(game, "exchange", "use all")
    assert len(game.snapshot()["hands"][0]) == 29
    assert "+25 cards" in str(game.log[-1])
    moves = game.legal_moves()
    assert len(played(game, moves[-2]).snapshot()["hands"][0]) == 4


def test_amounts_are_worked_out_first_and_the_bonus_comes_last():
    actions = {"trade": {"coins": "-coins", "cards": "coins", "limit": "1 + uses"}}
    rules = {"counters": {"uses": "uses + (action == 'trade')"}, "bonus": "coins - 2 + size"}
    game = timesim.new("khronos", actions=actions, forbid={"x": "uses > 2 and era == ''"}, **rules)
    now = played(game, "use trade").snapshot()
    assert (now["coins"][0], len(now["hands"][0])) == (2, 8)
    assert refusal(played(game, "use trade", "use trade"), "use trade")[1].startswith(
        "House rule 'x'"
    )


def test_trekking_sells():
    game = timesim.new("trekking", seed=1, actions=SELL, start_crystals=5)
    assert refusal(game, "use sell")[0] == "pending"
    game = played(trekking(actions=SELL, start_crystals=5), *["use sell"] * 3)
    now = game.snapshot()
    assert (now["crystals"], now["points"], now["clock"]) == ([2, 5], [6, 0], [0, 0])
    assert refusal(game, "use sell")[0] == "house-rule"


def test_a_trekking_turn_ends_with_each_take():
    rules = {"actions": {"x": {}}, "ancestor_reward": "", "setup": {"clock": [0, 9]}}
    game = played(trekking(**rules), "use x", "take ancestor", "use x")
    assert refusal(game, "use x")[0] == "house-rule"


def test_an_action_has_no_card():
    none = "card == '' and source == '' and in_order and slot + year + spent == 0"
    game = trekking(actions={"x": {}}, bonus=f"7 * (action == 'x' and {none}) + (action == 'take')")
    assert played(game, "use x", "take ancestor").snapshot()["points"] == [8, 0]


def test_an_action_keeps_nobody_from_waiting():
    game = trekking(actions=SELL, forbid={"poor": "action == 'take' and crystals == 0"})
    assert played(game, "use sell").snapshot()["clock"] == [12, 0]


def test_a_kit_action_changes_parts_and_points_and_keeps_the_turn():
    actions = {"Cash in": {"bank": -2, "points": 5, "limit": 2}}
    game = timesim.new(known_games.add("pig"), seed=3, actions=actions, setup={"bank": [7, 1]})
    played(game, "use cash in", "use cash_in")
    assert (game.snapshot()["bank"], game.snapshot()["score"]) == ([3, 1], [13, 1])
    while played(game, "roll").snapshot()["turn"] == "p1":
        assert refusal(game, "use cash in")[0] == "house-rule"
    assert refusal(game, "use cash in")[1] == "“Cash in” takes 2 Banked, but p2 has 1."


def test_nothing_that_follows_a_turn_follows_a_kit_action():
    game = timesim.new(known_games.add("snowball"), seed=1, actions={"wait": {}})
    before = played(game, game.legal_moves()[0], "use wait", game.legal_moves()[0]).snapshot()
    assert played(game, "use wait").snapshot() == before


def test_a_kit_games_own_names_win():
    class Rules(kit.Rules):
        actions: int = kit.number(2, 1, 5, "Steps in a move.")
        ends: int = kit.number(3, 1, 9, "Rounds.")
        tie_break: kit.Setting = kit.formula(1, 0, 9, "A tip.")

    class Walk(kit.Game):
        name, title = "walk_with_own_names", "Walk"
        max_others = kit.part("Steps", "player")

        @kit.verb("{who} walks.")
        def use(self):
            self.max_others[self.mover] += self.rules.actions + self.rule("tie_break")

        def after_move(self):
            self.over = self.round > self.rules.ends

        def scoring(self):
            return {"steps": self.max_others}

    Walk.Rules = Rules
    rules = {"actions": 4, "ends": 2, "tie_break": "2", "final_bonus": "max_others"}
    end = to_the_end(timesim.new(kit.add(Walk).name, **rules))
    assert (end["score"], end["winners"]) == ([24, 24], ["p1", "p2"])


@pytest.mark.parametrize(
    ("game", "rules", "told"),
    [
        ("khronos", {"actions": {"build": {}}}, "rules.actions.build: that name is taken"),
        ("trekking", {"actions": {"Take": {}}}, "rules.actions.Take: that name is taken"),
        ("nim", {"actions": {"take": {}}}, "rules.actions.take: that name is taken"),
        ("khronos", {"actions": {"a b": {}, "A_b": {}}}, "rules.actions.A_b: that name is taken"),
        ("khronos", {"actions": {"x": {"coin": 1}}}, r"actions.x.coin: unknown name. Did you mean"),
        ("khronos", {"actions": {"x": {"cards": -1}}}, "actions.x.cards: must be at least 0"),
        ("khronos", {"actions": {"x": {"limit": 11}}}, "actions.x.limit: must be at most 10"),
        ("khronos", {"actions": {"x": {"coins": 1.5}}}, "actions.x.coins: must be a whole number"),
        ("khronos", {"actions": {"x": {"when": "era == 'might'"}}}, "x.when: .*cannot see 'era'"),
        ("khronos", {"actions": {"x": 3}}, "rules.actions.x: must be a table"),
        ("khronos", {"actions": {"": {}}}, "rules.actions: the name"),
        ("khronos", {"bonus": "action == 'hire'"}, "action is never 'hire'"),
        ("nim", {"actions": {"x": {"heap": 1}}}, "actions.x.heap: unknown name"),
        ("khronos", {"ends": "size > 1"}, "rules.ends: .*cannot see 'size'"),
        ("khronos", {"tie_break": ["coins", "crds"]}, "tie_break, entry 2: .*Did you mean 'cards'"),
        ("khronos", {"tie_break": ["coins", 1.5]}, "rules.tie_break: must be a whole number"),
        ("khronos", {"bonus": "max_others(size)"}, "max_others cannot see 'size'"),
        ("khronos", {"income": "max_others(usual)"}, "max_others cannot see 'usual'"),
        ("khronos", {"bonus": "max_others(coins, 1)"}, "max_others takes 1 value"),
        ("khronos", {"bonus": "max_others"}, "max_others needs brackets"),
        ("khronos", {"bonus": "max_other(coins)"}, "Did you mean 'max_others'"),
        ("khronos", {"start_coins": "sum_others(1)"}, "cannot see 'sum_others'"),
        ("kuhn", {"bonus": "max_others(hand('king'))"}, "max_others cannot see 'hand'"),
    ],
)
def test_a_mistake_is_refused_with_its_place(game, rules, told):
    with pytest.raises(timesim.InputError, match=told):
        timesim.new(game if game in catalog.BUILT_IN else known_games.add(game), **rules)


def test_a_variant_changes_one_key_of_an_action():
    variant = catalog.configure("khronos", 2, {"actions": HIRE}, None).variant
    for change in ({"actions.hire.coins": -2}, {"actions": {"hire": {"coins": -2}}}):
        assert variant.changed(change).rules.actions == {"hire": {**HIRE["hire"], "coins": -2}}
    assert variant.changed({"actions.hire": None}).rules.actions == {}


EVERYTHING = {
    "khronos": {
        "holdem": True,
        "rounds": 4,
        "actions": {**HIRE, "beg": {"coins": "trailing", "limit": 2}},
        "forbid": {"x": "action in ['beg', 'swap'] and round % 3 == 0"},
        "ends": "coins > sum_others(coins) + 4",
    },
    "trekking": {
        "actions": {**SELL, "buy": {"crystals": 2, "points": -3}},
        "forbid": {"x": "spent > 1 or action == 'buy' and leading"},
        "ends": "day > 1 and behind > 9",
    },
    "pig": {"goal": 20, "actions": {"tax": {"bank": -1, "points": 2}}, "ends": "round > 4"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EVERYTHING)
def test_lists_masks_and_checks_of_moves_agree(name):
    game = name if name in catalog.BUILT_IN else known_games.add(name)
    engine = catalog.configure(game, 3, EVERYTHING[name], None)
    state, used, decisions = engine.start(chance.keys(1, np.arange(6))), 0, np.zeros(6, int)
    last = engine.actions[-40:]
    while (games := where(~engine.over(state))).size:
        mask, (rows, moves) = engine.action_mask(state, games), listed(engine.choices(state, games))
        assert mask[rows, engine.action_of(moves)].all()
        assert mask.sum() == len(moves)
        checked = engine.is_legal(state, games.repeat(len(last)), np.tile(last, len(games)))
        assert (checked.reshape(len(games), -1) == mask[:, -40:]).all()
        moves = Random().choose(engine, state, games, decisions[games])
        extra = mask[:, -1] & (decisions[games] % 2 == 0)
        engine.step(state, games, np.where(extra, engine.extra_moves[-1], moves))
        used, decisions = used + extra.sum(), decisions + 1
    assert used > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", EVERYTHING)
def test_the_public_checks_hold_and_games_are_saved(name, tmp_path):
    game = name if name in catalog.BUILT_IN else known_games.add(name)
    assert kit.check(game, games=16, seed=1, **EVERYTHING[name])
    one = timesim.new(game, seed=2, tie_break=["seat", "score"], **EVERYTHING[name])
    end = to_the_end(one)
    assert any(move.startswith("use ") for move in one.moves)
    one.save(tmp_path / "game.toml")
    loaded = timesim.load(tmp_path / "game.toml")
    assert (loaded.snapshot(), loaded.rules) == (end, one.rules)

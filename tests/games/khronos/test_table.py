"""What the table is told: price tags, previews and explanations. And the sandbox's players."""

from itertools import pairwise

import pytest
from support import ROOT, open_field, wander

import timesim
from timesim.language import speaking
from timesim.play import whatif
from timesim.play.session import session


def now(game):
    return session(game).history.now


def summary(game, move):
    return [line["text"] for line in whatif.foresight(now(game), move).summary]


def test_a_preview_has_a_line_for_each_era_and_names_what_it_is_about():
    game = timesim.new("khronos", seed=1, setup={"hands": [["civil"] * 4, []]})
    assert summary(game, "upgrade might town I5") == [
        "p1 upgrades the hamlet at I6 to a town at I5 in Might and earns 1 coin. "
        "It costs 1 civil card.",
        "Faith: a town appears at I5, in place of the hamlet at I6.",
        "Reason: a town appears at I5, in place of the hamlet at I6.",
    ]
    told = [step.text for step in game.preview("upgrade might town I5")]
    assert len(set(told)) == len(told)


def test_a_preview_leaves_another_players_choice_open():
    game = timesim.load(ROOT / "notebooks/scenarios/bridge.toml")
    game.go_to(12)
    might = whatif.foresight(now(game), "build might town K5").summary[1]
    assert might["text"].endswith("p1's keep at G5 shrinks to a watchtower; p1 chooses where.")
    assert [tile["tile"] for tile in might["unsure"]] == ["watchtower"] * 4


def test_a_preview_states_nothing_that_hangs_on_a_choice():
    game = open_field("might keep A1 p2", "might keep D1 p2", "faith keep A1 p2", "might town F1")
    lines = summary(game, "build might hamlet C1")
    assert lines[1].endswith("tie; p1 chooses which shrinks.")
    assert lines[2:] == [
        "Faith: more may change, by the answers.",
        "Income of p2: 2 → 1 to 3, by the answers.",
    ]


def test_prices_follow_the_house_rules_and_name_them():
    game = open_field(
        map="~.....\n" * 6,
        house_rules=["river_discount"],
        travel_cost="9 if era == 'reason' else usual",
        exchange_cost=[0, 5],
        demolish_cost="2 + (kind == 'civil')",
    )
    view = now(game).view()
    keep = next(tile["price"] for tile in view["tiles"] if tile["name"] == "keep")
    assert keep == {
        "least": 1,
        "most": 2,
        "note": "House rule “Building by the river is cheaper”: 2 becomes 1.",
    }
    fares = [
        (way["price"]["most"], way["legal"]) for way in view["journeys"] if way["origin"] == "might"
    ]
    assert fares == [(1, True), (9, False)]
    fee = view["actions"][0]["fee"]
    assert (view["exchange"]["most"], fee["least"], fee["most"]) == (
        0,
        2,
        3,
    )
    assert summary(game, "build might keep B2")[0].endswith(
        f"It costs 1 military card. {keep['note']}"
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_income_and_coins_add_up_under_any_formula(seed):
    rules = {"income": "min(usual, 2) + (era == 'faith')", "bonus": "seat - 2 - 2 * (round == 2)"}
    game = timesim.simulate("khronos", 3, 1, seed=seed, final_bonus="9 - 8 * rank", **rules).replay(
        0
    )
    for key in ("income", "coins"):
        for seat, amount in enumerate(game.snapshot()[key], 1):
            total, *parts = game.explain(f"{key} p{seat}")
            assert total.facts["coins"] == sum(p.facts.get("coins", 0) for p in parts) == amount


def test_an_income_names_the_cap():
    game = open_field(
        "might keep A1 p1", "might city C1", house_rules=["income_cap"], constants={"cap": 2}
    )
    assert (
        game.explain("income p1")[-1].text
        == "Might: House rule “An era's income is capped”: 3 becomes 2."
    )


def test_a_shrink_is_traced_to_its_tie_and_to_who_chose():
    game = open_field("might castle A1 p2", "faith castle A1 p2", "might castle E1 p2")
    for move in ("build might hamlet D1", "shrink A1", "place B2"):
        game.play(move)
    cause = next(step for step in game.explain("faith B2") if step.kind == "cause")
    assert cause.facts["tied"] == ["A1", "E1"]
    assert cause.text.endswith(
        "p1 chose which would yield. A shadow shrinks with its twin in Might."
    )


@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_every_move_has_words_and_a_preview_in_each_language(name):
    game = list(wander(name, 3))[-1]
    past = session(game).history.past
    for before, after in pairwise(past[:60]):
        told = set()
        for language in ("en", "de", "it"):
            with speaking(language):
                told.add(whatif.in_words(before, after.move))
        with speaking("de"):
            assert all(line["text"] for line in whatif.foresight(before, after.move).summary)
        assert len(told) == 3


def test_players_join_and_leave_the_sandbox():
    box = open_field("might keep A1 p2", "reason town D1 p1 p2").sandbox()
    box.set(players=4, coins={"p4": 9})
    box.edit("put faith chapel H4 p4")
    box.edit("cube reason D1 p4")
    box.edit("uncube reason D1 p1")
    box.set(turn="p4")
    assert (box.setup["coins"], len(box.setup["hands"][3])) == ([4, 4, 4, 9], 4)
    assert "reason town D1 p2 p4" in box.setup["buildings"]
    box.set(players=3)
    now = box.play_on().snapshot()
    assert (now["buildings"], now["turn"]) == (["might keep A1 p2", "reason town D1 p2"], "p1")
    with pytest.raises(timesim.InputError, match="carries no cube of p1"):
        box.edit("uncube reason D1 p1")


def test_pawns_and_hands_are_changed_one_at_a_time():
    box = open_field().sandbox()
    for edit in ("pawn p2 1 reason", "pawn p2 2 faith", "hand p1 civil 0", "hand p1 religious 1"):
        box.edit(edit)
    assert box.setup["pawns"][1] == ["reason", "faith"]
    assert box.play_on().snapshot()["hands"][0] == ["military", "military", "religious"]


def test_a_copy_keeps_the_counters_and_who_began_the_round():
    game = open_field(house_rules=["rotating_start"], counters={"moves": "moves + 1"})
    for _ in range(3):
        game.play("end")
    game.sandbox().set(counters={"moves": {"p1": 7}})
    game.sandbox().play_on().play("end")
    assert (game.snapshot()["round"], game.sandbox().setup["counters"]) == (3, {"moves": [8, 2]})


def test_a_faulty_position_that_was_put_aside_is_restored():
    old, new = open_field("might keep C4 p1").sandbox(), timesim.new("khronos", 3).sandbox()
    old.edit("put might keep E4 p2")
    new.restore(old.players, old.rules, old.setup)
    assert (new.setup, new.problems) == (old.setup, old.problems)

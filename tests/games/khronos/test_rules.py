"""Corners of the rules that the scenario cases leave out, and what refusals say."""

import pytest
from support import open_field

import timesim


def buildings(game):
    return set(game.snapshot()["buildings"])


@pytest.mark.parametrize(
    ("standing", "move", "rule", "text"),
    [
        (
            ["might hamlet B4", "might hamlet E4"],
            "build might keep C4",
            "dominion",
            "A keep at C4 would touch two domains (B4 and E4). "
            "Only civil buildings may join domains.",
        ),
        (["might keep E4 p2"], "build might keep C4", "hierarchy", "would equal the keep at E4"),
        (["might town D5"], "build might keep C4", "occupied", "would cover the town at D5"),
        (["might keep C4 p2"], "upgrade might castle C4", "owner", "belongs to p2"),
        ([], "upgrade might town C4", "upgrade", "would stand on no building"),
        (["might hamlet C4"], "upgrade might hamlet C4", "upgrade", "smallest of its kind"),
        ([], "build might abbey C4", "cards", "takes 4 religious cards, but p1 holds 0"),
        ([], "build might keep K1", "bounds", "K1 is off the map, which ends at J8"),
        ([], "build might keep A0", "bounds", "A0 is off the map"),
        ([], "build might kep C4", "notation", "Did you mean 'keep'?"),
        (["might keep C4 p2"], "demolish might D5", "target", "the keep at C4 is none"),
        ([], "demolish reason C4", "era", "Nothing is built or demolished in Reason"),
        ([], "populate C4", "pawn", "p1 has no pawn in Reason"),
        ([], "travel might might", "travel", "in Might already"),
        ([], "end discard religious", "cards", "1 religious card, but p1 holds 0"),
        ([], "place C4", "pending", "no question is open"),
    ],
)
def test_a_refusal_teaches(standing, move, rule, text):
    with pytest.raises(timesim.IllegalMove) as refusal:
        open_field(*standing).play(move)
    assert refusal.value.rule == rule
    assert text in str(refusal.value)


def test_a_seed_keeps_dealing_the_same_cards():
    game = timesim.new("khronos", players=3, seed=1, keep_cards=False)
    dealt = []
    for turn in range(12):  # past the first reshuffle
        dealt.append("".join(card[0] for card in game.snapshot()["hands"][turn % 3]))
        game.play("end")
    assert " ".join(dealt) == "mmrc rrcc mmmm mrcc rrcc mccc mmrc mrrr mmmr mrcc mccc mrcc"


def test_the_widest_map_keeps_its_edges_apart():
    game = open_field("might hamlet A2", "might hamlet AD1", map=("." * 32 + "\n") * 32)
    assert "build might keep AE31" in game.legal_moves()
    assert "build might keep AF1" not in game.legal_moves()
    game.play("build might keep AE1")
    assert game.snapshot()["income"] == [1, 0]


def test_a_building_skips_a_size_that_is_out_of_stock():
    castles = ["might castle A1 p1", "might castle E1 p2", "faith castle A1 p1"]
    game = open_field(*castles, stock={"military": [5, 0, 9]})
    game.play("build might hamlet D1")
    assert len(game.legal_moves()) == 9
    game.play("place C3")
    assert buildings(game) == {"might watchtower C3 p1", "might hamlet D1", "might castle E1 p2"}


def test_twins_take_the_last_tiles_faith_first():
    castles = ["might castle A1 p1", "might castle E1 p2", "faith castle A1 p1", "reason castle A1"]
    game = open_field(*castles, stock={"military": [5, 2, 9]})
    game.play("build might hamlet D1")
    game.play("place A1")
    assert {"might keep A1 p1", "faith keep A1 p1"} < buildings(game)
    assert not any(text.startswith("reason") for text in buildings(game))


def test_a_shadow_may_use_the_tile_and_the_cube_that_it_frees():
    game = open_field("faith keep D5 p1", stock={"military": [5, 2, 9]}, cubes=2)
    game.play("build might keep C4")
    assert buildings(game) == {"might keep C4 p1", "faith keep C4 p1"}


def test_a_shadow_without_a_cube_still_leaves_a_ruin():
    game = open_field(cubes=1)
    assert [step.kind for step in game.play("build might keep C4")] == [
        "built",
        "blocked",
        "shadow",
    ]
    assert buildings(game) == {"might keep C4 p1", "reason keep C4 ruin"}


def test_shrink_accepts_any_cell_of_the_building():
    game = open_field("might keep A1 p2", "might keep D1 p2")
    game.play("build might hamlet C1")
    assert game.play("shrink E2").move == "shrink D1"


def test_cubes_on_a_ruin_do_not_move_to_an_uncovered_hamlet():
    game = open_field("reason castle A1 ruin p2", map="h....\n" + ".....\n" * 4)
    game.play("build might town C3")
    assert buildings(game) == {"might town C3", "faith town C3", "reason town C3"}


def test_a_short_deck_deals_what_there_is():
    game = open_field(deck={"military": 2, "religious": 4, "civil": 2}, hand_size=6)
    game.play("build might keep C4")
    game.play("end")
    assert game.snapshot()["hands"][0] == ["military", "military", "civil", "civil"]


def test_pawns_that_meet_and_part_remember_what_each_has_played():
    hand = "civil civil civil civil civil"
    game = open_field(hand=hand, pawns="might faith", travel_cost=0)
    for move in ("build might town A1", "travel faith might", "travel might faith"):
        game.play(move)
    assert {"build might town E5", "build faith town E5"} <= set(game.legal_moves())
    game.play("build faith hamlet H8")
    assert "build might hamlet E5" not in game.legal_moves()
    assert "build faith hamlet E5" in game.legal_moves()


@pytest.mark.parametrize(
    ("standing", "text"),
    [
        (["might keep A1 p1", "might town B2"], "overlap the keep at A1"),
        (["might keep C1 p1"], "river at D1"),
        (["might keep A3 p1", "might keep C3 p2"], "hierarchy is broken in Might"),
        (["might city A3", "faith city A3"], "No city is left in stock"),
        (["reason town A1 p1 p1 p2"], "capacity is 2"),
        (["reason castle A3 ruin p1 p2"], "capacity is 1"),
        (["might keep A1"], "exactly one owner"),
        (["might keep A1 p3"], "p1 to p2"),
        (["faith keep A1 ruin p1"], "can be a ruin"),
        (["might castle E4 p1"], "does not lie on the map"),
        (["reason hamlet A5 p1", "reason town A4"], "overlap the town at A4"),
        ([f"might chapel {cell} p1" for cell in ("A1", "C1", "A3", "C3")], "p1 has 3 cubes"),
    ],
)
def test_a_setup_that_breaks_the_rules_is_refused(standing, text):
    rows = "...~.\n.....\n.....\n.....\nh...."
    with pytest.raises(timesim.InputError, match=text):
        open_field(*standing, map=rows, cubes=3, stock={"civil": [5, 5, 1]})


def test_buildings_that_tie_again_after_shrinking_are_weighed_again():
    military = ["castle B5 p1", "watchtower A5 p1", "castle E2 p2", "castle J6 p2", "keep M6 p2"]
    religious = ["monastery H6 p2", "monastery E8 p2", "chapel E10 p2"]
    standing = [f"might {text}" for text in military + religious]
    game = open_field(*standing, hand="civil civil civil", map=("." * 14 + "\n") * 10)
    for move in ("build might city E5", "place E3", "place C5", "place H6"):
        game.play(move)
    assert game.snapshot()["pending"]["options"][0] == "place E3"

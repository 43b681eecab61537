"""The exact edge of each price, allowance and footprint: one step either way must show."""

import random
from itertools import product

import numpy as np
import pytest
from support import open_field

import timesim
from timesim.play.session import session

CIVIL = {"hamlet": 1, "town": 2, "city": 3}


def refusal(game, move):
    """The rule that refuses it, or None."""
    try:
        game.preview(move)
    except timesim.IllegalMove as error:
        return error.rule
    return None


@pytest.mark.parametrize(
    ("move", "price"),
    [
        ("demolish might C4", "demolish_cost"),
        ("travel might faith", "travel_cost"),
        ("exchange civil", "exchange_cost"),
    ],
)
def test_a_move_needs_exactly_its_coins(move, price):
    short, enough = (open_field("might hamlet C4", start_coins=n, **{price: 3}) for n in (2, 3))
    assert move not in short.legal_moves() and refusal(short, move) == "coins"
    assert move in enough.legal_moves()
    enough.play(move)
    assert enough.snapshot()["coins"] == [0, 3]


@pytest.mark.parametrize(
    ("cards", "per_pawn", "rule"), [(3, 2, "cards"), (4, 1, "allowance"), (4, 2, None)]
)
def test_the_surcharge_comes_on_top_of_a_tiles_own_cards(cards, per_pawn, rule):
    game = open_field(hand="civil " * cards, map="m...\n" + "....\n" * 3, cards_per_pawn=per_pawn)
    assert refusal(game, "build might town A1") == rule
    assert refusal(game, "build might town C3") is None


@pytest.mark.parametrize("seed", range(6))
def test_cards_may_be_played_if_some_assignment_to_the_pawns_allows_it(seed):
    rng, limit = random.Random(seed), 2 + seed % 2
    game = open_field(hand="civil " * 9, cards_per_pawn=limit, travel_cost=0)
    sites, eras = ["A1", "D1", "G1", "A4", "D4", "G4", "A7"], ("might", "faith")
    ways = {(("might", 0), ("might", 0))}  # each pawn's era, and the cards that it has played

    def after(era, cards):
        return {
            ((a, m + first), (b, n + cards - first))
            for ((a, m), (b, n)), first in product(ways, range(cards + 1))
            if (a == era or first == 0) and (b == era or first == cards)
            if max(m + first, n + cards - first) <= limit
        }

    for step in range(8):
        tiles = [(era, tile) for era in eras for tile in CIVIL if after(era, CIVIL[tile])]
        listed = {tuple(m.split()[1:3]) for m in game.legal_moves() if m.startswith("build")}
        assert listed == set(tiles)
        if (small := [each for each in tiles if each[1] != "city"]) and step % 3 == seed % 3:
            era, tile = rng.choice(small)
            game.play(f"build {era} {tile} {sites.pop(0)}")
            ways = after(era, CIVIL[tile])
        else:
            origin = rng.choice(game.snapshot()["pawns"][0])
            other = eras[origin == "might"]
            game.play(f"travel {origin} {other}")
            pairs = [pair[::order] for pair in ways for order in (1, -1)]
            ways = {((other, n), rest) for (era, n), rest in pairs if era == origin}


def test_a_tiles_cards_may_have_been_split_between_the_pawns():
    game = open_field(hand="civil " * 5)
    for move in ("build might town A1", "travel might faith", "build faith hamlet H8"):
        game.play(move)
    assert refusal(game, "build might hamlet E5") is None


def test_a_pawn_that_passes_the_other_takes_its_count_along():
    game = open_field(hand="civil " * 5, pawns="might faith")
    game.play("build might town A1")
    game.play("travel might reason")
    assert refusal(game, "populate A1") == "allowance"
    assert refusal(game, "build faith town E5") is None


def test_every_choice_of_cards_can_be_handed_in():
    game = open_field(hand="military religious civil")
    assert len({move for move in game.legal_moves() if move.startswith("end")}) == 8
    game.play("exchange religious")
    assert {"military", "civil"} <= set(game.snapshot()["hands"][0])


ONE_FOREST = ".......\n" * 3 + "...f...\n" + ".......\n" * 3


def builds(game):
    """(side, column, row) of each civil tile that may be built in Might."""
    words = [move.split() for move in game.legal_moves() if move.startswith("build might")]
    return {(CIVIL[tile], ord(cell[0]) - 65, int(cell[1]) - 1) for _, _, tile, cell in words}


def away(side, column, row):
    """How many steps from the forest the tile's nearest cell is."""
    return sum(max(first - 3, 3 - (first + side - 1), 0) for first in (column, row))


@pytest.mark.parametrize(
    ("rules", "steps"),
    [
        ({"forbid": {"x": "on('forest')"}}, 0),
        ({"forbid": {"x": "beside('forest')"}}, 1),
        ({"card_cost": "9 if beside('forest') else usual"}, 1),
    ],
)
def test_on_and_beside_mean_exactly_those_cells(rules, steps):
    free, ruled = (open_field(hand="civil " * 4, map=ONE_FOREST, **own) for own in ({}, rules))
    assert builds(ruled) == {tile for tile in builds(free) if away(*tile) != steps}


def test_a_house_rule_sees_the_building_that_is_acted_on():
    standing = ["reason hamlet A1", "reason town C1", "might hamlet A5", "might watchtower C5 p2"]
    rules = {"forbid": {"x": "size == 2"}, "bonus": "5 * (kind == 'military')"}
    game = open_field(*standing, pawns="might reason", **rules)
    assert [move for move in game.legal_moves() if move.startswith("populate")] == ["populate A1"]
    game.play("demolish might C5")
    assert game.snapshot()["coins"][0] == 4 - 1 + 5


def test_owns_counts_each_era_and_printed_hamlets():
    standing = [
        "might keep E5 p1",
        "reason hamlet A1 p1",
        "reason hamlet A3 p1",
        "reason town C1 p1",
    ]
    bonus = "100 * owns('might', 'keep') + 10 * owns('reason', 'hamlet')"
    game = open_field(
        *standing, map="h.h.....\n........\nh.......\n" + "........\n" * 5, bonus=bonus
    )
    game.play("end")
    assert game.snapshot()["coins"][0] == 4 + 120


def test_only_a_controlled_domain_pays_and_a_covered_hamlet_does_not():
    standing = ["might town A1", "might watchtower C1 p1", "might city A5"]
    game = open_field(*standing, map="h.......\n" + "........\n" * 7)
    assert game.snapshot()["income"] == [2, 0]


def crowded(cubes, move):
    """A shadow falls on a city in Reason, under which a hamlet is printed."""
    setup = {
        "hands": [["civil", "civil", "military", "military"], [], [], []],
        "buildings": ["faith city C4", f"reason city C4 {cubes}"],
    }
    rows = "........\n" * 3 + "..h.....\n" + "........\n" * 4
    game = timesim.new("khronos", 4, seed=1, setup=setup, map=rows, values={"civil": [1, 2, 5]})
    game.play(move)
    return game.snapshot()


def test_the_mover_chooses_among_those_with_the_fewest_cubes():
    asked = crowded("p2 p2 p3 p4", "upgrade might town C4")
    assert asked["pending"] == {"player": "p1", "options": ["evict p3", "evict p4"]}
    assert "reason town C4 p2 p2" in crowded("p2 p2 p3", "upgrade might town C4")["buildings"]


def test_on_an_uncovered_hamlet_the_movers_majority_survives():
    assert "reason hamlet C4 p1" in crowded("p1 p1 p2", "build might keep E6")["buildings"]
    assert "reason hamlet C4 p2" in crowded("p1 p2", "build might keep E6")["buildings"]


def test_a_shadow_tells_of_each_building_that_it_covers_and_frees_its_cells_alone():
    game = open_field("faith castle A1 p2", "faith chapel D4 p2", "faith hamlet D1")
    steps = game.play("build might town C3")
    assert [step.kind for step in steps].count("covered") == 2
    left = {text for text in game.snapshot()["buildings"] if text.startswith("faith")}
    assert left == {"faith town C3", "faith hamlet D1"}
    game.play("travel might faith")
    assert refusal(game, "build faith watchtower D1") == "occupied"


def test_a_twin_in_reason_follows_though_faith_has_none():
    game = open_field("might keep A1 p1", "might keep D1 p2", "reason keep A1 ruin")
    game.play("build might hamlet C1")
    game.play("place A1")
    assert not any(text.startswith("reason") for text in game.snapshot()["buildings"])


def test_counters_start_at_zero():
    game = open_field(counters={"moves": "moves + 1"}, travel_cost="moves")
    game.play("travel might faith")
    assert game.snapshot()["coins"][0] == 4


def test_a_shadow_that_splits_a_domain_leaves_two():
    standing = ["faith town B2", "faith watchtower A2 p1", "faith chapel C1 p2"]
    game = open_field(*standing, hand="civil civil military military", cards_per_pawn=4)
    game.play("build might town C3")
    game.play("travel might faith")
    assert refusal(game, "build faith watchtower D1") is None
    assert refusal(game, "build faith watchtower B2") is not None
    assert refusal(game, "build faith watchtower C2") == "dominion"


def test_a_shadow_is_weighed_against_its_own_domain_alone():
    game = open_field("faith hamlet B4", "faith keep H7 p2")
    game.play("build might keep C4")
    assert "faith keep C4 p1" in game.snapshot()["buildings"]


def test_while_a_question_is_open_only_its_options_are_legal():
    game = open_field("might keep A1 p2", "might keep D1 p2")
    engine, games = session(game).engine, np.zeros(1, np.intp)
    end = np.array([engine.read(session(game).state, "end")])
    assert engine.is_legal(session(game).state, games, end).all()
    game.play("build might hamlet C1")
    assert not engine.is_legal(session(game).state, games, end).any()

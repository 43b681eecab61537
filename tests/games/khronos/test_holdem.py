"""The optional rule Hold'em."""

import pytest

import timesim

M, R, C = "military", "religious", "civil"


def table(hand=(M, R, R, C), open_cards=(M, M, C), **rules):
    setup = {"hands": [hand, [C] * 4], "open_cards": open_cards}
    return timesim.new("khronos", seed=1, holdem=True, setup=setup, **rules)


def swaps(game):
    return {move for move in game.legal_moves() if move.startswith("swap")}


def test_one_card_of_each_kind_leaves_the_deck_before_the_deal():
    game = timesim.new("khronos", holdem=True, deck={M: 1, R: 1, C: 9})
    assert game.snapshot()["open_cards"] == [M, R, C]
    assert game.snapshot()["hands"] == [[C] * 4] * 2
    assert "open_cards" not in timesim.new("khronos").snapshot()


def test_every_swap_is_listed_once_in_kind_order():
    given = ["religious", "civil", "religious religious", "religious civil"]
    expected = {f"swap military for {cards}" for cards in given}
    assert swaps(table()) == expected | {"swap civil for military", "swap civil for religious"}


def test_a_swap_is_free_and_the_turn_goes_on():
    game = table()
    account = game.play("swap military for civil religious")
    assert account.move == "swap military for religious civil"
    now = game.snapshot()
    assert (now["hands"][0], now["open_cards"]) == ([M, M, M, R], [R, C, C])
    assert (now["coins"], now["turn"]) == ([4, 4], "p1")


@pytest.mark.parametrize(
    ("before", "move", "rule"),
    [
        ([], "swap religious for civil", "swap"),
        ([], "swap civil for religious religious", "swap"),
        ([], "swap military for military", "swap"),
        ([], "swap military for civil civil", "cards"),
        ([], "swap military", "notation"),
        (["travel might faith"], "swap civil for military", "swap"),
        (["exchange civil", "travel might faith"], "swap civil for military", "swap"),
        (["swap military for civil"], "swap civil for military", "swap"),
        (["swap military for civil"], "exchange", "exchange"),
    ],
)
def test_refusals(before, move, rule):
    game = table()
    for each in before:
        game.play(each)
    with pytest.raises(timesim.IllegalMove) as refused:
        game.play(move)
    assert refused.value.rule == rule


def test_a_swap_may_follow_an_exchange_and_comes_back_each_turn():
    game = table()
    game.play("exchange civil")
    game.play("swap civil for military")
    game.play("end")
    assert "swap military for civil civil" in swaps(game)


def test_house_rules_see_a_swap():
    seen = "action == 'swap' and era == '' and kind == '' and size == 0"
    assert not swaps(table(forbid={"none": seen}))
    game = table(bonus=f"-({seen})")
    game.play("swap civil for military")
    assert game.snapshot()["coins"] == [3, 4]


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ({"setup": {"open_cards": [M, R, C]}}, "setup.open_cards: .*holdem"),
        ({"holdem": True, "setup": {"open_cards": [M, R]}}, "setup.open_cards: must be three"),
        ({"holdem": True, "deck": {M: 2}, "setup": {"open_cards": [M] * 3}}, "the deck has 2"),
        ({"holdem": True, "deck": {M: 0}}, "rules.deck: .*the deck has 0"),
        ({"holdem": True, "deck": {M: 3, R: 3, C: 3}}, "rules.deck: has 6 cards to deal"),
    ],
)
def test_an_impossible_table_is_refused(rules, told):
    with pytest.raises(timesim.InputError, match=told):
        timesim.new("khronos", **rules)

import pytest
from support import open_field, wander

import timesim


def test_the_ripple_is_optional_both_ways():
    box = open_field().sandbox()
    box.edit("put might keep C4 p2")
    assert box.setup["buildings"] == ["might keep C4 p2"]
    box.undo()
    box.edit("put might keep C4 p2", ripple=True)
    assert box.setup["buildings"] == ["might keep C4 p2", "faith keep C4 p2", "reason keep C4 ruin"]
    assert box.setup["coins"] == [4, 4]
    box.edit("remove faith D5", ripple=True)
    assert box.setup["buildings"] == ["might keep C4 p2"]


def test_a_join_with_the_ripple_is_settled():
    box = open_field("might keep A1 p1", "might keep D1 p2", "might watchtower F1 p2").sandbox()
    box.edit("put might hamlet C1", ripple=True)
    assert (box.problems, box.setup["buildings"][0]) == ([], "might watchtower A1 p1")


@pytest.mark.parametrize(
    ("edits", "text"),
    [
        (["put might town D5"], "The town at D5 would overlap the keep at C4."),
        (["put might keep E4 p2"], "the keep at C4 and the keep at E4 tie"),
        (["paint D5 river"], "Only towns and cities may cover the river at D5."),
        (["put reason hamlet A1 p1", "cube reason A1 p2"], "its capacity is 1"),
        (["uncube might C4"], "needs exactly one owner"),
    ],
)
def test_a_fault_is_named_and_stops_play_until_it_is_mended(edits, text):
    game = open_field("might keep C4 p1")
    box = game.sandbox()
    for edit in edits:
        box.edit(edit)
    assert text in box.problems[0]
    with pytest.raises(timesim.InputError):
        box.play_on()
    box.undo()
    assert list(box.play_on().branches) == ["main", "sandbox"]


@pytest.mark.parametrize(
    "edit", ["", "put might keep Z9 p1", "remove might A1", "paint A1 lava", "resize 3 40", 4]
)
def test_a_bad_edit_changes_nothing(edit):
    box = open_field().sandbox()
    with pytest.raises(timesim.InputError):
        box.edit(edit)
    assert not box.undo()


def test_resizing_keeps_what_fits():
    box = open_field("might keep A1 p1", "might town E5").sandbox()
    box.edit("paint D4 hamlet")
    box.edit("resize 5 9")
    assert box.rules["map"].split()[3:] == ["...h.", *["....."] * 5]
    assert box.play_on().snapshot()["buildings"] == ["might keep A1 p1"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_an_untouched_sandbox_holds_the_same_position(name, seed):
    for game in wander(name, seed):
        now = game.snapshot()
        midway = now["pending"] and not now["pending"]["options"][0].startswith("plan")
        if len(game.moves) % 4 == 0 and not midway and not game.over:
            assert game.copy().sandbox().play_on().snapshot() == now


def test_trekking_goes_on_from_other_watches_and_crystals():
    game = timesim.simulate("trekking", players=3, games=1, seed=1).replay(0)
    game.go_to(next(n for n, s in enumerate(game.history()) if s["day"] == 2 and min(s["clock"])))
    before, box = game.snapshot(), game.sandbox()
    with pytest.raises(timesim.InputError, match="only 12 hours"):
        box.set(clock=[13, 0, 0])
    box.set(clock=[5, 0, 7], crystals=[9, 9, 9])
    after = box.play_on().snapshot()
    assert (after["turn"], after["crystals"]) == ("p2", [9, 9, 9])
    assert (after["treks"], after["display"]) == (before["treks"], before["display"])
    assert timesim.simulate("trekking", 3, 50, seed=1, setup=box.setup).scores.shape == (50, 3)


def test_a_finished_game_is_not_paid_twice():
    *_, game = wander("khronos", 1)
    last, coins = game.moves[-1], game.snapshot()["coins"]
    game.sandbox().play_on().play(last)
    assert (game.over, game.snapshot()["coins"]) == (True, coins)


def test_a_move_in_python_takes_the_board_out_of_the_sandbox():
    game = open_field()
    board = game.board()
    game.sandbox()
    assert "sandbox" in board.frame
    game.play("end")
    assert "sandbox" not in board.frame


def test_another_day_is_dealt_afresh():
    box = timesim.new("trekking", seed=1).sandbox()
    box.set(day=2)
    assert box.play_on().snapshot()["day"] == 2

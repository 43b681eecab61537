"""Scenarios that were written when Trekking always had twelve ancestors."""

import pytest
from support import ROOT

import timesim


@pytest.fixture
def taking(tmp_path):
    """A scenario that takes so many ancestors, and says nothing of their number."""

    def write(ancestors, rules=""):
        game = timesim.new("trekking", seed=1, ancestors=12)
        while game.moves.count("take ancestor") < ancestors:
            moves = game.legal_moves()
            game.play("take ancestor" if "take ancestor" in moves else moves[0])
        path = tmp_path / "old.toml"
        path.write_text(f'game = "trekking"\nseed = 1\nmoves = {game.moves}\n[rules]\n{rules}')
        return path

    return write


def test_one_that_needs_more_than_the_default_opens_with_twelve_and_a_remark(taking):
    assert (timesim.load(taking(6)).rules["ancestors"], timesim.load(taking(6)).remarks) == (6, [])
    game = timesim.load(path := taking(7))
    assert (game.rules["ancestors"], game.moves.count("take ancestor")) == (12, 7)
    assert "ancestors = 12" in game.remarks[0]
    game.save(path)
    assert timesim.load(path).snapshot() == game.snapshot()


def test_format_2_is_never_tried_with_twelve(taking):
    path = taking(7)
    path.write_text(f"format = 2\n{path.read_text()}")
    with pytest.raises(timesim.IllegalMove):
        timesim.load(path)


def test_a_number_that_is_named_holds(taking):
    with pytest.raises(timesim.IllegalMove):
        timesim.load(taking(7, "ancestors = 6"))
    with pytest.raises(timesim.IllegalMove):
        timesim.load(taking(7), ancestors=6)


def test_a_stored_game_keeps_its_twelve():
    assert timesim.load(ROOT / "tests/format-1/trekking.toml").rules["ancestors"] == 12

"""The built-in puzzles are fair."""

import csv
import io

import pytest

import timesim
from timesim import puzzle, puzzles
from timesim.play.scenario import puzzle_files
from timesim.play.session import session


def solution(game):
    return session(game).history.start.puzzle.solution


def test_each_game_has_its_puzzles_under_names_of_their_own():
    assert len(puzzles("khronos")) >= 8
    assert len(puzzles("trekking")) >= 4
    assert puzzles() == puzzles("khronos") + puzzles("trekking")


@pytest.mark.parametrize("name", puzzles())
def test_the_solver_alone_solves_it_with_the_last_move(name):
    game = puzzle(name)
    assert timesim.run(puzzle_files()[name]).ok
    for move in solution(game):
        assert not game.puzzle.solved and not game.puzzle.failed
        assert game.play(move).player == "p1"
    assert game.puzzle.solved
    assert game.puzzle.moves_used == game.puzzle.move_limit


def winning_moves(game):
    """Those that solve the puzzle at once, with any answers to their questions."""
    for move in game.legal_moves():
        game.play(move)
        if game.puzzle.solved or (game.snapshot()["pending"] and any(winning_moves(game))):
            yield move
        game.undo()


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in puzzles() if puzzle(n).puzzle.move_limit == 1])
def test_a_one_move_puzzle_is_not_solved_by_luck(name):
    assert 1 <= len(list(winning_moves(puzzle(name)))) <= 2


@pytest.mark.parametrize("name", puzzles("khronos"))
def test_no_khronos_puzzle_hangs_on_a_card_that_is_drawn(name):
    game = puzzle(name)
    assert game.snapshot()["round"] == game.rules["rounds"]
    assert "exchange" not in game.legal_moves()


@pytest.mark.parametrize("name", puzzles("trekking"))
def test_a_trekking_puzzle_shows_all_its_cards_and_they_are_ours(name):
    def facts(game):
        rows = csv.DictReader(io.StringIO(game.rules["cards"]))
        return {row["id"]: (row["year"], row["title"], row["note"]) for row in rows}

    game = puzzle(name)
    assert set(facts(game)) == {*game.snapshot()["display"], game.snapshot()["deck"]} - {""}
    assert facts(game).items() <= facts(timesim.new("trekking")).items()

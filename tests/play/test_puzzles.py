import pytest

import timesim

PUZZLE = """
game = "khronos"
moves = ["end"]
[setup]
hands = [[], ["military", "military", "civil"]]
[puzzle]
task = "Leave a ruin."
move_limit = 1
hints = ["Build large."]
solution = ["build might keep G5"]
[puzzle.goal]
has.buildings = ["reason * ruin"]
at_least.income.p2 = 1
"""


@pytest.fixture
def written(tmp_path):
    def write(old="", new=""):
        (tmp_path / "p.toml").write_text(PUZZLE.replace(old, new))
        return tmp_path / "p.toml"

    return write


def test_a_puzzle_is_solved_or_failed_and_saved_as_it_stands(written):
    game = timesim.load(path := written())
    assert (game.puzzle.solved, game.puzzle.failed, game.puzzle.moves_used) == (False, False, 0)
    assert game.puzzle.hints == [
        "Build large.",
        "One solution: p2 builds a keep at G5 in Might and earns 1 coin.",
    ]
    game.play("build might hamlet C12")
    game.play("build might keep G5")
    assert (game.puzzle.solved, game.puzzle.failed) == (False, True)
    game.go_to(1)
    game.play("build might keep G5")
    game.save(path)
    assert timesim.load(path).puzzle == game.puzzle
    assert game.puzzle.solved


def test_the_solution_is_told_in_the_language_of_the_moment(written):
    game = timesim.load(written())
    assert "1 coin" in game.puzzle.hints[-1]
    game.language = "de"
    assert "1 Taler" in game.puzzle.hints[-1]


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("G5", "G12", "does not reach the goal"),
        ("G5", "J6", "is refused"),
        ('has.buildings = ["reason * ruin"]\nat_least', "at_most", "met before the first move"),
    ],
)
def test_running_a_puzzle_checks_it(written, old, new, text):
    assert timesim.run(written()).ok
    assert text in timesim.run(written(old, new)).mismatches[0]


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("has.buildings", "has.building", "Did you mean 'buildings'?"),
        ("income.p2", "income", "is no single number"),
        ("income.p2", "income.p3", "is no player"),
        ("has.buildings", "has.round", "is no list"),
        ("has.", "hass.", "Did you mean 'has'?"),
        ("move_limit = 1", "move_limit = 1\nbegins = 2", "there are fewer moves"),
    ],
)
def test_a_senseless_goal_is_refused(written, old, new, text):
    with pytest.raises(timesim.InputError) as error:
        timesim.load(written(old, new))
    assert text in str(error.value)


def test_the_moves_before_a_puzzle_stay_and_a_changed_rule_keeps_it(written):
    game = timesim.load(written())
    assert not game.undo()
    with pytest.raises(timesim.InputError, match="from 1 to 1"):
        game.go_to(0)
    game.change_rules(start_coins=0)
    game.play("build might keep G5")
    assert game.puzzle.solved


def test_the_opponents_moves_do_not_use_up_the_limit(written):
    game = timesim.load(written("move_limit = 1", "move_limit = 2"))
    for move in ("end", "travel might reason", "end"):
        game.play(move)
    assert (game.puzzle.moves_used, game.puzzle.failed) == (1, False)
    game.play("build might keep G5")
    assert game.puzzle.solved

"""Branching history, changed rules, and what is saved of them."""

import copy
import random

import pytest
from support import ROOT, random_rules

import timesim
from timesim import catalog

BRIDGE = ROOT / "notebooks/scenarios/bridge.toml"


def whole(game):
    """All that a game holds, by way of its public methods."""
    other, ends = game.copy(), {}
    for name in game.branches:
        other.switch(name)
        captions = [other.caption]
        ends[name] = (other.snapshot(), other.rules, other.seed, other.title, captions)
        while other.undo():
            captions.append(other.caption)
    return game.branch, game.moves, game.branches, game.title, ends


def test_another_move_starts_a_branch_and_the_same_move_does_not():
    game = timesim.load(BRIDGE)
    main = game.moves
    game.go_to(2)
    game.play(main[2].upper())
    assert (list(game.branches), game.redo()) == (["main"], True)
    game.go_to(2)
    game.play("end")
    assert not game.redo()
    assert game.branches == {"main": main, "branch 2": [*main[:2], "end"]}
    game.undo()
    game.play(main[2])
    assert (game.branch, game.redo()) == ("main", True)


def test_branches_are_renamed_and_deleted_without_harm_to_others():
    game = timesim.load(BRIDGE)
    game.go_to(2)
    game.play("end")
    game.rename_branch("short")
    for change in (
        lambda: game.rename_branch("main"),
        lambda: game.rename_branch(" "),
        lambda: game.switch("shrt"),
        lambda: game.go_to(4),
    ):
        with pytest.raises(timesim.InputError):
            change()
    game.delete_branch("main")
    assert game.branches == {"short": game.moves}
    with pytest.raises(timesim.InputError, match="only branch"):
        game.delete_branch("short")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_saving_keeps_every_branch(name, seed, tmp_path):
    game, rng = timesim.new(name, seed=seed, **random_rules(name, seed)), random.Random(seed)
    for step in range(60):
        chance = rng.random()
        if step == 30:
            game.change_rules(**{"khronos": {"travel_cost": 0}, "trekking": {"ancestors": 1}}[name])
        elif step == 45:
            game.sandbox().play_on()
        elif chance < 0.15 or game.over:
            game.switch(rng.choice(list(game.branches)))
            game.go_to(rng.randint(0, len(game.moves)))
        elif chance < 0.25:
            game.caption = f'"{step}"\n$<b>'
            game.title = f"title {step}"
            game.rename_branch(f"line {step} = 'ü'")
        else:
            game.play(rng.choice(game.legal_moves()))
    game.switch(rng.choice(list(game.branches)))
    game.undo()
    assert len(game.branches) > 3
    game.save(tmp_path / "game.toml")
    assert whole(timesim.load(tmp_path / "game.toml")) == whole(game) == whole(copy.deepcopy(game))


@pytest.mark.parametrize(
    ("tables", "text"),
    [
        ('[[branches]]\nname = "main"', "another branch has that name"),
        ('[[branches]]\nname = "b"\nparent = "mian"', "Did you mean 'main'?"),
        ('[[branches]]\nname = "b"\nparent = "main"\nafter = 5', "its parent has fewer moves"),
        ('[[branches]]\nname = "b"\nparent = "main"\nmoves = ["end"]', "must part from 'main'"),
        ('[[branches]]\nname = "b"\nparent = "main"\nmoves = ["fly"]', "move 1 is refused"),
        ('[[branches]]\nname = "b"\nparent = "main"\nseed = 3', "no seed of its own"),
        ('[captions]\n2 = "late"', "from 0 to 1"),
        ('undone = ["fly"]', "undone, move 1"),
    ],
)
def test_a_bad_branch_is_named_with_its_cause(tmp_path, tables, text):
    (tmp_path / "s.toml").write_text(f'game = "khronos"\nmoves = ["end"]\n{tables}')
    with pytest.raises(timesim.InputError) as error:
        timesim.load(tmp_path / "s.toml")
    assert text in str(error.value)


@pytest.mark.parametrize(
    ("rules", "move", "refused", "text"),
    [
        ({"travel_cost": 0}, 9, None, "Now: p1 travels from Might to Faith."),
        ({"travel_cost": 9}, 9, 9, "no longer legal: A journey costs 9 coins, but p1 has 6."),
        ({"start_coins": 5}, 0, None, "Coins: 4, 4 in “main”, 5, 5 in “start_coins = 5”."),
        ({"control": "total_power"}, 20, None, "Income: 0, 9 in “main”, 7, 9 in"),
        ({"demolish_cost": 5}, None, None, "Every move goes as before."),
    ],
)
def test_a_changed_rule_shows_the_first_move_that_differs(rules, move, refused, text):
    game = timesim.load(BRIDGE)
    moves = game.moves
    divergence = game.change_rules(**rules)
    assert (divergence.move, divergence.refused) == (move, refused)
    assert text in str(divergence)
    assert len(game.moves) == (refused - 1 if refused else move or len(moves))
    assert game.rules.items() >= rules.items()
    assert game.branches["main"] == moves


def test_a_bad_rule_changes_nothing():
    game = timesim.load(BRIDGE)
    before = whole(game)
    with pytest.raises(timesim.InputError):
        game.change_rules(hand_size=-1)
    assert whole(game) == before


@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_the_python_program_plays_the_same_game(name):
    rules = random_rules(name, 2)
    game = timesim.simulate(name, games=3, seed=2, **rules).replay(2)
    game.title = "'''\"\n\\"
    game.go_to(9)
    scope = {}
    exec(game.to_python(), scope)
    assert (scope["game"].history(), scope["game"].title) == (game.history(), game.title)


def test_a_game_is_not_saved_as_a_file_that_would_not_open(tmp_path):
    game = timesim.load(BRIDGE)
    game.caption = "x" * 2**23
    with pytest.raises(timesim.InputError, match="larger than the limit"):
        game.save(tmp_path / "game.toml")
    assert not list(tmp_path.iterdir())


def test_bad_rules_are_refused_in_the_games_language(tmp_path):
    (path := tmp_path / "a.toml").write_text('game = "khronos"')
    with pytest.raises(timesim.InputError, match="Meinst du"):
        timesim.new("khronos", language="de", travel_cots=1)
    with pytest.raises(timesim.InputError, match="Meinst du"):
        timesim.load(path, language="de", travel_cots=1)

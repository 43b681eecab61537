"""What holds for every game, over seeded random games."""

import json
import pickle
import random

import numpy as np
import pytest
from support import CONCEIVABLE_MOVES, random_rules, wander

import timesim
from timesim import bots, catalog, kit
from timesim.engine import chance
from timesim.play.session import session
from timesim.ui import frames

pytestmark = pytest.mark.parametrize("name", catalog.BUILT_IN)


def same_arrays(one, other):
    return all(
        np.array_equal(value, getattr(other, key))
        for key, value in vars(one).items()
        if isinstance(value, np.ndarray)
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_move_is_listed_exactly_if_it_is_accepted(name, seed):
    rng, refused = random.Random(seed), 0
    for game in wander(name, seed):
        listed, engine, before = (
            game.legal_moves(),
            session(game).engine,
            session(game).state.copy(),
        )
        assert len(set(listed)) == len(listed)
        assert bool(listed) != game.over
        for move in rng.sample(listed, min(len(listed), 25)):
            assert engine.write(engine.read(session(game).state, move)) == move
        conceivable = CONCEIVABLE_MOVES[name](game)
        for move in rng.sample(conceivable, min(len(conceivable), 50)):
            try:
                # Other spellings are accepted too, but each stands for a listed move.
                assert game.preview(move).move in listed
            except timesim.IllegalMove as refusal:
                assert move not in listed
                assert str(refusal).endswith(".")
                with pytest.raises(timesim.IllegalMove):
                    game.play(move)
                refused += 1
        assert same_arrays(before, session(game).state), "a preview or a refusal changed the game"
    assert refused > 50


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_public_checks_hold(name, seed):
    assert len(kit.check(name, games=24, seed=seed, **random_rules(name, seed))) == 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_save_and_load_give_the_same_position(name, seed, tmp_path):
    asked = False
    for number, game in enumerate(wander(name, seed)):
        first_question = not asked and bool(game.snapshot()["pending"])
        asked |= first_question
        if number in (0, 9) or first_question or game.over:
            game.save(tmp_path / "game.toml")
            loaded = timesim.load(tmp_path / "game.toml")
            assert (loaded.snapshot(), loaded.moves) == (game.snapshot(), game.moves)
            assert loaded.legal_moves() == game.legal_moves()
            assert loaded.rules == game.rules


def test_undo_and_redo_retrace_the_game(name):
    snapshots = [(game := step).snapshot() for step in wander(name, 5)]
    assert game.history() == snapshots
    assert not game.redo()
    for snapshot in reversed(snapshots[:-1]):
        assert game.undo()
        assert game.snapshot() == snapshot
    assert not game.undo()
    while game.redo():
        pass
    assert game.snapshot() == snapshots[-1]


def test_preview_tells_what_play_does(name):
    for game in wander(name, 6):
        if game.moves:
            account = game.log[-1]
            game.undo()
            assert game.preview(f"  {account.move.upper().replace(' ', '   ')} ") == account
            assert len(account) > 0
            game.redo()


@pytest.mark.slow
def test_snapshots_and_frames_are_plain_data(name):
    for game in wander(name, 7):
        snapshot = game.snapshot()
        assert json.loads(json.dumps(snapshot)) == snapshot
        assert json.loads(json.dumps(frames.frame(game)))["view"]["turn"] == snapshot["turn"]
        if snapshot["pending"]:
            assert snapshot["pending"].keys() == {"player", "options"}
            assert snapshot["pending"]["options"] == game.legal_moves()
            assert len(game.legal_moves()) > 1
    assert (snapshot["over"], snapshot["turn"], snapshot["pending"]) == (True, "", {})
    assert snapshot["winners"]


@pytest.mark.parametrize("text", ["", "  ", "dance", "build", "take", None, 3])
def test_text_that_is_no_move_is_refused_as_notation(name, text):
    with pytest.raises(timesim.IllegalMove) as refusal:
        timesim.new(name, seed=1).play(text)
    assert refusal.value.rule == "notation"


@pytest.mark.slow
def test_game_i_depends_on_neither_games_nor_workers(name):
    few = timesim.simulate(name, players=3, games=5, seed=4)
    many = timesim.simulate(name, players=3, games=61, seed=4, workers=2)
    assert np.array_equal(few.scores, many.scores[:5])
    assert np.array_equal(few.decisions, many.decisions[:5])
    assert many.scores.shape == (61, 3)
    assert many.win_rate.sum() == pytest.approx(1)
    assert not np.array_equal(few.decisions, timesim.simulate(name, 3, 5, seed=5).decisions)


@pytest.mark.slow
def test_replay_is_that_game_and_can_be_saved(name, tmp_path):
    results = timesim.simulate(name, players=3, games=30, seed=4)
    game = results.replay(17)
    assert game.over
    assert len(game.moves) == results.decisions[17]
    assert (
        session(game).engine.scores(session(game).state)[:, 0].tolist()
        == results.scores[17].tolist()
    )
    game.save(tmp_path / "17.toml")
    assert timesim.load(tmp_path / "17.toml").snapshot() == game.snapshot()


def test_the_random_bot_is_uniform_over_the_legal_moves(name):
    game = next(g for g in wander(name, 1) if len(g.legal_moves()) > 5)
    listed, draws = game.legal_moves(), 60_000
    state = session(game).state.select(np.zeros(draws, int))
    state.key = chance.keys(1, np.arange(draws))
    moves = bots.bot("random").choose(
        session(game).engine, state, np.arange(draws), np.zeros(draws, int)
    )
    seen, counts = np.unique(moves, return_counts=True)
    assert [session(game).engine.write(move) for move in seen.tolist()] == listed
    expected, freedom = draws / len(listed), len(listed) - 1
    assert ((counts - expected) ** 2 / expected).sum() < freedom + 5 * (2 * freedom) ** 0.5


def test_an_engine_reaches_a_worker_whole(name):
    rules = random_rules(name, 3)
    engine = catalog.configure(name, rules.pop("players"), rules, None)
    keys, sent = chance.keys(1, np.arange(3)), pickle.loads(pickle.dumps(engine))
    assert sent.rules == engine.rules
    assert same_arrays(sent.start(keys), engine.start(keys))

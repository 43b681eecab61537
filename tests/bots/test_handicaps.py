"""Bots that avoid some moves."""

import pickle
from functools import partial

import known_games
import numpy as np
import pytest

from timesim import bots, catalog
from timesim.bots.handicaps import Avoiding
from timesim.engine import chance
from timesim.engine.batch import where
from timesim.engine.contract import listed

SEATED = [
    "random",
    "greedy",
    "learned",
    "easy",
    *(bots.bot(n, budget=4) for n in ("search", "expert")),
]


@pytest.fixture(autouse=True)
def own_catalogue(monkeypatch):
    monkeypatch.setattr(catalog, "_OF_THIS_PROCESS", {})


def among(listing, moves):
    return np.isin(moves, listing)


def named(engine, *words):
    texts = {move: engine.write(move) for move in engine.actions.tolist()}
    return partial(among, [move for move, text in texts.items() if text.startswith(words)])


@pytest.mark.slow
@pytest.mark.parametrize(
    "player",
    [*SEATED, lambda game: game.legal_moves()[-1]],
    ids=lambda each: getattr(each, "name", each) if not callable(each) else "function",
)
@pytest.mark.parametrize(
    ("game", "words"),
    [("khronos", ["build", "end"]), ("trekking", ["take 1", "plan"]), ("nim", ["take 1"])],
)
def test_an_avoided_move_is_played_only_if_no_other_is_legal(game, words, player):
    known_games.add("nim")
    engine = catalog.configure(game, 2, {"stones": 5} if game == "nim" else {}, None)
    avoided = named(engine, *words)
    bot = Avoiding(bots.seat(player, engine)[0], avoided)
    state = engine.start(chance.keys(1, np.arange(4)))
    for number in range(4):
        if (games := where(~engine.over(state))).size:
            moves = bot.choose(engine, state, games, games * 0 + number)
            rows, legal = listed(engine.choices(state, games))
            assert engine.is_legal(state, games, moves).all()
            assert np.array_equal(avoided(moves), np.bincount(rows, ~avoided(legal)) == 0)
            engine.step(state, games, moves)


@pytest.mark.parametrize("player", SEATED, ids=str)
def test_avoiding_a_move_that_it_would_not_play_changes_nothing(player):
    engine = catalog.configure(known_games.add("jobs"), 2, {}, None)
    state, games = engine.start(chance.keys(1, np.arange(50))), np.arange(50)
    bot, avoided = bots.seat(player, engine)[0], named(engine, "work farm")
    usual = bot.choose(engine, state, games, games)
    moves = pickle.loads(pickle.dumps(Avoiding(bot, avoided))).choose(engine, state, games, games)
    assert np.array_equal(moves[~avoided(usual)], usual[~avoided(usual)])

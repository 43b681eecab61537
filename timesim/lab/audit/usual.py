"""The usual games: all seats have the same bot and the same rules. Most checks start from them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.tactics import tactics
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.contract import Engine
from timesim.lab.audit import playing
from timesim.lab.audit.hints import NONE, hints_of
from timesim.lab.audit.inquiry import Inquiry, Look, Task
from timesim.lab.audit.playing import Rows
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watcher

USUAL = "usual"
#: The parts of a game's decisions after which its favourite is noted.
STAGES = np.arange(1, 10) / 10
_SECONDS, _GAMES = 29, (150, 2000)


def tasks(inquiry: Inquiry) -> Iterator[Task]:
    """Those of the next look, if one is left."""
    if look := inquiry.look(USUAL, _SECONDS, _GAMES):
        yield from tasks_of(inquiry, look)


def tasks_of(inquiry: Inquiry, look: Look) -> Iterator[Task]:
    games = np.ones(look.games, np.intp)
    return look.tasks(games, lambda some: partial(_play, inquiry.table, look.done + some))


def _play(match: Match, deals: Ints) -> Rows:
    """As `playing.play`, with each source of score, and [game, stage] the favourite's win."""
    engine, state = match.engine, playing.dealt(match, deals)
    watch = watcher(engine)(engine, state)
    rows = playing.play(match, state, watch.step)
    columns = watch.own_columns(rows["shares"].T)
    sources = hints_of(engine).sources().items()
    paid = {f"from {subject}": columns[metric] for subject, (metric, _) in sources}
    return {"deal": deals, **rows, **paid, "favourite": _favourites(match, deals, rows)}


def _favourites(match: Match, deals: Ints, rows: Rows) -> Array:
    lengths = (rows["moves"] != NONE).sum(axis=1)
    won = np.ones((len(deals), len(STAGES)))  # a game without a move is decided from the start
    if (played := where(lengths > 0)).size:
        games = played.repeat(len(STAGES))
        decisions = (lengths[played, None] * STAGES).astype(np.intp).ravel()
        state = playing.positions(match, deals, rows["moves"], games, decisions)
        outlook = _outlook(match.engine, state)
        ahead = outlook == outlook.max(axis=0)
        shares = (rows["shares"][games].T * ahead).sum(axis=0) / ahead.sum(axis=0)
        won[played] = shares.reshape(-1, len(STAGES))
    return won


def _outlook(engine: Engine[Any], state: Batch) -> Array:
    """[player, game] the score, with what the position promises if the game can tell that."""
    if engine.variant.game.tactics is None:
        return engine.scores(state)
    part = tactics(engine.name)
    return part.outlook(state, part.Weights())

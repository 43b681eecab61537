"""Playing the audit's games: with other bots in each game, and on from the middle of others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.base import Bot
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.contract import Engine, Json
from timesim.lab.audit.hints import NONE
from timesim.lab.run.match import Match

#: A table of results: arrays by name, whose first axis is the row.
Rows = dict[str, Array]

_LUCK = 1 << 20  # more decisions than any game has


@dataclass(frozen=True, eq=False, repr=False)
class Seating(Bot):
    """Plays all seats of a batch, so that an experiment's arms share the batch's overhead."""

    bots: Sequence[Bot]
    who: Ints  # [player, game] which of the bots
    luck: Ints  # [game] on one deal, another number makes a bot's own lots fall otherwise

    def describe(self) -> Json:
        return self.bots[0].describe()

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        moves, who = np.zeros(len(games), np.intp), self.who[engine.decider(state, games), games]
        decisions = decisions + self.luck[games] * _LUCK
        for number, bot in enumerate(self.bots):
            if (i := where(who == number)).size:
                moves[i] = bot.choose(engine, state, games[i], decisions[i])
        return moves

    def at(self, match: Match) -> Match:
        return replace(match, bots=(self,) * match.engine.players)


def dealt(match: Match, deals: Ints) -> Any:
    """A new game for each of the deals. A deal may repeat."""
    return match.engine.start(chance.keys(match.seed, deals))


def play(match: Match, state: Batch, step: Callable[[Ints, Ints], object] | None = None) -> Rows:
    """Play a batch to its end: by game its `scores`, `shares` of the win, `moves` and `movers`.

    The last two are [game, decision], filled up with NONE. `step` is as in `Match.finish`.
    """
    engine, record = match.engine, list[Array]()
    forward = step or partial(engine.step, state)

    def noting(games: Ints, moves: Ints) -> None:
        record.append(np.full((2, len(state)), NONE))
        record[-1][:, games] = moves, engine.decider(state, games)
        forward(games, moves)

    match.finish(state, range(len(state)), step=noting)
    moves, movers = np.reshape(record, (-1, 2, len(state))).transpose(1, 2, 0)
    winners = engine.winners(state)
    return {
        "scores": engine.scores(state).T.astype(np.int64),
        "shares": (winners / np.maximum(winners.sum(axis=0), 1)).T,
        "moves": moves.astype(np.int32 if moves.max(initial=0) < 2**31 else np.int64),
        "movers": movers.astype(np.int8),
    }


def challenge(match: Match, challengers: Sequence[Bot], arms: Ints, games: Ints) -> Rows:
    """In each numbered game, one challenger against the match's bots. Seats take turns."""
    every, players = np.arange(len(games)), match.engine.players
    seats = games % players
    who = np.where(np.arange(players)[:, None] == seats, arms + 1, 0)
    table = Seating([match.bots[0], *challengers], who, games * 0).at(match)
    played = play(table, dealt(match, games))
    won = played["shares"][every, seats]
    return {"deal": games, "seat": seats, "won": won, "moves": played["moves"]}


def replay(match: Match, deals: Ints, moves: Array) -> Iterator[tuple[int, Any, Ints, Ints]]:
    """Before each decision of recorded games: its number, the batch, the games and their moves."""
    state = dealt(match, deals)
    for number, column in enumerate(moves.T):
        if not (games := where(column != NONE)).size:
            return
        own = column[games].astype(np.intp)
        yield number, state, games, own
        match.engine.step(state, games, own)


def positions(match: Match, deals: Ints, moves: Array, games: Ints, decisions: Ints) -> Any:
    """A batch with each of these recorded games as it stood before that decision."""
    found = dealt(match, deals[games])
    for number, state, _, _ in replay(match, deals, moves[:, : decisions.max() + 1]):
        if (i := where(decisions == number)).size:
            for name, value in vars(state.select(games[i])).items():
                if isinstance(value, np.ndarray):
                    getattr(found, name)[..., i] = value
    return found


def play_on(match: Match, state: Batch) -> tuple[Ints, Rows]:
    """Finish positions that were tampered with. Returns those that could be, and their results."""
    able = np.ones(len(state), bool)
    if (running := where(~match.engine.over(state))).size:
        able[running] = match.engine.choices(state, running).counts > 0
    games = where(able)
    return games, play(match, state.select(games)) if games.size else {}

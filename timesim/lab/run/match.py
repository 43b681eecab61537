"""Bots at a table: playing a batch of games to their end."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from timesim.bots.base import Bot, Misplay, Random, checked
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints, keep_freed_memory, where
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.lab.run.chance_and_secrets import has_chance
from timesim.lab.run.parts import Part, Script
from timesim.language import say
from timesim.play.game import Game

if TYPE_CHECKING:
    from timesim import game as public

#: So many idle moves in a row mean that a bot will never end its turn.
MOST_IDLE = 200


@dataclass(frozen=True)
class Match:
    """All that game number i depends on, apart from i."""

    engine: Engine[Any]
    bots: tuple[Bot, ...]
    seed: int

    @property
    def batch_size(self) -> int:
        """How many games to play at once. Slow bots want fewer, so that progress shows."""
        return min(self.engine.batch_size, *(b.batch_size or 1 << 62 for b in self.bots))

    @property
    def is_random(self) -> bool:
        return all(isinstance(bot, Random) for bot in self.bots)

    def played_by(self, bot: Bot) -> "Match":
        """With that bot on every seat."""
        return replace(self, bots=(bot,) * self.engine.players)

    def start(self, deals: Ints | range) -> Any:
        """A new game for each of the deals. A deal may repeat."""
        return self.engine.start(chance.keys(self.seed, np.array(deals)))

    def play(self, deals: range, keep_moves: bool = False) -> Part:
        """Play these games from their start."""
        return self.finish(self.start(deals), deals, keep_moves)

    def replay(self, deal: int, moves: Ints) -> "public.Game":
        """One game, to step through."""
        game = Game(self.engine, self.seed, deal)
        for move in moves.tolist():
            game.play(self.engine.write(move))
        return game

    def distinct(self, part: Part) -> int:
        """How many of its games differ. Without chance, bots may play one game again and again."""
        if part.moves is None or self.is_random or has_chance(self.engine):
            return len(part)
        return len({moves.tobytes() for moves in part.script.by_game()})

    def finish(
        self,
        state: Batch,
        deals: Ints | range,
        keep_moves: bool = False,
        step: Callable[[Ints, Ints], object] | None = None,
        seating: Ints | None = None,
    ) -> Part:
        """Play a batch to its end. `deals` number its games.

        Parameters
        ----------
        step
            Plays `(games, moves)` in the engine's place, for whoever watches them.
        seating
            [player, game] which of `bots` sits there, if that is not the same in all games.
        """
        engine, steps = self.engine, list[Ints]()
        step = step or partial(engine.step, state)
        if seating is None:
            seats = np.array([self.bots.index(bot) for bot in self.bots])
            seating = np.broadcast_to(seats[:, None], (len(seats), len(state)))
        seated = np.unique(seating).tolist()
        keep_freed_memory()
        decisions, idle = np.zeros((2, len(state)), np.int64)
        while (games := where(~engine.over(state))).size:
            try:
                moves = self._choose(state, games, decisions[games], seating, seated)
            except Misplay as error:
                place = say(
                    "in game {game}, at move {n}",
                    game=deals[error.game],
                    n=decisions[error.game] + 1,
                )
                raise InputError(f"bots: {place}, {error.bot} {error.fault}") from error.__cause__
            idle[games] = run = (idle[games] + 1) * engine.idles(moves)
            if run.max() > MOST_IDLE:
                row = where(run > MOST_IDLE)[:1]
                game = games[row].item()
                bot = self.bots[seating[engine.decider(state, games[row]).item(), game]]
                raise InputError(
                    f"bots: in game {deals[game]}, {bot.name} never ends its turn. It "
                    f"made {MOST_IDLE} moves like {engine.write(moves[row].item())!r} in a row."
                )
            step(games, moves)
            decisions[games] += 1
            if keep_moves:
                steps.append(moves)
        part = Part.of(engine, state, decisions)
        return replace(part, moves=Script.of(steps, decisions).moves) if keep_moves else part

    def _choose(
        self, state: Batch, games: Ints, decisions: Ints, seating: Ints, seated: list[int]
    ) -> Ints:
        """The next move of each game, by the bot of the seat that decides."""
        if len(seated) == 1:
            return checked(self.bots[seated[0]], self.engine, state, games, decisions)
        moves = np.zeros(len(games), np.intp)
        who = seating[self.engine.decider(state, games), games]
        for number in seated:
            if (i := where(who == number)).size:
                moves[i] = checked(self.bots[number], self.engine, state, games[i], decisions[i])
        return moves

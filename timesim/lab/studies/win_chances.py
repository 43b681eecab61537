"""Who is likely to win from here, and after which move."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Batch, Ints
from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, shown
from timesim.lab.outline import spaced
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import is_random, outcome
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, joined
from timesim.lab.run.request import MAX_STUDY_GAMES, Problems
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import ALPHA, Sample, holm
from timesim.lab.studies import base
from timesim.language import say, sayable
from timesim.language.english import player_name, player_names
from timesim.play.game import Game
from timesim.play.session import session

MAX_MOVES = 5000
AS_IT_STANDS = sayable("as it stands")


@dataclass(frozen=True, eq=False)
class _Playouts:
    """Every candidate meets the same guesses at the hidden cards, in one batch."""

    match: Match
    position: Batch
    candidates: Ints  # none for the position as it stands

    @property
    def width(self) -> int:
        return max(len(self.candidates), 1)

    @property
    def batch_size(self) -> int:
        return self.match.batch_size

    @property
    def quick(self) -> bool:
        return is_random(self.match)

    def task(self, rows: range) -> tuple[Callable[..., Part], tuple[Any, ...]]:
        return self.play, (rows,)

    def play(self, rows: range) -> Part:
        engine, games = self.match.engine, np.arange(len(rows))
        guess, candidate = np.divmod(np.array(rows), self.width)
        state = self.position.select(np.zeros_like(games))
        if not engine.over(self.position)[0]:
            # Seeds of their own: the game's seed must not bring back the game's real cards.
            keys = chance.bits(chance.keys(self.match.seed, guess), chance.Stream.GUESSES, guess)
            engine.resample(state, engine.decider(state, games), keys)
        if self.candidates.size:
            engine.step(state, games, self.candidates[candidate])
        return outcome(engine, state, self.match.finish(state, rows))


class Chances(base.Study):
    """The outcome of `win_chances`."""

    _kind = "chances"

    def __init__(self, match: Match, mover: int, moves: list[str], shares: Array) -> None:
        self._match, self._mover, self._moves = match, mover, moves
        self._shares = shares  # [guess, move, player]
        self._played: list[str] = []
        self._over = False

    def _chance(self, move: int, player: int) -> tuple[Any, ...]:
        sample = Sample.of(self._shares[:, move, player])
        return (sample.mean,) * 3 if self._over else sample.interval(share=True)

    def _matches(self) -> list[Match]:
        return [self._match]

    def _order(self) -> list[int]:
        means = self._shares[:, :, self._mover].mean(axis=0)
        return [int(move) for move in np.argsort(-means, kind="stable")]

    @property
    def best(self) -> str | None:
        """The candidate after which the mover won most often."""
        return self._moves[self._order()[0]] if self._moves else None

    @property
    def table(self) -> pd.DataFrame:
        """By move and player: the chance to win."""
        rows = {
            (move, name): self._chance(m, player)
            for m, move in enumerate(self._moves or [AS_IT_STANDS])
            for player, name in enumerate(player_names(self._match.engine.players))
        }
        return tables.intervals(rows, ["move", "player"])

    def _brief(self) -> pd.DataFrame:
        if not self._moves:
            return self.table
        mover = player_name(self._mover)
        return self.table.loc[[(self._moves[move], mover) for move in self._order()]]

    @property
    def provenance(self) -> Json:
        record = base.provenance(self._match, len(self._shares), self._version)
        return {**record, "moves": list(self._played)}

    def _question(self) -> str:
        if len(self._moves) > 1:
            return say("Which move is best for {player}?", player=player_name(self._mover))
        return say("Who wins from here?")

    def _sentences(self) -> list[str]:
        if len(self._moves) < 2:
            chances = [
                f"{player_name(player)} {verdicts.span('win_rate', self._chance(0, player))}"
                for player in range(self._match.engine.players)
            ]
            return [say("Chances to win: {chances}.", chances=", ".join(chances))]
        best, *others = self._order()
        won = self._shares[:, :, self._mover].T
        gaps = [tables.paired(won[best], won[other]) for other in others]
        fields = {
            "player": player_name(self._mover),
            "move": self._moves[best],
            "next": self._moves[others[0]],
            "rate": verdicts.span("win_rate", self._chance(best, self._mover)),
        }
        text = say("{player} does best with “{move}”, and then wins {rate}.", **fields)
        if holm([gap.p_value() for gap in gaps]).max() < ALPHA:
            return [text, say("That is clearly better than “{next}”.", **fields)]
        needed = gaps[0].games_needed(tests=len(gaps))
        luck = verdicts.maybe_luck(gaps[0].interval(), needed, len(self._shares))
        return [text, spaced(say("The next best is “{next}”.", **fields), luck)]


def _candidates(game: Game, moves: object) -> dict[str, int]:
    if moves is None:
        return {}
    if not isinstance(moves, Iterable):
        raise InputError(f"moves: must be a list of moves, not {shown(moves)}.")
    given = [moves] if isinstance(moves, str) else list(islice(moves, MAX_MOVES + 1))
    if not 0 < len(given) <= MAX_MOVES:
        raise InputError(f"moves: must be 1 to {MAX_MOVES:,} moves, or None for the position.")
    texts = [game.preview(move).move for move in given]
    return {text: session(game).engine.read(session(game).state, text) for text in texts}


def win_chances(
    game: Game,
    moves: Iterable[str] | None = None,
    *,
    games: int = 200,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    progress: bool | None = None,
) -> Chances:
    """Let bots finish the game `games` times, as it stands or after each of the `moves`.

    Whatever the player on move cannot see is drawn afresh each time. The game is not changed.
    """
    if not isinstance(game, Game):
        raise InputError(f"game: must be a game from timesim.new or load, not {shown(game)}.")
    engine, position, problems = session(game).engine, session(game).state, Problems()
    candidates = _candidates(game, moves)
    with problems.noted():
        games = whole_number("games", games, 1, MAX_STUDY_GAMES // max(len(candidates), 1))
    with problems.noted():
        match = Match(engine, bot_library.seat(bots, engine), chance.choose_seed(seed))
    problems.report()
    job = _Playouts(match, position, np.array(list(candidates.values()), np.intp))
    part = joined(
        scheduling.play([job], games * job.width, scheduling.Workers(workers), progress)[0]
    )
    if not (whole := len(part) // job.width):
        raise KeyboardInterrupt  # it came before every move had one game
    shares = part.shares[: whole * job.width].reshape(whole, job.width, -1)
    chances = Chances(match, int(engine.decider(position, ONLY)[0]), list(candidates), shares)
    chances._played, chances._over = game.moves, game.over
    return chances

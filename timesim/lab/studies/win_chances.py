"""Who is likely to win from here, and after which move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.batch import ONLY, Batch, Ints
from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, shown
from timesim.formats.files import FilePath
from timesim.lab.outline import Dot, Panel, Picture, Row, Section, Table, spaced
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, joined
from timesim.lab.run.request import MAX_STUDY_GAMES, Problems
from timesim.lab.run.runner import Runner
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import ALPHA, Interval, Sample, holm
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.vocabulary import SEATS
from timesim.language import say, sayable
from timesim.language.english import player_name, player_names
from timesim.play.game import Game
from timesim.play.session import session

MAX_MOVES = 5000
AS_IT_STANDS = sayable("as it stands")
_JOB, _MOST_DRAWN = "playouts", 20


@dataclass(frozen=True, eq=False)
class _Playouts(Job):
    """A row for each guess at the hidden cards and each candidate, so all meet the same guesses."""

    position: Batch
    candidates: Ints  # none for the position as it stands

    def play(self, deals: range) -> Part:
        engine, games = self.match.engine, np.arange(len(deals))
        guess, candidate = np.divmod(np.array(deals), max(len(self.candidates), 1))
        state = self.position.select(np.zeros_like(games))
        if not engine.over(self.position)[0]:
            # Seeds of their own: the game's seed must not bring back the game's real cards.
            keys = chance.bits(chance.keys(self.match.seed, guess), chance.Stream.GUESSES, guess)
            engine.resample(state, engine.decider(state, games), keys)
        if self.candidates.size:
            engine.step(state, games, self.candidates[candidate])
        return self.match.finish(state, deals, keep_moves=not self.match.is_random)


class Chances(Study):
    """The outcome of `win_chances`."""

    kind = "chances"

    def __init__(self, match: Match, notes: Json, part: Part) -> None:
        self._match, self._notes, self._part = match, notes, part
        self._moves: list[str] = notes["candidates"]
        self._mover: int = notes["mover"]
        width = max(len(self._moves), 1)
        whole = len(part) // width * width
        self._shares = part.shares[:whole].reshape(-1, width, part.players)  # [guess, move, player]
        self._distinct = max(match.distinct(part) // width, 1)

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        match, notes, state = design.match, design.notes, design.position
        assert state is not None
        moves = np.array([match.engine.read(state, text) for text in notes["candidates"]], np.intp)
        runner.play({_JOB: _Playouts(match, design.games * max(len(moves), 1), state, moves)})

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        if sum(map(len, parts.get(_JOB, ()))) < max(len(design.notes["candidates"]), 1):
            return None
        return cls(design.match, design.notes, joined(parts[_JOB]))

    @property
    def played(self) -> list[tuple[Match, Part]]:
        # A game that is over has one playout, and nothing to remark on.
        return [
            (self._match, replace(self._part, moves=None) if self._notes["over"] else self._part)
        ]

    def _chance(self, move: int, player: int) -> Interval:
        sample = Sample.of(self._shares[:, move, player], self._distinct)
        return Interval(*[sample.mean] * 3) if self._notes["over"] else sample.interval(share=True)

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
            for player, name in enumerate(player_names(self.engine.players))
        }
        return tables.intervals(rows, ["move", "player"])

    @property
    def provenance(self) -> Json:
        return {**self.record(self._match, len(self._shares)), "moves": list(self._notes["played"])}

    def question(self) -> str:
        if len(self._moves) > 1:
            return say("Which move is best for {player}?", player=self._name(self._mover))
        return say("Who wins from here?")

    def _name(self, seat: int) -> str:
        return str(self._notes["names"].get(player_name(seat)) or player_name(seat))

    def _dots(self) -> list[Dot]:
        """The mover's chance after each candidate, or without a choice each player's."""
        if len(self._moves) > 1:
            return [Dot(self._moves[m], self._chance(m, self._mover)) for m in self._order()]
        return [Dot(self._name(p), self._chance(0, p)) for p in range(self.engine.players)]

    def pictures(self) -> dict[str, Picture]:
        panel = Panel(say("Chance to win"), self._dots()[:_MOST_DRAWN], 1 / self.engine.players)
        return {SEATS: Picture(self.question(), [panel])}

    def sections(self) -> list[Section]:
        rows = [Row(dot.name, [verdicts.span("win_rate", dot.figure)]) for dot in self._dots()]
        return [Section(say("The figures"), table=Table(["", say("Chance to win")], rows))]

    def sentences(self) -> list[str]:
        if len(self._moves) < 2:
            chances = (f"{d.name} {verdicts.span('win_rate', d.figure)}" for d in self._dots())
            return [say("Chances to win: {chances}.", chances=", ".join(chances))]
        best, *others = self._order()
        won = self._shares[:, :, self._mover].T
        gaps = [tables.paired(won[best], won[other], self._distinct) for other in others]
        fields = {
            "player": self._name(self._mover),
            "move": self._moves[best],
            "next": self._moves[others[0]],
            "rate": verdicts.span("win_rate", self._chance(best, self._mover)),
        }
        text = say("{player} does best with “{move}”, and then wins {rate}.", **fields)
        if holm([gap.p_value() for gap in gaps]).max() < ALPHA:
            return [text, say("That is clearly better than “{next}”.", **fields)]
        needed = gaps[0].games_needed(tests=len(gaps))
        luck = verdicts.maybe_luck(gaps[0].interval(), needed, self._distinct)
        return [text, spaced(say("The next best is “{next}”.", **fields), luck)]


def _candidates(game: Game, moves: object) -> list[str]:
    if moves is None:
        return []
    if not isinstance(moves, Iterable):
        raise InputError(f"moves: must be a list of moves, not {shown(moves)}.")
    given = [moves] if isinstance(moves, str) else list(islice(moves, MAX_MOVES + 1))
    if not 0 < len(given) <= MAX_MOVES:
        raise InputError(f"moves: must be 1 to {MAX_MOVES:,} moves, or None for the position.")
    return list(dict.fromkeys(game.preview(move).move for move in given))


def win_chances(
    game: Game,
    moves: Iterable[str] | None = None,
    *,
    games: int = 200,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    out: FilePath | None = None,
    progress: bool | None = None,
) -> Chances:
    """Let bots finish the game `games` times, as it stands or after each of the `moves`.

    Whatever the player on move cannot see is drawn afresh each time. The game is not changed.
    """
    if not isinstance(game, Game):
        raise InputError(f"game: must be a game from timesim.new or load, not {shown(game)}.")
    inside, problems = session(game), Problems()
    engine, candidates = inside.engine, _candidates(game, moves)
    with problems.noted():
        games = whole_number("games", games, 1, MAX_STUDY_GAMES // max(len(candidates), 1))
    with problems.noted():
        seed = chance.choose_seed(seed_for(out, seed))
        match = Match(engine, bot_library.seat(bots, engine), seed)
    problems.report()
    notes = {"position": game.snapshot(), "played": game.moves, "over": game.over}
    notes |= {"candidates": candidates, "names": dict(inside.names)}
    notes["mover"] = int(engine.decider(inside.state, ONLY)[0])
    design = Design(Chances, {"as set": match}, games, notes, position=inside.state)
    return design.run(workers, progress, out)

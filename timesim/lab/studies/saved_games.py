"""Saved games as a batch that the lab can measure."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array
from timesim.engine.contract import Engine
from timesim.engine.variant import Variant
from timesim.errors import InputError, shown
from timesim.lab.run.measuring import watched
from timesim.lab.run.parts import Script
from timesim.language import say, say_number
from timesim.language.english import player_name, player_names
from timesim.play.game import Game
from timesim.play.scenario import load
from timesim.play.session import session

MAX_FILES = 5000


@dataclass(frozen=True)
class Record:
    """All that a finished game depends on."""

    variant: Variant
    seed: int
    deal: int
    moves: tuple[int, ...]
    bot_seats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fault:
    """Why a file is left out. With none of the other causes, it stops after `moves`."""

    problem: str = ""
    twin: str = ""
    only_bots: bool = False
    moves: int = 0

    def __str__(self) -> str:
        if self.problem:
            return say("It cannot be used: {problem}", problem=self.problem)
        if self.twin:
            return say("It is the same game as {file}.", file=self.twin)
        if self.only_bots:
            return say("Bots played all of its seats.")
        return say_number(
            "It is unfinished: it stops after {n} move.",
            "It is unfinished: it stops after {n} moves.",
            self.moves,
        )


def collect(files: object) -> tuple[list[dict[str, Record]], dict[str, Fault]]:
    """A user's files by name: the finished games in groups, and those that are left out.

    A group has the same rules and the same seats of bots, and the most played comes first.
    A file that is damaged costs nothing but itself.
    """
    groups: dict[tuple[Variant, tuple[str, ...]], dict[str, Record]] = {}
    faults, seen = dict[str, Fault](), dict[Record, str]()
    for name, source in dict(_named(files)).items():
        try:
            record = _record(source if isinstance(source, Game) else load(source))
        except InputError as error:
            problem = " ".join(line.removeprefix(f"{source}: ") for line in error.problems[:3])
            record = Fault(problem)
        if isinstance(record, Fault):
            faults[name] = record
        elif seen.setdefault(record, name) != name:
            faults[name] = Fault(twin=seen[record])
        else:
            groups.setdefault((record.variant, record.bot_seats), {})[name] = record
    return sorted(groups.values(), key=lambda group: -len(group)), faults


def _named(files: Any) -> Iterator[tuple[str, Any]]:
    single = isinstance(files, str | os.PathLike | Game) or not isinstance(files, Iterable)
    sources: list[Any] = []
    for each in [files] if single else islice(files, MAX_FILES + 1):
        if not isinstance(each, str | os.PathLike | Game):
            raise InputError(f"files: must be saved games, or a folder of them, not {shown(each)}.")
        if not isinstance(each, Game) and os.path.isdir(folder := os.path.expanduser(each)):
            sources += sorted(Path(folder).glob("[!.]*.toml"))
        else:
            sources.append(each)
    if not 0 < len(sources) <= MAX_FILES:
        raise InputError(f"files: must be 1 to {MAX_FILES:,} saved games, not {len(sources):,}.")
    for number, source in enumerate(sources, 1):
        name = f"#{number} {source.title}".strip() if isinstance(source, Game) else str(source)
        yield name, source


def _record(game: Game) -> Record | Fault:
    """The branch on show, to its end: a game that was saved while looking back still counts."""
    history = session(game).history
    start, line = history.start, [history.nodes[number].moment for number in history.path]
    if not line[-1].over or len(line) == 1:
        return Fault(moves=len(line) - 1)
    if len(game.bot_seats) == game.players:
        return Fault(only_bots=True)
    moves = (start.engine.read(now.state, then.move) for now, then in pairwise(line))
    return Record(start.engine.variant, start.seed, start.deal, tuple(moves), tuple(game.bot_seats))


def measured(engine: Engine[Any], records: list[Record]) -> dict[str, Array]:
    """[game] by metric, counted as in `simulate`, but only for the seats of people."""
    keys = np.concatenate([chance.keys(each.seed, np.array([each.deal])) for each in records])
    moves = [np.array(each.moves) for each in records]
    script, state = Script(np.concatenate(moves), np.array([*map(len, moves)])), engine.start(keys)
    watch, part = watched(engine, state, script)
    columns = part.basics() | watch.columns(part.shares.T, script.lengths)
    if not (bots := records[0].bot_seats):
        return columns
    # What is counted for the whole table cannot tell a person's moves from a bot's.
    people = [seat for seat, name in enumerate(player_names(engine.players)) if name not in bots]
    seats = tuple(f"_{player_name(seat)}" for seat in people)
    return {
        **{metric: own for metric, own in part.basics().items() if metric.endswith(seats)},
        "mean_score": part.scores[:, people].mean(axis=1),
        **{metric: paid[people].mean(axis=0) for metric, paid in watch.sources().items()},
    }

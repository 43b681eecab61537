"""The usual games, with what the checks want to know of each; and going back into them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Batch, Ints, joined, where
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, Script

#: From a match, some deals and their finished games: [game] numbers by name.
Measure = Callable[[Match, Ints, Part], dict[str, Array]]


@dataclass(frozen=True, eq=False)
class UsualGames(Job):
    measures: Sequence[Measure]

    def play(self, deals: range) -> Part:
        return measured(self.match, np.array(deals), self.match.play(deals, True), self.measures)


def measured(match: Match, deals: Ints, part: Part, measures: Sequence[Measure]) -> Part:
    columns: dict[str, Array] = {"deal": deals}
    for measure in measures:
        columns |= measure(match, deals, part)
    return replace(part, columns=columns)


def replay(match: Match, deals: Ints, script: Script) -> Iterator[tuple[Any, Ints, Ints]]:
    """Before each decision of recorded games: the batch, the games that go on, and their moves."""
    state = match.start(deals)
    for games, moves in script.steps():
        yield state, games, moves
        match.engine.step(state, games, moves)


def replayed(match: Match, deals: Ints, script: Script) -> Part:
    """How recorded games have ended."""
    state = match.start(deals)
    for games, moves in script.steps():
        match.engine.step(state, games, moves)
    return replace(Part.of(match.engine, state, script.lengths), moves=script.moves)


def positions(match: Match, deals: Ints, script: Script, games: Ints, decisions: Ints) -> Any:
    """A batch with each of these recorded games as it stood before that decision."""
    found: list[Batch] = []
    for number, (state, _, _) in zip(
        range(decisions.max() + 1), replay(match, deals, script), strict=False
    ):
        if (i := where(decisions == number)).size:
            found.append(state.select(games[i]))
    return joined(found).select(decisions.argsort(kind="stable").argsort())


def play_on(match: Match, state: Batch, deals: Ints) -> tuple[Ints, Part]:
    """Finish positions that were tampered with. Returns those that could be, and how they end."""
    able = np.ones(len(state), bool)
    if (running := where(~match.engine.over(state))).size:
        able[running] = match.engine.choices(state, running).counts > 0
    games = where(able)
    return games, match.finish(state.select(games), deals[games])

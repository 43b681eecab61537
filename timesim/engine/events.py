"""What a move did: numbers while the engine runs, sentences for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from timesim.engine.batch import Array, Ints, Mask


@dataclass(frozen=True)
class Event:
    """One thing that happened in some games. Each fact's last axis runs along `games`."""

    kind: str
    games: Ints
    facts: dict[str, Array]


class Recorder:
    """Collects events. Steps take `None` in its place when nobody listens."""

    def __init__(self) -> None:
        self.events: list[Event] = []

    def add(self, kind: str, games: Ints, /, **facts: ArrayLike) -> None:
        """A fact is one value for all of the games, or an array whose last axis is the game."""
        if games.size:
            spread = {
                name: np.broadcast_to(v, (*np.shape(v)[:-1], len(games))).copy()
                for name, v in facts.items()
            }
            self.events.append(Event(kind, games.copy(), spread))

    def add_end(self, games: Ints, winners: Mask, scores: Ints) -> None:
        """These games are over. Both arrays are [player, game]."""
        self.add("over", games, winners=winners, score=scores.max(axis=0))

    def of(self, game: int) -> Iterator[tuple[str, dict[str, Any]]]:
        """One game's events, in order, with plain values."""
        for event in self.events:
            for i in np.flatnonzero(event.games == game):
                yield event.kind, {name: v[..., i].tolist() for name, v in event.facts.items()}


@dataclass(frozen=True)
class Step:
    """One consequence of a move: its `kind`, a sentence, and the same facts as plain data."""

    kind: str
    text: str
    facts: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Account(Sequence[Step]):
    """What one move did, step by step. `player` made it."""

    move: str
    player: str
    steps: tuple[Step, ...]

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self.steps[index]

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return "\n".join(step.text for step in self.steps)

"""A position of any game as the inputs of an actor and a critic."""

import re
from collections.abc import Sequence
from math import prod

import numpy as np

from timesim.bots import network
from timesim.bots.features import Features, lead
from timesim.bots.survey import survey_of
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, where
from timesim.engine.layout import round_the_table

#: A counter with fewer values is also told value by value, since in games such as Nim one more
#: can turn a win into a loss. Where dice move it, that only hides how smoothly it counts.
_MOST_VALUES = 40
_LARGE = 256  # a number beyond this is scaled down
_NAME = re.compile(r"(.*?)(?:([=/])(-?\d+))?")


class Inputs:
    """The inputs of these names. `heap[0]=7` is 1 if that number is 7; `cash[1]/16` is divided."""

    def __init__(self, names: Sequence[str], numbers: Sequence[str]) -> None:
        place = {name: number for number, name in enumerate(numbers)}
        parsed = [match.groups() for name in names if (match := _NAME.fullmatch(name))]
        self._columns = np.array([place.get(name, 0) for name, _, _ in parsed], np.intp)
        steps = [
            network.INPUT_STEPS * (name in place) / (int(value) if sign == "/" else 1)
            for name, sign, value in parsed
        ]
        self._steps = np.array(steps, np.float32)
        self._tests = where(np.array([sign == "=" for _, sign, _ in parsed]))
        self._values = np.array([int(parsed[n][2]) for n in self._tests], np.float32)

    def __call__(self, numbers: Array) -> Array:
        """[game, input] in whole steps, from [game, number]."""
        table = numbers.take(self._columns, axis=1)
        table[:, self._tests] = table[:, self._tests] == self._values
        table *= self._steps
        np.rint(table, out=table).clip(-network.MOST_INPUT, network.MOST_INPUT, out=table)
        return table.astype(np.int16)


class Encoder:
    """All numbers of a position from the decider's seat: first those that it sees."""

    def __init__(self, features: Features) -> None:
        self._features, self._engine = features, (engine := features.engine)
        #: How many numbers each one's part has.
        self._sizes = [prod(shape) for shape in engine.layout.values() for _ in range(prod(shape))]
        seen = (f"{name}[{n}]" for name, shape in engine.layout.items() for n in range(prod(shape)))
        self.seen = (*seen, "lead")
        one = engine.start(chance.keys(0, first := np.zeros(1, np.intp)))
        self.names = (*self.seen, *network.names_of(features.secrets(one, first)))

    def of(self, state: Batch, leads: Array, secrets: bool) -> Array:
        """[game, number] `leads` are the [place, game] ones by the scores."""
        every = np.arange(len(state))
        seats = self._engine.decider(state, every)
        parts = [self._engine.observe(state, every, seats), leads[0, :, None]]
        if secrets:
            hidden = self._features.secrets(state, seats).values()
            parts += [each.reshape(-1, len(state)).T for each in hidden]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def leads(self, state: Batch) -> Array:
        """[place, game] by the scores as they stand, round the table from the decider."""
        seats = self._engine.decider(state, np.arange(len(state)))
        standing = self._features.standing(state)
        if (i := where(self._engine.over(state))).size:
            standing[:, i] = self._engine.scores(state)[:, i]
        return np.array([lead(standing, s) for s in round_the_table(len(standing), seats)])

    def inputs(self, lucky: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names for a new actor and a new critic, by the values that a survey has met."""
        positions = survey_of(self._engine).positions
        numbers = self.of(positions, self.leads(positions), secrets=True).astype(np.int64)
        names: list[list[str]] = []
        for n, (name, low, high) in enumerate(
            zip(self.names, numbers.min(axis=0).tolist(), numbers.max(axis=0).tolist(), strict=True)
        ):
            scale = 1 << (max(high, -low) // _LARGE).bit_length()
            names.append([name if scale == 1 else f"{name}/{scale}"])
            alone = n < len(self._sizes) and self._sizes[n] <= max(self._engine.players, 4)
            if alone and 1 < high - low < (8 if lucky else _MOST_VALUES):
                names[-1] += [f"{name}={value}" for value in range(low, high + 1)]
        actor = tuple(name for each in names[: len(self.seen)] for name in each)
        return actor, tuple(name for each in names for name in each)

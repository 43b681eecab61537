"""Trekking Through History behind the contract that all games share."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json
from timesim.engine.events import Recorder, Step
from timesim.engine.layout import Layout
from timesim.engine.variant import Variant
from timesim.games.trekking import observation
from timesim.games.trekking.dealing import deal, redeal
from timesim.games.trekking.rules import actions, scoring
from timesim.games.trekking.rules.legal import Choices, is_legal
from timesim.games.trekking.rules.parameters import Rules
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.setup import Position, Setup
from timesim.games.trekking.text import narration, notation, refusals
from timesim.games.trekking.ui import view

_BATCH_CARDS = 1_500_000  # cards, takes and itineraries of all games together


class Trekking(Engine[State]):
    name = "trekking"
    title = "Trekking Through History"
    player_range = range(2, 5)
    rules_model = Rules
    setup_model = Setup
    score_unit = "points"

    def __init__(self, variant: Variant) -> None:
        super().__init__(variant)
        self.tables = Tables(self.rules, self.players, len(self.setup.taken()))
        self.house = self.tables.house
        self._start = Position(self.tables, self.setup)

    @property
    def batch_size(self) -> int:
        tables = self.tables
        return _BATCH_CARDS // max(len(tables.cards), tables.most_takes, len(tables.plans), 150)

    def start(self, keys: Keys) -> State:
        return deal(self._start, keys)

    def over(self, state: State) -> Mask:
        return state.over

    def decider(self, state: State, games: Ints) -> Ints:
        mover: Ints = state.turn[games]
        return mover

    def choices(self, state: State, games: Ints) -> Choices:
        return Choices(state, games)

    def is_legal(self, state: State, games: Ints, moves: Ints) -> Mask:
        return is_legal(state, games, moves)

    @cached_property
    def actions(self) -> Ints:
        return observation.actions(self.tables)

    @property
    def layout(self) -> Layout:
        return observation.layout(self.tables)

    def observe(self, state: State, games: Ints, seats: Ints, spare: Array | None = None) -> Array:
        return observation.observe(state, games, seats, spare)

    def step(self, state: State, games: Ints, moves: Ints, log: Recorder | None = None) -> None:
        actions.step(state, games, moves, log)

    def resample(self, state: State, seats: Ints, keys: Keys) -> State:
        state.key = keys.copy()
        redeal(state, seats)
        return state

    def scores(self, state: State) -> Ints:
        return scoring.score(state, np.arange(len(state)))

    def winners(self, state: State) -> Mask:
        return scoring.winners(state, np.arange(len(state)))

    def read(self, state: State, text: str) -> int:
        return refusals.judge(state, notation.read(self.tables, text))

    def write(self, move: int) -> str:
        return notation.write(self.tables, move)

    def narrate(self, kind: str, facts: Mapping[str, Any]) -> Step:
        return narration.narrate(self.tables, kind, facts)

    def prompt(self, state: State) -> str:
        return refusals.prompt(state)

    def rules_in_play(self) -> Json:
        return {**super().rules_in_play(), "ancestors": self.tables.ancestors}

    def snapshot(self, state: State) -> Json:
        return view.snapshot(state)

    def view(self, state: State) -> Json:
        return view.view(state)

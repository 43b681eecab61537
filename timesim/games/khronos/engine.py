"""Khronos behind the contract that all games share."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.house import House
from timesim.engine.layout import Layout
from timesim.engine.variant import Variant
from timesim.games.khronos import observation
from timesim.games.khronos.rules import actions, cards, scoring
from timesim.games.khronos.rules.choices import Choices, is_legal
from timesim.games.khronos.rules.moves import verb_of
from timesim.games.khronos.rules.parameters import Rules
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.setup import Setup, arrange, deal
from timesim.games.khronos.terms import NO_QUESTION, Verb
from timesim.games.khronos.text import narration, notation, position, refusals
from timesim.games.khronos.ui import view

_BATCH_ROWS = 320_000  # map rows of all games together


class Khronos(Engine[State]):
    name = "khronos"
    title = "Khronos"
    player_range = range(2, 6)
    rules_model = Rules
    setup_model = Setup
    unordered = frozenset({"buildings"})
    score_unit = "coins"
    house: House

    def __init__(self, variant: Variant) -> None:
        super().__init__(variant)
        self._start = arrange(self.rules, self.players, self.setup)
        self.house = self._start.tables.house

    @property
    def batch_size(self) -> int:
        return _BATCH_ROWS // max(self._start.tables.height, 16)

    def start(self, keys: Keys) -> State:
        return deal(self._start, self.setup, keys)

    def over(self, state: State) -> Mask:
        return state.over

    def decider(self, state: State, games: Ints) -> Ints:
        return np.where(state.question[games] == NO_QUESTION, state.turn[games], state.asked[games])

    def choices(self, state: State, games: Ints) -> Choices:
        return Choices(state, games)

    def is_legal(self, state: State, games: Ints, moves: Ints) -> Mask:
        return is_legal(state, games, moves)

    @cached_property
    def _actions(self) -> observation.Actions:
        dealt = max(map(len, self.setup.hands or ()), default=0)
        return observation.Actions(self._start.tables, dealt)

    @property
    def actions(self) -> Ints:
        return self._actions.moves

    def action_mask(self, state: State, games: Ints) -> Mask:
        return self._actions.mask(state, games)

    @property
    def layout(self) -> Layout:
        return observation.layout(self._start.tables)

    def observe(self, state: State, games: Ints, seats: Ints, spare: Array | None = None) -> Array:
        return observation.observe(state, games, seats, spare)

    def step(self, state: State, games: Ints, moves: Ints, log: Recorder | None = None) -> None:
        actions.step(state, games, moves, log)

    def resample(self, state: State, seats: Ints, keys: Keys) -> State:
        state.key = keys.copy()
        cards.redeal(state, seats)
        return state

    def idles(self, moves: Ints) -> Mask:
        return np.equal(verb_of(moves), Verb.TRAVEL)

    def scores(self, state: State) -> Ints:
        return state.coins

    def winners(self, state: State) -> Mask:
        return scoring.winners(state, np.arange(len(state)))

    def read(self, state: State, text: str) -> int:
        return refusals.judge(state, notation.read(text, self.house.actions))

    def write(self, move: int) -> str:
        return notation.write(move, self.house.actions)

    def narrate(self, kind: str, facts: Mapping[str, Any]) -> Step:
        return narration.narrate(self._start.tables.house, kind, facts)

    def prompt(self, state: State) -> str:
        asked = position.question(state)
        return asked.text if asked else ""

    def snapshot(self, state: State) -> Json:
        return view.snapshot(state)

    def view(self, state: State) -> Json:
        return view.view(state)

"""A kit game behind the contract that all games share."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Ints, Mask, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json
from timesim.engine.description import Description
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.house import House
from timesim.engine.layout import Layout
from timesim.engine.variant import Variant, shared_engine
from timesim.errors import InputError
from timesim.kit import (
    card_checks,
    dealing,
    edition,
    legal,
    names,
    observation,
    playing,
    sealed,
    secrets,
    setup,
    text,
    trial,
)
from timesim.kit.game import Context, Game
from timesim.kit.plain import view
from timesim.kit.plan import Plan
from timesim.kit.rules import Rules
from timesim.kit.slips import explained

_BATCH_NUMBERS = 1_000_000  # parts and actions of all games together
_passed: set[tuple[object, ...]] = set()  # what `check` has found no fault in
_same_here: set[str] = set()  # the editions that play in this worker as where they came from


class KitEngine(Engine[Game]):
    """`describe` makes a subclass for each game."""

    game: ClassVar[type[Game]]
    rules_model: ClassVar[type[Rules]]
    setup_model = setup.Setup
    house: House

    def __init__(self, variant: Variant) -> None:
        super().__init__(variant)
        self.plan = Plan(self.game, self.rules, self.players)
        self.house = names.house_of(self.plan, self.rules, self.players)
        secret = dealing.secret_piles(self.plan.piles, self.players)
        self.context = Context(self.house, self.plan.labels, secret_piles=secret)
        self._given = setup.arrays(self.setup.written(), self.plan, self.house)
        self._room = dealing.room(self.plan.piles, self.plan.first_cards, self._given, self.players)
        self._one = self.start(chance.keys(0, ONLY))
        #: The sources of score, the game's own first.
        self.sources = tuple(names.by_source(self._one))

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.variant,)

    @classmethod
    def edition(cls, game: Description) -> str:
        return f"{edition.of_code(cls.game, cls.rules_model)}-{edition.of_play(game)}"

    def check(self) -> None:
        """Once for each edit, number of players, and set of its own parameters that are on."""
        # House rules and a setup are left out, since they could keep a verb from being played.
        own = {
            name: value
            for name, value in self.rules.written().items()
            if not (self.rules.is_common(name) or self.rules.takes(name))
        }
        checked = self.variant.edition, self.players, *map(bool, own.values())
        if checked in _passed:
            return
        engine = Variant.read(self.variant.game, self.players, own).engine()
        assert isinstance(engine, KitEngine)
        for fault in engine._quick_faults():
            raise InputError(
                f"{self.title} cannot be studied, since {fault} "
                f"kit.check({self.name!r}) runs this test and others."
            )
        _passed.add(checked)

    def _quick_faults(self) -> Iterator[str]:
        games = trial.Trial(self, seed=0, games=32, most=2000)
        yield from card_checks.cards_stay_in_the_game(games)
        yield from trial.scoring_changes_nothing(games)
        yield from trial.a_game_follows_from_its_seed(games)
        yield from trial.a_seat_sees_no_secret(games)
        yield from secrets.a_guess_keeps_no_secret(games, self)

    @property
    def batch_size(self) -> int:
        numbers = sum(getattr(self._one, name).size for name in self.plan.parts)
        return _BATCH_NUMBERS // max(numbers + len(self.actions), 100)

    @explained
    def start(self, keys: Keys) -> Game:
        def spread(values: Any, *shape: int) -> Array:
            return np.full((*shape, len(keys)), np.asarray(values)[..., None], np.int64)

        plan, players = self.plan, self.players
        parts = {
            n: spread(p.start, *p.shape(plan.labels))
            for n, p in (setup.COMMON | plan.parts).items()
        }
        state = self.game(
            **parts,
            key=keys.copy(),
            rules=self.rules,
            players=players,
            context=self.context,
            over=np.zeros(len(keys), bool),
            again=np.zeros(len(keys), bool),
            _cut_off=np.zeros(len(keys), bool),
            moves_made=spread(0),
            rolls=spread(0),
            counters=spread(0, len(self.house.counters), players),
            action_uses=spread(0, len(self.house.actions)),
            **dealing.blank(plan.piles, self._room, players, len(keys)),
            **(sealed.blank(players, len(keys)) if plan.simultaneous else {}),
        )
        dealing.fill(state, plan.first_cards)
        state.start_points = self.house.start_values("start_points")[:, None]
        state.begin()
        for name, values in self._given.items():
            if name in plan.piles:
                dealing.lay(state, name, values)
            else:
                setattr(state, name, values[..., None])
        if state.over.any():
            playing.finish(state, where(state.over), None)
        return state

    def over(self, state: Game) -> Mask:
        ended: Mask = state.over
        return ended

    def cut_off(self, state: Game) -> Mask:
        stopped: Mask = state._cut_off
        return stopped

    def decider(self, state: Game, games: Ints) -> Ints:
        mover: Ints = state.turn[games]
        return mover

    @property
    def actions(self) -> Ints:
        return self.plan.moves

    @explained
    def action_mask(self, state: Game, games: Ints) -> Mask:
        return legal.mask(self.plan, state, games)

    def choices(self, state: Game, games: Ints) -> legal.Choices:
        return legal.Choices(self.actions, self.action_mask(state, games))

    def is_legal(self, state: Game, games: Ints, moves: Ints) -> Mask:
        action = self.action_of(moves)
        found: Mask = self.action_mask(state, games)[np.arange(len(games)), action] & (action >= 0)
        return found

    @cached_property
    def layout(self) -> Layout:
        return observation.layout(self.plan, self._one)

    def observe(self, state: Game, games: Ints, seats: Ints, spare: Array | None = None) -> Array:
        return observation.observe(self.plan, state.select(games), seats)

    @explained
    def step(self, state: Game, games: Ints, moves: Ints, log: Recorder | None = None) -> None:
        playing.step(self.plan, state, games, moves, log)

    @explained
    def resample(self, state: Game, seats: Ints, keys: Keys) -> Game:
        state.key, state.rolls = keys, 0
        dealing.guess(state, self.plan.piles, seats)
        state.guess(np.arange(self.players)[:, None] != seats)
        if self.plan.simultaneous:
            sealed.guess(self.plan, state, seats)
        return state

    @explained
    def scores(self, state: Game) -> Ints:
        return names.total(state)

    def winners(self, state: Game) -> Mask:
        return self.house.endings.leaders(state, state.games, self.scores(state))

    @explained
    def read(self, state: Game, text: str) -> int:
        return legal.judge(self.plan, state, text)

    def write(self, move: int) -> str:
        return self.plan.texts[self._action(move)]

    def words(self, move: int) -> tuple[str, ...]:
        return self.plan.words[self._action(move)]

    def _action(self, move: int) -> int:
        if (action := int(self.action_of(np.array([move]))[0])) < 0:
            raise LookupError(move)
        return action

    def narrate(self, kind: str, facts: Mapping[str, Any]) -> Step:
        return text.narrate(self.plan, self.house, kind, facts)

    def prompt(self, state: Game) -> str:
        return ""

    def snapshot(self, state: Game) -> Json:
        return view.snapshot(self.plan, state)

    def view(self, state: Game) -> Json:
        return view.view(self.plan, state)


def _received(variant: Variant) -> Engine[Game]:
    """A worker's engine, once it has seen that the game plays here as where it was sent from."""
    if variant.edition not in _same_here:
        if edition.of_play(variant.game) != variant.edition.partition("-")[2]:
            raise InputError(
                f"{variant.game.title} plays differently in a worker. Does it depend on the order "
                "of a set, or on a file that has been changed since it was read?"
            )
        _same_here.add(variant.edition)
    return shared_engine(variant)

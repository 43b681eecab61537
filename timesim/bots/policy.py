"""A user's own bot for many games at once: a function from observations and masks to actions."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from timesim.bots import generators
from timesim.bots.base import Misplay
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine
from timesim.engine.layout import width
from timesim.errors import shown
from timesim.language import say

_MOST_NUMBERS = 8_000_000  # in the observations of one call


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # it has no signature
        return []
    return [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def _required(function: Callable[..., Any]) -> list[str]:
    return [each.name for each in _parameters(function) if each.default is each.empty]


def _for_masks(function: Callable[..., Any]) -> inspect.Parameter | None:
    """The parameter that takes the masks. If it has a default, the names tell."""
    named = [each for each in _parameters(function) if each.name not in ("rng", "luck")]
    if (required := sum(each.default is each.empty for each in named)) >= 2:
        return named[1] if required == 2 else None
    if len(named) < 2 or named[0].name == "game":
        return None
    called_so = next((each for each in named[1:] if "mask" in each.name.lower()), None)
    return called_so or (named[1] if named[0].name.startswith("obs") else None)


def is_policy(function: Callable[..., Any]) -> bool:
    """Whether it takes observations and masks, and not a game."""
    return _for_masks(function) is not None


class Policy:
    """Asks such a function. With a parameter `luck`, it also gets [row] numbers from 0 to 1.

    Those follow from the seed, the game and the move alone. Numbers from a generator would depend
    on the batch, so a function that draws any is asked again, for one game at a time.
    """

    def __init__(self, function: Callable[..., Any], name: str, own: Sequence[object], salt: int):
        """`own` are the generators that it holds, and `salt` goes into their seeds."""
        self._function, self._name, self._own, self._salt = function, name, own, salt
        self._wants, self._masks = _required(function), _for_masks(function)

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        step = max(_MOST_NUMBERS // width(engine.layout), 1)
        parts = (slice(first, first + step) for first in range(0, len(games), step))
        with generators.borrowed(self._own, self._salt) as seed:
            actions = [self._actions(engine, state, games[i], decisions[i], seed) for i in parts]
        moves: Ints = engine.actions[np.concatenate(actions)]
        return moves

    def _actions(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        seed: Callable[[int], None],
    ) -> Ints:
        bits = chance.bits(state.key[games], chance.Stream.BOTS, decisions)

        def shown_to_it() -> tuple[Any, Any]:
            seats = engine.decider(state, games)
            return engine.observe(state, games, seats), engine.action_mask(state, games)

        if "rng" not in self._wants:
            before = generators.states(self._own)
            actions = self._ask(*shown_to_it(), bits, games)
            if generators.states(self._own) == before:
                return actions
        (observations, masks), actions = shown_to_it(), np.zeros(len(games), np.intp)
        for row in range(len(games)):
            seed(int(bits[row]) >> 32)
            one = slice(row, row + 1)
            actions[one] = self._ask(observations[one], masks[one], bits[one], games[one])
        return actions

    def _ask(self, observations: Any, masks: Any, bits: chance.Keys, games: Ints) -> Ints:
        more: dict[str, object] = {}
        if "luck" in self._wants:
            more["luck"] = (bits >> np.uint64(11)) * 2.0**-53
        if "rng" in self._wants:
            more["rng"] = np.random.default_rng(int(bits[0]))
        given = [masks]
        if (
            (to := self._masks)
            and to.kind is not to.POSITIONAL_ONLY
            and (to.kind is to.KEYWORD_ONLY or to.default is not to.empty)
        ):
            more[to.name] = given.pop()
        try:
            answer = self._function(observations, *given, **more)
        except Exception as error:
            fault = say("raised {error}", error=f"{type(error).__name__}: {error}")
            raise Misplay(self._name, int(games[0]), fault) from error
        if (actions := as_actions(answer, len(games))) is None:
            about = {"it": shown(answer), "n": len(games)}
            fault = say("returned {it}, not one whole number for each of {n} games.", **about)
            raise Misplay(self._name, int(games[0]), fault)
        if (wrong := where((actions < 0) | (actions >= masks.shape[1]))).size:
            about = {"it": actions[wrong[0]], "n": masks.shape[1] - 1}
            fault = say("chose action {it}, but the actions run from 0 to {n}.", **about)
            raise Misplay(self._name, int(games[wrong[0]]), fault)
        return actions


def as_actions(given: object, games: int) -> Ints | None:
    """The value as [game] whole numbers, if it is such. It may be a list or a tensor."""
    try:
        actions = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        return None
    whole = actions.shape == (games,) and actions.dtype.kind in "iu"
    return actions.astype(np.intp) if whole else None

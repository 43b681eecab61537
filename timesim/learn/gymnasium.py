"""Gymnasium's interface for many games at once, over one batch of the engine."""

import weakref
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from timesim.bots.policy import as_actions
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, where
from timesim.engine.contract import Json
from timesim.errors import IllegalMove, InputError, shown
from timesim.learn.arena import Arena
from timesim.learn.spaces import NO_GAME, Spaces


class _Spares:
    """Memory for observations, used again once the caller has let go of them and of all views.

    Fetching hundreds of megabytes from the system at every step is slow.
    """

    def __init__(self, rows: int, numbers: int) -> None:
        self._shape, self._free = (rows, numbers), list[Array]()

    def take(self) -> Array:
        memory = self._free.pop() if self._free else np.empty(self._shape, np.float32)
        # Through a buffer, so that views keep `lent` alive, and not just the memory.
        lent = np.frombuffer(memory.data, np.float32)
        weakref.finalize(lent, self._keep, memory).atexit = False
        return lent.reshape(self._shape)

    def _keep(self, memory: Array) -> None:
        self._free = [memory]


class _Actions(spaces.MultiDiscrete):
    """Also samples by a mask of games × actions. Gymnasium's own wants a tuple of its rows."""

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        rows = tuple(mask.astype(np.int8)) if isinstance(mask, np.ndarray) else mask
        return super().sample(rows, probability)


class VectorEnvironment(Spaces, VectorEnv[Any, Any, Any]):
    """Action n is the move `moves[n]`. Make one with `timesim.vector_environment`."""

    def __init__(self, arena: Arena, same_step: bool) -> None:
        self._arena, self._engine, self.num_envs = arena, arena.engine, len(arena.every)
        mode = AutoresetMode.SAME_STEP if same_step else AutoresetMode.NEXT_STEP
        self.metadata, self._same_step = {"autoreset_mode": mode, "render_modes": []}, same_step
        self.single_observation_space = box = self._box()
        self.single_action_space = spaces.Discrete(len(self._engine.actions))
        self.action_space = _Actions(np.full(self.num_envs, len(self._engine.actions)))
        self._spares = _Spares(self.num_envs, box.shape[0])
        #: [game, action] as bits, since the caller may change the mask that it was given.
        self._legal: Array | None = None
        #: [game] whether it has ended, and starts again in the next step.
        self._ended = np.zeros(self.num_envs, bool)

    @cached_property
    def observation_space(self) -> spaces.Space[Any]:  # type: ignore[override]
        """Made when it is asked for: its bounds take more memory than the observations."""
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Array, Json]:
        """Start all games anew. Returns their observations, and the info.

        Parameters
        ----------
        seed
            With a seed, that seed's first deals. Without one, the next deals.
        options
            There are none.

        Examples
        --------
        >>> observations, info = env.reset(seed=1)
        """
        if options:
            raise InputError(f"options: reset takes none, but was given {shown(options)}.")
        if seed is not None:
            self._arena.reseed(chance.choose_seed(seed))
            super().reset(seed=self._arena.seed)
        self._legal, self._ended[:] = None, False
        self._arena.restart(self._arena.every)
        return self._show()

    def step(self, actions: Any) -> tuple[Array, Array, Mask, Mask, Json]:
        """Make one move in every game, and let the opponents play until it is the learner's turn.

        Parameters
        ----------
        actions
            One for each game. A masked one raises `IllegalMove`, and changes no game.

        Returns
        -------
        observations, rewards, terminated, truncated, info
            A game that has ended starts again in the next step, whatever its action is then.

        Examples
        --------
        >>> observations, rewards, over, _, info = env.step(info["action_mask"].argmax(axis=1))
        """
        arena, playing = self._arena, where(~self._ended)
        moves = self._moves(actions, playing)
        self._legal = None  # if an opponent fails, the games stand halfway
        if self._ended.any():
            arena.restart(where(self._ended))
        terminated, truncated = arena.play(playing, moves)
        self._ended = (terminated | truncated) & (not self._same_step)
        rewards, final = np.zeros(self.num_envs, np.float32), {}
        if (ended := where(terminated | truncated)).size:
            rewards[ended], scores = arena.outcome(ended)
            final = self._final(ended, scores)
            if self._same_step:
                arena.restart(ended)
        observations, info = self._show()
        return observations, rewards, terminated, truncated, info | final

    def _moves(self, given: object, playing: Ints) -> Ints:
        if self._legal is None:
            raise InputError(NO_GAME)
        if (actions := as_actions(given, self.num_envs)) is None:
            wanted = f"one whole number for each of the {self.num_envs} games"
            raise IllegalMove("notation", f"The actions are {wanted}, not {shown(given)}.")
        every, engine = self._arena.every, self._engine
        actions[self._ended] = 0
        if (wrong := where((actions < 0) | (actions >= len(engine.actions)))).size:
            raise _in_game(wrong[0], self._no_action(int(actions[wrong[0]])))
        if (wrong := where(self._legal[every, actions >> 3] >> (actions & 7) & 1 == 0)).size:
            text = self.moves[actions[wrong[0]]]
            try:
                engine.read(self._arena.state.select(wrong[:1]), text)
            except IllegalMove as refusal:
                raise _in_game(wrong[0], refusal, f", {text!r} is refused") from None
            raise _in_game(wrong[0], IllegalMove("notation", f"{text!r} is masked."))
        moves: Ints = engine.actions[actions[playing]]
        return moves

    def _show(self) -> tuple[Array, Json]:
        arena, engine = self._arena, self._engine
        mask = engine.action_mask(arena.state, arena.every)
        mask[self._ended] = False
        mask[self._ended, 0] = True  # so that an agent has something to choose
        self._legal = np.packbits(mask, axis=1, bitorder="little")
        info = _marked({"action_mask": mask, "seat": arena.seats}, np.ones(self.num_envs, bool))
        return engine.observe(arena.state, arena.every, arena.seats, self._spares.take()), info

    def _final(self, ended: Ints, scores: Ints) -> Json:
        """How games have ended, as Gymnasium's own vector environments tell it."""
        arena, last = self._arena, np.full(self.num_envs, None)
        last[ended] = np.fromiter(
            self._engine.observe(arena.state, ended, arena.seats[ended]), object
        )
        told = np.zeros(self.num_envs, bool)
        all_scores = np.zeros((self.num_envs, scores.shape[1]), np.int64)
        told[ended], all_scores[ended] = True, scores
        about = {"scores": all_scores, "seat": arena.seats, "deal": arena.deals}
        return _marked({"final_obs": last, "final_info": _marked(about, told)}, told)


def _marked(info: Json, games: Mask) -> Json:
    """Gymnasium says under `_key` for which games `key` holds."""
    return info | {f"_{key}": games.copy() for key in info}


def _in_game(game: int, refusal: IllegalMove, cause: str = "") -> IllegalMove:
    return IllegalMove(refusal.rule, f"In game {game}{cause}: {refusal}")

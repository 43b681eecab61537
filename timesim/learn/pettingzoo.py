"""PettingZoo's turn-by-turn interface over one `Game`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from timesim.engine import chance
from timesim.engine.batch import ONLY, Array
from timesim.engine.contract import Engine
from timesim.engine.moment import Moment
from timesim.engine.parameters import plain
from timesim.errors import IllegalMove, InputError, shown
from timesim.lab.run.match import MOST_IDLE
from timesim.language.english import player_names
from timesim.learn.arena import win_shares
from timesim.learn.spaces import NO_GAME, Spaces
from timesim.play.game import Game
from timesim.play.session import session


class _Agents:
    """What PettingZoo keeps by agent, at one moment of a game."""

    def __init__(self, moment: Moment, given_up: bool = False) -> None:
        self.moment, self.agents = moment, player_names(moment.engine.players)
        self.agent_selection = self.agents[moment.decider]
        shares = win_shares(moment.engine, moment.state)[:, 0].tolist() if moment.over else None
        self.rewards = dict(zip(self.agents, shares or [0.0] * len(self.agents), strict=True))
        self.collected = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, moment.over)
        self.truncations = dict.fromkeys(self.agents, given_up and not moment.over)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def leave(self) -> None:
        """The selected agent has seen the end."""
        gone = self.agent_selection
        for table in (
            self.rewards,
            self.collected,
            self.terminations,
            self.truncations,
            self.infos,
        ):
            del table[gone]
        self.agents.remove(gone)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self.agents[0] if self.agents else gone


def _following_the_game(name: str) -> Any:
    """An attribute that is right even after `env.game` has been played, undone or replaced."""
    return property(
        lambda env: getattr(env._agents_now, name),
        lambda env, value: setattr(env._agents_now, name, value),
    )


class Environment(Spaces, AECEnv):  # type: ignore[misc]
    """Action n is the move `moves[n]`. The only reward is each agent's part of the win."""

    metadata: dict[str, Any] = {  # noqa: RUF012  (PettingZoo sets it on instances)
        "render_modes": ["ansi", "human", "rgb_array"],
        "is_parallelizable": False,
    }
    agents = _following_the_game("agents")
    agent_selection = _following_the_game("agent_selection")
    rewards = _following_the_game("rewards")
    terminations = _following_the_game("terminations")
    truncations = _following_the_game("truncations")
    infos = _following_the_game("infos")
    _cumulative_rewards = _following_the_game("collected")  # every AECEnv has to supply this

    def __init__(self, engine: Engine[Any], render_mode: str | None = None) -> None:
        super().__init__()
        self.metadata = {**self.metadata, "name": f"{engine.name}_v0"}
        self.render_mode, self.possible_agents = render_mode, player_names(engine.players)
        self._engine, self._seed, self._deal = engine, chance.choose_seed(None), -1
        self.game = Game(engine, self._seed)
        self._last = _Agents(session(self.game).history.now)
        actions, idle = len(engine.actions), engine.actions[engine.idles(engine.actions)]
        self._idle = set(map(engine.write, idle.tolist()))  # moves that use nothing up
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._box(), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    @property
    def _agents_now(self) -> _Agents:
        history = session(self.game).history
        if history.now is not self._last.moment:
            latest = history.past[-MOST_IDLE - 1 :]
            self._last = _Agents(history.now, all(each.move in self._idle for each in latest))
        return self._last

    def observation_space(self, agent: str) -> spaces.Dict:
        """That of "observation" and of "action_mask". It is alike for all agents."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """One number for each of `moves`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With a seed, that seed's first deal. Without one, the next deal."""
        if seed is not None:
            self._seed, self._deal = chance.choose_seed(seed), -1
        self._deal += 1
        self.game = Game(self._engine, self._seed, self._deal)

    def observe(self, agent: str) -> dict[str, Array]:
        """What the agent may see, and its legal actions: none, unless it is to decide."""
        engine, state = self._engine, session(self.game).state
        mask = np.zeros(len(engine.actions), np.int8)
        if agent == self.agent_selection:
            mask[:] = engine.action_mask(state, ONLY)[0]
        seen = engine.observe(state, ONLY, np.array([self.possible_agents.index(agent)]))
        return {"observation": seen[0], "action_mask": mask}

    def step(self, action: Any) -> None:
        """A masked action raises `IllegalMove`, and changes nothing. At the end, give `None`."""
        if self._deal < 0:
            raise InputError(NO_GAME)
        if not self.agents:
            raise InputError("step: the game is over, and all agents have left. Call reset.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            if action is not None:
                cause = f"The game is over, so the only action is None, not {shown(action)}."
                raise IllegalMove("game-over", cause)
            self._agents_now.leave()
            return
        if type(number := plain(action)) is not int or not 0 <= number < len(self.moves):
            raise self._no_action(action)
        self.game.play(self.moves[number])
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | Array | None:
        """The position, in the form that `render_mode` names."""
        if self.render_mode == "rgb_array":
            from matplotlib.backends.backend_agg import FigureCanvasAgg

            canvas: Any = FigureCanvasAgg(self.game.plot())
            canvas.draw()
            return np.array(canvas.buffer_rgba())[..., :3]
        text = "\n".join(map(repr, [*self.game.log[-1:], self.game]))
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

"""PettingZoo's turn-by-turn interface over one `Game`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from timesim.engine import chance
from timesim.engine.batch import ONLY, Array
from timesim.engine.contract import Engine
from timesim.engine.layout import width
from timesim.engine.parameters import plain
from timesim.errors import IllegalMove, shown
from timesim.language.english import player_names
from timesim.play.game import Game
from timesim.play.session import session

_LARGEST = 1e10  # above any count or score that the rules' limits allow


class Environment(AECEnv):  # type: ignore[misc]
    """Action n is the move `moves[n]`. The only reward is each agent's part of the win."""

    metadata: dict[str, Any] = {  # noqa: RUF012  (PettingZoo sets it on instances)
        "render_modes": ["ansi", "human", "rgb_array"],
        "is_parallelizable": False,
    }

    def __init__(self, engine: Engine[Any], render_mode: str | None = None) -> None:
        super().__init__()
        self.metadata = {**self.metadata, "name": f"{engine.name}_v0"}
        self.render_mode, self.possible_agents = render_mode, player_names(engine.players)
        self._engine, self._seed, self._deal = engine, chance.choose_seed(None), -1
        self.moves: tuple[str, ...] = tuple(map(engine.write, engine.actions.tolist()))
        self.game = Game(engine, self._seed)
        size = width(engine.layout)
        self.action_spaces = {p: spaces.Discrete(len(self.moves)) for p in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With a seed, that seed's first deal. Without one, the next deal."""
        if seed is not None:
            self._seed, self._deal = chance.choose_seed(seed), -1
        self._deal += 1
        self.game = Game(self._engine, self._seed, self._deal)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._go_on()

    def observe(self, agent: str) -> dict[str, Array]:
        engine, state = self._engine, session(self.game).state
        mask = engine.action_mask(state, ONLY)[0] & (agent == self.agent_selection)
        seen = engine.observe(state, ONLY, np.array([self.possible_agents.index(agent)]))
        return {"observation": seen[0], "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        """A masked action raises `IllegalMove`, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if type(number := plain(action)) is not int or not 0 <= number < len(self.moves):
            last = len(self.moves) - 1
            raise IllegalMove(
                "notation", f"An action is a number from 0 to {last}, not {shown(action)}."
            )
        self.game.play(self.moves[number])
        self._go_on()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | Array | None:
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
        pass

    def _go_on(self) -> None:
        state = session(self.game).state
        self.agent_selection = self.agents[int(self._engine.decider(state, ONLY)[0])]
        if self.game.over:
            won = self._engine.winners(state)[:, 0]
            self.rewards = dict(zip(self.agents, (won / won.sum()).tolist(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

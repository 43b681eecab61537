"""Train Stable-Baselines3's masked PPO on Trekking, and let it play in a study.

pip install torch sb3-contrib
python examples/masked_ppo.py
"""

import time
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import timesim

STEPS, GAMES, STUDY_GAMES = 750_000, 512, 1000


def scaled(observations: np.ndarray) -> np.ndarray:
    """Scores run to 100 and flags to 1. A network learns better from numbers of one size."""
    return np.sign(observations) * np.log1p(np.abs(observations))


class Games(VecEnv):
    """A Timesim vector environment behind Stable-Baselines3's own vector interface."""

    def __init__(self, env: Any, seed: int) -> None:
        self.env, self.first_seed = env, seed
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> np.ndarray:
        observations, info = self.env.reset(seed=self.first_seed)
        self.masks, self.first_seed = info["action_mask"], None
        return scaled(observations)

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.env.step(self.actions)
        self.masks = info["action_mask"]
        if final := info.get("final_info"):
            # The lead says more than the win, once nearly every game is won.
            own = final["scores"][np.arange(self.num_envs), final["seat"]]
            rewards = (2 * own - final["scores"].sum(axis=1)).astype(np.float32) / 30
        return scaled(observations), rewards, terminated | truncated, [{}] * self.num_envs

    def env_method(self, name: str, *_: Any, **__: Any) -> Any:
        assert name == "action_masks"
        return self.masks

    def get_attr(self, name: str, indices: Any = None) -> list[Any]:
        return [None] * self.num_envs

    def set_attr(self, name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.env.close()


def main() -> None:
    games = timesim.vector_environment("trekking", games=GAMES, autoreset_mode="SameStep")
    env = Games(games, seed=1)
    settings = {"n_steps": 24, "batch_size": 1024, "n_epochs": 4, "learning_rate": 1e-3, "gamma": 1}
    model = MaskablePPO("MlpPolicy", env, seed=1, policy_kwargs={"net_arch": [128, 64]}, **settings)
    policy = model.policy

    def ppo(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return policy.predict(scaled(observations), action_masks=masks, deterministic=True)[0]

    def report(stage: str) -> None:
        for other in ("random", "greedy"):
            games = [
                timesim.simulate("trekking", 2, STUDY_GAMES // 2, bots, seed=2, progress=False)
                for bots in ([ppo, other], [other, ppo])
            ]
            wins = np.mean([results.win_rate[seat] for seat, results in enumerate(games)])
            score = np.mean([results.scores[:, seat] for seat, results in enumerate(games)])
            print(f"{stage}, against {other}: wins {wins:.1%}, with {score:.1f} points")

    report("Untrained")
    began = time.process_time()
    model.learn(STEPS)
    print(f"{model.num_timesteps:,} steps in {time.process_time() - began:.0f} CPU seconds")
    report("Trained")


if __name__ == "__main__":
    main()

"""The environments' speed, beside OpenSpiel's. Run: python -m benchmarks.environments"""

import time
from typing import Any

import numpy as np

import timesim
from benchmarks.measures import peer

#: By game: its peer, and the least multiple of the peer's speed that it is meant to reach.
PEERS = {"trekking": ("backgammon", 2.0), "khronos": ("go(board_size=19)", 0.1)}
SIZES = (256, 1024, 4096)
STEPS = 60  # of each game, which takes in several endings and new deals


def _any_legal(masks: Any, rng: np.random.Generator) -> Any:
    rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(rows)
    return actions[counts.cumsum() - counts + rng.integers(counts)]


def vector_rate(game: str, games: int, opponents: str = "random") -> float:
    """A random learner's steps per CPU second of the environment, with two players."""
    # In this mode, every step of every game is a move.
    env = timesim.vector_environment(game, 2, games, opponents, autoreset_mode="SameStep")
    rng = np.random.default_rng(1)
    info, spent = env.reset(seed=1)[1], 0.0
    for _ in range(STEPS):
        actions, began = _any_legal(info["action_mask"], rng), time.process_time()
        info = env.step(actions)[-1]
        spent += time.process_time() - began
    return games * STEPS / spent


def pettingzoo_rate(game: str, steps: int = 300) -> float:
    env, rng = timesim.environment(game), np.random.default_rng(1)
    env.reset(seed=1)
    began = time.process_time()
    for _ in range(steps):
        if env.game.over:
            env.reset()
        env.step(rng.choice(np.flatnonzero(env.last()[0]["action_mask"])))
    return steps / (time.process_time() - began)


def main() -> None:
    for game, (name, goal) in PEERS.items():
        theirs = peer(name)
        print(f"{name}: {theirs:,.0f} decisions per CPU second; {game} should reach {goal}×")
        for games in SIZES:
            ours = vector_rate(game, games)
            print(f"  {game}, {games:,} games at once: {ours:,.0f} steps, {ours / theirs:.2f}×")
        print(f"  {game}, PettingZoo: {pettingzoo_rate(game):,.0f} steps")


if __name__ == "__main__":
    main()

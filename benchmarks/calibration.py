"""Whether win chances are true: of the positions that are given 70 in 100, how many are won?

python -m benchmarks.calibration [printed] [unmet] [kit] [untrained]

`learned` plays all seats, on deals that nothing was fitted to. All parts take about 5 CPU minutes.
"""

import sys
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

import timesim.kit
from benchmarks.strength import PLANTED, SEED, UNSEEN
from tests import known_games
from timesim import catalog
from timesim.bots.calibration import outcomes
from timesim.bots.learned import Learned
from timesim.learn.cache import prepare

EDGES = 0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01
GAMES = {"khronos": 200, "trekking": 1000}
KIT = {"pig": 2, "orchard": 3, "picnic": 3, "vineyard": 2, "snowball": 2, "kuhn": 2, "market": 2}


def report(label: str, game: str, players: int, rules: Any, trained: bool = False) -> None:
    """By band: the mean chance shown → the share that was won. The gap is their mean distance."""
    engine, bot = catalog.configure(game, players, rules, None), Learned()
    if trained:
        prepare([bot], engine, progress=False)
    choose, judge = partial(bot.choose, engine), bot.judge(engine)
    shown, won = outcomes(engine, choose, judge.chances, GAMES.get(game, 1000), SEED)
    bands = [i for low, high in pairwise(EDGES) if (i := (low <= shown) & (shown < high)).any()]
    gap = sum(abs((shown - won)[i].sum()) for i in bands) / shown.size
    pairs = (f"{shown[i].mean():.0%} → {won[i].mean():.0%}" for i in bands if i.mean() > 0.005)
    error = np.sqrt(((shown - won) ** 2).mean())
    print(f"{label}: gap {gap:.1%}, error {error:.3f}; {', '.join(pairs)}", flush=True)


def printed() -> None:
    for game in catalog.BUILT_IN:
        for players in catalog.find(game).engine.player_range:
            report(f"{game} for {players}", game, players, {})


def unmet() -> None:
    """As a board or a review meets new rules: with the shipped weights."""
    more = {"cities": ("khronos", PLANTED), "triple income": ("khronos", {"income": "3 * usual"})}
    for label, (game, rules) in (UNSEEN | more).items():
        report(f"{game}, {label}", game, 2, rules)


def kit() -> None:
    for game, players in KIT.items():
        report(game, timesim.kit.add(known_games.GAMES[game]).name, players, {}, trained=True)


def untrained() -> None:
    """As a board meets a new game. Run it with an empty cache."""
    for game in ("pig", "orchard", "picnic"):
        report(f"{game}, untrained", timesim.kit.add(known_games.GAMES[game]).name, KIT[game], {})


PARTS = {each.__name__: each for each in (printed, unmet, untrained, kit)}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()

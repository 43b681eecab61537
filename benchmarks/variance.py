"""How many games two ideas would save in measuring a seat's win rate, and what they cost.

python -m benchmarks.variance [GAMES]

One takes the luck that `learned` sees out of each result. The other rotates the opening hands
through the seats, which at best removes what two games with the same opening have in common.
"""

import sys
import time

import numpy as np

from tests import known_games
from timesim.lab.audit.hints import hints_of
from timesim.lab.checks.luck import judged
from timesim.lab.run.request import Request
from timesim.learn import cache


def measure(game: str, players: int, games: int) -> str:
    match, deals = Request(game, players, 1, "learned", 1, {}).of_one_bot(), range(games)
    cache.prepare(match.bots, match.engine)
    began = time.process_time()
    part = match.play(deals, keep_moves=True)
    played = time.process_time()
    luck = judged(match, deals, part.script)[1].mean(axis=0).T
    cost = (time.process_time() - began) / (played - began)
    start = match.start(deals)
    twins = match.finish(hints_of(match.engine).reshuffle(start, ~start.key), deals)
    own, other = (each.shares - each.shares.mean(axis=0) for each in (part, twins))
    by_luck, by_opening = (np.corrcoef(own.ravel(), x.ravel())[0, 1] for x in (luck, other))
    return (
        f"{game}: taking luck out saves {by_luck**2:.0%} of the games, at {cost:.1f} times the "
        f"time for each. Rotating hands saves at most {by_opening:.0%} (± {2 / games**0.5:.0%})."
    )


if __name__ == "__main__":
    for name, seats in (("khronos", 3), ("trekking", 3), (known_games.add("pig"), 2)):
        print(measure(name, seats, int(sys.argv[1]) if sys.argv[1:] else 1000), flush=True)

"""How well the bots play kit games whose best play is known, and what their training costs.

python -m benchmarks.kit_strength [pig] [market] [others] [solver]

With no names it runs all, which takes about 8 CPU minutes.
"""

import sys
import time
from typing import Any

import numpy as np

import timesim
from benchmarks.strength import duel
from tests import known_games
from tests.known_games import market as market_rules
from timesim import catalog, kit
from timesim.bots.base import Bot
from timesim.bots.solver import solve
from timesim.engine.batch import Array, Ints
from timesim.engine.contract import Engine, Json


def best_pig(goal: int = 100) -> tuple[Array, float]:
    """[own bank, other's bank, pot] whether to roll, and the first player's chance to win."""
    wins, rolls = np.zeros((goal, goal)), np.zeros((goal, goal, goal + 6), bool)
    for total in range(2 * goal - 2, -1, -1):
        own = np.arange(max(total - goal + 1, 0), min(total, goal - 1) + 1)
        other, change = total - own, 1.0
        while change > 1e-7:
            turn = np.ones((goal + 6, len(own)))  # [pot, banks]
            for pot in range(goal - own[0] - 1, -1, -1):
                roll = (1 - wins[other, own] + turn[pot + 2 : pot + 7].sum(axis=0)) / 6
                hold = 1 - wins[other, np.minimum(own + pot, goal - 1)] if pot else roll * 0
                turn[pot] = np.where(own + pot >= goal, 1, np.maximum(roll, hold))
                rolls[own, other, pot] = (own + pot < goal) & (roll > hold)
            change, wins[own, other] = np.abs(turn[0] - wins[own, other]).max(), turn[0]
    return rolls, float(wins[0, 0])


class BestPig(Bot):
    def __init__(self) -> None:
        self.rolls, self.first = best_pig()

    def describe(self) -> Json:
        return {"name": "best play"}

    def choose(self, engine: Engine[Any], state: Any, games: Ints, decisions: Ints) -> Ints:
        turn, pot = state.turn[games], state.pot[games]
        rolls = self.rolls[state.bank[turn, games], state.bank[1 - turn, games], pot]
        moves: Ints = engine.actions[1 - rolls]
        return moves


class GooseOrDearest(Bot):
    """Plays all its cards, and buys the Golden Goose or else the dearest card."""

    def describe(self) -> Json:
        return {"name": "Goose or dearest"}

    def choose(self, engine: Engine[Any], state: Any, games: Ints, decisions: Ints) -> Ints:
        cost = market_rules.COL["cost"] + 50 * (np.array(market_rules.NAMES) == "golden_goose")
        order = np.concatenate([cost * 0 + 100, cost + 2, [1, 1]])
        moves: Ints = engine.actions[(engine.action_mask(state, games) * order).argmax(axis=1)]
        return moves


def _trained(game: str, players: int = 2) -> Bot:
    began = time.process_time()
    bot = timesim.train(kit.add(known_games.GAMES[game]).name, players, seed=0, progress=False)
    print(f"{game}: {time.process_time() - began:.0f} CPU seconds. {bot.verdict}", flush=True)
    return bot


def pig() -> None:
    bot, best = _trained("pig"), BestPig()
    print(f"pig: with best play the first player wins {best.first:.2%}")
    duel("learned against best play", "pig", bot, best, 20_000)
    duel("greedy against best play", "pig", "greedy", best, 2000)
    duel("expert against learned", "pig", timesim.bot("expert", weights=bot), bot, 600)


def market() -> None:
    bot = _trained("market")
    duel("learned against 'Goose or dearest'", "market", bot, GooseOrDearest(), 2000)
    duel("greedy against random", "market", "greedy", "random", 40)
    duel("expert against learned", "market", timesim.bot("expert", weights=bot), bot, 40)


def others() -> None:
    for name, game in known_games.GAMES.items():
        players = game.player_range[0]
        engine = catalog.configure(kit.add(game).name, players, {}, None)
        if name not in ("pig", "market") and not solve(engine):
            bot = _trained(name, players)
            expert = timesim.bot("expert", weights=bot)
            duel("expert against learned", name, expert, bot, 200, players=players)


def solver() -> None:
    for name in (*catalog.BUILT_IN, *(kit.add(game).name for game in known_games.GAMES.values())):
        players, began = catalog.find(name).engine.player_range[0], time.process_time()
        solution = solve(catalog.configure(name, players, {}, None))
        found = f"{solution.result:g}, {solution.positions:,} positions" if solution else "none"
        print(f"{name}: {found}; {time.process_time() - began:.2f} CPU seconds")


PARTS = {each.__name__: each for each in (pig, market, others, solver)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Not known: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()

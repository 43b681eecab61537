"""How well and how fast the learned bots play: two players, seats swapped, seeds never trained on.

python -m benchmarks.strength [printed] [speed] [expert] [unseen] [planted] [tables] [reason]

With no names it runs all, which takes about 25 CPU minutes.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import timesim
from timesim import bots, catalog
from timesim.bots.base import Bot
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.lab.run.workers import Workers
from timesim.learn.trials import trial

SEED = 20_261_225
ISLANDS = """
    ..h...~~..h...
    ......~~......
    .ff...~~...mm.
    h.....~.....h.
    ...~~~~~~~....
    ~~~~..h..~~~~~
    ......f.......
    .h..mm....h...
    ....mm..ff....
    ..h.....ff..h.
"""
UNSEEN: dict[str, tuple[str, Json]] = {
    "another map": ("khronos", {"map": ISLANDS}),
    "capped income": ("khronos", {"income": "min(usual, 8)"}),
    "halved income": ("khronos", {"income": "usual // 2"}),
    "treks in reverse": ("trekking", {"continues": "not in_order or trek_length == 0"}),
    "one jump back": (
        "trekking",
        {"continues": "in_order or jumps == 0", "counters": {"jumps": "jumps + (not in_order)"}},
    ),
}
PLANTED: Json = {"final_bonus": "10 * owns('reason', 'city')"}


class Timed(Bot):
    """Counts a bot's decisions and the CPU time that they take."""

    def __init__(self, bot: Bot) -> None:
        self.bot, self.seconds, self.decisions = bot, 0.0, 0

    def describe(self) -> Json:
        return self.bot.describe()

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        began = time.process_time()
        moves = self.bot.choose(engine, state, games, decisions)
        self.seconds += time.process_time() - began
        self.decisions += len(games)
        return moves


def duel(label: str, game: str, one: Any, other: Any, games: int, **rules: Any) -> None:
    engine = catalog.configure(game, rules.pop("players", 2), rules, None)
    first, second = (Timed(bots.seat(each, engine)[0]) for each in (one, other))
    result = trial(engine, first, second, games, SEED, Workers(1))
    times = " and ".join(f"{1000 * each.seconds / each.decisions:.2f}" for each in (first, second))
    print(
        f"{game}, {label}: wins {result.win_rate:.1%} ({result.low:.1%} to {result.high:.1%}) "
        f"of {result.games:,} games, lead {result.lead:+.1f}; {times} ms a move",
        flush=True,
    )


def printed() -> None:
    for game in catalog.BUILT_IN:
        duel(
            "learned against greedy", game, "learned", "greedy", 1000 if game == "khronos" else 3000
        )


def speed() -> None:
    for game in catalog.BUILT_IN:
        seconds = []
        for name in ("learned", "greedy"):
            timesim.simulate(game, 2, 1, name, progress=False)  # loading is not counted
            began = time.process_time()
            timesim.simulate(game, 2, 1000, name, SEED, progress=False)
            seconds.append(time.process_time() - began)
        slow, fast = seconds
        print(f"{game}: learned takes {slow:.2f} ms a game, {slow / fast:.1f} times greedy's")


def expert() -> None:
    for game in catalog.BUILT_IN:
        duel("expert against search", game, "expert", "search", 100)


def _trained(label: str, game: str, rules: Json) -> Bot:
    began = time.process_time()
    bot = timesim.train(game, seed=1, progress=False, **rules)
    spent = f"{time.process_time() - began:.0f} CPU seconds"
    before = f"{bot.curve.win_rate.iloc[0]:.0%} before"
    duel(f"{label}, after {spent} of training ({before})", game, bot, "greedy", 400, **rules)
    return bot


def unseen() -> None:
    for label, (game, rules) in UNSEEN.items():
        _trained(label, game, rules)


def planted() -> None:
    bot = _trained("a bonus for cities in Reason", "khronos", PLANTED)
    results = timesim.simulate("khronos", 2, 100, [bot, "greedy"], SEED, metrics=_CITIES, **PLANTED)
    print(results.summary().loc[list(_CITIES)].round(2))


def _cities(player: str) -> Callable[[Any], int]:
    return lambda game: sum(
        each.startswith("reason city") and player in each.split()
        for each in game.snapshot()["buildings"]
    )


_CITIES = {"cities of learned": _cities("p1"), "cities of greedy": _cities("p2")}


def tables() -> None:
    for game in catalog.BUILT_IN:
        for players in catalog.find(game).engine.player_range[1:]:
            label = f"learned against {players - 1} greedy"
            duel(
                label,
                game,
                "learned",
                "greedy",
                600 if game == "khronos" else 3000,
                players=players,
            )


def reason() -> None:
    """What each era pays, and how often `learned` acts in Reason."""
    for players in (2, 3, 5):
        summary = timesim.simulate("khronos", players, 200, "learned", 2, progress=False).summary()
        shown = summary.index.str.contains("income|populat|restor|demol|mean_score$")
        print(players, summary[shown].round(2), sep="\n")


PARTS = {each.__name__: each for each in (printed, speed, expert, unseen, planted, tables, reason)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Not known: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()

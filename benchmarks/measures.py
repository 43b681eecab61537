"""Single measurements. Each is meant to run in a fresh process, and imports what it needs."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Run(NamedTuple):
    games: int
    decisions: int
    cpu: float  # seconds, of this process only
    wall: float
    peak: float  # megabytes

    @property
    def rate(self) -> float:
        """Decisions per CPU second."""
        return self.decisions / self.cpu


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset / 1e6)
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def _dismiss_workers() -> None:
    """They would otherwise keep this process alive for minutes."""
    from timesim.lab.run.pools import dismiss_idle

    dismiss_idle()


def simulation(game: str, games: int, bots: Any = "random", players: int = 3, **more: Any) -> Run:
    import timesim

    timesim.simulate(game, players, 1, seed=1, progress=False)  # imports are not counted
    cpu, wall = time.process_time(), time.perf_counter()
    results = timesim.simulate(game, players, games, bots, seed=1, progress=False, **more)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    _dismiss_workers()
    return Run(games, int(results.decisions.sum()), cpu, wall, _peak_megabytes())


def large_map() -> str:
    """The default valley, repeated to 32×32."""
    import timesim

    rows = timesim.new("khronos").rules["map"].split()
    return "\n".join((row * 2)[:32] for row in rows * 2)


def peer(name: str, seconds: float = 4) -> float:
    """An OpenSpiel game's decisions per CPU second, in the tightest loop that we could write.

    Dice are drawn like moves, uniformly. That is quicker than by their odds, and no decision.
    """
    import pyspiel

    game, draw = pyspiel.load_game(name), random.Random(1).random
    decisions, spent = 0, 0.0
    while spent < seconds:
        began = time.process_time()
        state = game.new_initial_state()
        legal, apply = state.legal_actions, state.apply_action
        while actions := legal():
            apply(actions[int(draw() * len(actions))])
        spent += time.process_time() - began
        decisions += sum(move.player >= 0 for move in state.full_history())
    return decisions / spent


def duel(game: str, bot: str, other: str, games: int, workers: int) -> tuple[float, float]:
    """A bot's share of the wins with the seats swapped halfway, and the seconds on the clock."""
    import timesim

    began, share = time.perf_counter(), 0.0
    for seat, bots in enumerate([(bot, other), (other, bot)]):
        results = timesim.simulate(game, 2, games // 2, bots, 1, workers, progress=False)
        share += float(results.win_rate[seat]) / 2
    seconds = time.perf_counter() - began
    _dismiss_workers()
    return share, seconds


def _milliseconds(action: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - began) * 1000


def latencies(name: str, **rules: Any) -> dict[str, float]:
    """Milliseconds in one game between greedy bots: late means in its last quarter."""
    import timesim
    from timesim import bots
    from timesim.play.session import session
    from timesim.ui.frames import frame

    played = timesim.simulate(name, 4, 1, "greedy", seed=1, progress=False, **rules).replay(0)
    game, quarter = timesim.new(name, 4, seed=1, **rules), len(played.moves) // 4

    def play(move: str) -> None:
        game.play(move)
        frame(game)

    times: dict[str, list[float]] = {
        key: [] for key in ("preview", "move", "undo", "legal", "hint")
    }
    for number, move in enumerate(played.moves):
        if number % (quarter // 3) == 0:
            hint = _milliseconds(
                bots.suggest, session(game).engine, session(game).state, "search", number
            )
            times["hint"].append(hint)
        times["legal"].append(_milliseconds(game.legal_moves))
        times["move"].append(_milliseconds(play, move))
        times["undo"].append(_milliseconds(game.undo))
        times["preview"].append(_milliseconds(game.preview, move))
        game.redo()
    late = {key: sorted(times[key][-quarter:]) for key in ("preview", "move", "undo", "legal")}
    return {
        **{key: statistics.median(values) for key, values in late.items()},
        **{f"slow {key}": values[quarter * 95 // 100] for key, values in late.items()},
        "early undo": statistics.median(times["undo"][:quarter]),
        "slowest hint": max(times["hint"]),
        "buildings": len(game.snapshot().get("buildings", ())),
    }


def import_seconds(statement: str) -> float:
    """The quickest of several fresh interpreters, without their own start."""
    code = f"from time import perf_counter as now; t = now(); {statement}; print(now() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7))

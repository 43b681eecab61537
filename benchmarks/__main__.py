"""Prints the table of docs/performance.md.

python -m benchmarks [PART ...]

Rows marked with * are read off the clock, and need a machine that does nothing else.
"""

import argparse
import platform
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from multiprocessing import get_context
from typing import Any, ParamSpec, TypeVar

from benchmarks import measures
from benchmarks.measures import Run

P = ParamSpec("P")
T = TypeVar("T")
Rows = Iterator[tuple[str, str]]  # what, and its figure

GAMES = {"khronos": "Khronos", "trekking": "Trekking"}
PEERS = {"khronos": "go(board_size=19)", "trekking": "backgammon"}
HOUSE_RULES: dict[str, dict[str, Any]] = {
    "khronos": {
        "travel_cost": "0 if trailing else usual",
        "income": "min(usual, cap)",
        "constants": {"cap": 10},
        "first_player": "-score",
        "forbid": {"no forts on the bank": "kind == 'military' and beside('river')"},
    },
    "trekking": {
        "continues": "in_order or jumps == 0",
        "counters": {"jumps": "jumps + (not in_order)"},
    },
}
EXTRA_ACTIONS: dict[str, dict[str, Any]] = {
    "khronos": {"holdem": True, "house_rules": "race, most_keeps, buy_card, later_seat_wins_ties"},
    "trekking": {"house_rules": "race, most_crystals, sell_crystal", "tie_break": "crystals"},
}


def fresh(measure: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Measure in a new process, which no earlier measurement has warmed or swollen."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *args, **kwargs).result()


@cache
def standard(game: str) -> Run:
    """The middle one of three runs of 20,000 games."""
    runs = [fresh(measures.simulation, game, 20_000) for _ in range(3)]
    return sorted(runs, key=lambda run: run.cpu)[1]


def peers() -> Rows:
    for game, peer in PEERS.items():
        ours, what = standard(game).rate, f"{GAMES[game]} against `{peer}`, decisions a second"
        if not find_spec("pyspiel"):
            yield what, f"{ours:,.0f}; install the extra `peers` to compare"
            continue
        theirs = fresh(measures.peer, peer)
        yield what, f"{ours:,.0f} to {theirs:,.0f}: {ours / theirs:.1f}×"


def house_rules() -> Rows:
    for kind, by_game in (("formulas", HOUSE_RULES), ("actions and endings", EXTRA_ACTIONS)):
        for game, rules in by_game.items():
            runs = [fresh(measures.simulation, game, 20_000, **rules).rate for _ in range(3)]
            what = f"{GAMES[game]} with {kind} against without, time per decision"
            yield what, f"{standard(game).rate / sorted(runs)[1]:.2f}×"


def scale() -> Rows:
    few, many = standard("khronos"), fresh(measures.simulation, "khronos", 200_000)
    what = "200,000 Khronos games against 20,000"
    yield (
        f"{what}, time",
        f"{many.cpu:.0f} s to {few.cpu:.1f} s: {many.cpu / few.cpu:.1f}×",
    )
    memory = f"{many.peak:.0f} MB to {few.peak:.0f} MB: {many.peak / few.peak:.2f}×"
    yield f"{what}, peak memory", memory
    large = fresh(measures.simulation, "khronos", 20_000, map=fresh(measures.large_map))
    yield "A 32×32 map against 20×16, time per decision", f"{few.rate / large.rate:.1f}×"


def workers() -> Rows:
    for game, title in GAMES.items():
        # About half a minute for one worker.
        games = max(round(30 / standard(game).cpu / 2), 1) * 40_000
        # A shared machine drifts by more than the margin, so the runs take turns.
        walls = [fresh(measures.simulation, game, games, workers=n).wall for n in (1, 2) * 3]
        low, middle, high = sorted(a / b for a, b in zip(walls[::2], walls[1::2], strict=True))
        what = f"Two workers against one, {games:,} {title} games *"
        yield what, f"{middle:.2f}× as fast; {low:.2f} to {high:.2f} in three pairs"


def greedy() -> Rows:
    for game, title in GAMES.items():
        run, base = (fresh(measures.simulation, game, 2000, "greedy"), standard(game))
        cost, base_cost = run.cpu / run.games * 1000, base.cpu / base.games * 1000
        measured = f"{cost:.2f} ms to {base_cost:.3f} ms: {cost / base_cost:.1f}×"
        yield f"`greedy` against `random`, time per {title} game", measured
        yield f"2,000 {title} games of `greedy`", f"{run.cpu:.1f} s"


def latency() -> Rows:
    # Twenty rounds use up nearly all tiles.
    crowded = fresh(measures.latencies, "khronos", rounds=20, income_rounds=[10, 20])
    for title, ms in (
        (f"Khronos with {crowded['buildings']:.0f} buildings", crowded),
        ("Trekking", fresh(measures.latencies, "trekking")),
    ):
        for what, key in (
            ("a move and its frame", "move"),
            ("a preview", "preview"),
            ("`legal_moves()`", "legal"),
        ):
            measured = f"{ms[key]:.1f} ms; 95% within {ms[f'slow {key}']:.1f} ms"
            yield f"{title}: {what} *", measured
        undo = f"{ms['undo'] * 1000:.1f} µs to {ms['early undo'] * 1000:.1f} µs"
        yield f"{title}: undo, late against early *", undo
        yield (
            f"{title}: the slowest hint by `search` *",
            f"{ms['slowest hint']:.0f} ms",
        )


def imports() -> Rows:
    numpy = measures.import_seconds("import numpy")
    for statement in ("import timesim", "import timesim; timesim.new('khronos')"):
        ours = measures.import_seconds(statement)
        measured = f"{ours * 1000:.0f} ms to {numpy * 1000:.0f} ms: {ours / numpy:.1f}×"
        yield f"`{statement}` against `import numpy` *", measured


def strength() -> Rows:
    for game, title in GAMES.items():
        share, _ = fresh(measures.duel, game, "greedy", "random", 2000, 1)
        yield f"`greedy` beats `random` in 2,000 {title} games", f"{share:.1%}"
        share, seconds = fresh(measures.duel, game, "search", "greedy", 200, 2)
        yield f"`search` beats `greedy` in 200 {title} games", f"{share:.1%}"
        yield "Those 200 games on two workers *", f"{seconds:.0f} s"


PARTS = {
    p.__name__: p for p in (peers, house_rules, scale, workers, greedy, latency, imports, strength)
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"{unknown[0]!r} is no part. Choose from: {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, numpy {version('numpy')}, {platform.machine()}\n")
    print("| What | Measured |\n|---|---|")
    for part in parts:
        for row in PARTS[part]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()

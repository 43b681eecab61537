"""The learned bot beside that of an older Timesim, whose source is in a folder.

python -m benchmarks.older FOLDER [games] [strength] [training] [audit] [memory]

With no names it runs all, which takes about 20 CPU minutes. `git worktree add` makes such a folder.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import timesim
from benchmarks.strength import duel

ROOT = Path(__file__).parents[1]
GAMES = {"khronos": (300, 1000), "trekking": (3000,)}
CAP = {"income": "min(usual, 8)"}
_PROGRAM = """
import json, resource, time, timesim
timesim.new({game!r}, 3).suggest("learned")  # loading is not counted
began = time.process_time()
{statement}
print(json.dumps([time.process_time() - began, resource.getrusage(0).ru_maxrss / 1024]))
"""


def measured(source: Path, game: str, statement: str) -> tuple[float, float]:
    """CPU seconds and, on Linux, peak megabytes: in a fresh process with one BLAS thread."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {
            "PYTHONPATH": str(source),
            "OPENBLAS_NUM_THREADS": "1",
            "TIMESIM_CACHE_DIR": cache,
        }
        command = [sys.executable, "-c", _PROGRAM.format(game=game, statement=statement)]
        seconds, peak = json.loads(
            subprocess.check_output(command, cwd=cache, env=os.environ | settings)
        )
    return seconds, peak


def _simulated(source: Path, game: str, games: int) -> tuple[float, float]:
    return measured(source, game, f"timesim.simulate({game!r}, 3, {games}, 'learned', seed=1)")


def games(older: Path) -> None:
    for game, sizes in GAMES.items():
        for size in sizes:
            old, new = (_simulated(source, game, size)[0] for source in (older, ROOT))
            times = f"{new:.1f} s against {old:.1f} s"
            print(
                f"{game}, {size:,} games for three: {old / new:.1f} times as fast, {times}",
                flush=True,
            )


def strength(older: Path) -> None:
    """The older weights play as they did, on a shortlist of full length."""
    for game, size in (("khronos", 1200), ("trekking", 6000)):
        old = timesim.load_bot(older / f"timesim/games/{game}/data/weights/3-players.npz")
        duel("learned against two older ones", game, "learned", old, size, players=3)


def training(older: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in (("older", older), ("present", ROOT)):
            path = str(Path(folder, f"{name}.npz"))
            statement = f"timesim.train('khronos', 2, seed=1, **{CAP}).save({path!r})"
            label = (
                f"capped income, {name}, after {measured(source, 'khronos', statement)[0]:.0f} s"
            )
            duel(label, "khronos", timesim.load_bot(path), "greedy", 600, **CAP)


def audit(older: Path) -> None:
    statement = "timesim.audit('khronos', 3, seed=1, workers=1)"
    old, new = (measured(source, "khronos", statement)[0] for source in (older, ROOT))
    times = f"{new:.0f} s against {old:.0f} s"
    print(f"the audit of Khronos for three: {old / new:.2f} times as fast, {times}", flush=True)


def memory(older: Path) -> None:
    for game, size in (("khronos", 200), ("trekking", 2000)):
        few, many = (_simulated(ROOT, game, n)[1] for n in (size, 10 * size))
        peaks = f"{many:.0f} MB against {few:.0f} MB"
        print(
            f"{game}, {10 * size:,} games against {size:,}: {many / few:.2f} times, {peaks}",
            flush=True,
        )


PARTS = {each.__name__: each for each in (games, strength, training, audit, memory)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]).resolve())

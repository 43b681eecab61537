"""Whether `timesim.fix` mends planted faults and real ones, and how long it takes.

python -m benchmarks.fixes [--only crystals reason-3] [--effort 1] [--out DIR]

It runs in one process, so the times are CPU seconds.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import timesim
from benchmarks.audits import FAULTS

#: By name, the game, its players and the further arguments.
CASES: dict[str, tuple[str, int, dict[str, Any]]] = {
    **{
        name + "-kept" * kept: (
            fault.game,
            3,
            {
                "bots": "greedy",
                "checks": [fault.check],
                "subject": fault.subject,
                "keep": [*fault.rules] * kept,
                **fault.rules,
            },
        )
        for name, fault in FAULTS.items()
        for kept in (False, True)
    },
    "seats": ("trekking", 3, {"checks": ["seats"]}),
    "seats-greedy": ("trekking", 3, {"checks": ["seats"], "bots": "greedy"}),
    **{f"reason-{n}": ("khronos", n, {"checks": ["unused"], "subject": "reason"}) for n in (2, 3)},
}


def mended(name: str, asked: argparse.Namespace) -> bool:
    (game, players, more), began = CASES[name], time.process_time()
    out = asked.out and asked.out / name
    study = timesim.fix(game, players, seed=1, workers=1, effort=asked.effort, out=out, **more)
    print(
        f"\n{name}, {time.process_time() - began:.0f} s\n{study.verdict}\n{study.best}", flush=True
    )
    return study.best is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--out", type=Path, help="Keep each search in a folder here.")
    asked = parser.parse_args()
    if missed := [name for name in asked.only or CASES if not mended(name, asked)]:
        sys.exit(f"\nNo fix was confirmed: {', '.join(missed)}")


if __name__ == "__main__":
    main()

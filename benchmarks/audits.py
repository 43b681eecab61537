"""Whether the audit says the truth and finds planted faults, and what it says of the printed games.

python -m benchmarks.audits known [--only pig market]
python -m benchmarks.audits planted [--effort 0.25] [--checks seats,cards]
python -m benchmarks.audits printed [--only khronos-3] [--out DIR]

All run in one process, so the times are CPU seconds.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import timesim
from tests import known_games
from tests.known_games import verdicts
from timesim.lab.studies.audit import Audit


class Fault(NamedTuple):
    game: str
    rules: dict[str, Any]
    check: str
    subject: str


STRONG_CARD = {
    "cards.giza.hours": 1,
    "cards.giza.rewards": "person event wild",
    "bonus": "8 * (card == 'giza')",
}
FAULTS = {
    "crystals": Fault("trekking", {"crystal_points": 10}, "dominant", "crystals"),
    "card": Fault("trekking", STRONG_CARD, "cards", "giza"),
    "price": Fault("khronos", {"demolish_cost": 30}, "unused", "demolish"),
    "ruins": Fault("khronos", {"ruin_values": [20, 40]}, "dominant", "reason"),
    "coins": Fault("khronos", {"start_coins": [4, 16, 4]}, "seats", "p2"),
}
TABLES = {
    f"{game}-{n}": (game, n)
    for game, most in (("khronos", 5), ("trekking", 4))
    for n in range(2, most + 1)
}


def audited(name: str, game: str, players: int, asked: argparse.Namespace, **more: Any) -> Audit:
    began, out = time.process_time(), asked.out and asked.out / name
    settings = {"effort": asked.effort, "checks": asked.checks, "out": out, **more}
    audit = timesim.audit(game, players, seed=1, workers=1, **settings)
    assert isinstance(audit, Audit)
    print(f"\n{name}, {time.process_time() - began:.0f} s\n{audit.verdict}")
    shown = audit.table.query("level != 'fine'").drop(columns=["sentence", "bots", "second_bots"])
    print(shown.head(12).round(3).to_string(), f"\nHandicap: {audit.handicap}", flush=True)
    return audit


def found(name: str, fault: Fault, asked: argparse.Namespace) -> bool:
    """Whether it is the first finding, and broken."""
    worst = audited(name, fault.game, 3, asked, bots="greedy", **fault.rules).findings.iloc[0]
    return (worst["check"], worst["subject"], worst["level"]) == (*fault[2:], "broken")


def sound(name: str, table: tuple[str, int], asked: argparse.Namespace) -> bool:
    return not {"broken", "unknown"} & set(audited(name, *table, asked).findings["level"])


def true(name: str, truth: Any, asked: argparse.Namespace) -> bool:
    audit = audited(name, known_games.add(truth.game), truth.players, asked, **truth.rules)
    print(*(untrue := verdicts.untruths(truth, audit)), sep="\n")
    return not untrue


PARTS: dict[str, tuple[dict[str, Any], Any]] = {
    "known": (verdicts.VERDICTS, true),
    "planted": (FAULTS, found),
    "printed": (TABLES, sound),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--only", nargs="+", choices=[*FAULTS, *TABLES, *verdicts.VERDICTS])
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--checks")
    parser.add_argument("--out", type=Path, help="Keep each audit in a folder here.")
    asked = parser.parse_args()
    cases, test = PARTS[asked.part]
    chosen = [name for name in cases if name in (asked.only or cases)]
    if missed := [name for name in chosen if not test(name, cases[name], asked)]:
        sys.exit(f"\nNot as expected: {', '.join(missed)}")
    print(f"\nAll {len(chosen)} are as expected.")


if __name__ == "__main__":
    main()

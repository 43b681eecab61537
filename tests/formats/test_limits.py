"""Input past a limit is refused in little memory, and the manual states the limits."""

import os
import re
import subprocess
import sys
from importlib import import_module

import pytest
from support import ROOT

import timesim

CAPPED = """
import pathlib, resource, sys
from benchmarks.input_scaling import past_limits, refusal
size = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 400 * 2**20,) * 2)
for words, job in past_limits(pathlib.Path(sys.argv[1])):
    message = refusal(job)
    assert words in message and len(message) < 30_000, (words, message[:300])
"""
#: By the manual's words, the constants whose values stand in that row.
LIMITS = {
    "Any file": "formats.files.MAX_FILE_BYTES",
    "A saved game": "play.script.MAX_MOVES play.script.MAX_BRANCHES play.script.MAX_STARTS",
    "A replay page": "ui.replay.MAX_MOVES",
    "A table": "formats.cells.MAX_TABLE_BYTES formats.cells.MAX_ROWS formats.cells.MAX_COLUMNS",
    "A workbook": "formats.styles.MAX_UNPACKED_BYTES formats.styles.MAX_SHEETS "
    "formats.styles.MAX_AREA",
    "A simulation": "lab.studies.simulation.MAX_GAMES",
    "Other studies": "lab.run.request.MAX_VARIANTS lab.run.request.MAX_STUDY_GAMES",
    "Khronos": "games.khronos.terms.SPAN games.khronos.rules.parameters.MAX_ROUNDS "
    "games.khronos.terms.MAX_HAND",
    "Trekking": "games.trekking.decks.content.MAX_CARDS formats.copies.MAX_COPIES "
    "games.trekking.decks.content.MAX_ITINERARIES games.trekking.decks.columns.MAX_DAYS",
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_refusals_need_little_memory(tmp_path):
    command = [sys.executable, "-c", CAPPED, str(tmp_path)]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_manual_states_the_limits():
    def value(path):
        module, name = path.rsplit(".", 1)
        number = getattr(import_module(f"timesim.{module}"), name)
        return f"{number // 2**20} MB" if name.endswith("BYTES") else f"{number:,}"

    page = (ROOT / "docs/files.md").read_text(encoding="utf-8").split("## Limits")[1]
    rows = re.findall(r"^\| (.+) \| (.*\d.*) \|$", page, re.MULTILINE)
    stated = {what: re.findall(r"\d+(?:,\d{3})*(?: MB)?", most) for what, most in rows}
    assert stated == {what: list(map(value, paths.split())) for what, paths in LIMITS.items()}


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("khronos", {"hand_size": 0, "cubes": 0, "start_coins": 0, "cards_per_pawn": 0}),
        ("khronos", {"map": "~~~~\n" * 4, "income_rounds": [], "rounds": 1}),
        ("khronos", {"map": ("h" * 32 + "\n") * 32, "hand_size": 30, "deck": {"civil": 10**6}}),
        ("trekking", {"cards": "day,year,title\n9,1,a", "ancestors": 0}),
        ("trekking", {"slot_rewards": [], "day_hours": 1}),
        ("trekking", {"slot_rewards": ["20 wild"] * 20, "start_crystals": 10_000}),
    ],
)
def test_games_at_the_limits_come_to_an_end(name, rules):
    assert timesim.simulate(name, games=2, seed=1, **rules).replay(0).over

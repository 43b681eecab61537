import json
import re

import timesim
from timesim.ui import replay
from timesim.ui.diffs import patch


def recording(page):
    return json.loads(re.search(r'querySelector\("main"\), (.*)\);', page)[1])


def test_a_patch_names_only_what_changes():
    old = {"same": [1, 2], "grows": [{"a": 1}], "gone": 1, "shrinks": [1, 2], "kind": []}
    new = {"same": [1, 2], "grows": [{"a": 2}, None], "shrinks": [1], "kind": None}
    assert patch(old, new) == {
        "gone": [],
        "grows": {"0": {"a": [2]}, "1": [None], "length": [2]},
        "shrinks": {"1": [], "length": [1]},
        "kind": [None],
    }


def test_a_page_grows_in_step_with_its_moves():
    game = timesim.simulate(
        "trekking", 4, 1, "random", seed=1, day_hours=36, progress=False
    ).replay(0)
    sizes = [len(json.dumps(change)) for change in recording(replay.page(game))["changes"][1:]]
    third = len(sizes) // 3
    assert third > 40
    assert sum(sizes[-third:]) < 1.3 * sum(sizes[:third])


def test_an_untried_puzzle_replays_its_solution(tmp_path):
    game = timesim.puzzle("bridge")
    game.save_replay(tmp_path / "bridge.html")
    log = recording((tmp_path / "bridge.html").read_text())["log"]
    assert game.moves == []
    for entry in log:
        game.play(entry["move"])
    assert game.puzzle.solved

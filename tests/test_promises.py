"""What a release promises: its programs keep working, and its files keep opening.

The files that these tests read are only ever added to. Study folders are in lab/format-1.
"""

import json

import pytest
from support import ROOT

import timesim
from timesim import catalog


def test_every_public_name_can_be_imported():
    assert {"new", "kit", "InputError", "__version__"} <= set(dir(timesim))
    assert all(getattr(timesim, name) for name in timesim.__all__)


def contents(game):
    held = {"title": game.title, "branch": game.branch, "now": game.snapshot(), "ends": {}}
    held["caption"], held["solved"] = game.caption, game.puzzle and game.puzzle.solved
    for name, moves in game.branches.items():
        game.switch(name)
        held["ends"][name] = {"moves": len(moves), **game.snapshot()}
    return held


@pytest.mark.parametrize("name", [*catalog.BUILT_IN, "puzzle"])
def test_a_game_that_was_saved_in_format_1_opens_whole(name):
    path = ROOT / f"tests/format-1/{name}.toml"
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    found = contents(timesim.load(path))

    def within(old, new):
        """Later snapshots may have more keys."""
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return old == new

    assert within(expected, found)
    assert list(found["ends"]) == list(expected["ends"])

"""What a release promises: its programs keep working, and its files keep opening.

The files that these tests read are only ever added to. Study folders are in lab/format-1.
"""

import json
import tomllib

import pytest
from support import ROOT

import timesim
from timesim import catalog
from timesim.play.session import session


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


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/format-*/*.toml")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_a_game_that_a_release_saved_opens_whole(path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    found = contents(timesim.load(path))

    def within(old, new):
        """Later snapshots may have more keys."""
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return old == new

    assert within(expected, found)
    assert list(found["ends"]) == list(expected["ends"])


def seats(path):
    history = session(timesim.load(path)).history
    return [history.seats_by_root[history.root(name)].written(2) for name in history.tips]


def test_format_1_has_one_set_of_seats_and_format_2_one_for_each_start():
    people = {"bots": {}, "names": {}, "shared_screen": False, "former_bots": ()}
    red = people | {"bots": {"p2": "greedy"}, "names": {"p1": "Red"}}
    shared = people | {"shared_screen": True, "former_bots": ("p1",)}
    assert seats(ROOT / "tests/format-1/seats.toml") == [red] * 3
    assert seats(ROOT / "tests/format-2/khronos.toml") == [red] * 3 + [shared]


@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_the_defaults_of_format_2_stay(name):
    """A scenario leaves most rules out, so another default needs a new format and a migration."""
    saved = (ROOT / f"tests/format-2/{name}.toml").read_text(encoding="utf-8")
    defaults = catalog.find(name).engine.rules_model().written()
    assert tomllib.loads(saved)["rules"].items() <= defaults.items()

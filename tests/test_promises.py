"""What a release promises: its programs keep working, and its files keep opening.

The files that these tests read are only ever added to. Study folders are in lab/format-1.
"""

import inspect
import json

import pytest
import typer
from support import ROOT

import timesim
from timesim import catalog
from timesim.cli import app
from timesim.lab.audit import card_values, change, study
from timesim.lab.review import review
from timesim.lab.studies import (
    comparisons,
    doubts,
    playtests,
    sweeps,
    tournaments,
    tuning,
    win_chances,
)
from timesim.play import puzzle, sandbox, whatif

INTERNAL = {"Bot.batch_size", "Bot.check", "Bot.choose"}  # between a bot and the engine
INTERNAL |= {"Sandbox.as_start", "Sandbox.checkpoint", "Sandbox.draft"}  # and a sandbox and a board
LATER_STUDIES = (card_values, change, study, playtests, review)


def signature(name, function):
    """One line for each way to pass an argument, so that adding one at the end breaks none."""
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        default = "" if each.default is each.empty else f" = {each.default!r}"
        how = place if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.description
        if each.name != "self":
            yield f"{name}({how}: {each.name}{default})"


def members(kind):
    for name in sorted({*dir(kind), *getattr(kind, "__dataclass_fields__", ())}):
        member = inspect.getattr_static(kind, name, None)
        label = f"{kind.__name__}.{name}"
        if not name.startswith("_") and not hasattr(BaseException, name) and label not in INTERNAL:
            yield from signature(label, member) if inspect.isfunction(member) else [label]


def surface():
    returned = [sandbox.Sandbox, puzzle.Progress, whatif.Divergence]
    for module in (win_chances, comparisons, doubts, sweeps, tournaments, tuning, *LATER_STUDIES):
        own = (k for k in vars(module).values() if getattr(k, "__module__", "") == module.__name__)
        returned += [k for k in own if inspect.isclass(k) and issubclass(k, timesim.Study)]
    for name in timesim.__all__:
        value = getattr(timesim, name)
        yield from signature(name, value) if inspect.isfunction(value) else [name]
        returned += [value] * inspect.isclass(value)
    for name in timesim.kit.__all__:
        value, label = getattr(timesim.kit, name), f"kit.{name}"
        yield from signature(label, value) if inspect.isfunction(value) else [label]
    for kind in returned:
        yield from members(kind)

    commands = [("timesim", typer.main.get_command(app))]
    for path, command in commands:
        commands += [(f"{path} {n}", c) for n, c in getattr(command, "commands", {}).items()]
        yield from (f"{path} {option}" for each in command.params for option in each.opts)
    for game in catalog.BUILT_IN:
        engine = catalog.find(game).engine
        yield from (f"{game} rules.{name}" for name in engine.rules_model.model_fields)
        yield from (f"{game} setup.{name}" for name in engine.setup_model.model_fields)
        yield from (f"{game} snapshot.{name}" for name in timesim.new(game).snapshot())


def test_the_public_names_and_signatures_are_the_pinned_ones():
    pinned = set((ROOT / "tests/public-surface.txt").read_text(encoding="utf-8").splitlines())
    now = set(surface())
    assert sorted(pinned - now) == [], "these were released, and must stay"
    assert sorted(now - pinned) == [], "add these to public-surface.txt, if they are meant"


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

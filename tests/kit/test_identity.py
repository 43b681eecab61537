"""A game is the same in every process, and each edit of it is another game."""

import importlib
import os
import subprocess
import sys

import numpy as np
import pytest
from example import FOLDER, lowtide  # noqa: F401

import timesim
from timesim import catalog, kit
from timesim.lab.run.workers import Workers

pytestmark = pytest.mark.usefixtures("lowtide")

SOW = """
from pathlib import Path
from timesim import kit

PRIZE, COSTS = 9, {"seed": [1]}

def harvest(seeds):
    return seeds * PRIZE

class Rules(kit.Rules):
    rounds: int = kit.number(4, 1, 9, "Rounds.")
    gale: bool = kit.switch(False, "Seeds blow away.")
    wage: kit.Setting = kit.formula(1, 0, 5, "For a day's work.")

@kit.add
class Sow(kit.Game):
    name, title, Rules = "sow", "Sow", Rules
    seeds, coins = kit.part("Seeds", "player"), kit.part("Coins", "player", start=2)

    @kit.verb("{who} works.")
    def work(self):
        self.coins[self.mover] += self.rule("wage") + self.random(2)

    @kit.verb("{who} sows.")
    def sow(self):
        self.coins[self.mover] -= COSTS["seed"][0]
        self.seeds[self.mover] += 1 - 3 * self.rules.gale

    def after_move(self):
        self.over = self.round > self.rules.rounds

    def scoring(self):
        return {"coins": self.coins, "crop": harvest(self.seeds) * self.over}
"""
FROM_A_FILE = SOW.replace("seeds * PRIZE", "seeds * int(Path(FILE).read_text())")


def cell(source, names=None):
    names = names or {"__name__": "__main__"}
    exec(source, names)
    return names


def engine(name="sow", **rules):
    return catalog.configure(name, 2, rules, None)


def digest():
    return engine().variant.digest


def scores(workers, name="sow"):
    return timesim.simulate(name, 2, 8, seed=1, workers=workers).scores.tolist()


@pytest.mark.slow
def test_a_game_from_a_cell_has_the_same_moves_parts_and_rules_in_a_worker():
    kit.add(cell((FOLDER / "lowtide.py").read_text("utf-8"))["LowTide"])
    here = engine("lowtide")

    def orders():
        moves = [(move, here.write(move)) for move in here.actions.tolist()]
        return moves, list(here.layout), list(here.rules.written()), list(here.rules.SHELF)

    assert list(Workers(2).map([orders, orders])) == [orders()] * 2
    assert orders()[0][3:6] == [(3, "comb sandbar"), (1 << 16, "sell"), (2 << 16, "buy boots")]
    assert scores(2, "lowtide") == scores(1, "lowtide")


@pytest.mark.slow
def test_verbs_from_a_mixin_a_base_or_a_later_line_keep_their_numbers():
    later = """
class Mixin:
    @kit.verb("{who} zigs.")
    def zig(self): pass
class More(Mixin, Sow):
    @kit.verb("{who} toils.")
    def work(self): pass
@kit.verb("{who} ambles.")
def amble(self): pass
More.amble = amble
kit.add(More)
"""
    cell(SOW + later)
    here = engine()

    def moves():
        return [here.write(move) for move in here.actions]

    assert moves() == ["work", "sow", "zig", "amble", "skip turn"]
    assert list(Workers(2).map([moves, moves])) == [moves()] * 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.random(2)", "self.random(3)"),
        ("1 - 3 *", "1 - 2 *"),  # which no game under the default rules shows
        ("PRIZE, COSTS = 9", "PRIZE, COSTS = -9"),
        ("kit.number(4,", "kit.number(5,"),
        ("kit.formula(1, 0, 5", "kit.formula(1, 0, 6"),
        ("start=2", "start=3"),
        ("{who} sows.", "{who} plants."),
    ],
)
def test_an_edit_makes_another_edition(old, new):
    editions = []
    for source in (SOW, SOW.replace(old, new), "# A remark.\n" + SOW):
        cell(source)
        editions.append(engine().variant.edition)
    assert editions[0] == editions[2] != editions[1]


def test_other_rules_are_another_variant_of_the_same_edition():
    cell(SOW)
    plain, longer = engine().variant, engine(rounds=5).variant
    assert plain.edition == longer.edition and plain.digest != longer.digest
    assert plain.changed({"rounds": 5}) == longer


@pytest.mark.slow
def test_a_constant_in_another_cell_reaches_the_identity_and_the_workers():
    names, seen = cell(SOW), []
    kit.check("sow", 2, games=4)
    for edit in ("", "PRIZE = -9", "COSTS['seed'][0] = 2", SOW):
        cell(edit, names)
        assert scores(1) == scores(2)
        seen.append((digest(), scores(1)))
    assert seen[0] == seen[3]
    assert len({name for name, _ in seen}) == len({str(played) for _, played in seen}) == 3


def test_a_file_that_a_method_reads_is_part_of_the_game(tmp_path):
    cell(FROM_A_FILE.replace("FILE", repr(str(path := tmp_path / "prize.txt"))))
    digests = []
    for prize in "989":
        path.write_text(prize)
        digests.append(digest())
    assert digests[0] == digests[2] != digests[1]


@pytest.mark.slow
def test_workers_play_a_module_as_it_was_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (data := tmp_path / "prize.txt").write_text("9")
    read = "int(Path(__file__).with_name('prize.txt').read_text())"
    (tmp_path / "sowing.py").write_text(SOW.replace("COSTS = 9", f"COSTS = {read}"))
    module = importlib.import_module("sowing")
    first, before = digest(), scores(2)
    data.write_text("-9")
    assert (digest(), scores(2)) == (first, before)
    importlib.reload(module)
    assert digest() != first and before != scores(2) == scores(1)
    module.PRIZE = 9
    assert (digest(), scores(2)) == (first, before)
    del sys.modules["sowing"]


@pytest.mark.slow
def test_a_game_that_differs_in_a_worker_is_refused_there():
    cell(SOW.replace("seeds * PRIZE", f"seeds * (__import__('os').getpid() == {os.getpid()})"))
    with pytest.raises(timesim.InputError, match="Sow plays differently in a worker"):
        scores(2)
    with pytest.raises(AssertionError, match="in a worker"):
        kit.check("sow", 2, games=4)


@pytest.mark.slow
def test_an_installed_game_has_one_identity_in_all_processes_until_it_is_edited(tmp_path):
    (site := tmp_path / "site-packages").mkdir()
    script = "import sowing, timesim.catalog as c\n"
    script += "print(c.configure('sow', 2, {}, None).variant.digest)"

    def in_a_new_process(source, seed):
        (site / "sowing.py").write_text(source.replace("[1]}", "[1], 'x': {'a', 'b', 'c'}}"))
        path = os.pathsep.join([str(site), os.environ["PYTHONPATH"]])
        env = os.environ | {"PYTHONPATH": path, "PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-B", "-c", script], env=env)

    first = in_a_new_process(SOW, "1")
    assert first == in_a_new_process(SOW, "2") != in_a_new_process(SOW.replace("- 3", "- 2"), "1")


def test_playing_and_checking_leave_the_identity_and_the_generators_alone():
    cell(SOW)
    first, before = digest(), str(np.random.get_state())  # noqa: NPY002
    timesim.simulate("sow", 2, 4, "greedy", bonus=1)
    assert (digest(), str(np.random.get_state())) == (first, before)  # noqa: NPY002


def test_a_game_that_fails_later_still_has_an_identity_and_a_board():
    cell(SOW.replace("self.random(2)", "1 // 0"))
    assert digest() == digest()
    assert str(timesim.new("sow").play("sow")) == "p1 sows."


def test_an_axis_must_have_an_order():
    cell(SOW + "\n    def axes(self): return {'crop': {'rye', 'oats'}}")
    with pytest.raises(timesim.InputError, match="'crop' is a set"):
        engine()

import json
import signal
import subprocess
import sys

import pytest
from PIL import Image
from support import ROOT

import timesim
from timesim.cli import main
from timesim.ui import notebooks

BRIDGE = ROOT / "notebooks/scenarios/bridge.toml"


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, since starting another takes seconds."""
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["timesim", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run


def test_run_reports_each_file_and_exits_with_the_worst(cli, tmp_path):
    wrong = tmp_path / "wrong.toml"
    wrong.write_text(BRIDGE.read_text().replace("[13, 14]", "[1, 1]"))
    assert cli("run", BRIDGE).returncode == 0
    assert cli("run", wrong, BRIDGE).returncode == 1

    done = cli("run", tmp_path / "absent.toml", wrong, BRIDGE, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 2
    assert "absent.toml: cannot be read" in done.stderr
    assert [line["ok"] for line in lines] == [False, False, True]
    assert lines[1]["mismatches"] == ["coins: expected [1, 1], found [13, 14]."]
    assert lines[2]["snapshot"] == timesim.load(BRIDGE).snapshot()


@pytest.mark.slow
def test_run_plots(cli, tmp_path):
    assert cli("run", BRIDGE, "--plot", tmp_path / "out.png").returncode == 0
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_replays_and_worksheets_are_written(cli, tmp_path):
    short = ROOT / "notebooks/scenarios/settling.toml"
    for command, source, name in (
        ("replay", short, "a.html"),
        ("replay", short, "a.gif"),
        ("worksheet", timesim.puzzles("trekking")[0], "a.pdf"),
    ):
        assert cli(command, source, "--out", tmp_path / name, "--language", "de").returncode == 0
    assert '<html lang="de">' in (tmp_path / "a.html").read_text(encoding="utf-8")
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames == 3
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert "must end in .html or .gif" in cli("replay", short, "--out", tmp_path / "a.doc").stderr


def test_simulate_agrees_with_python(cli):
    settings = ["travel_cost=0", "control=total_power", "stock.civil=[3,3,3]", "keep_cards=False"]
    options = [word for setting in settings for word in ("--set", setting)]
    done = cli(
        "simulate", "khronos", "--players", 3, "--games", 20, "--seed", 1, "--json", *options
    )
    rules = {"control": "total_power", "stock": {"civil": [3, 3, 3]}, "keep_cards": False}
    results = timesim.simulate("khronos", 3, 20, seed=1, travel_cost=0, **rules)
    printed = json.loads(done.stdout)
    assert (printed["games"], printed["decisions"]) == (20, results.decisions.sum())
    assert printed["mean_score"] == results.scores.mean(axis=0).tolist()
    assert sum(printed["win_rate"]) == pytest.approx(1)


@pytest.mark.slow
def test_simulate_sets_a_lists_entry_and_a_setup(cli):
    options = ["--set", "trek_points[0]=5", "--set", "setup.crystals=[1,9]"]
    printed = json.loads(cli("simulate", "trekking", "--seed", 1, "--json", *options).stdout)
    scale = [5, *timesim.new("trekking").rules["trek_points"][1:]]
    results = timesim.simulate("trekking", seed=1, trek_points=scale, setup={"crystals": [1, 9]})
    assert printed["mean_score"] == results.scores.mean(axis=0).tolist()


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (["--set", "travel_cots=1"], "Did you mean 'travel_cost'?"),
        (["--set", "seed=1"], "rules.seed: unknown name"),
        (["--set", "rounds"], "KEY=VALUE"),
        (["--bots", "randon"], "Did you mean 'random'?"),
        (["--bots", "random,random,random"], "one for each of 2 seats"),
        (["--games", "0"], "games: must be"),
    ],
)
def test_simulate_refuses_bad_input(cli, options, text):
    done = cli("simulate", "khronos", *options)
    assert done.returncode == 2
    assert text in done.stderr


def test_only_untouched_notebooks_are_renewed(tmp_path):
    source, mine = tmp_path / "source", tmp_path / "mine"
    source.mkdir()
    for name in "abc":
        (source / name).write_text("first")
    assert notebooks.copy_to(mine, source) == []
    (mine / "a").write_text("my work")
    (mine / "c").unlink()
    assert notebooks.copy_to(mine, source) == []
    for name in "abc":
        (source / name).write_text("second")
    assert notebooks.copy_to(mine, source) == ["a"]
    assert [(mine / name).read_text() for name in "abc"] == ["my work", "second", "second"]


def test_importing_timesim_loads_no_heavy_library():
    code = "import sys, timesim; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "anywidget", "ipywidgets", "pandas", "scipy"} & set(loaded)

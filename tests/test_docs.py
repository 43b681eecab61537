"""The manual's examples run and show what it says, and its tables and links are current.

A `text` block after a Python block is what that prints or shows, where … stands for any text.
A last line that ends in `# shows the board`, `a figure` or `a table` must show one.
"""

import ast
import doctest
import inspect
import re
import shlex
import shutil
import sys

import pytest
import typer.main
from support import ROOT

import timesim
from timesim import cli
from timesim.lab.studies import experiments
from tools import manual

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWS = {
    "the board": lambda shown: "widget-view" in str(shown._repr_mimebundle_()),
    "a figure": lambda shown: shown.axes and shown._repr_png_(),
    "a table": lambda shown: len(shown) and "<table" in shown._repr_html_(),
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    """Each block's language and text."""
    found = re.findall(r"^( *)```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL | re.M)
    return [(language, re.sub(f"(?m)^{indent}", "", text)) for indent, language, text in found]


def run_cell(code, names):
    """As a notebook does: returns the value of its last line."""
    lines = ast.parse(code).body
    last = lines.pop().value if isinstance(lines[-1], ast.Expr) else None
    exec(compile(ast.Module(lines, []), "cell", "exec"), names)
    return last and eval(compile(ast.Expression(last), "cell", "eval"), names)


@pytest.fixture
def among_the_notebooks(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks/scenarios", tmp_path / "scenarios")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.usefixtures("among_the_notebooks")
@each_page
def test_python_examples_show_what_the_page_says(page, capsys):
    names, output = {"__name__": "__main__"}, None
    for language, text in blocks(page):
        if language == "python":
            shown = run_cell(text, names)
            output = capsys.readouterr().out + ("" if shown is None else repr(shown))
            for claim in re.findall(r"# shows (.+)", text):
                assert SHOWS[claim](shown)
        elif language == "text" and output is not None:
            pieces = (re.escape(" ".join(piece.split())) for piece in text.split("…"))
            assert re.fullmatch(".*".join(pieces), " ".join(output.split())), output
        else:
            output = None


@pytest.mark.slow
def test_the_designers_table_of_studies_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder-of-saved-games").mkdir()
    game = timesim.simulate("trekking", games=1, seed=1, days=1).replay(0)
    game.save("folder-of-saved-games/one.toml")
    game.undo()
    page = (ROOT / "docs/experiments.md").read_text("utf-8")
    calls = re.findall(r"\? \| `(timesim\.(\w+)\(.*)\)` \|", page)
    assert len(calls) >= 9
    for call, name in calls:
        takes = inspect.signature(getattr(timesim, name)).parameters
        small = {"games": 2, "trials": 2, "workers": 1, "effort": 0.01, "bots": "random"}
        given = {k: v for k, v in small.items() if k in takes and f"{k}=" not in call}
        if name == "tournament":
            del given["bots"]
        if "rules" in takes:
            given |= {"rounds": 1} if "khronos" in call else {"days": 1}
        assert eval(f"{call}, **given)", {"timesim": timesim, "game": game, "given": given}).verdict


@each_page
def test_files_and_commands_are_accepted(page, tmp_path):
    for language, text in blocks(page):
        (file := tmp_path / "example.toml").write_text(text, "utf-8")
        if language == "toml" and "moves" in text:
            assert timesim.run(file).mismatches == []
        elif language == "toml" and text.count("\ngame = "):
            assert experiments.read(file)
        for line in re.findall(r"^timesim (.*)", text, re.M) * (language == "sh"):
            command, words = typer.main.get_command(cli.app), shlex.split(line, comments=True)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            command.make_context("timesim", words)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.slow
@pytest.mark.usefixtures("among_the_notebooks")
def test_the_examples_in_a_games_docstrings_hold():
    getters = ("new", "load", "run", "puzzle", "puzzles", "house_rules", "installed_games")
    members = (getattr(timesim.Game, name) for name in dir(timesim.Game) if name[0] != "_")
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for each in (timesim.Game, *members, *(getattr(timesim, name) for name in getters)):
        game = timesim.new("khronos", players=2, seed=14)
        game.play("build might keep G5")
        names = {"timesim": timesim, "game": game}
        test = parser.get_doctest(inspect.getdoc(each), names, repr(each), None, 0)
        assert not runner.run(test, out=sys.stdout.write).failed


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_the_generated_tables_are_current(page):
    assert manual.page(page) == page.read_text(encoding="utf-8")


def test_the_reference_names_everything_public():
    reference = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/reference*.md"))
    names = [*timesim.__all__, *dir(timesim.Game)]
    public = [name for name in names if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", reference)] == []


@pytest.mark.parametrize("table", ["Member", "`Results`"])
def test_what_the_reference_promises_of_results_is_there(table):
    """A study has more members, for those who write one. They are no promise."""
    page = (ROOT / "docs/reference-lab.md").read_text("utf-8")
    rows = page.split(f"| {table} |")[1].split("\n\n")[0].splitlines()[2:]
    names = [name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])]
    results = timesim.simulate("trekking", games=1, days=1)
    assert len(names) > 5 and [name for name in names if not hasattr(results, name)] == []

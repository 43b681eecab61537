"""Commands for single games."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

import timesim
from timesim.cli.options import UNUSABLE, AsJson, GameFile, Language
from timesim.errors import InputError
from timesim.formats.files import write_atomically
from timesim.language import choose_language, speaking

commands = typer.Typer()
Source = Annotated[
    str, typer.Argument(help="A scenario file, or a built-in puzzle.", show_default=False)
]


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Option("--dir", help="Where your notebooks are kept.")] = Path(
        "timesim-notebooks"
    ),
) -> None:
    """Open JupyterLab on your own copy of the notebooks. Other options go to JupyterLab."""
    from timesim.ui import notebooks

    for name in notebooks.copy_to(folder):
        print(f"Kept your {name}. For the newer version, rename yours and start again.")
    print(f"Your notebooks are in {folder.resolve()}", flush=True)
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command += [f"--LabApp.default_url=/lab/tree/{notebooks.FIRST}", *context.args]
    if os.name != "posix":
        raise typer.Exit(_wait_for(command))
    if os.geteuid() == 0 and "--allow-root" not in command:
        command.append("--allow-root")  # as in most containers, where there is no other user
    os.execv(sys.executable, command)  # so that Ctrl-C and other signals reach JupyterLab


def _wait_for(command: list[str]) -> int:
    """Ctrl-C reaches the program too, which must get the time to shut down."""
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, before)


@commands.command()
def run(
    files: Annotated[list[str], typer.Argument(help="Scenario files.", show_default=False)],
    as_json: AsJson = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the outcomes: PNG, SVG or PDF.")] = None,
    language: Language = "en",
    _own: GameFile = None,
) -> None:
    """Play scenarios. Exit 0: all expectations hold; 1: one fails; 2: unusable input."""
    kind, language = plot and _picture_kind("--plot", plot), choose_language(language)
    status, rows = 0, []
    for file in files:
        try:
            with speaking(language):
                outcome = timesim.run(file)
        except InputError as error:
            print(error, file=sys.stderr)
            status, snapshot, mismatches = UNUSABLE, None, list(error.problems)
        else:
            status = max(status, int(not outcome.ok))
            snapshot, mismatches = outcome.game.snapshot(), outcome.mismatches
            rows.append((outcome.game.title or Path(file).stem, outcome))
            if not as_json:
                print(f"{'ok  ' if outcome.ok else 'FAIL'} {file}", *mismatches, sep="\n     ")
        if as_json:
            line = {"file": file, "ok": not mismatches, "snapshot": snapshot}
            print(json.dumps({**line, "mismatches": mismatches}))
    if plot and kind and rows:
        from timesim.ui import comparison, style

        with speaking(language):
            write_atomically(plot, style.image(comparison.draw(rows), kind))
    raise typer.Exit(status)


def _picture_kind(option: str, path: Path) -> str:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{option}: {path} must end in .png, .svg or .pdf.")
    return path.suffix[1:].lower()


def _game(source: str, language: str) -> "timesim.Game":
    if source in timesim.puzzles() and not Path(source).exists():
        return timesim.puzzle(source, language=language)
    return timesim.load(source, language=language)


@commands.command()
def replay(
    file: Source,
    out: Annotated[Path, typer.Option(help="An .html page or a .gif.", show_default=False)],
    language: Language = "en",
    _own: GameFile = None,
) -> None:
    """Write a page that steps through a game, with no Python and no network, or a GIF."""
    _game(file, language).save_replay(out)


@commands.command()
def worksheet(
    file: Source,
    out: Annotated[Path, typer.Option(help="PDF, SVG or PNG.", show_default=False)],
    language: Language = "en",
    _own: GameFile = None,
) -> None:
    """Write a page to print, with a scenario's last position and lines for an answer."""
    from timesim.ui import style

    kind = _picture_kind("--out", out)
    write_atomically(out, style.image(_game(file, language).plot("worksheet"), kind))

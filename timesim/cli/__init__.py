"""The `timesim` command."""

import io
import signal
import sys
from typing import Annotated

import typer

import timesim
from timesim import catalog
from timesim.cli import audit, playing, serving, studies
from timesim.cli.options import UNUSABLE
from timesim.errors import InputError

app = typer.Typer(
    help="An unofficial laboratory for two time-travel board games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _group in (playing, studies, audit, serving):
    app.add_typer(_group.commands)
for _game in map(catalog.find, catalog.BUILT_IN):
    if _game.commands:
        app.add_typer(_game.commands())


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"timesim {timesim.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _terminate(number: int, _frame: object) -> None:
    """Leave as by an exception, so that workers are ended and no file is left half written."""
    signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
    sys.exit(128 + number)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has every letter
    signal.signal(signal.SIGTERM, _terminate)
    try:
        app(prog_name="timesim")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(UNUSABLE)

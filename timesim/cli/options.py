"""What several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from timesim import catalog
from timesim.errors import InputError, shown

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Language = Annotated[str, typer.Option(help="en, de or it.")]
Out = Annotated[Path, typer.Option(help="The study's folder.", show_default=False)]
Seed = Annotated[int | None, typer.Option(help="If left out, a fresh one.")]
Workers = Annotated[int, typer.Option(help="Processes; -1 for all cores.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A rule: a formula, or a value as in TOML."),
]
GameName = Annotated[
    str, typer.Argument(help="The game's name, or the .py file of your own.", show_default=False)
]
#: For a command whose file names the game.
GameFile = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="FILE.py",
        help="The file of your own game, if it is not installed.",
        callback=lambda value: catalog.named(value),
    ),
]
UNUSABLE = 2  # the exit status for input that cannot be used
INTERRUPTED = 130  # the exit status that shells use for Ctrl-C


@contextmanager
def pool_of(workers: int, scheduler: str | None) -> Iterator[Any]:
    """What a study takes as `workers`, from `--workers` and `--scheduler`."""
    if scheduler is None:
        yield workers
        return
    from timesim.lab.run.cluster import connected

    with connected(scheduler) as client:
        yield client


@contextmanager
def resumable() -> Iterator[None]:
    """Around a study that keeps its games in a folder, so that Ctrl-C loses little."""
    try:
        yield
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None


def print_outcome(verdict: str, out: Path) -> None:
    from timesim.lab.store.folder import REPORT

    print(verdict, f"Report: {out / REPORT}", sep="\n")


def changes(settings: list[str] | None) -> dict[str, Any]:
    """`--set` options as a table. A key may be a path, and a value that is not TOML is text."""
    from timesim.lab.typed_values import value_of

    found: dict[str, Any] = {}
    for setting in settings or []:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"--set: {shown(setting)} must be KEY=VALUE, like travel_cost=2.")
        found[key] = value_of(text)
    return found

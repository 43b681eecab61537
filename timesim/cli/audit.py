"""The `audit` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from timesim.cli.options import (
    INTERRUPTED,
    Language,
    Scheduler,
    Settings,
    Workers,
    changes,
    pool_of,
)
from timesim.language import speaking

commands = typer.Typer()


@commands.command()
def audit(
    game: Annotated[str, typer.Argument(help="The game's name.", show_default=False)],
    out: Annotated[Path, typer.Option(help="The audit's folder.", show_default=False)],
    players: int = 2,
    bots: Annotated[str, typer.Option(help="The bot that plays every seat.")] = "learned",
    seed: Annotated[int | None, typer.Option(help="If left out, a fresh one.")] = None,
    settings: Settings = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Audit this change too, and compare the two."),
    ] = None,
    checks: Annotated[str | None, typer.Option(help="Only these: seats,cards.")] = None,
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK=[WARNING,BROKEN]", help="Other thresholds for a check."),
    ] = None,
    effort: Annotated[float, typer.Option(help="Games, as a multiple of the usual.")] = 1,
    workers: Workers = -1,
    scheduler: Scheduler = None,
    language: Language = "en",
) -> None:
    """Say whether a game is broken, and why. Runs or resumes, and writes report.html."""
    from timesim.lab.run.request import Request
    from timesim.lab.store.folder import REPORT
    from timesim.lab.studies.auditing import design
    from timesim.lab.studies.designs import seed_for

    request = Request(game, players, 1, bots, seed_for(out, seed), {}).changed(changes(settings))
    try:
        with speaking(language), pool_of(workers, scheduler) as pool:
            asked = design(request, changes(change) or None, checks, changes(threshold), effort)
            study = asked.run(pool, None, out)
        study.language = language
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(study.verdict)
    print(f"Report: {out / REPORT}")

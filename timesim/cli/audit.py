"""The commands `audit` and `fix`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from timesim.cli.options import (
    INTERRUPTED,
    GameName,
    Language,
    Scheduler,
    Settings,
    Workers,
    changes,
    pool_of,
)
from timesim.language import speaking

commands = typer.Typer()

Out = Annotated[Path, typer.Option(help="The study's folder.", show_default=False)]
Bots = Annotated[str, typer.Option(help="The bot that plays every seat.")]
Seed = Annotated[int | None, typer.Option(help="If left out, a fresh one.")]
Thresholds = Annotated[
    list[str] | None,
    typer.Option(metavar="CHECK=[WARNING,BROKEN]", help="Other thresholds for a check."),
]
Effort = Annotated[float, typer.Option(help="Games, as a multiple of the usual.")]


@commands.command()
def audit(
    game: GameName,
    out: Out,
    players: int = 2,
    bots: Bots = "learned",
    seed: Seed = None,
    settings: Settings = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Audit this change too, and compare the two."),
    ] = None,
    checks: Annotated[str | None, typer.Option(help="Only these: seats,cards.")] = None,
    threshold: Thresholds = None,
    effort: Effort = 1,
    workers: Workers = -1,
    scheduler: Scheduler = None,
    language: Language = "en",
) -> None:
    """Say whether a game is broken, and why. Runs or resumes, and writes report.html."""
    from timesim.lab.studies.auditing import design

    def asked() -> Any:
        request = _request(game, players, bots, seed, settings, out)
        return design(request, changes(change) or None, checks, changes(threshold), effort)

    _run(asked, out, workers, scheduler, language)


@commands.command()
def fix(
    game: GameName,
    out: Out,
    players: int = 2,
    bots: Bots = "learned",
    seed: Seed = None,
    settings: Settings = None,
    checks: Annotated[str | None, typer.Option(help="Mend the worst of these: seats.")] = None,
    subject: Annotated[str | None, typer.Option(help="Mend the finding on this: reason.")] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="A rule that must stay as it is.")
    ] = None,
    change: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Try this change too.")
    ] = None,
    threshold: Thresholds = None,
    effort: Effort = 1,
    workers: Workers = -1,
    scheduler: Scheduler = None,
    language: Language = "en",
) -> None:
    """Find a rule that mends a fault, and prove it. Runs or resumes, and writes report.html."""
    from timesim.lab.studies.fixing import design

    def asked() -> Any:
        request, own = _request(game, players, bots, seed, settings, out), changes(change) or None
        kept = ",".join(keep) if keep else None
        return design(request, own, checks, changes(threshold), effort, subject, kept)

    _run(asked, out, workers, scheduler, language)


def _request(
    game: str, players: int, bots: str, seed: int | None, settings: list[str] | None, out: Path
) -> Any:
    from timesim.lab.run.request import Request
    from timesim.lab.studies.designs import seed_for

    return Request(game, players, 1, bots, seed_for(out, seed), {}).changed(changes(settings))


def _run(
    design: Callable[[], Any], out: Path, workers: int, scheduler: str | None, language: str
) -> None:
    from timesim.lab.store.folder import REPORT

    try:
        with speaking(language), pool_of(workers, scheduler) as pool:
            study = design().run(pool, None, out)
        study.language = language
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(study.verdict)
    print(f"Report: {out / REPORT}")

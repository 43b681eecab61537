"""The commands `audit` and `fix`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from timesim.cli.options import (
    GameName,
    Language,
    Out,
    Scheduler,
    Seed,
    Settings,
    Workers,
    changes,
    pool_of,
    print_outcome,
    resumable,
)
from timesim.language import speaking

commands = typer.Typer()

Bots = Annotated[str, typer.Option(help="The bot that plays every seat.")]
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

    with resumable(), speaking(language), pool_of(workers, scheduler) as pool:
        request = _request(game, players, bots, seed, settings, out)
        asked = design(request, changes(change) or None, checks, changes(threshold), effort)
        print_outcome(asked.run(pool, None, out).verdict, out)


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

    with resumable(), speaking(language), pool_of(workers, scheduler) as pool:
        request, own = _request(game, players, bots, seed, settings, out), changes(change) or None
        kept = ",".join(keep) if keep else None
        asked = design(request, own, checks, changes(threshold), effort, subject, kept)
        print_outcome(asked.run(pool, None, out).verdict, out)


def _request(
    game: str, players: int, bots: str, seed: int | None, settings: list[str] | None, out: Path
) -> Any:
    from timesim.lab.run.request import Request
    from timesim.lab.studies.designs import seed_for

    return Request(game, players, 1, bots, seed_for(out, seed), {}).changed(changes(settings))

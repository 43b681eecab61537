"""Commands for many games."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from timesim import catalog
from timesim.cli.options import AsJson
from timesim.errors import InputError, shown
from timesim.formats.toml import parse_toml
from timesim.language.english import player_names

commands = typer.Typer()

Workers = Annotated[int, typer.Option(help="Processes; -1 for all cores.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
INTERRUPTED = 130  # the exit status that shells use for Ctrl-C


@commands.command()
def simulate(
    game: Annotated[str, typer.Argument(help="The game's name.", show_default=False)],
    players: int = 2,
    games: int = 1000,
    bots: Annotated[str, typer.Option(help="One bot, or one per seat: a,b,c.")] = "random",
    seed: Annotated[int | None, typer.Option(help="If left out, a fresh one.")] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A rule parameter, written as in TOML."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play many games with bots."""
    from timesim.lab.run.request import Request
    from timesim.lab.studies import simulation

    request = Request(game, players, games, bots, seed, {})
    changes = _changes(settings or [])
    if any("[" in key for key in changes):  # an entry of a list needs the list to be there
        request.rules = catalog.find(game).engine.rules_model().written()
    request = request.changed(changes)
    with _pool(workers, scheduler) as pool:
        results = simulation.run(request, pool)
    games = len(results.scores)
    mean_score, win_rate = results.scores.mean(axis=0).tolist(), results.win_rate.tolist()
    decisions = int(results.decisions.sum())
    if as_json:
        totals = {"games": games, "decisions": decisions, "seconds": results.seconds}
        by_seat = {"mean_score": mean_score, "win_rate": win_rate}
        print(json.dumps({**totals, **by_seat, "seed": results.seed}))
    else:
        from timesim.lab.stats.verdicts import span

        took = f"{results.seconds:.1f} s"
        print(f"{games:,} games, {decisions:,} decisions, {took}, seed {results.seed}")
        print(f"seat  {'mean score (95%)':26}  win rate (95%)")
        table = results._brief()
        for seat in player_names(results.scores.shape[1]):
            metrics = (f"mean_score_{seat}", f"win_rate_{seat}")
            score, rate = (span(metric, table.loc[metric].to_numpy()) for metric in metrics)
            print(f"{seat:4}  {score:26}  {rate}".replace("−", "-"))
        print(results.verdict)
    if games < request.games:
        raise typer.Exit(INTERRUPTED)


@commands.command()
def experiment(
    file: Annotated[Path, typer.Argument(help="A TOML file.", show_default=False)],
    out: Annotated[Path, typer.Option(help="The study's folder.", show_default=False)],
    workers: Workers = -1,
    scheduler: Scheduler = None,
) -> None:
    """Run or resume a study, and write its tables and report.html."""
    from timesim.lab.store import experiments, folders

    try:
        with _pool(workers, scheduler) as pool:
            study = experiments.experiment(file, out, pool)
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(study.verdict)
    print(f"Report: {out / folders.REPORT}")


@contextmanager
def _pool(workers: int, scheduler: str | None) -> Iterator[Any]:
    if scheduler is None:
        yield workers
        return
    from timesim.lab.run.cluster import connected

    with connected(scheduler) as client:
        yield client


def _changes(settings: list[str]) -> dict[str, Any]:
    """`--set` options as a table. A value that is not TOML is text; a key may be a path."""
    changes: dict[str, Any] = {}
    for setting in settings:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"--set: {shown(setting)} must be KEY=VALUE, like travel_cost=2.")
        try:
            value = parse_toml(f"v = {text.lower() if text.istitle() else text}")["v"]
        except InputError:
            value = text
        changes[key] = value
    return changes

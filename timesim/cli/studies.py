"""Commands for many games."""

import json
from pathlib import Path
from typing import Annotated

import typer

from timesim.cli.options import (
    INTERRUPTED,
    AsJson,
    GameFile,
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
from timesim.language.english import player_names

commands = typer.Typer()


@commands.command()
def simulate(
    game: GameName,
    players: int = 2,
    games: int = 1000,
    bots: Annotated[str, typer.Option(help="One bot, or one per seat: a,b,c.")] = "random",
    seed: Seed = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Play many games with bots."""
    from timesim.lab.run.request import Request
    from timesim.lab.studies import simulation

    request = Request(game, players, games, bots, seed, {}).changed(changes(settings))
    with pool_of(workers, scheduler) as pool:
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
        table = results.by_seat()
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
    out: Out,
    workers: Workers = -1,
    scheduler: Scheduler = None,
    language: Language = "en",
    _game: GameFile = None,
) -> None:
    """Run or resume a study, and write its tables and report.html."""
    from timesim.lab.studies import experiments

    with resumable(), pool_of(workers, scheduler) as pool:
        print_outcome(experiments.experiment(file, out, pool, language=language).verdict, out)

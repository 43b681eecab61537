"""Makes the weights that ship with a game: `python -m timesim.learn.shipping khronos`."""

import time
from typing import Annotated

import typer

from timesim import catalog
from timesim.bots import stored
from timesim.bots.features import Features
from timesim.errors import InputError
from timesim.learn.training import train

SEED = 1


def ship(
    game: str,
    players: Annotated[list[int] | None, typer.Option(help="By default, every number.")] = None,
    workers: int = -1,
) -> None:
    """Train the fewest players from scratch, and each further number from the one before."""
    described = catalog.find(game)
    numbers = described.engine.player_range
    schooling = (described.features() if described.features else Features).schooling
    for number in players or numbers:
        if (path := stored.shipped_file(described, number)) is None:
            raise InputError(f"{described.title} has no folder to keep weights in.")
        before = stored.shipped_file(described, number - 1)
        start = before if before and number > numbers[0] else "scratch"
        games = schooling[min(number - numbers[0], len(schooling) - 1)]
        began = time.process_time()
        bot = train(game, number, games, SEED, workers, start=start)
        if bot.own is None or bot.own.record.games < games:
            raise typer.Abort
        path.parent.mkdir(parents=True, exist_ok=True)
        bot.save(path)
        seconds = time.process_time() - began
        print(f"{number} players, {seconds:.0f} CPU seconds in this process. {bot.verdict}")


if __name__ == "__main__":
    typer.run(ship)

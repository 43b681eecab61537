"""The boards that served pages show. This runs in each visitor's own kernel."""

from typing import TYPE_CHECKING

from timesim.engine.chance import choose_seed
from timesim.language.english import player_names
from timesim.play import scenario as scenarios
from timesim.play.game import Game, new
from timesim.play.session import session

if TYPE_CHECKING:
    from ipywidgets import DOMWidget


def against_a_bot(game: str, language: str) -> "DOMWidget":
    return new(game, language=language).board(bots={"p2": "greedy"}, tools=False)


def at_one_screen(game: str, language: str) -> "DOMWidget":
    return new(game, language=language).board(shared_screen=True, tools=False)


def puzzle(name: str, language: str) -> "DOMWidget":
    return scenarios.puzzle(name, language=language).board(tools=False)


def scenario(path: str, fresh_seed: bool, language: str) -> "DOMWidget":
    game = scenarios.load(path, language=language)
    if fresh_seed:
        caption, game = (
            game.caption,
            Game(session(game).engine, choose_seed(None), title=game.title),
        )
        game.caption, game.language = caption, language
    # A puzzle may put a question to the opponent, and the solver should not answer it.
    now, seats = game.snapshot(), player_names(game.players) if game.puzzle else []
    solver = now["pending"].get("player") or now["turn"]
    bots = {seat: "greedy" for seat in seats if seat != solver}
    return game.board(bots=bots, tools=False)

"""Kit games whose answers are known. Each file's docstring states the truth.

Importing adds none of them to the catalogue: `add("nim")` does, and returns the name. Tests import
this as `known_games`, and benchmarks as `tests.known_games`.
"""

from timesim import kit

from .jobs import Jobs
from .market import Market
from .nim import Nim
from .pig import Pig
from .race import Race
from .tictactoe import TicTacToe

GAMES = {game.name: game for game in (Jobs, Market, Nim, Pig, Race, TicTacToe)}


def add(name):
    return kit.add(GAMES[name]).name

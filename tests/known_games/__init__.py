"""Kit games whose answers are known. Each file's docstring states the truth.

Importing adds none of them to the catalogue: `add("nim")` does, and returns the name. Tests import
this as `known_games`, and benchmarks as `tests.known_games`.
"""

from timesim import kit

from .archers import Archers
from .bazaar import Bazaar
from .hex import Hex
from .jobs import Jobs
from .kuhn import Kuhn
from .lottery import Lottery
from .market import Market
from .nim import Nim
from .orchard import Orchard
from .picnic import Picnic
from .pig import Pig
from .race import Race
from .snowball import Snowball
from .tictactoe import TicTacToe
from .vineyard import Vineyard

_PLAIN = Jobs, Market, Nim, Pig, Race, TicTacToe
_MORE = Archers, Bazaar, Hex, Kuhn, Lottery, Orchard, Picnic, Snowball, Vineyard
GAMES = {game.name: game for game in (*_PLAIN, *_MORE)}


def add(name: str) -> str:
    return kit.add(GAMES[name]).name

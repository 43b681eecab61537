"""The kit for a game of your own: write its rules, and the rest of Timesim plays it.

The names exported here are public. docs/your-own-game.md walks through them.
"""

from timesim.engine.batch import Array
from timesim.engine.formulas.settings import HouseRule, Setting
from timesim.kit.card_sheet import cards
from timesim.kit.checks import check
from timesim.kit.declarations import part, verb
from timesim.kit.description import add
from timesim.kit.game import Game, Needs
from timesim.kit.piles import pile
from timesim.kit.rules import Rules, formula, number, numbers, switch

__all__ = [
    "Array",
    "Game",
    "HouseRule",
    "Needs",
    "Rules",
    "Setting",
    "add",
    "cards",
    "check",
    "formula",
    "number",
    "numbers",
    "part",
    "pile",
    "switch",
    "verb",
]

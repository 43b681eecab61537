"""The game's words, and the integers that stand for them in arrays."""

from enum import IntEnum

#: The first four are the tokens that have a column on an itinerary.
REWARDS = ("person", "event", "innovation", "progress", "wild", "crystal")
WILD, CRYSTAL = 4, 5
COLUMNS = REWARDS[:WILD]

ANCESTOR = "ancestor"
GAP = -1  # in place of a card
NO_PLAN = -1
MAX_YEAR = 10**9
ANY_YEAR = -MAX_YEAR - 1  # of a trek with no history card yet
MAX_HOURS = 100


class Verb(IntEnum):
    TAKE = 0
    PLAN = 1
    WILD = 2
    USE = 3  # an extra action, which is open where a take is expected

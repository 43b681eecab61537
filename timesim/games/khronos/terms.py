"""The game's words, and the integers that stand for them in arrays."""

from enum import IntEnum

from timesim.language import sayable

ERAS = ("might", "faith", "reason")
MIGHT, FAITH, REASON = range(3)
BUILDING_ERAS = (MIGHT, FAITH)

KINDS = (sayable("military"), sayable("religious"), sayable("civil"))
MILITARY, RELIGIOUS, CIVIL = range(3)
#: The kinds that have owners, a hierarchy and ruins. Use `[:CIVIL]` to slice them.
OWNED_KINDS = (MILITARY, RELIGIOUS)
#: The kind that gives control of a domain, by era.
RULING_KIND = (MILITARY, RELIGIOUS, CIVIL)

#: A tile of size s is s + 1 cells wide.
SMALL, MEDIUM, LARGE = SIZES = (0, 1, 2)
TILES = (
    ("watchtower", "keep", "castle"),
    ("chapel", "monastery", "abbey"),
    ("hamlet", "town", "city"),
)
TILE_BY_NAME = {name: (k, s) for k, names in enumerate(TILES) for s, name in enumerate(names)}

#: As formulas call them, with their signs on a map.
TERRAINS, TERRAIN_SIGNS = ("plain", "forest", "mountain", "river", "hamlet"), ".fm~h"

#: A cell is row * SPAN + column, so that integer order is reading order.
SPAN = 32
MAX_HAND = 30
OPEN_CARDS = 3  # in Hold'em
NOBODY = -1


class Verb(IntEnum):
    """Study folders store these numbers, so a new verb takes the next one."""

    EXCHANGE = 0
    TRAVEL = 1
    BUILD = 2
    UPGRADE = 3
    DEMOLISH = 4
    POPULATE = 5
    RESTORE = 6
    END = 7
    PAY = 8
    SHRINK = 9
    PLACE = 10
    EVICT = 11
    SWAP = 12
    USE = 13  # an extra action


ANSWERS = (Verb.PAY, Verb.SHRINK, Verb.PLACE, Verb.EVICT)
#: Each plays one card on a building that stands.
ON_A_BUILDING = (Verb.DEMOLISH, Verb.POPULATE, Verb.RESTORE)
NO_QUESTION = -1


class Stage(IntEnum):
    """How far the move in progress has come. A question can hold it at any stage."""

    IDLE = 0
    PAYING = 1
    SETTLING_MIGHT = 2
    SETTLING_FAITH = 3
    EVICTING = 4


SETTLING = (Stage.SETTLING_MIGHT, Stage.SETTLING_FAITH)


def column_name(column: int) -> str:
    letter = chr(ord("A") + column % 26)
    return letter if column < 26 else column_name(column // 26 - 1) + letter


def cell_name(cell: int) -> str:
    return f"{column_name(cell % SPAN)}{cell // SPAN + 1}"

"""One game's buildings and open question as Python objects, for text and pictures."""

from dataclasses import dataclass

import numpy as np

from timesim.engine.batch import ONLY
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, moves, settle
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import ERAS, NO_QUESTION, REASON, SETTLING, TILES, Verb, cell_name
from timesim.games.khronos.text import notation, words
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing, Phrase, sentence


@dataclass(frozen=True)
class Building:
    era: int
    kind: int
    size: int
    anchor: int
    ruin: bool = False
    cubes: tuple[int, ...] = ()  # a player for each
    printed: bool = False

    @property
    def tile(self) -> str:
        return TILES[self.kind][self.size]

    @property
    def phrase(self) -> Phrase:
        return words.building(
            self.kind, self.size, self.anchor, ruin=self.ruin, printed=self.printed
        )

    def __str__(self) -> str:
        words = [ERAS[self.era], self.tile, cell_name(self.anchor), *["ruin"] * self.ruin]
        return " ".join([*words, *map(player_name, self.cubes)])


def cells(plane: Plane) -> list[int]:
    """The cells of a batch of one, in reading order."""
    found: list[int] = planes.members(plane)[1].tolist()
    return found


def buildings(state: State, era: int, on: Plane | None = None) -> list[Building]:
    """An era's buildings in reading order: all, or those that stand on any of these cells."""
    found = board.buildings(state, era, ONLY) if on is None else board.under(state, era, ONLY, on)
    games, anchor = planes.members(planes.union(found, (0, 1)))
    kind, size = board.tile_at(state, era, games, anchor)
    ruin = planes.holds(state.ruins[:, games], anchor) & (era == REASON)
    printed = ~planes.holds(state.covered[era][:, games], anchor)
    if era == REASON:
        counts = board.cubes_at(state, games, anchor)
    else:
        counts = board.one_cube(state, board.owner_at(state, era, games, anchor))
    cubes = [tuple(p for p, n in enumerate(row) for _ in range(n)) for row in counts.T.tolist()]
    columns = kind.tolist(), size.tolist(), anchor.tolist(), ruin.tolist(), cubes, printed.tolist()
    return [Building(era, *fields) for fields in zip(*columns, strict=True)]


def building_on(state: State, era: int, cell: int) -> Building | None:
    found = buildings(state, era, board.square(state, np.array([cell])))
    return found[0] if found else None


@dataclass(frozen=True)
class Question:
    verb: Verb
    player: int
    era: int
    options: list[int]  # moves
    text: str
    #: The kind, size and anchor of the tile that it is about, if it is about one.
    tile: tuple[int, int, int] | None = None


def question(state: State) -> Question | None:
    if state.question[0] == NO_QUESTION:
        return None
    verb, player, move = Verb(state.question[0]), int(state.asked[0]), int(state.move[0])
    offered, name = cells(state.options), player_name(player)
    options = [moves.encode(verb, cell=cell) for cell in offered]

    if verb == Verb.PAY:
        kind, size, anchor = moves.kind_of(move), moves.size_of(move), moves.cell_of(move)
        text = say_number(
            "The ground under {building} costs an extra card. {who} chooses which to pay.",
            "The ground under {building} costs {n} extra cards. {who} chooses which to pay.",
            int(state.owed[0]),
            building=words.building(kind, size, anchor),
            who=name,
        )
        return Question(verb, player, moves.era_of(move), options, text, (kind, size, anchor))

    era = REASON if verb == Verb.EVICT else SETTLING.index(state.stage[0])
    if verb == Verb.SHRINK:
        text = say(
            "{who} chooses which building shrinks {era:in}: {cells}.",
            who=name,
            era=words.ERA[era],
            cells=Listing(map(cell_name, offered), either=True),
        )
        return Question(verb, player, era, options, text)

    subject = building_on(state, era, int(state.subject[0]))
    assert subject is not None
    size, about = subject.size, {"building": subject.phrase, "who": name}
    if verb == Verb.EVICT:
        text = say("{building} holds too many cubes. {who} chooses whose cube leaves.", **about)
    else:
        size = settle.smaller_size(state, ONLY, np.array([subject.kind]), np.array([size])).item()
        text = say(
            "{building} {era:in} must shrink to {tile:a}. {who} chooses where it stands.",
            era=words.ERA[era],
            tile=words.TILE[subject.kind][size],
            **about,
        )
    tile = (subject.kind, size, subject.anchor)
    return Question(verb, player, era, options, sentence(text), tile)


def option_texts(asked: Question) -> list[str]:
    return [notation.write(move) for move in asked.options]

"""What a formula may read in Khronos."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.formulas.actions import Effect
from timesim.engine.formulas.names import Name, Scope, Sight, name
from timesim.games.khronos.grid import planes
from timesim.games.khronos.terms import (
    ANSWERS,
    CIVIL,
    ERAS,
    KINDS,
    SIZES,
    SMALL,
    TERRAINS,
    TILE_BY_NAME,
    Verb,
)
from timesim.language import say_number, sayable
from timesim.language.phrases import cards

VERBS = tuple(verb.name.lower() for verb in Verb if verb != Verb.USE)
_MOVES = tuple(verb for verb in VERBS if Verb[verb.upper()] not in ANSWERS)
_ACTION = np.cumsum([verb not in ANSWERS for verb in Verb]) - 1  # [verb] its place among those
_TILES = tuple(TILE_BY_NAME)
NO_ERA, NO_KIND, NO_SIZE = len(ERAS), len(KINDS), -1


class MoveParts(NamedTuple):
    """A move as formulas see it. Each part is one number, or broadcasts against [game]."""

    verb: Any
    era: Any = NO_ERA
    kind: Any = NO_KIND
    size: Any = NO_SIZE
    #: For a new tile: a bit for each terrain under it, then one for each terrain beside it.
    site: Any = 0
    #: The number of an extra action.
    extra: Any = 0


def site_bit(function: str, terrain: Any) -> Any:
    """The bit of `MoveParts.site` that `on` or `beside` reads."""
    return 1 << terrain + len(TERRAINS) * (function == "beside")


class Names(Scope):
    move: MoveParts

    def scores(self) -> Ints:
        return at(self.state.coins, self.games)

    def using(self, action: Ints) -> Self:
        return self.at(MoveParts(Verb.USE, extra=action))

    @name(sayable("The round, from 1."))
    def round(self) -> Array:
        return at(self.state.round, self.games)

    @name(sayable("The player's coins."))
    def coins(self) -> Array:
        return self.own(self.state.coins)

    @name(sayable("How many cards the player holds."))
    def cards(self) -> Any:
        return self.own(self.state.hands).sum(axis=0)

    @name(sayable("How many such tiles carry a cube of the player's."), takes=(ERAS, _TILES))
    def owns(self, eras: Ints, tiles: Ints) -> Any:
        state, owned = self.state, np.zeros(1, np.intp)
        for era in np.unique(eras[eras >= 0]).tolist():
            for tile in np.unique(tiles[tiles >= 0]).tolist():
                kind, size = divmod(tile, len(SIZES))
                anchors = at(state.tiles[era, kind, size], self.games)
                if (kind, size) == (CIVIL, SMALL):
                    anchors |= state.tables.printed & ~at(state.covered[era], self.games)
                count = planes.count(anchors & self.own(state.marked[era]))
                owned = owned + count * ((eras == era) & (tiles == tile))
        return owned

    @name(sayable("Where it happens, or where a pawn goes."), Sight.MOVE, (*ERAS, ""))
    def era(self) -> Any:
        return self.move.era

    @name(
        sayable("The kind of the new tile, or of the building acted on."), Sight.MOVE, (*KINDS, "")
    )
    def kind(self) -> Any:
        return self.move.kind

    @name(sayable("The width of that tile, from 1 to 3. Without one, 0."), Sight.MOVE)
    def size(self) -> Any:
        return self.move.size + 1

    @name(sayable("The name of that tile."), Sight.MOVE, (*_TILES, ""))
    def tile(self) -> Any:
        kind, size = self.move.kind, self.move.size
        return np.where(kind == NO_KIND, len(_TILES), kind * len(SIZES) + size)

    @name(sayable("Whether the new tile covers that terrain."), Sight.MOVE, takes=(TERRAINS,))
    def on(self, terrain: Ints) -> Any:
        return self._meets("on", terrain)

    @name(sayable("Whether the new tile borders on that terrain."), Sight.MOVE, takes=(TERRAINS,))
    def beside(self, terrain: Ints) -> Any:
        return self._meets("beside", terrain)

    def _meets(self, function: str, terrain: Ints) -> Any:
        return (self.move.site & site_bit(function, np.maximum(terrain, 0)) != 0) & (terrain >= 0)


def of_the_rules(actions: Iterable[str]) -> dict[str, Name]:
    """`action`, whose words take in the extra actions."""
    return {"action": Name(_action, sayable("The move's verb."), Sight.MOVE, (*_MOVES, *actions))}


def _action(names: Names) -> Any:
    return _ACTION[names.move.verb] + names.move.extra


def _coins(n: int) -> str:
    return say_number("{n} coin", "{n} coins", n)


def _coins_held(names: Names) -> Array:
    return names.own(names.state.coins)


def _cards_to_draw(names: Names) -> Any:
    state, games = names.state, names.games
    left = (at(state.pile, games) + at(state.discards, games)).sum(axis=0) + state.stacked[games]
    room = state.tables.most_cards - names.own(state.hands).sum(axis=0)
    return np.minimum(left, np.maximum(room, 0))


EFFECTS = {
    "coins": Effect(sayable("Coins"), _coins, _coins_held),
    "cards": Effect(sayable("Cards drawn"), cards, least=0, supply=_cards_to_draw),
}

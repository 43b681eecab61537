"""Who sits where: the players' names, and the bots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from timesim.engine.contract import Json
from timesim.errors import InputError, shown, suggest
from timesim.language import say
from timesim.language.english import player_names

MAX_LENGTH = 40


@dataclass(frozen=True)
class Seats:
    """Who plays one game. Its tables are by seat, as in "p1", and are never changed."""

    #: As a file holds them.
    bots: Mapping[str, Any] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    #: Whether people take turns at one screen, each with their cards covered.
    shared_screen: bool = False
    #: The seats for which a bot has moved, whoever sits there now.
    former_bots: tuple[str, ...] = ()
    #: The bots as a program gave them. A file cannot hold a user's function.
    given_bots: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def read(
        cls,
        players: int,
        bots: Mapping[str, Any],
        names: Mapping[str, str],
        shared_screen: bool,
        former_bots: Iterable[str] = (),
    ) -> "Seats":
        """From a file. Whether the bots exist is for the game to check."""
        if seat := next((seat for seat, bot in bots.items() if not storable(bot)), None):
            cause = say("must be a bot's name, or a table of its name and numbers.")
            raise InputError(f"bots.{seat[:60]}: {cause}")
        check_seats("bots", bots, players)
        check_seats("former_bots", former_bots := tuple(former_bots), players)
        return cls(dict(bots), read_names(names, players), shared_screen, former_bots)

    def covered(self, players: int) -> frozenset[int]:
        """The seats whose cards a screen does not show unasked. Among bots alone, it shows all."""
        bots = frozenset(n for n, seat in enumerate(player_names(players)) if seat in self.bots)
        if self.shared_screen:
            return frozenset(range(players))
        return bots if len(bots) < players else frozenset()

    def written(self, players: int) -> Json:
        """As a file holds them, for a game of so many players."""
        seats = player_names(players)
        return {
            "bots": {seat: bot for seat, bot in self.bots.items() if seat in seats},
            "names": {seat: name for seat, name in self.names.items() if seat in seats},
            "shared_screen": self.shared_screen,
            "former_bots": tuple(s for s in seats if s in self.former_bots and s not in self.bots),
        }


def read_names(names: object, players: int) -> dict[str, str]:
    """By seat, from a user's dict or list. An empty name leaves a seat without one."""
    seats = player_names(players)
    if isinstance(names, list | tuple) and len(names) <= players:
        names = dict(zip(seats, names, strict=False))
    if not isinstance(names, Mapping):
        raise InputError(
            f"names: must be a dict like {{'p1': 'Red'}}, or a list of up to {players}, "
            f"not {shown(names)}."
        )
    check_seats("names", names, players)
    for seat, name in names.items():
        if not isinstance(name, str) or len(name.strip()) > MAX_LENGTH:
            cause = say("must be a text of up to {n} characters.", n=MAX_LENGTH)
            raise InputError(f"names.{seat}: {cause}")
    return {seat: " ".join(name.split()) for seat, name in names.items() if name.strip()}


def storable(bot: object) -> bool:
    """Whether a file may hold it: a name, or one with numbers. A text could name another file."""
    if not isinstance(bot, Mapping):
        return isinstance(bot, str)
    return all(isinstance(v, str if key == "name" else int | float) for key, v in bot.items())


def check_seats(place: str, given: Iterable[object], players: int) -> None:
    """Raise `InputError` unless each is one of the game's seats."""
    seats = player_names(players)
    for seat in given:
        if seat not in seats:
            cause = say("{it} is no seat.", it=shown(seat))
            raise InputError(f"{place}: {cause} {suggest(seat, seats)}")

"""What a kit game declares in its class: the parts of a position, and the verbs of its moves."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from timesim.engine.formulas.settings import MAX_GAIN
from timesim.errors import InputError, not_known, shown

#: The axis that every game has.
PLAYER = "player"
#: In a part that holds words, in place of one.
NONE = -1

#: By axis, the names of its entries.
Labels = Mapping[str, tuple[str, ...]]
Audience = Literal["all", "owner", "nobody"]


@dataclass(frozen=True)
class Part:
    """One array of a position: [*axes, player, game], or without the player."""

    title: str
    axes: tuple[str, ...]
    by_player: bool
    start: int
    limits: tuple[int, int]
    words: str | None
    seen_by: Audience

    @property
    def all_axes(self) -> tuple[str, ...]:
        return (*self.axes, PLAYER) if self.by_player else self.axes

    def shape(self, labels: Labels) -> tuple[int, ...]:
        return tuple(len(labels[axis]) for axis in self.all_axes)

    def bounds(self, labels: Labels) -> tuple[int, int]:
        return (NONE, len(labels[self.words]) - 1) if self.words else self.limits


def part(
    title: str,
    *axes: str,
    start: int | None = None,
    limits: tuple[int, int] = (-MAX_GAIN, MAX_GAIN),
    words: str | None = None,
    seen_by: Audience = "all",
) -> Any:
    """Declares one part of a position: an array of whole numbers, whose last axis is the game.

    Parameters
    ----------
    title
        What the board calls it.
    *axes
        Up to two names from the game's `axes`, and then "player" if each player has their own.
    start
        Every entry's value before `begin`: 0, or -1 with `words`.
    limits
        The lowest and the highest value that a setup may give, and that `kit.check` accepts.
    words
        An axis, if each value stands for one of its entries. -1 stands for none.
    seen_by
        "all"; "owner" for a player's secret; or "nobody", as for a draw pile.

    Examples
    --------
    >>> pot = kit.part("Pot")                                       # [game]
    >>> hand = kit.part("Hand", "suit", "player", seen_by="owner")  # [suit, player, game]
    """
    by_player = axes[-1:] == (PLAYER,)
    others, place = axes[: len(axes) - by_player], f"part {shown(title)}"
    if len(others) > 2 or PLAYER in others:
        raise InputError(f"{place}: takes up to two axes, and after them {PLAYER!r}.")
    if seen_by not in (known := ("all", "owner", "nobody")):
        raise InputError(f"{place}: seen_by {not_known(seen_by, known)}")
    if seen_by == "owner" and not by_player:
        raise InputError(f"{place}: has no owner, since its last axis is not {PLAYER!r}.")
    first = (NONE if words else 0) if start is None else start
    return Part(title, others, by_player, first, limits, words, seen_by)


@dataclass(frozen=True)
class Verb:
    """One kind of move. `options` names the axis of each thing that the mover chooses."""

    name: str
    sentence: str
    options: Mapping[str, str]
    play: Callable[..., None]
    #: For each choice that is a card of some pile, that pile.
    piles: Mapping[str, str] = field(default_factory=dict)


def verb(sentence: str, /, **axes: str) -> Callable[[Callable[..., None]], Verb]:
    """Declares a method to be a move. Its parameters after `self` are what the mover chooses.

    A method `may_<name>` with the same parameters says when the move is legal. The first line of
    the docstring is the button's tooltip. For a name that Python or the kit has taken, add an
    underscore: `pass_` is the move "pass".

    Parameters
    ----------
    sentence
        For the log, with the fields {who} and one for each choice.
    **axes
        The axis of each parameter that is not itself named after one. With the name of a pile,
        the choice is a card that lies there: `card="hand"`.

    Examples
    --------
    >>> @kit.verb("{who} sails from {origin} to {port}.", origin="port")
    ... def sail(self, origin, port):
    ...     self.ships[origin, *self.mover] -= 1
    ...     self.ships[port, *self.mover] += 1
    """
    if not isinstance(sentence, str):
        raise InputError('kit.verb takes a sentence, as in @kit.verb("{who} rests.").')

    def declared(method: Callable[..., None]) -> Verb:
        _self, *names = inspect.signature(method).parameters
        if unknown := [name for name in axes if name not in names]:
            raise InputError(f"{method.__name__}: has no parameter {unknown[0]!r}.")
        options = {name: axes.get(name, name) for name in names}
        return Verb(method.__name__.rstrip("_").lower(), sentence, options, method)

    return declared

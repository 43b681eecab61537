"""What a card is worth, by experiment.

A usual game is stopped where a player is about to take a card. Copies of it are played to the
end, each with another card of the same pile in that place. A card's worth is its taker's final
lead, less the mean lead with the other cards. All copies share the position and the cards to come.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, where
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.hints import NONE, Cost, Item, hints_of
from timesim.lab.audit.inquiry import Inquiry, Look, Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.sequential import Interval
from timesim.lab.audit.usual import USUAL
from timesim.lab.run.match import Match

WORTH = "worth"
_YARDSTICKS = 6  # cards drawn by lot for comparison, where only some of a pile are tried
_LEFT_TO_PLAY = 0.55  # of a game, after a card is taken
_AFTER_DECISIONS = 1 << 40  # where the lots for items begin, after those for positions


def subjects(items: Sequence[Item]) -> list[str]:
    """Their ids. An itinerary that shares its id with a card is told apart."""
    cards = {item.id for item in items if not item.is_itinerary}
    return [f"{i.id} (itinerary)" if i.is_itinerary and i.id in cards else i.id for i in items]


def cost(inquiry: Inquiry) -> Cost:
    """Of trying one card in one position."""
    whole = inquiry.cost()
    return Cost(whole.batch, whole.game * _LEFT_TO_PLAY)


def tasks(inquiry: Inquiry, look: Look, tried: Sequence[str]) -> Iterator[Task]:
    """Try these subjects in a position from each of the look's usual games."""
    usual, items = inquiry.rows[USUAL], inquiry.hints.items()
    wanted, piles = np.isin(subjects(items), tried), np.array([item.pile for item in items])
    each = sum(
        min(wanted[piles == pile].sum() + _YARDSTICKS, (piles == pile).sum())
        for pile in np.unique(piles[wanted])
    )
    games = np.arange(len(usual["deal"]))[look.done : look.done + look.games]

    def call(some: Ints) -> "partial[Rows]":
        deals, moves = (usual[name][games[some]] for name in ("deal", "moves"))
        return partial(_try, inquiry.table, deals, moves, where(wanted))

    return look.tasks(np.full(len(games), each), call)


def values(inquiry: Inquiry) -> dict[str, tuple[Interval, int]]:
    """By each subject that was tried: its worth, and in how many positions."""
    if not (rows := inquiry.rows.get(WORTH)):
        return {}
    order = rows["item"].argsort(kind="stable")
    items, starts = np.unique(rows["item"][order], return_index=True)
    names, looks = subjects(inquiry.hints.items()), inquiry.looks(WORTH)
    gains = zip(items.tolist(), np.split(rows["gain"][order], starts[1:]), strict=True)
    return {names[item]: (sequential.mean(own, looks), len(own)) for item, own in gains}


def picks(match: Match, deals: Ints, moves: Array) -> Ints:
    """[game, decision] the item that was taken, or NONE."""
    hints, found = hints_of(match.engine), np.full(moves.shape, NONE)
    for number, state, games, own in playing.replay(match, deals, moves):
        found[games, number] = hints.picked(state, games, own)
    return found


def _try(match: Match, deals: Ints, moves: Array, wanted: Ints) -> Rows:
    engine, hints = match.engine, hints_of(match.engine)
    games, decisions, position, items, drawn = _trials(match, deals, moves, wanted)
    if not items.size:
        return {"item": items, "gain": np.zeros(0)}
    state = playing.positions(match, deals, moves, games, decisions).select(position)
    takers = engine.decider(state, np.arange(len(state)))
    taking = hints.replace(state, moves[games, decisions].astype(np.intp)[position], items)
    if (i := where(taking != NONE)).size:
        engine.step(state, i, taking[i])
    i, played = playing.play_on(match, state)
    scores = played.get("scores", np.zeros((0, engine.players)))
    own, position, items, drawn = (
        scores[np.arange(len(i)), takers[i]],
        position[i],
        items[i],
        drawn[i],
    )
    leads = own - (scores.sum(axis=1) - own) / max(engine.players - 1, 1)

    others = np.bincount(position, drawn)[position] - drawn
    total = np.bincount(position, leads * drawn)[position] - leads * drawn
    i = where(np.isin(items, wanted) & (others > 0))
    return {"item": items[i], "gain": leads[i] - total[i] / others[i]}


def _trials(match: Match, deals: Ints, moves: Array, wanted: Ints) -> tuple[Array, ...]:
    """A position for each game and pile, as (game, decision), and the items to try there.

    Those are (position, item, whether it was drawn as a yardstick).
    """
    piles = np.array([item.pile for item in hints_of(match.engine).items()])
    taken, keys = picks(match, deals, moves), chance.keys(match.seed, deals)[:, None]
    lots = chance.bits(keys, chance.Stream.GUESSES, np.arange(moves.shape[1])) | np.uint64(1)
    found, count = [], 0
    for pile in np.unique(piles[wanted]):
        there, members = (taken != NONE) & (piles[taken] == pile), where(piles == pile)
        games, asked = where(there.any(axis=1)), np.isin(members, wanted)
        order = chance.bits(keys[games], chance.Stream.GUESSES, members + _AFTER_DECISIONS)
        whole = asked.sum() + _YARDSTICKS >= len(members)
        drawn = whole | (order.argsort(axis=1).argsort(axis=1) < _YARDSTICKS)
        position, member = (drawn | asked).nonzero()
        decisions = (lots * there)[games].argmax(axis=1)
        found.append((games, decisions, count + position, members[member], drawn[position, member]))
        count += len(games)
    return tuple(map(np.concatenate, zip(*found, strict=True)))

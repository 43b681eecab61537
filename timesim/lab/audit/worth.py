"""What a card is worth, by experiment.

A game is stopped where a player is about to take a card. Copies of it are played to the
end, each with another card of the same pile in that place. A card's worth is its taker's final
lead, less the mean lead with the other cards. All copies share the position and the cards to come.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, where
from timesim.lab.audit.costs import Cost
from timesim.lab.audit.hints import CARD, NONE, UNTRIED, Item, hints_of
from timesim.lab.audit.usual_games import play_on, positions
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, Script

_YARDSTICKS = 6  # cards drawn by lot for comparison, where only some of a pile are tried
_LEFT_TO_PLAY = 0.55  # of a game, after a card is taken
_AFTER_DECISIONS = 1 << 40  # where the lots for items begin, after those for positions


def by_subject(items: Sequence[Item]) -> dict[str, Item]:
    """By their ids. One of another kind that shares its id with a card is told apart."""
    cards = {item.id for item in items if item.kind == CARD}
    return {f"{i.id} ({i.kind})" if i.kind != CARD and i.id in cards else i.id: i for i in items}


def copies(items: dict[str, Item], tried: Sequence[str]) -> int:
    """How many are played of each game."""
    piles = np.array([item.pile for item in items.values()])
    wanted = piles[np.isin(list(items), tried)]
    sizes = (((wanted == pile).sum() + _YARDSTICKS, (piles == pile).sum()) for pile in set(wanted))
    return int(sum(map(min, sizes)))


def cost(whole: Cost, count: int) -> Cost:
    """Of one game with so many copies, from that of a plain one."""
    return Cost(whole.batch * 2, whole.game * (1 + count * _LEFT_TO_PLAY))


@dataclass(frozen=True, eq=False)
class Worth(Job):
    """A row has each tried subject's `gain` in one position of its game.

    Where cards differ, it has each other `yardstick`'s too, to show what is usual for a cost.
    """

    tried: Sequence[str]

    @property
    def needs_bots(self) -> bool:
        return True

    @property
    def batch_size(self) -> int:
        items = by_subject(hints_of(self.match.engine).items())
        return max(self.match.engine.batch_size // 4 // copies(items, self.tried), 1)

    def play(self, deals: range) -> Part:
        match, numbers = self.match, np.array(deals)
        engine, hints = match.engine, hints_of(match.engine)
        usual, taken, _ = picks(match, numbers, self.source or match.play(deals, True).script)
        subjects = list(by_subject(hints.items()))
        wanted, gains = (
            where(np.isin(subjects, self.tried)),
            np.full((len(subjects), len(deals)), np.nan),
        )
        games, decisions, position, items, drawn = _trials(match, numbers, taken, wanted)
        if items.size:
            state = positions(match, numbers, usual.script, games, decisions).select(position)
            moves = usual.script.moves[
                (usual.decisions.cumsum() - usual.decisions)[games] + decisions
            ]
            takers = hints.takers(state, moves := moves.astype(np.intp)[position])
            taking = hints.replace(state, moves, items)
            if (i := where(taking >= 0)).size:
                engine.step(state, i, taking[i])
            tried = where(taking != UNTRIED)
            i, played = play_on(match, state.select(tried), numbers[games[position[tried]]])
            i = tried[i]
            leads = played.leads[np.arange(len(i)), takers[i]]
            position, items, drawn = position[i], items[i], drawn[i]
            others = np.bincount(position, drawn)[position] - drawn
            total = np.bincount(position, leads * drawn)[position] - leads * drawn
            i = where(others > 0)
            gains[items[i], games[position[i]]] = leads[i] - total[i] / others[i]
        columns = {f"gain {subjects[item]}": gains[item] for item in wanted}
        if hints.cards_differ:
            others = np.setdiff1d(np.arange(len(subjects)), wanted)
            columns |= {f"yardstick {subjects[item]}": gains[item] for item in others}
        return replace(usual, columns={"deal": numbers, **columns})


def picks(match: Match, deals: Ints, script: Script) -> tuple[Part, Ints, Ints]:
    """How games ended; [game, decision] the item that was taken, or NONE; and who decided."""
    engine, state = match.engine, match.start(deals)
    taken, seats = np.full((2, len(deals), script.lengths.max() + 1), NONE)
    for number, (games, moves) in enumerate(script.steps()):
        taken[games, number] = hints_of(engine).picked(state, games, moves)
        seats[games, number] = engine.decider(state, games)
        engine.step(state, games, moves)
    return replace(Part.of(engine, state, script.lengths), moves=script.moves), taken, seats


def _trials(match: Match, deals: Ints, taken: Ints, wanted: Ints) -> tuple[Array, ...]:
    """A position for each game and pile, as (game, decision), and the items to try there.

    Those are (position, item, whether it was drawn as a yardstick).
    """
    piles = np.array([item.pile for item in hints_of(match.engine).items()])
    keys = chance.keys(match.seed, deals)[:, None]
    lots = chance.bits(keys, chance.Stream.GUESSES, np.arange(taken.shape[1])) | np.uint64(1)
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

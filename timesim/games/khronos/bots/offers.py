"""The moves that a learning bot thinks about: every kind, at the sites where each could matter.

A turn has hundreds of legal moves, most of which differ only in where a tile stands idle.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from timesim.bots.features import NOTHING, PROMISE, URGENT, Offers
from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, at, of_player, runs, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots import candidates, control, greedy, sites
from timesim.games.khronos.bots.candidates import ERA, KIND, SIZE, STEM, Candidates
from timesim.games.khronos.bots.control import Incomes, Paydays, PayingDomains
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid.planes import bit, row_of
from timesim.games.khronos.rules import board, legal, moves, pawns, prices
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import (
    ERAS,
    FAITH,
    KINDS,
    LARGE,
    MEDIUM,
    NO_QUESTION,
    REASON,
    RULING_KIND,
    TILES,
    Verb,
)

GREEDY = Weights()
_JOURNEYS = 5  # in a turn, so that it ends even if they are free
_SOUGHT = 6  # what the proposer adds for a tile that the final bonus names
_DOUBT = 1  # coins by which `greedy` may be wrong about an extra action
_HANDFULS = 18  # ways to discard; of more, evenly spaced ones are offered
_ERAS = np.arange(len(ERAS))[:, None]

_VERBS = [verb for verb in Verb if verb <= Verb.END]
_LEFT = tuple(f"{kind} left" for kind in KINDS)
_BESIDE = tuple(
    f"{what} beside it in {era}"
    for era in ERAS[:REASON]
    for what in ("worth", "own power", "rival power")
)
TRAITS = (
    *(verb.name.lower() for verb in _VERBS),
    *ERAS,
    *KINDS,
    "2×2",
    "3×3",
    "ruling kind",
    "cards",
    "journey",
    "income moved",
    "gain",
    "gain a card",
    *sites.KINDS_OF_SITE,
    "rival's richest",
    "rival's richest in faith",
    "size of the target",
    *(f"{kind} kept" for kind in KINDS),
    PROMISE,
    URGENT,
    "payday",
    "paydays later",
    "allowance",
    "round",
    *_LEFT,
    *_BESIDE,
    "surcharge",
    "left of its kind",
    "income there",
    *(f"{kind} in hand" for kind in KINDS),
    "coins",
)

Part = tuple[Ints, Ints, Ints | int, dict[str, Array]]  # as `Offers`, with only some traits


def offers(state: State, games: Ints, luck: Keys) -> Offers:
    asked = state.question[games] != NO_QUESTION
    parts: list[Part] = []
    if (i := where(asked)).size:
        rows, move, rating = greedy.answers(state, games[i], GREEDY)
        parts.append((i[rows], move, NOTHING, {PROMISE: rating.round()}))
    if (i := where(~asked)).size:
        # The luck lasts until a card is played, so that a journey is followed by what it was for.
        here = games[i]
        moment = (state.round[here] * 8 + state.turn[here]) * 64 + state.played[here]
        lot = chance.bits(luck[i], chance.Stream.BOTS, moment + (1 << 41))
        parts += [(i[part[0]], *part[1:]) for part in _turn(Mover.of(state, here), lot)]

    rows, move = (np.concatenate([part[n] for part in parts]) for n in (0, 1))
    sequels, table = np.empty_like(move), np.zeros((len(TRAITS), len(rows)), np.float32)
    traits, end = dict(zip(TRAITS, table, strict=True)), 0
    for own_rows, _, sequel, named in parts:
        span = slice(end, end := end + len(own_rows))
        sequels[span] = sequel
        for name, numbers in named.items():
            traits[name][span] = numbers
    acts = (sequels != NOTHING) & (moves.verb_of(sequels) != Verb.END)
    verb = moves.verb_of(np.where(acts, sequels, move))
    table[: len(_VERBS)] = verb == np.array(_VERBS)[:, None]
    paydays = Paydays.of(state, games, state.turn[games])
    for name, numbers in (
        ("payday", paydays.now),
        ("paydays later", np.minimum(paydays.later, 2)),
        *zip(TRAITS[-4:-1], of_player(state.hands, state.turn[games], games), strict=True),
        ("coins", np.minimum(of_player(state.coins, state.turn[games], games), 4)),
        ("allowance", pawns.together(state, games)),
        ("round", 7 - np.minimum(state.tables.rules.rounds - state.round[games], 6)),
    ):
        traits[name][:] = numbers[rows]
    # Roughly the order in which greedy would try them.
    traits[PROMISE] += traits["gain"] / (traits["cards"] + 1) - traits["journey"] / 2
    traits[PROMISE] += traits["payday"] * traits["income moved"] / 4 - traits["exchange"]
    traits[PROMISE] += traits["end"] * np.where(traits["cards"] == 0, 2, -0.5)
    if has_extras := state.tables.rules.holdem or state.tables.house.actions:
        traits["swap"] = verb == Verb.SWAP
        for number, name in enumerate(state.tables.house.actions.names):
            traits[f"use {name}"] = move == moves.encode(Verb.USE, cell=number)
    if not (has_extras or state.tables.house["final_bonus"]):
        del traits[URGENT]
    return Offers(rows, move, sequels, traits)


def _turn(mover: Mover, luck: Keys) -> Iterator[Part]:
    state, every = mover.state, np.arange(len(mover.games))
    known = control.survey(state, mover.games, mover.player)
    pay = Incomes.of(state, mover.games, mover.player, known)
    endings = _handfuls(mover, every, Verb.END)
    yield endings
    yield _handfuls(mover, where(legal.met(legal.exchange_needs(mover))), Verb.EXCHANGE)

    if state.tables.rules.holdem or state.tables.house.actions:
        yield _extras(mover, greedy.extra_gains(mover, known, pay, GREEDY, luck))

    # [pawn, era, game] whether it may go there, and how many cards could then be played there.
    first, second = mover.pawns
    goes = np.array([legal.met(legal.travel_needs(mover, pawn, _ERAS)) for pawn in mover.pawns])
    goes &= state.journeys[mover.games] < _JOURNEYS
    goes[1] &= first != second
    left = pawns.alone(state, mover.games)
    left = np.where(first == second, left.max(axis=0), left)
    joins = mover.pawns[::-1, None] == _ERAS
    reach = np.where(joins, pawns.together(state, mover.games), left[:, None]) * goes
    moved = pay.income * ~joins - (pay.income[mover.pawns, every] * (first != second))[:, None]
    journeys = moves.journey(mover.pawns[:, None], _ERAS)

    pawn, to, going = goes.nonzero()
    gained = moved[pawn, to, going]
    collects = (gained > 0) & state.tables.pays_income[state.round[mover.games[going]]]
    traits = {"journey": np.ones(len(to)), "income moved": gained, **_named(ERAS, to)}
    yield _and_end(going, journeys[pawn, to, going], traits, collects, endings)

    anywhere = replace(mover, allowance=np.maximum(mover.allowance, reach.max(axis=0)))
    actions, traits = _actions(anywhere, known, pay, luck)
    rows, era, cards = actions.rows, ERA[actions.action], traits["cards"]
    action, away = actions.moves, cards > mover.allowance[era, rows]
    i = where(~away)
    yield rows[i], action[i], NOTHING, {name: each[i] for name, each in traits.items()}
    pawn, i = (away & (cards <= reach[:, era, rows])).nonzero()
    way = pawn, era[i], rows[i]
    traits = {name: each[i] for name, each in traits.items()}
    traits |= {"journey": np.ones(1), "income moved": moved[way]}
    yield rows[i], journeys[way], action[i], traits


def _extras(mover: Mover, rated: Ratings) -> Part:
    """The two likeliest swaps, and the extra actions but for those that plainly do not pay."""
    swaps = moves.verb_of(rated.moves) == Verb.SWAP
    house = mover.state.tables.house
    uses = where(~swaps & ((rated.values > -_DOUBT) | bool(house.counters)))
    best = Ratings(*(part[swaps] for part in rated)).shortlist(2)
    rows, move, gain = Ratings.joined([best, Ratings(*(part[uses] for part in rated))])
    return rows, move, NOTHING, {"gain": gain, URGENT: np.ones(len(rows))}


def _and_end(
    rows: Ints, move: Ints, traits: dict[str, Array], collects: Mask, endings: Part
) -> Part:
    """Journeys that no action follows, judged with the end of the turn.

    Judged alone, a journey would put off playing a hand of which the judge hopes too much, and the
    pawns would go to and fro. One that `collects` comes with every way to discard.
    """
    ending_rows, ends, _, ending_traits = endings
    number = np.bincount(ending_rows)
    i, place = runs(np.where(collects, number[rows], 1))
    end = (number.cumsum() - number)[rows[i]] + place
    both = {name: each[i] for name, each in traits.items()}
    both |= {name: each[end] for name, each in ending_traits.items()}
    return rows[i], move[i], ends[end], both


def _named(names: tuple[str, ...], number: Ints) -> dict[str, Array]:
    return {name: number == index for index, name in enumerate(names)}


def _handfuls(mover: Mover, able: Ints, verb: Verb) -> Part:
    """Ways to discard at the end of the turn, or to exchange."""
    hand, least = at(legal.spare_cards(mover, verb), able), int(verb == Verb.EXCHANGE)
    ways = (hand + 1).prod(axis=0) - least
    taken = np.minimum(ways, _HANDFULS)
    rows, place = runs(taken)
    hand = at(hand, rows)
    number = least + place * (ways[rows] - 1) // np.maximum(taken[rows] - 1, 1)
    rest, military = np.divmod(number, hand[0] + 1)
    civil, religious = np.divmod(rest, hand[1] + 1)
    given = np.array([military, religious, civil])
    traits = {f"{kind} kept": kept for kind, kept in zip(KINDS, hand - given, strict=True)}
    traits["cards"] = given.sum(axis=0)
    return able[rows], moves.handing_in(verb, given), NOTHING, traits


@lru_cache(maxsize=8)
def _named_by_final_bonus(tables: Tables) -> Array:
    """[era, kind, size] 1 for the tiles that it asks about, and less for those that shadow them.

    Self-play would take long to stumble on these. Whether they are worth it, the judge decides.
    """
    reads = tables.house["final_bonus"].reads
    eras = np.array([reads(("owns", era)) for era in ERAS])
    tiles = np.array([[reads(("owns", tile)) for tile in kind] for kind in TILES])
    earlier = np.array([eras[era + 1 :].any() for era in range(len(ERAS))])
    named: Array = np.maximum(eras, earlier / 2)[:, None, None] * tiles
    return named


def _actions(
    mover: Mover, known: list[PayingDomains], pay: Incomes, luck: Keys
) -> tuple[Candidates, dict[str, Array]]:
    """Greedy's candidates and some that it passes over, each once, with their traits."""
    state = mover.state
    kinds, richest = sites.classify(mover, known)
    possible = candidates.open_actions(mover, every=True)
    usual = candidates.gather(mover, possible, known, luck)
    others = sites.propose(mover, possible, kinds, luck)
    rows, action, cell = map(np.concatenate, zip(usual, others, strict=True))
    once = np.unique((rows * len(STEM) + action) << 10 | cell, return_index=True)[1]
    actions = rows, action, cell = Candidates(rows[once], action[once], cell[once])

    era, kind, size = ERA[action], KIND[action], SIZE[action]
    quote = prices.quote(state, mover.games[rows], actions.moves)
    gain, beside = candidates.gains(mover, actions, quote, pay, known, GREEDY)
    cards = quote.cards + quote.surcharge
    column = sites.column_of_action(len(mover.games), rows, action)
    site = kinds[:, row_of(cell), column] & bit(cell) != 0
    target = np.zeros(len(rows), np.intp)
    i = where(era == REASON)
    target[i] = board.tile_at(state, REASON, mover.games[rows[i]], cell[i])[1]
    named = _named_by_final_bonus(state.tables)[era, kind, size + target]
    urgent, i = np.zeros(len(rows), bool), where(named == 1)
    urgent[i[np.diff(rows[i] * len(STEM) + action[i], prepend=-1) != 0]] = True  # one site each
    kept = at(mover.hand, rows) - quote.cards * (kind == np.arange(len(KINDS))[:, None])
    return actions, {
        **dict(zip(_LEFT, kept, strict=True)),
        **dict(zip(_BESIDE, np.concatenate(beside[:REASON, [0, 2, 3]]), strict=True)),
        "surcharge": quote.surcharge,
        "left of its kind": kept[kind, np.arange(len(rows))],
        "income there": pay.income[era, rows],
        **_named(ERAS, era),
        **_named(KINDS, kind),
        "2×2": size == MEDIUM,
        "3×3": size == LARGE,
        "ruling kind": kind == np.array(RULING_KIND)[era],
        "cards": cards,
        "gain": gain,
        "gain a card": gain / cards,
        **dict(zip(sites.KINDS_OF_SITE, site, strict=True)),
        "rival's richest": richest[era, rows] * site[sites.RICHEST],
        "rival's richest in faith": richest[FAITH, rows] * site[sites.CRUSH_RULER],
        "size of the target": target,
        PROMISE: _SOUGHT * named,
        URGENT: urgent,
    }

"""The moves that a learning bot thinks about: every kind, at the sites where each could matter.

A turn has hundreds of legal moves, most of which differ only in where a tile stands idle.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from timesim.bots.features import NOTHING, PROMISE, Offers
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, at, runs, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots import candidates, holdings, rate
from timesim.games.khronos.bots.candidates import ERA, KIND, SIZE, STEM, VERB, Candidates
from timesim.games.khronos.bots.holdings import Holdings, Paydays, Yield
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, bit, row_of
from timesim.games.khronos.rules import board, legal, moves, pawns, prices
from timesim.games.khronos.rules.choices import ACTIONS
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    ERAS,
    FAITH,
    KINDS,
    LARGE,
    MEDIUM,
    MIGHT,
    NO_QUESTION,
    REASON,
    RULING_KIND,
    Verb,
)

_GREEDY = Weights()
_JOURNEYS = 5  # in a turn, so that it ends even if they are free
_HANDFULS = 18  # ways to discard; of more, evenly spaced ones are offered
_ERAS = np.arange(len(ERAS))[:, None]
_ANYWHERE = ~np.uint32(0)
_TILE = (VERB == Verb.BUILD) | (VERB == Verb.UPGRADE)

#: What a site can be, in the era of the move unless another is named.
_SITES = (
    "beside its own",
    "beside a rival's",
    "beside a rival's richest",
    "beside free civil",
    "beside its own in faith",
    "beside a rival's in faith",
    "beside free civil in faith",
    "beside its own in reason",
    "crushes a rival's",
    "crushes a rival's ruler",
    "crushes its own",
)
(
    _OWN,
    _RIVAL,
    _RICHEST,
    _FREE,
    _OWN_FAITH,
    _RIVAL_FAITH,
    _FREE_FAITH,
    _OWN_REASON,
    _CRUSH,
    _CRUSH_RULER,
    _CRUSH_OWN,
) = range(len(_SITES))
#: Each plan takes the sites that are the first thing, and among them prefers the others in turn.
#: `~` is the opposite.
_PLANS = (
    (_CRUSH_RULER, ~_CRUSH_OWN, _OWN, _OWN_FAITH, _FREE),
    (_CRUSH, ~_CRUSH_OWN, _OWN, _OWN_FAITH, ~_RIVAL),
    (_RICHEST, _OWN, ~_CRUSH_OWN, _RIVAL_FAITH),
    (_OWN, ~_CRUSH_OWN, _OWN_FAITH, _FREE, _FREE_FAITH, _OWN_REASON),
    (_FREE, ~_CRUSH_OWN, ~_RIVAL, _FREE_FAITH, _OWN_REASON),
    (_OWN_REASON, ~_CRUSH_OWN, _OWN, _OWN_FAITH, ~_RIVAL),
)
_VERBS = [verb for verb in Verb if verb <= Verb.END]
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
    *_SITES,
    "rival's richest",
    "rival's richest in faith",
    "size of the target",
    *(f"{kind} kept" for kind in KINDS),
    PROMISE,
    "payday",
    "paydays later",
    "allowance",
    "round",
)

Part = tuple[Ints, Ints, Ints | int, dict[str, Array]]  # as `Offers`, with only some traits


def offers(state: State, games: Ints, luck: Keys) -> Offers:
    asked = state.question[games] != NO_QUESTION
    parts: list[Part] = []
    if (i := where(asked)).size:
        rows, move, rating = rate(state, games[i], _GREEDY)
        parts.append((i[rows], move, NOTHING, {PROMISE: rating.round()}))
    if (i := where(~asked)).size:
        # The luck lasts until a card is played, so that a journey is followed by what it was for.
        here = games[i]
        moment = (state.round[here] * 8 + state.turn[here]) * 64 + state.played[here]
        lot = chance.bits(luck[i], chance.Stream.BOTS, moment + (1 << 41))
        parts += [(i[rows], *rest) for rows, *rest in _turn(Mover.of(state, here), lot)]  # type: ignore[misc]

    rows, move = (np.concatenate([part[n] for part in parts]) for n in (0, 1))
    sequels, table = np.empty_like(move), np.zeros((len(TRAITS), len(rows)), np.float32)
    traits, end = dict(zip(TRAITS, table, strict=True)), 0
    for own_rows, _, sequel, named in parts:
        span = slice(end, end := end + len(own_rows))
        sequels[span] = sequel
        for name, numbers in named.items():
            traits[name][span] = numbers
    verb = moves.verb_of(np.where(sequels == NOTHING, move, sequels))
    table[: len(_VERBS)] = verb == np.array(_VERBS)[:, None]
    paydays = Paydays.of(state, games, state.turn[games])
    for name, numbers in (
        ("payday", paydays.now),
        ("paydays later", paydays.later),
        ("allowance", pawns.together(state, games)),
        ("round", state.round[games]),
    ):
        traits[name][:] = numbers[rows]
    traits[PROMISE] += traits["gain"] / (traits["cards"] + 1) - traits["journey"] / 2
    traits[PROMISE] += traits["payday"] * traits["income moved"] / 4 - traits["exchange"]
    traits[PROMISE] += traits["end"] * np.where(traits["cards"] == 0, 2, -0.5)
    return Offers(rows, move, sequels, traits)


def _turn(mover: Mover, luck: Keys) -> Iterator[Part]:
    state, every = mover.state, np.arange(len(mover.games))
    known = holdings.survey(state, mover.games, mover.player)
    pay = Yield.of(state, mover.games, mover.player, known)
    yield _handfuls(mover, every, Verb.END)
    yield _handfuls(mover, where(legal.met(legal.exchange_needs(mover))), Verb.EXCHANGE)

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
    traits = {"journey": np.ones(1), "income moved": moved[pawn, to, going]}
    yield going, journeys[pawn, to, going], NOTHING, traits | _named(ERAS, to)

    anywhere = replace(mover, allowance=np.maximum(mover.allowance, reach.max(axis=0)))
    ideas, traits = _ideas(anywhere, known, pay, luck)
    rows, era, cards = ideas.rows, ERA[ideas.action], traits["cards"]
    action, away = ideas.moves, cards > mover.allowance[era, rows]
    i = where(~away)
    yield rows[i], action[i], NOTHING, {name: each[i] for name, each in traits.items()}
    pawn, i = (away & (cards <= reach[:, era, rows])).nonzero()
    way = pawn, era[i], rows[i]
    traits = {name: each[i] for name, each in traits.items()}
    yield (
        rows[i],
        journeys[way],
        action[i],
        traits | {"journey": np.ones(1), "income moved": moved[way]},
    )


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


def _ideas(
    mover: Mover, known: list[Holdings], pay: Yield, luck: Keys
) -> tuple[Candidates, dict[str, Array]]:
    """Greedy's ideas and some that it never has, each once, with their traits."""
    state = mover.state
    kinds, richest = _kinds_of_site(mover, known)
    both = zip(candidates.gather(mover, known, luck), _further(mover, kinds, luck), strict=True)
    rows, action, cell = map(np.concatenate, both)
    once = np.unique((rows * len(STEM) + action) << 10 | cell, return_index=True)[1]
    ideas = rows, action, cell = Candidates(rows[once], action[once], cell[once])

    era, kind, size = ERA[action], KIND[action], SIZE[action]
    quote = prices.quote(state, mover.games[rows], ideas.moves)
    gain = candidates.gains(mover, ideas, quote, pay, known, _GREEDY)
    cards = quote.cards + quote.surcharge
    site = kinds[:, row_of(cell), _column(len(mover.games), rows, action)] & bit(cell) != 0
    target = np.zeros(len(rows))
    i = where(era == REASON)
    target[i] = board.tile_at(state, REASON, mover.games[rows[i]], cell[i])[1]
    return ideas, {
        **_named(ERAS, era),
        **_named(KINDS, kind),
        "2×2": size == MEDIUM,
        "3×3": size == LARGE,
        "ruling kind": kind == np.array(RULING_KIND)[era],
        "cards": cards,
        "gain": gain,
        "gain a card": gain / cards,
        **dict(zip(_SITES, site, strict=True)),
        "rival's richest": richest[era, rows] * site[_RICHEST],
        "rival's richest in faith": richest[FAITH, rows] * site[_CRUSH_RULER],
        "size of the target": target,
    }


def _column(games: int, rows: Ints, action: Ints) -> Ints:
    """Where `_kinds_of_site` has an action's era and size."""
    column: Ints = (ERA * 3 + SIZE)[action] * games + rows
    return column


def _kinds_of_site(mover: Mover, known: list[Holdings]) -> tuple[Plane, Array]:
    """[kind of site, row, era and size and game], and [era, game] what rivals' richest pay."""
    state, games = mover.state, mover.games
    kinds = np.zeros((len(_SITES), len(ERAS), 3, state.tables.height, len(games)), np.uint32)
    richest = np.zeros((len(ERAS), len(games)))
    for era, each in enumerate(known):
        standing = each.standing
        lost = standing.worth * standing.lost
        np.maximum.at(richest[era], each.rows, lost)
        own, rival = each.area(standing.held), each.area(lost > 0)
        top = each.area((lost > 0) & (lost == richest[era, each.rows]))
        free = each.area(~standing.held & ~standing.lost & (standing.worth + standing.ruins > 0))
        kinds[_OWN : _FREE + 1, era] = planes.touching(np.array([own, rival, top, free])).swapaxes(
            0, 1
        )
        if era == FAITH:
            rulers = at(state.tiles[FAITH, RULING_KIND[FAITH]], games)
            under = np.array([rival, board.cells_of(rulers[None]) & top, own])
            under &= ~board.occupied(state, MIGHT, games)
            kinds[_CRUSH:, MIGHT, MEDIUM:] = planes.reach(under)[MEDIUM:].swapaxes(0, 1)
    shadows = kinds[:, :, MEDIUM:]
    shadows[_OWN_FAITH : _FREE_FAITH + 1, MIGHT] = shadows[[_OWN, _RIVAL, _FREE], FAITH]
    shadows[_OWN_REASON, :REASON] = shadows[_OWN, REASON]
    return kinds.transpose(0, 3, 1, 2, 4).reshape(len(_SITES), state.tables.height, -1), richest


def _further(mover: Mover, kinds: Plane, luck: Keys) -> Candidates:
    """For a tile, a site by each plan. For any other action, one target of each size."""
    state = mover.state
    rows, action, sites = _open_actions(mover)
    column = _column(len(mover.games), rows, action)
    found = []
    tile = where(_TILE[action])
    for first, *wishes in _PLANS:
        options = at(sites, tile) & at(kinds[first], column[tile])
        some = where(planes.nonempty(options))
        i, options = tile[some], at(options, some)
        options = _preferring(options, at(state.tables.without_surcharge, SIZE[action[i]]))
        for wish in wishes:
            plane = at(kinds[max(wish, ~wish)], column[i])
            options = _preferring(options, plane if wish >= 0 else ~plane)
        found.append((i, options))
    i = where(~_TILE[action])
    larger = planes.union(at(state.tiles[REASON, :, MEDIUM:], mover.games[rows[i]]))
    larger *= ERA[action[i]] == REASON
    found += [(i, at(sites, i) & plane) for plane in (*larger, ~planes.union(larger))]

    number = np.concatenate([n * len(STEM) + action[i] for n, (i, _) in enumerate(found)])
    i, options = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    some = where(planes.nonempty(options))
    i, options = i[some], at(options, some)
    nth = chance.below(planes.count(options), luck[rows[i]], chance.Stream.GUESSES, number[some])
    return Candidates(rows[i], action[i], planes.nth(options, nth))


def _preferring(sites: Plane, better: Plane) -> Plane:
    """The better sites where there are any, else all."""
    preferred: Plane = sites & (better | _ANYWHERE * ~planes.nonempty(sites & better))
    return preferred


def _open_actions(mover: Mover) -> tuple[Ints, Ints, Plane]:
    rows: list[Ints] = [np.zeros(0, np.intp)]
    actions = rows.copy()
    sites = [np.zeros((mover.state.tables.height, 0), np.uint32)]
    for number, action in enumerate(each for actions in ACTIONS for each in actions):
        needs = legal.needs(mover, action)
        del needs["pawn"]
        if (able := where(legal.met(needs))).size:
            able, allowed = legal.allowed(mover, able, action)
            rows.append(able)
            actions.append(np.full(len(able), number))
            sites.append(allowed)
    return np.concatenate(rows), np.concatenate(actions), np.concatenate(sites, axis=1)

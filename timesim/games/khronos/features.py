"""What a learning bot notices in Khronos."""

import numpy as np

from timesim.bots.features import PROMISE, Features, Named, Offers, Origin, by_side, lead
from timesim.engine.batch import Array, Ints, Mask, at, of_player, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine
from timesim.games.khronos.bots import era_features, greedy, lookahead, offers
from timesim.games.khronos.bots.control import Paydays
from timesim.games.khronos.bots.era_features import COUNTS, PROSPECTS, EraFeatures
from timesim.games.khronos.rules import actions, moves, pawns, rounds, scoring
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    ERAS,
    KINDS,
    OWNED_KINDS,
    RULING_KIND,
    Verb,
)

_F = np.float32
_HORIZON = 7  # rounds; an end that is further off makes no difference
_GROWTH = 4  # coins: about what a turn adds to a player's domains
_ERAS = np.arange(len(ERAS))[:, None, None]


class KhronosFeatures(Features):
    """What each player would collect in each era, how safe that is, and what a hand could do."""

    width, samples, copies = 8, 1, 5000
    practised = 5, 2.5
    effort = 1500
    whims = ("reason", "populate", "restore", "demolish", "exchange", "faith", "might", "3×3")
    tries, guesses, depth = 14, 1, 5
    schooling = 10_000, 7000, 3500, 2700

    def __init__(self, engine: Engine[State]) -> None:
        super().__init__(engine)
        self._surveys = [era_features.Surveyor(engine, era) for era in range(len(ERAS))]
        assert engine.house
        # Room for the urgent offers.
        self.width += 3 * bool(engine.house["final_bonus"]) + 2 * engine.rules.holdem
        self.width += min(len(engine.house.actions), 4)

    def offers(self, state: State, games: Ints, luck: Keys) -> Offers:
        return offers.offers(state, games, luck)

    def play(self, state: State, games: Ints, moves: Ints) -> None:
        actions.step(state, games, moves, None, _answer)

    def progress(self, state: State) -> Array:
        turns: Array = lookahead.period(state) / self.engine.players - 1
        return turns / int(self.engine.rules.rounds)

    def rounds_left(self, state: State) -> Ints:
        left: Ints = state.tables.rules.rounds - state.round
        return left

    def at_rounds_end(self, state: State, seats: Ints) -> tuple[State, Array]:
        """Income that is due is paid: the others are taken to travel to their two best eras."""
        closed, every, doubt = state.copy(), np.arange(len(state)), np.zeros(len(state))
        for seat in range(state.tables.players):
            player = np.full(len(state), seat)
            waits = rounds.place(state, player, every) >= rounds.place(state, state.turn, every)
            doubt[waits & (seats != seat)] = _GROWTH
            if (i := where(Paydays.of(state, every, player).now > 0)).size:
                anywhere = scoring.income(
                    state, i, player[i], scoring.controlled(state, i, player[i])
                )
                here = scoring.income(state, i, player[i]).sum(axis=0)
                best = anywhere.sum(axis=0) - anywhere.min(axis=0)
                closed.coins[seat, i] += np.where(waits[i] & (seats[i] != seat), best, here)
        return closed, doubt

    def is_last_word(self, moves: Ints) -> Mask:
        """It plans its turn up to the next cards that it draws."""
        return _draws(moves)

    def position(self, state: State, seats: Ints, origin: Origin | None = None) -> Named:
        tables, every = state.tables, np.arange(len(state))
        players = np.arange(tables.players)[:, None]
        eras = [each.of(state) for each in self._surveys]

        # [player, game] from here on.
        paydays = [Paydays.of(state, every, np.full(len(every), p)) for p in players[:, 0]]
        now, later = (np.array([each[n] for each in paydays], _F) for n in (0, 1))
        on_turn = state.turn == players
        place = rounds.place(state, players, every)
        done = place < rounds.place(state, state.turn, every)
        turns = (tables.rules.rounds - state.round + ~done).astype(_F)
        stake = np.minimum(now + later, 1) + np.clip(now + later - 1, 0, 2) / 2
        present = (state.pawns[0] == _ERAS) | (state.pawns[1] == _ERAS)  # [era, player, game]
        worth = np.array([each.held["income"] for each in eras], np.int64)
        income = _paid(state, worth)
        here = sum(income * present)
        best = sum(income) - income.min(axis=0)
        each = {
            "income now": here * now,
            "best income now": best * now,
            "income on turn": here * now * on_turn,
            "best income later": best * later,
            "best income soon": best * later * (_wait(state) <= 1),
            "payday": now,
            "turns": np.minimum(turns, _HORIZON),
            "first coins": np.minimum(state.coins, 3) * (turns > 0),
            "last cubes": np.minimum(state.supply, 4),
            "pawns": ((state.pawns[0] == _ERAS) * _F(1) + (state.pawns[1] == _ERAS)) * (turns > 0),
        }
        each |= self.house_rules(state)
        paying = _in_coins(state, eras, worth, income)
        for name, found, held in zip(ERAS, eras, paying, strict=True):
            each |= {f"{name} {key}": numbers * stake for key, numbers in held.items()}
            each[f"{name} tiles"] = found.tiles

        standing = self.standing(state)
        # Pawns can still travel, at a price, and what is paid later can still be lost.
        hope = standing + now * np.where(on_turn, here, best * 0.7)
        hope += np.minimum(later, 2) * best * 0.4
        rival = np.where(players == seats, -np.inf, hope).argmax(axis=0)
        sides = by_side(each, seats, rival)
        a_seat = min(2 / (tables.players - 1), 1)  # so that a large table stays in a known range
        return {
            **sides,
            **{f"{ERAS[n]} {k}": v for n, era in enumerate(eras) for k, v in era.open.items()},
            **_hand(state, seats, origin, sides),
            PROMISE: lead(hope, seats) - lead(standing, seats),
            "hoped lead": lead(hope, seats),
            # As the printed game counts them, since only the distance to the end matters.
            "round": _HORIZON - np.minimum(tables.rules.rounds - state.round, _HORIZON - 1),
            "rounds to a payday": _wait(state),
            "paydays later": np.minimum(later[0], 2),
            "last round": state.round == tables.rules.rounds,
            "players before": (seats - state.turn) % tables.players * a_seat,
            "place in the round": of_player(place, seats, every) * a_seat,
            "last tiles": np.minimum(state.stock[:, 1:], 3),
        }


def _answer(state: State, games: Ints) -> Ints:
    return moves.cell_of(greedy.answers(state, games, offers.GREEDY).best(state.key[games]))


def _paid(state: State, worth: Ints) -> Array:
    """[era, player, game] the income from domains that are worth so much."""
    players, games = np.indices(worth.shape[1:]).reshape(2, -1)
    coins = scoring.income(state, games, players, worth.reshape(len(ERAS), -1))
    return coins.reshape(worth.shape).astype(_F)


def _in_coins(state: State, eras: list[EraFeatures], worth: Ints, income: Array) -> list[Named]:
    """By era what is held, and what could be won or lost, at the rate that a house rule pays it."""
    if not state.tables.house["income"]:
        return [era.held for era in eras]
    further = (_paid(state, worth + _GROWTH) - income) / _GROWTH
    held = np.where(worth > 0, (income - _paid(state, worth * 0)) / np.maximum(worth, 1), further)
    return [
        {
            name: numbers * (1 if name in COUNTS else further[n] if name in PROSPECTS else held[n])
            for name, numbers in era.held.items()
        }
        for n, era in enumerate(eras)
    ]


def _draws(move: Ints) -> Mask:
    verb = moves.verb_of(move)
    drawing: Mask = (verb == Verb.END) | (verb == Verb.EXCHANGE) | (verb == Verb.USE)
    return drawing


def _wait(state: State) -> Ints:
    """[game] rounds until the next one with income, after this one. At most 4."""
    pays = np.append(state.tables.pays_income, [False] * 4)
    ahead = np.array([pays[state.round + n] for n in (1, 2, 3)] + [np.ones(len(state), bool)])
    rounds: Ints = ahead.argmax(axis=0) + 1
    return rounds


def _hand(state: State, seats: Ints, origin: Origin | None, sides: Named) -> dict[str, Array]:
    """The seat's cards, and what they could do at once."""
    every = np.arange(len(state))
    hand = of_player(state.hands, seats, every)
    drawn = np.zeros(len(state), np.intp)
    if origin:
        # Cards just drawn are guesses: only those kept count, and how many are new.
        verb = moves.verb_of(origin.moves)
        i = where(_draws(origin.moves))
        kept = of_player(origin.state.hands, seats[i], origin.games[i])
        ending = rounds.discards(state, kept, origin.moves[i])
        exchanged = moves.cards_of(origin.moves[i]) * (verb[i] == Verb.EXCHANGE)
        kept = kept - np.where(verb[i] == Verb.END, ending, exchanged)
        drawn[i] = (at(hand, i) - kept).sum(axis=0)
        hand[:, i] = kept
    on_turn = state.turn == seats
    plays_again = sides["own turns"] > 0
    hand, drawn = hand * plays_again, drawn * plays_again
    left = pawns.together(state, every) * on_turn
    playable = np.minimum(hand, left)
    seen = {
        "on turn": on_turn,
        "may exchange": on_turn & ~state.moved,
        "allowance": pawns.allowance(state, every) * on_turn,
        "cards to play": np.minimum(hand.sum(axis=0) + drawn, left),
        "new cards to play": drawn * on_turn,
        "playable": playable,
        "playable pairs": playable // 2,
        "playable three": playable >= 3,
        "new cards": drawn * ~on_turn,
        "kept": hand * ~on_turn,
        "kept pairs": hand // 2 * ~on_turn,
        "kept three": (hand >= 3) & ~on_turn,
    }
    if state.tables.rules.holdem:
        seen["open cards"] = state.open_cards
        seen["may swap"] = on_turn & (~state.moved | state.exchanged)
    for era in BUILDING_ERAS:
        name, ruling = ERAS[era], playable[RULING_KIND[era]]
        seen[f"{name} to take"] = np.array(
            [
                sides[f"others' {name} open to a 2×2"] * (ruling >= 2),
                sides[f"others' {name} open to a 3×3"] * (ruling >= 4),
                sides[f"others' {name} open to an upgrade"] * (ruling >= 3),
                sides[f"own {name} won by a hamlet"] * (playable[CIVIL] >= 1),
                sides[f"own {name} won by a town"] * (playable[CIVIL] >= 2),
                np.minimum(sides[f"own {name} hamlets"], playable[CIVIL]),
            ]
        )
    seen["to crush"] = sides["others' faith ruler in a shadow's reach"] * (playable >= 2).any(
        axis=0
    )
    seen["to restore"] = sum(
        np.minimum(sides[f"own reason {KINDS[kind]} ruins"], 2 * playable[kind])
        for kind in OWNED_KINDS
    )
    return seen

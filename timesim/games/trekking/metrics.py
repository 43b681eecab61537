"""Treks, where the points come from, and how strong each card and itinerary is."""

from typing import Any, ClassVar

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.contract import Engine
from timesim.engine.events import Event
from timesim.games.trekking.rules import moves, scoring
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import Verb
from timesim.games.trekking.text.study_words import TrekkingVocabulary
from timesim.lab.run.measuring import Watcher
from timesim.lab.run.parts import tally

_NOBODY = -1


def _lengths(tables: Tables) -> int:
    """How many lengths of trek are told apart. Longer ones count with the last."""
    return max(min(tables.most_takes, 2 * len(tables.rules.trek_points), 100), 1)


class TrekkingWatcher(Watcher):
    checkpoints = ("day",)
    first_rule = "start_crystals"
    vocabulary = TrekkingVocabulary
    actions: ClassVar = {"take": int(Verb.TAKE)}

    def __init__(self, engine: Engine[Any], state: Any) -> None:
        super().__init__(engine, state)
        tables: Tables = state.tables
        self._tables, self._all = tables, np.arange(self.games)
        # Each has a spare last row, for a gap or a used itinerary.
        cards, plans = (len(tables.cards), self.games), (len(tables.plans) + 1, self.games)
        self._offered, self._taker = np.zeros(cards, bool), np.full(cards, _NOBODY, np.int8)
        self._dealt, self._planner = np.zeros(plans, bool), np.full(plans, _NOBODY, np.int8)
        self._earned = np.zeros((2, *plans), np.int64)  # [points or crystals, plan, game]
        self._sources = np.zeros((tables.slots + 2, self.games), np.int32)  # [source, game]
        self._spent = np.zeros(self.games, np.int32)  # [game] crystals
        self._plan = state.plan.copy()  # [player, game] kept beyond the day's last move
        self._dealt[state.hand, self._all] = self._dealt[state.plan, self._all] = True
        self._planner[state.plan, self._all] = np.arange(engine.players)[:, None]

    @staticmethod
    def verb_of(move: Ints) -> Ints:
        return moves.verb_of(move)

    @staticmethod
    def items(engine: Any) -> dict[str, dict[str, list[Any]]]:
        tables: Tables = engine.tables
        return {
            "treks": {"length": list(range(1, _lengths(tables) + 1))},
            "cards": {"card": [card.id for card in tables.cards[: tables.ancestor]]},
            "itineraries": {"plan": [plan.id for plan in tables.plans]},
        }

    @staticmethod
    def steps(value: str) -> list[str]:
        """The text is a list of rewards: a crystal more, and the last reward less."""
        rewards = value.split()
        return [" ".join([*rewards, "crystal"]), *[" ".join(rewards[:-1])] * bool(rewards)]

    def step(self, games: Ints, moves: Ints) -> None:
        self._offered[at(self.state.offer, games), games] = True
        super().step(games, moves)

    def see(self, event: Event) -> None:
        facts, games = event.facts, event.games
        if event.kind == "took":
            self._taker[facts["card"], games] = facts["player"]
            self._sources[facts["source"], games] += 1
            self._spent[games] += facts["spent"]
        elif event.kind == "planned":
            self._planner[facts["plan"], games] = facts["player"]
            self._plan[facts["player"], games] = facts["plan"]
        elif event.kind == "tokens":
            plan = self._plan[facts["player"], games]
            self._earned[:, plan, games] += np.stack([facts["points"], facts["crystals"]])

    def _reaching(self) -> Ints:
        """[length, player, game] how many treks have at least that many cards, from 1."""
        found = scoring.treks_reaching(self.state, self._all)[1:]
        return np.pad(found, ((0, max(_lengths(self._tables) - len(found), 0)), (0, 0), (0, 0)))

    def sources(self) -> dict[str, Array]:
        points = scoring.by_source(self.state, self._all)
        return {f"points_{name}": p for name, p in zip(scoring.SOURCES, points, strict=True)}

    def own_columns(self, shares: Array) -> dict[str, Array]:
        tables, reaching = self._tables, self._reaching()
        longest = (reaching > 0).sum(axis=0)  # [player, game]
        return {
            "actions_take_deck": self._sources[tables.from_deck],
            "actions_take_ancestor": self._sources[tables.from_ancestors],
            "crystals_spent": self._spent,
            "trek_length": reaching.sum(axis=(0, 1)) / np.maximum(reaching[0].sum(axis=0), 1),
            "longest_trek": longest.mean(axis=0),
            "winner_longest_trek": (longest * shares).sum(axis=0),
        }

    def tallies(self, shares: Array) -> dict[str, Array]:
        reaching = self._reaching()[: _lengths(self._tables)]
        treks = -np.diff(reaching.sum(axis=1), axis=0, append=0)  # [length, game]
        # [length, player, game]
        longest = (reaching > 0).sum(axis=0) == np.arange(1, len(reaching) + 1)[:, None, None]
        holders = longest.sum(axis=1)
        won = (longest * shares).sum(axis=1) / np.maximum(holders, 1)

        scores, players = self.engine.scores(self.state), self.engine.players
        lead = (scores * players - scores.sum(axis=0)) / (players - 1)
        cards = slice(self._tables.ancestor)
        taker, planner = self._taker[cards], self._planner[:-1]
        taken, chosen = taker != _NOBODY, planner != _NOBODY
        return {
            "treks/per_game": tally(treks),
            "treks/win_rate": tally(won, holders > 0),
            "cards/take_rate": tally(taken, self._offered[cards]),
            "cards/win_rate": tally(shares[taker, self._all], taken),
            "cards/lead": tally(lead[taker, self._all], taken),
            "itineraries/choice_rate": tally(chosen, self._dealt[:-1]),
            "itineraries/points": tally(self._earned[0, :-1], chosen),
            "itineraries/crystals": tally(self._earned[1, :-1], chosen),
            "itineraries/win_rate": tally(shares[planner, self._all], chosen),
            "itineraries/lead": tally(lead[planner, self._all], chosen),
        }

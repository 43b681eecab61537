"""What studies measure of a kit game: its verbs, its sources of score, and who takes which card."""

from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, where
from timesim.formats.card_tables import word
from timesim.kit import names, plan
from timesim.kit.card_sheet import CARD
from timesim.kit.declarations import NONE
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.plain.view import source_name
from timesim.kit.takes import takes_of
from timesim.lab.run.measuring import Watcher
from timesim.lab.run.parts import tally
from timesim.lab.vocabulary import Steps, Term, Vocabulary
from timesim.language import say


class PlainVocabulary(Vocabulary):
    engine: KitEngine

    def sources(self) -> dict[str, str]:
        return {f"points_{source}": source_name(source) for source in self.engine.sources}

    def part_title(self, path: Steps) -> str | None:
        plan = self.engine.plan
        for axis, name in plan.table_names.items():
            if len(path) == 3 and path[0] == name:
                table, (card, column) = plan.tables[axis], (word(str(step)) for step in path[1:])
                title = next((each for each in table.names if word(each) == card), card)
                return f"{title} ({table.heading(column) or column})"
        return None

    def own_metrics(self) -> dict[str, Term]:
        meaning = say("This part of a player's final score, on average.")
        return {
            metric: Term(say("{unit} from {source}", unit=self.unit, source=source), meaning)
            for metric, source in self.sources().items()
        }


class PlainWatcher(Watcher):
    vocabulary = PlainVocabulary

    def __init__(self, engine: KitEngine, state: Game) -> None:
        super().__init__(engine, state)
        self._takes = takes_of(engine)
        cards = self._takes.kinds if self._takes else 0
        #: [offered or taken, card, game] in this turn, and in how many turns before it.
        self._now = np.zeros((2, cards, self.games), bool)
        self._turns = np.zeros((2, cards, self.games), np.int32)
        self._takers = np.zeros((cards, engine.players, self.games), np.int32)

    @staticmethod
    def items(engine: Any) -> dict[str, dict[str, list[Any]]]:
        return {"cards": {CARD: list(engine.plan.labels[CARD])}} if takes_of(engine) else {}

    def step(self, games: Ints, moves: Ints) -> None:
        if not self._takes:
            return super().step(games, moves)
        state, (offered, taken) = self.state, self._now
        offered[:, games] |= self._takes.offered(state, games)
        cards, takers = self._takes.taken(state, games, moves)
        i, turn, began_in = where(cards != NONE), state.turn[games], state.round[games]
        offered[cards[i], games[i]] = taken[cards[i], games[i]] = True
        self._takers[cards[i], takers[i], games[i]] += 1
        super().step(games, moves)
        passed = (state.turn[games] != turn) | (state.round[games] != began_in) | state.over[games]
        self._turns[..., games[passed]] += self._now[..., games[passed]]
        self._now[..., games[passed]] = False
        return None

    def tallies(self, shares: Array) -> dict[str, Array]:
        if not self._takes:
            return {}
        scores, players = self.engine.scores(self.state), self.engine.players
        lead = (scores * players - scores.sum(axis=0)) / (players - 1)
        (offered, taken), copies = self._turns, self._takers.sum(axis=1)
        by_taker = self._takers / np.maximum(copies, 1)[:, None]
        return {
            "cards/take_rate": tally(taken / np.maximum(offered, 1), offered > 0),
            "cards/win_rate": tally((by_taker * shares).sum(axis=1), copies > 0),
            "cards/lead": tally((by_taker * lead).sum(axis=1), copies > 0),
        }

    @staticmethod
    def verb_of(move: Ints) -> Ints:
        verbs: Ints = plan.verb_of(move)
        return verbs

    def sources(self) -> dict[str, Array]:
        return {f"points_{source}": paid for source, paid in names.by_source(self.state).items()}


def watcher_of(game: type[Game]) -> type[Watcher]:
    actions = {verb.name: number for number, verb in enumerate(plan.verbs_of(game))}
    about = {"actions": actions, "first_rule": next(iter(game.Rules.parameters()))}
    return type(f"{game.__name__}Watcher", (PlainWatcher,), about)

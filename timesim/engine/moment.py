"""One position of one game, with the move that led to it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Engine, Json, listed
from timesim.engine.events import Account, Recorder, Step
from timesim.errors import IllegalMove, shown
from timesim.language import say, spoken
from timesim.language.english import player_name

Events = tuple[tuple[str, dict[str, Any]], ...]


@dataclass(frozen=True, eq=False)
class Moment:
    """Its state is a batch of one, and is never changed."""

    engine: Engine[Any]
    state: Any
    move: str = ""
    player: str = ""
    #: Whether the move answered a question.
    answers: bool = False
    events: Events = ()
    _accounts: dict[str, Account] = field(default_factory=dict, repr=False)

    @property
    def over(self) -> bool:
        return bool(self.engine.over(self.state)[0])

    @property
    def prompt(self) -> str:
        return self.engine.prompt(self.state)

    @property
    def decider(self) -> int:
        return int(self.engine.decider(self.state, ONLY)[0])

    @property
    def account(self) -> Account:
        """What the move did, in the spoken language."""
        if spoken() not in self._accounts:
            steps = [self.engine.narrate(kind, facts) for kind, facts in self.events]
            if self.move and (prompt := self.prompt):
                steps.append(Step("question", prompt, {"player": player_name(self.decider)}))
            self._accounts[spoken()] = Account(self.move, self.player, tuple(steps))
        return self._accounts[spoken()]

    def snapshot(self) -> Json:
        return self.engine.snapshot(self.state)

    def view(self) -> Json:
        return self.engine.view(self.state)

    def legal_moves(self) -> list[str]:
        if self.over:
            return []
        _, moves = listed(self.engine.choices(self.state, ONLY))
        return [self.engine.write(move) for move in np.sort(moves).tolist()]

    def after(self, text: str) -> "Moment":
        """The next moment. Raises `IllegalMove` if the move is refused."""
        if not isinstance(text, str):
            raise IllegalMove("notation", say("A move is text, but {it} is not.", it=shown(text)))
        engine, log = self.engine, Recorder()
        move, state = engine.read(self.state, text), self.state.copy()
        engine.step(state, ONLY, np.array([move]), log)
        player, events = player_name(self.decider), tuple(log.of(0))
        return Moment(engine, state, engine.write(move), player, bool(self.prompt), events)

"""The house rules that end a game early, and those that break a tie."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, where
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.clauses import Clause, Rule
from timesim.engine.formulas.names import Scope
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from timesim.engine.formulas.house import House

#: The kinds of the steps that tell of them.
EARLY_END, TIE_RULE = "early-end", "tie-rule"


class Endings:
    def __init__(self, house: "House", ends: Rule, tie_breaks: Sequence[Clause]) -> None:
        self._house, self.ends, self.tie_breaks = house, ends, tie_breaks

    def _everyone(self, state: Any, games: Ints) -> Scope:
        seats = np.arange(self._house.players)
        return self._house.scope(state, np.tile(games, len(seats)), seats.repeat(len(games)))

    def _table(self, values: Array, games: Ints) -> Array:
        """[player, game] from the values of `_everyone`."""
        players = self._house.players
        return np.broadcast_to(values, players * len(games)).reshape(players, len(games))

    def early(self, state: Any, games: Ints, log: Recorder | None = None) -> Mask:
        """[game] which of these games `ends` stops, if their round has just ended."""
        ended, told = np.zeros(len(games), bool), np.zeros(len(games), bool)
        if not (self.ends and games.size):
            return ended
        scope = self._everyone(state, games)
        values: Ints = np.zeros(1, np.intp)
        for clause in self.ends.clauses:
            holds = self._table(values := clause(scope, values), games) != 0
            ended = holds.any(axis=0)
            if log and (i := where(ended & ~told)).size:
                read = [scope.read(clause.names[word]) for word in _plain_names(clause)]
                readings = np.array([at(self._table(each, games), i) for each in read], object)
                facts = {
                    "holds": at(holds, i),
                    "readings": readings.reshape(-1, len(holds), len(i)),
                }
                log.add(EARLY_END, games[i], clause=clause.number, **facts)
            told |= ended
        return ended

    def leaders(self, state: Any, games: Ints, scores: Ints, log: Recorder | None = None) -> Mask:
        """[player, game] who has the highest of those scores, and then of each `tie_break`."""
        leading: Mask = scores == scores.max(axis=0)
        for clause in self.tie_breaks:
            if not (i := where(leading.sum(axis=0) > 1)).size:
                break
            values = self._table(clause(self._everyone(state, games[i])), i)
            level = at(leading, i)
            best = np.where(level, values, values.min(axis=0)).max(axis=0)
            leading[:, i] = ahead = level & (values == best)
            if log:
                facts = {"level": level, "ahead": ahead, "values": values}
                log.add(TIE_RULE, games[i], clause=clause.number, **facts)
        return leading

    def narrate(self, kind: str, clause: Clause, facts: Mapping[str, Any]) -> Step:
        """`why` among its facts has the sentences that explain it."""
        rule, formula = self._house.called(clause.label), clause.formula.text
        if clause.label == clause.parameter:
            name = self._house.rules.plain_name(clause.label)
            rule = say("“{text}”", text=f"{name}: {' '.join(formula.split())}")
        text, about = (_early_end if kind == EARLY_END else _tie)(rule, clause, facts)
        return Step(kind, text, {"rule": clause.label, "formula": formula, **about})


def _plain_names(clause: Clause) -> list[str]:
    """Those of its names that are numbers which anybody may know."""
    return [
        word
        for word, name in clause.names.items()
        if word in clause.formula.names
        and not (name.words or name.takes or name.secret or word == "usual")
    ]


def _seats(mask: Sequence[bool]) -> dict[str, int]:
    return {player_name(seat): seat for seat, holds in enumerate(mask) if holds}


def _early_end(rule: str, clause: Clause, facts: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    seats = _seats(facts["holds"])
    text = say_number(
        "House rule {rule} ends the game, since {who} meets it.",
        "House rule {rule} ends the game, since {who} meet it.",
        len(seats),
        rule=rule,
        who=Listing(seats),
    )
    condition = say("“{text}”", text=clause.formula.text)
    why = [say("Its condition, {condition}, was tested for each player.", condition=condition)]
    readings = list(zip(_plain_names(clause), facts["readings"], strict=True))
    for seat, holds in enumerate(facts["holds"] if readings else ()):
        values = Listing(f"{word} = {own[seat]}" for word, own in readings)
        about = {"who": player_name(seat), "values": values}
        if holds:
            why.append(say("It holds for {who}, with {values}.", **about))
        else:
            why.append(say("It does not hold for {who}, with {values}.", **about))
    return text, {"players": list(seats), "why": why}


def _tie(rule: str, clause: Clause, facts: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    level, ahead = _seats(facts["level"]), _seats(facts["ahead"])
    about = {"rule": rule, "who": Listing(level), "ahead": Listing(ahead)}
    if ahead == level:
        text = say("{who} are level, and house rule {rule} does not part them.", **about)
    else:
        text = say("{who} are level, and house rule {rule} favours {ahead}.", **about)
    values = Listing(
        say("{n} for {who}", n=facts["values"][seat], who=who) for who, seat in level.items()
    )
    formula = say("“{text}”", text=clause.formula.text)
    why = say("{formula} is {values}. The highest wins.", formula=formula, values=values)
    return text, {"players": list(level), "ahead": list(ahead), "why": [why]}

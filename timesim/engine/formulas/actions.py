"""The extra actions that house rules add to a game: `use hire`.

A game says which `Effect`s they may have, and applies the amounts. All else is here.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import TYPE_CHECKING, Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.clauses import HOUSE_RULE, Rule
from timesim.engine.formulas.names import Scope, Sight
from timesim.engine.formulas.settings import CONDITION, MAX_COUNT, MAX_GAIN, MAX_USES, Takes, spelt
from timesim.errors import IllegalMove, shown, suggest
from timesim.language import say, say_number, sayable, translated
from timesim.language.english import folded, player_name
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from timesim.engine.formulas.house import House

#: The verb of an extra action, and the kind of the step that tells of one.
USE, USED = "use", "used"
LIMIT = Takes(0, MAX_USES, Sight.POSITION)


@dataclass(frozen=True)
class Effect:
    """Something of the mover's that an extra action can add to, such as coins."""

    title: str  # a `sayable`
    #: An amount in words: "3 coins".
    counted: Callable[[int], str]
    #: [game] how much the player has, if an action may not take that out of its `bounds`.
    held: Callable[[Any], Array] | None = None
    bounds: tuple[int, int] = (0, MAX_COUNT)
    least: int = -MAX_GAIN
    #: [game] how much there is to be had, if a larger amount gets just that.
    supply: Callable[[Any], Array] | None = None


@dataclass(frozen=True)
class Action:
    name: str
    when: Rule
    limit: Rule
    amounts: Mapping[str, Rule]  # by effect, those that it has


class Actions:
    """A variant's extra actions, numbered from 0. It is true if there are any."""

    def __init__(
        self, house: "House", effects: Mapping[str, Effect], verbs: Collection[str]
    ) -> None:
        self._house, self.effects = house, effects
        self.names = tuple(house.rules.all_actions())
        self._spelt = [spelt(name) for name in self.names]
        self._all = [self._read(*each) for each in house.rules.all_actions().items()]
        for number, name in enumerate(self.names):
            if spelt(name) in map(spelt, verbs) or self._spelt.index(spelt(name)) < number:
                house.problem(f"actions.{name}", say("that name is taken. Choose another."))

    def __len__(self) -> int:
        return len(self._all)

    def __iter__(self) -> Iterator[Action]:
        return iter(self._all)

    def _read(self, name: str, given: Mapping[str, Any]) -> Action:
        house, keys = self._house, ("when", "limit", *self.effects)
        values: dict[str, Any] = {}
        for key, value in given.items():
            known = key if key in keys else folded(key)
            if known not in keys:
                cause = f"{say('unknown name.')} {suggest(key, keys)}"
                house.problem(f"actions.{name}.{key[:60]}", cause)
            elif known in values:
                house.problem(f"actions.{name}", say("{name} is given twice.", name=known))
            values[known] = value

        def rule(key: str, takes: Takes, usual: int) -> Rule:
            value = values.pop(key, usual)
            return house.rule_of(name, f"actions.{name}.{key}", takes, usual, value)

        amounts = {  # first, since a game's own names come before `when` and `limit`
            key: rule(key, Takes(effect.least, MAX_GAIN, Sight.POSITION), 0)
            for key, effect in self.effects.items()
            if key in values
        }
        return Action(name, rule("when", CONDITION, 1), rule("limit", LIMIT, 1), amounts)

    # Playing them. The scopes are the mover's.

    def _needs(self, scope: Scope, number: int) -> Iterator[tuple[str, Any]]:
        """Each of an action's own conditions, and where it is met."""
        action = self._all[number]
        yield "when", action.when(scope) != 0
        yield "limit", at(scope.state.action_uses[number], scope.games) < action.limit(scope)
        for key, rule in action.amounts.items():
            if held := self.effects[key].held:
                amount, (low, high) = rule(scope), self.effects[key].bounds
                after = held(scope) + amount
                yield (
                    f"+{key}",
                    ((after >= low) | (amount >= 0)) & ((after <= high) | (amount <= 0)),
                )

    def legal(self, scope: Scope) -> Mask:
        """[action, game] which are open to a player who could make an ordinary move."""
        legal = np.empty((len(self), len(scope.games)), bool)
        for number in range(len(self)):
            legal[number] = reduce(and_, (met for _, met in self._needs(scope, number)))
        if self._all and self._house.forbid:
            legal &= ~self._house.forbids(scope.using(np.arange(len(self))[:, None]))
        return legal

    def only_scores(self) -> Mask:
        """[action] whether it can change nothing but the mover's score."""
        plain = {key for key, effect in self.effects.items() if not (effect.held or effect.supply)}
        return np.array(
            [each.amounts.keys() <= plain and not self._house.counters for each in self], bool
        )

    def amounts(self, scope: Scope, numbers: Ints) -> dict[str, Ints]:
        """By effect, [game] what one action in each game would add."""
        amounts: dict[str, Ints] = {key: np.zeros(len(numbers), np.int64) for key in self.effects}
        for number, action in enumerate(self._all):
            if (chosen := numbers == number).any():
                for key, rule in action.amounts.items():
                    amounts[key] += rule(scope) * chosen
        for key, effect in self.effects.items():
            if effect.supply:
                amounts[key] = np.minimum(amounts[key], effect.supply(scope))
        return amounts

    def use(self, scope: Scope, numbers: Ints, log: Recorder | None) -> dict[str, Ints]:
        """Count a use in each game, and return the `amounts`, which the game has yet to apply."""
        amounts = self.amounts(scope, numbers)
        scope.state.action_uses[numbers, scope.games] += 1
        if log:
            table = np.array(list(amounts.values()))
            log.add(USED, scope.games, player=scope.player, action=numbers, amounts=table)
        return amounts

    # Telling of them. The scopes are of one game.

    def write(self, number: int) -> str:
        return " ".join([USE, *self.names[number].lower().split()])

    def read(self, name: str) -> int:
        """The number of the action that the words after `use` name."""
        if spelt(name) not in self._spelt:
            unknown = say("{word} is no extra action.", word=shown(name))
            hint = suggest(name, self.names) if self else say("These rules have none.")
            raise IllegalMove("notation", f"{unknown} {hint}")
        return self._spelt.index(spelt(name))

    def title(self, number: int) -> str:
        """For a button. A ready-made action has one in the spoken language."""
        name, rules = self.names[number], self._house.rules
        ready = rules.shelved().get(name)
        is_ready = ready and ready.action is rules.all_actions()[name]
        return translated(ready.button) if ready and is_ready else name.replace("_", " ")

    def check(self, scope: Scope, number: int) -> None:
        """Raises `IllegalMove` unless the action is open."""
        if cause := self.refusal(scope, number):
            raise IllegalMove(HOUSE_RULE, cause)

    def refusal(self, scope: Scope, number: int) -> str:
        """Why the action is not open, or '' if it is."""
        action, who = self._all[number], player_name(int(scope.player[0]))
        about = {"action": say("“{text}”", text=self.title(number)), "who": who}
        broken = next((rule for rule, met in self._needs(scope, number) if not np.all(met)), "")
        limit = int(action.limit.each(scope)[0])
        if broken == "when" and action.when:
            condition = say("“{text}”", text=action.when.clauses[-1].formula.text)
            return say(
                "{action} is open only while {condition} holds.", condition=condition, **about
            )
        if broken == "when" or (broken == "limit" and not limit):
            return say("{action} is not open to {who} now.", **about)
        if broken == "limit":
            return say_number(
                "{action} may be used only once in a turn.",
                "{action} may be used only {n} times in a turn.",
                limit,
                **about,
            )
        if broken:
            effect, amount = (
                self.effects[broken[1:]],
                int(action.amounts[broken[1:]].each(scope)[0]),
            )
            assert effect.held
            about |= {"amount": effect.counted(abs(amount)), "has": str(effect.held(scope)[0])}
            if amount < 0:
                return say("{action} takes {amount}, but {who} has {has}.", **about)
            text = sayable("{action} brings {amount}, but {who} has {has}, and the most is {most}.")
            return translated(text).format(most=effect.bounds[1], **about)
        move = scope.using(np.array([number]))
        return self._house.refusal(move) if self._house.forbids(move).any() else ""

    def price(self, amounts: Mapping[str, int]) -> list[str]:
        """What is paid, and then what is had: "−3 coins", "+2 cards"."""
        return [
            ("−" if amount < 0 else "+") + self.effects[key].counted(abs(amount))
            for key, amount in sorted(amounts.items(), key=lambda item: item[1] > 0)
            if amount
        ]

    def offers(self, scope: Scope, free: bool) -> list[dict[str, Any]]:
        """A board's buttons. The mover is `free` if they could make an ordinary move."""
        offers = []
        for number, action in enumerate(self._all):
            amounts = self.amounts(scope, np.array([number]))
            refusal, limit = self.refusal(scope, number), int(action.limit.each(scope)[0])
            offers.append(
                {
                    "move": self.write(number),
                    "title": sentence(self.title(number)),
                    "price": self.price({key: int(n[0]) for key, n in amounts.items()}),
                    "legal": free and not refusal,
                    "limit": limit,
                    "left": max(limit - int(scope.state.action_uses[number, scope.games[0]]), 0),
                }
            )
        return offers

    def in_words(self, number: int) -> str:
        """For the player who is to use it."""
        return say("Use “{action}”.", action=self.title(number))

    def narrate(self, facts: Mapping[str, Any]) -> Step:
        amounts = dict(zip(self.effects, facts["amounts"], strict=True))
        about = {"who": player_name(facts["player"]), "action": self.title(facts["action"])}
        text = say("{who} uses “{action}”.", **about)
        if price := self.price(amounts):
            text = say("{who} uses “{action}”: {price}.", price=Listing(price), **about)
        told = {"player": about["who"], "action": self.names[facts["action"]], "amounts": amounts}
        return Step(USED, text, told)

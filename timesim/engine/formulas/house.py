"""A variant's house rules, checked against the game's names and ready to be worked out."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, set_player
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.actions import USED, Actions, Effect
from timesim.engine.formulas.arithmetic import Formula, Operation
from timesim.engine.formulas.clauses import HOUSE_RULE, Clause, Rule
from timesim.engine.formulas.endings import EARLY_END, TIE_RULE, Endings
from timesim.engine.formulas.names import Name, Scope, Sight, declared
from timesim.engine.formulas.parsing import BUILT_IN, parse
from timesim.engine.formulas.settings import (
    CONDITION,
    MAX_COUNT,
    RANKING,
    HouseRules,
    Takes,
    setting,
)
from timesim.engine.parameters import one_for_each
from timesim.errors import InputError, abridged, choose, located
from timesim.language import say, sayable, translated
from timesim.language.english import player_name

#: The kinds of event that `House.narrate` tells of.
HOUSE_EVENTS = (HOUSE_RULE, USED, EARLY_END, TIE_RULE)
#: What no constant, counter or column may be called.
RESERVED = ("usual", "players", *BUILT_IN)
# Its value comes from the caller, and not from a scope.
_USUAL = Name(lambda scope: 0, sayable("What the game would do without this formula."), Sight.START)
_CONDITION = Takes(0, 1, without=("usual",), truth=True)
_COUNTER = Takes(-MAX_COUNT, MAX_COUNT, without=("usual",))


class House:
    """`house["cost"](scope)` works a parameter out. Raises `InputError` for faulty formulas."""

    def __init__(
        self,
        rules: HouseRules,
        players: int,
        scope: type[Scope],
        extra: Mapping[str, Name] | None = None,
        effects: Mapping[str, Effect] | None = None,
        verbs: Collection[str] = (),
    ) -> None:
        """`extra` names depend on the rules, as the ids of a deck's cards do.

        An extra action may have those `effects`, and none of the game's `verbs` as its name.
        """
        self.rules, self.players, self.scope = rules, players, scope
        self._given = extra, effects, verbs
        self._problems: list[str] = []
        self._clauses: list[Clause] = []
        shelved = rules.shelved()
        counters = {n: text for rule in shelved.values() for n, text in rule.counters.items()}
        counters |= rules.counters
        self.names = self._all_names({**declared(scope), **(extra or {})}, list(counters))

        ties = self._tie_breaks() if rules.is_common("tie_break") else None
        self._rules = {
            name: self._rule(name)
            for name in rules.parameters()
            if rules.takes(name) and (name != "tie_break" or ties is None)
        }
        ends = self["ends"] if rules.is_common("ends") else Rule(0, ())
        self.endings = Endings(self, ends, ties or ())
        self.actions = Actions(self, effects or {}, verbs)
        forbidden = {name: rule.forbid for name, rule in shelved.items() if rule.forbid}
        self.forbid = tuple(self._table("forbid", forbidden | rules.forbid, _CONDITION))
        self.counters = tuple(self._table("counters", counters, _COUNTER))
        if self._problems:
            raise InputError(*abridged(self._problems))
        #: Whether `note_move` has anything to do.
        self.notes_moves = bool(self.counters or self["bonus"])

    def __reduce__(self) -> tuple[Any, ...]:
        # A scope's names are no functions that pickle could find again.
        return House, (self.rules, self.players, self.scope, *self._given)

    def __getitem__(self, parameter: str) -> Rule:
        return self._rules[parameter]

    def visible(self, parameter: str) -> dict[str, Name]:
        """The names that a parameter sees. A table, such as `forbid`, is one too."""
        table = CONDITION if parameter == "actions" else _CONDITION
        return self._seen(self.rules.takes(parameter) or table)

    def _seen(self, takes: Takes) -> dict[str, Name]:
        return {
            word: name
            for word, name in self.names.items()
            if (name.sight <= takes.sight or word in takes.also) and word not in takes.without
        }

    # Making it.

    def problem(self, place: str, cause: str) -> None:
        self._problems.append(f"rules.{place}: {cause}")

    def _all_names(self, own: Mapping[str, Name], counters: list[str]) -> dict[str, Name]:
        players = Name(partial(_fixed, self.players), sayable("How many play."), Sight.START)
        names = {"usual": _USUAL, "players": players, **own}
        added = [
            ("constants", word, Name(partial(_fixed, value), sayable("A constant."), Sight.START))
            for word, value in self.rules.all_constants().items()
        ]
        added += [
            ("counters", word, Name(partial(_counter, number), sayable("A counter.")))
            for number, word in enumerate(counters)
        ]
        for table, word, name in added:
            if word in names or word in RESERVED:
                self.problem(f"{table}.{word}", say("that name is taken. Choose another."))
            names.setdefault(word, name)
        return names

    def _rule(self, parameter: str) -> Rule:
        takes, given = self.rules.takes(parameter), getattr(self.rules, parameter)
        assert takes
        default = type(self.rules).model_fields[parameter].default
        number = default if isinstance(default, int) else None
        own: list[tuple[str, str | tuple[int, ...]]] = []
        if number is None and default != "usual" and given != default:
            own.append((parameter, default))  # so that `usual` is what the default gives
        if isinstance(given, int) and number is not None and not (takes.gain or takes.truth):
            number = given
        elif given not in ("usual", number):
            given = bool(given) if parameter == "ends" and given == 1 and takes.truth else given
            own.append((parameter, str(given) if isinstance(given, int) else given))
        for name, rule in self.rules.shelved().items():
            own += [(name, rule.formulas[parameter])] if parameter in rule.formulas else []
        clauses = (self._clause(label, parameter, parameter, takes, each) for label, each in own)
        return Rule(number, tuple(filter(None, clauses)))

    def rule_of(self, label: str, place: str, takes: Takes, usual: int, value: object) -> Rule:
        """From a value within a table, which nothing has checked yet."""
        try:
            given = setting(value, takes)
        except ValueError as error:
            self.problem(place, str(error))
            given = usual
        if isinstance(given, int):
            return Rule(given, ())
        clause = self._clause(label, place, place, takes, given)
        return Rule(usual, (clause,) if clause else ())

    def _tie_breaks(self) -> list[Clause]:
        given: Any = self.rules.tie_break
        own = [("tie_break", "tie_break", given)] if given and not isinstance(given, int) else []
        if isinstance(given, tuple) and given and isinstance(given[0], str):
            places = (f"tie_break, {say('entry {n}', n=n + 1)}" for n in range(len(given)))
            own = [("tie_break", *each) for each in zip(places, given, strict=True)]
        for name, rule in self.rules.shelved().items():
            own += (
                [(name, name, rule.formulas["tie_break"])] if "tie_break" in rule.formulas else []
            )
        found = (self._clause(label, "tie_break", at, RANKING, text) for label, at, text in own)
        return list(filter(None, found))

    def _table(self, parameter: str, texts: Mapping[str, str], takes: Takes) -> Iterator[Clause]:
        for label, text in texts.items():
            if clause := self._clause(label, parameter, f"{parameter}.{label}", takes, text):
                yield clause

    def _clause(
        self, label: str, parameter: str, place: str, takes: Takes, given: str | tuple[int, ...]
    ) -> Clause | None:
        try:
            if isinstance(given, str):
                formula = parse(given, self._seen(takes), self.names)
            else:
                formula = self._by_seat(given)
        except InputError as error:
            self._problems += [f"rules.{place}: {problem}" for problem in error.problems]
            return None
        self._clauses.append(
            Clause(len(self._clauses), label, parameter, takes, formula, self.names)
        )
        return self._clauses[-1]

    def _by_seat(self, numbers: tuple[int, ...]) -> Formula:
        if len(numbers) != self.players:
            raise InputError(one_for_each(self.players, len(numbers)))
        operations = Operation("seat"), Operation(np.array([0, *numbers]).take, (0,))
        return Formula(str(list(numbers)), operations, frozenset({"seat"}))

    # Playing by it.

    def start_values(self, parameter: str) -> Ints:
        """[player] for a parameter that sees only the start."""
        seats = np.arange(self.players)
        return self[parameter].each(self.scope(None, seats * 0, seats), 0)

    def start_counters(self, given: Mapping[str, tuple[int, ...]] | None) -> Ints:
        """[counter, player] 0, but for what a setup gives."""
        labels = [clause.label for clause in self.counters]
        counters = np.zeros((len(labels), self.players), np.int64)
        for label, values in (given or {}).items():
            choose("setup.counters", label, labels)
            with located(f"setup.counters.{label}: "):
                self._by_seat(values)
            counters[labels.index(label)] = values
        return counters

    def for_all(self, parameter: str, state: Any, games: Ints, log: Recorder | None = None) -> Ints:
        """[player, game] a parameter for every player, in the position as it is."""
        scopes = (self.scope(state, games, np.full(len(games), p)) for p in range(self.players))
        return np.stack([self[parameter].each(scope, None, log) for scope in scopes])

    def forbids(self, scope: Scope) -> Mask:
        """Whether the scope's move meets any of the conditions."""
        met: Mask = reduce(np.logical_or, (c(scope) for c in self.forbid), np.zeros(1, bool))
        return met

    def note_move(self, scope: Scope, log: Recorder | None) -> Ints:
        """Work the mover's counters out anew, and return the [game] bonus for the move.

        Call it last of all that reads the position as it was before the move.
        """
        bonus = self["bonus"].each(scope, None, log)
        counts = [clause(scope) for clause in self.counters]
        for counter, count in zip(scope.state.counters, counts, strict=True):
            set_player(counter, scope.player, scope.games, count)
        return bonus

    # Telling of it.

    def refusal(self, scope: Scope) -> str:
        """Why one forbidden move is refused."""
        clause = next(clause for clause in self.forbid if clause(scope).any())
        own = f"'{clause.label}'" if clause.label in self.rules.forbid else ""
        return say("House rule {rule} forbids that.", rule=own or self.called(clause.label))

    def called(self, label: str) -> str:
        """In quotes, the title of the ready-made rule, action or parameter with this label."""
        ready = self.rules.shelved().get(label)
        if label in self.actions.names and not ready:
            title = self.actions.title(self.actions.names.index(label))
        else:
            title = translated(ready.title) if ready else self.rules.plain_name(label)
        return say("“{text}”", text=title)

    def counter_titles(self) -> dict[str, str]:
        """By name. A ready-made house rule's counter goes by that rule's title."""
        shelved = self.rules.shelved().values()
        ready = {name: translated(rule.title) for rule in shelved for name in rule.counters}
        return {each.label: ready.get(each.label, each.label) for each in self.counters}

    def changes(self, parameter: str, scope: Scope, usual: Any = None) -> list[Step]:
        """What the house rules make of one amount, for a refusal, a price or an explanation."""
        log = Recorder()
        self[parameter](scope, usual, log)
        return self.told(log, game=int(scope.games[0]))

    def told(self, log: Recorder, score: Callable[[int], str] = str, game: int = 0) -> list[Step]:
        """All that they changed in one game, from a log that holds nothing else."""
        return [self.narrate(kind, facts, score) for kind, facts in log.of(game)]

    def narrate(self, kind: str, facts: Mapping[str, Any], score: Callable[[int], str]) -> Step:
        """One of the `HOUSE_EVENTS` as a sentence. `score` writes an amount with its unit."""
        if kind == USED:
            return self.actions.narrate(facts)
        if kind != HOUSE_RULE:
            return self.endings.narrate(kind, self._clauses[facts["clause"]], facts)
        clause, who = self._clauses[facts["clause"]], player_name(facts["player"])
        rule, usual, amount = self.called(clause.label), facts["usual"], facts["amount"]
        gain = {"rule": rule, "who": who, "amount": score(abs(amount - usual))}
        if clause.takes.truth:
            outcome = translated(clause.takes.outcomes[amount])
            text = say("House rule {rule}: {outcome}.", rule=rule, outcome=outcome)
        elif not clause.takes.gain:
            text = say("House rule {rule}: {usual} becomes {n}.", rule=rule, usual=usual, n=amount)
        elif amount > usual:
            text = say("House rule {rule}: {who} gains {amount}.", **gain)
        else:
            text = say("House rule {rule}: {who} loses {amount}.", **gain)
        about = {
            "rule": clause.label,
            "parameter": clause.parameter,
            "formula": clause.formula.text,
        }
        return Step(HOUSE_RULE, text, {**about, "player": who, "usual": usual, "amount": amount})

    def counted(self, state: Any) -> dict[str, list[int]]:
        """By counter, each player's count in a batch of one."""
        return {
            c.label: n[:, 0].tolist() for c, n in zip(self.counters, state.counters, strict=True)
        }

    def glossary(self, parameter: str, scope: Scope) -> list[dict[str, Any]]:
        """Each name that a parameter sees. Those of a position have their value in this one."""
        return [
            {
                "name": word,
                "meaning": translated(name.meaning),
                "words": list(name.words),
                "takes": [list(words) for words in name.takes],
                "value": None
                if name.sight == Sight.MOVE or name.takes or word == "usual"
                else int(scope.read(name)[0]),
            }
            for word, name in self.visible(parameter).items()
        ]


def _fixed(value: int, scope: Scope) -> int:
    return value


def _counter(number: int, scope: Scope) -> Array:
    return scope.own(scope.state.counters[number])

"""A variant's house rules, checked against the game's names and ready to be worked out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from math import inf
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, set_player, where
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.arithmetic import Formula, Operation, whole
from timesim.engine.formulas.names import Name, Scope, Sight, declared
from timesim.engine.formulas.parsing import BUILT_IN, parse
from timesim.engine.formulas.settings import MAX_COUNT, HouseRules, Takes
from timesim.engine.parameters import one_for_each
from timesim.errors import InputError, abridged, choose, located
from timesim.language import say, sayable, translated
from timesim.language.english import player_name

#: The name of the refusal for a forbidden move, and the kind of the step that tells of a change.
HOUSE_RULE = "house-rule"

#: What no constant, counter or column may be called.
RESERVED = ("usual", "players", *BUILT_IN)
# Its value comes from the caller, and not from a scope.
_USUAL = Name(lambda scope: 0, sayable("What the game would do without this formula."), Sight.START)
_CONDITION = Takes(0, 1, without=("usual",), truth=True)
_COUNTER = Takes(-MAX_COUNT, MAX_COUNT, without=("usual",))


@dataclass(frozen=True)
class Clause:
    """One formula of a parameter. `label` names the parameter, or the house rule."""

    number: int
    label: str
    parameter: str
    takes: Takes
    formula: Formula
    names: Mapping[str, Name]

    def __call__(self, scope: Scope, usual: Array | int = 0) -> Ints:
        def read(word: str, *words: Ints) -> Array:
            return whole(usual) if word == "usual" else scope.read(self.names[word], *words)

        result = self.formula(read)
        if self.takes.truth:
            return whole(result != 0)
        low, high = self.takes.reach or (self.takes.low, self.takes.high)
        if high == inf:  # it is only compared, so it may stay in Python's own integers
            return whole(result)
        return np.minimum(np.maximum(whole(result), low), high).astype(np.int64, copy=False)


@dataclass(frozen=True)
class Rule:
    """A parameter that takes a formula. It is true if it has any."""

    #: What it is without formulas, or `None` where the rules work that out.
    number: int | None
    clauses: tuple[Clause, ...]

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __call__(
        self, scope: Scope, usual: Any = None, log: Recorder | None = None, told: Any = True
    ) -> Any:
        """Its values, which broadcast against [game].

        The log is told of each that is unusual, in the games where `told` holds.
        """
        amount = usual if self.number is None else self.number
        for clause in self.clauses:
            before, amount = amount, clause(scope, amount)
            if log:
                old, new, player = np.broadcast_arrays(whole(before), amount, scope.player)
                i = where((old != new) & told)
                facts = {"player": player[i], "usual": old[i], "amount": new[i]}
                log.add(HOUSE_RULE, scope.games[i], clause=clause.number, **facts)
        return amount

    def each(
        self, scope: Scope, usual: Any = None, log: Recorder | None = None, told: Any = True
    ) -> Ints:
        """[game] the same, spread out."""
        return np.broadcast_to(self(scope, usual, log, told), len(scope.games))

    def reads(self, name: str | tuple[str, str]) -> bool:
        return any(name in clause.formula.names for clause in self.clauses)

    def labels(self) -> list[str]:
        return [clause.label for clause in self.clauses]


class House:
    """`house["cost"](scope)` works a parameter out. Raises `InputError` for faulty formulas."""

    def __init__(
        self,
        rules: HouseRules,
        players: int,
        scope: type[Scope],
        extra: Mapping[str, Name] | None = None,
    ) -> None:
        """`extra` names depend on the rules, as the ids of a deck's cards do."""
        self.rules, self.players, self.scope, self._extra = rules, players, scope, extra
        self._problems: list[str] = []
        self._clauses: list[Clause] = []
        shelved = rules.shelved()
        counters = {n: text for rule in shelved.values() for n, text in rule.counters.items()}
        counters |= rules.counters
        self.names = self._all_names({**declared(scope), **(extra or {})}, list(counters))

        self._rules = {name: self._rule(name) for name in rules.parameters() if rules.takes(name)}
        forbidden = {name: rule.forbid for name, rule in shelved.items() if rule.forbid}
        self.forbid = tuple(self._table("forbid", forbidden | rules.forbid, _CONDITION))
        self.counters = tuple(self._table("counters", counters, _COUNTER))
        if self._problems:
            raise InputError(*abridged(self._problems))
        #: Whether `note_move` has anything to do.
        self.notes_moves = bool(self.counters or self["bonus"])

    def __reduce__(self) -> tuple[Any, ...]:
        # A scope's names are no functions that pickle could find again.
        return House, (self.rules, self.players, self.scope, self._extra)

    def __getitem__(self, parameter: str) -> Rule:
        return self._rules[parameter]

    def visible(self, parameter: str) -> dict[str, Name]:
        """The names that a parameter sees. `forbid` and `counters` are parameters too."""
        takes = self.rules.takes(parameter) or _CONDITION
        return {
            word: name
            for word, name in self.names.items()
            if (name.sight <= takes.sight or word in takes.also) and word not in takes.without
        }

    # Making it.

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
                taken = say("that name is taken. Choose another.")
                self._problems.append(f"rules.{table}.{word}: {taken}")
            names.setdefault(word, name)
        return names

    def _rule(self, parameter: str) -> Rule:
        takes, setting = self.rules.takes(parameter), getattr(self.rules, parameter)
        assert takes
        default = type(self.rules).model_fields[parameter].default
        number = default if isinstance(default, int) else None
        own: list[tuple[str, str | tuple[int, ...]]] = []
        if number is None and default != "usual" and setting != default:
            own.append((parameter, default))  # so that `usual` is what the default gives
        if isinstance(setting, int) and number is not None and not takes.gain:
            number = setting
        elif setting not in ("usual", number):
            own.append((parameter, str(setting) if isinstance(setting, int) else setting))
        for name, rule in self.rules.shelved().items():
            own += [(name, rule.formulas[parameter])] if parameter in rule.formulas else []
        clauses = (self._clause(label, parameter, parameter, takes, each) for label, each in own)
        return Rule(number, tuple(filter(None, clauses)))

    def _table(self, parameter: str, texts: Mapping[str, str], takes: Takes) -> Iterator[Clause]:
        for label, text in texts.items():
            if clause := self._clause(label, parameter, f"{parameter}.{label}", takes, text):
                yield clause

    def _clause(
        self, label: str, parameter: str, place: str, takes: Takes, given: str | tuple[int, ...]
    ) -> Clause | None:
        try:
            if isinstance(given, str):
                formula = parse(given, self.visible(parameter), self.names)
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
        """The title of the ready-made house rule or the parameter with this label, in quotes."""
        ready = self.rules.shelved().get(label)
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
        return [self.narrate(facts, score) for _, facts in log.of(game)]

    def narrate(self, facts: Mapping[str, Any], score: Callable[[int], str]) -> Step:
        """A `HOUSE_RULE` event as a sentence. `score` writes an amount with its unit."""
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

"""A parameter's formulas, ready to be worked out."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, where
from timesim.engine.events import Recorder
from timesim.engine.formulas.arithmetic import Formula, Others, whole
from timesim.engine.formulas.names import Name, Scope
from timesim.engine.formulas.settings import Takes

#: The name of the refusal for a forbidden move, and the kind of the step that tells of a change.
HOUSE_RULE = "house-rule"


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
        def read(word: str | Others, *words: Ints) -> Array:
            return whole(usual) if word == "usual" else scope.value(self.names, word, *words)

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

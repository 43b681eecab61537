"""The dashboard's field of values: a rule's values in a reader's words, and why one is refused."""

import re
from typing import Any

from timesim.engine.formulas import wording
from timesim.errors import InputError
from timesim.lab.rule_changes import leaves
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.request import Problems, Request
from timesim.lab.studies import doubts
from timesim.lab.typed_values import value_of
from timesim.lab.vocabulary import Vocabulary, quoted, steps
from timesim.language import numeral, say
from timesim.language.phrases import Listing

MOST_VALUES = 12
_LONGEST = 1000  # characters of the field
_PIECE = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)
#: Where a program is told that a problem lies, such as `rules.values.civil, entry 2: `.
_PLACE = re.compile(r"(?:rules\.(\w+)[^:]*|players): ")


class RuleValues:
    """The values of the rule at `path`, whose value in the request's game is `default`."""

    def __init__(self, request: Request, path: str, default: Any) -> None:
        engine = request.check().engine
        self._words, self._path, self._rule = vocabulary(engine), path, str(steps(path)[0])
        field = engine.rules_model.model_fields.get(self._rule)
        #: Whether a value may be a formula.
        self.takes_formulas = bool(path == self._rule and field and engine.rules_model.takes(path))
        values = list(engine.player_range)
        if field:
            others = doubts.alternatives(engine, path, default)
            values = [default, *(other for other in others if not self._faults(request, other))]
        #: By their texts, the default and then the steps from it that the rules allow.
        self.offered = {self.text(value): value for value in values}
        self._is_choice = isinstance(default, bool | str) and not self.takes_formulas
        written = (text for _, text in leaves(engine.rules.written()) if isinstance(text, str))
        own = (word for text in written if "\n" not in text for word in text.split())
        self._game_words = {self._words.word(self._rule, word).lower(): word for word in own}

    def text(self, value: Any) -> str:
        """A value as the field holds it."""
        if type(value) is int or isinstance(value, list | dict):
            return str(value)
        return self._words.value(self._path, value)

    def read(self, typed: str) -> list[Any]:
        """The values of the field's text, not yet checked."""
        return [self._value(text) for text in _split(typed)]

    def checked(self, typed: str, request: Request) -> list[Any]:
        """The values of the field's text, each of which the request's game can be played with."""
        problems, values = Problems(), list[Any]()
        for text in _split(typed):
            with problems.noted(f"{quoted(text[:60])}: "):
                if repr(value := self._value(text)) in map(repr, values):
                    raise InputError(say("is there twice."))
                if faults := self._faults(request, value):
                    if self._is_choice and value not in self.offered.values():
                        faults = [say("cannot be played. Try {values}.", values=self._examples())]
                    raise InputError(*faults)
                values.append(value)
        problems.report()
        return values

    def _examples(self) -> Listing:
        return Listing(map(quoted, self.offered), either=True)

    def _value(self, text: str) -> Any:
        for spelt, value in self.offered.items():
            if spelt.lower() == text.lower():
                return value
        parts = [part.strip().lower() for part in text.split("+")]
        if self._is_choice and all(part in self._game_words for part in parts):
            return " ".join(self._game_words[part] for part in parts)
        return value_of(wording.from_words(text))

    def _faults(self, request: Request, value: Any) -> list[str]:
        try:
            request.changed({self._path: value}).check()
        except InputError as error:
            return [plainly(line, self._words, self._rule) for line in error.problems]
        return []


def plainly(problem: str, words: Vocabulary, known: str = "") -> str:
    """A problem under its rule's plain name, or under none if that is the `known` rule."""
    if not (place := _PLACE.search(problem)):
        return problem
    rule, cause = place[1] or "players", problem[place.end() :]
    return cause if rule == known else f"{words.rule(rule).title}: {cause}"


def _split(text: str) -> list[str]:
    """The field has commas between its values. One in brackets or quotes stays."""
    if len(text) > _LONGEST:
        raise InputError(say("is longer than the limit of {n} characters.", n=numeral(_LONGEST)))
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    if not 0 < len(values := [part.strip() for part in parts if part.strip()]) <= MOST_VALUES:
        raise InputError(say("needs 1 to {n} values with commas between them.", n=MOST_VALUES))
    return values

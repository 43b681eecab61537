"""What a user asks to have played, checked with all of its problems at once."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from timesim import bots as bot_library
from timesim import catalog
from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.parameters import plain, whole_number
from timesim.errors import MAX_PROBLEMS, InputError, abridged, shown, suggest
from timesim.lab.run.jobs import read_metrics
from timesim.lab.run.match import Match
from timesim.language.english import folded

MAX_STUDY_GAMES = 5_000_000  # of all variants together
MAX_VARIANTS = 1000
MAX_LABEL = 200
_STEP = re.compile(r"\[([0-9]{1,4})\]|(\w+)")
_PATH = re.compile(r"\w+(\.\w+|\[[0-9]{1,4}\]){0,4}")


class Problems:
    """Gathers the problems of several checks, each once."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    @contextmanager
    def noted(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.lines += [place + line for line in error.problems if line not in self.lines]

    def report(self) -> None:
        if self.lines:
            raise InputError(*abridged(list(dict.fromkeys(self.lines))))


@dataclass
class Request:
    """A user's values. `check` replaces `games`, `seed` and `metrics` by valid ones."""

    game: Any
    players: Any
    games: Any
    bots: Any
    seed: Any
    rules: Mapping[str, Any]
    setup: Any = None
    metrics: Any = None

    def check(self, most_games: int = MAX_STUDY_GAMES) -> Match:
        problems = Problems()
        with problems.noted():
            self.games = whole_number("games", self.games, 1, most_games)
        with problems.noted():
            self.seed = chance.choose_seed(self.seed)
        with problems.noted():
            self.metrics = read_metrics(self.metrics)
        engine = None
        with problems.noted():
            engine = catalog.configure(self.game, self.players, self.rules, self.setup)
        with problems.noted():
            table = engine or catalog.configure(self.game, self.players, {}, None)
            bots = bot_library.seat(self.bots, table)
        problems.report()
        assert engine
        return Match(engine, bots, self.seed)

    def variants(self, changes: Mapping[str, Any], place: str = "variants") -> dict[str, Match]:
        """A match for each labelled set of changes."""
        problems, matches = Problems(), {}
        within_limits(place, len(changes), 1)
        base = self
        with problems.noted():
            # Written out, the rules have no preset or file that a change in part could miss.
            engine = self.check().engine
            base = Request(**{**vars(self), "rules": engine.rules.written()})
            within_limits(place, len(changes), self.games)
        for number, (label, change) in enumerate(changes.items()):
            if problems.lines and number >= MAX_PROBLEMS:
                break  # checking takes time, and a refusal should come at once
            with problems.noted(f"{place}, {shown(label)}: "):
                matches[label] = base.changed(change).check()
        problems.report()
        return matches

    def changed(self, changes: object) -> "Request":
        """With other rules, `players`, `bots` or `setup`. A name may be a path: `deck.civil`."""
        if not isinstance(changes, Mapping):
            raise InputError(f"must be a table of changes, not {shown(changes)}.")
        rules, setup = deepcopy(plain(self.rules)), deepcopy(plain(self.setup)) or {}
        own = {"players": self.players, "bots": self.bots, "setup": setup}
        for name, value in changes.items():
            key = folded(name) if isinstance(name, str) else name
            path: list[Any] = [key]
            if isinstance(key, str) and _PATH.fullmatch(key):
                path = [int(step[1]) if step[1] else step[2] for step in _STEP.finditer(key)]
            if key == "bots":
                own["bots"] = value
            elif path[0] in ("players", "setup"):
                _assign(own, path, plain(value), key)
            else:
                if key != (table := str(key).removesuffix("_file")):
                    rules.pop(table, None)
                _assign(rules, path, plain(value), key)
        return Request(**{**vars(self), **own, "rules": rules})


def _assign(table: Any, path: list[Any], value: Any, key: object) -> None:
    step, *rest = path
    if isinstance(step, int):
        if not isinstance(table, list) or step >= len(table):
            raise InputError(f"{key}: there is no entry [{step}] in {shown(table)}.")
    elif not isinstance(table, dict):
        raise InputError(f"{key}: {shown(table)} has no part named {shown(step)}.")
    elif rest and step not in table:
        if isinstance(rest[0], int):
            raise InputError(f"{key}: {shown(step)} is not set. {suggest(step, table)}")
        table[step] = {}
    if rest:
        _assign(table[step], rest, value, key)
    elif isinstance(value, dict) and isinstance(table, dict) and isinstance(table.get(step), dict):
        table[step] = {**table[step], **{folded(str(k)): part for k, part in value.items()}}
    else:
        table[step] = value


def within_limits(place: str, variants: int, games: int) -> None:
    if variants > MAX_VARIANTS:
        raise InputError(f"{place}: makes {variants:,} variants; the limit is {MAX_VARIANTS:,}.")
    if variants * games > MAX_STUDY_GAMES:
        raise InputError(
            f"games: {games:,} for each of {variants} variants is more than the limit of "
            f"{MAX_STUDY_GAMES:,} in a study."
        )


def labelled(place: str, given: object, example: str) -> Json:
    """A user's dict with its labels as text."""
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"{place}: must be a table like {example}, not {shown(given)}.")
    table = {str(label): value for label, value in given.items()}
    if len(table) < len(given):
        raise InputError(f"{place}: two labels read the same.")
    if problems := [
        f"{place}: the label {shown(label)} must be 1 to {MAX_LABEL} printable characters."
        for label in table
        if not (0 < len(label) <= MAX_LABEL and "".join(label.split()).isprintable())
    ]:
        raise InputError(*problems)
    return table

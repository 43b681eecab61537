"""What a user asks to have played, checked with all of its problems at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from timesim import bots as bot_library
from timesim import catalog
from timesim.engine import chance
from timesim.engine.changes import changed
from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.errors import MAX_PROBLEMS, InputError, abridged, placed, shown
from timesim.lab.run import own_metrics
from timesim.lab.run.match import Match
from timesim.language import say
from timesim.language.english import folded

MAX_STUDY_GAMES = 5_000_000  # of all variants together
MAX_VARIANTS = 1000
MAX_LABEL = 200


class Problems:
    """Gathers the problems of several checks, each once."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    @contextmanager
    def noted(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.lines += placed(place, (p for p in error.problems if p not in self.lines))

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

    def __post_init__(self) -> None:
        self.game = catalog.named(self.game)

    def check(self, most_games: int = MAX_STUDY_GAMES) -> Match:
        problems = Problems()
        with problems.noted():
            self.games = whole_number("games", self.games, 1, most_games)
        with problems.noted():
            self.seed = chance.choose_seed(self.seed)
        with problems.noted():
            self.metrics = own_metrics.read(self.metrics)
        engine = None
        with problems.noted():
            engine = catalog.configure(self.game, self.players, self.rules, self.setup)
        with problems.noted():
            table = engine or catalog.configure(self.game, self.players, {}, None)
            bots = bot_library.seat(self.bots, table)
        problems.report()
        assert engine
        return Match(engine, bots, self.seed)

    def of_one_bot(self, most_games: int = MAX_STUDY_GAMES) -> Match:
        """As `check`, for a study in which all seats must have the same bot."""
        match = self.check(most_games)
        if any(bot.describe() != match.bots[0].describe() for bot in match.bots):
            text = say("give one bot for all seats, or a seat could not be told from its bot.")
            raise InputError(f"bots: {text}")
        return match.played_by(match.bots[0])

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
        bots, others = self.bots, changes
        if isinstance(changes, Mapping):
            others = {key: v for key, v in changes.items() if folded(str(key)) != "bots"}
            bots = next((v for key, v in changes.items() if key not in others), bots)
        model = catalog.find(self.game).engine.rules_model
        return replace(self, bots=bots, **changed(model, vars(self), others))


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

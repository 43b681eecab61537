"""What a game may tell the audit about itself."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any, ClassVar, NamedTuple

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.survey import survey_of
from timesim.engine.batch import Array, Ints, Mask
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json
from timesim.engine.formulas.names import Sight
from timesim.formats.card_tables import CardTable
from timesim.lab.audit.costs import Cost, of_a_decision
from timesim.lab.run.chance_and_secrets import has_own_secrets
from timesim.lab.run.measuring import vocabulary, watcher
from timesim.lab.vocabulary import quoted
from timesim.language import say

#: In place of an item or a move.
NONE = -1
#: In place of a move, where an item cannot be tried.
UNTRIED = -2
CARD = "card"
_MOST_ACTIONS, _MOST_OPTIONS = 5000, 100  # of a game, and of one place in a verb


class Part(NamedTuple):
    """A part of the game that one seat can be denied, such as an action."""

    subject: str
    #: In the spoken language, as it follows "without".
    name: str
    #: The `forbid` formula that denies it. Without one, the seat's bot avoids it.
    condition: str
    #: Which moves make use of it.
    used_by: Callable[[Ints], Mask]
    #: For one choice among others: the moves of all of them.
    among: Callable[[Ints], Mask] | None = None
    #: For an option of a verb, such as the card that is bought: that verb.
    verb: str = ""

    @property
    def key(self) -> str:
        """Tells it from all others of its game."""
        return f"{self.verb} {self.subject}".strip()


class Item(NamedTuple):
    """A card, or something else that players pick, and that another of its pile could replace."""

    id: str
    pile: int
    kind: str = CARD


class Price(NamedTuple):
    """What a card costs, and the paths of the rule parameters that say so, if any do."""

    cost: int
    paths: tuple[str, ...] = ()


class Hints:
    """What the audit can work out from a game's engine and its watcher. A game may know more.

    Parameters
    ----------
    engine
        The game under the rules in play.

    Examples
    --------
    >>> class RaceHints(Hints):
    ...     handicap = "head_start"
    """

    #: The rule that gives each seat a start value, and the key of `setup` that overrides it.
    handicap: ClassVar[str] = "start_points"
    handicap_in_setup: ClassVar[str] = ""
    #: By kind of bot, what one seat costs in a game. Without these, the work is counted.
    costs: ClassVar[Mapping[str, Cost]] = {}

    #: How many games of `learned` it costs to weigh the luck of one.
    judging: ClassVar[float] = 0.5
    #: So many decisions are played on before a position is judged, if luck shows only by then.
    foresight: ClassVar[int] = 0

    #: Whether cards may be meant to differ, by rank or by cost. Then only an outlier is a fault.
    cards_differ: ClassVar[bool] = False

    def __init__(self, engine: Engine[Any]) -> None:
        self.engine = engine

    def cost(self, bot: str, decisions: Ints | None) -> Cost:
        """Of a seat, if some games took so many decisions. An unknown bot counts as slow."""
        if self.costs:
            return self.costs.get(bot, self.costs["search"])
        lengths = np.array([survey_of(self.engine).decisions]) if decisions is None else decisions
        own, (batch, game) = lengths.clip(1) / self.engine.players, of_a_decision(self.engine, bot)
        return Cost(batch * float(own.max()), game * float(own.mean()))

    def reshuffle(self, state: Any, keys: Keys) -> Any:
        """Draw afresh, in place, all that chance has shown to nobody yet. Returns the state."""
        if has_own_secrets(self.engine):
            state.key = keys
            return state
        return self.engine.resample(state, self.engine.decider(state, np.arange(len(keys))), keys)

    def sources(self) -> dict[str, tuple[str, str]]:
        """By subject, each source of score that is played for: its metric, and its plain name."""
        named = vocabulary(self.engine).sources().items()
        found = {metric.partition("_")[2] or metric: (metric, name) for metric, name in named}
        found.pop("handicap", None)
        return found

    def strategies(self) -> dict[str, Bot]:
        """By the subject of a source of score, a bot that plays for little else."""
        return {}

    def parts(self) -> list[Part]:
        """What a seat can be denied. By default, each of the watcher's actions."""
        watch, words = watcher(self.engine), vocabulary(self.engine)
        return [
            Part(
                name,
                self.action_name(words.action(f"actions_{name}")),
                f"action == '{name}'",
                partial(_has_verb, watch.verb_of, verb),
            )
            for name, verb in watch.actions.items()
        ] + self.extra_actions()

    def extra_actions(self) -> list[Part]:
        """Those that house rules add."""
        if (house := self.engine.house) is None:
            return []
        moves, title = self.engine.extra_moves, house.actions.title
        return [
            Part(name, quoted(title(n)), f"action == {name!r}", _among(moves[n : n + 1]))
            for n, name in enumerate(house.actions.names)
        ]

    def condition(self, subject: str, key: str) -> str:
        """A formula that holds for the moves with a part or a card, if there is one."""
        parts = [part for part in self.parts() if part.subject == subject]
        part = min(parts, key=lambda each: each.key != key, default=None)
        if part and part.condition:
            return part.condition
        names = self.engine.house.visible("bonus") if self.engine.house else {}
        for word, name in names.items():
            if name.sight == Sight.MOVE and subject in name.words:
                verb = (
                    f"action == {part.verb!r} and "
                    if part and part.key == key and part.verb
                    else ""
                )
                return f"{verb}{word} == {subject!r}"
        return ""

    def rewarded(self, condition: str) -> str:
        """Of the moves that meet a condition, those for which a reward makes sense."""
        return condition

    def action_name(self, word: str) -> str:
        """An action as a sentence names it. A bare verb needs quotation marks."""
        return quoted(word)

    def with_handicap(self, extra: Sequence[int]) -> Json | None:
        """The change of rules that starts each seat so much richer. None if there is no such."""
        if own := getattr(self.engine.setup, self.handicap_in_setup, None):
            return {f"setup.{self.handicap_in_setup}": np.add(own, extra).tolist()}
        usual = getattr(self.engine.rules, self.handicap, None)
        if self.engine.house is None or usual is None:
            return None
        if isinstance(usual, str):
            terms = (f" + {n} * (seat == {seat + 1})" for seat, n in enumerate(extra) if n)
            return {self.handicap: f"({usual}){''.join(terms)}"}
        return {self.handicap: np.add(usual, extra).tolist()}

    def items(self) -> list[Item]:
        """What can be valued by experiment. The next three methods number them in this order."""
        return []

    def item_kinds(self) -> dict[str, str]:
        """The heading of each kind of item, in the spoken language."""
        return {CARD: say("Cards")}

    def item_name(self, item: Item) -> str:
        """In the spoken language."""
        return item.id

    def item_phrase(self, item: Item) -> str:
        """As a sentence names it."""
        return quoted(self.item_name(item))

    def picked(self, state: Any, games: Ints, moves: Ints) -> Ints:
        """The item that each of these moves is about to take, or NONE."""
        return np.full(len(games), NONE)

    def takers(self, state: Any, moves: Ints) -> Ints:
        """[game] who gets the item that each game's move is about to take."""
        return self.engine.decider(state, np.arange(len(state)))

    @property
    def prices(self) -> Mapping[str, Price]:
        """By the id of each item that has one."""
        return {}

    def sheet(self) -> tuple[CardTable, object] | None:
        """A designer's table of the cards, and where it came from."""
        return None

    def replace(self, state: Any, moves: Ints, items: Ints) -> Ints:
        """In each game of the batch, put an item in place of the one that its move would take.

        Returns the moves that take the new ones, NONE where the bot is to choose, or UNTRIED.
        """
        return moves


class PlainHints(Hints):
    """For a game without hints of its own: every verb and every option of a verb is a part."""

    judging = 8

    def parts(self) -> list[Part]:
        moves, found = self.engine.actions, []
        if len(moves) > _MOST_ACTIONS:
            return []
        words = [self.engine.words(move) for move in moves.tolist()]
        verbs = np.array([each[0] for each in words])
        # The watcher leaves out what is no free choice, such as a turn that has to be skipped.
        for verb in watcher(self.engine).actions or dict.fromkeys(verbs.tolist()):
            own, spoken = (
                (verbs == verb) & ~np.isin(moves, self.engine.extra_moves),
                verb.replace("_", " "),
            )
            if len(watcher(self.engine).actions) != 1 and not own.all():
                found.append(Part(verb, quoted(spoken), "", _among(moves[own]), _among(moves)))
            options = [each[1:] for each, mine in zip(words, own, strict=True) if mine]
            for place in map(np.array, zip_longest(*options, fillvalue="")):
                distinct = [word for word in dict.fromkeys(place.tolist()) if word]
                for word in distinct if 1 < len(distinct) <= _MOST_OPTIONS else ():
                    name = quoted(f"{spoken} {word.replace('_', ' ')}")
                    using = _among(moves[own][place == word])
                    found.append(Part(word, name, "", using, _among(moves[own]), verb))
        found += [p._replace(condition="", among=_among(moves)) for p in self.extra_actions()]
        return list({part.key: part for part in reversed(found)}.values())[::-1]


def _among(moves: Array) -> Callable[[Ints], Mask]:
    return partial(np.isin, test_elements=moves)


def _has_verb(verb_of: Callable[[Ints], Ints], verb: int, moves: Ints) -> Mask:
    return np.equal(verb_of(moves), verb)


@lru_cache(maxsize=16)
def hints_of(engine: Engine[Any]) -> Hints:
    """The game's own hints, or the plain ones."""
    load = engine.variant.game.hints
    return (load() if load else PlainHints)(engine)

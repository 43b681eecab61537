"""What all checks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from timesim.engine.batch import Array, Mask, where
from timesim.lab.audit.evidence import USUAL, BotGames
from timesim.lab.audit.findings import WARNING, Finding, Judgement, Scale, worst_first
from timesim.lab.audit.ladder import Ladder
from timesim.lab.audit.usual_games import Measure
from timesim.lab.outline import Line, Panel, spaced
from timesim.lab.run.jobs import Job
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.parts import Part
from timesim.language import say, translated

if TYPE_CHECKING:
    from timesim.game import Game

Jobs = Iterator[tuple[str, Job]]


class Check(ABC):
    """One question about a game, answered from what one bot has played so far.

    Parameters
    ----------
    games, ladder
        That bot's games, and which bots there are.
    first
        For the second bot: the main bot's check, whose faults it tries again.
    """

    name: ClassVar[str]
    #: Both are `sayable`: its heading, and a few words for it inside a sentence.
    question: ClassVar[str]
    topic: ClassVar[str]
    #: By name, from where on a figure is a warning, and from where on it is broken.
    thresholds: ClassVar[dict[str, tuple[float, float]]] = {}
    #: Among broken checks, likely causes are told before likely symptoms.
    order: ClassVar[int] = 100
    #: Whether its findings are mended only all together.
    stand_together: ClassVar[bool] = False
    #: A `miss` below which a smaller change is the better fix.
    enough: ClassVar[float] = 0.75
    #: The `miss` of a subject that cannot be measured. That is seldom a cure.
    miss_if_absent: ClassVar[float] = inf
    #: What it wants to know of each usual game.
    measures: ClassVar[Sequence[type[Measure]]] = ()

    def __init__(self, games: BotGames, ladder: Ladder, first: "Check | None" = None) -> None:
        self.games, self.ladder, self.first = games, ladder, first
        self.evidence, self.engine, self.hints = games.evidence, games.engine, games.hints
        self.fair, self.unit = 1 / self.engine.players, vocabulary(self.engine).unit
        #: Why the main bot cannot be trusted, if any check has seen that it cannot.
        self.doubt = ""

    # What a check supplies. All of its words are in the spoken language.

    @abstractmethod
    def measure(self) -> list[Finding]:
        """What its own bot's games show. It is asked only once there are usual games."""

    @abstractmethod
    def method(self) -> str:
        """How it is found out, and where the thresholds lie."""

    @abstractmethod
    def panels(self) -> list[Panel]:
        """Its picture, if it has findings."""

    @abstractmethod
    def examples(self) -> "list[Game]":
        """Games that show its worst finding, each with a title."""

    def jobs(self) -> Jobs:
        """What it wants played next, beside the usual games."""
        yield from ()

    def wants_usual_games(self) -> bool:
        """Whether more of them could change its answer."""
        return any(finding.is_open for finding in self.own)

    def obstacle(self) -> str:
        """Why it cannot be made in this game, if it cannot."""
        return ""

    def sign_of_bad_play(self) -> str:
        """What it has seen that shows that its bot cannot play the game, if anything."""
        return ""

    def remarks(self) -> list[Line]:
        """What else its section says, after the worst finding."""
        return []

    def summary(self) -> str:
        """The claim of the whole check if all of its findings are fine. By default the worst's."""
        return ""

    def miss(self, subject: str) -> float:
        """How far a subject is from flawless, where 1 is a warning. A fix looks for the least."""
        own = (each for each in self.own if each.subject == subject or self.stand_together)
        return max((each.severity.estimate for each in own), default=self.miss_if_absent)

    # What follows from that.

    @property
    def heading(self) -> str:
        return translated(self.question)

    def why_not(self) -> str:
        """For a check without findings."""
        return spaced(say("Not checked."), self.obstacle() or say("It has no games."))

    @cached_property
    def own(self) -> list[Finding]:
        """Its own bot's findings, worst first."""
        return worst_first(self.measure()) if self.games.has(USUAL) and not self.obstacle() else []

    @cached_property
    def again(self) -> Self | None:
        """The same check by the second bot."""
        second = self.ladder.second
        return type(self)(second, self.ladder, self) if second and not self.first else None

    @cached_property
    def findings(self) -> list[Finding]:
        """Worst first, as they stand once the second bot is heard."""
        again = {each.key: each for each in self.again.own} if self.again else {}
        return worst_first(self._weighed(each, again.get(each.key)) for each in self.own)

    def _weighed(self, own: Finding, other: Finding | None) -> Finding:
        """A finding stands only if the better bot agrees. Where it does not, it has the say."""
        ladder, kept = self.ladder, replace(own, second=other)
        if own.bot is None:
            return own
        if other and ladder.second_is_better:
            better, settled = replace(other, second=own), other.level != "unknown"
            if self.doubt and settled and ladder.second_can_play:
                return better
            if self.doubt and not own.agrees(other):
                return self.unplayed(kept)
            if own.agrees(other) is False or (settled and not own.agrees(other)):
                return better
            is_sure = other.severity.low >= WARNING  # or it may just have too few games
            if (own.level, other.level) == ("broken", "warning") and is_sure:
                return better
        elif self.doubt:
            return self.unplayed(kept)
        if own.needs_second and not (other and other.level == "broken"):
            return replace(kept, judgement=own.judgement.at_most_warning())
        return kept

    def unplayed(self, finding: Finding) -> Finding:
        """The finding, where its figure may tell of the bots and not of the game."""
        claim = say("the bots play too poorly to judge {topic}", topic=translated(self.topic))
        unknown = Judgement("unknown", finding.severity)
        return replace(finding, judgement=unknown, claim=claim, unplayed=True)

    def reported(self) -> list[Finding]:
        """The findings for the audit's table: the worst of each subject."""
        worst = {each.subject: each for each in reversed(self.findings)}
        return [each for each in self.findings if worst[each.subject] is each]

    @property
    def answer(self) -> Finding:
        """The finding that speaks for the check."""
        worst = self.findings[0]
        return (
            replace(worst, claim=self.summary() or worst.claim) if worst.level == "fine" else worst
        )

    @property
    def speaker(self) -> Self:
        """The check of the bot that its answer rests on."""
        return self.again if self.again and self.answer.bot is self.again.games else self

    # What checks have at hand.

    @property
    def usual(self) -> Part:
        return self.games.usual

    def marks(self, name: str = "") -> tuple[float, float]:
        """The thresholds in force: its own, or those of that name."""
        warning, broken = self.evidence.asked["thresholds"][name or self.name]
        return warning, broken

    @property
    def edge(self) -> Scale:
        """For a gain in the win rate."""
        return Scale(0, *self.marks("seats"))

    def finding(self, subject: str = "", **fields: Any) -> Finding:
        fields.setdefault("bot", self.games)
        return Finding(check=self.name, subject=subject, **fields)

    def wanted(self, subject: str, facet: str = "") -> bool:
        """Whether to try it, or to go on trying. The second bot tries only the first's faults."""
        if self.evidence.aim not in (None, subject) or self.evidence.facet not in (None, facet):
            return False
        if self.first and not any(
            each.key[1:] == (subject, facet) and (each.is_fault or self.takes_over)
            for each in self.first.own
        ):
            return False
        return all(each.is_open for each in self.own if each.key[1:] == (subject, facet))

    @property
    def takes_over(self) -> bool:
        """Whether this is a second bot that has to find out all, as the first cannot play."""
        return bool(self.first and self.first.doubt and self.ladder.second_can_play)

    def game(self, part: Part, row: int, title: str) -> "Game":
        """A recorded game, to step through."""
        moves = part.script.part(range(row, row + 1)).moves
        game = self.evidence.match.replay(int(part.columns["deal"][row]), moves)
        game.title = title
        return game

    def typical(self, title: str, among: Mask | None = None, by: Array | None = None) -> "Game":
        """The usual game with the median margin, among some if there are any. None is a freak."""
        values = self.usual.basics()["margin"] if by is None else by
        rows = where(among) if among is not None and among.any() else np.arange(len(values))
        return self.game(self.usual, int(rows[values[rows].argsort()[len(rows) // 2]]), title)

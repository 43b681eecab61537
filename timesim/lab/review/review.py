"""The review of one game."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from timesim.bots.features import features_of
from timesim.bots.learned import Learned
from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Ints, joined
from timesim.engine.moment import Moment
from timesim.errors import InputError
from timesim.lab.outline import Line, Section, Statement
from timesim.lab.review.losses import Losses, losses
from timesim.lab.review.reasons import reason
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.progress import bar
from timesim.lab.studies import base
from timesim.language import numeral, say, say_number, speaking
from timesim.language.english import player_name, player_names
from timesim.language.phrases import Listing, verdict
from timesim.learn.cache import prepare
from timesim.play import whatif
from timesim.play.game import Game
from timesim.play.session import session

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: By the least loss, as a share of how far a final lead is usually off at the start.
GRADES = {"blunder": 0.5, "mistake": 0.25, "inaccuracy": 0.1}
#: The least swing of a win chance that makes a turning point, and the chance that decides a game.
TURNING, DECIDED = 0.1, 0.8
_MOST_TOLD = 3


@dataclass(frozen=True)
class Remark:
    """A sentence on one move, which counts from 1."""

    number: int
    player: str
    text: str


class Review(base.Study):
    """The outcome of `Game.review`.

    Examples
    --------
    >>> review = game.review(seed=1)
    >>> review.table.query("grade == 'blunder'")
    >>> review.chances.plot()
    """

    kind = "review"

    def __init__(
        self,
        match: Match,
        past: list[Moment],
        chances: Array,
        played: Ints,
        lost: Losses,
    ) -> None:
        self._match, self._past, self._lost = match, past, lost
        self._chances = chances  # [position, player]
        self._played = played
        self._ends_turn = features_of(match.engine).is_last_word(played)  # [decision]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each decision: `player`, `move`, `better`, `loss`, `chance_loss` and `grade`.

        `loss` is of the final lead. `better` is the move itself where none better was found.
        """
        moments, lost = self._past[1:], self._lost
        columns = {
            "player": [moment.player for moment in moments],
            "move": [moment.move for moment in moments],
            "better": [self.engine.write(move) for move in lost.better.tolist()],
            "loss": lost.lead,
            "chance_loss": lost.chance,
            "grade": self._grades(),
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(self._past), name="number"))

    @property
    def chances(self) -> pd.DataFrame:
        """Each player's chance to win, at the start and after each move."""
        names = player_names(self.engine.players)
        return pd.DataFrame(self._chances, columns=names).rename_axis("number")

    @property
    def turning_points(self) -> list[Remark]:
        """The moves that swung the chances most, in order: `number`, `player` and `text`."""
        with speaking(self._language):
            return self._turning_points()

    @property
    def costliest(self) -> list[Remark]:
        """Each player's costliest moves, with a better one and the reason, the worst first."""
        with speaking(self._language):
            return self._costliest()

    def _grades(self) -> list[str]:
        return [
            next(
                (grade for grade, least in GRADES.items() if loss >= least),
                "good" if lost else "best",
            )
            for loss, lost in zip(
                self._lost.gravity, self._lost.better != self._played, strict=True
            )
        ]

    def _in_words(self, number: int, move: str) -> str:
        return whatif.in_words(self._past[number - 1], move)

    def _turning_points(self) -> list[Remark]:
        # Chances are compared where the turn passes, since in mid-turn they favour what the mover
        # knows. The last position only confirms what they, being estimates, did not quite know.
        chances, past = self._chances, self._past
        passes = [n for n in range(1, len(past) - 1) if past[n].player != past[n + 1].player]
        turns = list(pairwise([0, *passes, *[len(past) - 1] * (not past[-1].over)]))
        turns.sort(key=lambda turn: -(chances[turn[1]] - chances[turn[0]]).max())
        remarks = []
        for before, after in sorted(turns[:_MOST_TOLD]):
            seat = int((chances[after] - chances[before]).argmax())
            if chances[after, seat] - chances[before, seat] < TURNING:
                continue
            # Of the turn's moves, the one that did most. Merely ending the turn comes last.
            swings = np.diff(chances[before : after + 1, seat]) - self._ends_turn[before:after]
            number = before + 1 + int(swings.argmax())
            text = say(
                "Move {n}: {deed} The chance of {who} rises from {before} to {after} in 100.",
                n=number,
                deed=past[number].account[0].text,
                who=player_name(seat),
                before=round(100 * chances[before, seat]),
                after=round(100 * chances[after, seat]),
            )
            remarks.append(Remark(number, player_name(seat), text))
        return remarks

    def _costliest(self) -> list[Remark]:
        table = self.table
        faults = table[table.grade.isin(list(GRADES))].sort_values("loss", ascending=False)
        told = faults.groupby("player").head(_MOST_TOLD)
        return [self._on_a_fault(int(number)) for number in told.index]

    def _on_a_fault(self, number: int) -> Remark:
        before, moment = self._past[number - 1 : number + 1]
        better = self.engine.write(int(self._lost.better[number - 1]))
        lead, chance = self._lost.lead[number - 1], self._lost.chance[number - 1]
        in_points = lead >= 0.05 or not chance  # a move can cost the win, and no points
        text = say(
            "Move {n} cost {who} about {loss} {unit}. Played: {move} Better: {better} {reason}",
            n=number,
            who=moment.player,
            loss=numeral(lead, ",.1f") if in_points else round(100 * chance),
            unit=self.words.unit if in_points else say("chances in 100"),
            move=self._in_words(number, moment.move),
            better=self._in_words(number, better),
            reason=reason(before, moment.move, better, self._match.bots[0]),
        )
        return Remark(number, moment.player, text)

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [(self._match, Part.of(self._match.engine, self._past[-1].state, ONLY))]

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui import review_figure

        return review_figure.draw(self, kind, list(GRADES)[:2])

    def question(self) -> str:
        return say("Where was this game won and lost?")

    def basis(self) -> str:
        return say(
            "Judged by the learned bot, from what each player could see (seed {seed}).",
            seed=self._match.seed,
        )

    def _outcome(self) -> Statement:
        end, seat = self._past[-1], int(self._chances[-1].argmax())
        if end.over:
            answer = f"{verdict(end.snapshot()['winners'])}."
        else:
            best = round(100 * self._chances[-1, seat])
            answer = say(
                "{who} stands best, with {n} chances in 100.", who=player_name(seat), n=best
            )
        open_until = int(np.flatnonzero([True, *(self._chances[:, seat] < DECIDED)])[-1])
        if open_until >= len(self._past) - end.over:
            return Statement(answer, say("The game was open to the last move."))
        detail = say(
            "From move {n} of {moves} on, their chance stayed above {decided} in 100.",
            n=open_until,
            moves=len(self._past) - 1,
            decided=round(100 * DECIDED),
        )
        return Statement(answer, detail)

    def sentences(self) -> list[Line]:
        table, names = self.table, player_names(self.engine.players)
        faults = table[table.grade.isin(list(GRADES))]
        if faults.empty:
            return [self._outcome(), say("No move was clearly worse than another that was tried.")]
        parts = [
            say_number(
                "{who} about {loss} in {n} move",
                "{who} about {loss} in {n} moves",
                len(own),
                who=name,
                loss=numeral(own.loss.sum(), ",.0f"),
            )
            for name in names
            if len(own := faults[faults.player == name])
        ]
        given = say("Given away, in {unit}: {parts}.", unit=self.words.unit, parts=Listing(parts))
        return [
            self._outcome(),
            given,
            self._on_a_fault(int(faults.loss.nlargest(1).index[0])).text,
        ]

    def sections(self) -> list[Section]:
        costliest, turning = self._costliest(), [each.text for each in self._turning_points()]
        sections = [Section(say("Turning points"), turning)] * bool(turning)
        for name in player_names(self.engine.players):
            if lines := [remark.text for remark in costliest if remark.player == name]:
                sections.append(Section(say("The costliest moves of {who}", who=name), lines))
        return sections


def review(game: Game, seed: int | None = None, progress: bool | None = None) -> Review:
    """Review a game up to its present position."""
    past, engine = list(session(game).history.past), session(game).engine
    seed, bot = chance.choose_seed(seed), Learned()
    if len(past) < 2:
        raise InputError(say("No move has been played yet, so there is nothing to review."))
    if bot.weights_for(engine.variant).judge.is_blank:  # a game that ships no weights
        prepare([bot], engine, progress=progress)
    judge, positions = bot.judge(engine), joined([moment.state for moment in past])
    played = np.array([engine.read(a.state, b.move) for a, b in pairwise(past)])
    with bar(len(played), progress, unit="moves") as advance:
        lost = losses(judge, positions, played, seed, advance)
    match = Match(engine, (bot,) * engine.players, seed)
    found = Review(match, past, judge.chances(positions).T, played, lost)
    found.language = game.language
    return found

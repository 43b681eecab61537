"""Activities with a board: predict and then try, or just play."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import Field

from timesim.classroom import deals
from timesim.classroom.lessons.activity import Activity, Desk, content
from timesim.classroom.lessons.questions import Choice
from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.language import say
from timesim.play.game import Game
from timesim.play.puzzle import Goal
from timesim.play.scenario import puzzle_files
from timesim.play.session import session

#: The requests that would throw away a lesson's position, or lead away from it.
WITHOUT = frozenset({"new_game", "seat", "shared_screen", "name", "chances", "review", "language"})


class AtBoard(Activity):
    """Its board starts from `scenario`, or from the built-in `puzzle` of that name."""

    scenario: str = ""
    puzzle: str = ""
    bots: dict[str, str] = Field(default_factory=dict)

    @property
    def start(self) -> str:
        """The scenario's text."""
        return puzzle_files()[self.puzzle].read_text("utf-8") if self.puzzle else self.scenario

    def new_game(self) -> Game:
        source = self.start
        return deals.deal(source) if deals.fixes_the_cards(source) else deals.deal_afresh(source)

    @property
    def without(self) -> frozenset[str]:
        """The requests that its board lacks."""
        return WITHOUT

    def locked(self, desk: Desk) -> bool:
        """Whether the board takes no moves yet."""
        return False

    @abstractmethod
    def reached(self, game: Game) -> bool:
        """Whether the pupil has done on the board what was to be done."""

    def notice(self, desk: Desk) -> None:
        """Call it after each change to the game."""
        if desk.game and self.reached(desk.game):
            desk.keep(done=True)
        desk.changed()

    def finished(self, answer: Json) -> bool:
        return bool(answer.get("done"))


class Play(AtBoard):
    """A puzzle to solve, or a game to play to its end."""

    kind: Literal["play"] = "play"

    def reached(self, game: Game) -> bool:
        return puzzle.solved if (puzzle := game.puzzle) else game.over

    @property
    def title(self) -> str:
        return content(deals.deal(self.start).title) or say("A game against the computer")

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        bars = [{"label": say("finished"), "count": sum(map(self.finished, answers))}]
        return [{"question": self.title, "bars": bars}]


class Predict(AtBoard, Choice):
    """The board waits for a prediction. After `moves`, it `shows` the answer."""

    kind: Literal["predict"] = "predict"
    task: str
    moves: tuple[str, ...]
    shows: Goal
    #: The snapshot keys in which the pupil's try must agree with `moves`, in whatever order.
    same: tuple[str, ...]

    @property
    def without(self) -> frozenset[str]:
        return WITHOUT | {"hint"}  # a bot would suggest another move than the task

    def locked(self, desk: Desk) -> bool:
        return self.chosen(desk.answer) is None

    def reached(self, game: Game) -> bool:
        past = session(game).history.past
        if len(past) <= len(self.moves) or not self.shows.met(tried := past[len(self.moves)]):
            return False
        rehearsal = past[0]
        for move in self.moves:
            rehearsal = rehearsal.after(move)
        return self._pieces(tried) == self._pieces(rehearsal)

    def _pieces(self, moment: Moment) -> list[str]:
        snapshot = moment.snapshot()
        return sorted(_leaves([snapshot[key] for key in self.same]))

    def view(self, desk: Desk) -> Json:
        return {**super().view(desk), "locked": self.locked(desk)}

    def status(self, desk: Desk) -> list[str]:
        assert desk.game
        if self.locked(desk):
            return ["", say("The board wakes up when you have chosen.")]
        if len(desk.game.moves) < len(self.moves):
            return [say("Now try it."), content(self.task)]
        if not self.reached(desk.game):
            return [say("That went another way. Press « and start again."), content(self.task)]
        return super().status(desk)


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield str(value)

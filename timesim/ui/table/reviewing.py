"""The review of a game on its board, and going back to try one of its moves again."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say
from timesim.play.game import Game
from timesim.ui.table import advice
from timesim.ui.table.request import Request

if TYPE_CHECKING:
    from timesim.ui.table.viewer import Viewer


@dataclass(frozen=True)
class Reviewed:
    """The line of a viewer's last review: its nodes, and by place the better move there."""

    path: list[int]
    better: dict[int, str]
    #: The language and the names that it was told with.
    wording: object


def review(request: Request) -> None:
    """Of the whole branch. It names better moves, and so tells what each player held."""
    viewer, history = request.viewer, request.session.history
    path, game = list(history.path), request.game.copy()
    if len(path) == 1:
        raise InputError(say("There is no move to review yet."))
    if viewer.has_secrets and not history.nodes[path[-1]].moment.over:
        if viewer.seats is not None:
            raise InputError(say("A review would give hidden cards away. Ask after the game."))
        request.ask(say("A review gives hidden cards away."), show=say("Review anyway"))
    game.go_to(len(path) - 1)
    game.language, wording = viewer.language, _wording(viewer)

    def finish(found: tuple[Json, dict[int, str]]) -> None:
        viewer.reviewed = Reviewed(path, found[1], wording)
        request.table.changed()
        request.reply("review", **found[0])

    request.reply("reviewing")
    request.later(partial(_review, game, set(request.table.bots)), finish, lasting=True)


def _review(game: Game, bots: set[str]) -> tuple[Json, dict[int, str]]:
    from timesim.lab.review.review import review  # loads pandas

    found = review(game, seed=0, progress=False)
    costliest = sorted(found.costliest, key=lambda each: each.player in bots)  # people's first
    listed = {each.text for each in (*costliest, *found.turning_points)}
    turning, costly = (
        [{"number": int(each.number), "player": each.player, "text": each.text} for each in remarks]
        for remarks in (found.turning_points, costliest)
    )
    content = {
        "lines": [line for line in found.verdict.splitlines() if line not in listed],
        "chances": found.chances.to_numpy().round(3).tolist(),
        "turning": turning,
        "costly": costly,
    }
    better = {each.number - 1: found.table.loc[each.number, "better"] for each in found.costliest}
    return content, {
        place: move for place, move in better.items() if isinstance(move, str) and move
    }


def revisit(request: Request) -> None:
    """Go to a place of the reviewed line, whatever was tried since, and show the better move."""
    place, history = request.field("move", int), request.session.history
    reviewed = request.viewer.reviewed
    if reviewed is None or reviewed.path[-1] not in history.nodes:
        raise InputError(say("The line that was reviewed has been deleted."))
    puzzle = history.starts[reviewed.path[0]].puzzle
    place = max((puzzle.begins or 0) if puzzle else 0, min(place, len(reviewed.path) - 1))
    history.stand_at(reviewed.path[place], reviewed.path[-1])
    request.session.changed()
    if place in reviewed.better and not request.viewer.idle:
        advice.give_hint(request, reviewed.better[place], "review")


def standing(viewer: "Viewer") -> Json | None:
    """Of its last review, if that is still of this game and in these words.

    `place` is where the present position lies on the reviewed line, if it does.
    """
    reviewed, history = viewer.reviewed, viewer.table.session.history
    if (
        not reviewed
        or reviewed.path[0] != history.path[0]
        or reviewed.path[-1] not in history.nodes
    ):
        return None
    if reviewed.wording != _wording(viewer):
        return None
    on_it = history.path[history.cursor] in reviewed.path
    return {"place": history.cursor if on_it else None, "whole": history.path == reviewed.path}


def _wording(viewer: "Viewer") -> object:
    return viewer.language, dict(viewer.names())

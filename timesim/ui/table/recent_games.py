"""What a board shows of the games that are saved by themselves, and the requests about them."""

from pathlib import Path

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, translated
from timesim.play import autosave, scenario
from timesim.ui.table.files import take_in
from timesim.ui.table.request import Request
from timesim.ui.table.table import Table

LISTED = 8  # at first


def notes(table: Table) -> Json:
    """A frame's offers to continue a game, and the reason if this one cannot be saved."""
    kept = table.autosave
    return {
        "saved": bool(kept and kept.holds_the_game),
        "offers": [
            {
                "file": each.path.name,
                "text": say(
                    "Continue your game of {time}, move {n}", time=each.when(), n=each.moves
                ),
            }
            for each in (kept.offers if kept else ())
        ],
        "notice": kept and kept.problem,
    }


def recent(request: Request) -> None:
    """The latest `most` games, but for this board's own."""
    own = request.table.autosave.paths if request.table.autosave else []
    most = max(request.field("most", int, LISTED), 1)
    games = [
        {
            "file": entry.path.name,
            "title": translated(entry.title, "content"),
            "text": say("{time}, move {n}", time=entry.when(), n=entry.moves),
        }
        for entry in autosave.latest(request.game.name, most + len(own) + 1)
        if entry.path not in own
    ]
    request.reply("recent", games=games[:most], more=len(games) > most)


def _chosen(request: Request) -> Path:
    """A page names a file only to choose among those that were saved by themselves."""
    if path := autosave.find(request.game.name, request.field("file", str)):
        return path
    raise InputError(say("That game is no longer kept."))


def resume(request: Request) -> None:
    game, table = scenario.load(_chosen(request)), request.table
    table.first_time = False
    take_in(request, game)


def discard(request: Request) -> None:
    path = _chosen(request)
    request.ask(say("That saved game will be gone for good."), delete=say("Delete"))
    path.unlink(missing_ok=True)
    if request.table.autosave:
        request.table.autosave.look_for_later_games()
    request.table.changed()


def dismiss(request: Request) -> None:
    what, table = request.field("what", str), request.table
    if what == "teaching":
        table.first_time = False
        autosave.note_taught(request.game.name)
    elif table.autosave and what == "offer":
        if request.viewer.withheld & request.viewer.plays:
            request.ask(say("That shows cards which your saved game hides."), show=say("Show them"))
        table.autosave.close_offers()
    elif table.autosave and what == "notice":
        table.autosave.problem = ""
    request.session.changed()

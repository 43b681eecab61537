"""What a board shows of the games that are saved by themselves, and the requests about them."""

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say
from timesim.play import autosave
from timesim.ui.table.files import take_in
from timesim.ui.table.request import Request
from timesim.ui.table.table import Table

MOST_LISTED = 8


def notes(table: Table) -> Json:
    """A frame's offer to continue a game, and its notice that this one cannot be saved."""
    kept = table.autosave
    offer = kept and kept.offer
    return {
        "saved": bool(kept and kept.holds_the_game),
        "offer": offer
        and {
            "file": offer.path.name,
            "text": say("Continue your game of {time}, move {n}", time=offer.when(), n=offer.moves),
        },
        "notice": kept
        and kept.problem
        and say(
            "This game cannot be saved by itself, so save it before you leave. {cause}",
            cause=kept.problem,
        ),
    }


def recent(request: Request) -> None:
    own = request.table.autosave
    games = [
        {
            "file": entry.path.name,
            "title": entry.title,
            "text": say("{time}, move {n}", time=entry.when(), n=entry.moves),
        }
        for entry in autosave.latest(request.game.name, MOST_LISTED + 1)
        if own and entry.path != own.path
    ]
    request.reply("recent", games=games[:MOST_LISTED], kept=autosave.KEPT)


def resume(request: Request) -> None:
    """A page names a file only to choose among those that were saved by themselves."""
    name = request.field("file", str)
    entries = autosave.latest(request.game.name, autosave.KEPT)
    entry = next((entry for entry in entries if entry.path.name == name), None)
    if entry is None:
        raise InputError(say("That game is no longer kept."))
    request.table.first_time = False
    take_in(request, entry.load())


def dismiss(request: Request) -> None:
    what, table = request.field("what", str), request.table
    if what == "teaching":
        table.first_time = False
        autosave.note_taught(request.game.name)
    elif table.autosave and what == "offer":
        table.autosave.offer = None
    elif table.autosave and what == "notice":
        table.autosave.problem = ""
    table.changed()

"""Every type of request that a page can send, with what it takes and what handles it."""

from collections.abc import Callable
from typing import NamedTuple

from timesim.errors import InputError, shown
from timesim.language import say
from timesim.ui.table import advice, files, playing, recent_games, reviewing, seating, tools
from timesim.ui.table.request import Request, Right


class Kind(NamedTuple):
    handle: Callable[[Request], None]
    right: Right
    #: Whether it means the same on any position, and so may come from one that has passed.
    timeless: bool = False


KINDS = {
    "hello": Kind(seating.hello, Right.WATCH, timeless=True),
    "language": Kind(seating.language, Right.WATCH, timeless=True),
    "explain": Kind(advice.explain, Right.WATCH),
    "play": Kind(playing.play, Right.PLAY),
    "bot": Kind(playing.bot, Right.PLAY),
    "undo": Kind(playing.undo, Right.PLAY),
    "consent": Kind(playing.consent, Right.PLAY),
    "reveal": Kind(seating.reveal, Right.PLAY),
    "foresee": Kind(advice.foresee, Right.PLAY),
    "hint": Kind(advice.hint, Right.PLAY),
    "chances": Kind(advice.chances, Right.PLAY),
    "review": Kind(reviewing.review, Right.PLAY, timeless=True),
    "revisit": Kind(reviewing.revisit, Right.HISTORY, timeless=True),
    "redo": Kind(playing.redo, Right.HISTORY),
    "go_to": Kind(playing.go_to, Right.HISTORY, timeless=True),
    "restart": Kind(playing.restart, Right.HISTORY),
    "new_game": Kind(playing.new_game, Right.HOST),
    "seat": Kind(seating.seat, Right.HOST, timeless=True),
    "name": Kind(seating.name, Right.HOST, timeless=True),
    "shared_screen": Kind(seating.shared_screen, Right.HOST, timeless=True),
    "recent": Kind(recent_games.recent, Right.KEEP, timeless=True),
    "resume": Kind(recent_games.resume, Right.KEEP, timeless=True),
    "discard": Kind(recent_games.discard, Right.KEEP, timeless=True),
    "dismiss": Kind(recent_games.dismiss, Right.KEEP, timeless=True),
    "export": Kind(files.export, Right.FILES, timeless=True),
    "open": Kind(files.open_file, Right.FILES, timeless=True),
    "switch": Kind(tools.switch, Right.TOOLS),
    "rename": Kind(tools.rename, Right.TOOLS),
    "delete": Kind(tools.delete, Right.TOOLS),
    "caption": Kind(tools.caption, Right.TOOLS),
    "compare": Kind(tools.compare, Right.TOOLS),
    "rule": Kind(tools.rule, Right.TOOLS, timeless=True),
    "check": Kind(tools.check, Right.TOOLS, timeless=True),
    "glossary": Kind(tools.glossary, Right.TOOLS, timeless=True),
    "sandbox": Kind(tools.sandbox, Right.SANDBOX),
    "edit": Kind(tools.edit, Right.SANDBOX),
    "paint": Kind(tools.edit, Right.SANDBOX),
    "set": Kind(tools.set_up, Right.SANDBOX),
    "play_on": Kind(tools.play_on, Right.SANDBOX),
}
#: With the first of these, a game is somebody's own and worth saving. Looking around is not.
_CHANGES = frozenset(
    {"play", "new_game", "seat", "name", "shared_screen", "resume", "open", "rename", "delete"}
    | {"caption", "rule", "edit", "paint", "set", "play_on"}
)


def handle(request: Request) -> None:
    table, revision = request.table, request.content.get("revision")
    if (kind := KINDS.get(request.type)) is None:
        raise InputError(f"{shown(request.content.get('type'))} is no request.")
    current = isinstance(revision, int) and table.since <= revision <= table.revision
    if not current and not kind.timeless:
        return  # a double click, or a click on a position that has passed
    if request.type not in request.viewer.may():
        raise InputError(say("That cannot be done on this board."))
    if table.paused and kind.right != Right.WATCH and request.type not in ("bot", "foresee"):
        raise InputError(say("The game is paused."))
    if table.autosave and request.type in _CHANGES:
        table.autosave.begun = True
    kind.handle(request)

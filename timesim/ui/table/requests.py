"""Every type of request that a page can send, with what it takes and what handles it."""

from collections.abc import Callable
from typing import NamedTuple

from timesim.errors import InputError, shown
from timesim.language import say
from timesim.ui.table import advice, files, playing, recent_games, reviewing, seating, tools
from timesim.ui.table.request import Permission, Request


class Kind(NamedTuple):
    handle: Callable[[Request], None]
    right: Permission
    #: Whether it means the same on any position, and so may come from one that has passed.
    timeless: bool = False


KINDS = {
    "hello": Kind(seating.hello, Permission.WATCH, timeless=True),
    "language": Kind(seating.language, Permission.WATCH, timeless=True),
    "explain": Kind(advice.explain, Permission.WATCH),
    "play": Kind(playing.play, Permission.PLAY),
    "bot": Kind(playing.bot, Permission.PLAY),
    "undo": Kind(playing.undo, Permission.PLAY),
    "consent": Kind(playing.consent, Permission.PLAY),
    "reveal": Kind(seating.reveal, Permission.PLAY),
    "foresee": Kind(advice.foresee, Permission.PLAY),
    "hint": Kind(advice.hint, Permission.PLAY),
    "chances": Kind(advice.chances, Permission.PLAY),
    "review": Kind(reviewing.review, Permission.PLAY, timeless=True),
    "revisit": Kind(reviewing.revisit, Permission.HISTORY, timeless=True),
    "redo": Kind(playing.redo, Permission.HISTORY),
    "go_to": Kind(playing.go_to, Permission.HISTORY, timeless=True),
    "restart": Kind(playing.restart, Permission.HISTORY),
    "new_game": Kind(playing.new_game, Permission.HOST),
    "seat": Kind(seating.seat, Permission.HOST, timeless=True),
    "name": Kind(seating.name, Permission.HOST, timeless=True),
    "shared_screen": Kind(seating.shared_screen, Permission.HOST, timeless=True),
    "recent": Kind(recent_games.recent, Permission.KEEP, timeless=True),
    "resume": Kind(recent_games.resume, Permission.KEEP, timeless=True),
    "discard": Kind(recent_games.discard, Permission.KEEP, timeless=True),
    "dismiss": Kind(recent_games.dismiss, Permission.KEEP, timeless=True),
    "export": Kind(files.export, Permission.FILES, timeless=True),
    "open": Kind(files.open_file, Permission.FILES, timeless=True),
    "switch": Kind(tools.switch, Permission.TOOLS),
    "rename": Kind(tools.rename, Permission.TOOLS),
    "delete": Kind(tools.delete, Permission.TOOLS),
    "caption": Kind(tools.caption, Permission.TOOLS),
    "compare": Kind(tools.compare, Permission.TOOLS),
    "rule": Kind(tools.rule, Permission.TOOLS, timeless=True),
    "check": Kind(tools.check, Permission.TOOLS, timeless=True),
    "glossary": Kind(tools.glossary, Permission.TOOLS, timeless=True),
    "sandbox": Kind(tools.sandbox, Permission.SANDBOX),
    "edit": Kind(tools.edit, Permission.SANDBOX),
    "paint": Kind(tools.edit, Permission.SANDBOX),
    "set": Kind(tools.set_up, Permission.SANDBOX),
    "play_on": Kind(tools.play_on, Permission.SANDBOX),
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
    if table.paused and kind.right != Permission.WATCH and request.type not in ("bot", "foresee"):
        raise InputError(say("The game is paused."))
    if table.autosave and request.type in _CHANGES:
        table.autosave.begun = True
    kind.handle(request)

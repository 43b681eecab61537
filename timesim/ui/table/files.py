"""Requests that take a game away as a file, or bring one in."""

import re

from timesim.errors import InputError, choose, located
from timesim.formats.decoding import decode
from timesim.formats.files import MAX_FILE_BYTES
from timesim.language import say
from timesim.play import scenario, writing
from timesim.play.game import Game
from timesim.play.history import branch_title
from timesim.play.script import Script
from timesim.play.session import session
from timesim.ui.table import secrets, tools
from timesim.ui.table.request import Request

_FORMATS = ("toml", "py", "svg", "png", "pdf", "html")


def export(request: Request) -> None:
    """A saved game is whole, and is never shown. Pictures and replays keep the viewer's secrets."""
    game, kind = request.game, choose("format", request.field("format", str), _FORMATS)
    if kind == "toml":
        data = _saved(request).encode()
    elif kind == "py":
        if request.viewer.has_secrets:
            request.ask(say("The program gives hidden cards away."), show=say("Show it"))
        data = game.to_python().encode(errors="replace")
    else:
        data = _picture(secrets.seen_game(game, request.viewer.sees), kind)
    stem = re.sub(r"\W+", "-", game.title.lower())[:60].strip("-") or game.name
    request.reply("file", data, name=f"{stem}.{kind}")


def _saved(request: Request) -> str:
    try:
        return request.game.to_scenario()
    except InputError:
        history = request.session.history
        own = [name for name in history.tips if history.root(name) == history.path[0]]
        text = writing.script(history.part(own)).text()
    request.ask(say("One file cannot hold all games of this board."), one=say("Save this game"))
    return text


def _picture(game: Game, kind: str) -> bytes:
    from timesim.ui import figures, replay, style  # loads matplotlib

    if kind == "html":
        return replay.page(game).encode(errors="replace")
    return style.image(figures.draw(game, "worksheet" if kind == "pdf" else "position"), kind)


def open_file(request: Request) -> None:
    name = request.field("name", str)
    data = bytes(request.buffers[0]) if request.buffers else b""
    with located(f"{name}: "):
        if len(data) > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES >> 20
            raise InputError(say("is larger than the limit of {n} MB.", n=limit))
        outcome = scenario.play_script(Script.parse(decode(data)), {})
        if outcome.refusal:
            raise InputError(str(outcome.refusal))
        take_in(request, outcome.game)


def take_in(request: Request, other: Game) -> None:
    """Go on with another game, with its branches, bots and names. Nothing of this one is lost."""
    own, theirs = request.session, session(other)
    if other.name != request.game.name:
        raise InputError(say("That is a game of {title}.", title=theirs.engine.title))
    own.history.adopt(theirs.history, lambda name: say("{name} (earlier)", name=branch_title(name)))
    if request.table.autosave:
        request.table.autosave.close_offers()
    if theirs.put_aside:
        own.put_aside = theirs.put_aside
    own.changed()
    viewer, left_open = request.viewer, theirs.put_aside and theirs.put_aside.open
    if left_open and "sandbox" in viewer.may() and not viewer.has_secrets:
        tools.open_sandbox(request, fresh=False)

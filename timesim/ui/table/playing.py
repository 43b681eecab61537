"""Requests that make a move, take one back, or begin again."""

from dataclasses import replace

from timesim.engine import chance
from timesim.engine.variant import Variant
from timesim.errors import InputError
from timesim.language import say
from timesim.language.english import player_name
from timesim.play.history import Start
from timesim.ui.table.request import Request
from timesim.ui.table.table import UndoRequest


def needs_the_turn(request: Request) -> None:
    """Raise `InputError` unless a person decides now, at this very viewer."""
    now = request.session.history.now
    if request.session.sandbox:
        raise InputError(say("Close the sandbox first, or play on from it."))
    if request.table.bot_to_move() is not None:
        raise InputError(say("It is a bot's turn."))
    if not now.over and now.decider not in request.viewer.plays:
        raise InputError(say("Waiting for {who}.", who=player_name(now.decider)))
    if request.viewer.veiled or now.decider in request.viewer.withheld:
        raise InputError(say("Show your cards first."))


def play(request: Request) -> None:
    needs_the_turn(request)
    request.table.play(request.field("move", str))


def bot(request: Request) -> None:
    request.table.move_bot(request.attempt)


def undo(request: Request) -> None:
    """Back to this viewer's last decision. Other people at the table must agree."""
    table, viewer, history = request.table, request.viewer, request.session.history
    place, others = table.place_to_undo(viewer.plays), table.people - viewer.plays
    if viewer.in_sandbox:
        request.game.sandbox().undo()
    elif others:
        if place is not None and table.wish is None:
            table.wish = UndoRequest(
                history.nodes[history.path[place]].moment.decider, place, others
            )
            table.changed()
    elif place is not None:
        request.game.go_to(place)
    elif history.left is not None and (viewer.plays or history.cursor == history.floor):
        history.stand_at(*history.left)
        request.session.changed()
    else:
        request.game.undo()


def consent(request: Request) -> None:
    """One no ends the wish, and so the one who has made it can withdraw it."""
    table, wish = request.table, request.table.wish
    if wish is None:
        return
    awaited = wish.awaited - request.viewer.plays
    if request.field("yes", bool) and not awaited:
        request.game.go_to(wish.place)
    else:
        table.wish = replace(wish, awaited=awaited) if request.field("yes", bool) else None
        table.changed()


def redo(request: Request) -> None:
    place = request.table.place_to_redo(request.viewer.plays)
    if place is None:
        request.game.redo()
    else:
        request.game.go_to(place)


def go_to(request: Request) -> None:
    request.game.go_to(request.field("move", int))


def restart(request: Request) -> None:
    request.game.go_to(request.session.history.floor)


def new_game(request: Request) -> None:
    """A fresh deal under the same rules, on a branch of its own. A puzzle's rules are not kept."""
    history, old = request.session.history, request.session.engine.variant
    rules = {} if history.start.puzzle else old.rules.written()
    engine = Variant.read(old.game, request.field("players", int), rules).engine()
    # The seed is no name for it: whoever knows that knows every card.
    name = say("game {n}", n=len(history.starts) + 1)
    seats = replace(history.seats, former_bots=())
    history.plant(Start(engine, chance.choose_seed(None)), name, seats)
    request.session.changed()

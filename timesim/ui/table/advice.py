"""Requests that change nothing: previews, hints, explanations and win chances."""

from dataclasses import asdict
from functools import partial

from timesim import bots
from timesim.engine import workshop
from timesim.engine.contract import Json
from timesim.errors import IllegalMove, InputError, choose
from timesim.language import say
from timesim.play import whatif
from timesim.ui.table import opponents, secrets
from timesim.ui.table.playing import needs_the_turn
from timesim.ui.table.request import Request


def foresee(request: Request) -> None:
    move = request.field("move", str)
    try:
        needs_the_turn(request)
        request.reply("foresight", **_foresight(request, move))
    except (IllegalMove, InputError) as refusal:
        request.reply("foresight", move=move, refusal=request.told(refusal), steps=[])


def _foresight(request: Request, move: str) -> Json:
    now = request.session.history.now
    found = whatif.foresight(now if now.over else secrets.guessed(now), move)
    return {
        "move": move,
        "steps": [asdict(step) for step in found.account],
        "view": secrets.outcome(found.end),
        "summary": found.summary,
    }


def hint(request: Request) -> None:
    needs_the_turn(request)
    bot, history = request.field("bot", str, opponents.ADVISER), request.session.history
    choose("bot", bot, opponents.offered(request.game.name))
    now = history.now

    def finish(move: str) -> None:
        needs_the_turn(request)  # the seat may have changed hands meanwhile
        give_hint(request, move, bot)

    request.later(partial(opponents.choose, now.engine, now.state, bot, history.cursor), finish)


def give_hint(request: Request, move: str, bot: str) -> None:
    """Show this legal move as advice."""
    words = whatif.in_words(request.session.history.now, move)
    request.reply("hint", **_foresight(request, move), bot=bot, words=words)


def explain(request: Request) -> None:
    subject, history = request.field("subject", str), request.session.history
    past = [request.viewer.seen(moment) for moment in history.past]
    steps = workshop.explain(past, subject)
    request.reply("explanation", subject=subject, steps=[asdict(step) for step in steps])


def chances(request: Request) -> None:
    """They are worked out from what the decider knows, and so are only for those who know it."""
    history = request.session.history
    now, decisions = history.now, history.cursor
    if request.viewer.in_sandbox:
        now, decisions = request.game.sandbox().as_start().moment(), 0
    elif now.decider not in request.viewer.sees:
        raise InputError(say("Win chances would give hidden cards away. Ask on your own turn."))
    reply = partial(request.reply, "chances", revision=request.table.revision)
    reply(shares=None)
    work = partial(bots.chances, now.engine, now.state, decisions)
    request.later(work, lambda shares: reply(shares=[float(share) for share in shares]))

"""All that a board shows at one moment, as plain data, in the spoken language."""

from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import islice

from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.language import LANGUAGES, say, spoken, translated
from timesim.language.phrases import verdict
from timesim.play import puzzle
from timesim.play.game import Game
from timesim.play.history import Node
from timesim.play.session import session

LOG_LENGTH = 200  # moves; each frame carries its log, so that any new view is complete
MOST_BRANCHES = 200  # the latest, if a program has made more


def entry(number: int, moment: Moment) -> Json:
    """A move's line in the log."""
    text = " ".join(map(str, moment.account))
    return {"number": number, "player": moment.player, "move": moment.move, "text": text}


def position(node: Node) -> Json:
    """The part of a frame that depends on the position alone."""
    view = node.moment.view()
    over = (
        say("The game is over: {verdict}.", verdict=verdict(view["winners"]))
        if view["over"]
        else ""
    )
    return {
        "view": view,
        "status": over,
        "prompt": node.moment.prompt,
        "steps": [asdict(step) for step in node.moment.account],
        "caption": translated(node.caption, "content"),
    }


def heading(game: Game) -> Json:
    return {
        "heading": session(game).engine.title,
        "title": session(game).heading,
        "language": spoken(),
        "length": len(session(game).history.path) - 1,
    }


def frame(
    game: Game, seen: Callable[[Moment], Moment] = lambda moment: moment, sandbox: bool = True
) -> Json:
    """`seen` covers a moment's secrets. `sandbox` shows an open one in place of the game."""
    own, history = session(game), session(game).history
    numbers = range(max(history.cursor - LOG_LENGTH, 0) + 1, history.cursor + 1)
    latest = list(islice(reversed(history.tips), MOST_BRANCHES))[::-1]
    task = history.start.puzzle
    shown = replace(history.node, moment=seen(history.now))
    return {
        **heading(game),
        **(_sandbox(game) if sandbox and own.sandbox else position(shown)),
        "log": [entry(n, seen(history.nodes[history.path[n]].moment)) for n in numbers],
        "played": history.cursor,
        "floor": history.floor,
        "branch": history.branch,
        "branches": list(dict.fromkeys([*latest, history.branch])),
        "languages": LANGUAGES,
        "remarks": list(own.engine.rules.remarks()),
        "puzzle": task and asdict(puzzle.progress(task, history.past)),
        "players": list(own.engine.player_range),
    }


def _sandbox(game: Game) -> Json:
    sandbox = session(game).sandbox
    assert sandbox
    drafts = sandbox._drafts
    view, faults = drafts[-1].inspect()
    return {
        "view": view,
        "status": "",
        "prompt": "",
        "steps": [],
        "caption": "",
        "sandbox": {"faults": [asdict(fault) for fault in faults], "changes": len(drafts) - 1},
    }

"""What a board shows of a game at one moment, as plain data, in the spoken language."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from itertools import islice
from typing import Any

from timesim.engine.contract import Json
from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.engine.workshop import ending
from timesim.language import LANGUAGES, say, spoken, translated
from timesim.language.english import player_names
from timesim.language.phrases import verdict
from timesim.play import puzzle
from timesim.play.game import Game
from timesim.play.history import Node
from timesim.play.sandbox import Sandbox
from timesim.play.session import session

LOG_LENGTH = 200  # moves; each frame carries its log, so that any new view is complete
MOST_BRANCHES = 200  # the latest, if a program has made more

#: The keys under which frames and replies hold sentences.
_SENTENCES = frozenset(
    {"text", "status", "prompt", "refusal", "lines", "words", "hints", "problem", "task", "caption"}
    | {"ending"}
)
_PLAIN = frozenset({int, bool, float, str, type(None)})
_PLAYER = re.compile(r"\bp\d\b")


def with_names(text: str, names: Mapping[str, str]) -> str:
    """The text with the players' names in place of "p1" and "p2"."""
    return _PLAYER.sub(lambda seat: names.get(seat[0], seat[0]), text)


def named(content: Json, names: Mapping[str, str]) -> Json:
    """The content with the players' names in its sentences."""

    # A view's lists hold pieces and no sentences. To go through them is a fifth of a move's cost.
    def visit(value: Any, sentence: bool, in_view: bool = False) -> Any:
        if isinstance(value, dict):
            copy = dict(value)
            for key, item in value.items():
                if type(item) not in _PLAIN or key in _SENTENCES:
                    copy[key] = visit(item, key in _SENTENCES, in_view or key == "view")
            return copy
        if isinstance(value, list | tuple):
            return value if in_view and not sentence else [visit(item, sentence) for item in value]
        return with_names(value, names) if sentence and isinstance(value, str) else value

    return dict(visit(content, False)) if names else content


def _steps(moment: Moment, in_puzzle: bool) -> list[Step]:
    """Nobody wins a puzzle, even if the game ends with it."""
    return [step for step in moment.account.steps if not (in_puzzle and step.kind == "over")]


def entry(number: int, moment: Moment, in_puzzle: bool) -> Json:
    """A move's line in the log."""
    text = " ".join([step.text for step in _steps(moment, in_puzzle)])
    return {"number": number, "player": moment.player, "move": moment.move, "text": text}


def position(node: Node, in_puzzle: bool) -> Json:
    """The part of a frame that depends on the position alone."""
    moment, view = node.moment, node.moment.view()
    won = view["over"] and not in_puzzle
    return {
        "view": view,
        "status": won and say("The game is over: {verdict}.", verdict=verdict(view["winners"])),
        "ending": " ".join(step.text for step in ending(moment)) if won else "",
        "prompt": moment.prompt,
        "steps": [asdict(step) for step in _steps(moment, in_puzzle)],
        "caption": translated(node.caption, "content"),
        "counters": moment.engine.house.counted(moment.state) if moment.engine.house else {},
    }


def heading(game: Game) -> Json:
    """The part of a frame that is the same all along a branch."""
    house = session(game).engine.house
    return {
        "heading": session(game).engine.title,
        "title": session(game).heading,
        "language": spoken(),
        "counterTitles": house.counter_titles() if house else {},
        "length": len(session(game).history.path) - 1,
        "names": [game.names.get(seat, "") for seat in player_names(game.players)],
    }


def frame(
    game: Game,
    seen: Callable[[Moment], Moment] = lambda moment: moment,
    seen_move: Callable[[Moment], str] = lambda moment: moment.move,
    sandbox: bool = True,
) -> Json:
    """The functions cover secrets. `sandbox` shows an open one in place of the game."""
    own, history = session(game), session(game).history
    numbers = range(max(history.cursor - LOG_LENGTH, 0) + 1, history.cursor + 1)
    logged = ((number, history.nodes[history.path[number]].moment) for number in numbers)
    latest = list(islice(reversed(history.tips), MOST_BRANCHES))[::-1]
    task, shown = history.start.puzzle, replace(history.node, moment=seen(history.now))
    return {
        **heading(game),
        **(_sandbox(own.sandbox) if sandbox and own.sandbox else position(shown, bool(task))),
        "log": [entry(n, past, bool(task)) | {"move": seen_move(past)} for n, past in logged],
        "played": history.cursor,
        "floor": history.floor,
        "branch": history.branch,
        "branches": list(dict.fromkeys([*latest, history.branch])),
        "languages": LANGUAGES,
        "remarks": history.start.remarks(),
        "puzzle": task and asdict(puzzle.progress(task, history.past)),
        "players": list(own.engine.player_range),
    }


def _sandbox(sandbox: Sandbox) -> Json:
    view, faults = sandbox.draft.inspect()
    return {
        "view": view,
        "status": "",
        "prompt": "",
        "steps": [],
        "caption": "",
        "counters": {},
        "sandbox": {"faults": [asdict(f) for f in faults], "changes": sandbox.changes},
    }

"""From a script to a history."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from timesim import catalog
from timesim.engine.changes import changed
from timesim.engine.contract import Engine, Json
from timesim.engine.variant import Variant
from timesim.errors import IllegalMove, InputError, located, shown, suggest
from timesim.language import say
from timesim.language.english import folded
from timesim.play.history import History, Start
from timesim.play.script import Branch, Line, Script
from timesim.play.seating import Seats

_OF_SEATS = {"bots", "names", "shared_screen", "former_bots"}
_OF_A_START = {"title", "players", "seed", "deal", "rules", "rules_from", "setup", "puzzle"}


@dataclass(frozen=True)
class Reading:
    history: History
    #: The number of the move at which the script was stopped, and why.
    stop: tuple[int, IllegalMove] | None


def answer_by_default(history: History, move: str) -> None:
    """Take the first option of each open question that the move does not address."""
    while history.now.prompt:
        option = history.now.legal_moves()[0]
        if option.split()[:1] == move.lower().split()[:1]:
            return
        history.extend(history.now.after(option))


def read(script: Script, changes: Mapping[str, Any], earlier: bool = False) -> Reading:
    """Under changed rules, undone moves and other branches are kept as far as they are legal.

    With `earlier`, the rules that a script of format 1 leaves out have their first defaults.
    """
    script.check_size()
    starts = _Starts(script, earlier)
    start, seats = starts.read(script, changes)
    history = History(start, seats=seats)
    with located("branch: "):
        history.rename(history.branch, script.branch)
    places = [0]
    refusal = play_moves(history, script.moves, places)
    stop = (len(places), refusal) if refusal else None
    cursor = history.cursor
    if not stop:
        _begin_puzzle(history, script, places)
        if (refusal := play_moves(history, script.undone, places)) and not changes:
            raise InputError(
                f"undone, {say('move {n}', n=len(places) - len(script.moves))}: {refusal}"
            )
    _caption(history, script, places, len(script.moves) + len(script.undone))

    main = history.branch
    lines = {main: places}
    for branch in script.branches:
        with located(f"branches, {shown(branch.name)}: "):
            own = None if branch.parent is not None else starts.of_branch(branch)
            _read_branch(history, own, branch, lines, lenient=bool(changes or stop))
    history.switch(main)
    history.cursor = cursor
    return Reading(history, stop)


class _Starts:
    """Reads the starts of one script. Those that are written alike share an engine."""

    def __init__(self, script: Script, earlier: bool) -> None:
        self._game, self._format = catalog.find(script.game), script.format
        self._earlier = self._game.engine.rules_model.EARLIER_DEFAULTS if earlier else {}
        self._engines: dict[str, Engine[Any]] = {}
        self._rules: dict[str, Json] = {}  # by branch

    def read(self, line: Line, changes: Mapping[str, Any]) -> tuple[Start, Seats]:
        given = {"players": line.players, "rules": line.rules, "setup": line.setup}
        given = changed(self._game.engine.rules_model, given, changes) if changes else given
        named = {folded(str(key)) for key in given["rules"]}
        old = {key: value for key, value in self._earlier.items() if key not in named}
        # The repr of a program's changes may be abridged, so it is no key.
        if not (engine := self._engines.get(key := "" if changes else repr(given))):
            rules = given["rules"] | old
            engine = Variant.read(self._game, given["players"], rules, given["setup"]).engine()
            self._engines[key] = engine
        seats = Seats.read(engine.players, **{key: getattr(line, key) for key in _OF_SEATS})
        return Start(engine, line.seed, line.deal, line.title, earlier=tuple(old)), seats

    def of_branch(self, branch: Branch) -> tuple[Start, Seats | None]:
        """Without seats in format 1, where those at the top hold for every start."""
        if (base := branch.rules_from) is not None and base not in self._rules:
            cause = say("no earlier branch has that name.")
            raise InputError(f"rules_from: {cause} {suggest(base, self._rules)}")
        rules = self._rules[branch.name] = (self._rules[base] if base else {}) | branch.rules
        start, seats = self.read(branch.model_copy(update={"rules": rules}), {})
        return start, None if self._format == 1 and seats == Seats() else seats


def play_moves(history: History, moves: tuple[str, ...], places: list[int]) -> IllegalMove | None:
    """Note the cursor after each move: default answers set it apart from the move's number."""
    for move in moves:
        answer_by_default(history, move)
        try:
            history.extend(history.now.after(move))
        except IllegalMove as refusal:
            return refusal
        places.append(history.cursor)
    return None


def _begin_puzzle(history: History, line: Line, places: list[int]) -> None:
    if line.puzzle:
        begins = len(line.moves) if line.puzzle.begins is None else line.puzzle.begins
        if begins >= len(places):
            raise InputError(
                f"puzzle.begins: {say('is {n}, but there are fewer moves.', n=begins)}"
            )
        puzzle = line.puzzle.model_copy(update={"begins": places[begins]})
        puzzle.goal.met(history.now)  # so that a senseless goal is refused now, not in play
        history.amend_start(puzzle=puzzle)


def _caption(history: History, line: Line, places: list[int], moves: int) -> None:
    for key, text in line.captions.items():
        if not (key.isascii() and key.isdigit() and len(key) < 9 and int(key) <= moves):
            cause = say("{it} must be a move's number, from 0 to {n}.", it=shown(key), n=moves)
            raise InputError(f"captions: {cause}")
        if int(key) < len(places):
            history.cursor = places[int(key)]
            history.set_caption(text)


def _read_branch(
    history: History,
    start: tuple[Start, Seats | None] | None,
    branch: Branch,
    lines: dict[str, list[int]],
    lenient: bool,
) -> None:
    """`start` is the branch's own, if it has no parent."""
    if branch.name.strip() in history.tips:
        raise InputError(say("another branch has that name."))
    parent = str(branch.parent)
    if start:
        history.plant(start[0], branch.name, start[1])
        places = [0]
    elif own := sorted((_OF_A_START | _OF_SEATS) & branch.model_fields_set - _empty(branch)):
        raise InputError(say("has a parent, and so no {key} of its own.", key=own[0]))
    elif branch.after < len(lines.get(parent, ())):
        if history.branch != parent:
            history.switch(parent)
        places = lines[parent][: branch.after + 1]
        history.cursor = places[-1]
        if history.cursor < history.floor:
            raise InputError(f"after: {say('lies before the puzzle begins.')}")
    elif lenient:
        return
    elif parent in lines:
        cause = say("is {n}, but its parent has fewer moves.", n=branch.after)
        raise InputError(f"after: {cause}")
    else:
        cause = say("no earlier branch has that name.")
        raise InputError(f"parent: {cause} {suggest(parent, lines)}")

    if (refusal := play_moves(history, branch.moves, places)) and not lenient:
        about = {"n": len(places), "rule": refusal.rule, "why": refusal}
        raise InputError(say("move {n} is refused ({rule}): {why}", **about))
    if history.branch in lines:
        if lenient:
            return
        raise InputError(say("must part from {it} by some other move.", it=shown(history.branch)))
    if not refusal:
        _begin_puzzle(history, branch, places)
    _caption(history, branch, places, branch.after + len(branch.moves))
    history.rename(history.branch, branch.name)
    lines[history.branch] = places


def _empty(branch: Branch) -> set[str]:
    return {name for name in ("rules", "setup") if not getattr(branch, name)}

"""What was played at a table, wherever its board stands now.

A game is the line that reached the end first, or until then the line of the latest move. Looking
back changes nothing, and every other line is kept beside it.
"""

from dataclasses import replace

from timesim.classroom import deals
from timesim.classroom.records import TableRecord
from timesim.engine.contract import Json
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError
from timesim.language import say
from timesim.play.game import Game
from timesim.play.history import History
from timesim.play.puzzle import progress
from timesim.play.session import session
from timesim.ui.table import secrets

MOST_LINES = 100  # beside the present one; beyond that the shortest goes


def replayed(record: TableRecord, scenario: str, *first: list[str]) -> Game:
    """The record's game, with any `first` lines as branches. Raises `InputError` if it has none."""
    game = deals.deal(scenario, record.players, record.seed)
    history = session(game).history
    try:
        for line in (*first, record.moves):
            history.cursor = 0
            for move in line:
                history.extend(history.now.after(move))
    except IllegalMove as refusal:
        raise InputError(say("This game cannot be opened again: {cause}", cause=refusal)) from None
    history.cursor = record.played
    return game


def updated(record: TableRecord, history: History) -> TableRecord:
    """The record after its board has changed."""
    line = [history.nodes[number].moment for number in history.path]
    moves = [moment.move for moment in line[1:]]
    if moves == record.moves and record.glance:
        return replace(record, played=history.cursor)
    others = [old for old in (*record.other_lines, record.moves) if old != moves[: len(old)]]
    if len(others) > MOST_LINES:
        others.remove(min(others, key=len))
    record = replace(record, moves=moves, played=history.cursor, other_lines=others)
    # People who share a table can take its end back only if they all agree.
    if record.ending and not (len(record.pupils) > 1 and line[-1].over):
        return record
    if (seat := line[-1].player) in record.bots:
        record = replace(
            record, bots_that_moved={**record.bots_that_moved, seat: record.bots[seat]}
        )
    return summed_up(record, glance(history))


def summed_up(record: TableRecord, standing: Json) -> TableRecord:
    """With this as its glance. If the game has ended so, its line and its seats are fixed."""
    if not (standing["over"] if standing["solved"] is None else standing["solved"]):
        return replace(record, glance=standing)
    seats = {"pupils": record.pupils, "bots": record.bots_that_moved, "names": record.names}
    return replace(record, glance=standing, ending={"moves": record.moves, **seats})


def glance(history: History) -> Json:
    """How the present line ends, in no language yet. Its stage is the first labelled number."""
    line, puzzle = [history.nodes[number].moment for number in history.path], history.start.puzzle
    last = line[-1]
    # Not a snapshot: the pages are about to be shown this view, so it costs nothing more.
    view, labels = secrets.seen(last, ()).view(), workshop(last.engine).LABELS
    stages = ([label, view[key]] for key, label in labels.items() if type(view.get(key)) is int)
    return {
        "game": last.engine.name,
        "scores": last.engine.scores(last.state)[:, 0].tolist(),
        "stage": next(stages, None),
        "decider": last.decider,
        "over": last.over,
        "winners": view["winners"],
        "solved": puzzle and progress(puzzle, line).solved,
    }

"""How `greedy` rates moves in a game that has no tactics: by its lead at the end of its turn."""

from typing import Any

import numpy as np

from timesim.bots.early_end import prospects
from timesim.bots.extra_actions import sensible
from timesim.bots.features import lead, some_moves
from timesim.bots.guesses import guess
from timesim.bots.ratings import Avoided, Ratings, allowed
from timesim.bots.survey import by_habit, survey_of
from timesim.engine.batch import Array, Batch, Ints, Mask, of_player, runs, where
from timesim.engine.contract import Engine

#: Guesses at a move's luck: at first, and in all where luck may matter to the choice.
_FIRST_GUESSES, _GUESSES = 3, 12
#: In a game whose turns have more moves on average, it tries only the first and goes on by habit.
_SHORT_TURN = 3
#: The moves of a turn after which it looks for a way to end it, and after which it stops looking.
_LONG_TURN, _LONGEST_TURN = 16, 20
_MOST_MOVES = 64  # that it tries
_WIN = 8  # in the usual spread of final leads


def worth(engine: Engine[Any], state: Batch, seats: Ints) -> Array:
    """[game] the seat's lead, and in a finished game far more for its share of the win."""
    values = lead(engine.scores(state), seats)
    if (i := where(engine.over(state))).size:
        winners = engine.winners(state.select(i))
        shares = of_player(winners, seats[i], np.arange(len(i))) / winners.sum(axis=0)
        values[i] += (shares - 1 / engine.players) * round(_WIN * survey_of(engine).spread)
    if engine.house and engine.house.endings.ends:
        ending, verdict = prospects(engine, state, seats)
        values += (ending & ~engine.over(state)) * verdict * _WIN / 4 * survey_of(engine).spread
    return values


def rate(
    engine: Engine[Any], state: Batch, games: Ints, decisions: Ints, avoided: Avoided | None = None
) -> Ratings:
    """Among equals, a move that keeps the turn comes first, so that it uses what it has."""
    seen, every = guess(engine, state, games, decisions), np.arange(len(games))
    rows, moves = some_moves(engine, seen, every, _MOST_MOVES)
    rows, moves = rows[i := allowed(rows, moves, avoided)], moves[i]
    rows, moves = sensible(engine, seen, rows, moves)
    seats, values = engine.decider(state, games)[rows], np.zeros(len(rows))

    def tried(i: Ints, numbers: range) -> Array:
        """[option, guess]"""
        option, nth = runs(np.full(len(i), len(numbers)))
        found, size = np.zeros(len(option)), max(engine.batch_size, 1)
        for first in range(0, len(option), size):
            part = slice(first, first + size)
            j, number = i[option[part]], nth[part] + numbers.start
            guessed = guess(engine, state, games[rows[j]], decisions[rows[j]], number)
            goes_on = play_turn(engine, guessed, moves[j])
            found[part] = worth(engine, guessed, seats[j]) + goes_on / 1024
        return found.reshape(len(i), len(numbers))

    i = where(np.bincount(rows)[rows] > 1)
    few = tried(i, range(_FIRST_GUESSES))
    values[i] = few.mean(axis=1)
    if survey_of(engine).turn_length > _SHORT_TURN:
        # Long turns are dear, so it guesses on only where luck has changed a difference.
        gaps = (few - few[rows[i].searchsorted(rows[i])]).round(1)
        lucky = np.bincount(rows[i], np.ptp(gaps, axis=1), len(games))[rows[i]] > 0
        i, few = i[lucky], few[lucky]
    values[i] = np.hstack([few, tried(i, range(_FIRST_GUESSES, _GUESSES))]).mean(axis=1)
    values -= np.isin(moves, engine.extra_moves) / 512  # one has to bring more than a delay
    return Ratings(rows, moves, values.round(9))


def play_turn(engine: Engine[Any], guessed: Batch, moves: Ints) -> Mask:
    """Play a move in each game, and the rest of its turn. Returns where that went on, and ended."""
    going = np.arange(len(guessed))
    seats, length = engine.decider(guessed, going), np.zeros(len(going), np.intp)
    for _ in range(_LONGEST_TURN):
        engine.step(guessed, going, moves)
        length[going] += 1
        going = going[~engine.over(guessed)[going]]
        if not (going := going[engine.decider(guessed, going) == seats[going]]).size:
            break
        moves = quick_moves(engine, guessed, going, length[going])
    return (length > 1) & (length <= _LONG_TURN)


def quick_moves(engine: Engine[Any], guessed: Batch, games: Ints, made: Ints) -> Ints:
    """What looks best at once, in turns of which so many moves have been `made`."""
    survey = survey_of(engine)
    if survey.turn_length > _SHORT_TURN:
        return by_habit(engine, survey, guessed, games, made >= _LONG_TURN)
    # A guess of its own, or it would know the luck that the move is about to have.
    seen, every = guess(engine, guessed, games, made), np.arange(len(games))
    rows, moves = sensible(engine, seen, *some_moves(engine, seen, every))
    engine.step(after := seen.select(rows), np.arange(len(rows)), moves)
    values = worth(engine, after, engine.decider(seen, every)[rows])
    return Ratings(rows, moves, values).best(seen.key)

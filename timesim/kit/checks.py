"""`kit.check`: what holds for every game, tried on seeded random games.

Each test yields what is wrong, with its likely cause.
"""

import json
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from timesim import catalog
from timesim.engine import chance
from timesim.engine.batch import ONLY, Batch, where
from timesim.engine.contract import Engine, listed
from timesim.engine.layout import width
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.errors import IllegalMove, InputError
from timesim.kit.card_checks import cards_stay_in_the_game
from timesim.kit.description import add
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.secrets import a_guess_keeps_no_secret
from timesim.kit.trial import (
    Trial,
    a_game_follows_from_its_seed,
    a_seat_sees_no_secret,
    differing,
    played_out,
    random_moves,
    scoring_changes_nothing,
)
from timesim.play import game as one_game
from timesim.play.scenario import load

_LONGEST = 20_000  # moves, after which a game is taken never to end
_AS_TEXT = 15  # legal moves of each position that are tried as text, and as many others


def games_end_with_a_winner(trial: Trial) -> Iterator[str]:
    engine = trial.engine
    yield from cards_stay_in_the_game(trial)
    if isinstance(engine, KitEngine):
        state = engine.start(chance.keys(trial.seed, trial.every))
        for _ in random_moves(engine, state, _LONGEST):
            yield from _outside_limits(engine, state)
        yield from _outside_limits(engine, state)
        if engine.cut_off(state).any():
            yield f"a random game lasts for {state.most_moves:,} moves. Does after_move set over?"
    if not engine.over(trial.end).all():
        yield f"a random game is not over after {_LONGEST:,} moves."
    if not engine.winners(trial.end.copy()).any(axis=0).all():
        yield "a game has ended without a winner."


def _outside_limits(engine: KitEngine, state: Game) -> Iterator[str]:
    for name, part in engine.plan.parts.items():
        (low, high), values = part.bounds(engine.plan.labels), getattr(state, name)
        for value in values[(values < low) | (values > high)]:
            yield f"{name} comes to {value}, outside {low} to {high}."


def a_game_is_the_same_in_any_batch(trial: Trial) -> Iterator[str]:
    yield from scoring_changes_nothing(trial)
    yield from a_game_follows_from_its_seed(trial)
    if isinstance(trial.engine, KitEngine):
        from timesim.lab.run.workers import Workers  # slow to load, and no game needs it

        played = partial(_as_played, trial.engine, chance.keys(trial.seed, trial.every))
        try:
            if list(Workers(2).map([played, played])) != [played()] * 2:
                yield "the game plays differently in a worker. Does it use the order of a set?"
        except InputError as error:
            yield str(error)


def _as_played(engine: Engine[Any], keys: chance.Keys) -> list[object]:
    end = played_out(engine, engine.start(keys), _LONGEST)
    games = np.arange(len(end))
    return [*map(engine.write, engine.actions), engine.observe(end, games, games * 0).tobytes()]


def a_move_is_listed_exactly_if_it_is_legal(trial: Trial) -> Iterator[str]:
    engine, actions = trial.engine, trial.engine.actions
    for state in trial.positions:
        before, running = state.copy(), where(~engine.over(state))
        mask = engine.action_mask(state, trial.every)
        wanted = np.zeros_like(mask)
        if running.size:
            rows, moves = listed(engine.choices(state, running))
            wanted[running[rows], engine.action_of(moves)] = True
            if wanted.sum() != len(moves):
                yield "a move is listed twice, or is no action."
            if not wanted[running].any(axis=1).all():
                yield "a player has no legal move."
        if not np.array_equal(mask, wanted):
            yield "the action mask is not the listed moves."
        game = trial.rng.choice(trial.every, 1)
        alone = state.select(game)
        if not np.array_equal(engine.action_mask(alone, ONLY), mask[game]):
            yield "a game's legal moves depend on the other games of its batch."
        legal = engine.is_legal(state, game.repeat(len(actions)), actions)
        if not np.array_equal(legal, mask[game[0]]):
            yield "is_legal is not the listed moves."
        for among in (where(legal), where(~legal)):
            for action in trial.rng.permutation(among)[:_AS_TEXT]:
                yield from _read_back(engine, alone, int(actions[action]), bool(legal[action]))
        if changed := differing(state, before) or differing(alone, before.select(game)):
            yield f"asking for the legal moves changes {changed}."


def _read_back(engine: Engine[Any], state: Batch, move: int, legal: bool) -> Iterator[str]:
    text = engine.write(move)
    try:
        read = engine.read(state, f" {text.upper()} ")
    except IllegalMove as refusal:
        if legal:
            yield f"{text!r} is listed, but refused: {refusal}"
        if not (refusal.rule and str(refusal)):
            yield f"{text!r} is refused without a reason."
        return
    if legal and read != move:  # another spelling may stand for a listed move
        yield f"{text!r} is read as another move."
    if not engine.is_legal(state, ONLY, np.array([read]))[0]:
        yield f"{text!r} is accepted, but not listed."


def a_seat_learns_no_secret(trial: Trial) -> Iterator[str]:
    engine, state = trial.engine, trial.running
    yield from a_seat_sees_no_secret(trial)
    if engine.observe(trial.end, ONLY, ONLY).shape[1] != width(engine.layout):
        yield "an observation changes its size."
    if isinstance(engine, KitEngine):
        yield from a_guess_keeps_no_secret(trial, engine)
    if len(state):
        seats, keys = trial.seats(len(state)), trial.keys(len(state))
        other = engine.resample(state.copy(), seats, trial.keys(len(state)))
        guesses = (engine.resample(each, seats, keys.copy()) for each in (state.copy(), other))
        if changed := differing(*guesses):
            yield f"a guess of {changed} depends on the secrets. Draw them afresh, do not shuffle."


def a_game_is_told_shown_and_saved(trial: Trial) -> Iterator[str]:
    engine, game = trial.engine, one_game.Game(trial.engine, trial.seed)
    snapshots = [game.snapshot()]
    for text in map(engine.write, trial.first):
        if (foretold := game.preview(text)) != game.play(text):
            yield f"the preview of {text!r} is not what it does."
        if not (foretold and all(map(str, foretold))):
            yield f"{text!r} is not told."
        snapshots.append(game.snapshot())
    if game.snapshot() != Moment(engine, trial.end.select(ONLY)).snapshot():
        yield "a game on a board is not that of a study."
    views = [engine.view(state.select(ONLY)) for state in trial.positions]
    if any(view["game"] != game.name for view in json.loads(json.dumps(views))):
        yield "a view is no plain data."
    if json.loads(json.dumps(snapshots)) != snapshots:
        yield "a snapshot is no plain data."
    if [snapshots[-1][key] for key in ("over", "turn", "pending")] != [True, "", {}]:
        yield "a finished game's snapshot has a turn or a question."

    for _ in range(undone := len(trial.first) // 2):
        game.undo()
    with tempfile.TemporaryDirectory() as folder:
        game.save(Path(folder) / "game.toml")
        loaded = load(Path(folder) / "game.toml")
    if loaded.snapshot() != snapshots[-1 - undone]:
        yield "a saved game opens differently."
    while loaded.redo():
        pass
    if loaded.history() != snapshots:
        yield "a saved game goes on differently."


_TESTS = (
    games_end_with_a_winner,
    a_game_is_the_same_in_any_batch,
    a_move_is_listed_exactly_if_it_is_legal,
    a_seat_learns_no_secret,
    a_game_is_told_shown_and_saved,
)


def check(
    game: str | type[Game],
    players: int | None = None,
    *,
    games: int = 30,
    seed: int = 0,
    setup: Mapping[str, Any] | None = None,
    **rules: Any,
) -> list[str]:
    """Test that a game keeps the contract on which boards, bots and studies rely.

    Parameters
    ----------
    game
        A game's name or `.py` file; or its class, which is then added as by `kit.add`.
    players
        How many play. By default both the fewest and the most are tried.
    games, seed
        How many random games are played, and from which seed.
    setup, **rules
        As for `timesim.new`.

    Returns
    -------
    list of str
        What has been found to hold.

    Raises
    ------
    AssertionError
        At the first thing that does not, with its likely cause.

    Examples
    --------
    >>> kit.check("trekking", players=3)[0]
    'games end with a winner'
    """
    name = add(game).name if isinstance(game, type) else catalog.named(game)
    seats = catalog.find(name).engine.player_range
    seed, games = whole_number("seed", seed, 0, 10**18), whole_number("games", games, 2, 2000)
    for number in sorted({seats[0], seats[-1]}) if players is None else [players]:
        trial = Trial(catalog.configure(name, number, rules, setup), seed, games, _LONGEST)
        for fault in (fault for test in _TESTS for fault in test(trial)):
            raise AssertionError(f"{trial.engine.title}, {number} players, seed {seed}: {fault}")
    return [test.__name__.replace("_", " ") for test in _TESTS]

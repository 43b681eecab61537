"""What holds for every game, tried on seeded random games."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from timesim import catalog
from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import ONLY, Batch, Ints, where
from timesim.engine.contract import Engine, listed
from timesim.engine.layout import width
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.errors import IllegalMove
from timesim.kit.description import add
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.play import game as one_game
from timesim.play.scenario import load

_LONGEST = 20_000  # moves, after which a game is taken never to end
_POSITIONS = 12  # of the batch, on which the slower checks are made
_ACTIONS = 30  # of each position, that are tried as text


class Trial:
    """A batch of random games, with positions along the way. Each check is a method."""

    def __init__(self, engine: Engine[Any], seed: int, games: int) -> None:
        self.engine, self.seed, self.every = engine, seed, np.arange(games)
        self.rng = np.random.default_rng(seed)
        self.end = engine.start(chance.keys(seed, self.every))
        self.positions: list[Batch] = []
        self.first: list[int] = []  # the moves of game 0

    def expect(self, holds: object, fault: str) -> None:
        if not holds:
            about = f"{self.engine.title}, {self.engine.players} players, seed {self.seed}"
            raise AssertionError(f"{about}: {fault}")

    def games_end_with_a_winner(self) -> None:
        engine, state, made, stride = self.engine, self.end, 0, 1
        while (games := where(~engine.over(state))).size:
            self.expect(made < _LONGEST, f"a random game is not over after {made:,} moves.")
            if made % stride == 0:
                self.positions.append(state.copy())
            if len(self.positions) == 2 * _POSITIONS:
                self.positions, stride = self.positions[::2], stride * 2
            moves = Random().choose(engine, state, games, np.full(len(games), made))
            self.first += moves[games == 0].tolist()
            engine.step(state, games, moves)
            made += 1
            self._within_limits(state)
        self.positions.append(state)
        self.expect(engine.winners(state).any(axis=0).all(), "a game has ended without a winner.")
        if isinstance(state, Game):
            self.expect(
                not engine.cut_off(state).any(),
                f"a random game lasts for {state.most_moves:,} moves. Does after_move set over?",
            )

    def _within_limits(self, state: Batch) -> None:
        if isinstance(engine := self.engine, KitEngine):
            for name, part in engine.plan.parts.items():
                (low, high), values = part.bounds(engine.plan.labels), getattr(state, name)
                outside = values[(values < low) | (values > high)][:1].tolist()
                self.expect(not outside, f"{name} comes to {outside}, outside {low} to {high}.")

    def a_game_is_the_same_in_any_batch(self) -> None:
        engine = self.engine
        for games in (ONLY, self.every[::-3]):
            state, made = engine.start(chance.keys(self.seed, games)), 0
            while (going := where(~engine.over(state))).size and made < _LONGEST:
                engine.step(state, going, Random().choose(engine, state, going, going * 0 + made))
                made += 1
            differing = _differing(state, self.end.select(games))
            self.expect(
                not differing,
                f"{differing} of a game depend on more than its seed. Take all chance from "
                "self.random, and let no sum, max or any run along the games.",
            )

    def a_move_is_listed_exactly_if_it_is_legal(self) -> None:
        engine, actions = self.engine, self.engine.actions
        for state in self.positions:
            before, running = state.copy(), where(~engine.over(state))
            mask = engine.action_mask(state, self.every)
            wanted = np.zeros_like(mask)
            if running.size:
                rows, moves = listed(engine.choices(state, running))
                wanted[running[rows], engine.action_of(moves)] = True
                self.expect(wanted.sum() == len(moves), "a move is listed twice, or is no action.")
                self.expect(wanted[running].any(axis=1).all(), "a player has no legal move.")
            self.expect(np.array_equal(mask, wanted), "the action mask is not the listed moves.")
            game = int(self.rng.choice(self.every))
            alone = state.select(np.array([game]))
            self.expect(
                np.array_equal(engine.action_mask(alone, ONLY)[0], mask[game]),
                "a game's legal moves depend on the other games of its batch.",
            )
            legal = engine.is_legal(state, np.full(len(actions), game), actions)
            self.expect(np.array_equal(legal, mask[game]), "is_legal is not the listed moves.")
            for action in (*self._some(where(legal)), *self._some(where(~legal))):
                self._accepted_as_text(alone, int(actions[action]), bool(legal[action]))
            changed = _differing(state, before) or _differing(
                alone, before.select(np.array([game]))
            )
            self.expect(not changed, f"asking for the legal moves changes {changed}.")

    def _some(self, among: Ints) -> list[int]:
        return list(self.rng.permutation(among)[: _ACTIONS // 2])

    def _accepted_as_text(self, state: Batch, move: int, legal: bool) -> None:
        text = self.engine.write(move)
        try:
            read = self.engine.read(state, f" {text.upper()} ")
        except IllegalMove as refusal:
            self.expect(not legal, f"{text!r} is listed, but refused: {refusal}")
            self.expect(refusal.rule and str(refusal), f"{text!r} is refused without a reason.")
            return
        # Another spelling may stand for a listed move.
        self.expect(read == move or not legal, f"{text!r} is read as another move.")
        accepted = self.engine.is_legal(state, ONLY, np.array([read]))[0]
        self.expect(accepted, f"{text!r} is accepted, but not listed.")

    def a_seat_learns_no_secret(self) -> None:
        engine, every = self.engine, self.every
        keys, others = chance.keys(self.seed + 1, every), chance.keys(self.seed + 2, every)
        for whole in self.positions[:-1]:
            state = whole.select(where(~engine.over(whole)))
            games, seats = every[: len(state)], self.rng.integers(engine.players, size=len(state))
            guessed = engine.resample(state.copy(), seats, keys[games])
            seen = engine.observe(state, games, seats)
            self.expect(seen.shape[1] == width(engine.layout), "an observation changes its size.")
            self.expect(
                np.array_equal(seen, engine.observe(guessed, games, seats)),
                "a guess changes what the seat sees. Does a part or the score show a secret?",
            )
            mine = where(engine.decider(state, games) == seats)
            self.expect(
                np.array_equal(engine.action_mask(state, mine), engine.action_mask(guessed, mine)),
                "the legal moves show a secret to the mover.",
            )
            twice = engine.resample(
                engine.resample(state.copy(), seats, others[games]), seats, keys[games]
            )
            differing = _differing(guessed, twice)
            self.expect(not differing, f"after a guess, {differing} still depend on the secrets.")
        self._secrets_are_drawn_afresh(keys)

    def _secrets_are_drawn_afresh(self, keys: chance.Keys) -> None:
        """Some secret must change, where the games of a batch differ in it."""
        if not isinstance(engine := self.engine, KitEngine):
            return
        pairs = [(s, engine.resample(s.copy(), self.every * 0, keys)) for s in self.positions[:-1]]  # type: ignore[arg-type]
        for name, part in engine.plan.parts.items():
            if part.seen_by == "owner":
                varies = any(np.ptp(getattr(state, name), axis=-1).any() for state, _ in pairs)
                drawn = any(name in _differing(*pair) for pair in pairs)
                self.expect(drawn or not varies, f"guess leaves the secret {name} as it is.")

    def a_game_is_told_shown_and_saved(self) -> None:
        game = one_game.Game(self.engine, self.seed)
        snapshots = [game.snapshot()]
        for move in self.first:
            text = self.engine.write(move)
            foretold = game.preview(text)
            self.expect(
                game.play(text) == foretold, f"the preview of {text!r} is not what it does."
            )
            self.expect(foretold and all(map(str, foretold)), f"{text!r} is not told.")
            snapshots.append(game.snapshot())
        last = Moment(self.engine, self.end.select(ONLY))
        self.expect(game.snapshot() == last.snapshot(), "a game on a board is not that of a study.")
        for state in self.positions:
            view = self.engine.view(state.select(ONLY))
            self.expect(
                json.loads(json.dumps(view))["game"] == game.name, "a view is no plain data."
            )
        self.expect(json.loads(json.dumps(snapshots)) == snapshots, "a snapshot is no plain data.")
        ended = [game.snapshot()[key] for key in ("over", "turn", "pending")]
        self.expect(ended == [True, "", {}], "a finished game's snapshot has a turn or a question.")

        for _ in range(undone := len(self.first) // 2):
            game.undo()
        with tempfile.TemporaryDirectory() as folder:
            game.save(Path(folder) / "game.toml")
            loaded = load(Path(folder) / "game.toml")
        self.expect(loaded.snapshot() == snapshots[-1 - undone], "a saved game opens differently.")
        while loaded.redo():
            pass
        self.expect(loaded.history() == snapshots, "a saved game goes on differently.")

    def checks(self) -> Iterator[Callable[[], None]]:
        yield self.games_end_with_a_winner
        yield self.a_game_is_the_same_in_any_batch
        yield self.a_move_is_listed_exactly_if_it_is_legal
        yield self.a_seat_learns_no_secret
        yield self.a_game_is_told_shown_and_saved


def _differing(one: Batch, other: Batch) -> list[str]:
    arrays = ((name, v) for name, v in vars(one).items() if isinstance(v, np.ndarray))
    return [name for name, values in arrays if not np.array_equal(values, getattr(other, name))]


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
        A game's name; or its class, which is then added as by `kit.add`.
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
    name = game if isinstance(game, str) else add(game).name
    seats = catalog.find(name).engine.player_range
    seed, games = whole_number("seed", seed, 0, 10**18), whole_number("games", games, 2, 2000)
    for number in sorted({seats[0], seats[-1]}) if players is None else [players]:
        trial = Trial(catalog.configure(name, number, rules, setup), seed, games)
        for each in trial.checks():
            each()
    return [each.__name__.replace("_", " ") for each in trial.checks()]

"""The solver, against known results and against a plain recursion over the same engine."""

from functools import cache

import known_games
import numpy as np
import pytest

import timesim
from timesim import bots, catalog, kit
from timesim.bots import solver
from timesim.bots.solver import solve
from timesim.engine import chance
from timesim.engine.batch import ONLY, where
from timesim.engine.contract import listed
from timesim.play.session import session


@pytest.fixture(autouse=True)
def own_catalogue(monkeypatch):
    monkeypatch.setattr(catalog, "_OF_THIS_PROCESS", {})


def engine_of(name, players=2, **rules):
    return catalog.configure(name, players, rules, None)


class Maze(kit.Game):
    """A token in a random maze of 8 rooms, with circles, extra turns and rooms that end it."""

    name, title = "maze", "Maze"
    most_moves = 14

    class Rules(kit.Rules):
        plan: int = kit.number(0, 0, 999, "Which maze.")
        clock: int = kit.number(0, 0, 4, "How the rules read the counters.")
        dice: int = kit.number(0, 0, 99, "The round in which a die is rolled.")

    room = kit.part("Room")
    ahead = kit.part("Ahead", "player")

    def axes(self):
        return {"door": [1, 2]}

    @kit.verb("{who} takes door {door}.")
    def go(self, door):
        doors, again, leader = np.random.default_rng(self.rules.plan).integers(8, size=(3, 8, 2))
        self.move_again(where=again[self.room, door] < 2)
        self.ahead = leader[self.room, door] % 4 == np.arange(2)[:, None]
        self.room = doors[self.room, door]
        if self.rules.clock == 1:
            self.room = np.where((self.round == 4) & (self.room == 3), 7, self.room)
        if self.rules.clock == 2:
            self.room = np.where(self.moves_made == 9, self.room // 2, self.room)
        if self.rules.dice:
            self.room ^= self.random(2, where=self.round == self.rules.dice)

    def after_move(self):
        self.over = self.room == 7

    def scoring(self):
        return {"ahead": self.ahead * (self.round % 3 - 1 if self.rules.clock == 3 else 1)}


def by_recursion(engine):
    """The first player's share in a batch of one, with every array as a part of the position."""
    states = {}

    def share(state):
        parts = (part.tobytes() for part in vars(state).values() if isinstance(part, np.ndarray))
        states[code := tuple(parts)] = state
        return of_code(code)

    @cache
    def of_code(code):
        if engine.over(state := states[code])[0]:
            return engine.winners(state)[0, 0] / engine.winners(state).sum()
        rows, moves = listed(engine.choices(state, ONLY))
        engine.step(after := state.select(rows), np.arange(len(rows)), moves)
        shares = [share(after.select(ONLY + n)) for n in range(len(rows))]
        return min(shares) if engine.decider(state, ONLY)[0] else max(shares)

    return share


@pytest.mark.slow
@pytest.mark.parametrize("plan", range(15))
def test_it_agrees_with_a_plain_recursion_in_every_position(plan):
    bonus = {"final_bonus": "seat == 2"} if plan % 5 == 4 else {}
    engine = engine_of(kit.add(Maze).name, plan=plan, clock=plan % 5, **bonus)
    solution, share = solve(engine), by_recursion(engine)
    state = engine.start(chance.keys(1, np.arange(8)))
    state.key[:] = 0
    assert solution.result == share(state.select(ONLY))
    doors = np.random.default_rng(plan)
    while (going := where(~engine.over(state))).size:
        engine.step(state, going, doors.integers(2, size=len(going)))
        assert solution.chances(state)[0].tolist() == [
            share(state.select(ONLY + n)) for n in range(8)
        ]


def test_a_game_that_goes_round_in_circles_has_few_positions():
    class Endless(Maze):
        most_moves = 1000

    assert solve(engine_of(kit.add(Endless).name, plan=3)).positions <= 8 * 3 * 2


def test_known_results():
    nim = known_games.add("nim")
    assert [solve(engine_of(nim, stones=n)).result for n in (1, 4, 21, 100)] == [1, 0, 1, 0]
    solution = solve(engine_of(known_games.add("tictactoe")))
    assert (solution.result, solution.positions) == (0.5, 5478)


def test_what_cannot_be_solved(monkeypatch):
    for name in ("khronos", "trekking", known_games.add("pig"), known_games.add("market")):
        assert solve(engine_of(name)) is None
    assert solve(engine_of(kit.add(Maze).name, players=3)) is None
    monkeypatch.setattr(solver, "_PROBE_MOVES", 2)
    assert solve(engine_of("maze", plan=3, dice=5)) is None
    monkeypatch.setattr(solver, "MOST_POSITIONS", 5000)
    assert solve(engine_of(known_games.add("tictactoe"), start_points=[1, 1])) is None
    with pytest.raises(timesim.InputError, match="bots: Pig cannot be played perfectly"):
        timesim.simulate("pig", bots="perfect")


def test_a_secret_rules_a_solution_out():
    class Secret(Maze):
        room = kit.part("Room", seen_by="nobody")

        def guess(self, hidden):
            self.room = self.random(7)

    assert solve(engine_of(kit.add(Secret).name)) is None


def test_an_edited_position_is_not_guessed_at():
    engine = engine_of(known_games.add("nim"), stones=5)
    state = engine.start(chance.keys(1, np.arange(2)))
    state.heap[1] = 9
    assert solve(engine).covers(state).tolist() == [True, False]
    assert np.isnan(solve(engine).chances(state)[:, 1]).all()
    assert engine.is_legal(
        state, ONLY + 1, ONLY + bots.suggest(engine, state.select(ONLY + 1), "expert")
    )


@pytest.mark.parametrize("bot", ["perfect", "learned", "expert"])
def test_the_best_bots_never_lose_and_vary_their_games(bot):
    game = known_games.add("tictactoe")
    for seat, seated in enumerate([[bot, "random"], ["random", bot]]):
        assert not timesim.simulate(game, 2, 200, seated, seed=1).scores[:, 1 - seat].any()
    results = timesim.simulate(game, 2, 30, bot, seed=1)
    assert not results.scores.any()
    assert len({tuple(results.replay(n).moves) for n in range(30)}) >= 28
    fewer = timesim.simulate(game, 2, 8, bot, seed=1)
    assert fewer.replay(7).moves == results.replay(7).moves


def test_a_hint_in_nim_is_the_winning_move():
    game = timesim.new(known_games.add("nim"), stones=23)
    assert game.suggest("perfect") == game.suggest("hard") == "take 3"
    assert solve(session(game).engine).chances(session(game).state).tolist() == [[1], [0]]

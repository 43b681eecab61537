"""A study trusts no bot."""

import numpy as np
import pytest
from support import random_rules

import timesim
from timesim import catalog
from timesim.engine import chance
from timesim.engine.batch import where
from timesim.engine.contract import Engine, listed


class Nth(timesim.Bot):
    """A plain subclass, which plays its first or its last legal move."""

    def __init__(self, last, spoil=lambda moves: moves):
        self.last, self.spoil, self.seats = last, spoil, set()

    def describe(self):
        return {"name": "last" if self.last else "first"}

    def choose(self, engine, state, games, decisions):
        self.seats |= set(engine.decider(state, games).tolist())
        choices = engine.choices(state, games)
        return self.spoil(choices.pick(np.arange(len(games)), (choices.counts - 1) * self.last))


def test_two_instances_of_a_plain_bot_keep_their_seats():
    bots = [Nth(False), Nth(True)]
    timesim.simulate("trekking", 2, 2, bots, seed=1)
    assert [bot.seats for bot in bots] == [{0}, {1}]


@pytest.mark.parametrize("name", catalog.BUILT_IN)
@pytest.mark.parametrize(
    "spoil", [lambda m: m + 200, lambda m: -m - 1, lambda m: m * 1.0, lambda m: m[1:]]
)
def test_an_illegal_move_stops_a_study_with_the_name_of_the_bot(name, spoil):
    with pytest.raises(timesim.InputError, match=r"in game \d, at move \d+, last (played|did not)"):
        timesim.simulate(name, 2, 3, ["random", Nth(True, spoil)], seed=1)


HOUSES = {
    "khronos": {"card_cost": "usual - beside('forest')", "forbid": {"a": "size == 2 and leading"}},
    "trekking": {"hours": "usual + slot % 2", "forbid": {"a": "spent == 1 or slot == seat"}},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.BUILT_IN)
@pytest.mark.parametrize("seed", range(2))
def test_a_move_is_legal_exactly_if_it_is_listed(name, seed):
    rules = random_rules(name, seed) | (HOUSES[name] if seed else {})
    engine, rng = (
        catalog.configure(name, rules.pop("players"), rules, None),
        np.random.default_rng(seed),
    )
    state, verdicts = engine.start(chance.keys(seed, np.arange(12))), set()
    while (games := where(~engine.over(state))).size:
        choices = engine.choices(state, games)
        rows, moves = listed(choices)
        i = rng.integers(len(moves), size=300)
        # Its own moves, those of other games, and its own with one bit changed.
        asked = np.concatenate([games[rows[i]], rng.integers(12, size=300), games[rows[i]]])
        tried = np.concatenate([moves[i], moves[i], moves[i] ^ 1 << rng.integers(27, size=300)])
        found = engine.is_legal(state, asked, tried)
        assert np.array_equal(found, Engine.is_legal(engine, state, asked, tried))
        verdicts |= set(found.tolist())
        engine.step(state, games, choices.pick(np.arange(len(games)), rng.integers(choices.counts)))
    assert verdicts == {False, True}

"""The PettingZoo environments."""

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import timesim
from timesim.play.game import game_at
from timesim.play.session import session

SHORT = {"khronos": {"rounds": 2, "income_rounds": [2]}, "trekking": {"days": 2}}
pytestmark = [
    pytest.mark.parametrize("name", SHORT),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]


@pytest.mark.slow
def test_pettingzoos_own_checks(name):
    api_test(timesim.environment(name, 3, **SHORT[name]), num_cycles=30)
    seed_test(lambda: timesim.environment(name, **SHORT[name]), num_cycles=20)


@pytest.mark.slow
def test_the_mask_is_the_legal_moves_and_the_reward_is_the_win(name):
    results = timesim.simulate(name, 3, 2, seed=5, **SHORT[name])
    env = timesim.environment(name, 3, render_mode="ansi", **SHORT[name])
    env.reset(seed=5)
    env.reset()
    script, rewards = iter(results.replay(1).moves), {}
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        assert sorted(np.array(env.moves)[seen["action_mask"] == 1]) == sorted(
            env.game.legal_moves()
        )
        env.step(None if over else env.moves.index(next(script)))
    won = results.winners[1]
    assert [rewards[agent] for agent in env.possible_agents] == list(won / won.sum())
    assert "win" in env.render()


def test_an_agent_sees_only_what_its_seat_may(name):
    env = timesim.environment(name, 3)
    env.reset(seed=1)
    engine, before = session(env.game).engine, [env.observe(p)["observation"] for p in ("p1", "p2")]
    hidden = engine.resample(
        session(env.game).state.copy(), np.array([0]), np.array([3], np.uint64)
    )
    env.game = game_at(engine, hidden)
    assert np.array_equal(env.observe("p1")["observation"], before[0])
    assert not np.array_equal(env.observe("p2")["observation"], before[1])


def test_a_masked_action_changes_nothing(name):
    env = timesim.environment(name)
    env.reset(seed=1)
    for action in (env.observe("p1")["action_mask"].argmin(), -1, 0.5, None):
        with pytest.raises(timesim.IllegalMove):
            env.step(action)
    assert env.game.moves == []


def test_a_step_before_a_reset_says_so(name):
    with pytest.raises(timesim.InputError, match="Call reset first"):
        timesim.environment(name).step(0)


@pytest.mark.slow
def test_it_follows_moves_that_are_made_on_its_game(name):
    results = timesim.simulate(name, 2, 1, seed=5, **SHORT[name])
    env, played = timesim.environment(name, **SHORT[name]), results.replay(0)
    env.reset(seed=5)
    for account in played.log:
        assert env.agent_selection == account.player
        env.game.play(account.move)
    assert all(env.terminations.values())
    assert [share > 0 for share in env.rewards.values()] == results.winners[0].tolist()
    env.game.undo()
    assert env.last()[1:3] == (0, False)
    env.step(env.moves.index(played.moves[-1]))
    with pytest.raises(timesim.IllegalMove, match="only action is None"):
        env.step(0)
    for _ in env.agent_iter():
        env.step(None)
    with pytest.raises(timesim.InputError, match="Call reset"):
        env.step(None)

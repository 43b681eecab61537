"""The Gymnasium vector environment, and agents as bots."""

import hashlib

import gymnasium
import numpy as np
import pytest
from example import lowtide  # noqa: F401
from gymnasium.wrappers import vector as wrappers

import timesim

SHORT = {
    "khronos": {"rounds": 2, "income_rounds": [2]},
    "trekking": {"days": 1},
    "lowtide": {"rounds": 3},
}
pytestmark = pytest.mark.usefixtures("lowtide")


def agent(observations, masks):
    """It depends on all that it is shown, and on nothing else."""
    nth = np.abs(observations).astype(np.int64).sum(axis=1) % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > nth[:, None]).argmax(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "mode"), [*((name, "NextStep") for name in SHORT), ("trekking", "SameStep")]
)
def test_its_games_are_those_of_a_study_in_which_the_agent_is_a_bot(name, mode):
    opponents = ["random", "greedy"]
    env = timesim.vector_environment(name, 3, 4, opponents, autoreset_mode=mode, **SHORT[name])
    (seen, info), found = env.reset(seed=7), {}
    assert isinstance(env, gymnasium.vector.VectorEnv)
    while not set(found) >= set(range(8)):
        assert seen in env.observation_space
        seen, rewards, over, truncated, info = env.step(agent(seen, info["action_mask"]))
        assert not truncated.any()
        assert not rewards[~over].any()
        assert info["action_mask"].any(axis=1).all()
        for i in np.flatnonzero(over):
            final = {key: values[i] for key, values in info["final_info"].items()}
            assert info["final_obs"][i] in env.single_observation_space
            assert np.array_equal(seen[i], info["final_obs"][i]) == (mode == "NextStep")
            found[final["deal"]] = final["seat"], final["scores"].tolist(), rewards[i]
    for seat in range(3):
        bots = np.roll(np.array([agent, "random", "greedy"], object), seat).tolist()
        results = timesim.simulate(name, 3, 8, bots, seed=7, **SHORT[name])
        deals = [deal for deal in range(8) if found[deal][0] == seat]
        assert deals
        for deal in deals:
            won = results.winners[deal]
            assert found[deal][1] == results.scores[deal].tolist()
            assert found[deal][2] == pytest.approx(won[seat] / won.sum())


@pytest.mark.parametrize("name", SHORT)
def test_it_shows_what_the_pettingzoo_environment_does(name):
    many, one = timesim.vector_environment(name, games=3, seat="p1"), timesim.environment(name)
    (seen, info), _ = many.reset(seed=2), one.reset(seed=2)
    assert many.moves == one.moves
    assert np.array_equal(seen[0], one.observe("p1")["observation"])
    assert np.array_equal(info["action_mask"][0], one.observe("p1")["action_mask"])
    assert sum(part[0].size for part in many.parts(seen).values()) == seen.shape[1]
    assert not np.array_equal(many.reset()[0], seen)
    assert np.array_equal(many.reset(seed=2)[0], seen)


@pytest.mark.parametrize(
    ("name", "rules", "released"),
    [
        ("khronos", {"rounds": 3, "income_rounds": [2]}, "acc051fed87e410b"),
        ("trekking", {"ancestors": 12, "days": 2}, "6de329140ea7c505"),
    ],
)
def test_actions_and_observations_keep_their_released_order(name, rules, released):
    env, digest = timesim.environment(name, 3, **rules), hashlib.sha256()
    digest.update(" ".join(env.moves).encode())
    env.reset(seed=3)
    while not env.game.over:
        seen, mask = env.last()[0].values()
        digest.update(seen.tobytes() + mask.tobytes())
        env.step(np.flatnonzero(mask)[-1 - len(env.game.moves) % 2 * (mask.sum() // 2)])
    assert digest.hexdigest()[:16] == released


@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_the_counters_of_house_rules_are_shown_from_the_agents_seat(name):
    rules = {"counters": {"a": "a", "b": "b"}, "setup": {"counters": {"a": [1, 2], "b": [3, 4]}}}
    env = timesim.environment(name, **rules)
    env.reset(seed=1)
    assert env.parts(env.observe("p2")["observation"])["counters"].tolist() == [[2, 1], [4, 3]]


def test_a_bad_action_changes_no_game():
    env, twin = (timesim.vector_environment("trekking", games=3) for _ in range(2))
    with pytest.raises(timesim.InputError, match="Call reset first"):
        env.step([0, 0, 0])
    mask, _ = env.reset(seed=1)[1]["action_mask"], twin.reset(seed=1)
    good = mask.argmax(axis=1)
    mask[:] = True
    for actions, cause in (
        ([*good[:2], 0], "In game 2, 'take 1' is refused"),
        ([good[0], -1, good[2]], "In game 1: An action is a number from 0"),
        (good[:2], "each of the 3 games"),
        (good + 0.5, "whole number"),
        ([[0], 1, 2], "whole number"),
    ):
        with pytest.raises(timesim.IllegalMove, match=cause):
            env.step(actions)
    assert np.array_equal(env.step(good)[0], twin.step(good)[0])


def test_a_learner_that_never_ends_its_turn_is_truncated():
    env = timesim.vector_environment("khronos", games=1, travel_cost=0, map="....\n" * 4)
    travels = np.char.startswith(env.moves, "travel")
    info, truncated, steps = env.reset(seed=1)[1], [False], 0
    while not truncated[0]:
        _, rewards, over, truncated, info = env.step((info["action_mask"] & travels).argmax(axis=1))
        steps += 1
    assert (steps, rewards[0], over[0]) == (201, 0, False)


def test_so_is_an_agent_of_the_pettingzoo_environment():
    env = timesim.environment("khronos", travel_cost=0, map="....\n" * 4)
    env.reset(seed=1)
    travels = np.char.startswith(env.moves, "travel")
    for _ in env.agent_iter(300):
        seen, reward, over, truncated, _ = env.last()
        assert (reward, over) == (0, False)
        env.step(None if truncated else (seen["action_mask"] & travels).argmax())
    assert (len(env.game.moves), env.agents) == (201, [])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"games": 0}, "games: must be"),
        ({"autoreset_mode": "samestep"}, "Did you mean 'SameStep'"),
        ({"seat": "p3"}, "seat: 'p3' is not known"),
        ({"opponents": "gredy"}, "opponents: 'gredy' is not known"),
        ({"opponents": ["random"] * 2}, "opponents: names 2"),
        ({"opponents": lambda seen, masks: masks.argmin(axis=1)}, r"opponents: in game \d, lambda"),
    ],
)
def test_bad_input_is_named(given, cause):
    with pytest.raises(timesim.InputError, match=cause):
        timesim.vector_environment("trekking", **{"games": 2, **given}).reset(seed=1)


def test_an_agent_is_asked_for_whole_batches():
    sizes = []

    def first(observations, masks):
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    timesim.simulate("lowtide", 2, 300, first, seed=1, rounds=1)
    assert max(sizes) > 100


@pytest.mark.parametrize(
    "first",
    [
        lambda observations, masks=None: masks.argmax(axis=1),
        lambda obs=None, legal=None: legal.argmax(axis=1),
        lambda seen, greedy=True, *, action_mask=None: action_mask.argmax(axis=1),
        lambda game, mask=None: min(game.legal_moves()),
    ],
)
def test_a_mask_may_have_a_default(first):
    assert timesim.simulate("trekking", 2, 1, [first, "random"], seed=1, days=1).decisions[0] > 0


@pytest.mark.parametrize("games", [1, 3])
def test_gymnasiums_wrappers_take_it_and_count_its_games_rightly(games):
    env = timesim.vector_environment("trekking", games=games, days=1)
    env = wrappers.DtypeObservation(wrappers.FlattenObservation(env), np.float32)
    env = wrappers.RecordEpisodeStatistics(wrappers.NormalizeObservation(env))
    env.action_space.seed(1)
    info, moves, ended, wins = env.reset(seed=1)[1], np.zeros(games), np.zeros(games, bool), []
    while len(wins) < 3 * games:
        moves = np.where(ended, 0, moves + 1)
        actions = env.action_space.sample(mask=info["action_mask"].view(np.int8))
        seen, rewards, ended, _, info = env.step(np.where(ended, 5, actions))
        for i in np.flatnonzero(ended):
            assert (info["episode"]["l"][i], info["episode"]["r"][i]) == (moves[i], rewards[i])
            wins.append(rewards[i])
    assert abs(seen).max() < 10


OWN = np.random.default_rng(1)


@pytest.mark.parametrize(
    "gambler",
    [
        lambda seen, masks: (np.random.random(masks.shape) * masks).argmax(axis=1),  # noqa: NPY002
        lambda seen, masks: (OWN.random(masks.shape) * masks).argmax(axis=1),
        lambda seen, masks, rng: (rng.random(masks.shape) * masks).argmax(axis=1),
        lambda seen, masks, luck: (masks.cumsum(1) > (luck * masks.sum(1))[:, None]).argmax(axis=1),
    ],
)
def test_an_agents_luck_depends_on_its_game_alone(gambler):
    few, many = (timesim.simulate("lowtide", 2, n, gambler, seed=1, rounds=3) for n in (3, 9))
    assert np.array_equal(few.scores, many.scores[:3])
    assert len({many.replay(i).moves[0] for i in range(9)}) > 1


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (lambda seen, masks: masks.argmin(axis=1), "played 'take 1', which is refused"),
        (lambda seen, masks: -masks.argmax(axis=1), "but the actions run from 0"),
        (lambda seen, masks: masks, "not one whole number for each"),
        (lambda seen, masks: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_an_agents_fault_stops_the_study_with_its_name(faulty, cause):
    with pytest.raises(timesim.InputError, match=f"in game 0, at move 1, lambda .*{cause}"):
        timesim.simulate("trekking", 2, 3, faulty, seed=1)


def test_observations_that_are_kept_stay_as_they_were():
    env, kept = timesim.vector_environment("trekking", games=3), []
    info = env.reset(seed=1)[1]
    for step in range(8):
        seen, *_, info = env.step(info["action_mask"].argmax(axis=1))
        kept += [(seen[1], seen[1].copy())] * (step % 3 == 0)
    assert all(np.array_equal(*pair) for pair in kept)

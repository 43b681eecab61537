"""The truths that the games in `known_games` state are true of their code."""

from functools import cache

import known_games
import numpy as np
import pytest
from example import lowtide  # noqa: F401

from timesim import catalog
from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import ONLY, where

pytestmark = pytest.mark.usefixtures("lowtide")


def engine_of(name, **rules):
    players = known_games.GAMES[known_games.add(name)].player_range[0]
    return catalog.configure(name, players, rules, None)


def played(name, *plans, watch=lambda state: None):
    """Each seat's share of wins and mean score, and the share of draws. A plan gives actions."""
    engine = engine_of(name)
    state = engine.start(chance.keys(1, np.arange(40_000)))
    while (games := where(~state.over)).size:
        moves = Random().choose(engine, state, games, state.moves_made[games])
        for seat, plan in enumerate(plans * (engine.players // len(plans))):
            if plan:
                chosen = engine.actions[(plan(state) + 0 * state.turn)[games]]
                moves = np.where(state.turn[games] == seat, chosen, moves)
        assert engine.is_legal(state, games, moves).all()
        engine.step(state, games, moves)
        watch(state)
    winners = engine.winners(state)
    shares = (winners / winners.sum(axis=0)).mean(axis=1)
    return shares, engine.scores(state).mean(axis=1), (winners.sum(axis=0) > 1).mean()


def near(*values, by=0.008):
    return pytest.approx(values, abs=by)


def test_archers():
    assert played("archers", lambda s: 1)[0] == near(9 / 19, 6 / 19, 4 / 19)


@pytest.mark.parametrize("plan", [None, lambda s: s.table.argmax(axis=0)])
def test_picnic(plan):
    assert played("picnic", plan)[0] == near(1 / 3, 1 / 3, 1 / 3)


def test_kuhn():
    check, bet, call, fold = range(4)
    rng = np.random.default_rng(1)

    def equilibrium(s):
        card, third = s.hand[:, *s.mover].argmax(axis=0), rng.random(len(s)) < 1 / 3
        bets = (s.turn == 1) & ((card == 2) | (card == 0) & third)
        calls = (card == 2) | (card == 1) & third
        facing = s.stake[0] != s.stake[1]
        return np.where(facing, np.where(calls, call, fold), np.where(bets, bet, check))

    assert played("kuhn", equilibrium)[1] == near(-1 / 18, 1 / 18, by=0.015)
    assert played("kuhn", lambda s: np.where(s.stake.max(axis=0) > 1, call, bet))[0] == near(
        0.5, 0.5
    )


def test_vineyard():
    shares, scores, _ = played("vineyard", lambda s: s.round <= 4, lambda s: 0)
    assert shares == near(0.99, 0.01, by=0.003) and scores == near(100, 84, by=0.1)


@pytest.mark.slow
def test_hex_on_a_board_that_can_be_searched():
    engine, states = engine_of("hex", side=3), {}

    @cache
    def mover_wins(cells):
        state = states[cells]
        moves = engine.actions[engine.action_mask(state, ONLY)[0]]
        engine.step(after := state.select(moves * 0), np.arange(len(moves)), moves)
        following = {after.cell[..., i].tobytes(): after.select(ONLY + i) for i in after.games}
        states.update(following)
        return after.over.any() or not all(map(mover_wins, following))

    states[b""] = engine.start(chance.keys(0, ONLY))
    assert mover_wins(b"")
    assert played("hex", None)[2] == 0


def test_lottery():
    shares, scores, _ = played("lottery", lambda s: 0, lambda s: 1)
    assert shares == near(0.271, 0.729) and scores == near(9, 6, by=0.2)

    def values(made, lead):
        """The mover's chances after gambling and after saving."""
        gambling = 1 - 0.1 * value(made + 1, -lead - 30) - 0.9 * value(made + 1, -lead)
        return gambling, 1 - value(made + 1, -lead - 2)

    def value(made, lead):
        return (1 + np.sign(lead)) / 2 if made == 6 else max(values(made, lead))

    assert [np.argmax(values(made, -2 * (made % 2))) for made in range(6)] == [1] * 6


def test_bazaar():
    def best(s):
        return s.offer.argmax(axis=0)

    shares, scores, draws = played("bazaar", best)
    assert (*shares, draws) == near(0.5, 0.5, 0.09) and scores == near(39.7, 39.7, by=0.1)
    shares, scores, _ = played("bazaar", best, None)
    assert 0.97 < shares[0] < 0.985 and scores[1] == pytest.approx(28, abs=0.1)


def test_snowball():
    leads = []
    plan, watch = (
        (lambda s: s.thrown.argmax(axis=0)),
        (lambda s: leads.append(s.size[0] - s.size[1])),
    )
    assert played("snowball", plan, watch=watch)[0] == near(0.5, 0.5)
    assert np.mean(leads[1] != 0) == pytest.approx(0.78, abs=0.008)
    assert all((lead * leads[-1] > 0)[lead != 0].all() for lead in leads[1::2])

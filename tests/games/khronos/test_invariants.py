"""Properties of random games on small, crowded maps."""

from collections import Counter

import numpy as np
import pytest
from support import KINDS, random_rules, wander

import timesim
from timesim import catalog
from timesim.engine import chance
from timesim.engine.batch import where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, domains
from timesim.games.khronos.terms import BUILDING_ERAS, NO_QUESTION, TILE_BY_NAME
from timesim.play.session import session


def domains_of(snapshot, rules, era):
    """The era's domains as lists of (kind, size), worked out from the public text alone."""
    rows = rules["map"].split()
    standing = {
        (x, y): ("printed", x, y)
        for y, row in enumerate(rows)
        for x, c in enumerate(row)
        if c == "h"
    }
    for text in snapshot["buildings"]:
        where_built, tile, cell, *_ = text.split()
        x, y, (_, size) = ord(cell[0]) - 65, int(cell[1:]) - 1, TILE_BY_NAME[tile]
        for spot in [(x + i, y + j) for i in range(size + 1) for j in range(size + 1)]:
            if where_built == era:
                assert standing.get(spot, ["printed"])[0] == "printed", f"{text} overlaps"
                standing[spot] = (tile, x, y)
    while standing:
        front, found = [next(iter(standing))], set()
        while front:
            x, y = spot = front.pop()
            if spot in standing:
                found.add(standing.pop(spot))
                front += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        yield [TILE_BY_NAME[tile] for tile, _, _ in found if tile != "printed"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_pieces_are_conserved_and_the_hierarchy_holds(seed):
    for game in wander("khronos", seed):
        snapshot, rules, state = game.snapshot(), game.rules, session(game).state
        words = [text.split() for text in snapshot["buildings"]]
        rows = rules["map"].split()

        tiles = Counter(
            tile
            for _, tile, cell, *_ in words
            if tile != "hamlet" or rows[int(cell[1:]) - 1][ord(cell[0]) - 65] != "h"
        )
        for tile, (kind, size) in TILE_BY_NAME.items():
            assert (
                0 <= state.stock[kind, size, 0] == rules["stock"][KINDS[kind]][size] - tiles[tile]
            )

        cubes = Counter(word for text in words for word in text[3:])
        for seat, supply in enumerate(state.supply[:, 0]):
            assert 0 <= supply == rules["cubes"] - cubes[f"p{seat + 1}"]

        held = Counter(card for hand in snapshot["hands"] for card in hand)
        for k, kind in enumerate(KINDS):
            assert min(state.pile[k, 0], state.discards[k, 0]) >= 0
            assert held[kind] + state.pile[k, 0] + state.discards[k, 0] == rules["deck"][kind]
        assert min(snapshot["coins"]) >= 0

        for era in ("might", "faith") if not snapshot["pending"] else ():
            for domain in domains_of(snapshot, rules, era):
                for kind in (0, 1):
                    sizes = [size for k, size in domain if k == kind]
                    assert sizes.count(max(sizes, default=None)) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_settled_position_is_a_valid_setup_with_the_same_income(seed):
    for game in wander("khronos", seed):
        snapshot = game.snapshot()
        if len(game.moves) % 7 == 0 and not snapshot["pending"]:
            setup = {key: snapshot[key] for key in ("coins", "hands", "pawns", "buildings")}
            again = timesim.new("khronos", game.players, setup=setup, **game.rules).snapshot()
            assert (again["buildings"], again["income"]) == (
                snapshot["buildings"],
                snapshot["income"],
            )


@pytest.mark.slow
def test_kept_masks_equal_fresh_ones_on_every_path():
    seen = Counter()
    for seed in range(3):
        rules = random_rules("khronos", seed)
        engine = catalog.configure("khronos", rules.pop("players"), rules, None)
        state, rng = engine.start(chance.keys(seed, np.arange(150))), np.random.default_rng(seed)
        while (games := where(~state.over)).size:
            choices, log = engine.choices(state, games), Recorder()
            moves = choices.pick(np.arange(len(games)), rng.integers(choices.counts))
            engine.step(state, games, moves, log)
            seen.update(event.kind for event in log.events)
            assert not planes.nonempty(state.tied)[:, state.question == NO_QUESTION].any()

            fresh, every = state.copy(), np.arange(len(state))
            fresh.bridges[:], fresh.rivals[:], fresh.tied[:] = 0, 0, 0
            for era in BUILDING_ERAS:
                domains.survey(fresh, era, every, board.occupied(fresh, era, every))
            on_map = state.tables.on_map
            assert np.array_equal(state.tied, fresh.tied)
            assert np.array_equal(state.unsettled, planes.nonempty(state.tied))
            assert not ((state.bridges ^ fresh.bridges) & on_map).any()
            assert not ((state.rivals ^ fresh.rivals) & on_map & ~fresh.bridges[:, None]).any()
    assert {"blocked", "covered", "shrunk", "demolished", "rehoused", "restored"} <= seen.keys()

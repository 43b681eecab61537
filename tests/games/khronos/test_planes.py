"""The bit tricks against plain ways of doing the same."""

import numpy as np
import pytest
from scipy import ndimage

import timesim
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.patches import Patch
from timesim.games.khronos.rules import domains
from timesim.play.session import session


def packed(grids):
    """[game, row, column] truth values as a plane."""
    return np.ascontiguousarray(planes.pack(grids)[..., 0].T)


@pytest.mark.parametrize("density", [0.1, 0.5, 0.7, 1])
def test_each_domain_is_found_once_also_at_the_widest_rim(density):
    grids = np.random.default_rng(1).random((20, 32, 32)) < density
    state = session(timesim.new("khronos", map=("." * 32 + "\n") * 32)).state
    game, found = domains.reaching(state, packed(grids), packed(grids))
    for number, grid in enumerate(grids):
        labels, parts = ndimage.label(grid)
        expected = packed(labels == np.arange(1, parts + 1)[:, None, None])
        assert sorted(found[:, game == number].T.tolist()) == sorted(expected.T.tolist())


def test_a_patch_changes_only_its_own_rows():
    rng, games = np.random.default_rng(2), np.array([7, 2, 5])
    stored = rng.integers(0, 2**32, (2, 6, 9), np.uint32)
    cells = packed(rng.random((3, 6, 32)) < 0.03)
    patch, expected = Patch(cells, games, 9), stored.copy()
    counted = patch.total(np.bitwise_count(patch.read(stored) & patch.of(cells)))
    assert np.array_equal(counted, planes.count(stored[..., games] & cells))

    patch.keep(stored, ~patch.of(cells))
    expected[..., games] &= ~cells
    assert np.array_equal(stored, expected)

    patch.add(stored, np.array([1, 0, 1]), patch.of(cells))
    expected[[1, 0, 1], :, games] |= cells.T
    assert np.array_equal(stored, expected)


def test_the_most_moves_that_a_position_can_have_are_counted_right():
    hand = ["military", "religious", "civil"] * 10
    setup = {"hands": [hand, []], "pawns": [["might", "faith"]] * 2}
    game = timesim.new("khronos", map=("." * 32 + "\n") * 32, cards_per_pawn=9, setup=setup)
    builds, handfuls = 2 * 3 * (32**2 + 31**2 + 30**2), 11**3
    assert len(set(game.legal_moves())) == builds + (handfuls - 1) + 4 + handfuls

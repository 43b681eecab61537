"""A worksheet holds all that its task needs."""

import pytest
from matplotlib.text import Text

import timesim


def texts(game):
    return [text.get_text() for text in game.plot("worksheet").findobj(Text)]


@pytest.mark.slow
def test_a_long_task_is_whole_on_the_page_with_its_line_breaks():
    game = timesim.new("khronos", seed=1)
    words = [f"Wide{n}" for n in range(400)]
    game.caption = "First line\n\nSecond line\n" + " ".join(words) + "\n" + "W" * 200
    figure = game.plot("worksheet")
    (task,) = (text for text in figure.findobj(Text) if text.get_text().startswith("First line"))
    assert task.get_text().startswith("First line\n\nSecond line\nWide0 ")
    assert "".join(task.get_text().split()) == "".join(game.caption.split())
    figure.draw_without_rendering()
    box = task.get_window_extent()
    assert box.x1 < figure.bbox.x1
    assert all(axes.get_window_extent().y1 < box.y0 for axes in figure.axes)


def test_a_task_that_fits_no_page_is_refused():
    game = timesim.new("khronos", seed=1)
    game.caption = "line\n" * 500
    with pytest.raises(timesim.InputError, match="too long for a worksheet"):
        game.plot("worksheet")


def test_a_puzzle_has_its_move_limit_and_its_games_tables():
    trek, bridge = texts(timesim.puzzle("perfect-day")), texts(timesim.puzzle("bridge"))
    assert "You have 5 moves." in trek and "You have 1 move." in bridge
    first = trek.index("Points") + 1
    assert trek[first : first + 10] == [*map(str, timesim.new("trekking").rules["trek_points"])]
    assert {"Town", "2 × 2", "Value"} <= set(bridge)


def test_the_itineraries_to_choose_from_are_drawn():
    game = timesim.new("trekking", seed=1)
    assert {move.split()[1] for move in game.legal_moves()} <= set(texts(game))

import copy

import ipywidgets
import pytest
from matplotlib.axes import Axes
from matplotlib.text import Text
from support import ROOT, open_field, wander

import timesim
from timesim import catalog
from timesim.ui import style

BRIDGE = ROOT / "notebooks/scenarios/bridge.toml"


def texts(figure):
    figure.png()
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_a_title_is_drawn_as_typed_at_the_start_and_the_end(name):
    *_, finished = wander(name, 2)
    fresh = timesim.new(name, seed=1)
    fresh.title = finished.title = r"$\frac{$ <b>"
    scores = (game.plot("scores") for game in (fresh, finished))
    for figure in (finished.plot(), timesim.plot_side_by_side([fresh]), *scores):
        assert any(fresh.title in text for text in texts(figure))


def test_the_score_lines_are_the_games_history():
    game = timesim.load(BRIDGE)
    coins, income = game.plot("scores").axes[:2]
    for seat in (0, 1):
        assert list(coins.lines[seat].get_ydata()) == [s["coins"][seat] for s in game.history()]
        assert income.lines[seat].get_ydata()[-1] == game.snapshot()["income"][seat]


@pytest.mark.slow
def test_one_script_is_drawn_under_each_rule_set():
    rules = {"largest": {}, "total": {"control": "total_power"}, "dear": {"travel_cost": 9}}
    drawn = texts(timesim.plot_side_by_side(BRIDGE, rules))
    assert {"p1: 13 coins, income 6", "p1: 20 coins, income 13"} <= {
        text.split("\n")[0] for text in drawn
    }
    assert any(text.startswith("dear (stops early: move 9") for text in drawn)


def test_a_displayed_game_carries_a_picture_for_readers_without_widgets():
    data, _ = open_field()._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in data


def test_a_board_ignores_stale_clicks_and_lets_go_when_closed():
    game = open_field()
    board = game.board()
    for _ in range(2):
        board._on_request(board, {"type": "play", "move": "end", "revision": 1}, [])
    assert game.moves == ["end"]
    copy.deepcopy(game).play("end")
    board.close()
    game.play("end")
    assert board.frame["played"] == 1


@pytest.mark.slow
def test_users_text_is_drawn_as_typed_in_every_figure(tmp_path):
    text = r"=$\x{$ <b>"
    plans = "plan,person,event,innovation,progress,bonus\n" + f"{text},o,,,,\nb,o,,,,"
    rules = {"days": 1, "plans_dealt": 1, "itineraries": plans, "setup": {"shuffle": False}}
    game = timesim.new("trekking", cards=f"id,day,year,title,hours\na,1,1,{text},2", **rules)
    game.caption = text
    game.rename_branch(text)
    assert texts(game.plot()).count(text) == 2
    assert text in texts(game.plot("worksheet"))
    assert text in texts(game.plot_branches(text, text))


def test_two_branches_are_drawn_with_what_differs_in_a_frame():
    game = open_field()
    for move in ("build might keep C4", "build might hamlet C4"):
        game.go_to(0)
        game.play(move)
    frames = [
        sum(patch.get_linewidth() == style.DIFFERENT["lw"] for patch in axes.patches)
        for axes in game.plot_branches("main", "branch 2").findobj(Axes)
        if axes.get_title(loc="left")
    ]
    assert frames == [1, 1, 1, 1, 0, 0]


def test_a_boards_traits_compose_with_other_widgets():
    game = timesim.load(BRIDGE)
    board, slider = game.board(), ipywidgets.IntSlider(max=24)
    ipywidgets.link((board, "position"), (slider, "value"))
    slider.value = 5
    assert (len(game.moves), board.frame["played"]) == (5, 5)
    game.undo()
    assert slider.value == 4
    with pytest.raises(timesim.InputError, match="'p3' is no seat"):
        board.bots = {"p3": "greedy"}


@pytest.mark.parametrize("options", [{"tools": False}, {"shared_screen": True}])
def test_a_board_hides_a_bots_hand_and_refuses_tools_that_it_lacks(options):
    game = open_field()
    board = game.board(bots={"p2": "greedy"}, **options)
    assert board.frame["view"]["hands"][1] == ["hidden"] * 4
    board._on_request(board, {"type": "rule", "key": "rounds", "text": "9", "revision": 1}, [])
    assert game.rules["rounds"] == 7


def test_a_seat_that_a_new_game_lacks_does_not_stand_in_the_way():
    board = timesim.new("khronos", 3).board(bots={"p3": "greedy"})
    board._on_request(board, {"type": "new_game", "players": 2, "revision": 1}, [])
    board._on_request(board, {"type": "seat", "seat": "p2", "bot": "random"}, [])
    assert board.bots == {"p2": "random"}

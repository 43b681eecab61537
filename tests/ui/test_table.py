"""A table and its viewers, without a browser."""

import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pages import Page, only_screen

import timesim
from timesim.engine import chance
from timesim.engine.moment import Moment
from timesim.play.history import Node
from timesim.play.session import session
from timesim.ui.table import Table


@pytest.mark.slow
def test_a_table_loads_no_widget_no_figure_and_no_dataframe():
    program = (
        "import sys, timesim; from timesim.ui.table import Table, Viewer\n"
        "for name in ('khronos', 'trekking'):\n"
        "    viewer = Viewer(Table(timesim.new(name)), print, seats={0}); viewer.frame()\n"
        "    viewer.handle({'type': 'hint', 'revision': 1})\n"
        "heavy = {'anywidget', 'ipywidgets', 'IPython', 'matplotlib', 'pandas'} & {*sys.modules}\n"
        "assert not heavy, heavy"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_nothing_that_a_seat_is_sent_depends_on_what_it_cannot_see(name):
    game, keys = timesim.new(name, players=3, seed=5), chance.keys(9, np.array([0]))

    def sent(to_game, seat):
        page = Page(Table(to_game), seats={seat})
        moves = [] if page.frame["idle"] else to_game.legal_moves()
        for move in moves[:1] + moves[-1:]:
            page.ask("foresee", move=move)
        return page.frame, page.replies

    for _ in range(12):
        for seat in range(3):
            twin, now = game.copy(), session(game).history.now
            state = now.engine.resample(now.state.copy(), np.array([seat]), keys)
            history = session(twin).history
            other = Moment(now.engine, state, now.move, now.player, now.answers, now.events)
            history.nodes[history.path[-1]] = Node(other, history.node.parent)
            assert sent(game, seat) == sent(twin, seat)
        game.play(game.suggest("random"))


def test_the_log_does_not_name_the_cards_that_another_put_away():
    game = timesim.new("khronos", seed=1)
    move = next(move for move in game.legal_moves() if move.startswith("exchange"))
    game.play(move)
    table = Table(game)
    logs = [Page(table, seats=seats).frame["log"] for seats in ({0}, {1}, ())]
    assert [log[0]["move"] for log in logs] == [move, "", ""]
    assert move.split()[1] not in json.dumps(logs[1:])


def test_a_viewer_moves_only_for_its_own_seats_and_speaks_its_own_language():
    table = Table(timesim.new("khronos", seed=1))
    table.game.names = ["Red"]
    second, projector = Page(table, seats={1}), Page(table, seats=(), language="de")
    assert second.ask("play", move="end")["text"] == "Waiting for Red."
    for kind in ("play", "go_to", "new_game", "export", "sandbox", "seat"):
        assert projector.ask(kind, move="end")["type"] == "problem"
    assert table.game.moves == []
    assert Page(table, seats={0}).ask("play", move="end") == {}
    assert second.frame["log"][0]["text"].startswith("Red ends")
    assert projector.frame["log"][0]["text"].startswith("Red beendet")


@pytest.mark.parametrize("request_", [None, [], {}, {"type": []}, {"type": "play", "revision": 1}])
def test_a_malformed_request_gets_a_reply(request_):
    page = only_screen(timesim.new("khronos", seed=1))
    page.viewer.handle(request_)
    assert [reply["rule"] for reply, _ in page.replies] == ["input"]


def test_undo_waits_for_everybody_elses_consent():
    table = Table(timesim.new("khronos", players=3, seed=1))
    first, second, third = (Page(table, seats={seat}) for seat in range(3))
    first.ask("play", move="end")
    for answer, moves in ((False, ["end"]), (True, [])):
        first.ask("undo")
        first.ask("consent", yes=True)
        second.ask("consent", yes=True)
        assert [page.frame["wish"]["asked"] for page in (first, second, third)] == [0, 0, 1]
        third.ask("consent", yes=answer)
        assert (table.game.moves, first.frame["wish"]) == (moves, None)


def test_a_bot_thinks_elsewhere_and_its_move_is_dropped_if_the_position_has_passed():
    go, threads = threading.Event(), []

    def slow(game):
        threads.append(threading.current_thread())
        go.wait(60)
        return "end"

    async def play(pool, meanwhile):
        table = Table(timesim.new("khronos", seed=1), {"p1": slow}, executor=pool)
        go.clear()
        table.move_bot()
        table.move_bot()
        assert table.game.moves == []
        meanwhile(table.game)
        go.set()
        await asyncio.get_running_loop().run_in_executor(pool, int)
        await asyncio.sleep(0)
        return table.game.moves

    with ThreadPoolExecutor(1) as pool:
        assert asyncio.run(play(pool, lambda game: None)) == ["end"]
        travel = "travel might reason"
        assert asyncio.run(play(pool, lambda game: game.play(travel))) == [travel]
    assert len(threads) == 2
    assert threading.current_thread() not in threads


def test_a_move_that_cannot_be_stored_is_taken_back():
    page = only_screen(timesim.new("khronos", seed=1))
    page.viewer.table.observe(lambda: 1 / 0)
    assert page.ask("play", move="end")["rule"] == "error"
    assert page.frame["played"] == 0


def test_open_brings_back_branches_bots_and_names_however_often_it_is_used():
    game = timesim.new("khronos", seed=1)
    game.names = {"p1": "Red"}
    Table(game, {"p2": timesim.bot("greedy", income=2)})
    game.play("end"), game.undo(), game.play("travel might reason")
    page = only_screen(timesim.new("khronos", seed=2))
    for _ in range(2):
        assert page.ask("open", [game.to_scenario().encode()], name="a.toml") == {}
    opened = page.viewer.table.game
    assert (opened.branches, opened.branch) == (game.branches, "branch 2")
    assert (page.frame["bots"], page.frame["names"]) == (["", "greedy(income=2.0)"], ["Red", ""])
    assert page.frame["view"]["hands"][1] == ["hidden"] * 4

    own = only_screen(timesim.new("khronos", seed=2))
    own.ask("play", move="end")
    own.ask("open", [game.to_scenario().encode()], name="a.toml")
    assert own.viewer.table.game.branches == {**game.branches, "main (earlier)": ["end"]}


def test_a_new_game_is_undone_even_without_tools_and_names_no_seed():
    game = timesim.new("khronos", seed=1)
    page = Page(Table(game))
    page.ask("play", move="end")
    page.ask("new_game", players=3)
    assert (game.players, game.branch, page.frame["canUndo"]) == (3, "game 2", True)
    page.ask("undo")
    assert (game.players, game.moves) == (2, ["end"])


@pytest.mark.slow
def test_tools_keep_a_bots_hand_hidden_or_ask_first():
    game = timesim.new("khronos", seed=1, setup={"hands": [["civil"] * 4, ["religious"] * 4]})
    page = only_screen(game, {"p2": "greedy"})
    page.ask("play", move="end")
    game.play("end discard religious religious")
    game.go_to(0)
    page.ask("play", move="travel might reason")
    page.ask("compare", branch="main")
    page.ask("switch", branch="main")
    page.ask("rule", key="keep_cards", text="false")
    told = json.dumps([reply for reply, _ in page.replies])
    assert [reply["type"] for reply, _ in page.replies] == ["comparison", "divergence"]
    assert "religious, religious" not in told
    assert "religious religious" not in told
    assert b"religious religious" not in (page.ask("export", format="html"), page.replies[-1][1])[1]

    for kind, content in (
        ("export", {"format": "py"}),
        ("seat", {"seat": "p2", "bot": ""}),
        ("sandbox", {"open": True}),
    ):
        assert page.ask(kind, **content)["type"] == "confirm"
        assert set(page.frame["view"]["hands"][1]) == {"hidden"}
    page.ask("sandbox", open=True, answer="show")
    assert "religious" in page.frame["view"]["hands"][1]


def test_a_shared_screen_saves_without_showing_a_hand_and_opens_covered():
    page = only_screen(game := timesim.new("khronos", seed=1))
    page.ask("shared_screen", on=True)
    page.ask("reveal")
    page.ask("play", move="end")
    assert page.ask("export", format="toml")["name"] == "khronos.toml"
    assert page.replies[-1][1].decode() == game.to_scenario()
    other = only_screen(timesim.new("khronos"))
    other.ask("open", [page.replies[-1][1]], name="khronos.toml")
    assert page.frame["view"]["hands"] == other.frame["view"]["hands"] == [["hidden"] * 4] * 2


def test_a_bot_waits_on_a_branch_that_a_rule_change_made():
    page = only_screen(timesim.new("khronos", seed=1), {"p2": "greedy"})
    page.ask("play", move="end")
    assert page.frame["botTurn"] == "moving"
    page.ask("rule", key="travel_cost", text="0")
    assert (page.frame["played"], page.frame["botTurn"]) == (1, "waiting")
    page.ask("bot")
    assert page.frame["played"] == 2
    assert page.frame["botTurn"] != "waiting"


def test_an_unfinished_position_outlasts_a_step_and_quick_edits_all_count():
    page = only_screen(game := timesim.new("khronos", seed=1))
    game.play("end")
    page.ask("sandbox", open=True)
    opened = page.frame["revision"]
    for cell in ("C4", "C9"):
        page.ask("edit", command=f"put might keep {cell} p1", revision=opened)
    game.undo()
    assert set(page.ask("sandbox", open=True)["answers"]) == {"kept", "fresh"}
    page.ask("sandbox", open=True, answer="kept")
    assert game.sandbox().setup["buildings"] == ["might keep C4 p1", "might keep C9 p1"]


@pytest.mark.parametrize(("chosen", "spoken"), [(None, "it"), ("en", "en")])
def test_a_board_follows_the_browser_unless_a_language_was_chosen(chosen, spoken):
    page = only_screen(timesim.new("khronos", language=chosen))
    page.ask("hello", languages=["fr-CH", "it-CH", "de"])
    assert page.frame["language"] == spoken


def test_nobody_wins_a_failed_puzzle():
    game = timesim.puzzle("perfect-day")
    while not game.over:
        game.play(game.legal_moves()[0])
    frame = only_screen(game).frame
    assert frame["puzzle"]["failed"]
    assert "win" not in json.dumps([frame["status"], frame["log"]])


def test_a_files_bot_names_no_other_file():
    text = 'game = "khronos"\n[bots]\np2 = {name = "learned", weights = "mine.npz"}'
    reply = only_screen(timesim.new("khronos")).ask("open", [text.encode()], name="a.toml")
    assert reply["text"].startswith("a.toml: bots.p2: must be a bot's name")


def test_a_rule_change_does_not_tell_a_bots_hand():
    def told(bots):
        page = only_screen(game := timesim.new("khronos", seed=1), bots)
        lines = page.ask("rule", key="hand_size", text="5")["lines"]
        return f"({' card, '.join(game.snapshot()['hands'][1])} card)" in " ".join(lines)

    assert (told({}), told({"p2": "easy"})) == (True, False)


def test_a_preview_turns_up_no_card():
    page = only_screen(game := timesim.new("trekking", seed=1))
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    reply = json.dumps(page.ask("foresee", move="take deck"))
    game.play("take deck")
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    assert json.loads(reply)["view"] == {}
    assert f'"{game.snapshot()["deck"]}"' not in reply


@pytest.mark.slow
def test_a_review_leads_back_to_a_costly_move_with_the_better_one():
    game = timesim.new("trekking", seed=1, days=1)
    page = only_screen(game, {"p2": "easy"})
    assert page.ask("review")["type"] == "problem"
    game.play(game.legal_moves()[0])
    assert page.ask("review")["type"] == "confirm"
    while not game.over:
        game.play(game.legal_moves()[-1])
    review, moves = page.ask("review"), game.moves
    assert len(review["chances"]) == len(moves) + 1
    assert all(isinstance(line, str) and line for line in review["lines"])
    number = next(each["number"] for each in review["costly"] if each["player"] == "p1")
    for _ in range(2):  # the second time from the branch that the better move began
        better = page.ask("revisit", move=number - 1)["move"]
        assert (game.moves, page.frame["review"]["place"]) == (moves[: number - 1], number - 1)
        page.ask("play", move=better)
        assert (game.branch, page.frame["review"]["place"]) == ("branch 2", None)
    page.ask("new_game", players=2)
    assert page.frame["review"] is None

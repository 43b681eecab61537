"""Games that boards save by themselves."""

import os
import shutil
import time

import pytest
from pages import only_screen

import timesim
from timesim.play import autosave, script

pytestmark = pytest.mark.usefixtures("data_folder")


def board(seed=1, name="khronos", bots=None):
    return only_screen(timesim.new(name, seed=seed), bots, autosaves=True)


def test_a_fresh_board_continues_with_branches_bots_and_names():
    first = board(bots={"p2": "greedy"})
    first.ask("name", seat="p1", name="Red")
    first.ask("play", move="travel might reason")
    first.ask("undo")
    first.ask("play", move="end")
    first.ask("bot")
    played = first.viewer.table.game

    fresh = board()
    (offer,) = fresh.frame["offers"]
    assert fresh.frame["played"] == 0
    assert offer["text"] == f"Continue your game of {timesim.recent()[0].saved:%H:%M}, move 2"
    fresh.ask("resume", file=offer["file"])
    assert fresh.viewer.table.game.to_scenario() == played.to_scenario()
    assert (fresh.frame["bots"], fresh.frame["names"]) == (["", "greedy"], ["Red", ""])
    assert not fresh.frame["offers"]


def test_scripts_and_looking_around_write_nothing(data_folder):
    game = timesim.new("khronos", seed=1)
    board = game.board()
    game.play("end")
    board.viewer.handle({"type": "go_to", "move": 0})
    assert timesim.recent() == []
    assert not data_folder.exists()


def test_two_notebooks_keep_a_file_each_and_are_offered_their_own():
    for seed, move in ((1, "end"), (1, "travel might faith"), (2, "travel might reason")):
        board(seed).ask("play", move=move)
        for entry in timesim.recent():  # so that no two have the same time
            os.utime(entry, (0, entry.path.stat().st_mtime - 60))
    latest, own, _ = timesim.recent("Khronos")
    assert [timesim.load(entry).moves for entry in timesim.recent()] == [
        ["travel might reason"],
        ["travel might faith"],
        ["end"],
    ]
    assert [each["file"] for each in board(1).frame["offers"]] == [latest.path.name, own.path.name]
    assert board(3).frame["offers"][0]["file"] == latest.path.name
    assert not board(name="trekking").frame["offers"]
    assert not only_screen(timesim.puzzle("bridge"), autosaves=True).frame["offers"]


def test_no_game_is_deleted_until_a_person_asks_for_it(data_folder):
    board().ask("play", move="end")
    (first,) = timesim.recent()
    for n in range(120):
        shutil.copy(first, first.path.with_name(f"khronos-00000000-{n:012}.toml"))
    first.path.with_name("khronos-00000000-ffffffffffff.toml").write_text("damaged")
    page = board(2)
    page.ask("play", move="end")
    assert len(timesim.recent()) == 122
    assert [page.ask("recent", most=most)["more"] for most in (8, 121)] == [True, False]

    assert page.ask("discard", file=first.path.name)["type"] == "confirm"
    assert first.path.exists()
    page.ask("discard", file=first.path.name, answer="delete")
    assert not first.path.exists()


def test_any_number_of_games_and_rule_changes_is_saved_in_small_files():
    page = board()
    game = page.viewer.table.game
    for n in range(autosave.STARTS_PER_FILE + 4):
        page.ask("new_game", players=2) if n % 2 else page.ask(
            "rule", key="start_coins", text=f"{n}"
        )
        page.ask("play", move="end")
    assert (page.frame["saved"], page.frame["notice"]) == (True, "")
    saved = [entry.load() for entry in timesim.recent()]
    assert saved[0].snapshot() == game.snapshot()
    assert {name for each in saved for name in each.branches} == set(game.branches)
    assert max(len(each.branches) for each in saved) == autosave.STARTS_PER_FILE


@pytest.mark.slow
def test_over_a_hundred_games_and_their_seats_fit_one_saved_game(tmp_path):
    page = only_screen(timesim.new("khronos", seed=1), {"p2": "greedy"})
    for _ in range(101):
        page.ask("new_game", players=2)
    page.viewer.table.bots = {}
    page.viewer.table.game.save(tmp_path / "many.toml")
    game = timesim.load(tmp_path / "many.toml")
    assert (len(game.branches), game.bots) == (102, {})
    game.switch("main")
    assert game.bots == {"p2": "greedy"}


def test_save_offers_the_present_game_if_one_file_cannot_hold_all(monkeypatch, tmp_path):
    monkeypatch.setattr(script, "MAX_STARTS", 2)
    page = only_screen(timesim.new("khronos", seed=1))
    for _ in range(2):
        page.ask("new_game", players=2)
        page.ask("play", move="end")
    assert page.ask("export", format="toml")["type"] == "confirm"
    page.ask("export", format="toml", answer="one")
    (tmp_path / "one.toml").write_bytes(page.replies[-1][1])
    assert timesim.load(tmp_path / "one.toml").branches == {"game 3": ["end"]}


def hands(page):
    return ["hidden" not in hand for hand in page.frame["view"]["hands"]]


def test_a_fresh_board_covers_the_cards_of_a_saved_game_with_its_deal():
    first = board()
    first.ask("shared_screen", on=True, answer="show")
    first.ask("reveal")
    first.ask("play", move="end")

    assert hands(board(seed=2)) == [True, True]
    fresh = board()
    fresh.ask("name", seat="p1", name="Red")
    assert (hands(fresh), fresh.frame["withheld"]) == ([False, False], True)
    assert fresh.ask("hint")["type"] == "problem"
    assert fresh.ask("dismiss", what="offer")["type"] == "confirm"
    fresh.ask("resume", file=fresh.frame["offers"][0]["file"])
    assert (hands(fresh), fresh.frame["veiled"]) == ([False, False], True)

    fresh = board()
    fresh.ask("dismiss", what="offer", answer="show")
    assert hands(fresh) == [True, True]


def test_a_fresh_board_covers_the_cards_of_a_saved_games_bot():
    board(bots={"p2": "greedy"}).ask("play", move="end")
    assert hands(board()) == [True, False]


def test_an_older_board_that_is_opened_again_offers_the_latest_game():
    older = board()
    older.ask("play", move="end")
    os.utime(timesim.recent()[0], (0, 0))
    older.ask("hello")
    assert not older.frame["offers"]
    board(seed=2).ask("play", move="travel might faith")
    os.utime(timesim.recent()[0], (0, time.time() + 1))
    older.ask("hello")
    assert [each["file"] for each in older.frame["offers"]] == [timesim.recent()[0].path.name]
    older.ask("dismiss", what="offer")
    older.ask("hello")
    assert not older.frame["offers"]


def test_a_disk_that_cannot_be_written_gets_one_notice(data_folder):
    data_folder.write_text("a file in the folder's place")
    page = board()
    page.ask("play", move="end")
    assert str(data_folder) in page.frame["notice"]
    page.ask("dismiss", what="notice")
    page.ask("play", move="end")
    assert (page.frame["played"], page.frame["saved"]) == (2, False)
    assert not page.frame["notice"]


def test_a_page_can_resume_no_other_file(data_folder, tmp_path):
    timesim.new("khronos").save(tmp_path / "other.toml")
    assert board().ask("resume", file="../../other.toml")["type"] == "problem"


def test_the_first_turn_is_taught_until_it_is_dismissed():
    page = board()
    assert page.frame["firstTime"]
    page.ask("dismiss", what="teaching")
    assert [each.frame["firstTime"] for each in (page, board())] == [False, False]


def test_a_served_page_saves_nothing(monkeypatch):
    monkeypatch.setenv("SERVER_SOFTWARE", "voila/0.5.8")
    assert timesim.new("khronos").board().table.autosave is None


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("khronos", {"type": "edit", "command": "put might keep J5 p1"}),
        ("trekking", {"type": "set", "setup": {"crystals": [7, 0]}}),
    ],
)
def test_an_unfinished_position_comes_back_until_it_is_played_on(name, edit):
    first = board(name=name)
    first.ask("sandbox", open=True)
    assert first.ask(edit.pop("type"), **edit) == {}
    fresh = board(name=name)
    assert fresh.ask("resume", file=fresh.frame["offers"][0]["file"]) == {}
    assert fresh.frame["view"] == first.frame["view"]
    assert fresh.frame["sandbox"]["faults"] == first.frame["sandbox"]["faults"]
    if not fresh.frame["sandbox"]["faults"]:
        fresh.ask("play_on")
        assert "[sandbox" not in fresh.viewer.table.autosave.paths[0].read_text()

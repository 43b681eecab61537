"""Games that boards save by themselves."""

import os

import pytest
from pages import only_screen

import timesim
from timesim.play import autosave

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
    offer = fresh.frame["offer"]
    assert fresh.frame["played"] == 0
    assert offer["text"] == f"Continue your game of {timesim.recent()[0].saved:%H:%M}, move 2"
    fresh.ask("resume", file=offer["file"])
    assert fresh.viewer.table.game.to_scenario() == played.to_scenario()
    assert (fresh.frame["bots"], fresh.frame["names"]) == (["", "greedy"], ["Red", ""])
    assert not fresh.frame["offer"]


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
    assert board(1).frame["offer"]["file"] == own.path.name
    assert board(3).frame["offer"]["file"] == latest.path.name
    assert not board(name="trekking").frame["offer"]
    assert not only_screen(timesim.puzzle("bridge"), autosaves=True).frame["offer"]


def test_the_oldest_are_pruned_and_other_files_are_left_alone(data_folder, monkeypatch):
    monkeypatch.setattr(autosave, "KEPT", 2)
    (data_folder / "games").mkdir(parents=True)
    (mine := data_folder / "games/mine.toml").write_text("?")
    for seed in (1, 2, 3):
        board(seed).ask("play", move="end")
        os.utime(timesim.recent()[0], (0, seed))
    assert [entry.load().seed for entry in timesim.recent()] == [3, 2]
    timesim.recent()[0].path.write_text("damaged")
    assert [entry.load().seed for entry in timesim.recent()] == [2]
    assert mine.exists()


def test_a_disk_that_cannot_be_written_gets_one_notice(data_folder):
    data_folder.write_text("a file in the folder's place")
    page = board()
    page.ask("play", move="end")
    assert "cannot be saved by itself" in page.frame["notice"]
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
    assert fresh.ask("resume", file=fresh.frame["offer"]["file"]) == {}
    assert fresh.frame["view"] == first.frame["view"]
    assert fresh.frame["sandbox"]["faults"] == first.frame["sandbox"]["faults"]
    if not fresh.frame["sandbox"]["faults"]:
        fresh.ask("play_on")
        assert "[sandbox" not in fresh.viewer.table.autosave.path.read_text()

"""What a teacher takes away is what was played, wherever the boards stand now."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import timesim
from tools.classroom import Device, served

FORMAT_1 = Path(__file__).parent / "format-1/class.sqlite"
#: The cookies of the devices that wrote it.
ADA, BEN = "mlDjG2zJ9q0ZG1NbVyBoyblXnMfEzXXB", "gmDSxjtdWIilctbz4fqzQ0jIVKr0eeo3"


def end_turn(page, move="end"):
    page.request("reveal")
    assert page.request("play", move=move) == []


def seat_rows(teacher):
    return [
        (r["Pupil"], r["Answer"], r["Score"], r["Won"]) for r in teacher.results() if r["Table"]
    ]


@pytest.mark.slow
def test_looking_back_and_trying_again_leave_the_game_as_it_was(server, device, teacher, tmp_path):
    ada = device("Ada")
    page = ada.open("pair/khronos")
    ada.open("pair/trekking")  # without a move, it is no game yet
    page.request("name", seat="p2", name="Ben")
    for _ in range(3):
        end_turn(page)
    page.request("go_to", move=0)
    (file,) = teacher.games(tmp_path / "early")
    assert file.parent.name == "unfinished" and timesim.load(file).moves == ["end"] * 3
    assert seat_rows(teacher)[0] == ("Ada", "Round 2", "4", "")

    page.request("go_to", move=3)
    while not page.frame["view"]["over"]:
        end_turn(page)
    finished = [("Ada", "finished", "4", "1"), ("Ben", "finished", "4", "1")]
    page.request("go_to", move=0)
    assert seat_rows(teacher) == finished
    page.request("reveal")
    tried = f"end discard {page.frame['view']['hands'][0][0]}"
    end_turn(page, tried)
    page.request("name", seat="p2", name="Cy")
    server.stop()
    server.start()
    assert ada.open("pair/khronos").frame["played"] == 1 and seat_rows(teacher) == finished
    (file,) = teacher.games(tmp_path / "late")
    game, text = timesim.load(file), file.read_text(encoding="utf-8")
    assert file.parent.name == "finished" and game.moves == ["end"] * 14
    assert tried in text and "Ben" not in text and game.bot_seats == []
    assert timesim.playtests([file]).summary().loc["mean_score_p1", "estimate"] == 4


@pytest.mark.slow
def test_a_seat_in_which_a_bot_has_moved_is_told_as_a_bots(device, teacher, tmp_path):
    ada, ben = device("Ada"), device("Ben")
    page = ada.open(path := ada.new_table("game/khronos"))
    page.send("start", bot="random")
    page.request("play", move="end")
    page.until(lambda: page.frame["played"] > 1)
    desk = teacher.open("teacher")
    desk.send("pause", on=True)
    (number,) = (p["number"] for p in desk.latest["overview"]["pupils"] if p["name"] == "Ben")
    desk.send("seat", table=path[-4:], seat="p2", pupil=number)
    (tmp_path / "game.toml").write_bytes(teacher.ask(f"teacher/games/{path[-4:]}.toml").body)
    game = timesim.load(tmp_path / "game.toml")
    assert (game.bot_seats, game.bots, game.names) == (["p2"], {}, {})
    assert len(game.moves) == ben.open(path).frame["played"]


def test_the_results_open_in_columns_in_each_languages_excel(device):
    device("Ada; Ben").open("lesson/03-is-it-fair").act("luck", option=2)
    for language, pupil, separator in (
        ("de", "Schüler/in", ";"),
        ("it", "Alunno/a", ";"),
        ("en", "Pupil", ","),
    ):
        (row,) = device(**{"Accept-Language": language}).teach().results(separator)
        assert len(row) == 9 and row[pupil] == "Ada; Ben"


@pytest.mark.slow
def test_a_class_of_format_1_opens_whole_even_with_records_missing(tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(shutil.copy(FORMAT_1, tmp_path / "data"))) as old, old:
        # As in a damaged file: a table without its scenario, and without its pupil.
        old.execute(
            "INSERT INTO tables SELECT 'LOST', 9, 'game/trekking', title, 'gone', players, seed,"
            " opened, changed, moves, 0, '{}', bots, names, glance FROM tables WHERE code='JXZW'"
        )
    with served(tmp_path) as server:
        teacher, ada, ben = Device(server).teach(), Device(server), Device(server)
        ada.cookies["timesim-device"], ben.cookies["timesim-device"] = ADA, BEN
        rows = [
            [row[key] for key in ("Pupil", "Step", "Answer", "Score")] for row in teacher.results()
        ]
        assert rows == [
            ["Ada", "1", "only the keep", ""],
            ["Ada", "6", "If it is large,\nit lasts.", ""],
            ["Ada", "3", "Ada's bot: -1.0 · 1.0 · 1.0 · 0.6 · 0.0", ""],
            ["Ada", "", "finished", "4"],
            ["Ada", "", "Day 1", "1"],
            ["Ada", "", "solved", ""],
            ["Ben", "1", "50.0%", ""],
            ["Ben", "3", "Benbot: 1.5 · 1.0 · 1.0 · 0.6 · 0.0", ""],
            ["Ben", "", "finished", "4"],
            ["Ben", "6", "finished", "13"],  # a game inside a lesson
            ["Cy", "", "Day 1", "1"],
            ["Guest 9", "", "finished", "4"],
            ["Player 2", "", "finished", "4"],
            ["Zoë", "", "finished", "4"],  # her board stood at move 5
            ["Ben", "4", "Place 1: Benbot wins 76.0% of its games.", ""],  # the teacher's ranking
            ["", "4", "Place 2: Standard bot wins 74.0% of its games.", ""],
            ["Ada", "4", "Place 3: Ada's bot wins 0.0% of its games.", ""],
        ]
        files = teacher.games(tmp_path / "zip")
        assert [f"{file.parent.name}/{file.stem[:-4]}" for file in files] == [
            *("damaged/", "exercises/khronos-", "exercises/lesson-01-khronos-"),
            *("finished/khronos-", "finished/khronos-", "finished/lesson-02-trekking-"),
            "unfinished/trekking-",
        ]
        zoes = timesim.load(tmp_path / "zip/finished/khronos-FSTF.toml")
        assert (zoes.snapshot()["coins"], zoes.bot_seats) == ([4, 83], ["p2"])
        for path in ("teacher/games/LOST.toml", "watch/LOST"):
            assert "Its rules are missing" in teacher.ask(path).text

        lesson = ada.open("lesson/01-cause-and-effect")
        assert lesson.latest["place"]["step"] == 4 and lesson.views["what-lasts"]["finished"]
        deck = ada.open("pair/deck-rome").frame
        assert (deck["played"], deck["names"]) == (1, ["Ada", "Cy"])
        assert "number solved" in ada.ask("").text and "deck-rome" in ben.ask("").text
        seated = teacher.open("teacher").latest["overview"]["tables"]
        assert {"Ben Medium 1 Medium 2", "Zoë ", "Ada Ben"} <= {
            " ".join(seat["name"] for seat in table["seats"]) for table in seated
        }
        for each in (teacher, ada, ben):
            each.close()
    assert server.log.endswith("Ctrl-C stops it.\n")

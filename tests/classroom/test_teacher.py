"""The teacher's page, on a real server."""

import json
from urllib.parse import urlencode

import pytest

from timesim.classroom.screens.teacher import groups

LESSON = "lesson/01-cause-and-effect"
EVENTS = "Title,Year\n" + "".join(f"Event {n},{1900 + n}\n" for n in range(20))


def overview(page, holds):
    page.until(lambda: holds(page.latest["overview"]))
    return page.latest["overview"]


def numbers(desk, count):
    pupils = overview(desk, lambda seen: len(seen["pupils"]) == count)["pupils"]
    return {pupil["name"]: pupil["number"] for pupil in pupils}


def test_nothing_of_it_opens_without_the_key(device):
    ada = device("Ada")
    code = ada.new_table("game/khronos").partition("/")[2]
    for path in ("", "?key=", "?key=x", "/projector", "/results.csv", "/games.zip", f"/{LESSON}"):
        assert ada.ask(f"teacher{path}").status == 403
    assert ada.ask(f"teacher/games/{code}.toml").status == 403
    assert ada.ask("teacher/decks?name=a.csv", EVENTS.encode()).status == 403
    for page in ("teacher", "teacher/projector"):
        assert json.loads(ada.connect(ada.socket_url(page)).recv(60))["type"] == "refused"
    assert ada.open("").send("pause", on=True)[0]["type"] == "problem"


def test_it_shows_each_pupils_step_and_the_projector_no_name(device, teacher):
    ada, ben, cy = (device(name).open(LESSON) for name in ("Ada", "Ben", "Cy"))
    for page, option in ((ada, 2), (ben, 2), (cy, 0), (cy, 2)):  # the first choice counts
        page.act("what-lasts", option=option)
    for move in ("build might keep C3", "build might chapel C1"):
        ada.request("play", "what-lasts", move=move)
    ada.send("place", step=2)
    cy.socket.close()
    teacher.open(LESSON).act("what-lasts", option=1)  # who is no part of the class
    seen = overview(teacher.open("teacher"), lambda seen: seen["here"] == 2)
    rows = [(p["name"], p["here"], p["step"], p["finished"][0]) for p in seen["pupils"]]
    assert rows == [("Ada", True, 2, True), ("Ben", True, 1, False), ("Cy", False, 1, False)]
    projector = teacher.open("teacher/projector")
    (chart,) = projector.latest["overview"]["answers"]["charts"]
    assert [bar["count"] for bar in chart["bars"]] == [1, 0, 2, 0]
    assert "Ada" not in str(projector.heard)


def test_a_pause_stops_moves_and_answers(device, teacher):
    ada, desk = device("Ada"), teacher.open("teacher")
    game, lesson = ada.open("game/khronos"), ada.open(LESSON)
    for paused in (True, False):
        desk.send("pause", on=paused)
        game.request("play", move="end")
        assert (lesson.act("what-lasts", option=1)["chosen"] is None) == paused
        assert game.latest["room"]["paused"] == paused == (game.frame["played"] == 0)


def test_all_are_sent_to_a_step_even_one_who_is_away(device, teacher):
    here, away = device("Ada").open("game/khronos"), device("Ben")
    teacher.open("teacher").send("send", page=LESSON, step=3)
    here.settle()
    assert here.latest["room"]["sent"] == away.open("").latest["room"]["sent"] == [LESSON, 3]
    away.open(LESSON).send("arrived")
    assert away.open("").latest["room"]["sent"] is None


def test_pairs_are_made_of_those_who_are_here(device, teacher):
    devices = [device(name) for name in "ABCDE"]
    pages = [each.open("") for each in devices]
    device("Absent")
    desk = teacher.open("teacher")
    desk.send("group", page="game/trekking", size=2)
    assert "Everybody has a seat" in desk.send("group", page="game/trekking", size=2)[-1]["text"]
    tables = desk.latest["overview"]["tables"]
    assert sorted(len(table["seats"]) for table in tables) == [2, 3]
    assert sorted(seat["name"] for table in tables for seat in table["seats"]) == list("ABCDE")
    for each, page in zip(devices, pages, strict=True):
        page.settle()
        seat = each.open(path := page.latest["room"]["sent"][0])
        assert len(seat.frame["seats"]) == 1
    desk.send("close", tables=[table["code"] for table in tables])
    seat.until(lambda: "leave" in seat.latest)
    assert desk.latest["overview"]["tables"] == [] and devices[-1].ask(path).status == 404
    assert (
        path not in devices[-1].ask("").text and devices[0].open("").latest["room"]["sent"] is None
    )
    desk.send("group", page="game/trekking", size=2)
    assert len(desk.latest["overview"]["tables"]) == 2
    assert groups([1, 2, 3, 4, 5], 4, [2, 3, 4]) == [[1, 2, 3, 4], [5]]


def test_a_pupil_whose_next_page_is_loading_gets_a_partner(device, teacher):
    desk, ben = teacher.open("teacher"), device("Ben")
    device("Ada").open("")
    ben.open("").socket.close()
    desk.send("group", page="game/khronos", size=2)
    assert sorted(ben.open(ben.open("").latest["room"]["sent"][0]).frame["names"]) == ["Ada", "Ben"]


def test_a_projector_that_watches_a_table_is_no_pupil(device, teacher):
    ada, desk = device("Ada"), teacher.open("teacher")
    ada.open(path := ada.new_table("game/khronos"))
    watch = path.replace("table", "watch")
    wall, ben = device().open(watch), device("Ben").open(watch)
    desk.send("pause", on=True)
    desk.send("group", page="game/khronos", size=2)
    assert list(numbers(desk, 2)) == ["Ada", "Ben"]
    wall.settle(), ben.settle()
    assert (wall.latest["room"]["paused"], wall.latest["room"]["sent"]) == (False, None)
    assert ben.latest["room"]["paused"] and ben.latest["room"]["sent"]
    desk.send("erase")
    wall.until(lambda: "leave" in wall.latest)
    assert not wall.latest["leave"]["home"]


def test_a_seat_and_all_of_a_pupils_work_can_go_to_a_new_device(device, teacher):
    ada, ben, cy, tablet = (device(name) for name in ("Ada", "Ben", "Cy", "Spare"))
    path = ada.new_table("game/khronos")
    old, other = ada.open(path), ben.open(path)
    ada.open(LESSON).act("what-lasts", option=3)
    desk, code = teacher.open("teacher"), path.partition("/")[2]
    number = numbers(desk, 4)
    desk.send("seat", table=code, seat="p2", pupil=number["Cy"])
    other.settle()
    assert other.frame["seats"] == [] and set(other.frame["view"]["hands"][1]) == {"hidden"}
    assert cy.open(path).frame["names"] == ["Ada", "Cy"]
    assert desk.send("seat", table=code, seat="p1", pupil=number["Cy"])[-1]["type"] == "problem"

    desk.send("hand_over", pupil=number["Ada"], device_of=number["Spare"])
    old.until(lambda: "leave" in old.latest)
    assert ada.open(path).frame["seats"] == []
    assert tablet.open(path).request("play", move="end") == []
    assert tablet.open(LESSON).views["what-lasts"]["chosen"] == 3


def test_nicknames_stay_text_and_differ(device, teacher):
    nasty = ['=1+1,"x"', "<img src=x>", "Zoë’s\r\n@A1"]
    for name in nasty:
        pupil = device(name)
        pupil.open(LESSON).act("questions", question=0, text="=SUM(A1)\r\n+2")
        assert "<img src=x" not in pupil.ask("").text + pupil.ask("join").text
    for name, problem in (("", "1 to 24"), ("x" * 25, "1 to 24"), ("ZOË'S @a1", "is taken")):
        assert problem in device().ask("join", {"nickname": name}).text
    rows = teacher.results()
    assert [row["Pupil"] for row in rows] == ["<img src=x>", '\'=1+1,"x"', "Zoë’s @A1"]
    assert {row["Answer"] for row in rows} == {"'=SUM(A1)\r\n+2"}


@pytest.mark.slow
def test_a_deck_is_checked_mended_by_a_button_and_played(device, teacher):
    def upload(text, ways=""):
        query = urlencode({"name": "C:\\unit\\Rome <1>.csv", "ways": ways})
        return json.loads(teacher.ask(f"teacher/decks?{query}", text.encode()).text)

    assert upload("\0\1")["problems"]
    table = EVENTS + "The Great War,1914–18\n"
    refused = upload(table)
    assert "22" in refused["problems"][0] and "timesim-" not in str(refused)
    assert device().ask("game/deck-rome-1").status == 404
    switches = dict(refused["ways"])["Take the first year of each span"]
    events = upload(table + "Rome is founded,-753\n", switches)["events"]
    assert events[0] == ["753 BCE", "Rome is founded"] and ["1914", "The Great War"] in events
    ada = device("Ada")
    assert "Rome &lt;1&gt;" in ada.ask("").text
    path = ada.new_table("game/deck-rome-1")
    ada.open(path)
    for page in (ada.open("game/deck-rome-1"), device("Ben").open(path)):
        assert page.frame["view"]["offers"][0]["card"]["title"].startswith(("Event", "The", "Rome"))


@pytest.mark.slow
def test_a_deck_comes_and_goes_and_strands_nobody(device, teacher):
    ada, guest = device("Ada"), device().open("")
    page = ada.open("")
    teacher.ask("teacher/decks?name=rome.csv", EVENTS.encode())
    page.until(lambda: "leave" in page.latest)
    game = ada.open("pair/deck-rome")
    game.request("reveal")
    game.request("play", move=game.frame["view"]["pending"]["options"][0])
    teacher.ask("teacher/decks?name=rome.csv", f"{EVENTS}One more,2000\n".encode())
    assert ada.open("pair/deck-rome").frame["played"] == 1
    page = ada.open("")
    teacher.open("teacher").send("remove_deck", name="rome")
    page.until(lambda: "leave" in page.latest)
    assert guest.settle() == []
    assert 'href="/pair/deck-rome"' in ada.ask("").text
    frame = ada.open("pair/deck-rome").frame
    assert frame["played"] == 1 and "new_game" not in frame["may"]
    assert device("Ben").ask("pair/deck-rome").status == 404


def test_a_table_that_all_have_left_before_the_game_is_not_listed(device, teacher):
    ada, desk = device("Ada"), teacher.open("teacher")
    page = ada.open(ada.new_table("game/khronos"))
    overview(desk, lambda seen: seen["tables"])
    page.socket.send('{"type": "stand_up"}')
    overview(desk, lambda seen: not seen["tables"])


def test_deleting_the_class_leaves_no_trace_in_the_folder(server, device, teacher):
    ada = device("Quintilla")
    page = ada.open(LESSON)
    page.act("questions", question=0, text="my secret thought")

    def kept():
        return b"".join(file.read_bytes() for file in (server.home / "data").glob("class.*"))

    assert b"Quintilla" in kept() and b"my secret thought" in kept()
    desk = teacher.open("teacher")
    desk.send("erase")
    page.until(lambda: "leave" in page.latest)
    assert desk.latest["overview"]["pupils"] == []
    assert b"Quintilla" not in kept() and b"my secret thought" not in kept()
    assert ada.open(LESSON).views["questions"]["texts"][0] == ""


@pytest.mark.slow
def test_the_tournament_is_the_classs(device, teacher):
    lesson, german = "lesson/04-write-a-bot", {"Accept-Language": "de"}
    ada, ben = device("Ada").open(lesson), device("Ben", **german).open(lesson)
    assert ada.act("sliders", type="enter", name="Anna’s bot")["problem"] == ""
    assert "vergeben" in ben.act("sliders", type="enter", name="anna's bot")["problem"]
    assert ada.act("sliders", type="enter", name="Anna’s bot", values=[-1, 1, 1, 1, 0])["entered"]
    ben.act("sliders", type="enter", name="Rude word")
    refusal = ada.send("activity", activity="tournament", request={"type": "play"})[-1]
    assert refusal["text"] == "Your teacher starts the tournament."

    desk, wall = teacher.open("teacher"), teacher.open("teacher/projector")
    wall.send("look", page=lesson, step=1)
    desk.send("tournament", request={"type": "tick", "name": "Rude word", "on": False})
    desk.send("tournament", request={"type": "play"})
    ranked = overview(desk, lambda seen: seen["tournament"]["chart"])["tournament"]
    assert [row["label"] for row in ranked["chart"]] == ["Standard bot", "Anna’s bot"]
    assert "clearly more than Anna’s bot" in ranked["status"]
    (projected,) = overview(wall, lambda seen: "rates" in str(seen))["answers"]["charts"]
    ada.settle(), ben.settle()
    assert projected["rates"] == ada.views["tournament"]["chart"] == ranked["chart"]
    in_german = [(row["label"], row["rate"]) for row in ben.views["tournament"]["chart"]]
    assert in_german[0] == ("Standard-Bot", ranked["chart"][0]["rate"])
    assert "Rude" not in str(ada.heard + wall.heard)
    ada.act("sliders", type="enter", name="Another")
    rows = [(r["Pupil"], r["Answer"]) for r in teacher.results() if r["Step"] == "4"]
    assert rows == [
        (pupil, f"Place {n}: {row['label']} wins {row['figure']} of its games.")
        for n, (pupil, row) in enumerate(zip(["", "Ada"], ranked["chart"], strict=True), 1)
    ]


def test_on_a_shared_tablet_a_new_name_asks_and_a_taken_one_leads_back_in(device, teacher):
    tablet, desk = device("Ada"), teacher.open("teacher")
    adas = tablet.open(LESSON)
    adas.act("what-lasts", option=3)
    assert "holds the work of Ada" in tablet.ask("join", {"nickname": "Ben"}).text
    tablet.ask("join", {"nickname": "Ada L.", "who": "same"})
    tablet.ask("join", {"nickname": "Ben", "who": "new"})
    adas.until(lambda: "leave" in adas.latest)
    assert tablet.open(LESSON).act("what-lasts", option=2)["chosen"] == 2
    answers = [(row["Pupil"], row["Answer"]) for row in teacher.results()]
    assert answers == [("Ada L.", "both"), ("Ben", "only the keep")]

    assert "your teacher can give you" in tablet.ask("join", {"nickname": "ada l."}).text
    tablet.ask("join", {"nickname": "ada l.", "who": "back"})
    assert "go on as Ada L." in tablet.ask("").text
    assert tablet.open(LESSON).views["what-lasts"]["chosen"] is None  # until the teacher agrees
    pupils = overview(desk, lambda seen: any("claims" in p for p in seen["pupils"]))["pupils"]
    (guest,) = (pupil for pupil in pupils if "claims" in pupil)
    grant = {"pupil": guest["claims"]["number"], "device_of": guest["number"], "claimed": True}
    desk.send("hand_over", **grant), desk.send("hand_over", **grant)  # a double click
    assert tablet.open(LESSON).views["what-lasts"]["chosen"] == 3
    assert [(row["Pupil"], row["Answer"]) for row in teacher.results()] == answers

    nameless = device()
    nameless.open(LESSON).act("what-lasts", option=0)
    assert "Was it you?" in nameless.ask("join", {"nickname": "Cy"}).text

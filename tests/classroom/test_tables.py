"""Tables on a real server, as the devices at them meet them."""

import json
import time

import psutil
import pytest
import websockets

from timesim.classroom import limits


def seated(device, game="khronos", names=("Ada", "Ben"), players=None):
    devices = [device(name) for name in names]
    path = devices[0].new_table(f"game/{game}", players or len(names))
    pages = [each.open(path) for each in devices]
    pages[0].settle()
    return path, devices, pages


def test_each_device_sees_and_moves_for_its_own_seat_alone(device):
    path, _, (ada, ben) = seated(device)
    late, projector = device("Cy").open(path), device().open(path.replace("table", "watch"))
    for page, own in ((ada, 0), (ben, 1), (late, None), (projector, None)):
        hands = page.frame["view"]["hands"]
        assert [set(hand) != {"hidden"} for hand in hands] == [own == 0, own == 1]
        assert page.frame["names"] == ["Ada", "Ben"]
    for page in (ben, late, projector):
        assert [reply["type"] for reply in page.request("play", move="end")] == ["problem"]
    for kind in ("hint", "new_game", "restart", "export", "sandbox", "seat"):
        assert [reply["type"] for reply in ada.request(kind)] == ["problem"]
    assert ada.request("play", move="end") == []
    for page in (ada, ben, late, projector):
        page.settle()
        assert (page.frame["played"], page.frame["view"]["turn"]) == (1, "p2")


def test_a_waiting_table_shows_no_card_and_takes_no_move(device):
    path, _, (ada,) = seated(device, names=["Ada"], players=2)
    assert ada.frames == {} and ada.latest["seating"]["waiting"]
    ada.send("board", request={"type": "go_to", "move": 0})
    assert ada.frames == {}
    assert "What shall the class call you?" in device().ask(path).text
    ada.socket.send('{"type": "stand_up"}')
    ada.until(lambda: "leave" in ada.latest)
    assert device("Ben").open(path).latest["seating"]["mine"] == ["p1"]


def test_bots_take_the_free_seats_and_move_by_themselves(device):
    _, _, (ada, ben) = seated(device, players=5)
    assert ben.send("start", bot="nobody")[0]["type"] == "problem"
    ben.send("start", bot="random")
    ada.request("play", move="end")
    ben.request("play", move="end")
    assert ben.frame["bots"] == ["", "", "random", "random", "random"]
    names = ["Ada", "Ben", "Random 1", "Random 2", "Random 3"]
    assert ben.frame["names"] == [seat["name"] for seat in ben.latest["seating"]["seats"]] == names
    ben.until(lambda: ben.frame["played"] == 3)
    assert ben.frame["log"][-1]["player"] == "p3"


def test_undo_needs_the_others_consent(device):
    _, _, (ada, ben) = seated(device)
    ada.request("play", move="end")
    for yes, played in ((False, 1), (True, 0)):
        ada.request("undo")
        ada.request("consent", yes=True)  # her own does not count
        assert ada.frame["played"] == 1
        ben.request("consent", yes=yes)
        assert ben.frame["played"] == played


@pytest.mark.slow
def test_a_killed_server_loses_nothing_and_leaves_no_process(server, device):
    path, (ada, ben), pages = seated(device)
    for page in (*pages, pages[0]):
        page.request("play", move="end")
    alone = ada.open("game/khronos")
    alone.request("play", move="end")
    alone.until(lambda: alone.frame["played"] == 2)
    alone.request("undo")
    lesson = ben.open("lesson/01-cause-and-effect")
    lesson.act("what-lasts", option=2)
    lesson.request("play", "what-lasts", move="build might chapel C1")
    lesson.act("questions", question=1, text="Nothing\nat all")
    lesson.send("place", step=4)
    pages[1].settle()
    workers = psutil.Process(server.process.pid).children()
    server.kill()
    gone = [p for p in psutil.wait_procs(workers, 60)[1] if p.status() != psutil.STATUS_ZOMBIE]
    assert workers and gone == []
    server.start()

    def lasting(frame):
        return {key: frame[key] for key in ("view", "log", "played", "length", "names", "bots")}

    assert lasting(ada.open("game/khronos").frame) == lasting(alone.frame)
    again = ben.open(path)
    assert lasting(again.frame) == lasting(pages[1].frame)
    stale = {"type": "play", "move": "end", "revision": pages[1].frame["revision"]}
    assert again.send("board", request=stale) == []
    reopened = ben.open("lesson/01-cause-and-effect")
    assert reopened.views == lesson.views and reopened.latest["place"]["step"] == 4
    assert reopened.frames["what-lasts"]["played"] == 1


def test_each_visitor_has_a_game_of_their_own_until_they_ask_for_a_new_one(device):
    one, other = device(), device()
    page = one.open("game/trekking")
    page.request("play", move=page.frame["view"]["pending"]["options"][0])
    assert other.open("game/trekking").frame["played"] == 0
    assert page.request("new_game", players=9)[0]["type"] == "problem"
    (question,) = page.request("new_game", players=3)
    assert question["type"] == "confirm"
    page.request_and_leave("new_game", players=3, answer=next(iter(question["answers"])))
    fresh = one.open("game/trekking")
    assert (fresh.frame["played"], fresh.frame["bots"]) == (0, ["", "greedy", "greedy"])
    assert fresh.frame["names"][1:] == ["Greedy 1", "Greedy 2"] and fresh.frame["canUndo"]
    fresh.request_and_leave("undo")
    assert one.open("game/trekking").frame["log"][0] == page.frame["log"][0]


def test_a_puzzle_stays_solved(device):
    ada = device("Ada")
    page = ada.open("puzzle/bridge")
    assert "new_game" not in page.frame["may"]
    page.request("play", move="build might town E4")
    assert page.frame["names"] == ["Ada", "Player 2"]
    assert ada.open("puzzle/bridge").frame["puzzle"]["solved"]
    page.request("restart")
    assert page.frame["played"] == 0 and ada.ask("").text.count("number solved") == 1


@pytest.mark.slow
def test_a_simulation_stalls_neither_a_move_nor_a_smaller_one(device):
    _, (ada, ben), (table, _) = seated(device)
    long, short = (each.open("lesson/03-is-it-fair") for each in (ada, ben))
    long.send("activity", activity="more-games", request={"variant": 0, "size": 3})
    assert table.request("play", move="end") == [] and table.frame["played"] == 1
    assert len(short.act("ten-games", variant=0, size=0)["chart"]) == 1
    # The same pupil's reloaded page finds it still at work.
    assert ada.open("lesson/03-is-it-fair").views["more-games"]["progress"] is not None


@pytest.mark.parametrize("page", ["game/khronos", "lesson/04-write-a-bot", "", "teacher"])
def test_nonsense_is_answered_and_harms_nothing(device, page):
    opened = (device().teach() if page == "teacher" else device()).open(page)
    odd = [None, True, -1, 1e99, "x", "\ud800", [], {}]
    kinds = ["board", "activity", "place", "look", "send", "group", "seat", "hand_over", "rename"]
    kinds += ["tournament"]
    keys = ["board", "activity", "request", "step", "page", "size", "pupil", "table", "name"]
    texts = ["", "[", "[]", "[" * 5000, '{"type": []}', b"\xff"]
    texts += [json.dumps({"type": kind, **dict.fromkeys(keys, v)}) for kind in kinds for v in odd]
    for text in texts:
        opened.socket.send(text)
        heard = {message["type"] for message in opened.settle()} - {"overview"}
        assert heard and heard <= {"problem", "reply"}, text


def test_a_message_above_the_limit_ends_only_its_own_connection(device):
    _, _, (ada, ben) = seated(device)
    with pytest.raises(websockets.ConnectionClosed):
        ben.send("ping", padding="x" * limits.MESSAGE_BYTES)
    assert ada.request("play", move="end") == []


def test_a_flood_is_slowed_and_none_of_it_lost(device):
    page, flood = device().open(""), limits.BURST + limits.MESSAGES_PER_SECOND
    began = time.monotonic()
    for _ in range(flood):
        page.socket.send('{"type": "ping"}')
    assert [page.hear()["type"] for _ in range(flood)] == ["pong"] * flood
    assert time.monotonic() - began > 0.9

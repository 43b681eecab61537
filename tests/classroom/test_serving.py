"""`timesim serve` as a visitor meets it, and what it must refuse. All of it is on 127.0.0.1."""

import http.client
import json
import re
import socket
import time
from contextlib import closing, contextmanager

import nbformat
import pytest
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import serialize_msg_to_ws_v1

import timesim
from timesim.classroom import boards, server
from timesim.classroom.programme import programme
from timesim.classroom.room import Room
from tools import jupyterlab

TOKEN, SECRET, BASE = "owl-and-quill", "marks of class 7b", "/user/ada/"
V1 = "v1.kernel.websocket.jupyter.org"


class Visitor:
    def __init__(self, port, base="/"):
        self.port, self.base, self.cookie = port, base, ""

    def ask(self, path, method="GET", **headers):
        """The path goes out as it is written, dots and all."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)) as line:
            line.request(method, self.base + path, headers={"Cookie": self.cookie, **headers})
            reply = line.getresponse()
            reply.text = reply.read().decode(errors="replace")
        return reply

    def open(self, path):
        page = self.ask(path)
        assert page.status == 200
        return page.text, re.search(r'"kernelId": "([\w-]+)"', page.text)[1]

    def leave(self, kernel):
        assert self.ask(f"voila/api/shutdown/{kernel}", "POST").status == 204

    def connect(self, kernel, **options):
        url = f"ws://127.0.0.1:{self.port}{self.base}api/kernels/{kernel}/channels?session_id=1"
        line = socket.create_connection(("127.0.0.1", self.port), timeout=30)  # never a proxy
        return closing(websocket.create_connection(url, socket=line, cookie=self.cookie, **options))


@contextmanager
def started(home, *options, base="/"):
    ready = f"{base}voila/static/voila.js?token={TOKEN}"
    with jupyterlab.served(home, *options, ready=ready) as port:
        yield Visitor(port, base)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "marks.txt").write_text(SECRET)
    (folder / "voila.json").write_text('{"VoilaConfiguration": {"strip_sources": false}}')
    (folder / "ours.toml").write_text('game = "khronos"\ntitle = "<script>7b</script>"')
    cells = [
        nbformat.v4.new_markdown_cell("# Rome\n\nFor all."),
        nbformat.v4.new_code_cell(
            "import os\nprint('asked:', os.environ['QUERY_STRING'], language)"
        ),
        nbformat.v4.new_markdown_cell(SECRET, metadata={"tags": ["teacher"]}),
        nbformat.v4.new_code_cell("raise ValueError(open('marks.txt').read())"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "rome.ipynb")
    return folder


@pytest.fixture(scope="module")
def pupil(home):
    options = ["rome.ipynb", "ours.toml", f"--token={TOKEN}", f"--base-url={BASE}", "--visitors=2"]
    with started(home, *options, base=BASE) as visitor:
        admitted = visitor.ask(f"?token={TOKEN.title()}")
        assert admitted.status == 200
        visitor.cookie = admitted.headers["Set-Cookie"].partition(";")[0]
        yield visitor


@pytest.fixture(scope="module")
def opened(pupil):
    return pupil.open("own/rome?language=');open('proof','w')%23&template=../x&theme=x")


def test_the_start_page_keeps_titles_as_text(pupil):
    page = pupil.ask("").text
    assert "&lt;script&gt;7b" in page and "<script>" not in page
    assert f'href="{BASE}own/rome"' in page


def test_a_page_shows_neither_code_nor_key_nor_errors(opened, home):
    page, _ = opened
    assert "For all." in page and "Tell your teacher" in page
    assert "import os" not in page and SECRET not in page and str(home) not in page
    assert f"Rome: ValueError: {SECRET}" in (home / "server.log").read_text()


def test_every_route_needs_the_token(pupil, opened):
    kernel, stranger = opened[1], Visitor(pupil.port, BASE)
    routes = ["", "voila/static/voila.js", f"api/kernels/{kernel}"]
    routes += ["voila/labextensions/anywidget/package.json"]
    routes += ["voila/api/themes/@jupyterlab/theme-light-extension/index.css"]
    assert [pupil.ask(route).status for route in routes] == [200] * len(routes)
    for stranger.cookie in ("", pupil.cookie[:-1], f"{pupil.cookie.partition('=')[0]}={TOKEN}"):
        for route in [*routes, "own/rome", "nothing", "?token=", "?token=wrong", "?token=%ff"]:
            assert stranger.ask(route).status == 403
        assert stranger.ask(f"api/kernels/{kernel}", "DELETE").status == 403
        assert stranger.ask(f"voila/api/shutdown/{kernel}", "POST").status == 403
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            stranger.connect(kernel)
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        pupil.connect(kernel, origin="http://127.0.0.1:1")


@pytest.mark.parametrize("protocol", [None, V1])
def test_a_visitor_cannot_run_code(pupil, opened, home, protocol):
    session, proof = Session(), home / "proof"
    code = f"open({str(proof)!r}, 'w')"
    with pupil.connect(opened[1], subprotocols=protocol and [protocol]) as line:

        def send(channel, kind, **content):
            message = session.msg(kind, content)
            if protocol:
                line.send_binary(serialize_msg_to_ws_v1(message, channel, session.pack))
            else:
                line.send(json.dumps({**message, "channel": channel}, default=str))

        for channel in ("shell", "control"):
            send(channel, "execute_request", code=code, silent=False)
            send(channel, "execute_request", code="", silent=True, user_expressions={"a": code})
            send(channel, "complete_request", code="'marks", cursor_pos=6)
            send(channel, "inspect_request", code="os", cursor_pos=2, detail_level=1)
            send(channel, "debug_request", type="request", seq=1, command="debugInfo")
            send(channel, "shutdown_request", restart=True)
        send("shell", "comm_info_request")
        heard = ""
        while "comm_info_reply" not in heard:  # the shell answers in order
            heard += str(line.recv())
    assert not proof.exists()
    assert set(re.findall(r"\w+_reply", heard)) <= {"comm_info_reply", "kernel_info_reply"}


def test_a_visitor_cannot_read_files_or_start_kernels(pupil, opened, home):
    routes = ["", "files/", "api/contents/", "voila/files/", "voila/api/contents/", "voila/render/"]
    routes += ["voila/tree/", "voila/static/", "voila/labextensions/", "voila/api/themes/", "own/"]
    routes += ["voila/templates/lab/static/"]
    marks = (home / "marks.txt").as_posix()
    names = ["marks.txt", "rome.ipynb", "own/rome.ipynb", marks, marks.replace("/", "%2F")]
    names += [up * 12 + marks.lstrip("/") for up in ("../", "%2e%2e/", "..%5c", "%252e%252e/")]
    for path in (route + name for route in routes for name in names):
        reply = pupil.ask(path)
        assert reply.status in (403, 404) and SECRET not in reply.text, path
    for path in (
        "api/kernels",
        "api/sessions",
        "api/terminals",
        f"api/kernels/{opened[1]}/restart",
    ):
        assert pupil.ask(path).status == pupil.ask(path, "POST").status == 404


def test_no_query_or_cookie_reaches_a_kernel(pupil, opened, home):
    assert "asked:  en" in opened[0] and not (home / "proof").exists()
    assert '<html lang="it">' in pupil.ask("?language=it").text
    forged = pupil.ask("", Cookie=f"{pupil.cookie}; timesim-language=../x")
    assert '<html lang="en">' in forged.text


def test_a_full_room_asks_to_wait_until_someone_leaves(pupil, opened):
    page, second = pupil.open("own/ours")
    assert "<script>7b" not in page
    refused = pupil.ask("own/ours")
    assert refused.status == 503 and "All tables are taken" in refused.text
    pupil.leave(second)
    pupil.leave(pupil.open("own/rome")[1])


def test_one_page_alone_on_loopback_and_its_idle_kernel(tmp_path):
    with started(tmp_path, "bridge", "--idle=0.03") as visitor:
        assert visitor.ask("").headers["Location"] == "/puzzle/bridge"
        assert visitor.ask("puzzle/heritage").status == 404
        assert visitor.ask("", Host="elsewhere.invalid").status == 403
        _, kernel = visitor.open("puzzle/bridge")
        assert visitor.ask(f"api/kernels/{kernel}").status == 200
        for _ in range(200):
            if visitor.ask(f"api/kernels/{kernel}").status == 404:
                break
            time.sleep(0.1)
        assert visitor.ask(f"api/kernels/{kernel}").status == 404


@pytest.fixture
def room_for(monkeypatch):
    """The room that `serve` would open, without listening anywhere."""
    rooms = []
    monkeypatch.setattr(server, "_run", lambda _voila, room, *_: rooms.append(room))
    # After a browser test, Playwright's event loop holds this thread.
    monkeypatch.setattr(server.asyncio, "run", lambda _: None)
    monkeypatch.setattr(server, "_voila", lambda room: None)
    monkeypatch.setattr(server, "_listen", lambda host, port: [])
    usual = {"language": "en", "host": "127.0.0.1", "port": None, "token": None, "base_url": "/"}
    usual |= {"most_visitors": 1, "idle_minutes": 1, "browser": False}
    return lambda **options: server.serve(["bridge"], **usual | options) or rooms[-1]


def test_all_but_plain_loopback_gets_a_token(room_for):
    assert room_for().token == room_for(host="localhost").token == ""
    for options in ({"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"base_url": "proxy"}):
        assert len(room_for(**options).token) == 8
    for options in ({"token": ""}, {"token": "a b c d"}, {"base_url": "<a>"}, {"idle_minutes": 0}):
        with pytest.raises(timesim.InputError, match=r"^--"):
            room_for(**options)


def test_the_printed_addresses_are_this_machines(tmp_path):
    room = Room([], tmp_path, "en", TOKEN, "/", 1, 1)
    urls = server.addresses("0.0.0.0", 80, room)
    assert urls[0] == f"http://127.0.0.1:80/?token={TOKEN}"
    assert not any("0.0.0.0" in url for url in urls)
    assert server.addresses("::1", 80, room) == [f"http://[::1]:80/?token={TOKEN}"]


def test_a_port_in_use_is_named():
    taken = socket.create_server(("127.0.0.1", 0))
    with taken, pytest.raises(timesim.InputError, match="is in use"):
        server._listen("127.0.0.1", taken.getsockname()[1])


def test_what_cannot_be_served_is_named(tmp_path):
    (tmp_path / "torn.ipynb").write_text("[1]")
    for wanted, problem in {
        "brigde": "Did you mean 'bridge'",
        str(tmp_path / "none.toml"): "none.toml: cannot be read",
        str(tmp_path / "torn.ipynb"): "torn.ipynb: is no notebook",
    }.items():
        with pytest.raises(timesim.InputError, match=problem):
            programme([wanted], tmp_path)


@pytest.mark.parametrize(("more", "seeds"), [("", 2), ("seed = 5", 1), ('moves = ["end"]', 1)])
def test_a_teachers_scenario_is_dealt_afresh_unless_it_fixes_the_cards(tmp_path, more, seeds):
    (tmp_path / "own.toml").write_text(f'game = "khronos"\n{more}\n[rules]\nrounds = 9')
    (page,) = programme([str(tmp_path / "own.toml")], tmp_path)
    call = page.cells[0].source.splitlines()[-1]
    games = [eval(call, {"boards": boards, "language": "en"})._game for _ in range(2)]
    assert len({game.seed for game in games}) == seeds
    assert games[0].rules["rounds"] == 9


def test_each_visitor_is_dealt_a_game_of_their_own():
    for make in (boards.against_a_bot, boards.at_one_screen):
        assert make("trekking", "en")._game.seed != make("trekking", "en")._game.seed


def test_a_served_board_opens_no_file_by_name(home, monkeypatch):
    board, replies = boards.against_a_bot("khronos", "en"), []
    monkeypatch.setattr(board, "send", lambda reply, _: replies.append(reply))
    marks, now = (home / "marks.txt").as_posix(), {"revision": board.frame["revision"]}
    file = f'game = "khronos"\nrules.map_file = "{marks}"'.encode()
    board._on_request(board, {"type": "rule", "key": "map_file", "text": marks, **now}, [])
    board._on_request(board, {"type": "open", "name": marks, **now}, [file])
    assert [reply["type"] for reply in replies] == ["problem", "problem"]
    assert "marks of" not in str(replies)


def test_a_teachers_deck_is_copied_and_a_bot_answers_for_a_puzzles_opponent(tmp_path):
    deck = tmp_path / "unit.csv"
    deck.write_text("title,year\n" + "".join(f"Event {n},{n}\n" for n in range(1, 21)))
    (tmp_path / "unit.toml").write_text('game = "trekking"\nrules.cards_file = "unit.csv"')
    timesim.puzzle("bridge").save(tmp_path / "task.toml")
    pages = programme([str(tmp_path / "unit.toml"), str(tmp_path / "task.toml")], tmp_path)
    deck.unlink()
    calls = (page.cells[0].source.splitlines()[-1] for page in pages)
    unit, task = (eval(call, {"boards": boards, "language": "en"}) for call in calls)
    assert "Event 20" in unit._game.rules["cards"] and unit.bots == {}
    assert task._game.puzzle.task == pages[1].about and task.bots == {"p2": "greedy"}

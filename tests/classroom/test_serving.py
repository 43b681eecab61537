"""The options of `timesim serve`, its gate, and a teacher's own files. All is on 127.0.0.1."""

import json
import re
import socket
import time
from contextlib import ExitStack, closing, suppress

import nbformat
import pytest
import websockets
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import serialize_msg_to_ws_v1

import timesim
from timesim.classroom import limits
from timesim.classroom import server as serving
from timesim.classroom.programme import programme
from timesim.classroom.web.handlers import preferred_language
from tools.classroom import Device, served

pytestmark = pytest.mark.slow
TOKEN, SECRET, BASE = "owl-and-quill", "marks of class 7b", "/user/ada/"
V1 = "v1.kernel.websocket.jupyter.org"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("teacher")
    (home / "marks.txt").write_text(SECRET)
    (home / "voila.json").write_text('{"VoilaConfiguration": {"strip_sources": false}}')
    (home / "ours.toml").write_text('game = "khronos"\ntitle = "<script>7b</script>"')
    cells = [
        nbformat.v4.new_markdown_cell("# Rome\n\nFor all."),
        nbformat.v4.new_code_cell(
            "import os\nprint('asked:', os.environ['QUERY_STRING'], language)"
        ),
        nbformat.v4.new_markdown_cell(SECRET, metadata={"tags": ["teacher"]}),
        nbformat.v4.new_code_cell("raise ValueError(open('marks.txt').read())"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), home / "rome.ipynb")
    options = ["rome.ipynb", "ours.toml", f"--token={TOKEN}", f"--base-url={BASE}", "--visitors=1"]
    with served(home, *options, "--language=de") as running:
        yield running


def admitted(server):
    visitor = Device(server, BASE, **{"Accept-Language": "it"})
    assert visitor.ask(f"?token={TOKEN.title()}").status == 200
    return visitor


def open_notebook(visitor, path):
    page = visitor.ask(path)
    assert page.status == 200
    return page.text, re.search(r'"kernelId": "([\w-]+)"', page.text)[1]


def kernel_socket(visitor, kernel, **options):
    path = f"{visitor.base}api/kernels/{kernel}/channels?session_id=1"
    return visitor.connect(f"ws://127.0.0.1:{visitor.server.port}{path}", **options)


@pytest.fixture(scope="module")
def pupil(server):
    with closing(admitted(server).join("<i>Ada")) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def opened(pupil):
    return open_notebook(pupil, "own/rome?language=');open('proof','w')%23&template=../x&theme=x")


def test_titles_and_nicknames_stay_text(pupil, opened):
    for page in (pupil.ask("").text, pupil.ask("own/ours").text):
        assert "&lt;script&gt;7b" in page and "<script>" not in page
    assert f'href="{BASE}own/rome"' in pupil.ask("").text
    assert ">&lt;i&gt;Ada<" in opened[0]


def test_a_notebooks_page_shows_neither_code_nor_key_nor_errors(opened, server):
    page, _ = opened
    assert "For all." in page and "Sag deiner Lehrkraft" in page
    assert "import os" not in page and SECRET not in page and str(server.home) not in page
    assert f"Rome: ValueError: {SECRET}" in server.log


def test_every_route_needs_the_token(server, pupil, opened):
    kernel, stranger = opened[1], Device(server, BASE)
    routes = ["", "join", "qr.svg", "assets/classroom.js", "own/ours", "voila/static/voila.js"]
    routes += [f"api/kernels/{kernel}", "voila/labextensions/anywidget/package.json"]
    routes += ["voila/api/themes/@jupyterlab/theme-light-extension/index.css"]
    assert [pupil.ask(route).status for route in routes] == [200] * len(routes)
    torn = {name: value[:-1] for name, value in pupil.cookies.items()}
    for stranger.cookies in ({}, torn, dict.fromkeys(torn, TOKEN)):
        for route in [*routes, "own/rome", "nothing", "?token=", "?token=wrong", "?token=%ff"]:
            assert stranger.ask(route).status == 403
        assert stranger.ask(f"voila/api/shutdown/{kernel}", b"").status == 403
        with pytest.raises(websockets.InvalidStatus, match="403"):
            kernel_socket(stranger, kernel)
        with pytest.raises(websockets.InvalidStatus, match="403"):
            stranger.connect(stranger.socket_url("own/ours"))
    assert pupil.ask(f"teacher?key={TOKEN}").status == 403


def test_another_sites_page_can_neither_post_nor_connect(pupil, opened):
    elsewhere = "http://127.0.0.1:1"
    assert pupil.ask("join", {"nickname": "Eve"}, Origin=elsewhere).status == 403
    with pytest.raises(websockets.InvalidStatus, match="403"):
        kernel_socket(pupil, opened[1], origin=elsewhere)
    with pytest.raises(websockets.InvalidStatus, match="403"):
        pupil.connect(pupil.socket_url(""), origin=elsewhere)
    sent = pupil.ask("join", {"nickname": "<i>Ada", "next": "//elsewhere.invalid"})
    assert sent.headers["Location"] == BASE


@pytest.mark.parametrize("protocol", [None, V1])
def test_a_visitor_cannot_run_code(server, pupil, opened, protocol):
    session, proof = Session(), server.home / "proof"
    code = f"open({str(proof)!r}, 'w')"
    with closing(kernel_socket(pupil, opened[1], subprotocols=protocol and [protocol])) as line:

        def send(channel, kind, **content):
            message = session.msg(kind, content)
            if protocol:
                line.send(serialize_msg_to_ws_v1(message, channel, session.pack))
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
            heard += str(line.recv(60))
    assert not proof.exists()
    assert set(re.findall(r"\w+_reply", heard)) <= {"comm_info_reply", "kernel_info_reply"}


def test_a_visitor_cannot_read_files_or_start_kernels(server, pupil, opened):
    routes = ["", "files/", "api/contents/", "voila/files/", "voila/api/contents/", "voila/render/"]
    routes += ["voila/tree/", "voila/static/", "voila/labextensions/", "voila/api/themes/", "own/"]
    routes += ["voila/templates/lab/static/", "assets/"]
    marks = (server.home / "marks.txt").as_posix()
    names = ["marks.txt", "rome.ipynb", "own/rome.ipynb", marks, marks.replace("/", "%2F")]
    names += [up * 12 + marks.lstrip("/") for up in ("../", "%2e%2e/", "..%5c", "%252e%252e/")]
    for path in (route + name for route in routes for name in names):
        reply = pupil.ask(path)
        assert reply.status in (403, 404) and SECRET not in reply.text, path
    restart = f"api/kernels/{opened[1]}/restart"
    for path in ("api/kernels", "api/sessions", "api/terminals", restart):
        assert pupil.ask(path).status == pupil.ask(path, b"").status == 404
    board = pupil.open("own/ours")
    replies = board.request("rule", key="map_file", text=marks) + board.request("open", name=marks)
    assert [reply["type"] for reply in replies] == ["problem"] * 2 and "marks of" not in str(
        replies
    )
    board.socket.close()


def test_the_language_is_the_visitors_choice_or_the_teachers_and_no_query_reaches_a_kernel(
    server, opened
):
    assert "asked:  de" in opened[0] and not (server.home / "proof").exists()
    visitor = admitted(server)
    assert '<html lang="de">' in visitor.ask("").text
    assert '<html lang="en">' in visitor.ask("?language=en").text
    assert '<html lang="en">' in visitor.ask("").text
    visitor.cookies["timesim-language"] = "../x"
    assert '<html lang="de">' in visitor.ask("").text


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-CH,de;q=0.9,en;q=0.8", "de"),
        ("fr, en;q=0.3, IT;q=0.7", "it"),
        ("de;q=0, fr", "en"),
        ("", "en"),
        (";;,q=,it;q=x", "en"),
    ],
)
def test_without_either_it_is_the_browsers(header, language):
    assert preferred_language(header) == language


def test_a_full_room_asks_to_wait_until_someone_leaves(server, pupil, opened):
    other = admitted(server)
    assert other.ask("own/rome").status == 503
    page = pupil.open("own/ours")
    refused = other.ask("own/ours")
    assert refused.status == 503 and "Alle Tische sind besetzt" in refused.text
    assert pupil.ask("own/ours").status == 200  # a reload keeps its place
    page.socket.close()
    assert pupil.ask(f"voila/api/shutdown/{opened[1]}", b"").status == 204
    assert other.ask("own/ours").status == 200
    other.ask(f"voila/api/shutdown/{open_notebook(other, 'own/rome')[1]}", b"")


def test_one_page_alone_its_idle_kernel_and_a_page_that_outlives_it(tmp_path):
    cells = [nbformat.v4.new_code_cell("1 + 1")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "sum.ipynb")
    with served(tmp_path, "sum.ipynb", "--idle=0.03") as server:
        visitor = Device(server)
        assert visitor.ask("").headers["Location"] == "/own/sum"
        assert visitor.ask("puzzle/heritage").status == 404
        assert visitor.ask("", Host="elsewhere.invalid").status == 403
        _, kernel = open_notebook(visitor, "own/sum")
        for _ in range(600):
            if visitor.ask(f"api/kernels/{kernel}").status == 404:
                break
            time.sleep(0.1)
        with pytest.raises(websockets.InvalidStatus, match="404"):
            kernel_socket(visitor, kernel)
    assert server.log.endswith("Ctrl-C stops it.\n")


def test_with_few_open_files_a_visitor_waits_before_the_server_would_hang(monkeypatch):
    assert limits.files_suffice(256, pages=150, kernels=0)
    assert not limits.files_suffice(256, pages=18, kernels=18)
    with monkeypatch.context() as windows:
        windows.setattr(limits.sys, "platform", "win32")
        allowed = limits.raise_open_files()
    assert limits.most_pages(allowed) < limits.most_connections(allowed) < 512
    assert limits.SILENCE_SECONDS > 3 * limits.PING_SECONDS


def test_with_few_open_files_no_idle_connection_holds_one(tmp_path):
    pytest.importorskip("resource")
    program = "import resource, runpy; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)); "
    program += "runpy.run_module('timesim', run_name='__main__')"
    with served(tmp_path, program=("-c", program)) as server:
        visitor = Device(server)
        assert visitor.ask("").headers["Connection"] == "close"
        assert "room" in visitor.open("").latest
        with ExitStack() as crowd:  # more at once than it has files
            for _ in range(270):
                crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            deadline = time.monotonic() + 60
            while "Others must wait" not in server.log and time.monotonic() < deadline:
                time.sleep(0.05)
        status = None
        while status is None and time.monotonic() < deadline + 30:
            with suppress(ConnectionError):  # until the server has seen the crowd leave
                status = visitor.ask("").status
        assert status == 200
        assert server.log.count("Others must wait") == 1 and "Error" not in server.log
        assert "can keep 160 pages open" in server.log
        visitor.close()


def test_all_but_plain_loopback_needs_a_token():
    assert not serving.needs_a_token("127.0.0.1", "/") and not serving.needs_a_token(
        "localhost", "/"
    )
    assert all(serving.needs_a_token(host, "/") for host in ("0.0.0.0", "", "::"))
    assert serving.needs_a_token("127.0.0.1", "/proxy/")


@pytest.mark.parametrize(
    "options",
    [
        {"token": ""},
        {"token": "a b c d"},
        {"teacher_key": "short"},
        {"token": TOKEN, "teacher_key": TOKEN.upper()},
        {"base_url": "<a>"},
        {"idle_minutes": 0},
    ],
)
def test_an_unusable_option_is_named(options, tmp_path, monkeypatch):
    monkeypatch.setattr(serving, "listen", lambda *_: pytest.fail("It must not get this far."))
    usual = dict.fromkeys(["language", "port", "token", "teacher_key", "most_visitors"])
    usual |= {"host": "127.0.0.1", "base_url": "/", "idle_minutes": 1, "browser": False}
    with pytest.raises(timesim.InputError, match=r"^--"):
        serving.serve([], data=tmp_path, **usual | options)


def test_the_printed_addresses_are_this_machines():
    hosts = serving.hosts("0.0.0.0")
    assert hosts[0] == "127.0.0.1" and "0.0.0.0" not in hosts
    assert serving.origin(*serving.hosts("::1"), 80) == "http://[::1]:80"


def test_a_port_in_use_is_named_even_where_the_system_would_share_it(monkeypatch):
    monkeypatch.setattr(serving.netutil, "bind_sockets", lambda *_, **__: [])  # as on Windows
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for host in ("127.0.0.1", "0.0.0.0"):
            with pytest.raises(timesim.InputError, match="is in use by another program"):
                serving.listen(host, port)
    assert serving.listen("127.0.0.1", port) == []


def test_what_cannot_be_served_is_named(tmp_path):
    (tmp_path / "torn.ipynb").write_text("[1]")
    (tmp_path / "war.csv").write_text("title,year\nPeace,1919\nWar,1914–18\n", encoding="utf-8")
    for wanted, problem in {
        "brigde": "Did you mean 'bridge'",
        str(tmp_path / "none.toml"): "none.toml: cannot be read",
        str(tmp_path / "torn.ipynb"): "torn.ipynb: is no notebook",
        str(tmp_path / "war.csv"): "first year of each span: upload it on the teacher's page",
    }.items():
        with pytest.raises(timesim.InputError, match=problem):
            programme([wanted])


@pytest.mark.parametrize(("more", "seeds"), [("", 2), ("seed = 5", 1), ('moves = ["end"]', 1)])
def test_a_teachers_scenario_is_dealt_afresh_unless_it_fixes_the_cards(tmp_path, more, seeds):
    (tmp_path / "own.toml").write_text(f'game = "khronos"\n{more}\n[rules]\nrounds = 9')
    page, _ = programme([str(tmp_path / "own.toml")])
    games = [page.deal() for _ in range(2)]
    assert len({game.seed for game in games}) == seeds
    assert games[0].rules["rounds"] == 9


def test_a_teachers_deck_is_copied_and_a_bot_answers_for_a_puzzles_opponent(tmp_path):
    deck = tmp_path / "unit.csv"
    deck.write_text("title,year\n" + "".join(f"Event {n},{n}\n" for n in range(1, 21)))
    timesim.puzzle("bridge").save(tmp_path / "task.toml")
    unit, against_a_bot, task = programme([str(deck), str(tmp_path / "task.toml")])
    deck.unlink()
    assert "Event 20" in unit.deal().rules["cards"] and unit.bots(unit.deal()) == {}
    assert task.deal().puzzle.task == task.about
    assert task.bots(task.deal()) == against_a_bot.bots(unit.deal()) == {"p2": "greedy"}

"""Served pages in a real browser, with everything beyond loopback blocked."""

import json
import re
import time
from contextlib import closing

import nbformat
import pytest
from playwright.sync_api import expect

import timesim
from timesim.play.session import session
from tools import jupyterlab
from tools.classroom import KEY, Device, served
from tools.clicks import after, click_cell, control, press

TOKEN = "owl-and-quill"
PHONE = {"width": 390, "height": 760}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served"), f"--token={TOKEN}") as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """A new device at a path. Its page has `wire`, with all that its sockets have received."""
    tabs = []

    def arrive(path="", nickname=None, width=1366, height=900, **options):
        tabs.append(jupyterlab.Tab(browser, width, height, **options))
        page = tabs[-1].page
        page.wire = []
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda m: page.wire.append(m))
        )
        page.goto(f"{server.url}join?token={TOKEN}&next={path}" if nickname else server.url + path)
        if nickname:
            page.get_by_label("Nickname").fill(nickname)
            button(page, "Come in").click()
        return page

    yield arrive
    for tab in tabs:
        # The browser reports each attempt to reach a server that is away, and each refusal.
        assert [p for p in tab.problems if not re.search("WebSocket connection|403", p)] == []
        tab.page.close()
    assert server.log.endswith("Ctrl-C stops it.\n")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def board_of(page):
    return page.locator(".timesim").first


def test_the_code_can_be_typed_and_the_page_follows_the_browser(visit):
    page = visit(locale="de-CH")
    for typed, answer in (("owl", "Das ist nicht der Zugangscode"), (TOKEN, "Ursache und Wirkung")):
        page.get_by_label("Zugangscode").fill(typed)
        button(page, "Eintreten").click()
        expect(page.get_by_text(answer)).to_be_visible()


def shared_table(visit, game, names):
    one = visit("", names[0])
    one.locator(f'form:has([value="game/{game}"]) button').click()
    code = one.get_by_role("heading", name="Table").inner_text().split()[-1]
    other = visit("", names[1])
    other.get_by_label("A table's code").fill(code.lower())
    button(other, "Sit down").click()
    for page in (one, other):
        after(board_of(page), 0)
    return code, one, other


def saved_game(server, code, folder):
    (folder / "game.toml").write_bytes(
        Device(server).teach().ask(f"teacher/games/{code}.toml").body
    )
    return timesim.load(folder / "game.toml")


def test_two_devices_play_through_a_reload_and_a_killed_server(visit, server, tmp_path):
    code, ada, ben = shared_table(visit, "khronos", ["<b>Ada</b>", "Ben"])
    wall = visit(f"watch/{code}?token={TOKEN}")
    pages, played = (ada, ben, wall), 0

    def end_turn(page):
        nonlocal played
        press(board_of(page), "end")
        played += 1
        for each in pages:
            after(board_of(each), played)

    end_turn(ada)
    expect(board_of(ben)).to_contain_text("<b>Ada</b> ends the turn")
    ben.reload()
    end_turn(ben)
    server.kill()
    expect(ada.get_by_role("alert")).to_contain_text("The connection is lost")
    server.start()
    for page in pages:
        expect(page.locator("body")).to_have_attribute("data-line", "up")
    end_turn(ada)
    press(board_of(ada), "undo")
    after(board_of(ada), 3)
    board_of(ben).locator(".ts-message button").first.click()
    played = 2
    after(board_of(ada), played)
    ada.get_by_role("link", name="Start page").click()
    ada.go_back()
    end_turn(ada)

    game = saved_game(server, code, tmp_path)
    assert game.moves == ["end"] * 3
    for page, own in ((ada, 0), (ben, 1), (wall, None)):
        frames = [m["frame"] for m in map(json.loads, page.wire) if m["type"] == "frame"]
        for frame in frames:
            hands = game.history()[frame["played"]]["hands"]
            covered = [h if n == own else ["hidden"] * len(h) for n, h in enumerate(hands)]
            assert frame["view"]["hands"] == covered
        assert len(frames) >= 5 and not re.search(rf"\b{game.seed}\b|seed", "".join(page.wire))


def test_no_hidden_card_or_itinerary_crosses_the_wire(visit, server, tmp_path):
    code, *pages = shared_table(visit, "trekking", ["Cy", "Di"])
    for played in range(5):
        turn = json.loads([m for m in pages[0].wire if '"frame"' in m[:20]][-1])["frame"]["view"]
        board = board_of(pages[int(turn["turn"][1]) - 1])
        if turn["pending"]:
            board.locator('[data-key^="plan "], .ts-message button').first.click()
        else:
            control(board, "take 1").hover()
            board.locator(".ts-coming").wait_for()  # the preview is on the wire too
            press(board, "take 1")
        for page in pages:
            after(board_of(page), played + 1)

    game = saved_game(server, code, tmp_path)
    views = [moment.view() for moment in session(game).history.past]
    turned_up = {offer["card"]["id"] for view in views for offer in view["offers"] if offer["card"]}
    cards = dict(re.findall(r'^([\w-]+),\d,-?\d+,"?([^,"]+)', game.rules["cards"], re.MULTILINE))
    unseen = {
        text for id, title in cards.items() if id not in turned_up for text in (f'"{id}"', title)
    }
    assert len(unseen) > 150
    for seat, page in enumerate(pages):
        wire = "".join(json.dumps(json.loads(m), ensure_ascii=False) for m in page.wire)
        held = [{plan["id"] for plan in hand} for hand in views[0]["unused"]]
        secret = held[1 - seat] - held[seat] - set(game.snapshot()["plans"])
        assert secret and all(plan in wire for plan in held[seat])
        assert [text for text in unseen | {f'"{plan}"' for plan in secret} if text in wire] == []


def test_a_gap_in_the_network_on_the_bots_turn_passes(visit):
    page = visit(f"game/khronos?token={TOKEN}")
    press(board_of(page), "end")
    after(board_of(page), 1)
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("This device is offline")
    page.context.set_offline(False)
    expect(control(board_of(page), "end")).to_be_enabled(timeout=90_000)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_lesson_keeps_answers_and_place_and_obeys_the_teacher(visit, server):
    page, desk = visit("lesson/01-cause-and-effect", "Eve"), visit(f"teacher?key={KEY}")
    button(page, "only the keep").click()
    expect(page.get_by_text("Now try it.").first).to_be_visible()
    for played, (tile, cell) in enumerate((("chapel", "C1"), ("keep", "C3")), 1):
        press(board_of(page), tile)
        click_cell(board_of(page), "might", cell)
        after(board_of(page), played)
    page.get_by_label("Write the ripple").fill("If it is")
    expect(page.get_by_text("Kept")).to_be_visible()
    expect(
        desk.locator("#pupils li", has_text="Eve").locator('[aria-current="step"]')
    ).to_have_text("6")
    page.context.set_offline(True)  # so that only the device has it
    page.get_by_label("Write the ripple").fill("If it is large…")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.go_back()
    expect(page.get_by_text("Kept")).to_be_visible()
    expect(page.get_by_label("Write the ripple")).to_be_in_viewport()
    expect(page.get_by_label("Write the ripple")).to_have_value("If it is large…")
    expect(page.get_by_text("As you predicted: only the keep")).to_be_visible()

    button(desk, "Pause all").click()
    expect(page.get_by_text("Your teacher has paused the class.")).to_be_visible()
    button(desk, "Let all go on").click()
    control(desk, "page").select_option(label="History in order")
    control(desk, "step").select_option("4")
    page.evaluate("() => { window.setTimeout = () => 0 }")  # no pause in typing ever comes
    page.get_by_label("What is impossible").fill("A ruin without a keep")
    button(desk, "Send all to").click()
    expect(page.get_by_role("heading", name="The price of a long visit")).to_be_in_viewport()
    assert "A ruin without a keep" in [r["Answer"] for r in Device(server).teach().results()]

    # A pupil who joins sorts before Eve, whose name is being typed.
    desk.get_by_role("button", name="Eve", exact=True).click()
    control(desk, "nickname").press("End")
    desk.keyboard.type("lyn")
    with closing(Device(server)) as other:
        other.ask(f"?token={TOKEN}")
        other.join("Abe").open("")
        expect(button(desk, "Abe")).to_be_visible()
    desk.keyboard.type(" B\n")
    expect(button(desk, "Evelyn B")).to_be_visible()

    # The next pupil takes the tablet, and then Evelyn comes back to it.
    for name, answer in (("Finn", "No. Start afresh"), ("Evelyn B", "I am Evelyn B")):
        page.locator("a.nickname").click()
        page.get_by_label("Nickname").fill(name)
        button(page, "Come in").click()
        page.get_by_role("button", name=answer).click()
    expect(page.get_by_text("Tell your teacher.")).to_be_visible()
    button(desk, "Allow it").click()
    expect(page.locator("a.nickname")).to_have_text("Evelyn B")


def test_a_deck_is_shown_and_removed_only_after_a_question(visit):
    desk, events = visit(f"teacher?key={KEY}"), b"Title,Year\nRome,-753\nVesuvius,79\nWall,1989\n"
    file = {"name": "unit.csv", "mimeType": "text/csv", "buffer": events}
    desk.get_by_label("Upload a deck").set_input_files(file)
    expect(desk.get_by_text("is ready to play")).to_be_visible(timeout=90_000)
    expect(desk.locator("#decks td").first).to_have_text("753 BCE")
    button(desk, "Remove").dblclick()
    expect(desk.get_by_text("is ready to play")).to_be_visible()
    button(desk, "Remove the deck").click()
    expect(desk.get_by_text("is ready to play")).to_be_hidden()


def test_on_a_phone_a_pupils_bot_reaches_the_tournament_and_its_chart_is_wide(visit):
    page = visit("lesson/04-write-a-bot", "Anna", **PHONE)
    page.get_by_label("Long treks").wait_for()
    page.context.set_offline(True)
    page.get_by_label("Long treks").press("Home")  # it now avoids them
    page.context.set_offline(False)
    expect(page.locator("body")).to_have_attribute("data-line", "up")
    page.get_by_placeholder("Your bot's name").fill("Anna’s bot")
    button(page, "Enter it").click()
    expect(page.get_by_text("Anna’s bot is in the tournament")).to_be_visible()
    expect(button(page, "Play the tournament")).to_be_hidden()
    desk = visit(f"teacher?key={KEY}")
    button(desk, "Play the tournament").click()
    expect(page.get_by_text("clearly more than Anna’s bot")).to_be_visible(timeout=90_000)
    desk.goto(f"{desk.url}/projector")
    assert desk.locator(".ls-chart").inner_text() == page.locator(".ls-chart").inner_text()
    assert page.locator(".ls-track").first.bounding_box()["width"] > 280
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def in_view(page, text):
    """Whether one of the places that say so can be read whole, with nothing laid over it."""
    return page.get_by_text(text).evaluate_all(
        """(places) => places.some((place) => [0.1, 0.9].every((part) => {
            const box = place.getBoundingClientRect();
            const top = document.elementFromPoint(box.left + 5, box.top + part * box.height);
            const uncovered = place.contains(top) || top?.contains(place);
            return box.height && top && (uncovered || place.closest(".ls-verdict"));
        }))"""
    )


@pytest.mark.parametrize("width", [390, 760, 1280])
def test_a_lessons_verdict_and_an_open_question_are_in_view(visit, width):
    page = visit(f"lesson/02-history-in-order?token={TOKEN}", width=width, height=680)

    def see(text):
        expect(page.get_by_text(text).first).to_be_attached()
        deadline = time.monotonic() + 10
        while not in_view(page, text):
            assert time.monotonic() < deadline, text
            page.wait_for_timeout(50)

    button(page, "one trek").click()
    see("Now try it.")
    board = board_of(page)
    for played, move in enumerate(("take 1", "take 2"), 1):
        control(board, move).evaluate("(card) => card.scrollIntoView({block: 'center'})")
        press(board, move)
        after(board, played)
    see("Surprise: two treks.")
    button(page, "149").evaluate("(option) => option.scrollIntoView({block: 'end'})")
    button(page, "149").click()
    see("As you predicted: 149.")

    own_day = page.locator('[data-board="own-day"]')
    question = own_day.locator(".ts-message > span").inner_text()
    control(own_day, "take 1").click(force=True)  # but an itinerary must be chosen first
    see(question)
    for answer in own_day.locator(".ts-message button").all():
        expect(answer).to_be_in_viewport(ratio=1)


def test_on_a_phone_solved_is_in_view(visit):
    page = visit(f"puzzle/vanishing-castle?token={TOKEN}", **PHONE)
    press(board_of(page), "town")
    click_cell(board_of(page), "might", "E4")
    expect(page.get_by_text("Solved!").last).to_be_in_viewport()
    expect(page.get_by_role("link", name="Next puzzle")).to_have_attribute("href", "/puzzle/bridge")


def test_a_teachers_own_notebook_is_served_and_a_restart_prints_nothing(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell("import timesim\ntimesim.puzzle('bridge').board()")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    with served(tmp_path, "mine.ipynb") as own:
        page = jupyterlab.Tab(browser).page
        page.goto(own.url)
        press(board_of(page), "town")
        click_cell(board_of(page), "might", "E4")
        after(board_of(page), 1)
        own.stop()
        own.start()
        expect(page.get_by_role("link", name="Open it again")).to_be_visible(timeout=60_000)
        page.close()
    assert own.log.endswith("Ctrl-C stops it.\n")

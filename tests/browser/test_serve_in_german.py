"""A walk through the class's screens and refusals in German, where nothing may be foreign."""

import json
from contextlib import closing

import pytest
from german import foreign, foreign_on_page
from playwright.sync_api import expect

from timesim.classroom.lessons.lesson import lessons
from tools import jupyterlab
from tools.classroom import KEY, Device, served
from tools.clicks import after, click_cell, control, press

TYPED = ["Anna", "Bruno", "Cleo", "Dora", "Emil", "Kaiser", "Rom"]
SEATS = ["p1", "p2", "p3"]  # every seat of a class has a name
DECK = "Titel,Jahr\nRom,-753\n" + "".join(f"Kaiser {n},{n}\n" for n in range(1, 20))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("german"), "--language=de") as running:
        yield running


@pytest.fixture
def page(browser, server):
    """Its `read()` notes what is foreign. At the end there must be nothing."""
    page, found = jupyterlab.Tab(browser).page, set()
    page.read = lambda: found.update(foreign_on_page(page.locator("html"), TYPED, SEATS))
    page.visit = lambda path: page.goto(server.url + path)
    yield page
    page.close()
    assert not found, "\n".join(sorted(found))


def join(page, nickname, then):
    page.locator('[name="nickname"]:visible').fill(nickname)
    page.keyboard.press("Enter")
    page.locator(then).first.wait_for()
    page.read()


def read_each_tab(page):
    for tab in page.locator('.timesim [role="tab"]').all():
        tab.click()
        page.read()


def test_the_ways_in_and_a_table_with_bots(page, server):
    Device(server).join("Bruno")
    for path in ("", "teacher", "teacher?key=x", "nowhere", "table?code=AAAA", "join"):
        page.visit(path)
        page.read()
    join(page, "7" * 30, ".wrong")
    join(page, "Bruno", '[value="back"]')
    page.locator('[value="back"]').click()
    page.locator(".door.wanted a").wait_for()
    page.read()
    page.visit("join")
    join(page, "Anna", ".start")
    form = page.locator('form:has([value="game/trekking"])')
    form.locator("select").select_option("3")
    form.locator("button").click()
    control(page, "start").wait_for()
    page.read()
    press(page, "start")
    after(page.locator(".timesim"), 0)
    expect(page.locator("#seating")).to_contain_text("Mittel 1Mittel 2")
    control(page, "take 1").click(force=True)  # while the first question is open
    read_each_tab(page)
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_be_visible()
    page.read()
    page.context.set_offline(False)
    page.visit("join")
    join(page, "Cleo", '[value="new"]')


def test_a_shared_game_with_an_undo_and_a_pause(page, server):
    with closing(Device(server).join("Cleo")) as other:
        theirs = other.open(path := other.new_table("game/khronos"))
        page.visit(f"join?next={path}")
        join(page, "Dora", ".timesim")
        board = page.locator(".timesim")
        theirs.request("play", move="end")
        theirs.request("undo")
        board.locator(".ts-message button").first.wait_for()
        page.read()
        desk = other.teach().open("teacher")
        desk.send("pause", on=True)
        page.locator(".cl-curtain p").wait_for()
        page.read()
        desk.send("pause", on=False)
        desk.send("seat", table=path[-4:], seat="p2", pupil=0)
        theirs.request("consent", yes=False)
        expect(board.locator(".ts-message button")).to_have_count(0)
        page.read()


def test_one_screen_a_games_end_and_a_puzzle_with_all_its_hints(page):
    page.visit("pair/khronos")
    board = page.locator(".timesim")
    for played in range(14):
        after(board, played)
        if played < 2:
            page.read()
        press(board, "reveal")
        press(board, "end")
    after(board, 14)
    read_each_tab(page)

    page.visit("puzzle/vanishing-castle")
    press(board, "keep")
    click_cell(board, "might", "F2")
    board.locator('.ts-message[data-mood="problem"]').wait_for()
    page.read()
    while control(board, "puzzle hint").is_enabled():
        press(board, "puzzle hint")
    read_each_tab(page)


def test_each_lesson_with_each_activity_used(page):
    for name in lessons():
        page.visit(f"lesson/{name}")
        page.locator(".ls-activity textarea").first.fill("1")
        page.read()
        for key in ("option 1", "run 0 0", "test", "enter"):
            for each in page.locator(f'.ls-activity [data-key="{key}"]').all():
                each.click()
        for kind in ("experiments", "coins", "sliders"):
            for each in page.locator(f'.ls-activity[data-kind="{kind}"]').all():
                each.locator(".ls-chart, .ls-problem").first.wait_for()
        expect(page.locator("progress")).to_have_count(0, timeout=90_000)
        page.read()


def test_the_teachers_pages_files_and_refusals(page, server):
    with closing(Device(server).join("Emil")) as pupil:
        pupil.open(pupil.new_table("game/trekking")).send("start", bot="greedy")
        pupil.open("puzzle/bridge").request("play", move="build might town E4")
        pupil.open("lesson/01-cause-and-effect").act("paradox", option=0)
        pupil.open("lesson/04-write-a-bot").act("sliders", type="enter", name="Emil")
        page.visit(f"teacher?key={KEY}")
        press(page, "play")
        page.locator("#tournament .ls-chart").wait_for(timeout=90_000)
        for key in ('^="edit "', '="seats"', '^="close "', '="delete"'):
            page.locator(f"[data-key{key}]").first.click()
        file = {"name": "Rom.csv", "mimeType": "text/csv", "buffer": f"{DECK}?,1-3\n".encode()}
        page.locator('[type="file"]').set_input_files(file)
        page.locator("#decks .wrong").wait_for()
        page.read()
        page.locator("#decks button.press").first.click()
        expect(page.locator("#decks td").nth(0)).to_have_text("753 v. Chr.")
        press(page, "remove rom")
        page.read()
        page.visit("teacher/projector")
        page.locator("#answers .ls-chart").wait_for()
        page.read()
        for name in lessons():
            page.visit(f"teacher/lesson/{name}")
            page.read()

        teacher = pupil.teach()
        texts = [text for row in teacher.results(";") for cell in row.items() for text in cell]
        for name, data in {
            "Rom.csv": b"",
            "Rom.txt": b"\0\1",
            "Rom.xlsx": b"PK",
            "Rom.pdf": b"%PDF",
            "Rom.tsv": b"Rom\nKaiser\n",
            "Kaiser.csv": b"Titel,Jahr\n",
            "Jahr.csv": f"{DECK}Rom,\n,12\nAnna,Kaiser\nBruno,0\n".encode(),
        }.items():
            report = json.loads(teacher.ask(f"teacher/decks?name={name}", data).text)
            texts += [*report["problems"], *(label for label, _ in report["ways"])]
        desk = teacher.open("teacher")
        for kind, content in (
            ("group", {"page": "game/khronos", "size": 9}),
            ("send", {"page": "nowhere"}),
            ("rename", {"pupil": desk.latest["overview"]["pupils"][0]["number"], "name": ""}),
            ("seat", {}),
        ):
            texts.append(desk.send(kind, **content)[-1]["text"])
        assert foreign(texts, TYPED, SEATS) == []

"""Served pages in a pseudo-language, where any Latin word is one that was not translated."""

import re

import pytest
from playwright.sync_api import expect

from timesim.classroom.lessons.lesson import lessons
from tools import jupyterlab
from tools.classroom import KEY, Device, served
from tools.clicks import after, click_cell, control, press
from tools.pseudo_language import LANGUAGE

#: Names, codes, addresses and a deck's own heading, which are the same in every language.
NAMES = re.compile(
    r"Timesim|Khronos|Trekking Through History|English|Deutsch|Italiano|\b[B-Z]{4}\b|127\.0\S+"
    r"|'year'"
)
#: Every text of the page, shown or not, with those for screen readers and pointers.
TEXTS = """(root) => {
    const found = [];
    for (const element of root.querySelectorAll(":not(script, style, textarea, code, pre)")) {
        const names = ["aria-label", "title", "placeholder", "alt"];
        found.push(...names.map((name) => element.getAttribute(name)));
        for (const node of element.childNodes) if (node instanceof Text) found.push(node.data);
    }
    return found.filter(Boolean);
}"""


def untranslated(root):
    texts = root.evaluate(TEXTS)
    assert any(re.search("[\uff41-\uff5a]", text) for text in texts)
    return {text.strip() for text in texts if re.search("[A-Za-z]{2}", NAMES.sub("", text))}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, program = tmp_path_factory.mktemp("pseudo"), ("-m", "tools.pseudo_language")
    with served(home, f"--language={LANGUAGE}", program=program) as running:
        yield running


@pytest.fixture
def page(browser, server):
    """Its `read()` notes the untranslated texts. At the end there must be none."""
    page, english = jupyterlab.Tab(browser).page, set()

    def read():
        english.update(untranslated(page.locator("html")))

    page.read = read
    page.visit = lambda path: page.goto(server.url + path)
    yield page
    page.close()
    assert not english, " | ".join(sorted(english))


def read_each_tab(page):
    for tab in page.locator('.timesim [role="tab"]').all():
        tab.click()
        page.read()


def test_the_ways_in(page):
    for path in ("", "teacher", "teacher?key=x", "nowhere", "table?code=AAAA", "join"):
        page.visit(path)
        page.read()
    for nickname in ("7" * 30, "7"):
        page.locator('[name="nickname"]').fill(nickname)
        page.keyboard.press("Enter")
        page.locator(".wrong" if len(nickname) > 1 else ".start").wait_for()
        page.read()
    page.locator('form:has([value="game/khronos"]) button').click()
    control(page, "start").wait_for()
    page.read()
    press(page, "start")
    after(page.locator(".timesim"), 0)
    page.read()
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_be_visible()
    page.read()


def test_a_shared_game_with_an_undo_and_a_pause(page, server):
    other = Device(server).join("9")
    theirs = other.open(path := other.new_table("game/khronos"))
    page.visit(f"join?next={path}")
    page.locator('[name="nickname"]').fill("10")
    page.keyboard.press("Enter")
    board = page.locator(".timesim")
    after(board, 0)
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
    other.close()


def test_one_screen_and_a_games_end(page):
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


def test_a_puzzle_with_a_refusal_and_all_its_hints(page):
    page.visit("puzzle/bridge")
    board = page.locator(".timesim")
    press(board, "keep")
    click_cell(board, "might", "E4")
    board.locator('.ts-message[data-mood="problem"]').wait_for()
    page.read()
    while control(board, "puzzle hint").is_enabled():
        press(board, "puzzle hint")
    read_each_tab(page)


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_with_each_activity_used(page, name):
    page.visit(f"lesson/{name}")
    page.locator(".ls-activity textarea").first.fill("1")
    page.read()
    for key in ("option 1", "run 0 0", "test", "enter", "fetch", "play"):
        for each in page.locator(f'.ls-activity [data-key="{key}"]').all():
            each.click()
    for kind in ("experiments", "coins", "sliders", "tournament"):
        for each in page.locator(f'.ls-activity[data-kind="{kind}"]').all():
            each.locator(".ls-chart, .ls-problem").first.wait_for()
    expect(page.locator("progress")).to_have_count(0, timeout=90_000)
    page.read()


def test_the_teachers_pages_with_a_faulty_deck(page, server):
    pupil = Device(server).join("8")
    pupil.open(pupil.new_table("game/trekking")).send("start", bot="greedy")
    pupil.open("lesson/01-cause-and-effect").act("what-lasts", option=0)
    page.visit(f"teacher?key={KEY}")
    for key in ('^="edit "', '="seats"', '="delete"'):
        page.locator(f"[data-key{key}]").first.click()
    rows = "".join(f"{n}!,{1900 + n}\n" for n in range(20))
    deck = {
        "name": "7.csv",
        "mimeType": "text/csv",
        "buffer": f"title,year\n{rows}?,1-3\n".encode(),
    }
    page.locator('[type="file"]').set_input_files(deck)
    page.locator("#decks .wrong").wait_for()
    page.read()
    page.locator("#decks button.press").first.click()
    page.locator("#decks table").wait_for()
    page.read()
    page.visit("teacher/projector")
    page.locator("#answers h1").wait_for()
    page.read()
    pupil.close()

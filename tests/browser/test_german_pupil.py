"""A German pupil at a board: all of it is German, and what matters is on screen."""

from german import foreign_on_page
from playwright.sync_api import expect

from tools.clicks import after, answered, cell, control, press

GAME = """
import timesim
game = timesim.new({0!r}, seed=1, language="de", house_rules=list(timesim.house_rules({0!r})))
game.names = ["Anna", "Bruno"]
game.board()
"""
SCREENS = (390, 740), (760, 900), (1280, 620)


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    # JupyterLab lays itself out a moment later.
    panel = "document.querySelector('#jp-main-content-panel')"
    tab.page.wait_for_function(f"{panel}.offsetWidth === innerWidth")


def expect_in_view(message, text):
    expect(message).to_contain_text(text)
    expect(message).to_be_in_viewport(ratio=0.99)


def strange(board):
    return foreign_on_page(board, ["Anna", "Bruno"], ["p1", "p2"])


def strange_behind_the_tabs(tab, board):
    """After a hint and a branch, on each tab and in the sandbox."""
    tab.python("[game.play(game.suggest()) for _ in range(4)] and game.undo()")
    tab.python("game.play(game.legal_moves()[-1]) and 0")
    press(board, "hint")
    control(board, "take hint").wait_for()
    found = []
    for each in board.get_by_role("tab").all():
        each.click()
        found += strange(board)
    with answered(board):
        press(board, "sandbox")
    return found + strange(board)


def test_trekking(notebook):
    tab = notebook(GAME.format("trekking"), has_touch=True)
    board = tab.board()
    message = board.locator(".ts-message")
    for screen in SCREENS:
        resize(tab, *screen)
        board.evaluate("board => board.scrollIntoView()")
        expect_in_view(message, "Reiseplan")
        control(board, "take deck").tap()
        expect_in_view(message, "Beantworte zuerst die Frage: Anna")
    assert strange(board) == []

    for played in (1, 2):
        message.locator("button").first.tap()
        after(board, played)
    for screen in SCREENS:
        resize(tab, *screen)
        control(board, "take deck").focus()
        for source in ("1", "2"):
            tab.page.keyboard.press("Tab")
            expect_in_view(message, "Uhr")
            card, told = control(board, f"take {source}").bounding_box(), message.bounding_box()
            assert not told["y"] < card["y"] + card["height"] / 2 < told["y"] + told["height"]

    resize(tab, 1500, 1100)
    found = strange_behind_the_tabs(tab, board)
    for key in ("take 1", "new itinerary p1"):
        press(board, key)
    assert found + strange(board) == []


def test_khronos(notebook):
    tab = notebook(GAME.format("khronos"), has_touch=True)
    board = tab.board()
    message = board.locator(".ts-message")
    for screen in ((820, 1180), (1024, 1366)):  # upright tablets
        resize(tab, *screen)
        width = board.bounding_box()["width"]
        assert board.locator(".kh-map").first.bounding_box()["width"] > 0.88 * width
    resize(tab, *SCREENS[0])
    control(board, "keep").tap()
    picture, point = cell(board, "reason", "C4")
    for _ in range(2):
        picture.tap(position=point)
    expect(message).to_have_attribute("data-rule", "era")
    expect(message).to_be_in_viewport(ratio=0.99)
    assert strange(board) == []

    resize(tab, 1500, 1100)
    assert strange_behind_the_tabs(tab, board) == []

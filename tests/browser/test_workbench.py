"""The workbench in real JupyterLab: each test asserts on the page and on the Python object."""

import tomllib

import pytest
from playwright.sync_api import expect
from support import ROOT

from tools.clicks import after, answered, cell, click_cell, control, enter, hover_cell, press

BRIDGE = """
import timesim
game = timesim.load("scenarios/bridge.toml")
game.go_to(12)
"""
TREKKING = """
import timesim
game = timesim.new("trekking", players=2, seed=3)
"""


@pytest.fixture
def bridge(notebook):
    tab = notebook(BRIDGE + "game")
    return tab, tab.board()


def message(board):
    return board.locator(".ts-message")


def test_a_hover_shows_the_ripple_and_a_click_asks_why(notebook):
    tab = notebook(BRIDGE + "game")
    board = tab.board()
    press(board, "town")
    hover_cell(board, "might", "K5")
    expect(board.locator('[data-ghost="town K5"]')).to_have_count(3)
    expect(board.locator(".kh-doomed")).to_have_count(2)  # the third hangs on p1's choice
    expect(board.locator(".kh-tie")).to_have_count(2)
    expect(board.locator('[data-era="might"] .kh-caption')).to_contain_text("shrinks")
    expect(board.locator(".ts-change")).to_have_text(["−5", "+5"])
    hover_cell(board, "faith", "K5")
    expect(message(board)).to_contain_text("p2 has no pawn in Faith")
    expect(board.locator("[data-ghost]")).to_have_count(0)
    assert tab.python("len(game.moves), list(game.branches)") == [12, ["main"]]

    press(board, "town")
    for click, subject, lit in (
        (lambda: click_cell(board, "might", "H6"), "might H6", ["10", "4", "4"]),
        (lambda: press(board, "income p1"), "income p1", ["10", "12", "0"]),
    ):
        click()
        told = tab.python(f"[step.text for step in game.explain({subject!r})]")
        expect(board.locator(".ts-panel :is(strong, li)")).to_have_text(told)
        assert [e.get_attribute("data-lit") for e in board.locator(".kh-shade").all()] == lit

    tab.python("game.sandbox().edit('put faith hamlet C12')")
    tab.python("game.sandbox().set(hands=[[], ['military'] * 2]), game.sandbox().play_on()")
    after(board, 0)
    press(board, "keep")
    hover_cell(board, "might", "D11")
    expect(board.locator('[data-era="faith"] .kh-blocked')).to_have_count(1)
    expect(board.locator('[data-era="faith"] .kh-caption')).to_contain_text("blocked")


def test_a_position_is_set_up_simulated_and_played_on(bridge):
    tab, board = bridge
    press(board, "sandbox")
    with answered(board):
        press(board, "clear")
    enter(board, "width", "12")
    enter(board, "coins p2", "9")
    control(board, "military p2").fill("0")
    with answered(board):
        tab.page.keyboard.press("Tab")
    with answered(board):  # the redraw has left the next field's text selected
        tab.page.keyboard.type("2\n")
    enter(board, "round", "3")
    with answered(board):
        control(board, "pawn 1 p2").select_option("reason")
    for tool, era, name in (
        ("owner p2", "", ""),
        ("keep", "might", "C3"),
        ("cube", "reason", "F3"),
    ):
        press(board, tool)
        if era:
            with answered(board):
                click_cell(board, era, name)
    press(board, "paint river")
    with answered(board):
        click_cell(board, "faith", "D4")
    expect(message(board)).to_contain_text("Only towns and cities may cover the river at D4")
    expect(board.locator(".kh-fault")).to_have_count(3)
    expect(control(board, "play_on")).to_be_disabled()
    assert tab.python("game.sandbox().problems") == [message(board).locator("span").inner_text()]
    for key in ("sandbox", "sandbox", "undo"):  # closing it by mistake loses nothing
        with answered(board):
            press(board, key)
    control(board, "ripple").uncheck()
    press(board, "remove")
    with answered(board):
        click_cell(board, "faith", "D4")

    press(board, "chances")
    expect(board.locator(".ts-chance")).to_have_count(2, timeout=60_000)
    assert tab.python("list(game.branches)") == ["main"]
    control(board, "coins p1").fill("5")  # and straight on to a button, without Enter
    press(board, "play_on")
    after(board, 0)
    now = tab.python("game.snapshot()")
    assert now["buildings"] == ["might keep C3 p2", "reason keep C3 ruin", "reason hamlet F3 p2"]
    assert (now["coins"], now["round"], now["pawns"][1]) == ([5, 9], 3, ["might", "reason"])
    assert now["hands"][1].count("religious") == 2
    assert tab.python("len(game.rules['map'].split()[0]), len(game.branches['main'])") == [12, 24]
    press(board, "end")
    after(board, 1)


def test_history_branches_and_rules_can_be_changed(bridge):
    tab, board = bridge
    control(board, "timeline").fill("2")
    after(board, 2)
    press(board, "watch")
    after(board, 4)
    press(board, "watch")
    press(board, "first")
    after(board, 0)
    press(board, "end")
    press(board, "tab branches")
    expect(control(board, "branch name")).to_have_value("branch 2")
    enter(board, "branch name", "<i>idle</i>")
    enter(board, "caption", "Nothing $happens$.")
    expect(board.locator(".ts-caption")).to_have_text("Nothing $happens$.")
    press(board, "compare main")
    expect(board.locator(".ts-comparison img")).to_be_visible()
    differences = tab.python("game.differences('<i>idle</i>', 'main')")
    expect(board.locator(".ts-comparison li")).to_have_text(differences)
    control(board, "delete main").dblclick()
    press(board, "switch main")
    after(board, 24)

    press(board, "tab rules")
    row = board.locator(".ts-rule", has_text="ruin_values")
    expect(row).to_contain_text("assumed")
    expect(row).to_contain_text("count for income")
    control(board, "rule travel_cost").fill("-1")
    control(board, "rule travel_cost").press("Enter")
    expect(board.locator(".ts-mistake", has_text="must be at least 0")).to_be_visible()
    enter(board, "rule travel_cost", "0")
    expect(board.locator(".ts-outcome")).to_contain_text("Move 9, “p1 travels from Might to Faith")
    after(board, 9)
    assert tab.python("game.rules['travel_cost']") == 0
    assert tab.python("list(game.branches)") == ["main", "<i>idle</i>", "Price of a journey: 0"]
    press(board, "undo")
    expect(board.locator(".ts-outcome")).not_to_contain_text("Move 9")


def test_clicks_become_files_and_files_open(bridge, tmp_path):
    tab, board = bridge
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(board, "tab share")
    press(board, "export py")
    press(board, "copy")
    expect(board.get_by_text("Copied.")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.python("game.to_python()")
    press(board, "forward")  # what is saved is the game as it is now
    after(board, 13)
    saved = {}
    for key in ("save", "export png", "export svg"):
        with tab.page.expect_download() as download:
            press(board, key)
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert tomllib.loads(saved["the-bridge.toml"].decode())["moves"] == tab.python("game.moves")
    assert saved["the-bridge.png"].startswith(b"\x89PNG")
    assert b"<svg" in saved["the-bridge.svg"]

    (tmp_path / "bad.toml").write_text('game = "khronos"\n[rules]\nMap-File = "../map.txt"')
    control(board, "open").set_input_files(tmp_path / "bad.toml")
    expect(message(board)).to_contain_text("bad.toml: rules.Map-File: only timesim.load")
    control(board, "open").set_input_files(ROOT / "tests/cases/khronos/ripple-keep.toml")
    after(board, 1)
    assert tab.python(
        "len(game.snapshot()['buildings']), len(game.branches['main (earlier)'])"
    ) == [
        3,
        24,
    ]


def test_a_shared_screen_hides_secrets_and_bots_take_seats(notebook):
    tab = notebook(
        BRIDGE + "game", TREKKING.replace("game =", "trek =") + "trek.board(shared_screen=True)"
    )
    board, table = tab.board(0), tab.board(1)
    press(board, "tab players")
    control(board, "shared screen").check()
    expect(board.locator(".kh-back")).to_have_count(8)
    press(board, "reveal")
    expect(board.locator('[data-seat="p2"] .kh-back')).to_have_count(0)
    assert tab.python("game._session.board.frame['view']['hands'][0]") == ["hidden"] * 4
    press(board, "hint")
    press(board, "take hint")
    after(board, 13)

    options = [move.split()[1] for move in tab.python("trek.legal_moves()")]
    expect(table).not_to_contain_text(options[0])
    press(table, "reveal")
    press(table, f"plan {options[0]}")
    expect(message(table)).to_contain_text("Pass the screen to p2")
    expect(table).not_to_contain_text(options[1])
    press(table, "tab players")
    control(table, "seat p2").select_option("greedy")
    after(table, 2)
    assert tab.python("[account.player for account in trek.log]") == ["p1", "p2"]
    press(table, "undo")
    after(table, 0)


def test_a_game_can_be_played_by_keyboard_and_by_touch(notebook):
    start = "import timesim\ngame = timesim.new('khronos', seed=14)\n"
    tab = notebook(start + "game", TREKKING.replace("game =", "trek =") + "trek", has_touch=True)
    board, table, keys = tab.board(0), tab.board(1), tab.page.keyboard

    def tab_to(key, backward=False):
        for _ in range(60):
            if tab.page.evaluate("document.activeElement.dataset.key") == key:
                return keys.press("Enter")
            keys.press("Shift+Tab" if backward else "Tab")
        raise AssertionError(f"{key} cannot be reached")

    control(board, "hint").focus()
    tab_to("keep")
    for key in ["ArrowLeft"] * 5 + ["ArrowUp"] * 5 + ["ArrowRight"] * 6 + ["ArrowDown"] * 4:
        keys.press(key)
    expect(board.locator(".ts-spoken")).to_have_text("G5, Plain")
    expect(board.locator('[data-ghost="keep G5 ruin"]')).to_be_visible()
    keys.press("Enter")
    expect(board.locator(".ts-spoken")).to_contain_text("p1 builds a keep at G5")
    control(board, "town").tap()
    picture, point = cell(board, "might", "I5")
    picture.tap(position=point)
    expect(board.locator('[data-ghost="town I5"]')).to_have_count(3)
    assert len(tab.python("game.moves")) == 1
    picture.tap(position=point)
    after(board, 2)
    tab_to("end", backward=True)
    after(board, 3)
    assert tab.python("game.moves") == ["build might keep G5", "upgrade might town I5", "end"]

    message(table).locator("button").first.focus()
    for number in (1, 2):  # the focus moves on to the next question by itself
        keys.press("Enter")
        after(table, number)
    control(table, "take 1").tap()
    expect(message(table)).to_contain_text("Tap again")
    control(table, "take 1").tap()
    after(table, 3)
    assert tab.python("trek.moves")[-1] == "take 1"


def test_a_double_click_a_failure_and_a_closed_view_do_no_harm(notebook):
    tab = notebook(BRIDGE + "board = game.board()\nboard")
    board = tab.board()
    control(board, "end").click()
    after(board, 13)
    for change in (tab.page.mouse.down, tab.page.mouse.up):  # its second click, after the reply
        change(click_count=2)
    press(board, "undo")
    after(board, 12)
    assert tab.python("len(game.branches['branch 2'])") == 13

    tab.python("[stop := game.observe(lambda: 1 / 0)] and 0")
    press(board, "travel might reason")
    expect(message(board)).to_contain_text("nothing has changed: ZeroDivisionError")
    after(board, 12)
    assert tab.python("len(game.moves), len(game.branches)") == [12, 2]
    tab.python("stop(), board.close()")
    expect(tab.page.locator(".timesim")).to_have_count(0)
    assert tab.python("len(game._session.listeners)") == 0


def test_boards_are_accessible_in_both_themes_and_fit_700_pixels(notebook):
    crowded = "timesim.simulate({!r}, 4, 1, 'greedy', seed=1, progress=False).replay(0)"
    cells = [
        f"import timesim\ngame = {crowded.format(name)}\ngame.go_to(45)\ngame.board()"
        for name in ("khronos", "trekking")
    ]
    tab = notebook(*cells, reduced_motion="reduce")
    boards = [tab.board(0), tab.board(1)]
    tab.page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")

    def serious():
        found = tab.page.evaluate("axe.run('.timesim', {resultTypes: ['violations']})")
        grave = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        return [
            (v["id"], node["html"], node["failureSummary"]) for v in grave for node in v["nodes"]
        ]

    inks = []
    for theme, keys in (
        ("JupyterLab Light", ["tab log", "tab players", "tab branches", "tab share"]),
        ("JupyterLab Dark", ["tab log", "tab rules", "sandbox"]),
    ):
        tab.command("apputils:change-theme", theme=theme)
        expect(tab.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(tab.page.locator("#jupyterlab-splash")).to_have_count(0)
        inks.append(boards[0].evaluate("e => getComputedStyle(e).color"))
        for key in keys:
            for board in boards:
                press(board, key)
            if key == "sandbox":
                expect(tab.page.locator('[data-key="play_on"]')).to_have_count(2)
            assert serious() == []
    assert inks[0] != inks[1]

    enter(boards[1], "crystals p1", "7")
    enter(boards[1], "clock p2", "0")
    for board in boards:
        press(board, "play_on")
        board.evaluate("e => e.style.width = '700px'")
        expect(control(board, "timeline")).to_be_visible()
        assert board.evaluate("e => e.scrollWidth") <= 700
        assert board.evaluate("e => e.getAnimations({subtree: true}).length") == 0
    assert tab.python("game.snapshot()['crystals'][0], game.snapshot()['turn']") == [7, "p2"]

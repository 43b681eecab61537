"""No game is lost, no key escapes and no secret shows, in real JupyterLab."""

import json

from playwright.sync_api import expect

from tools.clicks import after, answered, control, enter, press

KHRONOS = "import timesim\ngame = timesim.new('khronos', seed=14)\ngame"
HANDS = "[['civil'] * 4, ['religious'] * 4]"
FOCUS = "document.activeElement.dataset.key ?? document.activeElement.className"


def message(board):
    return board.locator(".ts-message")


def test_a_game_goes_on_after_a_restart(notebook):
    tab = notebook(KHRONOS)
    board = tab.board()
    press(board, "tab players")
    enter(board, "name p1", "<b>Red</b>")
    with answered(board):
        control(board, "seat p2").select_option("random")
    press(board, "travel might reason")
    after(board, 1)
    press(board, "undo")
    after(board, 0)
    press(board, "travel might faith")
    after(board, 1)
    before = tab.python("game.to_scenario()")

    tab.restart()
    expect(message(board)).to_contain_text("Run All Cells. Your game is saved")
    tab.run_all()
    after(board, 0)
    expect(board.locator('[data-seat="p2"] .kh-back')).to_have_count(4)  # it is the bot's hand
    expect(control(board, "continue")).to_contain_text("move 1")
    press(board, "continue")
    after(board, 1)
    assert tab.python("game.to_scenario()") == before
    expect(board.locator(".ts-status")).to_contain_text("<b>Red</b>")
    expect(board.locator('[data-seat="p2"] .kh-back')).to_have_count(4)

    # Closed without saving, the notebook opens on this board again, though a later game was played.
    tab.command("docmanager:save")
    expect(tab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    tab.run_all()
    expect(control(board, "continue")).to_be_visible()
    press(board, "continue")
    after(board, 1)
    press(board, "travel faith reason")
    after(board, 2)
    tab.page.on("dialog", lambda dialog: dialog.accept())
    tab.page.reload()
    after(board, 1)
    expect(control(board, "continue")).to_contain_text("move 2")
    press(board, "continue")
    after(board, 2)

    tab.page.evaluate("() => { jupyterapp.shell.currentWidget.sessionContext.shutdown() }")
    expect(message(board)).to_contain_text("has lost its Python kernel")


def test_keys_stay_in_the_board_on_every_kind_of_control(notebook):
    tab = notebook("1", KHRONOS, "2")
    board, keys = tab.board(), tab.page.keyboard
    state = """() => {
        const book = jupyterapp.shell.currentWidget.content;
        const inside = Boolean(document.activeElement.closest('.timesim'));
        return [book.activeCellIndex, book.widgets.map((cell) => cell.model.type), inside];
    }"""
    tab.python("[game.play('end') for _ in range(3)] and 0")
    press(board, "tab players")
    for target in (
        board.locator(".ts-heading"),
        board.locator(".kh-map").first,
        *(control(board, key) for key in ("tab players", "players", "name p1", "keep")),
        *(control(board, key) for key in ("shared screen", "timeline", "first")),
    ):
        target.click()
        if target.evaluate("element => element.tagName") == "SELECT":
            keys.press("Escape")  # its list has opened
        for key in ("m", "d", "d", "a", "x", "j", "ArrowDown", "ArrowDown", "ArrowUp"):
            keys.press(key)
        assert tab.page.evaluate(state) == [1, ["code"] * 3, True], target
    assert tab.python("game.names") == {"p1": "mddaxj"}
    control(board, "seat p2").focus()
    with answered(board):
        keys.type("Ex")  # in the notebook, x cuts the cell
    assert tab.page.evaluate(state) == [1, ["code"] * 3, True]


def test_no_hidden_card_reaches_the_page(notebook):
    start = f"import timesim\ngame = timesim.new('khronos', seed=1, setup={{'hands': {HANDS}}})\n"
    listening = (
        "board, sent = game.board(shared_screen=True), []\n"
        "board.observe(lambda change: sent.append(change['new']), 'frame')\nboard"
    )
    tab = notebook(start + listening)
    board, keys = tab.board(), tab.page.keyboard
    press(board, "reveal")
    expect(board.locator(".kh-back")).to_have_count(4)
    expect(control(board, "card 0")).to_be_focused()
    control(board, "end").focus()
    keys.press("Enter")
    after(board, 1)
    keys.press("Enter")  # once too often
    assert tab.page.evaluate(FOCUS).startswith("ts-message")
    press(board, "tab share")
    with tab.page.expect_download():
        press(board, "save")
    press(board, "tab players")
    control(board, "shared screen").click()
    expect(control(board, "cancel")).to_be_focused()
    keys.press("Enter")
    expect(control(board, "shared screen")).to_be_checked()
    expect(board.locator(".kh-back")).to_have_count(8)
    frames = tab.python("sent")
    assert frames
    assert "religious" not in json.dumps([[each["view"]["hands"], each["log"]] for each in frames])

    press(board, "reveal")
    expect(board.locator('[data-seat="p2"] .kh-back')).to_have_count(0)
    tab.python("game.play('exchange religious religious') and game.play('end') and 0")
    press(board, "reveal")
    press(board, "tab log")
    expect(board.get_by_role("log")).to_contain_text("p2 exchanges 2 cards")
    expect(board.get_by_role("log")).not_to_contain_text("religious")


def test_a_house_rule_is_typed_checked_and_switched_on_at_700_pixels(notebook):
    tab = notebook(KHRONOS, width=860)
    board, keys = tab.board(), tab.page.keyboard
    press(board, "tab rules")
    field = control(board, "rule travel_cost")
    field.click()
    assert field.bounding_box()["width"] > 150
    expect(board.locator(".ts-name", has_text="coins").first).to_contain_text("= 4")
    keys.press("ControlOrMeta+a")
    keys.type("0 if trailng")
    keys.type(" else usual")
    expect(board.locator(".ts-mistake", has_text="'trailing'")).to_be_visible()
    keys.press("Enter")
    expect(field).to_have_value("0 if trailng else usual")  # it stays to be mended
    enter(board, "rule travel_cost", "0 if trailing else usual")

    control(board, "new forbid").fill("no journeys")
    keys.press("Enter")
    with answered(board):
        keys.type("action == 'travel'\n")
    with answered(board):
        board.locator(".ts-shelved input").first.click()
    rules = tab.python("game.rules")
    assert rules["travel_cost"] == "0 if trailing else usual"
    assert (rules["forbid"], len(rules["house_rules"])) == (
        {"no journeys": "action == 'travel'"},
        1,
    )
    small = """root => [...root.querySelectorAll('button, select, input')]
        .map((each) => [each.dataset.key, each.getBoundingClientRect()])
        .filter(([, box]) => box.width && Math.min(box.width, box.height) < 23.5)
        .map(([key]) => key)"""
    assert board.evaluate(small) == []


def test_a_hint_stays_until_the_position_changes_and_so_do_the_chances(notebook):
    tab = notebook(
        "import timesim\ngame = timesim.new('trekking', seed=3, days=1)\n"
        "for _ in range(2): game.play(game.legal_moves()[0])\ngame"
    )
    board = tab.board()
    press(board, "tab players")
    press(board, "win chances")
    press(board, "hint")
    expect(control(board, "take hint")).to_be_visible()
    expect(board.locator(".ts-chance")).to_have_count(2, timeout=60_000)
    for source in ("1", "2", "deck"):
        control(board, f"take {source}").hover()
    enter(board, "name p2", "Blue")
    expect(board.locator(".ts-chance")).to_have_count(2)
    press(board, "take hint")
    after(board, 3)
    expect(board.locator(".ts-chance, [data-key='take hint']")).to_have_count(0)

    press(board, "review")
    board.locator(".ts-course").click(position={"x": 20, "y": 40})
    after(board, 0)
    press(board, "tab players")
    press(board, "new game")
    expect(control(board, "tab review")).to_have_count(0)

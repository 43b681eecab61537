"""The Khronos board in real JupyterLab."""

import shutil

from playwright.sync_api import expect
from support import ROOT

from tools.clicks import after, answered, click_cell, control, enter, hover_cell, press


def building(board, era, text):
    return board.locator(f'[data-era="{era}"] [data-building="{text}"]')


def loading(case):
    return f"import timesim\ngame = timesim.load({str(ROOT / 'tests/cases/khronos' / case)!r})\n"


def click_move(board, game, move):
    """Make a move by clicking alone. `game` stands at the position before it."""
    verb, *words = move.split()
    if verb in ("build", "upgrade"):
        press(board, words[1])
        click_cell(board, words[0], words[2])
    elif verb in ("demolish", "populate", "restore"):
        press(board, verb)
        click_cell(board, words[0] if verb == "demolish" else "reason", words[-1])
    elif verb in ("exchange", "end"):
        snapshot = game.snapshot()
        hand = snapshot["hands"][int(snapshot["turn"][1:]) - 1]
        for kind in set(words) - {"discard"}:
            for place in range(hand.index(kind), hand.index(kind) + words.count(kind)):
                press(board, f"card {place}")
        press(board, verb)
    else:
        press(board, move)


def test_the_first_notebook_works_as_it_says(notebook):
    tab = notebook(name="01-first-game.ipynb")
    tab.run_all()
    board = tab.board()
    expect(board.locator(".kh-map").first).to_be_in_viewport()  # where Run All ends
    press(board, "keep")
    keeps = [m.split()[-1] for m in tab.python("game.legal_moves()") if "might keep" in m]
    ground = {(ord(k[0]) + i % 2, int(k[1:]) + i // 2) for k in keeps for i in range(4)}
    veil = board.locator('[data-era="might"] .kh-veil')
    expect(veil).to_have_attribute("data-lit", str(len(ground)))
    hover_cell(board, "might", "G5")
    expect(board.locator(".kh-hover")).to_have_count(3)

    click_cell(board, "might", "J6")
    expect(board.locator(".ts-message")).to_contain_text("would stand in the river")
    assert tab.python("game.moves") == []

    click_cell(board, "might", "G5")
    shadows = [("might", "keep G5 p1"), ("faith", "keep G5 p1"), ("reason", "keep G5 ruin")]
    delays = [
        building(board, *shadow).evaluate("e => parseFloat(getComputedStyle(e).animationDelay)")
        for shadow in shadows
    ]
    assert delays[0] < delays[1] < delays[2]
    expect(board.get_by_role("log")).to_contain_text("a keep lies in ruins at G5")
    assert tab.python("game.snapshot()['buildings']") == [" ".join(shadow) for shadow in shadows]

    press(board, "town")
    click_cell(board, "might", "I5")
    expect(board.locator('[data-seat="p1"]')).to_contain_text("income 2")
    assert tab.python("game.moves")[-1] == "upgrade might town I5"


def test_questions_undo_two_views_and_a_reload(notebook):
    tab = notebook(loading("join-mover-chooses.toml") + "game.undo()\ngame", "game.board()")
    board, other = tab.board(0), tab.board(1)
    press(board, "hamlet")
    click_cell(board, "might", "C1")
    expect(other.locator(".ts-message")).to_contain_text("p1 chooses which building shrinks")
    click_cell(other, "might", "E2")
    expect(board.locator(".ts-message")).to_contain_text("p2 chooses where it stands")
    click_cell(board, "might", "A8")
    expect(board.locator(".ts-message")).to_have_attribute("data-rule", "pending")
    expect(other.locator(".ts-message")).to_have_attribute("data-rule", "")
    click_cell(board, "might", "E1")
    expect(building(other, "might", "watchtower E1 p2")).to_be_visible()
    assert tab.python("game.moves") == ["build might hamlet C1", "shrink D1", "place E1"]

    press(other, "undo")
    expect(building(board, "might", "keep D1 p2")).to_be_visible()
    assert tab.python("game.snapshot()['pending']['player']") == "p2"
    press(board, "redo")
    after(other, 3)
    tab.python("game.play('end')")
    expect(board.locator(".ts-status")).to_contain_text("p2")

    tab.command("docmanager:save")
    expect(tab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    tab.page.reload()
    after(tab.board(1), 4)
    press(tab.board(0), "end")
    after(tab.board(1), 5)
    assert tab.python("game.snapshot()['turn']") == "p3"


EVERY_VERB = """
import timesim
hands = ["military military religious civil civil civil", "military military civil"]
standing = ["might chapel F6 p2", "faith city C2", "reason city C2 p1 p1 p2 p2"]
game = timesim.new(
    "khronos", seed=1, rounds=1, start_coins=9, cards_per_pawn=4, values={"civil": [1, 2, 4]},
    map="f.....\\n..h...\\n......\\n......\\n......\\nh.....",
    setup={
        "hands": [hand.split() for hand in hands],
        "draws": ["military"],
        "buildings": [*standing, "reason keep E5 ruin"],
    },
)
game.title = "<b>bold</b>"
game
"""


def test_every_kind_of_move_can_be_clicked_to_the_end_of_a_game(notebook):
    board = (tab := notebook(EVERY_VERB)).board()
    expect(board.locator(".ts-heading")).to_contain_text("<b>bold</b>")
    scope = {}
    exec(EVERY_VERB, scope)
    moves = [
        *("exchange civil", "build might watchtower A1", "pay military", "upgrade might town C2"),
        *("evict p2", "demolish might F6", "end discard military civil"),
        *("travel might reason", "restore E5", "populate A6", "end"),
    ]
    for number, move in enumerate(moves, 1):
        click_move(board, scope["game"], move)
        scope["game"].play(move)
        after(board, number)
    assert tab.python("game.moves") == moves
    expect(board.locator(".ts-message")).to_contain_text("The game is over: p2 wins")


def test_the_first_board_teaches_one_turn_and_only_once(notebook, lab):
    remembered = lab.folder.parent / "timesim-data"
    shutil.rmtree(remembered, ignore_errors=True)
    tab = notebook('import timesim\ngame = timesim.new("khronos", seed=3)\ngame')
    board = tab.board()
    lesson = board.locator(".ts-coach")
    expect(lesson).to_contain_text("step 1 of 5")
    board.locator("button.kh-coached").click()
    expect(lesson).to_contain_text("step 2 of 5")
    click_cell(board, "might", "G5")
    expect(lesson).to_contain_text("has cast a shadow")
    press(board, "coach next")
    board.locator("button.kh-coached").click()
    expect(lesson).to_contain_text("That was a turn")
    assert tab.python("game.moves")[1:] == ["end"]
    with answered(board):
        press(board, "coach next")
    expect(lesson).to_be_hidden()
    assert tab.python('timesim.new("khronos").board().frame["firstTime"]') is False


LARGE = """
import timesim
game = timesim.new("khronos", seed=1, map=("." * 32 + "\\n") * 32, setup={
    "hands": [["military"] * 4, []], "buildings": ["reason town C3 p1 p2"]})
game
"""


def test_a_large_map_is_zoomed_and_a_real_table_copied_onto_it(notebook):
    board = (tab := notebook(LARGE)).board()
    maps, windows = board.locator(".kh-map"), board.locator(".kh-window")
    whole = maps.first.bounding_box()["width"]
    for _ in range(2):
        press(board, "zoom in faith")
    assert [m.bounding_box()["width"] > 2 * whole for m in maps.all()] == [True] * 3
    control(board, "keep").press("Enter")
    for key in ["ArrowRight"] * 31 + ["Enter"]:
        tab.page.keyboard.press(key)
    after(board, 1)
    assert tab.python("game.moves") == ["build might keep AE1"]  # it slipped back from the rim
    assert len({round(w.evaluate("e => e.scrollLeft") / 5) for w in windows.all()} - {0}) == 1
    for _ in range(2):
        press(board, "zoom out might")
    assert maps.first.bounding_box()["width"] == whole

    with answered(board):
        press(board, "sandbox")
    with answered(board):
        control(board, "sandbox players").select_option("3")
    control(board, "pawn 0 p3").select_option("reason")
    control(board, "pawn 1 p3").select_option("faith")
    press(board, "uncube")
    click_cell(board, "reason", "C3")
    press(board, "owner p3")
    press(board, "chapel")
    for name in ("A1", "C1", "E1", "G1"):  # with no wait in between
        click_cell(board, "faith", name)
    expect(building(board, "faith", "chapel G1 p3")).to_be_visible()
    expect(control(board, "pawn 0 p3")).to_have_value("reason")
    enter(board, "civil p3", "5")
    press(board, "play_on")
    after(board, 0)
    now = tab.python("game.snapshot()")
    assert (now["pawns"][2], now["hands"][2].count("civil")) == (["faith", "reason"], 5)
    assert {"reason town C3 p2", *(f"faith chapel {c}1 p3" for c in "ACEG")} <= set(
        now["buildings"]
    )

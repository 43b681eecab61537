"""The plain table in real JupyterLab, with games that have none of their own."""

from example import FOLDER
from playwright.sync_api import expect
from support import ROOT

from tools.clicks import after, control, enter, press

TEAHOUSE = str(ROOT / "examples/teahouse/teahouse.py")
HANDS = {"hand": [["durian", "sencha"], ["oolong", "oolong"]]}
START = f"""
import sys
sys.path += [{str(FOLDER)!r}, {str(ROOT / "tests")!r}]
import lowtide, toys, timesim
from timesim import kit
kit.add(lowtide.LowTide), kit.add(toys.Quilt)
"""


def test_games_are_played_and_set_up_by_clicking(notebook):
    tab = notebook(
        START + "game = timesim.new('lowtide', seed=1, rounds=2)\ngame",
        "quilt = timesim.new('quilt', seed=1)\nquilt",
        f"tea = timesim.new({TEAHOUSE!r}, seed=1, setup={HANDS})\ntea",
    )
    table = tab.board()
    message = table.locator(".ts-message")
    press(table, "sell")
    expect(message).to_contain_text("The basket of p1 is empty.")
    control(table, "comb reef").hover()
    expect(message).to_contain_text("2 of 6 throws. Then chance has its say.")
    press(table, "comb beach")
    after(table, 1)
    control(table, "comb reef").press("Enter")
    after(table, 2)

    press(table, "sandbox")
    enter(table, "basket 0", "9")
    press(table, "play_on")
    after(table, 0)
    for played, move in enumerate(["sell", "comb sandbar"], 1):
        press(table, move)
        after(table, played)
    expect(message).to_contain_text("p1 wins")
    score = tab.python("game.snapshot()['score'][0]")
    assert score == 9 * 3
    expect(table.locator(".pl-score").first).to_have_text(f"{score} coins")
    press(table, "score p1")
    expect(table.locator(".ts-panel")).to_contain_text(f"Sales: {score} coins.")

    quilt = tab.board(1)
    for played, move in enumerate(["sew B 3", "offer 3", "pass"], 1):
        press(quilt, move)
        after(quilt, played)
    expect(control(quilt, "sew B 3")).to_have_text(tab.python("quilt.snapshot()['sewn'][1][2]"))

    tea = tab.board(2)
    expect(control(tea, "keep durian")).to_contain_text("5Points−2Aroma")
    expect(tea.locator("[data-pile=deck] .pl-size")).to_have_text("78")
    press(tea, "keep durian")
    after(tea, 1)
    expect(tea.locator("[data-seat=p1] .pl-chosen")).to_be_visible()
    control(tea, "keep oolong").press("Enter")
    after(tea, 2)
    expect(tea.locator("[data-seat=p1] [data-pile=tray] .pl-title")).to_have_text("Durian")
    press(tea, "sandbox")
    control(tea, "tray 0").select_option("incense")
    expect(control(tea, "tray 0 1")).to_be_visible()
    press(tea, "tray 0 1")
    expect(control(tea, "tray 0 1")).to_have_count(0)
    press(tea, "play_on")
    after(tea, 0)
    assert tab.python("tea.snapshot()['tray']") == [["incense"], ["oolong"]]

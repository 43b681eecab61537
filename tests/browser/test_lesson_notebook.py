"""A lesson's notebook in real JupyterLab, where the same activities are widgets."""

from playwright.sync_api import expect

from tools.clicks import after, click_cell, press


def test_a_prediction_and_an_entry_in_german(notebook):
    tab = notebook(
        "import sys; sys.path.append('lessons'); import kit\n"
        "kit.lesson('01-cause-and-effect', 'de').show('which-way')",
        "kit.lesson('04-write-a-bot', 'de', 'class-7b').show('sliders')",
    )
    page, board = tab.page, tab.board()
    expect(board).to_have_css("pointer-events", "none")
    page.get_by_role("button", name="in allen drei Epochen").click()
    press(board, "town")
    click_cell(board, "faith", "C3")
    after(board, 1)
    expect(page.get_by_text("Überraschung: in Renaissance und Aufklärung.")).to_be_visible()
    page.get_by_label("Lange Etappen").press("End")
    for key in ("ArrowDown", "ArrowDown", "x", "ArrowUp"):  # a notebook's commands
        page.keyboard.press(key)
    page.get_by_placeholder("Name deines Bots").press_sequentially("dada’s bot")
    page.keyboard.press("Enter")
    expect(page.get_by_text("dada’s bot ist im Turnier.")).to_be_visible()
    assert tab.python("kit.Folder('class-7b').all()[0].weights['treks']") == 3.9

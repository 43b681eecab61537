"""Hold'em, extra actions and endings in real JupyterLab, by clicking."""

from playwright.sync_api import expect

from tools.clicks import after, answered, control, press

KHRONOS = """
import timesim
hands = [["military", "religious", "religious", "civil"], ["civil"] * 4]
setup = {"hands": hands, "open_cards": ["military", "military", "civil"]}
game = timesim.new("khronos", seed=1, holdem=True, setup=setup, tie_break="seat")
game
"""


def test_rules_are_added_by_forms_and_played_by_clicking(notebook):
    tab = notebook(KHRONOS)
    board = tab.board()
    message = board.locator(".ts-message")
    press(board, "tab rules")
    press(board, "open new.actions")
    press(board, "add new.actions")
    expect(control(board, "form new.actions")).to_contain_text("Give the action a name.")
    control(board, "new.actions name").fill("hire")
    control(board, "new.actions pay").fill("3")
    control(board, "new.actions get").fill("2")
    with answered(board):
        press(board, "add new.actions")
    press(board, "open new.ends")
    control(board, "new.ends what").select_option("cards")
    control(board, "new.ends bound").fill("6")
    with answered(board):
        control(board, "new.ends bound").press("Enter")
    rules = tab.python("[game.rules['actions'], game.rules['ends']]")
    assert rules == [{"hire": {"coins": -3, "cards": 2}}, "cards >= 6"]

    press(board, "card 1")
    press(board, "card 3")
    control(board, "open 0").hover()
    expect(message).to_contain_text("p1 takes 2 military cards from the table")
    press(board, "open 0")
    after(board, 1)
    control(board, "use hire").hover()
    expect(message).to_contain_text("p1 uses “hire”: −3 coins and +2 cards.")
    press(board, "use hire")
    after(board, 2)
    press(board, "use hire")
    expect(message).to_contain_text("only once in a turn")
    for played, keys in enumerate([["end"], ["open 0", "card 0"], ["use hire"], ["end"]], 3):
        for key in keys:
            press(board, key)
        after(board, played)
    assert tab.python("game.moves[3]") == "swap religious for civil"
    expect(message).to_contain_text("“Early end: cards >= 6” ends the game")
    expect(message).to_contain_text("“Tie-break: seat” favours p2")
    press(board, "why end")
    expect(board.locator(".ts-why").first).to_contain_text("It holds for p1, with cards = 6.")

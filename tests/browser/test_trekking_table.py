"""The Trekking table in real JupyterLab."""

from playwright.sync_api import expect

import timesim
from tools.clicks import after, answered, control, enter, press


def test_a_whole_day_is_played_by_clicking(notebook):
    tab = notebook(name="04-trekking.ipynb")
    tab.run_all()
    table, used = tab.board(), set()
    game = timesim.new("trekking", players=2, seed=tab.python("game.seed"))
    while game.snapshot()["day"] == 1:
        moves = game.legal_moves()
        move = next(
            (m for m in ("take ancestor crystals 1", "take deck") if m in moves and m not in used),
            moves[0],
        )
        verb, choice, *crystals = move.split()
        if verb == "take":
            press(table, f"crystals {crystals[1] if crystals else 0}")
            control(table, f"take {choice}").hover()
            steps = {step.kind: step.facts for step in game.foresee(move)}
            outlook = table.locator(".ts-message")
            expect(table.locator(".tr-ghost > g")).to_have_attribute(
                "data-hour", str(steps["took"]["hour"])
            )
            expect(outlook).to_contain_text(f"would land on {steps['took']['hour']}:")
            assert (": punctual" in outlook.inner_text()) == ("punctual" in steps)
            assert ("would break" in outlook.inner_text()) == ("closed" in steps)
        press(table, {"take": f"take {choice}", "wild": f"space {choice}"}.get(verb, move))
        game.play(move)
        used |= {move, verb}
        after(table, len(game.moves))
    assert used >= {"plan", "wild", "take ancestor crystals 1", "take deck", "take 1"}
    assert tab.python("game.snapshot()") == game.snapshot()
    expect(table.locator(".ts-progress")).to_have_text("Day 2 of 3")
    expect(table.locator(".tr-score").first).to_contain_text(str(game.snapshot()["score"][0]))
    press(table, "undo")
    expect(table.locator(".ts-progress")).to_have_text("Day 1 of 3")
    press(table, "redo")
    after(table, len(game.moves))


def test_a_real_table_is_copied_by_clicking(notebook):
    tab = notebook('import timesim\ngame = timesim.new("trekking", seed=1)\ngame')
    table, keyboard = tab.board(), tab.page.keyboard

    def pick(key, query):
        press(table, key)
        with answered(table):
            keyboard.type(f"{query}\n")
        expect(control(table, key)).to_be_focused()

    with answered(table):
        press(table, "sandbox")
    enter(table, "day", "2")
    pick("take 1", "1969")
    pick("take deck", "magna")
    pick("extend p1 1", "pyramid rise")
    pick("extend p1 1", "1610")
    press(table, "extend p1 1")
    with answered(table):
        press(table, "other card")

    press(table, "take 2")
    keyboard.type("The <b>fall</b> of Rome\n")
    control(table, "new year").fill("soon")
    for key in ("reward wild", "reward person", "add card"):
        press(table, key)
    expect(table.locator(".ts-message")).to_contain_text("'soon'")
    enter(table, "new year", "476")  # all else that was typed is still there
    expect(control(table, "take 2")).to_contain_text("The <b>fall</b> of Rome")

    press(table, "take 2")
    press(table, "correct the-b-fall-b")
    expect(control(table, "new year")).to_have_value("476 CE")
    enter(table, "new title", "The fall of Rome")
    expect(control(table, "take 2")).to_contain_text("The fall of Rome")

    with answered(table):
        control(table, "plan p1").select_option("pilgrim")
    press(table, "new itinerary p2")
    keyboard.type("Night Owl")
    for key, value in (("1 1", "o"), ("1 2", "crystal"), ("1 5", "3"), ("2 3", "o"), ("2 4", "2")):
        control(table, f"space {key}").select_option(value)
    with answered(table):
        press(table, "use itinerary")
    expect(control(table, "token p2 progress 1")).to_have_text("2")
    for key in ("token p1 person 2", "token p1 event 1", "drop p1 galileo", "top p2"):
        press(table, key)
    enter(table, "points p2", "11")
    press(table, "play_on")
    expect(control(table, "crystals 0")).to_be_visible()
    now = tab.python("game.snapshot()")
    assert (now["day"], now["display"][0], now["deck"]) == (2, "apollo", "magna-carta")
    assert (now["treks"], now["ancestors"]) == ([[["giza", "ancestor"]], []], 5)
    assert (now["plans"], now["tokens"][0]) == (["pilgrim", "Night Owl"], [2, 1, 0, 0])
    assert (now["turn"], now["points"]) == ("p2", [0, 11])
    press(table, "take 2")
    expect(table.locator(".ts-message")).to_contain_text("p2 chooses a column for a wild token")


HINTED = """
import timesim
game = timesim.new("trekking", seed=1, trek_extra=-3, start_crystals=2,
    forbid={"spend": "spent < 1"}, setup={"plans": ["pilgrim", "engineer"]})
game
"""

#: The words of a card's title and note that run over two lines, and the smallest type on it.
MEASURE = """card => {
    const texts = [...card.querySelectorAll(".tr-title, .tr-note")].filter(e => e.firstChild);
    const broken = texts.flatMap(e => [...e.textContent.matchAll(/\\p{L}+/gu)].filter(word => {
        const range = new Range();
        range.setStart(e.firstChild, word.index);
        range.setEnd(e.firstChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(word => word[0]));
    return [broken, Math.min(...texts.map(e => parseFloat(getComputedStyle(e).fontSize)))];
}"""


def test_a_hint_selects_its_crystals_and_german_cards_stay_legible(notebook):
    table = (tab := notebook(HINTED)).board()
    expect(table.locator(".tr-scale")).to_contain_text("more−3")
    hinted = tab.python("game.suggest()")
    press(table, "hint")
    expect(control(table, f"crystals {hinted.split()[-1]}")).to_have_attribute(
        "aria-pressed", "true"
    )
    table.locator(".tr-meant").click()
    after(table, 1)
    assert tab.python("game.moves") == [hinted]

    tab.python("setattr(game, 'language', 'de')")
    longest = ["ghana", "human-rights", "iolani", "wheatley", "seneca-falls"]
    tab.python(f"game.sandbox().set(display={longest})")
    expect(control(table, "take 1")).to_contain_text("Unabhängigkeit")
    for width in (1200, 900, 700, 390):
        table.evaluate(f"e => e.style.width = '{width}px'")
        measured = [card.evaluate(MEASURE) for card in table.locator(".tr-card").all()]
        assert [word for words, _ in measured for word in words] == []
        assert min(size for _, size in measured) >= 11.5
        assert table.evaluate("e => e.scrollWidth") <= width

"""All that a board tells a German player: no English, no notation, and no "p1" beside a name."""

import pytest
from german import foreign, foreign_in_figure
from pages import only_screen

import timesim
from timesim.play.session import session

NAMES = ["Anna", "Bruno"]
SEATS = ["p1", "p2"]
#: The keys under which frames, sheets and replies hold what is read.
READ = {"text", "status", "prompt", "refusal", "lines", "words", "problem", "note", "label"}
READ |= {"title", "meaning", "sourceLabel", "help", "remarks", "kept", "ways", "answers"}
GAMES = pytest.mark.parametrize("name", ["khronos", "trekking"])


def read(value, shown=False):
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("facts", "request"):
                yield from read(item, key in READ)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from read(item, shown)
    elif shown and isinstance(value, str):
        yield value


def board(name, **rules):
    game = timesim.new(name, seed=1, language="de", **rules)
    game.names = NAMES
    return only_screen(game), game


def strange(*contents, allowed=()):
    return foreign(set(read(contents)), [*NAMES, *allowed], SEATS)


def replies(page):
    return [reply for reply, _ in page.replies]


@pytest.mark.slow
@GAMES
def test_a_game_under_all_ready_made_house_rules_with_its_refusals(name):
    page, game = board(name, house_rules=list(timesim.house_rules(name)))
    frames, tried = [], []
    while not game.over and len(game.moves) < 50:
        move = game.suggest("greedy" if len(game.moves) % 3 else "random")
        for each in (*tried[-4:], move):  # most moves of earlier positions are refused here
            page.ask("foresee", move=each)
        tried.append(move)
        page.ask("play", move=move)
        frames.append(page.frame)
    for subject in ("coins p1", "income p2") if name == "khronos" else ("score p1", "score p2"):
        assert page.ask("explain", subject=subject)["type"] == "explanation"
    assert len({reply.get("refusal") for reply in replies(page)}) > 10
    assert strange(frames, replies(page)) == []
    assert foreign(page.frame["counterTitles"].values()) == []


@pytest.mark.slow
@GAMES
def test_every_rule_as_it_is_shown_changed_and_refused(name):
    page, game = board(name)
    for _ in range(6):
        game.play(game.suggest())
    sheet = page.viewer.sheet()
    shown = [row["value"] for row in sheet["rows"] if row["kind"] != "lines" and not row["choices"]]
    shown = [text for text in shown if text not in ("true", "false")]  # which are tick boxes
    shown += [label for row in sheet["rows"] for _, label in row["choices"]]
    for row in sheet["rows"]:
        assert page.ask("check", key=row["key"], text=row["value"])["problem"] == ""
        if not row["choices"] and row["kind"] != "switch":
            for text in ("-99999999", "1, 1, 1, 1, 1, 1, 1", "1 +", "?", "0", "99"):
                page.ask("check", key=row["key"], text=text)
    for row in sheet["rows"]:
        if row["choices"]:
            page.ask("rule", key=row["key"], text=row["choices"][-1][0])
    start = "start_coins" if name == "khronos" else "start_crystals"
    rule = next(rule for rule in sheet["shelf"] if rule["constants"])
    constant = f"constants.{rule['constants'][0]['name']}"
    changes = (start, "0"), (start, "usual + seat"), (rule["key"], "true"), (constant, "3")
    for key, text in (*changes, (constant, ""), (rule["key"], "false")):
        assert page.ask("rule", key=key, text=text)["type"] == "divergence"
    shown += page.frame["branches"][1:]
    headings = [
        "plan, person, event, innovation, progress",
        "year und title",
    ]  # of a pasted table
    told = sheet, page.viewer.sheet(), replies(page), {"lines": shown}
    assert strange(*told, allowed=headings) == []


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        (
            "khronos",
            [
                {"round": 99},
                {"coins": {"p1": -1}},
                "hand p1 civil 99",
                "resize 1 99",
                "remove might A1",
            ],
        ),
        (
            "trekking",
            [
                {"treks": {"p1": [["olympia", "giza"]]}},
                {"treks": {"p1": [["olympia", {"title": "Anna", "year": "-3000"}]]}},
                {"display": {"1": {"title": "Anna", "year": "?"}}},
                {"cards": {"giza": {"hours": 0}}},
                {"itineraries": {"Anna": []}},
                *({"clock": {"p1": 99}}, {"day": 9}, {"ancestors": 99}),
                "tokens p1 person 29",
            ],
        ),
    ],
)
def test_the_sandboxs_refusals(name, wrong):
    page, _ = board(name)
    page.ask("sandbox", open=True)
    for change in wrong:
        kind, content = ("edit", "command") if isinstance(change, str) else ("set", "setup")
        assert page.ask(kind, **{content: change})["type"] == "problem", change
    page.ask("play_on")
    page.ask("rename", name="")
    assert strange(replies(page), {"lines": page.frame["branch"]}) == []


@pytest.mark.slow
@GAMES
def test_figures_and_the_comparison_of_branches(name):
    page, game = board(name)
    for bot in ("random", "greedy"):
        game.go_to(0)
        for _ in range(10):
            game.play(game.suggest(bot))
    charts = session(game).engine.variant.game.painter().CHARTS
    figures = [game.plot(kind) for kind in ("position", "worksheet", *charts)]
    for figure in (*figures, game.plot_branches(*game.branches)):
        assert foreign_in_figure(figure, NAMES, SEATS) == []
    lines = page.viewer.named({"lines": game.differences(*game.branches)})
    assert len(lines["lines"]) > 2
    assert strange(lines) == []

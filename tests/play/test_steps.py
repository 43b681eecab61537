"""The manual lists every kind of step with its facts, and no other."""

import re
from collections import defaultdict

import pytest
from support import ROOT, open_field, wander

import timesim

CASES = ROOT / "tests/cases"
KHRONOS = {
    "house_rules": ["rotating_start", "income_cap"],
    "constants": {"cap": 1},
    "bonus": "-9 * (action == 'travel')",
}
IN_ANY_GAME = ("house-rule", "used", "early-end", "tie-rule", "question", "over")


def documented():
    """By section and kind, the names of the facts."""
    sections = re.split(r"^## ", (ROOT / "docs/steps.md").read_text("utf-8"), flags=re.MULTILINE)
    return {
        (section.splitlines()[0], kind): {frozenset(re.findall("`(.+?)`", facts))}
        for section in sections[1:]
        for kinds, facts in re.findall(r"^- ([^(:\n]+)(\(.*?\))?", section, re.MULTILINE)
        for kind in re.findall("`(.+?)`", kinds)
    }


@pytest.fixture(scope="module")
def seen():
    found = defaultdict(set)

    def note(section, steps):
        for step in steps:
            shared = section.startswith("A move") and step.kind in IN_ANY_GAME
            found["Any move" if shared else section, step.kind].add(frozenset(step.facts))

    def replay(game):
        moves = list(game.moves)
        game.go_to(0)
        for move in moves:
            note(f"A move in {game.name.capitalize()}", game.play(move))
        return game

    for path in sorted(CASES.glob("*/*.toml")):
        replay(timesim.run(path).game)
    bridge = timesim.load(ROOT / "notebooks/scenarios/bridge.toml")
    for subject in ("might A1", "might H5", "might N5"):
        note("Why a building stands", bridge.explain(subject))
    bridge.go_to(12)
    foreseen = bridge.foresee("build might town K5")
    note("A foreseen move", (step for step in foreseen if step.kind in ("supposed", "change")))

    game = open_field("might keep A1 p1", "might town C1", "might hamlet H7", **KHRONOS)
    for move in ("exchange military", "demolish might H7", "build might keep E5"):
        with_cards = open_field("might hamlet H7", start_coins=9)
        with_cards.play(move)
        note("Where coins came from", with_cards.explain("coins p1"))
    note("Why an income is what it is", [*game.explain("income p1"), *game.explain("income p2")])
    game.play("travel might faith")
    while not game.over:
        game.play("end discard civil" if "end discard civil" in game.legal_moves() else "end")
    note("Where coins came from", replay(game).explain("coins p1"))
    replay(list(wander("khronos", 1))[-1])

    note(
        "Why a score is what it is",
        timesim.load(CASES / "trekking/tie-break.toml").explain("score p1"),
    )
    rules = {"start_points": 2, "bonus": 1, "ancestor_reward": "wild " * 9, "ancestor_hours": 1}
    game = timesim.new("trekking", seed=1, forbid={"rest": "clock > 3"}, **rules)
    while game.snapshot()["day"] == 1:
        moves = game.legal_moves()
        game.play("take ancestor" if "take ancestor" in moves else moves[0])
    note("Why a score is what it is", replay(game).explain("score p1"))

    tied = timesim.new("khronos", seed=1, holdem=True, rounds=1, tie_break="seat")
    for move in ("swap military for civil", "end", "end"):
        note("A move in Khronos", tied.play(move))
    rules = {"actions": {"sell": {"crystals": -1}}, "ends": "crystals == 0"}
    game = timesim.new("trekking", seed=1, **rules)
    while not game.over:
        game.play("use sell" if "use sell" in game.legal_moves() else game.legal_moves()[0])
    replay(game)
    return dict(found)


@pytest.mark.slow
def test_the_manual_has_just_the_steps_and_facts_that_occur(seen):
    assert seen == documented()


@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_every_event_that_the_rules_record_is_in_the_manual(name):
    source = "".join(
        p.read_text("utf-8") for p in (ROOT / f"timesim/games/{name}/rules").glob("*.py")
    )
    recorded = set(re.findall(r'(?:log\.add\(|report\(log,)\s*"([a-z]+)"', source))
    section = f"A move in {name.capitalize()}"
    assert recorded == {kind for place, kind in documented() if place == section}

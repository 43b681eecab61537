"""Foresight and explanations."""

import pytest
from support import ROOT, open_field, wander

import timesim

BRIDGE = ROOT / "notebooks/scenarios/bridge.toml"


def test_foresight_goes_through_questions_and_changes_nothing():
    game = timesim.load(BRIDGE)
    game.go_to(12)
    before = game.snapshot()
    account = game.foresee("build might town K5")
    kinds = [step.kind for step in account]
    assert kinds[:5] == ["built", "tie", "question", "supposed", "shrunk"]
    changes = [step.facts for step in account if step.kind == "change"]
    assert [(f["player"], f["before"], f["after"]) for f in changes] == [("p1", 5, 0), ("p2", 2, 7)]
    assert (game.snapshot(), list(game.branches)) == (before, ["main"])


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("might O6", "It was built in move 5, by p2."),
        ("might N5", "Its shadow stands in Reason."),
        ("might H5", "It shrank to this size in move 13: p2 builds a town at K5 in Might"),
        ("might H5", "They are backed by 2 and 3, and the weakest yields."),
        ("faith K5", "It fell as a shadow in move 13"),
        ("faith F3", "It is printed on the map."),
        ("might A1", "Nothing stands on A1 in Might."),
        ("income p2", "In Reason, the domain at I5 pays 2 coins: 2 for the keep at N5."),
    ],
)
def test_an_explanation_says_why(subject, text):
    assert text in str(timesim.load(BRIDGE).explain(subject))


def test_a_missing_shadow_is_accounted_for():
    game = open_field("faith hamlet B4", "faith hamlet E4")
    game.play("build might keep C4")
    assert "is blocked: it would join two domains" in str(game.explain("might C4"))
    game = open_field(pawns="might faith", hand="civil civil civil")
    game.play("build might town C4")
    game.play("upgrade faith city C4")
    assert "Its shadow in Faith gave way in move 2" in str(game.explain("might C4"))
    game = open_field("faith monastery C4 p1", "faith hamlet E4")
    assert "would pay 1 coin, but p1 has no pawn there" in str(game.explain("income p1"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_parts_of_an_income_add_up_and_every_building_has_an_origin(seed):
    *_, game = wander("khronos", seed)
    snapshot = game.snapshot()
    for seat, income in enumerate(snapshot["income"]):
        total, *parts = game.explain(f"income p{seat + 1}")
        assert total.facts["coins"] == sum(part.facts.get("coins", 0) for part in parts) == income
    for era, _, cell, *_ in map(str.split, snapshot["buildings"]):
        origin = next(step for step in game.explain(f"{era} {cell}") if step.kind == "origin")
        assert origin.facts["move"] or "printed" in origin.text


def test_the_parts_of_a_score_add_up():
    *_, game = wander("trekking", 1)
    total, *parts = game.explain("score p2")
    assert total.facts["points"] == game.snapshot()["score"][1]
    assert total.facts["points"] == sum(part.facts["points"] for part in parts)


@pytest.mark.parametrize("name", ["khronos", "trekking"])
@pytest.mark.parametrize("subject", ["", "income p9", "score", "mihgt C4", None])
def test_an_unknown_subject_is_bad_input(name, subject):
    with pytest.raises(timesim.InputError):
        timesim.new(name, seed=1).explain(subject)

"""Each study answers its question, in a table, in words and in a figure."""

import json
import subprocess
import sys
from html import unescape

import numpy as np
import pandas as pd
import pytest

import timesim
from timesim.lab.run.jobs import Job
from timesim.play.game import game_at
from timesim.play.session import session

QUICK = {"bots": "random", "seed": 1, "days": 1}
RICH = {"setup": {"crystals": [9, 0]}}
MARKUP = r'=<b>$\frac$ & "q"</b>'


def shows(study, *kinds):
    """It can be drawn and displayed, and its record is plain data."""
    for kind in kinds:
        assert study.plot(kind).png().startswith(b"\x89PNG")
    page = study._repr_html_()
    assert all(line in unescape(page) for line in study.verdict.split("\n"))
    assert json.loads(json.dumps(study.provenance))["version"] == timesim.__version__


@pytest.mark.slow
def test_simulate_loads_no_table_library_until_asked():
    code = (
        "import sys, timesim; repr(timesim.simulate('trekking', games=3));"
        "assert not {'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "kinds", "assumed"),
    [
        ("khronos", ["income", "sites", "actions"], "values"),
        ("trekking", ["points", "treks", "cards", "itineraries", "margin"], "slot_rewards"),
    ],
)
def test_a_summary(game, kinds, assumed):
    results = timesim.simulate(game, 3, 30, seed=1)
    summary = results.summary()
    assert list(summary) == ["estimate", "low", "high"]
    assert summary.eval("low <= estimate <= high").all()
    assert list(summary["estimate"][:3]) == pytest.approx(results.win_rate)
    assert summary.loc["mean_score_p3", "estimate"] == results.scores[:, 2].mean()
    assert assumed in results.provenance["assumed"]
    shows(results, *kinds)


@pytest.mark.slow
def test_a_single_game_claims_nothing():
    results = timesim.simulate("trekking", games=1, **QUICK)
    assert list(results.summary().loc["mean_score", ["low", "high"]]) == [-np.inf, np.inf]
    assert "too few games" in results.verdict and "1 deal," in results.basis()
    shows(results, "treks", "cards", "margin")


@pytest.mark.slow
@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_no_table_depends_on_the_split_or_on_when_it_was_measured(bots):
    options = {**QUICK, "games": 150, "bots": bots}
    late = timesim.simulate("trekking", **options)
    early = timesim.compare("trekking", {"a": {}}, workers=2, **options).results["a"]
    for name, table in late.tables().items():
        pd.testing.assert_frame_equal(table, early.tables()[name], check_exact=True)
    assert late.replay(149).moves == early.replay(-1).moves


@pytest.mark.slow
def test_compare_pairs_the_deals():
    variants = {"printed": {}, "same": {"punctuality": 3}, "rich": RICH, MARKUP: {"punctuality": 4}}
    study = timesim.compare("trekking", variants, games=300, **QUICK)
    table = study.table
    assert list(table) == [
        "estimate",
        "low",
        "high",
        "difference",
        "difference_low",
        "difference_high",
    ]
    assert (table.loc[["printed", "same"]].filter(like="difference") == 0).all(axis=None)
    row = table.loc[(MARKUP, "mean_score"), :]
    assert row["difference_high"] - row["difference_low"] < (row["high"] - row["low"]) / 4
    alone = timesim.simulate("trekking", games=300, **RICH, **QUICK)
    assert table.loc["rich", "estimate"].equals(alone.summary()["estimate"])
    assert study.differences.loc[("rich", "win_rate_p1"), "clear"]
    largest, fairest, same, *_ = study.verdict.split("\n")
    assert largest.startswith("The biggest change is in") and "with “rich”" in largest
    assert (
        fairest.startswith("The fairest is") and "“rich”: The first player has an edge" in fairest
    )
    assert same == "With “same”, nothing differs on average."
    assert study.provenance["variants"][MARKUP] == {"punctuality": 4}
    assert "<b>" not in study._repr_html_()
    shows(study, "margin")


def test_a_variant_changes_part_of_a_table_and_keeps_the_rest():
    variants = {"a": {"deck": {"civil": 5}}, "b": {"Values.civil[2]": 6, "players": 3}}
    study = timesim.compare("khronos", variants, 2, 2, "random", deck="second edition", rounds=1)
    a, b = (results.provenance for results in study.results.values())
    assert a["rules"]["deck"] == {"military": 18, "religious": 18, "civil": 5}
    assert (b["rules"]["values"]["civil"], b["players"]) == ([1, 2, 6], 3)
    shows(study)


def test_all_problems_come_at_once_and_each_once():
    variants = {"a": {"punctualty": 1}, "b": {"trek_points[12]": 1}, "c": 3, "d": {"bots": "gredy"}}
    with pytest.raises(timesim.InputError) as caught:
        timesim.compare("trekking", variants, games=0, day_hours=-1)
    assert len(caught.value.problems) == 6
    for text in (
        "games:",
        "day_hours",
        "'punctuality'",
        "'b': trek_points[12]",
        "'c': must",
        "'greedy'",
    ):
        assert text in str(caught.value)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda: timesim.compare("trekking", {}), "variants: must be a table"),
        (lambda: timesim.compare("trekking", {"a": {}, "b": {}}, games=3_000_000), "limit"),
        (lambda: timesim.sweep("trekking", {"days": range(10**12)}), "1 to 1,000 values"),
        (lambda: timesim.sweep("trekking", {"a": range(99), "b": range(99)}), "9,801 variants"),
        (lambda: timesim.sweep("trekking", {"days": 2}), "list of values"),
        (lambda: timesim.sweep("trekking", {"days": [2, 2]}), "twice"),
        (lambda: timesim.tournament("trekking", ["greedy"]), "two or more"),
        (lambda: timesim.tournament("trekking", ["greedy", "greedy"]), "twice"),
        (lambda: timesim.tournament("trekking", {"ann": 3, "bob": "random"}), "ann: "),
        (lambda: timesim.simulate("trekking", workers=0), "-1 for all cores"),
        (lambda: timesim.simulate("trekking", games=2).plot("card"), "'cards'"),
        (lambda: timesim.tune("trekking", {"days": [1]}, "equal seat"), "'equal seats'"),
        (lambda: timesim.tune("trekking", {"dais": [1, 2]}), "'days'"),
        (lambda: timesim.tune("trekking", {"days": [1]}, {"margn": 1}, games=2), "'margin'"),
    ],
)
def test_refusals(call, text):
    with pytest.raises(timesim.InputError, match=text):
        call()


@pytest.mark.slow
def test_a_sweep_of_two_parameters():
    swept = {"crystal_points": np.arange(3), "ancestor_reward": ["wild", "crystal"]}
    study = timesim.sweep("trekking", swept, games=50, **QUICK)
    assert study.table.index.names == [*swept, "metric"]
    points = study.table["estimate"].xs(("wild", "points_crystals"), level=(1, 2))
    assert points[0] == 0 and points[2] == 2 * points[1] > 0
    shows(study, "margin")
    shows(timesim.sweep("trekking", {"players": [2, 3]}, games=20, **QUICK))


@pytest.mark.slow
def test_doubts_try_every_switch_and_every_step_that_is_allowed():
    study = timesim.doubts("khronos", 2, 12, "random", 1, rounds=2, income_rounds=[2])
    table = study.table
    assert (table["source"] == "disputed").sum() == 2
    assert "dominion_in_reason=False" in table.index and "values.civil[2]=4" in table.index
    assert (table["source"] == "assumed").sum() + len(study.skipped) == 2 * (9 + 2)
    assert "rise" in study.skipped["values.civil[2]=2"]
    assert table["effect"].is_monotonic_decreasing
    shows(study)


@pytest.mark.slow
def test_doubts_rank_what_matters_first():
    study = timesim.doubts("trekking", games=60, crystal_points=50, **QUICK)
    assert "crystal" in study.table.index[0] and study.table["clear"].iloc[0]
    assert not study.table.loc["equal_years_continue=False", "clear"]


@pytest.mark.slow
def test_a_tournament_rotates_the_seats():
    entrants = {"Ann": lambda game: game.legal_moves()[0], MARKUP: "greedy", "Cy": "random"}
    study = timesim.tournament("trekking", entrants, games=10, seed=1, days=1)
    assert len(study.results) == 6 and {"Ann v Cy", "Cy v Ann"} < set(study.results)
    assert study.ranking[0] == MARKUP and "clearly more" in study.verdict
    duel = (study.results["Ann v Cy"].win_rate[0] + study.results["Cy v Ann"].win_rate[1]) / 2
    assert study.pairings.loc[("Ann", "Cy"), "estimate"] == pytest.approx(duel)
    assert study.table.xs("win_rate", level="metric")["estimate"].mean() == pytest.approx(0.5)
    shows(study, "mean_score")


def test_rotation_cancels_a_seats_advantage():
    study = timesim.tournament("trekking", {"a": "random", "b": "random"}, 3, 20, days=1)
    assert list(study.table.xs("win_rate", level="metric")["estimate"]) == pytest.approx(
        [1 / 3] * 2
    )
    assert "not clearly ahead" in study.verdict


def test_a_faulty_entrant_is_named():
    with pytest.raises(timesim.InputError, match="Bob played 'jump'"):
        timesim.tournament("trekking", {"Ann": "random", "Bob": lambda game: "jump"}, games=2)


@pytest.mark.slow
def test_tune_finds_the_fair_start_and_confirms_it_on_another_seed():
    starts = {"setup.crystals[1]": range(0, 19, 3)}
    study = timesim.tune("trekking", starts, games=150, **RICH, **QUICK)
    assert study.best == {"setup.crystals[1]": 9}
    assert study.confirmed and "confirmed" in study.verdict
    assert study.provenance["seed"] != study.provenance["search"]["seed"]
    assert len(study.trials) <= 7
    shows(study, "seats")


@pytest.mark.slow
def test_tune_steps_over_what_the_rules_refuse_and_confirms_no_luck():
    swept = {"plans_dealt": [0, 4], "trek_extra": range(3)}
    study = timesim.tune("trekking", swept, {"margin": 2}, games=20, **QUICK)
    assert study.best["plans_dealt"] == 4
    assert not study.confirmed and study.verdict.startswith("No setting is clearly better")


def test_tune_homes_in_on_a_value_of_a_wide_range():
    starts = {"start_points[1]": range(400)}
    study = timesim.tune(
        "trekking", starts, "close games", games=20, start_points=[137, 0], **QUICK
    )
    assert abs(study.best["start_points[1]"] - 137) <= 4 and len(study.trials) == 20


@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_win_chances_do_not_depend_on_hidden_cards(name):
    game = timesim.new(name, seed=1, **({"days": 1} if name == "trekking" else {"rounds": 1}))
    engine, before = session(game).engine, game.snapshot()
    hidden = engine.resample(session(game).state.copy(), np.array([0]), np.array([99], np.uint64))
    other, moves = game_at(engine, hidden), game.legal_moves()[-2:]
    a, b = (timesim.win_chances(g, moves, games=30, bots="random", seed=1) for g in (game, other))
    assert a.table.equals(b.table) and game.snapshot() == before
    assert list(a.table["estimate"].groupby("move").sum()) == pytest.approx([1, 1])


def test_win_chances_find_the_winning_move():
    setup = {"round": 7, "turn": "p2", "coins": [5, 5], "hands": [[], ["civil", "civil"]]}
    game = timesim.new("khronos", seed=1, setup=setup, map="....\n" * 4)
    study = timesim.win_chances(game, ["Travel might reason", "build might town A1"], games=20)
    assert study.best == "build might town A1" and "clearly better" in study.verdict
    assert study.table.loc[(study.best, "p2"), "estimate"] == 1
    shows(study)
    with pytest.raises(timesim.IllegalMove):
        timesim.win_chances(game, ["build might castle A1"])
    game.play("end")
    assert (timesim.win_chances(game).table == 0.5).all(axis=None)
    shows(timesim.win_chances(game))


@pytest.mark.slow
def test_an_interrupt_keeps_the_deals_that_all_variants_have_finished(monkeypatch, capsys):
    play, calls = Job.play, []

    def interrupted(job, deals):
        calls.append(deals)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return play(job, deals)

    options = {**QUICK, "bots": "greedy"}
    with monkeypatch.context() as patch:
        patch.setattr(Job, "play", interrupted)
        study = timesim.compare("trekking", {"a": {}, "b": RICH}, games=5000, **options)
    kept = len(calls[0])
    assert f"Keeping {kept:,} of 5,000" in capsys.readouterr().err
    assert study.provenance["games"] == kept
    assert study.table.equals(
        timesim.compare("trekking", {"a": {}, "b": RICH}, 2, kept, **options).table
    )

"""A study's first line answers its question, in words that need neither code nor statistics."""

import re
from dataclasses import replace
from html import unescape

import pytest
from example import lowtide  # noqa: F401

import timesim
from timesim import catalog
from timesim.cli.options import changes
from timesim.lab import rule_changes
from timesim.lab.run.measuring import vocabulary
from timesim.language import speaking
from timesim.ui.studies import report

QUICK = {"bots": "random", "seed": 1, "days": 1}


@pytest.fixture
def read(monkeypatch):
    """A report's visible text. Drawing takes most of its time, so its figures are left out."""
    monkeypatch.setattr(report, "figure", lambda *_: {"png": "", "text": "", "width": 1})

    def text(study, language=None):
        with speaking(language):
            page = report.page(study).decode()
        assert page.count("<details") <= 2
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])).split())

    return text


@pytest.fixture(scope="module")
def swept():
    values = {"trek_points[2]": [8, 2, 5], "ancestor_hours": [3, 6]}
    return timesim.sweep("trekking", values, games=100, **QUICK)


@pytest.mark.slow
def test_a_source_that_crowds_out_the_rest_comes_before_the_seats():
    rules = {"rounds": 3, "income_rounds": [3], "ruin_values": [20, 40]}
    first, second, *_ = timesim.simulate("khronos", 2, 20, "greedy", 1, **rules).verdict.split("\n")
    assert re.match(r"Most coins come from Reason: \d+ of the \d+ that a player earns", first)
    assert "seat" in second or "player" in second


def test_house_rules_and_handicaps_are_sources_of_their_own():
    results = timesim.simulate("trekking", games=20, final_bonus=100, start_points=[0, 8], **QUICK)
    assert results.verdict.startswith("Most points come from house rules: 100 of")
    assert "4 from head start" in results.verdict


def test_a_huge_study_is_not_measured_again_for_its_verdict(monkeypatch):
    monkeypatch.setattr("timesim.lab.studies.results._GLIMPSE", 20)
    results = timesim.simulate("trekking", games=50, **QUICK)
    assert "(20 games)" in results.verdict and "; 50 games)" in results.verdict
    results.summary()
    assert "(20 games)" not in results.verdict


def test_a_sweep_tells_each_parameters_largest_effect(swept):
    lines = swept.verdict.split("\n")[:2]
    assert any(
        line.startswith("Raising “Points for a trek of 3 cards” from 2 to 8 raises trek points")
        for line in lines
    )
    assert any(line.startswith("Raising “Hours for an ancestor” from 3 to 6") for line in lines)


def test_a_sweep_follows_its_focus(swept):
    try:
        swept.focus = "points_treks"
        assert "to trek points in" in swept.question()
        assert all("trek points" in line for line in swept.verdict.split("\n")[:2])
        with pytest.raises(timesim.InputError, match="'margin'"):
            swept.focus = "margn"
    finally:
        swept.focus = None
    texts = [text.get_text() for text in swept.plot("points_treks").texts]
    assert any("from 2 to 8 raises trek points" in text for text in texts)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_a_report_opens_with_question_and_answer_and_holds_no_code(swept, read, language):
    text = read(swept, language)
    with speaking(language):
        told = swept
        opening = f"{told.question()} {report.variant(told)} {told.lines()[0]}"
        assert text.startswith(opening) and told.question().endswith("?")
    assert not re.search(r"\w_\w|\w\[\d|\bp\d\b|id,day|within noise", text)
    assert (language == "en") == ("What is measured" in text)


@pytest.mark.slow
def test_a_comparison_lists_only_what_changes_and_no_raw_table(read):
    variants = {"printed": {}, "slow Giza": {"cards.giza.hours": 6}, "rich": {"crystal_points": 4}}
    study = timesim.compare("trekking", variants, games=60, **QUICK)
    assert study.verdict.startswith("The biggest change is in crystal points")
    (table,) = (s.table for s in study.sections() if s.heading.endswith("with “rich”"))
    assert "Decisions per game" not in [row.name for row in table.rows]
    text = read(study)
    assert "Watch the Great Pyramid rise (hours)" in text and "newgrange" not in text


def test_tables_of_different_sizes_are_asked_about_their_seats():
    rules = {**QUICK, "start_points": "50 * (seat == 2)"}
    study = timesim.sweep("trekking", {"players": [2, 3]}, games=20, **rules)
    assert study.question() == "Is a seat favoured in Trekking Through History?"
    assert study.verdict.startswith("The second player has an edge at every table.\n")


@pytest.mark.slow
def test_a_sweep_takes_formulas_lists_and_constants(read):
    values = {"start_points": [0, [0, 5], "seat * step"], "constants.step": [1, 9]}
    study = timesim.sweep("trekking", values, games=20, **QUICK)
    means = study.table["estimate"].xs("points_handicap", level="metric")
    assert list(means) == [0, 0, 2.5, 2.5, 1.5, 13.5]
    assert "Starting points: 0; 0, 5; seat * step." in read(study)


def test_a_sweep_of_house_rules_names_them_by_their_titles(read):
    values = {"house_rules": [[], ["display_only"]]}
    study = timesim.sweep("trekking", values, games=20, **QUICK)
    assert "“Nobody takes from the deck”" in study.verdict and "display_only" not in read(study)


def test_a_sweep_of_one_value_tells_of_that_one():
    study = timesim.sweep("trekking", {"punctuality": [3]}, games=12, **QUICK)
    assert study.verdict == timesim.simulate("trekking", games=12, **QUICK).verdict
    assert not any(section.figures for section in study.sections())


def test_set_takes_formulas_lists_and_paths():
    given = ["a=0 if seat == 1 else usual", "b=[4, 5]", "constants.cap=8", "c=1000-10-10", "d=True"]
    values = ["0 if seat == 1 else usual", [4, 5], 8, "1000-10-10", True]
    assert list(changes(given).values()) == values


def test_rules_differ_under_the_narrowest_path():
    before = {"deck": {"a": 1, "b": 2}, "points": [1, 2], "cards": "id,hours\nx,1\ny,2\n"}
    after = {"deck": {"a": 1, "b": 3}, "points": [1, 5], "cards": "id,hours\nx,1\ny,4\n", "n": 0}
    assert list(rule_changes.between(before, after)) == [
        ("deck.b", 2, 3),
        ("points[1]", 2, 5),
        ("cards.y.hours", "2", "4"),
        ("n", None, 0),
    ]


@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_every_metric_has_its_own_name_and_a_meaning(game):
    rules = {"days": 1} if game == "trekking" else {"rounds": 1}
    results = timesim.simulate(game, games=2, seed=1, **rules)
    words, metrics = vocabulary(results.engine), results.summary().index
    for language in ("en", "de", "it"):
        with speaking(language):
            terms = [words.metric(metric) for metric in metrics]
        assert len({term.name for term in terms}) == len(terms)
        assert all(term.meaning for term in terms)
    assert set(words.sources()) <= set(metrics)


@pytest.mark.slow
def test_every_study_works_for_a_game_without_words_or_figures_of_its_own(monkeypatch):
    bare = replace(catalog.find("trekking"), watcher=None, study_figures=None, painter=None)
    monkeypatch.setitem(catalog._BUILT_IN, "trekking", lambda: bare)
    results = timesim.simulate("trekking", games=12, **QUICK)
    assert results.summary().index[-1] == "branching" and results.per_game()["lead_changes"].any()
    sweep = timesim.sweep("trekking", {"trek_points[0]": [0, 50]}, games=12, **QUICK)
    assert sweep.verdict.startswith("Raising “Points for treks (entry 1)” from 0 to 50 raises")
    assert all(b"<img" in report.page(study) for study in (results, sweep))
    assert timesim.dashboard("trekking")._form.plan().varied == {"days": [3, 2, 4]}


def test_an_added_game_is_offered_and_told_in_its_own_words(lowtide, read):  # noqa: F811
    dash = timesim.dashboard()
    dash._form.game.value = lowtide
    assert not dash._chart.frame["problem"] and dash._form.plan().varied == {"rounds": [12, 11, 13]}
    study = timesim.sweep(lowtide, {"tour_prize": [0, 40]}, games=20, bots="random", seed=1)
    assert study.verdict.startswith("Raising “Tour prize” from 0 to 40 raises")
    assert not re.search(r"\w_\w", read(study))

"""A study's page: its title, its games, and its figures on a phone."""

import re
from html import unescape

import pytest
from matplotlib.text import Text

import timesim
from timesim.language import speaking
from timesim.ui.studies import phone, report

QUICK = {"bots": "random", "seed": 1, "days": 1}


@pytest.fixture(scope="module")
def audit():
    options = {"checks": ["seats", "dominant"], "effort": 0.01, "workers": 1}
    return timesim.audit("trekking", crystal_points=10, **options, **QUICK)


@pytest.fixture(scope="module")
def sweep():
    return timesim.sweep("trekking", {"punctuality": [0, 3, 30]}, 3, games=12, **QUICK)


@pytest.fixture
def text(monkeypatch):
    """That of an element of a study's page, which is made without its figures."""
    monkeypatch.setattr(report, "figure", lambda *_: {"png": "", "text": "", "width": 1})

    def of(study, tag):
        inner = re.search(f"<{tag}>(.*?)</{tag}>", report.page(study).decode(), re.DOTALL)[1]
        return unescape(re.sub("<[^>]*>", "", inner))

    return of


@pytest.mark.slow
@pytest.mark.parametrize("tag", ["title", "h1"])
def test_a_title_names_the_rules_that_all_of_its_games_change(audit, sweep, text, tag):
    assert "Days: 1; Points for a crystal: 10" in text(audit, tag)
    assert "Days: 1" in text(sweep, tag) and "punctuality: 0" not in text(sweep, tag)


def test_the_title_of_the_printed_game_is_its_question(text):
    study = timesim.simulate("trekking", games=2, seed=1)
    assert text(study, "title") == "How does Trekking Through History play with 2 players?"


def test_a_page_says_what_opens_its_games(audit, text):
    assert 'under “Save and open”. In Python: timesim.load("seats.toml")' in text(audit, "main")


def assert_readable_on_a_phone(study, kind):
    with phone.drawing(), speaking("de"):
        figure = study.plot(kind, language="de")
    figure.draw_without_rendering()
    assert figure.get_figwidth() == pytest.approx(phone.WIDTH)
    drawn = figure.get_tightbbox()
    assert drawn.x0 >= 0 and drawn.x1 <= phone.WIDTH and drawn.y0 >= 0
    assert min(each.get_size() for each in figure.findobj(Text) if each.get_text()) >= 8
    assert all(axes.get_position().width > 0.7 for axes in figure.axes)


@pytest.mark.parametrize("kind", [None, "seats"])
def test_a_sweeps_figures_fit_a_phone(sweep, kind):
    assert_readable_on_a_phone(sweep, kind)


@pytest.mark.parametrize("kind", ["seats", "dominant"])
def test_an_audits_figures_fit_a_phone(audit, kind):
    assert_readable_on_a_phone(audit, kind)

"""A deck of just titles and years."""

import hashlib
from collections import Counter

import openpyxl
import pytest
from typer.testing import CliRunner

import timesim
from timesim.cli import app
from timesim.games.trekking.decks import content
from timesim.games.trekking.rules.parameters import Rules

AWKWARD = ["=1+1", "+49", "-ism", "@home", "'=quoted", "<b>$5 & $6</b>", 'a "b", c', "007"]


def unit(events):
    return [{"title": f"Event {i}", "year": 1400 + i * 37 % 500} for i in range(events)]


def deck(*arguments):
    return CliRunner().invoke(app, ["deck", *map(str, arguments)], catch_exceptions=False).output


@pytest.mark.parametrize("days", [1, 3, 7])
@pytest.mark.parametrize("events", [1, 20, 89, 200])
def test_every_event_is_played_and_every_day_is_full(events, days):
    cards, _ = content.read_deck(unit(events), days)
    assert [{"title": c.title, "year": c.year} for c in cards[:events]] == unit(events)
    assert len({card.id for card in cards}) == len(cards)
    assert len(cards) == max(events, 30 * days)
    for day in range(1, days + 1):
        today = [card for card in cards if card.day == day]
        assert len(today) >= 30
        assert 2.7 < sum(card.hours for card in today) / len(today) < 3.15
        assert max(Counter(card.title for card in today).values()) == -(-30 // events)
    assert all(len(card.rewards) == card.hours - 1 for card in cards)


@pytest.mark.slow
@pytest.mark.parametrize("events", [20, 200])
def test_it_plays_like_our_own_deck(events):
    ours, theirs = (
        timesim.simulate("trekking", 4, 200, "greedy", seed=1, **rules)
        for rules in ({}, {"cards": unit(events)})
    )
    assert theirs.scores.mean() == pytest.approx(ours.scores.mean(), rel=0.08)
    assert theirs.decisions.mean() == pytest.approx(ours.decisions.mean(), rel=0.05)


def test_the_filling_never_changes():
    """Scenarios that name a class's table depend on it."""
    tables = [Rules.read({"cards": unit(events)}).cards for events in (7, 20, 50, 200)]
    assert tables[1].splitlines()[1] == "event-0,1,1400,Event 0,3,person event,,"
    assert hashlib.sha256("".join(tables).encode()).hexdigest()[:16] == "11351ed3c4b3a602"


def test_the_rules_say_what_was_filled_in():
    rules = Rules.read({"cards": [{**row, "Pupil": "x"} for row in unit(20)]})
    assert rules.remarks() == [
        "Days were filled in for 20 events, with the earlier ones mostly first.",
        "Hours were filled in for 20 events.",
        "Rewards were filled in for 20 events.",
        "Ids were filled in for 20 events.",
        "70 cards repeat an event, so that no day runs out of cards.",
        "These columns were not read: 'Pupil'.",
    ]
    again = Rules.read(rules.written())
    assert (again, again.remarks(), Rules().remarks()) == (rules, [], [])


def test_single_empty_cells_are_filled_and_the_rest_stays():
    table = """id,day,year,title,hours,rewards
        a,1,1,A,4,
        b,1,2,B,,2 wild
        ,2,3,a,,-
        d,,4,D,,
        e,2,5,E,1,person
        f,9,6,F,1,"""
    cards, filled = content.read_deck(table)
    assert [(c.id, c.day, c.hours, " ".join(c.rewards)) for c in cards] == [
        ("a", 1, 4, ""),
        ("b", 1, 3, "wild wild"),
        ("a-2", 2, 1, ""),
        ("d", 3, 3, "person event"),
        ("e", 2, 1, "person"),
        ("f", 9, 1, ""),
    ]
    assert "1 card is not played" in filled.remarks()[-2]
    assert "Days 1, 2, 3 may run out of cards" in filled.remarks()[-1]


def test_hours_without_a_rewards_column_get_rewards():
    cards = content.read_cards("title,year,hours\na,1,1\nb,2,4")
    assert [(card.hours, len(card.rewards)) for card in cards[:2]] == [(1, 0), (4, 3)]


def test_a_saved_game_needs_no_table(tmp_path):
    table = tmp_path / "unit.csv"
    table.write_text("title,year\n" + "".join(f"Event {i},{i} BC\n" for i in range(1, 21)))
    game = timesim.new("trekking", seed=1, cards_file=table, days=4)
    while not game.over:
        game.play(game.legal_moves()[0])
    game.save(tmp_path / "game.toml")
    table.unlink()
    assert timesim.load(tmp_path / "game.toml").history() == game.history()


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_the_template_is_read_once_it_is_filled(tmp_path, language):
    path = tmp_path / "unit.xlsx"
    deck("template", path, "--language", language)
    with pytest.raises(timesim.InputError, match="no rows below its header"):
        deck("check", path)
    book = openpyxl.load_workbook(path)
    for column, value in enumerate(["Ides", "44 BC", "A note", 2, 3, "wild"], 1):
        book.active.cell(4, column, value)
    book.save(path)
    card = content.Card("ides", 2, -44, "Ides", 3, ("wild",), note="A note")
    assert content.read_cards(path) == [card]
    assert "44 BCE  Ides\n\n1 event was read.\nAn id was filled in" in deck("check", path)
    with pytest.raises(timesim.InputError, match="exists already"):
        deck("template", path)
    assert content.read_cards(path) == [card]


@pytest.mark.parametrize("name", ["full.csv", "full.xlsx"])
def test_the_completed_table_has_no_formula_and_reads_back_the_same(tmp_path, name):
    source, out = tmp_path / "unit.csv", tmp_path / name
    rows = [{"id": text, "title": text, "year": "c. 9 BC", "note": text} for text in AWKWARD]
    cards = content.read_cards(rows)[: len(rows)]
    assert [(card.id, card.title, card.note) for card in cards] == [(t, t, t) for t in AWKWARD]
    source.write_text(content.write_cards(cards) + ",,1492,Città\n", encoding="utf-8")
    deck("check", source, "--out", out)
    assert content.read_cards(out) == content.read_cards(source)
    assert "Nothing had to be filled in." in deck("check", out)
    if name.endswith(".csv"):
        assert "\n'=1+1,3,-9,'=1+1," in out.read_text(encoding="utf-8")
    else:
        cells = [cell for row in openpyxl.load_workbook(out).active for cell in row]
        assert "=1+1" in [cell.value for cell in cells]
        assert "f" not in {cell.data_type for cell in cells}
    with pytest.raises(timesim.InputError, match="exists already"):
        deck("check", out, "--out", source)

"""Further columns of whole numbers."""

import pytest

import timesim
from timesim.games.trekking.decks import content, deck_files

DECK = """Title,Year,Fame,Build cost (gold),Month,End Year,Source
Giza,-2560,3,,1,-2540,a book
Moon,1969,,-2,7,1972,a film
"""


def test_every_card_has_every_column_of_whole_numbers():
    cards, filled = content.read_deck(DECK)
    assert {card.title: card.extras for card in cards} == {
        "Giza": (("fame", 3), ("build_cost", 0)),
        "Moon": (("fame", 0), ("build_cost", -2)),
    }
    assert filled.unused == ["Month", "End Year", "Source"]


def test_extras_survive_the_plain_form_and_a_workbook(tmp_path):
    cards = content.read_cards(DECK)
    assert content.read_cards(content.write_cards(cards)) == cards
    (file := tmp_path / "deck.xlsx").write_bytes(deck_files.completed(cards))
    assert content.read_cards(file) == cards


@pytest.mark.parametrize("name", ["fame", "cost", "bonus", "points", "power", "era", "größe"])
def test_a_heading_is_a_name(name):
    assert content.read_cards(f"title,year,{name}\nMoon,1969,2\n")[0].extras == ((name, 2),)


def test_remarks_name_the_columns_that_nothing_uses():
    complete = "id,day,year,hours,rewards,title,Fame,cost,Source\na,1,5,2,wild,A,1,2,a book\n"
    assert content.read_deck(complete)[1].remarks(["fame"]) == [
        "These columns were not read: 'Source'.",
        "No house rule uses these columns: 'cost'.",
    ]


def with_column(heading, *cells, **rules):
    rows = [f"{100 * n},Event {n},{cell}" for n, cell in enumerate(cells, 1)]
    return timesim.new("trekking", cards="\n".join([f"year,title,{heading}", *rows]), **rules)


def test_a_column_that_a_formula_reads_may_be_empty_but_not_odd():
    assert with_column("Fame", "", "", bonus="Fame").rules["cards"].split("\n")[0].endswith(",fame")
    with pytest.raises(timesim.InputError, match=r"row 3: 'Fame': '1\.5'"):
        with_column("Fame", 7, 1.5, bonus="fame")


def test_a_column_with_the_name_of_a_rule_is_said_to_be_unread():
    assert "'rank'" in " ".join(with_column("rank", 7, 1, bonus="rank").remarks)
    assert "'rank'" in " ".join(with_column("rank", "Major", "General", bonus="rank").remarks)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Month,Day,Hour", ("7,20,20", "4,15,2")),
        ("Hour", ("20:17", "2:20")),
        ("Hour", ("morning", "night")),
    ],
)
def test_the_hour_of_the_day_is_left_unread(heading, cells):
    assert "'Hour'" in " ".join(with_column(heading, *cells).remarks)
